#include "crowd/finding.h"

#include "crowd/space.h"

typedef struct gathering {
    const wf_crowd *crowd;
    const wf_finding *finding;
    wf_vector axis;  /* of a cone, of length WF_ONE */
    int64_t range;   /* of the nearest: how far off centres may be in this round */
    uint32_t *slots; /* the best so far, as a heap with the worst on top */
    size_t room, count;
} gathering;

static bool comes_after(const gathering *found, uint32_t slot, uint32_t other_slot)
{
    const wf_unit *unit = &found->crowd->units[slot], *other = &found->crowd->units[other_slot];
    const wf_vector a = wf_minus(unit->at, found->finding->at), b = wf_minus(other->at, found->finding->at);
    return wf_dot(a, a) != wf_dot(b, b) ? wf_dot(a, a) > wf_dot(b, b) : unit->id > other->id;
}

static void replace_worst(gathering *found, size_t size, uint32_t slot)
{
    size_t at = 0;
    for (size_t child = 1; child < size; at = child, child = 2 * at + 1) {
        child += child + 1 < size && comes_after(found, found->slots[child + 1], found->slots[child]);
        if (!comes_after(found, found->slots[child], slot))
            break;
        found->slots[at] = found->slots[child];
    }
    found->slots[at] = slot;
}

static void offer_slot(gathering *found, uint32_t slot)
{
    size_t at = found->count++;
    if (at < found->room) {
        for (; at > 0 && comes_after(found, slot, found->slots[(at - 1) / 2]); at = (at - 1) / 2)
            found->slots[at] = found->slots[(at - 1) / 2];
        found->slots[at] = slot;
    } else if (found->room > 0 && comes_after(found, found->slots[0], slot)) {
        replace_worst(found, found->room, slot);
    }
}

static bool is_no_longer(int64_t x, int64_t y, int64_t length)
{
    return (uint64_t)(x * x) + (uint64_t)(y * y) <= (uint64_t)length * (uint64_t)length;
}

static int64_t past_span(int64_t at, int64_t end, int64_t other_end)
{
    const int64_t low = end < other_end ? end : other_end, high = end < other_end ? other_end : end;
    return at < low ? low - at : at > high ? at - high : 0;
}

/* For a disc that touches the cone's circle. It is turned so that the axis is +x, and folded onto +y. */
static bool touches_cone(const gathering *found, wf_vector offset, wf_fixed radius)
{
    const wf_vector edge = wf_direction(found->finding->half_angle);
    const int64_t x = wf_dot(found->axis, offset) / WF_ONE, y = llabs(wf_cross(found->axis, offset)) / WF_ONE;
    const int64_t beside = edge.x * y - edge.y * x;
    if (beside < 0 || found->finding->half_angle == WF_TURN / 2)
        return true;
    int64_t along = (edge.x * x + edge.y * y) / WF_ONE;
    along = along < 0 ? 0 : along > found->finding->radius ? found->finding->radius : along;
    return is_no_longer(x - edge.x * along / WF_ONE, y - edge.y * along / WF_ONE, radius);
}

static bool touches_shape(const gathering *found, const wf_unit *unit)
{
    const wf_finding *finding = found->finding;
    if (finding->shape == WF_FIND_BOX)
        return is_no_longer(past_span(unit->at.x, finding->at.x, finding->to.x),
                            past_span(unit->at.y, finding->at.y, finding->to.y), unit->radius);
    const wf_vector offset = wf_minus(unit->at, finding->at);
    const bool in_circle = is_no_longer(offset.x, offset.y, (int64_t)finding->radius + unit->radius);
    if (finding->shape == WF_FIND_NEAREST)
        return (in_circle || finding->radius == 0) && is_no_longer(offset.x, offset.y, found->range);
    return in_circle && (finding->shape == WF_FIND_CIRCLE || touches_cone(found, offset, unit->radius));
}

static bool consider_slot(void *context, uint32_t slot)
{
    gathering *found = context;
    const wf_unit *unit = &found->crowd->units[slot];
    if (unit->gait != WF_GAIT_NONE && (found->finding->teams >> unit->team & 1) && touches_shape(found, unit))
        offer_slot(found, slot);
    return true;
}

/* Whether a square holds more buckets than there are slots, which are then quicker to go through. */
static bool outgrows_the_index(const wf_crowd *crowd, int64_t half_side)
{
    const int64_t buckets = 2 * half_side >> crowd->space->shift;
    return buckets * buckets > crowd->clock.slot_count;
}

static void gather_round(gathering *found, wf_vector middle, int64_t half_side)
{
    found->count = 0;
    if (outgrows_the_index(found->crowd, half_side) || half_side > (int64_t)4096 * WF_ONE) {
        for (uint32_t slot = 0; slot < found->crowd->clock.slot_count; slot++)
            consider_slot(found, slot);
    } else {
        const wf_vector corner = {(wf_fixed)half_side, (wf_fixed)half_side};
        wf_space_visit(found->crowd, wf_minus(middle, corner), wf_plus(middle, corner), consider_slot, found);
    }
}

static void gather_nearest(gathering *found)
{
    const wf_finding *finding = found->finding;
    const int64_t farthest = finding->radius ? (int64_t)finding->radius + found->crowd->def.max_radius : UINT32_MAX;
    found->range = WF_ONE;
    do {
        found->range *= 2;
        if (found->range > farthest || outgrows_the_index(found->crowd, found->range))
            found->range = farthest;
        gather_round(found, finding->at, found->range);
    } while (found->count < found->room && found->range < farthest);
    if (found->count > found->room)
        found->count = found->room;
}

/* A short line is lengthened first, or the rounding of its length would show. */
static wf_vector axis_along(wf_vector line)
{
    while (abs(line.x) < 1 << 28 && abs(line.y) < 1 << 28)
        line = wf_plus(line, line);
    return wf_scaled(line, WF_ONE, wf_square_root((uint64_t)wf_dot(line, line)));
}

size_t wf_find_units(const wf_crowd *crowd, const wf_finding *finding, uint32_t *ids, size_t room)
{
    gathering found = {.crowd = crowd, .finding = finding, .slots = ids, .room = room};
    if (finding->shape == WF_FIND_CONE)
        found.axis = axis_along(wf_minus(finding->to, finding->at));
    if (finding->shape == WF_FIND_NEAREST) {
        gather_nearest(&found);
    } else if (finding->shape == WF_FIND_BOX) {
        const wf_vector half = wf_scaled(wf_minus(finding->to, finding->at), 1, 2);
        gather_round(&found, wf_plus(finding->at, half), (abs(half.x) > abs(half.y) ? abs(half.x) : abs(half.y)) + 1);
    } else {
        gather_round(&found, finding->at, finding->radius);
    }
    for (size_t size = found.count < room ? found.count : room; size-- > 0;) {
        const uint32_t worst = ids[0];
        replace_worst(&found, size, ids[size]);
        ids[size] = crowd->units[worst].id;
    }
    return found.count;
}
