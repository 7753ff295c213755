/* From a way through the sketch to a walk: its corridor, a taut line, and then short cuts out of that corridor. */
#include <string.h>

#include "core/bits.h"
#include "core/error.h"
#include "navmesh/corridor.h"
#include "navmesh/exact/intervals.h"
#include "navmesh/kind.h"
#include "navmesh/sketch.h"

enum { MOST_ROUNDS = 8 };

/* A walk is short if it crosses no more sides than this, and is at most this many of the sketch's spacings long. */
#define SHORT_WALK_PORTALS 32
#define SHORT_WALK_SPACINGS 13

/* A line that is within this share of the distance between its ends cannot be bettered by more. */
#define GOOD_ENOUGH 0.01

/* Straightening ends once a round saves less than this share of the effort. */
#define WORTH_A_ROUND 1e-3

/* A share of the effort that is more than rounding. */
#define GAIN 1e-9

typedef struct refining {
    wf_corridor corridor, other;
    wf_line line, spare;
    wf_bends best, cut;
    wf_bytes plain, best_plain; /* for each stretch of `line`, and of `best`: it crosses only plain faces */
    wf_bytes untried;           /* for each bend of `cut`: a short cut past it may exist */
    wf_cells cells;
    wf_intervals intervals;
} refining;

static void release(void *memory)
{
    refining *work = memory;
    wf_array_free(&work->corridor.portals);
    wf_array_free(&work->other.portals);
    wf_line_free(&work->line);
    wf_line_free(&work->spare);
    wf_array_free(&work->best);
    wf_array_free(&work->cut);
    wf_array_free(&work->plain);
    wf_array_free(&work->best_plain);
    wf_array_free(&work->untried);
    wf_cells_free(&work->cells);
    wf_intervals_free(&work->intervals);
    free(work);
}

static const wf_seat *seats_of(const wf_mesh_sketch *sketch, const wf_station *station)
{
    return sketch->seats.items + station->first_seat;
}

/* NULL if none is that face's. */
static const wf_seat *find_seat(const wf_seat *seats, size_t count, uint32_t face)
{
    for (const wf_seat *seat = seats; seat < seats + count; seat++)
        if (seat->face == face)
            return seat;
    return NULL;
}

static void change_seats(wf_corridor *corridor, const wf_station *station, const wf_seat *from, const wf_seat *to)
{
    const wf_xy at = {station->at.x, station->at.y};
    if (station->type == WF_AT_OPEN_VERTEX) {
        wf_corridor_turn(corridor, from->corner, to->face);
        return;
    }
    for (; from > to; from--)
        wf_corridor_enter(corridor, (wf_portal){at, from->corner}, from[-1].onward, from[-1].face);
    for (; from < to; from++)
        wf_corridor_enter(corridor, (wf_portal){at, from->onward}, from[1].corner, from[1].face);
}

/* Goes, at a station, into the cheapest face that has one of the next seats too. False if there is none. */
static bool pass_station(wf_corridor *corridor, const wf_mesh_sketch *sketch, const wf_station *station,
                         const wf_seat *next, size_t next_count)
{
    const wf_navmesh *mesh = corridor->mesh;
    const wf_seat *seats = seats_of(sketch, station), *end = seats + station->seat_count;
    const wf_seat *first = find_seat(seats, station->seat_count, corridor->face), *seat = first, *best = NULL;
    if (!first)
        return false;
    double least = INFINITY;
    do {
        if (find_seat(next, next_count, seat->face) && wf_face_weight(mesh, seat->face) < least) {
            least = wf_face_weight(mesh, seat->face);
            best = seat;
        }
        seat = seat + 1 < end ? seat + 1 : seats;
    } while (least > mesh->least_weight && seat != first);
    if (best && best != first)
        change_seats(corridor, station, first, best);
    return best;
}

static bool follow_bends(wf_corridor *corridor, const wf_bends *bends)
{
    wf_xy from = corridor->start.at;
    for (size_t i = 0; i < bends->count; from = bends->items[i++].at)
        if (!wf_corridor_follow(corridor, from, bends->items[i]))
            return false;
    return wf_corridor_follow(corridor, from, corridor->goal);
}

static wf_bend station_bend(const wf_mesh_sketch *sketch, const wf_station *station)
{
    return (wf_bend){{station->at.x, station->at.y}, seats_of(sketch, station)->face};
}

/* Asks for all the way's seats at once, rather than waiting for each in turn. */
static void fetch_seats(const wf_mesh_sketch *sketch, const uint32_t *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const wf_station *station = &sketch->stations.items[nodes[i]];
        wf_prefetch(seats_of(sketch, station));
        wf_prefetch(seats_of(sketch, station) + station->seat_count - 1);
    }
}

/* False if the nodes are no way between the corridor's ends, as from a damaged index. */
static bool follow_nodes(wf_corridor *corridor, const wf_mesh_sketch *sketch, const uint32_t *nodes, size_t count)
{
    const wf_station *station = &sketch->stations.items[nodes[0]];
    fetch_seats(sketch, nodes, count);
    if (!find_seat(seats_of(sketch, station), station->seat_count, corridor->face) &&
        !wf_corridor_follow(corridor, corridor->start.at, station_bend(sketch, station)))
        return false;
    for (size_t i = 1; i < count; i++) {
        const wf_station *next = &sketch->stations.items[nodes[i]];
        if (!pass_station(corridor, sketch, station, seats_of(sketch, next), next->seat_count))
            return false;
        station = next;
    }
    return pass_station(corridor, sketch, station, &(wf_seat){.face = corridor->goal.face}, 1) ||
           wf_corridor_follow(corridor, station_bend(sketch, station).at, corridor->goal);
}

static bool copy_bends(wf_bends *copy, const wf_bends *bends)
{
    if (!wf_array_reserve(copy, bends->count + 1))
        return false;
    copy->count = bends->count;
    if (bends->count > 0)
        memcpy(copy->items, bends->items, bends->count * sizeof *bends->items);
    return true;
}

/* Finds, for each stretch of the line, whether all its part of the corridor is plain. */
static bool find_plain_stretches(const wf_corridor *corridor, const wf_line *line, wf_bytes *plain)
{
    const wf_navmesh *mesh = corridor->mesh;
    const size_t count = line->knots.count;
    if (!wf_array_reserve(plain, count + 1))
        return false;
    memset(plain->items, true, count + 1);
    if (wf_navmesh_is_plain(mesh))
        return true;
    size_t stretch = 0;
    for (size_t i = 0; i < corridor->portals.count; i++) {
        plain->items[stretch] &= mesh->faces[mesh->corners[corridor->portals.items[i].side].face].plain;
        stretch += stretch < count && line->knots.items[stretch].portal == i;
    }
    plain->items[count] &= mesh->faces[corridor->face].plain;
    return true;
}

/* `plain` may be NULL. */
static double line_effort(const wf_corridor *corridor, const wf_bends *bends, const uint8_t *plain)
{
    double effort = 0;
    for (size_t i = 0; i <= bends->count; i++) {
        const wf_bend *from = i > 0 ? &bends->items[i - 1] : &corridor->start;
        const wf_bend *to = i < bends->count ? &bends->items[i] : &corridor->goal;
        effort += plain && plain[i] ? wf_xy_distance(from->at, to->at) * wf_face_weight(corridor->mesh, to->face)
                                    : wf_stretch_effort(corridor->mesh, from, to);
    }
    return effort;
}

static bool is_short_cut(const wf_navmesh *mesh, const wf_bend *from, const wf_bend *by, const wf_bend *to)
{
    const double effort = wf_straight_effort(mesh, from, to);
    return !isinf(effort) &&
           effort <= (wf_stretch_effort(mesh, from, by) + wf_stretch_effort(mesh, by, to)) * (1 + GAIN);
}

/* Drops bends that a ray can pass by, but never two in a row: so rays double in length from one pass to the next, and
 * all the passes together take little more than linear time. Returns whether any was dropped. */
static bool drop_bends(refining *work)
{
    wf_bend *bends = work->cut.items;
    uint8_t *untried = work->untried.items;
    const size_t count = work->cut.count;
    size_t kept = 0;
    bool just_dropped = false;
    for (size_t i = 0; i < count; i++) {
        const bool tried = untried[i] && !just_dropped;
        const bool dropped =
            tried && is_short_cut(work->corridor.mesh, kept > 0 ? &bends[kept - 1] : &work->corridor.start, &bends[i],
                                  i + 1 < count ? &bends[i + 1] : &work->corridor.goal);
        if (!dropped) {
            bends[kept] = bends[i];
            untried[kept++] = just_dropped;
        } else if (kept > 0) {
            untried[kept - 1] = true;
        }
        just_dropped = dropped;
    }
    work->cut.count = kept;
    return kept < count;
}

/* Gives the corridor a promising change, if there is one. On ground of one weight, a ray seldom gets past a line
 * that is taut on a wall, so there only snags are tried. */
static wf_status shift_corridor(refining *work, bool *shifted)
{
    const size_t count = work->line.bends.count;
    if (!copy_bends(&work->cut, &work->line.bends) || !wf_array_reserve(&work->untried, count))
        return WF_NO_MEMORY;
    bool snagged = false;
    for (size_t i = 0; i < count; i++) {
        const wf_knot knot = work->line.knots.items[i];
        const bool snag = wf_knot_is_snag(&work->corridor, knot);
        work->untried.items[i] = snag || work->corridor.mesh->least_weight < work->corridor.mesh->most_weight;
        snagged |= snag;
    }
    while (drop_bends(work))
        continue;
    wf_corridor_begin(&work->other, work->corridor.mesh, work->corridor.start, work->corridor.goal);
    *shifted = work->cut.count < count && follow_bends(&work->other, &work->cut);
    if (!*shifted && snagged)
        wf_corridor_unsnag(&work->corridor, &work->line, &work->other);
    *shifted |= snagged;
    if (*shifted) {
        const wf_corridor old = work->corridor;
        work->corridor = work->other;
        work->other = old;
    }
    return WF_OK;
}

static wf_status pull_line(refining *work)
{
    WF_TRY(wf_corridor_pull(&work->corridor, &work->line, &work->spare));
    return find_plain_stretches(&work->corridor, &work->line, &work->plain) ? WF_OK : WF_NO_MEMORY;
}

static wf_status keep_line(refining *work)
{
    const wf_bytes spare = work->best_plain;
    work->best_plain = work->plain;
    work->plain = spare;
    return copy_bends(&work->best, &work->line.bends) ? WF_OK : WF_NO_MEMORY;
}

/* Leaves the best line found in `best`. */
static wf_status find_line(refining *work)
{
    WF_TRY(pull_line(work));
    WF_TRY(keep_line(work));
    double least = INFINITY;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        bool shifted;
        WF_TRY(shift_corridor(work, &shifted));
        if (!shifted)
            break;
        least = round == 0 ? line_effort(&work->corridor, &work->best, work->best_plain.items) : least;
        WF_TRY(pull_line(work));
        const double effort = line_effort(&work->corridor, &work->line.bends, work->plain.items);
        if (effort > least * (1 + GAIN))
            break;
        WF_TRY(keep_line(work));
        if (round > 0 && effort > least * (1 - WORTH_A_ROUND))
            break;
        least = effort;
    }
    return WF_OK;
}

static double flat_length(const wf_corridor *corridor, const wf_bends *bends)
{
    double length = 0;
    wf_xy from = corridor->start.at;
    for (size_t i = 0; i < bends->count; from = bends->items[i++].at)
        length += wf_xy_distance(from, bends->items[i].at);
    return length + wf_xy_distance(from, corridor->goal.at);
}

/* The sketch misjudges a walk by about a spacing, which on a short one is enough to take the wrong side of a pillar.
 * There interval search has few faces to look at. */
static wf_status better_short_walk(refining *work, double spacing)
{
    const wf_corridor *corridor = &work->corridor;
    if (corridor->portals.count > SHORT_WALK_PORTALS)
        return WF_OK;
    const double length = flat_length(corridor, &work->best);
    if (length > SHORT_WALK_SPACINGS * spacing ||
        length <= (1 + GOOD_ENOUGH) * wf_xy_distance(corridor->start.at, corridor->goal.at))
        return WF_OK;
    work->cut.count = 0;
    WF_TRY(wf_cells_reset(&work->cells, &(wf_barring){.mesh = corridor->mesh}, 0));
    const wf_status status =
        wf_shortest_line(&work->intervals, &work->cells, (wf_bend[]){corridor->start, corridor->goal}, &work->cut);
    if (status != WF_OK)
        return status == WF_NO_ROUTE ? WF_OK : status;
    if (line_effort(corridor, &work->cut, NULL) >= line_effort(corridor, &work->best, work->best_plain.items))
        return WF_OK;
    if (!copy_bends(&work->best, &work->cut) || !wf_array_reserve(&work->best_plain, work->cut.count + 1))
        return WF_NO_MEMORY;
    memset(work->best_plain.items, false, work->cut.count + 1);
    return WF_OK;
}

wf_status wf_navmesh_refine(const wf_sketch *sketch, wf_ground_scratch *scratch, const uint32_t *nodes, size_t count,
                            wf_walk *walk)
{
    const wf_navmesh *mesh = (const wf_navmesh *)sketch->ground;
    wf_ground_scratch *own = wf_navmesh_scratch(scratch, WF_SCRATCH_REFINE);
    if (own && !own->memory)
        *own = (wf_ground_scratch){calloc(1, sizeof(refining)), release};
    if (!own || !own->memory)
        return WF_NO_MEMORY;
    if (count == 0)
        return wf_navmesh_lay_walk(mesh, NULL, 0, walk);
    refining *work = own->memory;
    wf_corridor_begin(&work->corridor, mesh, (wf_bend){wf_plan_view(mesh, walk->from.at), walk->from.piece},
                      (wf_bend){wf_plan_view(mesh, walk->to.at), walk->to.piece});
    if (!follow_nodes(&work->corridor, (const wf_mesh_sketch *)sketch, nodes, count))
        return WF_BAD_WORLD;
    WF_TRY(find_line(work));
    WF_TRY(better_short_walk(work, ((const wf_mesh_sketch *)sketch)->spacing));
    return wf_navmesh_lay_known_walk(mesh, work->best.items, work->best.count, work->best_plain.items, walk);
}
