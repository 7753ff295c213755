/* Between two changes of weight the best line through a corridor is the funnel's. Each crossing at which the weight
 * changes is slid, in turn, to where the two stretches beside it take the least effort. */
#include "navmesh/exact/corridor.h"

#define SWEEPS 6
#define PROBES 20
#define GOLDEN 0.61803398874989485

typedef struct funnel {
    const wf_navmesh *mesh;
    wf_gate *gates;
    size_t count;
    wf_bends *bends; /* NULL while only measuring */
} funnel;

/* Whether, as seen from the apex, `to` is plainly to the left of `from`. */
static bool is_left_of(const funnel *f, wf_xy apex, wf_xy from, wf_xy to)
{
    const wf_xy a = wf_xy_minus(from, apex), b = wf_xy_minus(to, apex);
    return wf_xy_cross(a, b) > f->mesh->slack / 16 * (fabs(a.x) + fabs(a.y) + fabs(b.x) + fabs(b.y));
}

/* The gate at which the line from the apex, at gate `first`, next turns; `last` if it goes straight there. */
static size_t next_turn(const funnel *f, size_t first, size_t last, wf_xy *apex)
{
    wf_xy right = *apex, left = *apex;
    size_t right_gate = first, left_gate = first;
    for (size_t i = first + 1; i <= last; i++) {
        const wf_gate *gate = &f->gates[i];
        const wf_xy new_right = i < last ? gate->right : gate->at, new_left = i < last ? gate->left : gate->at;
        if (!is_left_of(f, *apex, new_right, right)) {
            if (is_left_of(f, *apex, left, new_right)) {
                *apex = left;
                return left_gate;
            }
            right = new_right;
            right_gate = i;
        }
        if (!is_left_of(f, *apex, left, new_left)) {
            if (right_gate < i && is_left_of(f, *apex, new_left, right)) {
                *apex = right;
                return right_gate;
            }
            left = new_left;
            left_gate = i;
        }
    }
    *apex = f->gates[last].at;
    return last;
}

/* The effort between the crossings of two gates with one weight between them. `bends` has room for every gate. */
static double pull(const funnel *f, size_t first, size_t last)
{
    double length = 0;
    wf_xy apex = f->gates[first].at;
    for (size_t i = first; i < last;) {
        const wf_xy before = apex;
        i = next_turn(f, i, last, &apex);
        length += wf_xy_distance(before, apex);
        if (f->bends)
            f->bends->items[f->bends->count++] = (wf_bend){apex, f->gates[i].face};
    }
    return length * wf_face_weight(f->mesh, f->gates[first].face);
}

static size_t next_change(const funnel *f, size_t gate)
{
    const double weight = wf_face_weight(f->mesh, f->gates[gate].face);
    while (gate + 1 < f->count && wf_face_weight(f->mesh, f->gates[gate].face) == weight)
        gate++;
    return gate;
}

static double effort_by(const funnel *f, const size_t gates[3], wf_xy at)
{
    f->gates[gates[1]].at = at;
    return pull(f, gates[0], gates[1]) + pull(f, gates[1], gates[2]);
}

/* The effort is convex in the place of the middle crossing, so a golden section finds its least. */
static void slide(const funnel *f, const size_t gates[3])
{
    const wf_gate gate = f->gates[gates[1]];
    wf_xy outer = gate.right, far = gate.left, best = wf_xy_between(outer, far, GOLDEN);
    double least = effort_by(f, gates, best);
    for (int probe = 0; probe < PROBES; probe++) {
        const wf_xy at = wf_xy_between(far, outer, GOLDEN);
        const double effort = effort_by(f, gates, at);
        if (effort < least) {
            far = best;
            best = at;
            least = effort;
        } else {
            outer = far;
            far = at;
        }
    }
    const wf_xy others[] = {gate.right, gate.left, gate.at};
    for (size_t i = 0; i < WF_COUNT_OF(others); i++) {
        const double effort = effort_by(f, gates, others[i]);
        best = effort <= least ? others[i] : best;
        least = fmin(least, effort);
    }
    f->gates[gates[1]].at = best;
}

wf_status wf_tighten(const wf_navmesh *mesh, wf_gates *gates, wf_bends *bends)
{
    funnel f = {mesh, gates->items, gates->count, NULL};
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (size_t before = 0, gate = next_change(&f, 0); gate + 1 < f.count;) {
            const size_t after = next_change(&f, gate);
            slide(&f, (size_t[]){before, gate, after});
            before = gate;
            gate = after;
        }
    if (!wf_array_reserve(bends, bends->count + gates->count))
        return WF_NO_MEMORY;
    f.bends = bends;
    for (size_t gate = 0; gate + 1 < f.count; gate = next_change(&f, gate))
        pull(&f, gate, next_change(&f, gate));
    return WF_OK;
}
