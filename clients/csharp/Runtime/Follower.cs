using System;
using System.Collections.Generic;
using System.Linq;

namespace Wayfare
{
    /// <summary>What a <see cref="Follower"/> is doing, or why it has stopped.</summary>
    public enum FollowerState
    {
        /// <summary>By the caller, or it has had no destination.</summary>
        Stopped = 0,

        /// <summary>For an answer.</summary>
        Waiting = 1,

        /// <summary>On its way.</summary>
        Walking = 2,

        /// <summary>At the start of <see cref="Follower.Link"/>.</summary>
        AtLink = 3,

        /// <summary>At its destination.</summary>
        Arrived = 4,

        /// <summary>At the end of a partial route.</summary>
        FellShort = 5,

        /// <summary>There is no way, or an end is off the map.</summary>
        NoRoute = 6,

        /// <summary>The question is at fault, and is not asked again.</summary>
        Failed = 7,
    }

    /// <summary>
    /// Moves one unit along its route, and plans again when it must. No call waits, and nothing changes but inside a
    /// call. It belongs to one thread at a time.
    /// </summary>
    public sealed partial class Follower
    {
        // This is hierarchy/follow/ over again: the same sums in the same order, and a test holds the two together.
        const double SameSpot = 1e-6;

        readonly IRouteSource source;
        double tolerance = 1, retrySeconds = 1;
        FollowerState state;
        double speed; // kept when it stops
        Position goal;
        RouteOptions wishes;
        Itinerary itinerary = Itinerary.Empty;

        /// <summary>One that asks a server. Any number may share a client.</summary>
        public Follower(Client client, Position position)
            : this(client == null ? null : new ServerSource(client), position) { }

        /// <summary>One that asks any source, such as a native planner.</summary>
        public Follower(IRouteSource source, Position position)
        {
            if (source == null)
                throw new ArgumentNullException(nameof(source));
            this.source = source;
            Position = Checked(position);
        }

        /// <summary>A unit that is pushed farther than this from its path plans again.</summary>
        public double Tolerance
        {
            get { return tolerance; }
            set { tolerance = Positive(value); }
        }

        /// <summary>The least wait before a plan that failed is tried again.</summary>
        public double RetrySeconds
        {
            get { return retrySeconds; }
            set { retrySeconds = Positive(value); }
        }

        /// <summary>Whether it takes each link by itself, once the link's time has passed.</summary>
        public bool TakesLinks { get; set; }

        /// <summary>Where the unit is. If it began at a place, it is that name until there is a route.</summary>
        public Position Position { get; private set; }

        /// <summary>Of length 1, and kept when it stops; 0 until it first walks.</summary>
        public Point Heading { get; private set; }

        /// <summary>What it is doing, or why it has stopped.</summary>
        public FollowerState State => wantsRaycast || (atThreshold && !joining) ? FollowerState.Waiting : state;

        /// <summary>It is not waiting, walking or at a link.</summary>
        public bool IsStopped => state == FollowerState.Stopped || state > FollowerState.AtLink;

        /// <summary>Distance a second.</summary>
        public double Speed => State == FollowerState.Walking ? speed : 0;

        /// <summary>Along all the walks that are left.</summary>
        public double DistanceLeft => ToJoin + itinerary.DistanceLeft;

        /// <summary>Seconds, with those of links.</summary>
        public double TimeLeft => (speed > 0 ? ToJoin / speed : 0) + itinerary.TimeLeft;

        /// <summary>On this trip's links.</summary>
        public long Spent => wishes?.Spent ?? 0;

        /// <summary>The link to take now; null unless it is at one.</summary>
        public Link Link => state == FollowerState.AtLink ? (Link)itinerary.Leg : null;

        /// <summary>Why the last plan failed; null if it did not.</summary>
        public WayfareException Error { get; private set; }

        double ToJoin => joining ? Segment.Apart(Position.At, join) : 0;

        /// <summary>Begins a new trip. The options' traveller and lists are read again at each plan.</summary>
        /// <exception cref="ArgumentException">For Via, Alternatives, Ends or an obstacle with no zone.</exception>
        public void Go(Position to, RouteOptions options = null)
        {
            RouteOptions chosen = options?.Copy() ?? new RouteOptions();
            if (chosen.Via?.Count > 0 || chosen.Alternatives != 0 || chosen.Path == PathShape.Ends)
                throw new ArgumentException("a follower takes no Via, Alternatives or PathShape.Ends", nameof(options));
            if (chosen.Obstacles != null && chosen.Obstacles.Any(shape => shape?.Zone == null))
                throw new ArgumentException("a follower changes zones, so obstacles must name theirs", nameof(options));
            goal = Checked(to);
            wishes = chosen;
            wishes.Timed = true;
            Error = null;
            failures = 0;
            wantsRoute = true;
            if (state != FollowerState.AtLink) // a ride is finished first
                PlanAgain(false);
        }

        /// <summary>Stops where it is, and forgets its destination.</summary>
        public void Stop() => Halt(false);

        /// <summary>Takes up any answer that has come, asks what it must, and moves on by this much time.</summary>
        public void Advance(double seconds)
        {
            if (!(seconds >= 0) || double.IsInfinity(seconds))
                throw new ArgumentOutOfRangeException(nameof(seconds), seconds, "seconds must be 0 or more");
            rest = Math.Max(0, rest - seconds);
            Consult();
            do
                seconds = Move(seconds);
            while (Consult());
        }

        /// <summary>Says that the link was taken, or else is to be left out of this trip.</summary>
        /// <exception cref="InvalidOperationException">Unless it is at one.</exception>
        public void EndLink(bool taken)
        {
            if (state != FollowerState.AtLink)
                throw new InvalidOperationException("the follower is not at a link");
            if (taken)
            {
                CrossLink();
                Move(0);
                return;
            }
            wishes.Refused = new List<string>(wishes.Refused ?? Array.Empty<string>()) { Link.Name };
            PlanAgain(false);
        }

        /// <summary>Says that the world has reached this revision, so that the route is checked again.</summary>
        public void Notice(long revision) => heard = Math.Max(heard, revision);

        /// <summary>Fills the list with the line from the unit to the next link or the end.</summary>
        public void GetCorners(List<Point> corners)
        {
            corners.Clear();
            if (state != FollowerState.Walking)
                return;
            corners.Add(Position.At);
            if (joining)
                AddCorner(corners, join);
            IReadOnlyList<Leg> legs = itinerary.Route.Legs;
            for (int leg = itinerary.LegIndex; leg < legs.Count && legs[leg] is Walk; leg++)
            {
                IReadOnlyList<Point> points = ((Walk)legs[leg]).Points;
                for (int i = leg == itinerary.LegIndex ? itinerary.Passed + 1 : 1; i < points.Count; i++)
                    AddCorner(corners, points[i]);
            }
        }

        static void AddCorner(List<Point> corners, Point corner)
        {
            if (Segment.Apart(corners[corners.Count - 1], corner) > SameSpot)
                corners.Add(corner);
        }

        static double Positive(double value)
        {
            if (!(value > 0) || double.IsInfinity(value))
                throw new ArgumentOutOfRangeException(nameof(value), value, "it must be more than 0");
            return value;
        }

        static Position Checked(Position position)
        {
            if (position.Name == null || !(Segment.Apart(position.At, default(Point)) < double.PositiveInfinity))
                throw new ArgumentException("a position needs a name, and finite coordinates", nameof(position));
            return position;
        }

        Position Here(Point at) => new Position(Position.Name, at, Position.Axes);
    }
}
