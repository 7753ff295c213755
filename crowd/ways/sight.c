#include "crowd/ways/sight.h"

#include "crowd/space.h"

/* In cells. */
enum { FOOTING_REACH = 6, WIDEST_GAP = 2, DEEPEST_BLOCK = 128 };

/* The cell whose standing point is nearest; it may be just off the map. */
typedef struct cell {
    int32_t x, y;
} cell;

static cell cell_near(uint32_t size, wf_vector at)
{
    return (cell){wf_standing_cell(size, at.x), wf_standing_cell(size, at.y)};
}

wf_vector wf_nearest_on_leg(wf_vector from, wf_vector to, wf_vector at)
{
    const wf_vector leg = wf_minus(to, from);
    const int64_t ahead = wf_dot(wf_minus(at, from), leg);
    if (ahead <= 0 || ahead >= wf_dot(leg, leg))
        return ahead <= 0 ? from : to;
    const int64_t length = wf_length(leg);
    return wf_plus(from, wf_scaled(leg, ahead / length, length));
}

typedef struct bump {
    const wf_crowd *crowd;
    const wf_unit *unit;
    wf_vector from, to;
    bool found;
} bump;

static bool look_for_bump(void *context, uint32_t slot)
{
    bump *b = context;
    const wf_unit *other = &b->crowd->units[slot];
    if (other->has_goal || wf_ignores(b->unit, other))
        return true;
    const wf_vector apart = wf_minus(other->at, wf_nearest_on_leg(b->from, b->to, other->at));
    const int64_t reach = other->radius + b->unit->radius - b->unit->radius / 8; /* steering sees to a graze */
    b->found = wf_dot(apart, apart) < reach * reach;
    return !b->found;
}

/* Whether the leg runs into a standing unit that is within `spread` of touching it at `at`. */
static bool bumps_near(bump *b, const wf_seeker *seeker, wf_vector at, wf_fixed spread)
{
    if (wf_rough_distance(at, seeker->aim) < seeker->settled)
        return false;
    const wf_vector reach = {b->unit->radius + spread, b->unit->radius + spread};
    wf_space_visit(b->crowd, wf_minus(at, reach), wf_plus(at, reach), look_for_bump, b);
    return b->found;
}

bool wf_seeker_is_hindered(const wf_crowd *crowd, const wf_seeker *seeker, int32_t x, int32_t y)
{
    if (!seeker->minds_standing || !wf_size_meets_standing(crowd, seeker->size, x, y))
        return false;
    const wf_vector at = wf_standing_point(seeker->size, x, y);
    bump b = {crowd, &crowd->units[seeker->slot], at, at, false};
    return bumps_near(&b, seeker, at, 0);
}

bool wf_seeker_meets_standing(const wf_crowd *crowd, const wf_seeker *seeker, wf_vector from, wf_vector to)
{
    if (!seeker->minds_standing)
        return false;
    bump b = {crowd, &crowd->units[seeker->slot], from, to, false};
    const int32_t count = wf_rough_distance(from, to) / (WF_ONE / 2) + 1;
    const wf_vector stride = wf_scaled(wf_minus(to, from), 1, count);
    for (int32_t i = 0; i < count; i++) {
        from = wf_plus(from, stride);
        const cell c = cell_near(seeker->size, from);
        if (wf_size_meets_standing(crowd, seeker->size, c.x, c.y) && bumps_near(&b, seeker, from, WF_ONE / 4))
            return true;
    }
    return false;
}

bool wf_seeker_sees(const wf_crowd *crowd, const wf_seeker *seeker, wf_vector from, wf_vector to)
{
    return wf_sweep_fits(crowd, from, to, crowd->units[seeker->slot].radius) &&
           !wf_seeker_meets_standing(crowd, seeker, from, to);
}

wf_fixed wf_settled_depth(const wf_crowd *crowd, const wf_seeker *seeker, wf_vector from)
{
    const int32_t count = wf_rough_distance(from, seeker->aim) / WF_ONE + 1;
    const wf_vector stride = wf_scaled(wf_minus(from, seeker->aim), 1, count);
    wf_vector at = seeker->aim;
    wf_fixed depth = 0;
    for (int32_t i = 0, gap = 0; i <= count && i < DEEPEST_BLOCK && gap <= WIDEST_GAP; i++, gap++) {
        const cell c = cell_near(seeker->size, at);
        if (wf_size_meets_standing(crowd, seeker->size, c.x, c.y)) {
            depth = wf_rough_distance(at, seeker->aim) + 2 * WF_ONE;
            gap = -1;
        }
        at = wf_plus(at, stride);
    }
    return depth;
}

uint32_t wf_footholds(const wf_crowd *crowd, const wf_seeker *seeker, wf_vector at, wf_square *squares)
{
    const cell c = cell_near(seeker->size, at);
    wf_fixed distances[WF_MAX_FOOTHOLDS];
    uint32_t count = 0;
    for (int32_t reach = 1; reach <= 2 && !count; reach++)
        for (int32_t y = c.y - reach; y <= c.y + reach; y++)
            for (int32_t x = c.x - reach; x <= c.x + reach; x++) {
                if (!wf_size_fits(crowd, seeker->size, x, y))
                    continue;
                const wf_vector point = wf_standing_point(seeker->size, x, y);
                if (!wf_sweep_fits(crowd, at, point, crowd->units[seeker->slot].radius))
                    continue;
                const wf_fixed distance = wf_rough_distance(at, point);
                uint32_t i = count++;
                for (; i && distances[i - 1] > distance; i--) {
                    distances[i] = distances[i - 1];
                    squares[i] = squares[i - 1];
                }
                distances[i] = distance;
                squares[i] = wf_square_at(x, y);
            }
    return count;
}

bool wf_nearest_footing(const wf_crowd *crowd, const wf_seeker *seeker, wf_vector at, wf_vector *footing)
{
    const cell c = cell_near(seeker->size, at);
    const int32_t reach = FOOTING_REACH + crowd->units[seeker->slot].radius / WF_ONE;
    const int64_t farthest = (int64_t)reach * WF_ONE * reach * WF_ONE;
    int64_t least = farthest;
    for (int32_t y = c.y - reach; y <= c.y + reach; y++)
        for (int32_t x = c.x - reach; x <= c.x + reach; x++) {
            if (!wf_size_fits(crowd, seeker->size, x, y))
                continue;
            const wf_vector point = wf_standing_point(seeker->size, x, y), apart = wf_minus(point, at);
            if (wf_dot(apart, apart) < least) {
                least = wf_dot(apart, apart);
                *footing = point;
            }
        }
    return least < farthest;
}
