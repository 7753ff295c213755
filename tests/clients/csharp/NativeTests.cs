// The bindings against a server that has the same world from files. See test_csharp_native.py.
using System;
using System.Collections.Generic;
using System.Linq;
using Wayfare;
using Wayfare.Native;

static class NativeTests
{
    static Position Town(double x, double y) => new Position("town", x, y);

    static World MakeWorld(string[] rows)
    {
        using (var builder = new WorldBuilder())
        {
            byte[] floor = rows.SelectMany(row => row).Select(cell => cell == '.' ? (byte)1 : (byte)0).ToArray();
            builder.AddGrid("town",
                new GridSpec { Width = rows[0].Length, Height = rows.Length, Floor = floor, Speed = 2 });
            builder.AddNavmesh("塔", new NavmeshSpec
            {
                Vertices = new[] { new Point(0, 1, 0), new Point(8, 1, 0), new Point(8, 1, 8), new Point(0, 1, 8) },
                Corners = new[] { 0, 1, 2, 0, 2, 3 }, Terrain = new byte[] { 5, 5 },
            });
            builder.AddTerrain("mud", 5, 2);
            builder.AddGraph("sea", new GraphSpec { Speed = 5 });
            builder.AddWaypoint("quay", new Position("sea", 0, 0));
            builder.AddWaypoint("isle", new Position("sea", 30, 40));
            builder.AddRoad("quay", "isle", bothWays: true);
            builder.AddRegion("yard", "town", new Point(3, 0), new Point(4, 2), "level >= 2");
            builder.AddLink("boat", new LinkSpec
            {
                From = Town(11, 0), To = new Position("sea", 0, 0), Kind = "ferry", Cost = 3, Price = 7, Data = "é",
            });
            builder.AddLink("stair", new LinkSpec
            {
                From = new Position("sea", 30, 40), To = new Position("塔", 1, 1, 1), BothWays = true,
            });
            builder.AddPlace("inn", Town(0, 0));
            builder.AddPlace("top", new Position("塔", 7, 1, 6), "view");
            return builder.Finish();
        }
    }

    static string Tell(Leg leg)
    {
        var walk = leg as Walk;
        var link = leg as Link;
        return $"{leg.From} {leg.To} {leg.Cost:R} " + (walk == null
            ? $"{link.Name} {link.Kind} {link.Data} {link.Price} {link.Entrance} {link.Time}"
            : $"{string.Concat(walk.Points)} {walk.Length:R} {walk.OnRoad} " +
                string.Join(",", walk.Times ?? new double[0]));
    }

    static string Tell(Func<Route> ask)
    {
        try
        {
            Route route = ask();
            return $"{route.Cost:R} {route.Time:R} {route.Price} {route.Reached} {route.Optimal} " +
                string.Join("; ", route.Legs.Select(Tell)) + string.Concat(route.Reasons.Concat(route.WhyNot)) +
                string.Concat(route.Alternatives.Select(other => Tell(() => other)));
        }
        catch (WayfareException refusal)
        {
            return refusal.Code + string.Concat(refusal.Reasons.Select(reason => $" {reason} {reason.Amount}"));
        }
    }

    static void RoutesAreTheServers(Planner planner, Client client)
    {
        var flier = new Traveller { Casts = new[] { new Cast("fly", "top") { Cost = 4 } } };
        RouteOptions[] cases =
        {
            null,
            new RouteOptions { Timed = true, Path = PathShape.Cells },
            new RouteOptions { Traveller = new Traveller { Attrs = { ["level"] = 2 } } },
            new RouteOptions { Traveller = new Traveller { Budget = 6 }, Explain = true },
            new RouteOptions { Traveller = new Traveller { OnlyKinds = new string[0] } },
            new RouteOptions { Traveller = new Traveller { Speed = 3, Terrains = { ["mud"] = 1 } } },
            new RouteOptions { Traveller = flier, Alternatives = 1, WhyNot = "boat" },
            new RouteOptions { Via = new[] { Town(0, 6) }, Obstacles = new[] { Shape.Circle("town", 8, 4, 1) } },
            new RouteOptions { Obstacles = new[] { Shape.Polygon("塔", 3, 2, 5, 2, 4, 5) } },
            new RouteOptions { Obstacles = new[] { Shape.Circle(new Position("塔", 4, 2.5, 3.5), 1) } },
            new RouteOptions { Refused = new[] { "boat" } },
            new RouteOptions { Traveller = "nobody" },
        };
        foreach (RouteOptions options in cases)
            Check.Equal(Tell(() => client.Route("inn", "top", options)),
                Tell(() => planner.Route("inn", "top", options)));
        Route route = planner.Route("inn", "top");
        Check.Equal(5, route.Legs.Count);
        Check.That(planner.Recheck(route.Legs, route.Revision).Stands);
        Check.Equal(client.Recheck(route.Legs, 0).Best, planner.Recheck(route.Legs, 0).Best);
        Check.Equal(Check.Throws<WayfareException>(() => client.Recheck(route.Legs, 9)).Code,
            Check.Throws<WayfareException>(() => planner.Recheck(route.Legs, 9)).Code);
        Check.That(planner.CanWalk(Town(0, 0), Town(2, 0)) && !planner.CanWalk(Town(0, 0), Town(11, 0)));
    }

    static void AFollowerArrives(Planner planner)
    {
        var follower = new Follower(planner, Town(0, 0));
        follower.Go("top");
        for (int second = 0; second < 60; second++)
        {
            follower.Advance(1);
            if (follower.State == FollowerState.AtLink)
                follower.EndLink(true);
        }
        Check.Equal(new Position("塔", 7, 1, 6), follower.Position);
    }

    static void FollowersLeaveTheServersTrack(Planner planner, Client client)
    {
        var dice = new Random(1);
        var states = new HashSet<FollowerState>();
        Position[] goals = { "top", Town(11, 6), Town(3, 1), new Position("sea", 30, 40), "inn", "nowhere" };
        for (int trip = 0; trip < 36; trip++)
        {
            Follower[] pair = { new Follower(planner, "inn"), new Follower(new PromptSource(client), "inn") };
            var options = new RouteOptions { Path = trip % 5 < 2 ? PathShape.Smooth : PathShape.Turns };
            foreach (Follower unit in pair)
            {
                unit.TakesLinks = trip % 4 == 1;
                options.Partial = trip >= 18;
                unit.Go(goals[trip % goals.Length], options);
            }
            for (int step = 0; step < 50; step++)
            {
                int seed = dice.Next();
                Check.Equal(Jostle(pair[1], new Random(seed)), Jostle(pair[0], new Random(seed)));
                states.Add(pair[0].State);
            }
        }
        Check.That(states.IsSupersetOf(new[] { FollowerState.Walking, FollowerState.AtLink, FollowerState.Arrived,
            FollowerState.FellShort, FollowerState.NoRoute, FollowerState.Failed }), string.Join(" ", states));
    }

    // One step of a rough trip, and all that can then be read.
    static string Jostle(Follower unit, Random dice)
    {
        if (unit.Link != null && !unit.TakesLinks)
            unit.EndLink(dice.Next(4) > 0);
        Position was = unit.Position;
        double reach = new[] { 0, 0, 0, 0, 0.1, 1, 4 }[dice.Next(7)];
        double x = (dice.NextDouble() - 0.5) * reach, y = (dice.NextDouble() - 0.5) * reach;
        if (was.Axes != 0)
            unit.Place(new Position(was.Name, new Point(was.At.X + x, was.At.Y + (was.Axes == 2 ? y : 0),
                                                        was.At.Z + (was.Axes == 3 ? y : 0)), was.Axes));
        unit.Advance(2 * dice.NextDouble());
        var corners = new List<Point>();
        unit.GetCorners(corners);
        return $"{unit.State} {unit.Position} {unit.Heading} {unit.Speed:R} {unit.DistanceLeft:R} {unit.TimeLeft:R} " +
            $"{unit.Spent} {unit.Link?.Name} {unit.Error?.Code} {string.Concat(corners)}";
    }

    static void MistakesAreRefused(World world)
    {
        using (var builder = new WorldBuilder())
        {
            Check.Throws<ArgumentException>(
                () => builder.AddGrid("a", new GridSpec { Width = 2, Height = 2, Floor = new byte[3] }), "4 cells");
            Check.Throws<WayfareException>(() => builder.AddPlace("井", Town(0, 0)), "row \"井\", column zone");
            Check.Equal(ErrorCode.BadSource, Check.Throws<WayfareException>(() => builder.Finish(), "no zones").Code);
        }
        var crowd = new Crowd(world, "town");
        Check.Equal(ErrorCode.OffMap, Check.Throws<WayfareException>(() => crowd.Add(new Point(6, 0))).Code);
        crowd.Dispose();
        Check.Throws<ObjectDisposedException>(crowd.Step);
    }

    static void UnitsCanBeRead(Crowd crowd)
    {
        uint first = crowd.Add(new Point(0, 0), team: 3);
        uint second = crowd.Add(new Point(0, 0), ignoredUnits: new[] { first });
        crowd.Ignore(second, 1 << 3);
        crowd.Move(first, new Point(11, 0));
        for (int tick = 0; tick < 30; tick++)
            crowd.Step();
        Check.Equal(UnitState.Walking, crowd[first].State);
        Check.That(crowd[first].Team == 3 && crowd[first].Velocity.X > 0 && crowd.Count == 2 && crowd.Tick == 30);
        Check.Equal(crowd[first].Goal, crowd.Path(first).Last());
        var found = new uint[1];
        Check.That(crowd.FindInCircle(new Point(0, 0), 9, found) == 2 && found[0] == second);
        Check.That(crowd.FindNearest(new Point(9, 9), found) == 1 && found[0] == first);
        Check.Equal(1, crowd.FindInBox(new Point(0, 0), new Point(9, 9), found, 1 << 3));
        Check.Equal(0, crowd.FindInCone(new Point(4, 4), new Point(9, 4), 20, 30, found));
    }

    // The scene of test_csharp_native.py, with a roll-back on the way.
    static void PlayScene(Crowd crowd)
    {
        var units = new uint[12];
        for (int i = 0; i < units.Length; i++)
        {
            units[i] = crowd.Add(new Point(i % 2 * 11, i / 2), 0.4, 3, (uint)i % 2);
            crowd.Move(units[i], new Point(11 - i % 2 * 11, 5 - i / 2));
        }
        for (uint tick = 0, fire = 0; tick < 120; tick++)
        {
            Console.WriteLine($"{crowd.Hash:x16}");
            if (tick == 10)
                fire = crowd.Block(Shape.Rect("town", 6, 6, 7, 6));
            if (tick == 20)
                crowd.Stop(units[0]);
            if (tick == 30)
                crowd.Remove(units[1]);
            if (tick == 40)
                crowd.Unblock(fire);
            byte[] saved = crowd.Snapshot();
            crowd.Step();
            crowd.Step();
            crowd.Restore(saved);
            crowd.Step();
        }
        Console.WriteLine($"{crowd.Hash:x16}");
    }

    static void Main(string[] arguments)
    {
        if (arguments.Length == 0)
        {
            NativeLayouts.Print();
            return;
        }
        World world = MakeWorld(arguments.Skip(1).ToArray());
        MistakesAreRefused(world);
        using (var client = new Client(arguments[0]))
        using (var planner = new Planner(world))
        using (var pair = new Crowd(world, "town"))
        using (var crowd = new Crowd(world, "town", new CrowdOptions { MaxUnits = 12, MaxRadius = 0.5 }))
        {
            world.Dispose();
            RoutesAreTheServers(planner, client);
            AFollowerArrives(planner);
            FollowersLeaveTheServersTrack(planner, client);
            UnitsCanBeRead(pair);
            PlayScene(crowd);
        }
    }
}
