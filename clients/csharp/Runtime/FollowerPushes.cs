namespace Wayfare
{
    // Getting onto the path from wherever the unit really is.
    public sealed partial class Follower
    {
        const double Slant = 3; // it rejoins this many times as far ahead as it is off, so that it keeps going forward

        double drift;   // pushes since it was last known to have a clear way
        bool displaced; // since the last plan, by more than the tolerance
        Point origin;   // where it stood when it last asked for a route

        // Pushes that add up to less are not checked against walls.
        double Nudge => 0.1 * tolerance;

        /// <summary>Says where the unit really is.</summary>
        public void Place(Position position)
        {
            Point before = Position.At, at = Checked(position).At;
            bool sameZone = position.Zone != null && position.Zone == Position.Zone;
            if (sameZone && (position.Axes == 2 || Position.Axes == 2)) // a grid's height may be left out
                at = new Point(at.X, at.Y, before.Z);
            if (sameZone && Segment.Apart(before, at) == 0)
                return;
            Position = sameZone ? Here(at) : position;
            if (state == FollowerState.Walking && sameZone)
                SteerBack(before);
            else if (state == FollowerState.Walking)
                BeThrown();
            else if (state != FollowerState.AtLink && (!sameZone || Segment.Apart(origin, at) > tolerance))
                BeDisplaced();
        }

        void BeThrown()
        {
            PlanAgain(false);
            onRoad = false;
        }

        void BeDisplaced()
        {
            displaced = true;
            onRoad = false;
            DropQuestion();
        }

        void HeadFor(Point point)
        {
            join = point;
            joining = true;
        }

        void SteerBack(Point before)
        {
            Walk walk = onRoad ? null : itinerary.Walk;
            Point at = Position.At;
            double off = Segment.Apart(before, at);
            drift += off;
            if (walk != null)
                off = itinerary.SeekNearest(at, 2 * Segment.Apart(itinerary.At, at));
            if (off > tolerance)
            {
                BeThrown();
                return;
            }
            if (walk != null)
                AimAhead(walk, off);
            else if (!joining)
                HeadFor(before);
            if (onRoad || (walk != null && walk.OnRoad) || off <= SameSpot || drift <= Nudge)
                return;
            wantsRaycast = true;
            DropQuestion();
            drift = 0;
        }

        // From the nearest point. It looks past no corner but one that is as good as reached.
        void AimAhead(Walk walk, double off)
        {
            Point nearest = itinerary.At;
            int point = itinerary.Passed;
            if (Segment.Apart(nearest, walk.Points[point + 1]) < off / 2)
            {
                if (point + 2 < walk.Points.Count)
                    nearest = walk.Points[++point];
                else if (off <= Nudge) // or a steady nudge would keep it from its end
                    Position = Here(walk.Points[point + 1]);
            }
            double length = Segment.Apart(walk.Points[point], walk.Points[point + 1]);
            double along = Segment.Apart(walk.Points[point], nearest) + Slant * off;
            itinerary.Seek(point, along < length ? along / length : 1);
            speed = itinerary.Speed;
            HeadFor(itinerary.At);
        }

        // Starts on the itinerary, which was planned from `origin`.
        void SetOut()
        {
            state = FollowerState.Walking;
            joining = onRoad;
            if (itinerary.Leg == null)
                return;
            AdoptStart(itinerary.Leg.From);
            HeadFor(itinerary.Leg.From.At);
            if (itinerary.Walk != null)
                JoinFirstWalk(itinerary.Walk);
            if (Segment.Apart(origin, Position.At) > 0)
                SteerBack(origin);
        }

        // The route knows where a place is, and whether the zone has heights.
        void AdoptStart(Position start)
        {
            Point at = Position.At;
            if (Position.Axes == 0)
                at = origin = start.At;
            if (Position.Axes != start.Axes)
            {
                at = new Point(at.X, at.Y, start.At.Z);
                origin = new Point(origin.X, origin.Y, start.At.Z);
            }
            Position = new Position(start.Name, at, start.Axes);
        }

        // A route begins at a cell's centre, which the unit may have passed.
        void JoinFirstWalk(Walk walk)
        {
            double share = Segment.NearestShare(walk.Points[0], walk.Points[1], origin);
            if (Segment.Apart(Segment.Between(walk.Points[0], walk.Points[1], share), origin) <= SameSpot)
            {
                itinerary.Seek(0, share);
                joining = onRoad = false;
            }
            if (!onRoad)
                speed = itinerary.Speed;
        }
    }
}
