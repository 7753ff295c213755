using System.Collections.Generic;
using System.Threading.Tasks;
using Wayfare;

// A server whose answers take no game time, so that a follower's track does not depend on the machine.
sealed class PromptSource : IRouteSource
{
    readonly IRouteSource server;

    public PromptSource(Client client)
    {
        server = new ServerSource(client);
    }

    public Task<Route> RouteAsync(Position from, Position to, RouteOptions how) =>
        Finished(server.RouteAsync(from, to, how));

    public Task<RecheckResult> RecheckAsync(IReadOnlyList<Leg> legs, long revision, Traveller traveller) =>
        Finished(server.RecheckAsync(legs, revision, traveller));

    public Task<bool> CanWalkAsync(Position from, Position to) => Finished(server.CanWalkAsync(from, to));

    static Task<T> Finished<T>(Task<T> task) => Task.FromResult(task.GetAwaiter().GetResult());
}
