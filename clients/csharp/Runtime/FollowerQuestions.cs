using System;
using System.Threading.Tasks;

namespace Wayfare
{
    // What a follower asks, when, and what it makes of the answers. One question counts at a time.
    public sealed partial class Follower
    {
        const int MostDoublings = 3;
        const double ShortOfWall = 0.99; // a path may touch a wall, which would stop a ray that went all the way

        enum Asked { Route, Recheck, Raycast }

        bool wantsRoute, wantsRaycast;
        double rest; // seconds until a question that failed may be put again
        int failures;
        long heard, plannedAt, checkedAt; // revisions: the world's, the last plan's and the last recheck's

        Task answer; // null unless a question is out
        Asked asked;
        long heardWhenAsked;
        int askedLeg, askedPoint;

        bool RouteIsDue =>
            state == FollowerState.NoRoute || state == FollowerState.FellShort
                ? displaced || heard > plannedAt
                : state == FollowerState.Waiting;

        static bool IsOwnFault(string code) =>
            code == ErrorCode.BadRequest || code == ErrorCode.UnknownName || code == ErrorCode.TooLarge ||
            code == ErrorCode.Forbidden;

        // Whether any answer was taken.
        bool Consult()
        {
            bool answered = false;
            while ((answer != null || Ask()) && answer.IsCompleted)
            {
                TakeAnswer();
                Move(0);
                answered = true;
            }
            return answered;
        }

        // Its failure is looked at, or the runtime would report it as unobserved.
        void DropQuestion()
        {
            answer?.ContinueWith(task => task.Exception, TaskContinuationOptions.OnlyOnFaulted);
            answer = null;
        }

        bool Ask()
        {
            bool recheckIsDue = state == FollowerState.Walking && heard > checkedAt;
            if (!wantsRaycast && (rest > 0 || !(RouteIsDue || recheckIsDue)))
                return false;
            asked = wantsRaycast ? Asked.Raycast : RouteIsDue ? Asked.Route : Asked.Recheck;
            heardWhenAsked = heard;
            try
            {
                answer = asked == Asked.Raycast ? AskRaycast() : asked == Asked.Route ? AskRoute() : AskRecheck();
            }
            catch (WayfareException error)
            {
                answer = Task.FromException(error);
            }
            return true;
        }

        Task AskRaycast() => source.CanWalkAsync(Position, Here(Segment.Between(Position.At, join, ShortOfWall)));

        Task AskRoute()
        {
            origin = Position.At;
            displaced = false;
            return source.RouteAsync(onRoad ? Here(join) : Position, goal, wishes.Copy());
        }

        Task AskRecheck()
        {
            askedLeg = itinerary.LegIndex;
            askedPoint = itinerary.Passed;
            return source.RecheckAsync(itinerary.Rest(), checkedAt, wishes.Traveller);
        }

        void TakeAnswer()
        {
            Task done = answer;
            answer = null;
            try
            {
                done.GetAwaiter().GetResult();
                if (asked == Asked.Route)
                    TakeRoute(((Task<Route>)done).Result);
                else if (asked == Asked.Recheck)
                    TakeVerdict(((Task<RecheckResult>)done).Result);
                else if (((Task<bool>)done).Result)
                    wantsRaycast = false;
                else
                    PlanAgain(false);
            }
            catch (WayfareException error)
            {
                TakeFailure(error);
            }
        }

        void TakeRoute(Route route)
        {
            itinerary = new Itinerary(route);
            Error = null;
            wantsRoute = false;
            plannedAt = checkedAt = route.Revision;
            if (route.Reached)
                failures = 0;
            else if (route.Legs.Count == 0)
                BackOff();
            SetOut();
        }

        void TakeVerdict(RecheckResult verdict)
        {
            if (!verdict.Stands)
            {
                PlanAgain(verdict.Leg == 0 && itinerary.LegIndex == askedLeg && itinerary.Passed == askedPoint);
                return;
            }
            checkedAt = verdict.Revision;
            if (checkedAt < heardWhenAsked) // the server that answered lags
                BackOff();
        }

        void TakeFailure(WayfareException error)
        {
            if (asked == Asked.Raycast || (asked == Asked.Recheck && IsOwnFault(error.Code)))
            {
                PlanAgain(false);
                return;
            }
            BackOff();
            if (asked == Asked.Recheck)
                return;
            Halt(false);
            Error = error;
            plannedAt = heardWhenAsked;
            state = error.Code == ErrorCode.NoRoute || error.Code == ErrorCode.OffMap ? FollowerState.NoRoute
                : IsOwnFault(error.Code) ? FollowerState.Failed : FollowerState.Waiting;
        }

        void BackOff()
        {
            rest = retrySeconds * (1 << failures);
            failures = Math.Min(failures + 1, MostDoublings);
        }
    }
}
