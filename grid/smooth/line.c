#include "grid/smooth/line.h"

/* A line as its longer and its shorter axis have it. */
typedef struct slope {
    int axis; /* the longer */
    int major, minor, major_sign, minor_sign;
} slope;

static slope slope_between(wf_cell from, wf_cell to)
{
    const int dx = to.x - from.x, dy = to.y - from.y;
    const int axis = abs(dy) > abs(dx), major = axis ? dy : dx, minor = axis ? dx : dy;
    return (slope){axis, abs(major), abs(minor), major < 0 ? -1 : 1, minor < 0 ? -1 : 1};
}

WF_HOT_INLINE wf_cell cell_in_lane(int axis, int along, int lane)
{
    return axis ? (wf_cell){lane, along} : (wf_cell){along, lane};
}

/* Whether every step between two cells of a row or a column is open. */
WF_HOT_INLINE bool lane_is_open(const wf_tiling *tiling, int axis, int lane, int low, int high)
{
    for (; low < high; low = (low | 63) + 1) {
        const uint64_t open = wf_tile_at(tiling, cell_in_lane(axis, low, lane))->lines[axis][lane & 63].open;
        const uint64_t closed = ~open >> (low & 63);
        if (closed && wf_lowest_bit(closed) < high - low)
            return false;
    }
    return true;
}

/* Whether a lane is open from `entry` to `exit`, and so are the steps between lane `lower` and the next, at `exit` and
 * at `next_entry`. */
WF_HOT_INLINE bool can_leave_lane(const wf_tiling *tiling, int axis, int lane, int lower, int entry, int exit,
                                  int next_entry)
{
    if (((entry ^ exit) | (lane ^ lower)) >= WF_TILE)
        return lane_is_open(tiling, axis, lane, wf_lesser(entry, exit), wf_greater(entry, exit)) &&
               lane_is_open(tiling, !axis, exit, lower, lower + 1) &&
               lane_is_open(tiling, !axis, next_entry, lower, lower + 1);
    const wf_tile *tile = wf_tile_at(tiling, cell_in_lane(axis, exit, lane));
    const uint64_t steps = (wf_bit((size_t)entry) - 1) ^ (wf_bit((size_t)exit) - 1);
    const uint64_t across = tile->lines[!axis][exit & 63].open & tile->lines[!axis][next_entry & 63].open;
    return !(steps & ~tile->lines[axis][lane & 63].open) && across >> (lower & 63) & 1;
}

/* A lane at a time. The line leaves lane k in the cell ((2k + 1) major + minor) / (2 minor) cells along, or if that
 * leaves no remainder, at the corner before that cell. */
WF_HOT_INLINE bool scan_lanes(const wf_tiling *tiling, wf_cell from, slope line, int axis, wf_cell *stop)
{
    const int sign = line.major_sign, start = axis ? from.y : from.x, divisor = 2 * wf_greater(line.minor, 1);
    const int stride = 2 * line.major / divisor * sign, spare = 2 * line.major % divisor;
    int lane = axis ? from.x : from.y, entry = start;
    int exit = start + (line.major + line.minor) / divisor * sign, rest = (line.major + line.minor) % divisor;
    for (int left = line.minor; left > 0; left--) {
        const int next_entry = rest ? exit : exit - sign, lower = lane - (line.minor_sign < 0);
        if (!can_leave_lane(tiling, axis, lane, lower, entry, exit, next_entry)) {
            *stop = cell_in_lane(axis, exit, lane);
            return false;
        }
        entry = next_entry;
        lane += line.minor_sign;
        const bool carry = rest + spare >= divisor;
        rest += carry ? spare - divisor : spare;
        exit += carry ? stride + sign : stride;
    }
    exit = start + sign * line.major;
    *stop = cell_in_lane(axis, (entry + exit) / 2, lane);
    return lane_is_open(tiling, axis, lane, wf_lesser(entry, exit), wf_greater(entry, exit));
}

static bool can_step_round(const wf_footing *footing, wf_cell from, int axis, int sign, int next_sign)
{
    return wf_can_step(footing, from, axis, sign) &&
           wf_can_step(footing, wf_cell_moved(from, axis, sign), !axis, next_sign);
}

/* A cell at a time, weighing each. Places on the line are whole numbers, from 0 to `whole`. */
static bool follow_cells(const wf_footing *footing, wf_cell at, slope line, bool trusted, wf_beeline *made)
{
    const int64_t major_gap = 2 * (int64_t)wf_greater(line.minor, 1), minor_gap = 2 * (int64_t)line.major;
    const int64_t whole = major_gap * line.major;
    int64_t major_side = major_gap / 2, minor_side = line.minor ? minor_gap / 2 : INT64_MAX;
    double sum = 0, weight = made->dearest = wf_cell_weight(footing, at);
    int64_t place = 0;
    while (major_side < whole) {
        const bool ahead = major_side <= minor_side, aside = minor_side <= major_side;
        const int axis = ahead ? line.axis : !line.axis, sign = ahead ? line.major_sign : line.minor_sign;
        if (!trusted && !(ahead && aside ? can_step_round(footing, at, axis, sign, line.minor_sign) &&
                                               can_step_round(footing, at, !axis, line.minor_sign, sign)
                                         : wf_can_step(footing, at, axis, sign))) {
            made->stop = at;
            return false;
        }
        const int64_t side = ahead ? major_side : minor_side;
        sum += weight * (double)(side - place);
        place = side;
        at = wf_cell_moved(wf_cell_moved(at, line.axis, ahead * line.major_sign), !line.axis, aside * line.minor_sign);
        major_side += ahead * major_gap;
        minor_side += aside * minor_gap;
        weight = wf_cell_weight(footing, at);
        made->dearest = weight > made->dearest ? weight : made->dearest;
    }
    made->effort = whole ? made->length * (sum + weight * (double)(whole - place)) / (double)whole : 0;
    return true;
}

/* Whether anything that a walker keeps its distance from touches the corner at this cell's +x and +y. */
static bool is_wall_corner(const wf_footing *footing, wf_cell cell)
{
    return !wf_opens_diagonal(&footing->grid->tiling, cell, 1, 1);
}

/* Walls run from corner to corner. So where the disc fits at both ends of a line that crosses none, only a corner
 * abreast of the line can be too near. */
static bool disc_is_clear(const wf_footing *footing, wf_cell from, slope line, wf_cell *stop)
{
    const double span = (double)line.major * line.major + (double)line.minor * line.minor;
    const double reach = (footing->radius - WF_BARRIER_SLACK) * sqrt(span) / line.major;
    const double rise = (double)line.minor / line.major;
    const int overhang = (int)ceil(footing->radius * rise);
    for (int i = -overhang; i < line.major + overhang; i++) {
        const double middle = (i + 0.5) * rise - 0.5;
        for (int j = (int)floor(middle - reach) + 1; j < middle + reach; j++) {
            const double along = (i + 0.5) * line.major + (j + 0.5) * line.minor;
            const wf_cell corner = wf_cell_moved(wf_cell_moved(from, line.axis, line.major_sign > 0 ? i : -i - 1),
                                                 !line.axis, line.minor_sign > 0 ? j : -j - 1);
            if (along > 0 && along < span && is_wall_corner(footing, corner)) {
                const int ahead = wf_lesser(wf_greater(i, 0), line.major);
                *stop = wf_cell_moved(wf_cell_moved(from, line.axis, line.major_sign * ahead), !line.axis,
                                      line.minor_sign * (int)(ahead * rise + 0.5));
                return false;
            }
        }
    }
    return true;
}

static wf_beeline on_even_ground(const wf_footing *footing, wf_cell from, wf_cell to)
{
    const double length = wf_beeline_length(footing->grid, from, to);
    return (wf_beeline){length, length * footing->least_weight, footing->least_weight, to};
}

bool wf_beeline_is_clear(const wf_footing *footing, wf_cell from, wf_cell to, wf_beeline *line)
{
    const wf_tiling *tiling = &footing->view.tiling;
    const slope way = slope_between(from, to);
    if (!(way.axis ? scan_lanes(tiling, from, way, 1, &line->stop) : scan_lanes(tiling, from, way, 0, &line->stop)))
        return false;
    *line = on_even_ground(footing, from, to);
    if (!footing->plain && !follow_cells(footing, from, way, false, line))
        return false;
    return footing->radius == 0 || way.major == 0 || disc_is_clear(footing, from, way, &line->stop);
}

wf_beeline wf_beeline_measure(const wf_footing *footing, wf_cell from, wf_cell to)
{
    wf_beeline line = on_even_ground(footing, from, to);
    if (!footing->plain)
        follow_cells(footing, from, slope_between(from, to), true, &line);
    return line;
}
