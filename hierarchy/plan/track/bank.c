/* Each step pays its interval into a bank, which holds at most the tolerance, and draws the time that it needs.
 *
 * What is paid for is not the samples' own zigzag, but the movement of a point that they drag behind them by two
 * leashes. That smooths rounding away, and once the leashes are taut they forgive nothing more. */
#include "hierarchy/plan/track/bank.h"

/* Of the distance: the little zigzag that the leashes leave must not add up, however long the track. */
static const double PAID_SHARE = 0.98;
static const double CALMING = 0.1, ZIGZAG_WEIGHT = 5, SQUEEZE_DOUBT = 0.3;
static const double LONG_STEP = 2; /* in distance tolerances: random error adds less to one than is forgiven */
static const double ONE_LINE = 1e-5, KEPT_BY_LONG_TURN = 0.96, KEPT_BY_SHORT_TURN = 0.8;

static wf_point at_floor_height(const wf_judge *judge, const wf_course *course)
{
    const uint32_t up = judge->world->zones[judge->to.zone].ground->up;
    wf_point at = wf_to_ground_axes(judge->to.at, up);
    at.z = wf_to_ground_axes(course->end.at, up).z;
    return wf_to_user_axes(at, up);
}

static inline void arrive_at(const wf_judge *judge, const wf_course *course, wf_tracker *next)
{
    *next = judge->last;
    next->zone = judge->to.zone;
    next->spot = course->end;
    next->grounded = course->grounded;
    next->afoot = false;
    next->has_refuge &= next->zone == judge->last.zone;
    next->at = at_floor_height(judge, course);
    next->lift = judge->to.height < INFINITY
                     ? judge->to.at.x - next->at.x + (judge->to.at.y - next->at.y) + (judge->to.at.z - next->at.z)
                     : 0;
}

static void slacken(wf_tracker *next)
{
    next->trail[0] = next->trail[1] = next->rest = next->at;
    next->waited[0] = next->waited[1] = next->spilt = 0;
}

void wf_set_down(const wf_judge *judge, const wf_course *course, double interval, wf_tracker *next)
{
    arrive_at(judge, course, next);
    slacken(next);
    next->adrift = true;
    next->has_refuge = false;
    /* What rounding took from the bank, the next steps would have given back. */
    next->bank = fmin(next->bank + interval + judge->to.distance / 2 * next->pace, judge->rules.seconds);
}

static inline wf_point dragged(const wf_ground *ground, wf_point point, wf_point by, double leash)
{
    point.z = ground->grain > 0 ? by.z : point.z; /* a grid's heights add no length */
    const double gap = wf_gap(point, by);
    return gap <= leash ? point : wf_part_way(point, by, 1 - leash / gap);
}

/* How far a step strays from the way that the track was heading. A long one that does is a turn, and no zigzag. */
static double swerve_of(const wf_tracker *last, wf_point to, double step, double distance)
{
    const double behind = wf_gap(last->trail[0], last->at);
    const wf_point ahead = wf_part_way(last->trail[0], last->at, behind > 0 ? 1 + step / behind : 1);
    const double swerve = wf_gap(ahead, to), share = step > distance ? distance / step : 1;
    return (swerve < distance / 2 ? swerve : distance / 2) * share * share;
}

/* Rounded positions keep to an axis or a diagonal too, so those tell nothing. */
static void note_bearing(const wf_ground *ground, const wf_tracker *last, bool is_long, wf_tracker *next)
{
    const wf_point a = wf_to_ground_axes(last->at, ground->up), b = wf_to_ground_axes(next->at, ground->up);
    const double x = b.x - a.x, y = b.y - a.y;
    if (x == 0 && y == 0)
        return;
    next->bearing = copysign(1 - x / (fabs(x) + fabs(y)), y);
    const double eighths = fabs(2 * next->bearing) + ONE_LINE;
    if (fabs(next->bearing - last->bearing) > ONE_LINE)
        next->exact *= is_long ? KEPT_BY_LONG_TURN : KEPT_BY_SHORT_TURN;
    else if (eighths - (int)eighths > 2 * ONE_LINE)
        next->exact = 1;
}

/* A leash cuts corners, so it is only as long as the recent zigzag calls for. */
static void drag_trail(const wf_ground *ground, const wf_tracker *last, double distance, wf_tracker *next)
{
    const double step = wf_gap(last->at, next->at); /* a long one tells more */
    const double calming = step <= distance ? CALMING : fmin(CALMING * step / distance, 0.5);
    note_bearing(ground, last, step >= distance, next);
    if (step > 0)
        next->calm += calming * (1 - ZIGZAG_WEIGHT * swerve_of(last, next->at, step, distance) / distance - last->calm);
    if (next->exact > WF_LEAST_EXACTNESS && next->calm < WF_MOST_CALM) /* its swerves are true turns */
        next->calm = WF_MOST_CALM;
    const double calm = next->calm < 0 ? 0 : next->calm > WF_MOST_CALM ? WF_MOST_CALM : next->calm;
    const double leash = (1 - (step > LONG_STEP * distance ? WF_MOST_CALM : calm)) * distance / 2;
    next->trail[0] = dragged(ground, last->trail[0], next->at, leash);
    next->trail[1] = dragged(ground, last->trail[1], next->trail[0], leash);
}

/* Where diagonals are cheap, any zigzag about one overrates it. */
static double length_dragged(const wf_ground *ground, const wf_tracker *last, const wf_tracker *next)
{
    const double span = wf_track_span(ground, last->trail[1], next->trail[1]);
    if (ground->grain == 0)
        return PAID_SHARE * span;
    const wf_point from = {last->trail[1].x, last->trail[1].y, next->trail[1].z};
    const double unrest = next->calm < 0 ? 1 : 1 - next->calm;
    return PAID_SHARE * span - SQUEEZE_DOUBT * unrest * (wf_gap(from, next->trail[1]) - span);
}

/* Two rests are kept, since rounding may move a sample off the first in the middle of a wait. */
static void note_wait(wf_tracker *next, double spare, double distance)
{
    const double away = wf_gap(next->rest, next->at);
    if (away > distance) {
        next->waited[1] = away <= 2 * distance ? next->waited[0] : 0;
        next->waited[0] = 0;
        next->rest = next->at;
    }
    next->waited[0] += spare;
}

/* How much of a way round may be the work of errors in its ends. */
static double doubt_of_detour(const wf_tracker *next, double straight, double distance)
{
    if (next->exact > WF_LEAST_EXACTNESS)
        return 0;
    return straight > LONG_STEP * distance ? (1 - WF_MOST_CALM) * distance / 2 : distance / 2;
}

/* What an error in the sample adds to the walk from a link's end, on the floor that it is on. */
static double error_after_link(wf_judge *judge, const wf_course *course)
{
    if (!course->has_landing || !course->grounded)
        return 0;
    const double error = fmin(wf_gap(course->landing, course->end.at), WF_GRAZE * judge->to.distance);
    return fmin(error * wf_pace_near(judge, judge->to.zone, &course->end, 0), course->walked);
}

/* The same for the walk to its start. The last step's pace may be of lighter floor, or of none. */
static double error_before_link(wf_judge *judge, const wf_course *course)
{
    const wf_tracker *last = &judge->last;
    if (!last->grounded)
        return 0;
    return fmin(WF_GRAZE * judge->from.distance * wf_pace_near(judge, last->zone, &last->spot, 0), course->walked);
}

/* The seconds due for a course with no link. Sets the trail and the pace, and may lower the `least` that it took. */
static double price_of_walk(wf_judge *judge, const wf_course *course, double interval, wf_tracker *next, double *least)
{
    const wf_tracker *last = &judge->last;
    const wf_ground *ground = judge->world->zones[judge->to.zone].ground;
    const double distance = judge->to.distance;
    drag_trail(ground, last, distance, next);
    const double length = length_dragged(ground, last, next);
    const double straight = course->by_road ? wf_track_span(ground, last->at, next->at)
                                            : wf_track_span(ground, last->spot.at, next->spot.at);
    double pace = course->pace, extra = course->seconds - (straight + doubt_of_detour(next, straight, distance)) * pace;
    extra = extra > 0 ? extra : 0;
    if (course->by_road && course->grounded && ground->kind->tread)
        pace = wf_pace_over_floor(judge, course, next);
    if (judge->to.has_places || judge->to.roads.count > 0)
        pace = fmin(pace, wf_pace_of_roads(judge, course, interval, next));
    /* The course has had its roads. A quicker pace that lies at its end counts only for the length of an error. */
    if (pace < course->pace) {
        const double paid = fmin(length, straight), own = fmin(paid * course->pace, course->seconds);
        extra += fmax(own - paid * pace - distance / 2 * (course->pace - pace), 0);
        *least = fmin(*least, (straight + distance / 2) * pace + extra);
    }
    next->pace = pace;
    return length * pace + extra;
}

double wf_pay_for_course(wf_judge *judge, const wf_course *course, double interval, wf_tracker *next)
{
    const wf_tracker *last = &judge->last;
    const double leash = judge->to.distance;
    double due, refund = 0, pace = course->pace, least = course->seconds;
    arrive_at(judge, course, next);
    next->adrift = false;
    next->by_road = course->by_road && judge->to.roads.count > 0;
    if (course->linked) {
        pace = course->grounded ? wf_pace_near(judge, next->zone, &course->end, leash) : pace;
        const double heavier = fmax(error_after_link(judge, course) - leash / 2 * pace, 0);
        due = course->seconds - fmin(course->walked, leash * pace + heavier);
        /* Rounding on slower ground before the link was worth more than the overdraft after it. */
        const double slower =
            fmax(fmax(leash / 2 * last->pace, error_before_link(judge, course)) - leash / 2 * pace, 0);
        refund = fmin(fmax(slower - due, 0), judge->rules.seconds - fmax(last->bank, 0));
        due -= fmin(due, slower);
        least -= slower + heavier;
        slacken(next);
    } else {
        due = price_of_walk(judge, course, interval, next, &least);
        pace = next->pace;
    }
    next->pace = pace;
    next->least_time += judge->rules.untimed ? course->seconds : due + course->credited;
    if (course->has_landing) /* only now, since the link's own time is no part of an outing */
        wf_note_refuge(judge, course->landing, next);
    if (judge->rules.untimed)
        return 0;
    /* The bank may be overdrawn by the distance tolerance, which is worth less time on faster ground. */
    const double held = last->bank < 0 && pace < last->pace ? last->bank * pace / last->pace : last->bank;
    const double unpaid = (wf_gap(next->at, next->trail[0]) + wf_gap(next->trail[0], next->trail[1])) * pace;
    /* When the leashes shorten, the trail catches up on a walk whose time may have overflowed the bank. */
    const bool catches_up =
        next->spilt > unpaid && (next->calm > last->calm || wf_gap(last->at, next->at) > LONG_STEP * leash);
    const double returned = catches_up ? next->spilt - unpaid : 0;
    const double left = held + refund + interval - due + (returned < due ? returned : due), overdraft = leash * pace;
    next->bank = left < judge->rules.seconds ? left : judge->rules.seconds;
    next->spilt += left - next->bank;
    next->spilt = next->spilt < unpaid ? next->spilt : unpaid;
    note_wait(next, left - next->bank, leash);
    /* Slack leashes are no help to one long leap. */
    double leap = PAID_SHARE * least - 2 * overdraft - (held > 0 ? held : 0) - interval;
    /* Slow ground at a link's end makes the overdraft large, but no error there can hide the link's own cost. */
    if (course->linked)
        leap = fmax(leap, course->seconds - course->walked - 2 * leash * last->pace - fmax(last->bank, 0) - interval);
    /* Nor is the error before a link worth more for the slow ground after it. */
    if (course->linked && last->grounded) {
        const double before = fmax(last->pace, wf_pace_near(judge, last->zone, &last->spot, 0));
        leap =
            fmax(leap, PAID_SHARE * least - overdraft - judge->from.distance * before - fmax(last->bank, 0) - interval);
    }
    return (leap > -left - overdraft ? leap : -left - overdraft) - 1e-9;
}
