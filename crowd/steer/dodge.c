#include "crowd/steer/dodge.h"

#include "crowd/field.h"
#include "crowd/steer/near.h"
#include "crowd/steer/room.h"
#include "crowd/turns.h"

/* Lengths are made COARSE times shorter, so that a product of four fits. Only the choice of heading is limited to the
 * MOST_HEEDED neighbours that are nearest: the hard rule sees them all. */
enum { COARSE = 256, MOST_HEEDED = 24, MAX_DRIFT = 128 * WF_ONE };

/* A walker who stands still falls short by FULL_SHORTFALL. Past the first few, each such adds LEAN_EACH to the lean. */
enum {
    FULL_SHORTFALL = 64,
    FREE_SHORTFALL = 3 * FULL_SHORTFALL,
    LEAN_EACH = 40,
    MOST_LEAN = WF_TURN / 4,
    MOST_SWERVE = 300
};

/* Costs, beside those of the swerves: of a meeting that is due now, and of changing sides. */
enum { FULL_RISK = 300, DITHERING = 16 };

/* In the order of their costs, and from the lean. */
static const struct {
    int32_t angle, cost;
} swerves[] = {{0, 0}, {40, 8}, {-40, 16}, {90, 30}, {-90, 50}, {150, 70}, {-150, 110}, {220, 130}};

typedef struct threat {
    wf_vector offset, drift; /* coarse; the drift is up to the horizon */
    int64_t clear;           /* the squared distance less the squared sum of the radii */
} threat;

typedef struct outlook {
    const wf_crowd *crowd;
    const wf_unit *unit;
    wf_vector ahead, centre;
    wf_fixed sight, reach; /* the way to the horizon, and how far it looks from the centre */
    int32_t horizon;       /* in ticks */
    int64_t shortfall;     /* of the walkers in view, from full speed along `ahead` */
    int32_t crossing;      /* how many more of them are bound across its way to the right than to the left */
    uint32_t count;
    threat *threats;
} outlook;

wf_vector wf_swerved(wf_vector ahead, int32_t swerve)
{
    if (swerve == 0)
        return ahead;
    wf_vector turn = wf_direction((uint32_t)(swerve + WF_TURN) % WF_TURN);
    return wf_plus(wf_scaled(ahead, turn.x, WF_ONE), wf_scaled(wf_to_the_right(ahead), turn.y, WF_ONE));
}

static void keep_threat(outlook *view, threat found)
{
    if (view->count < MOST_HEEDED) {
        view->threats[view->count++] = found;
        return;
    }
    threat *furthest = view->threats;
    for (threat *kept = view->threats; kept < view->threats + MOST_HEEDED; kept++)
        furthest = kept->clear > furthest->clear ? kept : furthest;
    if (found.clear < furthest->clear)
        *furthest = found;
}

static void sight_neighbour(outlook *view, const wf_unit *other)
{
    const wf_unit *unit = view->unit;
    if (other == unit || wf_ignores(unit, other) || wf_take_turns(view->crowd, unit, other))
        return;
    if (other->has_goal && other->pace && !wf_share_a_goal(unit, other))
        view->shortfall += FULL_SHORTFALL - wf_part_along(other->velocity, view->ahead) * FULL_SHORTFALL / other->pace;
    if (other->has_goal) {
        wf_vector course = wf_minus(view->crowd->bearings[other - view->crowd->units].towards, other->at);
        int64_t across = wf_cross(view->ahead, course), along = wf_dot(view->ahead, course);
        along = along < 0 ? -along : along;
        view->crossing += (across > along / 2) - (-across > along / 2);
    }
    wf_vector offset = wf_scaled(wf_minus(other->at, unit->at), 1, COARSE);
    int64_t radii = (unit->radius + other->radius) / COARSE, clear = wf_dot(offset, offset) - radii * radii;
    int64_t ticks = (int64_t)view->horizon * other->pace > MAX_DRIFT ? MAX_DRIFT / other->pace : view->horizon;
    keep_threat(
        view,
        (threat){.offset = offset, .drift = wf_scaled(other->velocity, ticks, COARSE), .clear = clear > 0 ? clear : 0});
}

/* It grows with how far the unit would go on into the first that it meets. Stops counting at `enough`. */
static int32_t risk_of(const outlook *view, wf_vector way, int32_t enough)
{
    wf_vector own = wf_scaled(way, view->sight, (int64_t)WF_ONE * COARSE);
    int64_t worst = 0;
    for (const threat *other = view->threats; other < view->threats + view->count && worst < enough; other++) {
        wf_vector travel = wf_minus(own, other->drift);
        int64_t closing = wf_dot(travel, other->offset), beyond = closing - other->clear / 2;
        if ((beyond <= 0) | (closing * closing <= other->clear * wf_dot(travel, travel)))
            continue;
        int64_t risk = beyond * FULL_RISK / (closing + wf_dot(other->offset, other->offset));
        worst = risk > worst ? risk : worst;
    }
    return (int32_t)worst;
}

static bool has_floor_for(const outlook *view, wf_vector way)
{
    const wf_unit *unit = view->unit;
    wf_fixed probe = unit->radius + unit->pace;
    return wf_is_in_the_open(view->crowd, unit->at, unit->radius + probe) ||
           wf_sweep_fits(view->crowd, unit->at, wf_plus(unit->at, wf_scaled(way, probe, WF_ONE)), unit->radius);
}

/* The thicker and slower the press ahead, the further right. All lean the same way, so the press starts to turn, and it
 * thins until they can go on. Where there are walls it has no room to, and they queue instead. */
static int32_t lean_of(const outlook *view)
{
    if (!wf_is_in_the_open(view->crowd, view->centre, view->reach))
        return 0;
    int64_t lean = (view->shortfall - FREE_SHORTFALL) * LEAN_EACH / FULL_SHORTFALL;
    return lean < 0 ? 0 : lean < MOST_LEAN ? (int32_t)lean : MOST_LEAN;
}

int32_t wf_choose_swerve(const wf_crowd *crowd, const wf_unit *unit, wf_vector ahead, wf_fixed left, int32_t swerve,
                         uint32_t *slots)
{
    threat threats[MOST_HEEDED];
    wf_fixed sight = 6 * unit->radius + 4 * unit->pace;
    outlook view = {.crowd = crowd, .unit = unit, .ahead = ahead, .threats = threats};
    view.horizon = (left < sight ? left : sight) / unit->pace + 1;
    view.sight = view.horizon * unit->pace;
    view.centre = wf_plus(unit->at, wf_scaled(ahead, view.sight, 2 * WF_ONE));
    view.reach = view.sight / 2 + 2 * unit->radius;
    uint32_t near = wf_list_near(crowd->space, view.centre, view.reach, slots);
    for (uint32_t i = 0; i < near; i++)
        sight_neighbour(&view, &crowd->units[slots[i]]);

    int32_t lean = left > 2 * sight ? lean_of(&view) : 0, best = 0, least = INT32_MAX;
    for (size_t i = 0; i < sizeof swerves / sizeof *swerves && swerves[i].cost < least; i++) {
        int32_t angle = lean + swerves[i].angle, cost = swerves[i].cost + (angle * swerve < 0 ? DITHERING : 0);
        /* To run alongside those who cross puts off the meeting for ever. */
        if (angle * view.crossing > 0)
            cost += 2 * (angle < 0 ? -angle : angle);
        if (angle > MOST_SWERVE)
            continue;
        wf_vector way = wf_swerved(ahead, angle);
        cost += risk_of(&view, way, least - cost);
        if (cost < least && (angle == 0 || has_floor_for(&view, way))) {
            least = cost;
            best = angle;
        }
    }
    return best;
}
