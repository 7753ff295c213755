/* Puts the ends of off-mesh connections on the polygons where Detour puts them when it loads tiles. */
#include "data/import/detour_tiles.h"

#include <math.h>

#define INSET 0.005

enum { EFFORT_AT_LEAST = 50000000, EFFORT_PER_CONNECTION = 20000 };

/* The search for the polygon nearest to one end. */
typedef struct landing {
    const wf_detour_tile *tile;
    wf_point wanted, reach;
    const wf_detour_polygon *polygon; /* the best so far */
    wf_point at;
    double score;
    uint64_t effort;
} landing;

static double turn(wf_point a, wf_point b, wf_point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static double ground_distance(wf_point a, wf_point b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

static wf_point nearest_on_side(wf_point a, wf_point b, wf_point wanted)
{
    double square = (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
    double along = (wanted.x - a.x) * (b.x - a.x) + (wanted.y - a.y) * (b.y - a.y);
    double share = along <= 0 ? 0 : along >= square ? 1 : along / square;
    return (wf_point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), a.z + share * (b.z - a.z)};
}

/* Without detail, a polygon is the fan of its corners. */
static wf_point triangle_corner(const wf_detour_tile *tile, const wf_detour_polygon *polygon, uint32_t triangle,
                                uint32_t corner)
{
    if (polygon->triangle_count == 0)
        return wf_detour_corner(tile, polygon, corner == 0 ? 0 : triangle + corner);
    return tile->points[tile->triangles[3 * ((size_t)polygon->first_triangle + triangle) + corner]];
}

/* Returns whether the point is over the polygon. */
static bool nearest_on_polygon(const wf_detour_tile *tile, const wf_detour_polygon *polygon, wf_point wanted,
                               wf_point *nearest)
{
    uint32_t count = polygon->triangle_count > 0 ? polygon->triangle_count : polygon->corner_count - 2U;
    *nearest = triangle_corner(tile, polygon, 0, 0);
    for (uint32_t triangle = 0; triangle < count; triangle++) {
        wf_point corners[3];
        for (uint32_t i = 0; i < 3; i++)
            corners[i] = triangle_corner(tile, polygon, triangle, i);
        double whole = turn(corners[0], corners[1], corners[2]), height = 0;
        bool inside = whole != 0;
        for (uint32_t i = 0; i < 3; i++) {
            wf_point a = corners[(i + 1) % 3], b = corners[(i + 2) % 3], on_side = nearest_on_side(a, b, wanted);
            double share = whole != 0 ? turn(a, b, wanted) / whole : 0;
            inside &= share >= 0;
            height += share * corners[i].z;
            if (ground_distance(on_side, wanted) < ground_distance(*nearest, wanted))
                *nearest = on_side;
        }
        if (inside) {
            *nearest = (wf_point){wanted.x, wanted.y, height};
            return true;
        }
    }
    return false;
}

/* Floor straight below or above counts as touching while it is within the climb. */
static void offer(landing *search, const wf_detour_polygon *polygon)
{
    if (!polygon->ground)
        return;
    wf_point at;
    bool over = nearest_on_polygon(search->tile, polygon, search->wanted, &at);
    double rise = fabs(at.z - search->wanted.z);
    double score = over ? fmax(0, rise - search->tile->climb) : hypot(ground_distance(at, search->wanted), rise);
    search->effort += 8U * polygon->triangle_count;
    if (!search->polygon || score < search->score) {
        search->polygon = polygon;
        search->at = at;
        search->score = score;
    }
}

static uint32_t to_steps(const wf_detour_tile *tile, double value, double min, double max, float extra)
{
    float steps = tile->steps_per_unit * ((float)fmin(fmax(value, min), max) - (float)min) + extra;
    return (uint32_t)fminf(fmaxf(steps, 0), UINT16_MAX);
}

static void search_tree(landing *search)
{
    const wf_detour_tile *tile = search->tile;
    const double wanted[] = {search->wanted.x, search->wanted.z, search->wanted.y};
    const double reach[] = {search->reach.x, search->reach.z, search->reach.y};
    const double min[] = {tile->min.x, tile->min.z, tile->min.y}, max[] = {tile->max.x, tile->max.z, tile->max.y};
    uint32_t low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = to_steps(tile, wanted[axis] - reach[axis], min[axis], max[axis], 0) & ~1U;
        high[axis] = to_steps(tile, wanted[axis] + reach[axis], min[axis], max[axis], 1) | 1U;
    }
    for (int64_t index = 0; index < tile->node_count; search->effort++) {
        const wf_detour_node *node = &tile->nodes[index];
        bool meets = true;
        for (int axis = 0; axis < 3; axis++)
            meets &= low[axis] <= node->max[axis] && high[axis] >= node->min[axis];
        if (meets && node->polygon >= 0)
            offer(search, &tile->polygons[node->polygon]);
        index += meets || node->polygon >= 0 ? 1 : -(int64_t)node->polygon;
    }
}

static bool is_in_reach(const landing *search, const wf_detour_polygon *polygon)
{
    unsigned beyond_for_all = 0x3F; /* a bit for each face of the box that is searched */
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        wf_point at = wf_detour_corner(search->tile, polygon, i);
        const double away[] = {at.x - search->wanted.x, at.y - search->wanted.y, at.z - search->wanted.z};
        const double reach[] = {search->reach.x, search->reach.y, search->reach.z};
        unsigned beyond = 0;
        for (int axis = 0; axis < 3; axis++)
            beyond |= (away[axis] > reach[axis] ? 1U : away[axis] < -reach[axis] ? 2U : 0U) << 2 * axis;
        beyond_for_all &= beyond;
    }
    return beyond_for_all == 0;
}

wf_point wf_detour_move_inside(const wf_detour_tile *tile, const wf_detour_polygon *polygon, wf_point at)
{
    wf_point centre = {0, 0, 0};
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        centre.x += wf_detour_corner(tile, polygon, i).x / polygon->corner_count;
        centre.y += wf_detour_corner(tile, polygon, i).y / polygon->corner_count;
    }
    double share = INSET / fmax(ground_distance(at, centre), INSET);
    nearest_on_polygon(tile, polygon, (wf_point){at.x + share * (centre.x - at.x), at.y + share * (centre.y - at.y), 0},
                       &at);
    return at;
}

/* Detour takes the nearest polygon whatever its flags, so an end beside walkable floor may still be lost. */
static bool land(const wf_detour_tile *tile, wf_point wanted, double radius, wf_point *at, uint64_t *effort)
{
    landing search = {.tile = tile, .wanted = wanted, .reach = {radius, radius, tile->climb}, .effort = 1};
    search_tree(&search);
    for (uint32_t i = 0; tile->node_count == 0 && i < tile->polygon_count; i++, search.effort++)
        if (tile->polygons[i].ground && is_in_reach(&search, &tile->polygons[i]))
            offer(&search, &tile->polygons[i]);
    *effort += search.effort;
    if (!search.polygon || !search.polygon->walkable || ground_distance(search.at, wanted) > radius)
        return false;
    *at = ground_distance(search.at, wanted) > 0 ? wf_detour_move_inside(tile, search.polygon, search.at) : search.at;
    return true;
}

static bool attach(const wf_detour_tiles *tiles, const wf_detour_tile *tile, const wf_detour_connection *connection,
                   wf_detour_set *set, uint64_t *effort)
{
    wf_off_mesh link = {.both_ways = connection->both_ways,
                        .area = tile->polygons[connection->polygon].area,
                        .user_id = connection->user_id};
    size_t count = 0, before = set->connections.count;
    const wf_detour_tile *layers = NULL;
    if (land(tile, connection->from, connection->radius, &link.from, effort))
        layers = wf_detour_layers(tiles, tile, connection->direction, &count);
    for (size_t i = 0; i < count; i++)
        if (land(&layers[i], connection->to, connection->radius, &link.to, effort) &&
            !wf_array_push(&set->connections, link))
            return false;
    set->unattached += set->connections.count == before;
    return true;
}

wf_status wf_detour_attach(const wf_detour_tiles *tiles, wf_detour_set *set, wf_error *error)
{
    uint64_t effort = 0, allowed = EFFORT_AT_LEAST;
    for (size_t index = 0; index < tiles->list.count; index++) {
        const wf_detour_tile *tile = &tiles->list.items[index];
        for (uint32_t i = 0; i < tile->connection_count; i++) {
            if (tile->polygons[tile->connections[i].polygon].walkable &&
                !attach(tiles, tile, &tile->connections[i], set, &effort))
                return wf_fail_memory(error);
            allowed += EFFORT_PER_CONNECTION;
            if (effort > allowed)
                return wf_detour_blame(tile, error, "too many polygons lie round its off-mesh connections"),
                       WF_TOO_LARGE;
        }
    }
    return WF_OK;
}
