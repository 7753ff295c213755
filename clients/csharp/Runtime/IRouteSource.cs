using System.Collections.Generic;
using System.Threading.Tasks;

namespace Wayfare
{
    /// <summary>
    /// Who answers a <see cref="Follower"/>. No method may wait. One that has its answer at once gives a finished task,
    /// and one that fails throws, or faults its task with, a <see cref="WayfareException"/>.
    /// </summary>
    public interface IRouteSource
    {
        /// <summary>The route for these options.</summary>
        Task<Route> RouteAsync(Position from, Position to, RouteOptions options);

        /// <summary>Whether these legs, which stood at that revision, still do.</summary>
        Task<RecheckResult> RecheckAsync(IReadOnlyList<Leg> legs, long revision, Traveller traveller);

        /// <summary>Whether a raycast from one reaches the other.</summary>
        Task<bool> CanWalkAsync(Position from, Position to);
    }

    sealed class ServerSource : IRouteSource
    {
        readonly Client client;

        public ServerSource(Client client)
        {
            this.client = client;
        }

        public Task<Route> RouteAsync(Position from, Position to, RouteOptions options) =>
            client.RouteAsync(from, to, options);

        public Task<RecheckResult> RecheckAsync(IReadOnlyList<Leg> legs, long revision, Traveller traveller) =>
            client.RecheckAsync(legs, revision, traveller);

        public async Task<bool> CanWalkAsync(Position from, Position to)
        {
            Map reply = await client.CallAsync("raycast", new Map().With("from", from).With("to", to))
                .ConfigureAwait(false);
            return reply.GetBool("reached");
        }
    }
}
