using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Wayfare;

// Runs the case that the first argument names, against the URLs that follow. See test_csharp.py.
static partial class ClientTests
{
    static string[] urls;

    static void Main(string[] arguments)
    {
        var commas = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        commas.NumberFormat.NumberDecimalSeparator = ",";
        CultureInfo.DefaultThreadCurrentCulture = commas;
        urls = arguments.Skip(1).ToArray();
        foreach (string name in arguments[0].Split(','))
            typeof(ClientTests).GetMethod(name).Invoke(null, null);
        Check.Finish();
    }

    static Client Connect(double seconds = 30) => new Client(urls, TimeSpan.FromSeconds(seconds));

    static string Links(Route route) => string.Join(" ", route.Legs.OfType<Link>().Select(link => link.Name));

    static RouteOptions As(Traveller traveller) => new RouteOptions { Traveller = traveller };

    static WayfareException Fails(string code, Action action, string saying = "")
    {
        WayfareException error = Check.Throws<WayfareException>(action, saying);
        Check.Equal(code, error.Code);
        return error;
    }

    public static void Routes()
    {
        using (Client client = Connect())
        {
            Check.Equal(8, client.Info().Zones);
            Route route = client.Route("well", new Position("isle", 4, 0));
            Check.Equal("23 23 60 0 True", $"{route.Cost} {route.Time} {route.Price} {route.Revision} {route.Reached}");
            Check.Near(route.Cost, route.Legs.Sum(leg => leg.Cost));
            var ferry = (Link)route.Legs[1];
            Check.Equal("ferry boat 10 town (9, 0)", $"{ferry.Name} {ferry.Kind} {ferry.Cost} {ferry.From}");
            var walk = (Walk)route.Legs[2];
            Check.That(walk.Zone == "isle" && walk.Length == 4 && walk.Points.Last() == new Point(4, 0));
            Check.Equal("ring-town", client.Route("well", "hall").Legs.OfType<Link>().Single().Entrance);
            Check.That(client.Route("farm", "station").Legs.OfType<Walk>().Any(each => each.OnRoad));
            Check.Equal("ferry lift", Links(client.Chain("town", "peak", ChainMeasure.Cost)));
            Check.Equal("strait", Links(client.Chain("town", "isle", ChainMeasure.Price)));
            Check.Equal<Position?>("market", client.Nearest("well", "shop").Target);
            Check.Equal(1, client.Nearest("well", new Position[] { "lighthouse", "market" }).TargetIndex);
            double[] costs = client.Matrix(new Position[] { "well" }, new Position[] { "market", "hoard" }).Single();
            Check.That(costs.SequenceEqual(new[] { 6, double.PositiveInfinity }));
            Map found = client.Call("locate", new Map { { "position", new Position("town", 1.25, 1) } });
            Check.Equal("town (1.25, 1)", found.GetPosition("position").ToString());
        }
    }

    public static void Options()
    {
        using (Client client = Connect())
        {
            Func<RouteOptions, Route> market = options => client.Route("well", "market", options);
            Check.Equal(7, ((Walk)market(new RouteOptions { Path = PathShape.Cells }).Legs[0]).Points.Count);
            foreach (Algorithm algorithm in Enum.GetValues(typeof(Algorithm)))
                Check.That(market(new RouteOptions { Algorithm = algorithm }).Cost >= 6);
            Check.Near(4, market(new RouteOptions { Within = 2 }).Cost);
            Check.Near(10, market(new RouteOptions { Via = new[] { new Position("town", 8, 0) } }).Cost);
            foreach (Shape shape in new[] { Shape.Circle(null, 3, 0, 0.4),
                                            Shape.Rect("town", 3, 0, 3, 0).Between(-1, 1),
                                            Shape.Circle(new Position("town", 3, 0), 0.4),
                                            Shape.Polygon("town", 2.5, -0.5, 3.5, -0.5, 3, 0.5) })
                Check.That(market(new RouteOptions { Obstacles = new[] { shape } }).Cost > 6);
            Fails(ErrorCode.NoRoute, () => market(new RouteOptions { MaxCost = 5 }));
            Check.That(market(new RouteOptions { WhyNot = "ferry" }).WhyNot.Count > 0);
            Route near = client.Route("well", "cellar", new RouteOptions { Partial = true, Explain = true });
            Check.That(!near.Reached && near.Reasons[0].Region == "door");
            Route isle = client.Route("well", "lighthouse", new RouteOptions { Alternatives = 1 });
            Check.Equal("strait", Links(isle.Alternatives.Single()));
        }
    }

    public static void Travellers()
    {
        using (Client client = Connect())
        {
            foreach (Traveller swimmer in new[] {
                "pauper", new Traveller { Budget = 59 }, new Traveller { AvoidKinds = new[] { "boat" } },
                new Traveller { AvoidLinks = new[] { "ferry" } }, new Traveller { OnlyKinds = new[] { "swim" } },
                new Traveller { Penalties = { ["boat"] = 100 } } })
                Check.Equal("strait", Links(client.Route("well", "lighthouse", As(swimmer))));
            foreach (Traveller stuck in new[] {
                new Traveller { OnlyKinds = new string[0] }, new Traveller { AvoidZones = new[] { "isle" } } })
                Fails(ErrorCode.NoRoute, () => client.Route("well", "summit", As(stuck)));
            var veteran = new Traveller { Attrs = { ["level"] = 40 } };
            Check.Equal("portal", Links(client.Route("well", "summit", As(veteran))));
            Check.Near(4, client.Route("well", "market", As(new Traveller { Speed = 1.5 })).Time);
            Check.Near(2, client.Route("well", "market", As(new Traveller { Speeds = { ["town"] = 3 } })).Time);
            var mage = new Traveller { Casts = new[] { new Cast("回城", "hoard") { Cost = 2.5, Price = 7 } } };
            Route cast = client.Route("well", "hoard", As(mage));
            Check.That(Links(cast) == "回城" && cast.Cost == 2.5 && cast.Price == 7);
            var wader = new Traveller { Terrains = { ["lava"] = double.PositiveInfinity } };
            Fails(ErrorCode.UnknownName, () => client.Route("well", "market", As(wader)), "lava");
        }
    }

    public static void Errors()
    {
        foreach (string url in new[] { null, "", "h:7400", "tcp://h", "tcp://h:0", "tcp://h:70000", "ipc://" })
            Check.Throws<ArgumentException>(() => new Client(new[] { url }), "neither");
        Check.Throws<ArgumentException>(() => new Client(), "at least one");
        Check.Throws<ArgumentException>(() => new Client(urls, TimeSpan.Zero), "timeout");
        using (Client client = Connect())
        {
            Fails(ErrorCode.UnknownName, () => client.Route("well", "markte"), "markte");
            Fails(ErrorCode.BadRequest, () => client.Route(new Position("town", double.NaN, 0), "well"));
            Fails(ErrorCode.Forbidden, () => client.Edit(new[] { Change.CloseLink("ferry") }));
            Fails(ErrorCode.TooLarge, () => client.Route(new string('x', 17 << 20), "well"), "16 MiB");
            Check.Throws<ArgumentException>(() => client.Call("info", new Map { { "x", DateTime.Now } }), "DateTime");
            var explain = new RouteOptions { Explain = true };
            Reason why = Fails(ErrorCode.NoRoute, () => client.Route("well", "cellar", explain)).Reasons.Single();
            Check.Equal("requires key", why.Cause + " " + why.Condition);
            IReadOnlyList<BatchReply> replies = client.Batch(new[] {
                Requests.Route("well", "hoard"), Requests.Route("well", "market"), new Map { { "op", "info" } } });
            Fails(ErrorCode.NoRoute, () => replies[0].AsRoute());
            Check.That(replies[1].AsRoute().Cost == 6 && replies[2].AsMap().GetLong("zones") == 8);
        }
    }

    public static void Tracks()
    {
        using (Client client = Connect())
        {
            VerifyResult first = client.Verify(new[] { new Sample(new Position("plain", 0, 8), 0) });
            var dash = new[] { new Sample(new Position("plain", 9, 8), 1) };
            VerifyResult second =
                client.Verify(dash, new VerifyOptions { Carry = first.Carry, DeclaredLinksOnly = true });
            Check.That(first.Valid && !second.Valid && second.Index == 0 && second.Reason == "too_fast");
            Check.Equal(new Position("plain", 0, 8), second.LastValid);
            Sample[] whole = { new Sample(new Position("plain", 0, 8), 0), dash[0] };
            Check.That(!client.Verify(whole).Valid);
            Check.That(client.Verify(whole, new VerifyOptions { ToleranceSeconds = 20 }).Valid);
        }
    }

    public static void Edits()
    {
        using (Client client = Connect())
        {
            Route route = client.Route("well", "lighthouse");
            Check.That(client.Recheck(route.Legs, route.Revision).Best);
            Change[] storm = { Change.CloseLink("ferry").For(TimeSpan.FromHours(1)) };
            Check.That(client.Edit(storm, "storm") == 1 && client.Edit(storm, "storm") == 1);
            RecheckResult verdict = client.Recheck(route.Legs, route.Revision);
            Check.Equal("False 1 closed ferry", $"{verdict.Stands} {verdict.Leg} {verdict.Cause} {verdict.Name}");
            var tunnel =
                new NewLink { From = "well", To = "hoard", Cost = 3, Price = 4, Data = "dig", BothWays = true };
            client.Edit(new[] {
                Change.AddLink("tunnel", tunnel), Change.Block("cart", Shape.Circle("town", 3, 0, 0.4)),
                Change.Clear("gap", Shape.Rect("town", 0, 2, 0, 2)), Change.AddInstance("run", "pit") },
                durable: false);
            Check.Equal("dig", client.Route("hoard", "well").Legs.OfType<Link>().Single().Data);
            Check.That(client.Route("well", "market").Cost > 6 && client.Route("well", "cellar").Reached);
            Check.Equal(9, client.Info().Zones);
            Fails(ErrorCode.UnknownName,
                  () => client.Edit(new[] { Change.SetTerrain("oil", Shape.Circle("town", 3, 0, 1), "lava") }), "lava");
            Check.Equal(3, client.Edit(new[] {
                Change.OpenLink("ferry"), Change.RemoveLink("tunnel"), Change.Unblock("cart"), Change.Restore("gap"),
                Change.RemoveInstance("run") }));
            Check.Equal(0, client.Call("edits").GetList("edits").Count);
        }
    }

    public static void ManyInFlight()
    {
        using (Client client = Connect())
        {
            var tasks = new Task<Route>[600];
            Parallel.For(0, tasks.Length, i => tasks[i] = client.RouteAsync("well", new Position("town", i % 10, 0)));
            for (int i = 0; i < tasks.Length; i++)
                Check.Near(i % 10, tasks[i].Result.Cost);
            Check.That(client.InfoAsync().ContinueWith(_ => client.Info().Zones == 8,
                                                       TaskContinuationOptions.ExecuteSynchronously).Result);
        }
    }

    // As in Unity while the main thread blocks: what is posted to it never runs.
    sealed class StuckContext : SynchronizationContext
    {
        public override void Post(SendOrPostCallback callback, object state) { }
    }

    public static void BlockingNeedsNoOtherThread()
    {
        SynchronizationContext.SetSynchronizationContext(new StuckContext());
        int workers = Environment.ProcessorCount;
        Check.That(ThreadPool.SetMaxThreads(workers, workers));
        for (int i = 0; i < 4 * workers; i++)
            ThreadPool.QueueUserWorkItem(_ => Thread.Sleep(Timeout.Infinite));
        using (Client client = Connect())
        {
            for (int i = 0; i < 20; i++)
                Check.Near(6, client.Route("well", "market").Cost);
            var unit = new Follower(client, "well");
            unit.Go("market");
            for (unit.Advance(0); unit.State == FollowerState.Waiting; unit.Advance(0))
                Thread.Sleep(1);
            unit.Place(new Position("town", 1, 0.4)); // so that it casts a ray
            Check.Equal(FollowerState.Waiting, unit.State);
            Check.That(SpinWait.SpinUntil(() => { unit.Advance(1); return unit.IsStopped; }, 20000), "it arrives");
        }
    }
}
