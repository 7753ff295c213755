/* The cheapest line through a corridor: the funnel within each run of one weight, and refraction between runs. */
#include "core/error.h"
#include "navmesh/corridor.h"

enum { REFRACTION_ROUNDS = 3, REFRACTION_SWEEPS = 2, BISECTIONS = 10 };

void wf_line_free(wf_line *line)
{
    wf_array_free(&line->bends);
    wf_array_free(&line->knots);
}

static void add_bend(const wf_corridor *corridor, wf_line *line, wf_xy at, wf_knot knot)
{
    const uint32_t face = corridor->mesh->corners[corridor->portals.items[knot.portal].side].face;
    line->bends.items[line->bends.count++] = (wf_bend){at, face};
    line->knots.items[line->knots.count++] = knot;
}

static bool portal_holds(const wf_corridor *corridor, uint32_t portal, wf_xy at)
{
    const wf_navmesh *mesh = corridor->mesh;
    const wf_corner *side = &mesh->corners[corridor->portals.items[portal].side];
    const wf_xy right = wf_xy_minus(side->at, at), left = wf_xy_minus(mesh->corners[side->next].at, at);
    const wf_xy span = wf_xy_minus(left, right);
    const double aside = wf_xy_cross(right, left), along = wf_xy_dot(right, left);
    const double slack = mesh->slack * mesh->slack * wf_xy_dot(span, span);
    return aside * aside <= slack && (along <= 0 || along * along <= slack);
}

/* Whether b points to the left of a by more than rounding explains. */
static bool clearly_left(const wf_navmesh *mesh, wf_xy a, wf_xy b)
{
    const double cross = wf_xy_cross(a, b);
    return cross > 0 && cross * cross > mesh->slack * mesh->slack / 16 * (wf_xy_dot(a, a) + wf_xy_dot(b, b));
}

/* Looks from the apex through the portals from `begin` up to `end`, none of which holds it, and on to the goal. False
 * if the goal is in sight; otherwise `knot` is the first bend. */
static bool find_bend(const wf_corridor *corridor, wf_xy apex, uint32_t begin, uint32_t end, wf_xy goal, wf_knot *knot)
{
    const wf_navmesh *mesh = corridor->mesh;
    wf_xy left = {0, 0}, right = {0, 0};
    uint32_t left_portal = begin, right_portal = begin;
    for (uint32_t i = begin; i <= end; i++) {
        const wf_corner *side = i < end ? &mesh->corners[corridor->portals.items[i].side] : NULL;
        const wf_xy next_right = wf_xy_minus(side ? side->at : goal, apex);
        const wf_xy next_left = wf_xy_minus(side ? mesh->corners[side->next].at : goal, apex);
        const bool right_narrows = wf_xy_cross(right, next_right) >= 0,
                   left_narrows = wf_xy_cross(next_left, left) >= 0;
        const bool bends_left = (right_narrows || !side) && clearly_left(mesh, left, next_right);
        const bool bends_right = (left_narrows || !side) && clearly_left(mesh, next_left, right);
        if (bends_left || bends_right) {
            const bool by_left = bends_left && (!bends_right || wf_xy_dot(left, left) < wf_xy_dot(right, right));
            *knot = by_left ? (wf_knot){left_portal, WF_HELD_LEFT} : (wf_knot){right_portal, WF_HELD_RIGHT};
            return true;
        }
        right = right_narrows ? next_right : right;
        right_portal = right_narrows ? i : right_portal;
        left = left_narrows ? next_left : left;
        left_portal = left_narrows ? i : left_portal;
    }
    return false;
}

static void pull_run(const wf_corridor *corridor, wf_xy apex, uint32_t begin, uint32_t end, wf_xy goal, wf_line *line)
{
    const wf_corner *corners = corridor->mesh->corners;
    while (begin < end && portal_holds(corridor, end - 1, goal))
        end--;
    for (wf_knot knot;; begin = knot.portal + 1) {
        while (begin < end && portal_holds(corridor, begin, apex))
            begin++;
        if (begin == end || !find_bend(corridor, apex, begin, end, goal, &knot))
            return;
        const uint32_t side = corridor->portals.items[knot.portal].side;
        apex = corners[knot.hold == WF_HELD_LEFT ? corners[side].next : side].at;
        add_bend(corridor, line, apex, knot);
    }
}

/* Returns how many runs there were. */
static size_t pull_runs(const wf_corridor *corridor, wf_line *line)
{
    const wf_navmesh *mesh = corridor->mesh;
    const uint32_t count = (uint32_t)corridor->portals.count;
    wf_xy from = corridor->start.at;
    uint32_t begin = 0;
    size_t runs = 1;
    line->bends.count = line->knots.count = 0;
    for (uint32_t i = 0; i < count && mesh->least_weight < mesh->most_weight; i++) {
        const wf_portal *portal = &corridor->portals.items[i];
        if (!wf_side_parts_weights(mesh, portal->side))
            continue;
        pull_run(corridor, from, begin, i, portal->at, line);
        add_bend(corridor, line, portal->at, (wf_knot){i, WF_HELD_BY_WEIGHT});
        from = portal->at;
        begin = i + 1;
        runs++;
    }
    pull_run(corridor, from, begin, count, corridor->goal.at, line);
    return runs;
}

/* A bend's face is the one before its portal, so it gives the weight of the stretch that leads to it. */
static wf_bend bend_or_goal(const wf_corridor *corridor, const wf_line *line, size_t i)
{
    return i < line->bends.count ? line->bends.items[i] : (wf_bend){corridor->goal.at, corridor->face};
}

static double flat_effort(const wf_corridor *corridor, const wf_line *line)
{
    double effort = 0;
    wf_xy from = corridor->start.at;
    for (size_t i = 0; i <= line->bends.count; i++) {
        const wf_bend to = bend_or_goal(corridor, line, i);
        effort += wf_xy_distance(from, to.at) * wf_face_weight(corridor->mesh, to.face);
        from = to.at;
    }
    return effort;
}

/* How fast the effort of reaching a bend's face grows as `at` moves along `span`. */
static double pull_of(const wf_navmesh *mesh, wf_bend other, wf_xy at, wf_xy span)
{
    const double distance = wf_xy_distance(at, other.at);
    return distance > 0 ? wf_face_weight(mesh, other.face) * wf_xy_dot(wf_xy_minus(at, other.at), span) / distance : 0;
}

/* The point of the side by which the way between two others is cheapest. */
static wf_xy refract(const wf_navmesh *mesh, uint32_t side, wf_bend before, wf_bend after)
{
    const wf_xy right = mesh->corners[side].at, left = mesh->corners[mesh->corners[side].next].at;
    const wf_xy span = wf_xy_minus(left, right);
    double low = 0, high = 1;
    for (int i = 0; i < BISECTIONS; i++) {
        const wf_xy at = wf_xy_between(right, left, (low + high) / 2);
        *(pull_of(mesh, before, at, span) + pull_of(mesh, after, at, span) > 0 ? &high : &low) = (low + high) / 2;
    }
    return low == 0 ? right : high == 1 ? left : wf_xy_between(right, left, (low + high) / 2);
}

/* Moves the points at which the weight changes. The line is spoilt, for it may now cut corners. */
static void move_crossings(wf_corridor *corridor, wf_line *line)
{
    for (int sweep = 0; sweep < REFRACTION_SWEEPS; sweep++) {
        for (size_t i = 0; i < line->bends.count; i++) {
            if (line->knots.items[i].hold != WF_HELD_BY_WEIGHT)
                continue;
            wf_portal *portal = &corridor->portals.items[line->knots.items[i].portal];
            const wf_bend before = {i > 0 ? line->bends.items[i - 1].at : corridor->start.at,
                                    line->bends.items[i].face};
            portal->at = refract(corridor->mesh, portal->side, before, bend_or_goal(corridor, line, i + 1));
            line->bends.items[i].at = portal->at;
        }
    }
}

static bool make_room(wf_line *line, size_t count)
{
    return wf_array_reserve(&line->bends, count) && wf_array_reserve(&line->knots, count);
}

wf_status wf_corridor_pull(wf_corridor *corridor, wf_line *line, wf_line *spare)
{
    const size_t count = corridor->portals.count;
    if (corridor->out_of_memory || !make_room(line, count) || !make_room(spare, count))
        return WF_NO_MEMORY;
    if (pull_runs(corridor, line) == 1)
        return WF_OK;
    double least = flat_effort(corridor, line);
    pull_runs(corridor, spare);
    for (int round = 0; round < REFRACTION_ROUNDS; round++) {
        move_crossings(corridor, spare);
        pull_runs(corridor, spare);
        const double effort = flat_effort(corridor, spare);
        if (effort >= least)
            break;
        least = effort;
        pull_runs(corridor, line);
    }
    for (size_t i = 0; i < line->knots.count; i++)
        corridor->portals.items[line->knots.items[i].portal].at = line->bends.items[i].at;
    return WF_OK;
}
