using System;

namespace Wayfare
{
    // Spending time along the itinerary. Nothing here takes memory.
    public sealed partial class Follower
    {
        bool joining; // it is going straight to `join`, from where the itinerary goes on
        bool onRoad;  // and that is a waypoint, the only place on a road where a route can begin
        Point join;
        bool atThreshold; // of a link, which it takes once `checkedAt` has come to `threshold`
        long threshold;

        // Returns the seconds that it could not use.
        double Move(double seconds)
        {
            for (bool more = true; more;)
                more = state == FollowerState.AtLink
                    ? RideLink(ref seconds)
                    : state == FollowerState.Walking && !wantsRaycast && WalkOn(ref seconds);
            return seconds;
        }

        bool RideLink(ref double seconds)
        {
            double left = itinerary.Spend(seconds);
            bool over = TakesLinks && itinerary.Clock >= Link.Time;
            seconds = over ? left : 0;
            if (over)
                CrossLink();
            return over;
        }

        bool WalkOn(ref double seconds)
        {
            if (joining)
                return GoToJoin(ref seconds);
            if (itinerary.Walk != null)
                return GoAlong(itinerary.Walk, ref seconds);
            bool ended = itinerary.Leg == null;
            if (!ended && !MayTakeLink())
                return false;
            DropQuestion();
            state = !ended ? FollowerState.AtLink
                : itinerary.Route.Reached ? FollowerState.Arrived : FollowerState.FellShort;
            if (ended)
                origin = Position.At;
            return true;
        }

        bool GoToJoin(ref double seconds)
        {
            double needed = speed > 0 ? ToJoin / speed : 0;
            Face(Position.At, join);
            joining = seconds < needed;
            Position = Here(joining ? Segment.Between(Position.At, join, seconds / needed) : join);
            seconds = joining ? 0 : seconds - needed;
            if (joining)
                return false;
            onRoad = false;
            drift = 0;
            return true;
        }

        bool GoAlong(Walk walk, ref double seconds)
        {
            seconds = itinerary.Spend(seconds);
            Position = Here(itinerary.At);
            speed = itinerary.Speed;
            Face(walk.Points[itinerary.Passed], walk.Points[itinerary.Passed + 1]);
            if (itinerary.Clock < Itinerary.TimeOf(walk))
                return false;
            itinerary.BeginNextLeg();
            return true;
        }

        void Face(Point from, Point to)
        {
            double length = Segment.Apart(from, to);
            if (length > SameSpot)
                Heading = new Point((to.X - from.X) / length, (to.Y - from.Y) / length, (to.Z - from.Z) / length);
        }

        // A link may have been closed by an edit that was heard of on the way. Later ones cannot hold it up for ever.
        bool MayTakeLink()
        {
            if (!atThreshold)
                threshold = heard;
            atThreshold = checkedAt < threshold;
            return !atThreshold;
        }

        void CrossLink()
        {
            Position = Link.To;
            wishes.Spent += Math.Min(Link.Price, long.MaxValue - wishes.Spent);
            state = FollowerState.Walking;
            itinerary.BeginNextLeg();
            if (wantsRoute)
                PlanAgain(false);
        }

        // On a road it keeps the waypoint ahead, or the one behind if it turns back.
        void Halt(bool turnsBack)
        {
            Walk walk = itinerary.Walk;
            if (walk != null && walk.OnRoad && !onRoad)
            {
                bool hasLeft = itinerary.Clock > walk.Times[itinerary.Passed];
                join = walk.Points[itinerary.Passed + (hasLeft && !turnsBack ? 1 : 0)];
                onRoad = true;
            }
            itinerary = Itinerary.Empty;
            DropQuestion();
            joining = atThreshold = wantsRoute = wantsRaycast = false;
            drift = 0;
            state = FollowerState.Stopped;
            origin = Position.At;
        }

        void PlanAgain(bool turnsBack)
        {
            Halt(turnsBack);
            state = FollowerState.Waiting;
            wantsRoute = true;
            rest = 0;
        }
    }
}
