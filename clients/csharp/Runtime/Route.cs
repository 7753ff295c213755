using System;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>A way from one position to another.</summary>
    public sealed class Route
    {
        internal Route() { }

        /// <summary>What was minimised: the time, and the traveller's penalties.</summary>
        public double Cost { get; internal set; }

        /// <summary>Seconds of travel.</summary>
        public double Time { get; internal set; }

        /// <summary>The sum of the links' prices.</summary>
        public long Price { get; internal set; }

        /// <summary>The revision of the world that it was planned in.</summary>
        public long Revision { get; internal set; }

        /// <summary>False for a partial route that ends short of its goal.</summary>
        public bool Reached { get; internal set; } = true;

        /// <summary>Whether it is proven that no route is cheaper.</summary>
        public bool Optimal { get; internal set; }

        /// <summary>
        /// Each is a <see cref="Walk"/> or a <see cref="Link"/>. There are none if it starts at its goal.
        /// </summary>
        public IReadOnlyList<Leg> Legs { get; internal set; } = Array.Empty<Leg>();

        /// <summary>The further routes that were asked for, cheapest first.</summary>
        public IReadOnlyList<Route> Alternatives { get; internal set; } = Array.Empty<Route>();

        /// <summary>With <see cref="RouteOptions.Explain"/>, why a partial route falls short.</summary>
        public IReadOnlyList<Reason> Reasons { get; internal set; } = Array.Empty<Reason>();

        /// <summary>Why it does not use the link in <see cref="RouteOptions.WhyNot"/>.</summary>
        public IReadOnlyList<Reason> WhyNot { get; internal set; } = Array.Empty<Reason>();

        /// <summary>For a route to the nearest of many goals, the one that it leads to.</summary>
        public Position? Target { get; internal set; }

        /// <summary>If those goals were a list, which of them it leads to.</summary>
        public int? TargetIndex { get; internal set; }
    }

    /// <summary>One stretch of a route.</summary>
    public abstract class Leg
    {
        internal Leg() { }

        /// <summary>Seconds, with a link's penalty.</summary>
        public double Cost { get; internal set; }

        /// <summary>Where it starts: always a zone and a point.</summary>
        public Position From { get; internal set; }

        /// <summary>Where it ends: always a zone and a point.</summary>
        public Position To { get; internal set; }
    }

    /// <summary>A leg on foot, inside one zone.</summary>
    public sealed class Walk : Leg
    {
        internal Walk(string zone, IReadOnlyList<Point> points, int axes)
        {
            Points = points;
            From = new Position(zone, points[0], axes);
            To = new Position(zone, points[points.Count - 1], axes);
        }

        /// <summary>The zone's name.</summary>
        public string Zone => From.Name;

        /// <summary>The corners, with both ends.</summary>
        public IReadOnlyList<Point> Points { get; }

        /// <summary>With <see cref="RouteOptions.Timed"/>, when each point is reached; otherwise null.</summary>
        public IReadOnlyList<double> Times { get; internal set; }

        /// <summary>In the zone's units.</summary>
        public double Length { get; internal set; }

        /// <summary>Whether it follows roads, so that its points are waypoints.</summary>
        public bool OnRoad { get; internal set; }
    }

    /// <summary>A leg that the game carries out: a door, a ride or a spell.</summary>
    public sealed class Link : Leg
    {
        internal Link() { }

        /// <summary>The link's name. For a hub ride, that of the exit.</summary>
        public string Name { get; internal set; } = "";

        /// <summary>The game's own word for it, such as "boat".</summary>
        public string Kind { get; internal set; } = "";

        /// <summary>The game's own text from links.csv, or empty.</summary>
        public string Data { get; internal set; } = "";

        /// <summary>With <see cref="RouteOptions.Timed"/>, its seconds without the penalty.</summary>
        public double Time { get; internal set; }

        /// <summary>What it costs in money.</summary>
        public long Price { get; internal set; }

        /// <summary>For a hub ride, the entrance's name; otherwise empty.</summary>
        public string Entrance { get; internal set; } = "";
    }
}
