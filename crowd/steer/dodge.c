#include "crowd/steer/dodge.h"

#include "crowd/field.h"
#include "crowd/space.h"
#include "crowd/steer/room.h"

/* A meeting that is due now costs FULL_RISK, and one at the horizon nothing. Lengths are made COARSE times shorter, so
 * that a product of four fits. */
enum { FULL_RISK = 256, COARSE = 256, SWERVES = 10, MAX_HORIZON = 64 };

static const struct {
    int32_t angle, cost;
} swerves[SWERVES] = {{0, 0},    {36, 8},     {-36, 20},  {80, 26},    {-80, 56},
                      {130, 56}, {-130, 110}, {190, 100}, {-190, 180}, {256, 160}};

typedef struct outlook {
    const wf_crowd *crowd;
    const wf_unit *unit;
    wf_vector ahead, centre;
    wf_fixed reach;             /* from the centre */
    int32_t horizon;            /* in ticks */
    wf_vector travels[SWERVES]; /* up to the horizon, coarse */
    int32_t risks[SWERVES];
    int32_t against; /* how many come the other way */
} outlook;

wf_vector wf_swerved(wf_vector ahead, int32_t swerve)
{
    if (swerve == 0)
        return ahead;
    wf_vector turn = wf_direction((uint32_t)(swerve + WF_TURN) % WF_TURN);
    return wf_plus(wf_scaled(ahead, turn.x, WF_ONE), wf_scaled(wf_to_the_right(ahead), turn.y, WF_ONE));
}

static bool weigh_neighbour(void *context, uint32_t slot)
{
    outlook *view = context;
    const wf_unit *unit = view->unit, *other = &view->crowd->units[slot];
    wf_vector off_centre = wf_minus(other->at, view->centre), offset = wf_minus(other->at, unit->at);
    int64_t reach = view->reach + other->radius;
    if (wf_dot(off_centre, off_centre) >= reach * reach || other == unit || wf_ignores(unit, other))
        return true;
    view->against +=
        other->has_goal && wf_dot(wf_minus(view->crowd->bearings[slot].towards, other->at), view->ahead) < 0;
    offset = wf_scaled(offset, 1, COARSE);
    wf_vector drift = wf_scaled(other->velocity, view->horizon, COARSE);
    int64_t radii = (unit->radius + other->radius) / COARSE, clear = wf_dot(offset, offset) - radii * radii;
    int64_t distance = wf_length(offset), gap = distance > radii ? distance - radii : 0;
    for (int i = 0; i < SWERVES; i++) {
        wf_vector travel = wf_minus(view->travels[i], drift);
        int64_t closing = wf_dot(travel, offset);
        if (closing <= gap * distance || closing * closing <= clear * wf_dot(travel, travel))
            continue;
        /* The part of the way that lies beyond the meeting, which is small for a graze at close quarters. */
        int64_t length = wf_length(view->travels[0]) + 1;
        int64_t risk = (closing - gap * distance) * FULL_RISK / (distance * length + closing) * 16 / 8;
        if (!other->has_goal)
            risk = risk * 6 / 8;
        view->risks[i] = risk > view->risks[i] ? (int32_t)risk : view->risks[i];
    }
    return true;
}

static bool has_floor_for(const outlook *view, int choice)
{
    const wf_unit *unit = view->unit;
    wf_fixed probe = unit->radius + unit->pace;
    if (wf_is_in_the_open(view->crowd, unit->at, unit->radius + probe))
        return true;
    wf_vector step = wf_scaled(wf_swerved(view->ahead, swerves[choice].angle), probe, WF_ONE);
    return wf_sweep_fits(view->crowd, unit->at, wf_plus(unit->at, step), unit->radius);
}

int32_t wf_choose_swerve(const wf_crowd *crowd, const wf_unit *unit, wf_vector ahead, wf_fixed left, int32_t swerve)
{
    if (unit->pace == 0)
        return 0;
    wf_fixed sight = 3 * unit->radius + 4 * unit->pace;
    int32_t horizon = (left < sight ? left : sight) / unit->pace + 1;
    outlook view = {.crowd = crowd, .unit = unit, .ahead = ahead};
    view.horizon = horizon < MAX_HORIZON ? horizon : MAX_HORIZON;
    sight = view.horizon * unit->pace;
    view.centre = wf_plus(unit->at, wf_scaled(ahead, sight, 2 * WF_ONE));
    view.reach = sight / 2 + 2 * unit->radius;
    for (int i = 0; i < SWERVES; i++)
        view.travels[i] = wf_scaled(wf_swerved(ahead, swerves[i].angle), sight, (int64_t)WF_ONE * COARSE);
    wf_vector corner = {view.reach, view.reach};
    wf_space_visit(crowd, wf_minus(view.centre, corner), wf_plus(view.centre, corner), weigh_neighbour, &view);

    int best = 0;
    int32_t least = INT32_MAX;
    for (int i = 0; i < SWERVES; i++) {
        int32_t cost = swerves[i].cost + view.risks[i] + (swerves[i].angle * swerve < 0 ? 16 : 0);
        cost -= (view.against < 4 ? view.against : 4) * swerves[i].angle * 4 / 64;
        if (cost < least && (i == 0 || has_floor_for(&view, i))) {
            least = cost;
            best = i;
        }
    }
    return swerves[best].angle;
}
