#include "navmesh/exact/sieve.h"

#include <string.h>

#include "core/bits.h"

enum { STRIPS = 64 };

static uint64_t *strips_of(const wf_sieve *sieve, size_t word, int axis)
{
    return sieve->bits.items + (2 * word + (size_t)axis) * STRIPS;
}

static int strip_at(const wf_sieve *sieve, int axis, double at)
{
    const double strip = (at - sieve->low[axis]) * sieve->scale[axis];
    return strip >= STRIPS ? STRIPS - 1 : strip > 0 ? (int)strip : 0;
}

wf_strips wf_sieve_strips(const wf_sieve *sieve, wf_point min, wf_point max, double margin)
{
    return (wf_strips){{strip_at(sieve, 0, min.x - margin), strip_at(sieve, 1, min.y - margin)},
                       {strip_at(sieve, 0, max.x + margin), strip_at(sieve, 1, max.y + margin)}};
}

bool wf_sieve_fill(wf_sieve *sieve, const wf_navmesh *mesh, wf_barriers barriers)
{
    const size_t size = (barriers.count / 64 + 1) * 2 * STRIPS;
    if (!wf_array_reserve(&sieve->bits, size))
        return false;
    memset(sieve->bits.items, 0, size * sizeof *sieve->bits.items);
    const wf_xy low = wf_plan_view(mesh, mesh->ground.min), high = wf_plan_view(mesh, mesh->ground.max);
    sieve->low[0] = low.x;
    sieve->low[1] = low.y;
    sieve->scale[0] = STRIPS / (high.x - low.x);
    sieve->scale[1] = STRIPS / (high.y - low.y);
    for (size_t i = 0; i < barriers.count; i++) {
        const wf_barrier *barrier = &barriers.items[i];
        const wf_strips reached = wf_sieve_strips(sieve, barrier->min, barrier->max, barrier->reach + mesh->slack);
        for (int axis = 0; axis < 2; axis++)
            for (int strip = reached.first[axis]; strip <= reached.last[axis]; strip++)
                strips_of(sieve, i / 64, axis)[strip] |= wf_bit(i);
    }
    return true;
}

uint64_t wf_sieve_word(const wf_sieve *sieve, const wf_strips *strips, size_t word)
{
    uint64_t found[2] = {0, 0};
    for (int axis = 0; axis < 2; axis++)
        for (int strip = strips->first[axis]; strip <= strips->last[axis]; strip++)
            found[axis] |= strips_of(sieve, word, axis)[strip];
    return found[0] & found[1];
}
