using System;
using System.Collections.Generic;

namespace Wayfare
{
    // Straight lines in three dimensions.
    static class Segment
    {
        public static double Apart(Point a, Point b) =>
            Math.Sqrt((a.X - b.X) * (a.X - b.X) + (a.Y - b.Y) * (a.Y - b.Y) + (a.Z - b.Z) * (a.Z - b.Z));

        public static Point Between(Point a, Point b, double share) =>
            share >= 1 ? b : new Point(a.X + (b.X - a.X) * share, a.Y + (b.Y - a.Y) * share, a.Z + (b.Z - a.Z) * share);

        public static double NearestShare(Point a, Point b, Point point)
        {
            double x = b.X - a.X, y = b.Y - a.Y, z = b.Z - a.Z, square = x * x + y * y + z * z;
            double along = (point.X - a.X) * x + (point.Y - a.Y) * y + (point.Z - a.Z) * z;
            return square > 0 ? Math.Min(1, Math.Max(0, along / square)) : 0;
        }
    }

    // A timed route, and a follower's place along it.
    sealed class Itinerary
    {
        public static readonly Itinerary Empty = new Itinerary(new Route());

        readonly double[][] distances; // by walk, from its start to each point
        readonly double[] timeAfter, distanceAfter;

        public Itinerary(Route route)
        {
            Route = route;
            int count = route.Legs.Count;
            distances = new double[count][];
            timeAfter = new double[count];
            distanceAfter = new double[count];
            double time = 0, distance = 0;
            for (int i = count - 1; i >= 0; i--)
            {
                timeAfter[i] = time;
                distanceAfter[i] = distance;
                var walk = route.Legs[i] as Walk;
                if (walk != null)
                {
                    distances[i] = Measure(walk);
                    distance += distances[i][walk.Points.Count - 1];
                }
                time += TimeOf(route.Legs[i]);
            }
        }

        public Route Route { get; }

        public int LegIndex { get; private set; }

        // On a walk, the point that was last passed.
        public int Passed { get; private set; }

        // Seconds into the leg.
        public double Clock { get; set; }

        public Leg Leg => LegIndex < Route.Legs.Count ? Route.Legs[LegIndex] : null;

        // Null unless the leg is a walk, as At, Speed and the seeking need it to be.
        public Walk Walk => Leg as Walk;

        public Point At => Segment.Between(Walk.Points[Passed], Walk.Points[Passed + 1], Share);

        public double Speed => Duration > 0 ? StretchLength / Duration : 0;

        public double TimeLeft => Leg == null ? 0 : TimeOf(Leg) - Clock + timeAfter[LegIndex];

        public double DistanceLeft =>
            Leg == null ? 0
            : distanceAfter[LegIndex] + (Walk == null ? 0 : distances[LegIndex][Walk.Points.Count - 1] - Distance);

        double Duration => Walk.Times[Passed + 1] - Walk.Times[Passed];

        double StretchLength => distances[LegIndex][Passed + 1] - distances[LegIndex][Passed];

        double Share => Duration > 0 ? (Clock - Walk.Times[Passed]) / Duration : 1;

        double Distance => distances[LegIndex][Passed] + StretchLength * Share;

        public static double TimeOf(Leg leg)
        {
            var walk = leg as Walk;
            return walk != null ? walk.Times[walk.Times.Count - 1] : ((Link)leg).Time;
        }

        public void BeginNextLeg()
        {
            LegIndex++;
            Passed = 0;
            Clock = 0;
        }

        public void Seek(int point, double share)
        {
            Passed = point;
            Clock = share >= 1 ? Walk.Times[point + 1] : Walk.Times[point] + Duration * share;
        }

        // Moves to the nearest of the points that lie within the window along the walk, and says how far off it is.
        public double SeekNearest(Point point, double window)
        {
            IReadOnlyList<Point> points = Walk.Points;
            double[] along = distances[LegIndex];
            double here = Distance, least = double.PositiveInfinity;
            int at = Passed;
            while (at > 0 && along[at] > here - window)
                at--;
            for (; at + 1 < points.Count && along[at] <= here + window; at++)
            {
                double share = Segment.NearestShare(points[at], points[at + 1], point);
                double off = Segment.Apart(Segment.Between(points[at], points[at + 1], share), point);
                if (off < least)
                {
                    least = off;
                    Seek(at, share);
                }
            }
            return least;
        }

        // Moves on towards the end of the leg, and returns the seconds that are left over.
        public double Spend(double seconds)
        {
            double reached = Clock + seconds;
            Clock = Math.Min(reached, TimeOf(Leg));
            Walk walk = Walk;
            while (walk != null && Passed + 2 < walk.Points.Count && walk.Times[Passed + 1] <= Clock)
                Passed++;
            return reached - Clock;
        }

        // For a recheck. The walk in hand is two legs: the rest of its stretch, and all after that. Each repeats a
        // point, since two alone would be taken for the ends of a winding walk.
        public List<Leg> Rest()
        {
            var rest = new List<Leg>();
            Walk walk = Walk;
            if (walk != null)
            {
                Point next = walk.Points[Passed + 1];
                var later = new List<Point> { next, next };
                for (int i = Passed + 1; i < walk.Points.Count; i++)
                    later.Add(walk.Points[i]);
                rest.Add(PartOf(walk, new[] { At, next, next }));
                rest.Add(PartOf(walk, later));
            }
            for (int i = LegIndex + (walk == null ? 0 : 1); i < Route.Legs.Count; i++)
                rest.Add(Route.Legs[i]);
            return rest;
        }

        static Walk PartOf(Walk walk, IReadOnlyList<Point> points) =>
            new Walk(walk.Zone, points, walk.From.Axes) { OnRoad = walk.OnRoad, Length = walk.Length };

        static double[] Measure(Walk walk)
        {
            if (walk.Points.Count < 2 || walk.Times?.Count != walk.Points.Count)
                throw new WayfareException(ErrorCode.BadRequest, "a follower's route must be timed");
            var along = new double[walk.Points.Count];
            for (int i = 1; i < along.Length; i++)
                along[i] = along[i - 1] + Segment.Apart(walk.Points[i - 1], walk.Points[i]);
            return along;
        }
    }
}
