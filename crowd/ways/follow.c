/* Keeps each unit on its way. */
#include "crowd/ways/wayfinding.h"

/* A unit looks about it once in so many ticks, each in its turn. */
enum { GLANCE_TICKS = 4, CLOSE = WF_ONE / 32, CORNERS_TRIED = 4, REVIEW_SECONDS = 3 };

static wf_fixed capped_sum(wf_fixed a, wf_fixed b)
{
    return a > INT32_MAX - b ? INT32_MAX : a + b;
}

/* Corners, and the aim after them unless the ending is open. */
static uint32_t point_count(const wf_way *way)
{
    return way->count + (way->ending != WF_ENDING_OPEN);
}

static wf_vector point_of_way(const wf_crowd *crowd, uint32_t slot, uint32_t i)
{
    const wf_way *way = &crowd->ways->of[slot];
    return i < way->count ? wf_square_point(way->seeker.size, wf_way_corners(crowd, slot)[i]) : way->seeker.aim;
}

static void head_for(wf_crowd *crowd, uint32_t slot, uint32_t next, wf_vector from)
{
    wf_way *way = &crowd->ways->of[slot];
    way->next = next;
    way->leg_start = from;
    way->astray = way->ticks_close = 0;
    way->towards = next < point_count(way) ? point_of_way(crowd, slot, next) : from;
    way->beyond = way->ending == WF_ENDING_OPEN ? way->past_corners : 0;
    for (uint32_t i = next + 1; i < point_count(way); i++)
        way->beyond =
            capped_sum(way->beyond, wf_rough_distance(point_of_way(crowd, slot, i - 1), point_of_way(crowd, slot, i)));
}

static inline void set_bearing(const wf_unit *unit, const wf_way *way, wf_bearing *bearing)
{
    const wf_fixed distance = wf_rough_distance(unit->at, way->towards);
    const bool ends = way->next >= way->count && way->ending != WF_ENDING_OPEN;
    *bearing = (wf_bearing){way->towards, capped_sum(distance, way->beyond), unit->pace, ends && !way->cut_off};
    if (bearing->last)
        return;
    if (way->halted || (way->ending == WF_ENDING_OPEN && way->next >= way->count))
        bearing->pace = 0;
    else if (distance < unit->pace) /* not past a corner that it cannot yet see round */
        bearing->pace = wf_length(wf_minus(way->towards, unit->at));
    if (bearing->pace > unit->pace)
        bearing->pace = unit->pace;
}

static void set_review(wf_crowd *crowd, uint32_t slot)
{
    wf_way *way = &crowd->ways->of[slot];
    way->review_tick = crowd->clock.tick + REVIEW_SECONDS * crowd->def.tick_hz;
    way->left_at_review = wf_way_left(crowd, slot);
}

/* Units that mill about before a plugged door never stand still for long enough to be called stuck. */
static void review_progress(wf_crowd *crowd, uint32_t slot)
{
    const int64_t gained = (int64_t)crowd->ways->of[slot].left_at_review - wf_way_left(crowd, slot);
    if (gained < (int64_t)crowd->units[slot].pace * REVIEW_SECONDS * crowd->def.tick_hz / 16)
        wf_ways_note_stuck(crowd, slot);
    set_review(crowd, slot);
}

void wf_way_begin(wf_crowd *crowd, uint32_t slot)
{
    wf_way *way = &crowd->ways->of[slot];
    const wf_unit *unit = &crowd->units[slot];
    /* The first corner is where it was when the search began, and it may have walked on since. */
    uint32_t next = way->count && point_count(way) > CORNERS_TRIED ? CORNERS_TRIED - 1 : point_count(way) - 1;
    while (next && !wf_seeker_sees(crowd, &way->seeker, unit->at, point_of_way(crowd, slot, next)))
        next--;
    way->halted = false;
    head_for(crowd, slot, next, unit->at);
    set_review(crowd, slot);
    set_bearing(unit, way, &crowd->bearings[slot]);
}

static bool passes_near(wf_vector a, wf_vector b, wf_fixed radius, const wf_cell_box *box)
{
    const int32_t margin = radius / WF_ONE + 1;
    return (a.x < b.x ? a.x : b.x) / WF_ONE - margin <= box->max_x &&
           (a.x > b.x ? a.x : b.x) / WF_ONE + margin >= box->min_x &&
           (a.y < b.y ? a.y : b.y) / WF_ONE - margin <= box->max_y &&
           (a.y > b.y ? a.y : b.y) / WF_ONE + margin >= box->min_y;
}

/* It keeps only its corners before `count`, and asks for more. */
static void cut_short(wf_crowd *crowd, uint32_t slot, uint32_t count)
{
    wf_way *way = &crowd->ways->of[slot];
    way->count = count;
    way->ending = WF_ENDING_OPEN;
    way->past_corners = wf_rough_distance(crowd->units[slot].at, way->seeker.aim);
    head_for(crowd, slot, way->next, crowd->units[slot].at);
    set_bearing(&crowd->units[slot], way, &crowd->bearings[slot]);
    if (!way->awaits)
        wf_lane_join(crowd, slot, WF_LANE_SHORT);
}

void wf_way_cut_if_blocked(wf_crowd *crowd, uint32_t slot, const wf_cell_box *box)
{
    const wf_way *way = &crowd->ways->of[slot];
    const wf_unit *unit = &crowd->units[slot];
    wf_vector from = unit->at;
    for (uint32_t i = way->next; way->ending >= WF_ENDING_AIM && i < point_count(way); i++) {
        const wf_vector to = point_of_way(crowd, slot, i);
        if ((!box || passes_near(from, to, unit->radius, box)) && !wf_sweep_fits(crowd, from, to, unit->radius)) {
            cut_short(crowd, slot, i);
            return;
        }
        from = to;
    }
}

static void pass_corner(wf_crowd *crowd, uint32_t slot, bool glances)
{
    wf_way *way = &crowd->ways->of[slot];
    const wf_unit *unit = &crowd->units[slot];
    const wf_fixed distance = wf_rough_distance(unit->at, way->towards);
    const bool near = distance <= unit->radius + unit->pace;
    /* A door as wide as it is can be entered only from the very corner, so it has a tick to get there. */
    way->ticks_close = distance <= CLOSE ? way->ticks_close + 1 : 0;
    const bool there = !distance || way->ticks_close > 1;
    if (way->next + 1 >= point_count(way)) {
        if (there)
            head_for(crowd, slot, way->count, way->towards);
    } else if (there)
        head_for(crowd, slot, way->next + 1, way->towards);
    else if (near || glances) {
        const wf_vector after = point_of_way(crowd, slot, way->next + 1);
        /* If someone now stands on the corner, there is no point in keeping to it. */
        if (wf_sweep_fits(crowd, unit->at, after, unit->radius) &&
            (!wf_seeker_meets_standing(crowd, &way->seeker, unit->at, after) ||
             (distance <= 2 * unit->radius + WF_ONE &&
              wf_seeker_meets_standing(crowd, &way->seeker, way->towards, way->towards))))
            head_for(crowd, slot, way->next + 1, unit->at);
    }
}

/* If it was shoved out of sight of its corner it goes back to its leg, or failing that plans again. */
static void keep_in_sight(wf_crowd *crowd, uint32_t slot)
{
    wf_way *way = &crowd->ways->of[slot];
    const wf_unit *unit = &crowd->units[slot];
    const wf_fixed slim = unit->radius - unit->radius / 8; /* it slides past what it only grazes */
    if (!way->astray && wf_is_in_the_open(crowd, unit->at, unit->radius + WF_ONE))
        return;
    way->astray = !wf_sweep_fits(crowd, unit->at, way->towards, slim);
    if (!way->astray)
        return;
    const wf_vector back = wf_nearest_on_leg(way->leg_start, way->towards, unit->at);
    if (wf_rough_distance(unit->at, back) <= CLOSE || !wf_sweep_fits(crowd, unit->at, back, unit->radius)) {
        cut_short(crowd, slot, way->next);
        return;
    }
    set_bearing(unit, way, &crowd->bearings[slot]);
    crowd->bearings[slot].towards = back;
    crowd->bearings[slot].last = false;
    if (wf_rough_distance(unit->at, back) < crowd->bearings[slot].pace)
        crowd->bearings[slot].pace = wf_rough_distance(unit->at, back);
}

static void ask_if_due(wf_crowd *crowd, uint32_t slot)
{
    wf_way *way = &crowd->ways->of[slot];
    const wf_unit *unit = &crowd->units[slot];
    if (way->ending == WF_ENDING_UNPLANNED) {
        way->seeker = (wf_seeker){.slot = slot, .size = wf_size_of_radius(unit->radius), .aim = unit->goal};
        way->ending = WF_ENDING_GUESSED;
        way->towards = unit->goal;
    } else if (way->cut_off && crowd->clock.tick >= way->retry_tick) {
        /* Its old aim must not pass for its goal in the meantime. */
        way->cut_off = false;
        if (way->ending == WF_ENDING_AIM)
            cut_short(crowd, slot, way->count);
    } else if (way->ending != WF_ENDING_OPEN || way->next + 1 < way->count)
        return;
    wf_lane_join(crowd, slot, WF_LANE_SHORT);
}

void wf_ways_follow(wf_crowd *crowd)
{
    const uint32_t count = crowd->clock.slot_count, tick = crowd->clock.tick;
    for (uint32_t slot = 0; slot < count; slot++) {
        const wf_unit *unit = &crowd->units[slot];
        if (!unit->has_goal)
            continue;
        const wf_way *way = &crowd->ways->of[slot];
        const bool glances = (slot + tick) % GLANCE_TICKS == 0;
        if (way->next < way->count)
            pass_corner(crowd, slot, glances);
        if (!way->awaits && (way->ending != WF_ENDING_AIM || way->cut_off))
            ask_if_due(crowd, slot);
        if ((glances || way->astray) && way->ending >= WF_ENDING_AIM && way->next < point_count(way))
            keep_in_sight(crowd, slot);
        if (glances && tick >= way->review_tick)
            review_progress(crowd, slot);
        if (!way->astray)
            set_bearing(unit, way, &crowd->bearings[slot]);
    }
}

wf_fixed wf_way_left(const wf_crowd *crowd, uint32_t slot)
{
    const wf_way *way = &crowd->ways->of[slot];
    return capped_sum(wf_rough_distance(crowd->units[slot].at, way->towards), way->beyond);
}

uint32_t wf_ways_ahead(const wf_crowd *crowd, uint32_t slot, wf_vector *corners, uint32_t room)
{
    const wf_way *way = &crowd->ways->of[slot];
    const wf_unit *unit = &crowd->units[slot];
    if (!unit->has_goal)
        return 0;
    const uint32_t count = way->count - way->next + 1;
    for (uint32_t i = 0; i < count && i < room; i++)
        corners[i] = way->ending == WF_ENDING_UNPLANNED ? unit->goal : point_of_way(crowd, slot, way->next + i);
    return count;
}
