using System.Collections.Generic;
using System.Threading;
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

        // An await would go on in the thread pool, which the game may have filled.
        public Task<bool> CanWalkAsync(Position from, Position to) => client.Ask(
            Requests.Of("raycast").With("from", from).With("to", to), reply => reply.GetBool("reached"),
            CancellationToken.None);
    }
}
