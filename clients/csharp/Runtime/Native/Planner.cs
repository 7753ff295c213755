using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using static Wayfare.Native.Interop;
using static Wayfare.Native.Library;

namespace Wayfare.Native
{
    /// <summary>Answers questions about one world, one at a time. Give each thread its own for speed.</summary>
    public sealed class Planner : IRouteSource, IDisposable
    {
        const int NoRoute = 4, WalkLeg = 0;

        // An answer lives in the planner, so nothing may ask again or free it while one is being read.
        readonly object turn = new object();
        readonly PlannerHandle handle;
        readonly IntPtr world; // The library keeps it for as long as the planner.

        /// <summary>Sets working memory aside for that world.</summary>
        public Planner(World world)
        {
            Require(wf_planner_create(world.Handle, out handle, Error));
            this.world = world.Handle.DangerousGetHandle();
        }

        /// <summary>Frees it, and lets go of the world.</summary>
        public void Dispose()
        {
            lock (turn)
                handle.Dispose();
        }

        /// <summary>The cheapest route. It throws <see cref="WayfareException"/> where a server would refuse.</summary>
        public Route Route(Position from, Position to, RouteOptions options = null)
        {
            options = options ?? new RouteOptions();
            using (var c = new Arguments())
                lock (turn)
                {
                    wf_position start = c.Of(from), goal = c.Of(to);
                    wf_route_options how = c.Of(options, StandOnFloor);
                    IntPtr answer;
                    int status = wf_route(handle, ref start, ref goal, ref how, out answer, Error);
                    WayfareException failure = status == 0 ? null : Failure(status);
                    if (status != 0 && status != NoRoute)
                        throw failure;
                    Route route = failure == null ? ReadRoute(answer, options.Timed) : null;
                    Reason[] reasons = { }, whyNot = { };
                    if (options.Explain && route?.Reached != true)
                        reasons = ReadReasons(
                            wf_explain(handle, ref start, ref goal, ref how, out answer, Error), answer);
                    if (options.WhyNot != null)
                        whyNot = ReadReasons(
                            wf_why_not(handle, ref start, ref goal, c.Of(options.WhyNot), ref how, out answer, Error),
                            answer);
                    GC.KeepAlive(handle);
                    if (failure != null)
                    {
                        failure.Reasons = reasons;
                        failure.WhyNot = whyNot;
                        throw failure;
                    }
                    route.Reasons = reasons;
                    route.WhyNot = whyNot;
                    return route;
                }
        }

        /// <summary>Whether these legs of a route can still be taken.</summary>
        public RecheckResult Recheck(IEnumerable<Leg> legs, long revision, Traveller traveller = null)
        {
            using (var c = new Arguments())
                lock (turn)
                {
                    c_list outlines = c.List(legs.Select(leg => c.Of(leg)));
                    var verdict = new wf_recheck_verdict { size = SizeOf<wf_recheck_verdict>.Value };
                    Require(wf_recheck(handle, outlines.items, outlines.count, checked((ulong)revision),
                        c.Of(traveller), ref verdict, Error));
                    var result = new RecheckResult
                    {
                        Stands = verdict.stands != 0, Best = verdict.best != 0, Revision = (long)verdict.revision,
                        Leg = verdict.stands != 0 ? (int?)null : (int)verdict.leg,
                        Cause = Text(verdict.cause), Name = Text(verdict.name),
                    };
                    GC.KeepAlive(handle);
                    return result;
                }
        }

        /// <summary>Whether the straight line between two points of a zone can be walked.</summary>
        public bool CanWalk(Position from, Position to)
        {
            using (var c = new Arguments())
                lock (turn)
                {
                    wf_position start = c.Of(from), goal = c.Of(to);
                    var stop = new wf_stop { size = SizeOf<wf_stop>.Value };
                    Require(wf_raycast(handle, ref start, ref goal, IntPtr.Zero, ref stop, Error));
                    return stop.reached != 0;
                }
        }

        Task<Route> IRouteSource.RouteAsync(Position from, Position to, RouteOptions options) =>
            Task.FromResult(Route(from, to, options));

        Task<RecheckResult> IRouteSource.RecheckAsync(IReadOnlyList<Leg> legs, long revision, Traveller traveller) =>
            Task.FromResult(Recheck(legs, revision, traveller));

        Task<bool> IRouteSource.CanWalkAsync(Position from, Position to) => Task.FromResult(CanWalk(from, to));

        // As on a server, a circle round a point with a height stands on that point's storey.
        Shape StandOnFloor(Shape shape)
        {
            double[] at = shape.Centre;
            if (at?.Length != 3)
                return shape;
            using (var c = new Arguments())
            {
                wf_position position = c.Of(new Position(shape.Zone, at[0], at[1], at[2]));
                var feet = new wf_floor_point { size = SizeOf<wf_floor_point>.Value };
                var zone = new wf_zone_info { size = SizeOf<wf_zone_info>.Value };
                // This comes first, since it throws if the planner, and so perhaps the world, is gone.
                bool located = wf_locate(handle, ref position, IntPtr.Zero, ref feet, Error) == 0;
                Require(wf_zone_get_info(world, position.name, ref zone, Error));
                double x = at[zone.up == 0 ? 1 : 0], y = at[zone.up == 2 ? 1 : 2];
                Shape circle = Shape.Circle(shape.Zone, x, y, shape.Radius);
                if (shape.Heights != null)
                    return circle.Between(shape.Heights[0], shape.Heights[1]);
                double height = located ? feet.height : at[zone.up];
                bool hasStoreys = zone.cell_size == 0 && zone.axes == 3;
                return hasStoreys ? circle.Between(height - shape.Radius, height + shape.Radius) : circle;
            }
        }

        static T[] ReadEach<T>(IntPtr owner, Func<IntPtr, UIntPtr, IntPtr> itemAt, Func<IntPtr, T> read)
        {
            var items = new List<T>();
            for (IntPtr item; (item = itemAt(owner, (UIntPtr)items.Count)) != IntPtr.Zero;)
                items.Add(read(item));
            return items.ToArray();
        }

        static Route ReadRoute(IntPtr answer, bool timed)
        {
            var trip = Marshal.PtrToStructure<wf_trip>(answer);
            return new Route
            {
                Cost = trip.cost, Time = trip.time, Price = trip.price, Revision = (long)trip.revision,
                Reached = trip.reached != 0, Optimal = trip.optimal != 0,
                Legs = ReadEach(answer, wf_trip_leg, leg => ReadLeg(Marshal.PtrToStructure<wf_leg>(leg), timed)),
                Alternatives = ReadEach(answer, wf_trip_alternative, other => ReadRoute(other, timed)),
            };
        }

        static Leg ReadLeg(wf_leg leg, bool timed)
        {
            if (leg.type != WalkLeg)
                return new Link
                {
                    Cost = leg.cost, From = ToPosition(leg.from), To = ToPosition(leg.to), Name = Text(leg.name),
                    Kind = Text(leg.kind), Data = Text(leg.data), Price = leg.price, Entrance = Text(leg.entrance),
                    Time = timed ? leg.time : 0,
                };
            var points = new Point[(int)leg.point_count];
            double[] numbers = Doubles(leg.points, 3 * points.Length);
            for (int i = 0; i < points.Length; i++)
                points[i] = new Point(numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]);
            return new Walk(Text(leg.from.name), points, (int)leg.from.axes)
            {
                Cost = leg.cost, Length = leg.length, OnRoad = leg.on_road != 0,
                Times = leg.times == IntPtr.Zero ? null : Doubles(leg.times, points.Length),
            };
        }

        static Reason[] ReadReasons(int status, IntPtr explanation)
        {
            Require(status);
            return ReadEach(explanation, wf_explanation_reason, item =>
            {
                var reason = Marshal.PtrToStructure<wf_reason>(item);
                return new Reason
                {
                    Cause = Text(reason.cause), Message = Text(reason.message), Link = Text(reason.link),
                    Region = Text(reason.region), Zone = Text(reason.zone), Kind = Text(reason.kind),
                    Condition = Text(reason.condition), Amount = reason.amount, Block = Text(reason.block),
                };
            });
        }
    }
}
