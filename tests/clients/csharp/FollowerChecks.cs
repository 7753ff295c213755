using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Wayfare;

// What only the C# follower has: answers that come late, or never. It is a source that answers when it is told to.
sealed class FollowerChecks : IRouteSource
{
    readonly List<TaskCompletionSource<Route>> routes = new List<TaskCompletionSource<Route>>();

    public Task<Route> RouteAsync(Position from, Position to, RouteOptions options)
    {
        routes.Add(new TaskCompletionSource<Route>());
        return routes[routes.Count - 1].Task;
    }

    public Task<RecheckResult> RecheckAsync(IReadOnlyList<Leg> legs, long revision, Traveller traveller) =>
        new TaskCompletionSource<RecheckResult>().Task;

    public Task<bool> CanWalkAsync(Position from, Position to) => new TaskCompletionSource<bool>().Task;

    public static void Run(Client client)
    {
        ArrivesInTheRoutesTime(client);
        DropsAStaleAnswerAndAsksAgainAfterATimeout(client);
        WalksWithoutGarbageButBoardsNoUncheckedLink(client);
        RefusesBadOrders(client);
    }

    static void AwaitAnswer(Follower unit)
    {
        for (unit.Advance(0); unit.State == FollowerState.Waiting; unit.Advance(0))
            Thread.Sleep(1);
    }

    static void ArrivesInTheRoutesTime(Client client)
    {
        var unit = new Follower(client, "inn") { TakesLinks = true };
        unit.Go("beacon");
        AwaitAnswer(unit);
        Route plain = client.Route("inn", "beacon");
        unit.Advance(plain.Time - 1e-6);
        Check.Equal(FollowerState.Walking, unit.State);
        unit.Advance(2e-6);
        Check.Equal(FollowerState.Arrived, unit.State);
        Check.Equal(plain.Legs[plain.Legs.Count - 1].To, unit.Position);
    }

    static void DropsAStaleAnswerAndAsksAgainAfterATimeout(Client client)
    {
        var source = new FollowerChecks();
        var unit = new Follower(source, "inn");
        unit.Go("mill");
        unit.Advance(5);
        unit.Go("temple");
        unit.Advance(5);
        source.routes[0].SetResult(client.Route("inn", "mill", new RouteOptions { Timed = true }));
        source.routes[1].SetException(new WayfareTimeoutException("no reply"));
        unit.Advance(0);
        unit.Advance(0.9);
        Check.Equal(FollowerState.Waiting, unit.State);
        Check.Equal(2, source.routes.Count);
        unit.Advance(0.2);
        source.routes[2].SetResult(client.Route("inn", "temple", new RouteOptions { Timed = true }));
        unit.Advance(1000);
        Check.Equal(new Position("town", 78, 23), unit.Position);
        Check.That(unit.IsStopped && unit.Error == null);
    }

    static void WalksWithoutGarbageButBoardsNoUncheckedLink(Client client)
    {
        var source = new FollowerChecks();
        var unit = new Follower(source, "inn") { TakesLinks = true };
        unit.Go("mill");
        unit.Advance(0);
        source.routes[0].SetResult(client.Route("inn", "mill", new RouteOptions { Timed = true }));
        unit.Notice(long.MaxValue);
        unit.Advance(0.01);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int frame = 0; frame < 10000; frame++)
            unit.Advance(0.01);
        Check.Equal(before, GC.GetAllocatedBytesForCurrentThread());
        Check.Equal(FollowerState.Waiting, unit.State);
        Check.Equal(new Position("town", 30, 0), unit.Position);
    }

    static void RefusesBadOrders(Client client)
    {
        var unit = new Follower(client, "inn");
        Check.Throws<ArgumentException>(() => unit.Go("mill", new RouteOptions { Path = PathShape.Ends }), "Ends");
        Check.Throws<ArgumentException>(() => unit.Place(new Position("town", double.NaN, 0)), "finite");
        Check.Throws<ArgumentOutOfRangeException>(() => unit.Advance(-1));
        Check.Throws<InvalidOperationException>(() => unit.EndLink(true));
        unit.Go("mil");
        AwaitAnswer(unit);
        Check.Equal(FollowerState.Failed, unit.State);
        Check.Equal(ErrorCode.UnknownName, unit.Error.Code);
    }
}
