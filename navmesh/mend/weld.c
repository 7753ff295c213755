/* Lets one vertex stand for all that are near it. Welds do not chain, so no vertex moves by more than `weld`. */
#include "navmesh/mend/mender.h"

#include "core/hash.h"

#include <string.h>

/* The vertices that stand for others, in lists by the hash of the cube that they are in. */
typedef struct cubes {
    uint32_t *heads, *next;
    size_t mask;
    double size;
} cubes;

static int64_t cube_of(const cubes *table, double coordinate)
{
    return (int64_t)floor(coordinate / table->size + 0.4142); /* keeps round numbers off the borders */
}

static uint32_t *head_of(const cubes *table, int64_t x, int64_t y, int64_t z)
{
    return &table->heads[wf_hash_add(wf_hash_add(wf_hash_add(0, (uint64_t)x), (uint64_t)y), (uint64_t)z) & table->mask];
}

static bool is_within(wf_point a, wf_point b, double reach)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z) <= reach * reach;
}

/* The lowest in reach, so that equal vertices get the same one. */
static uint32_t find_near(const cubes *table, const wf_point *points, wf_point at, double reach)
{
    uint32_t found = WF_NONE;
    int64_t last_x = cube_of(table, at.x + reach), last_y = cube_of(table, at.y + reach);
    int64_t last_z = cube_of(table, at.z + reach);
    for (int64_t x = cube_of(table, at.x - reach); x <= last_x; x++)
        for (int64_t y = cube_of(table, at.y - reach); y <= last_y; y++)
            for (int64_t z = cube_of(table, at.z - reach); z <= last_z; z++)
                for (uint32_t other = *head_of(table, x, y, z); other != WF_NONE; other = table->next[other])
                    if (other < found && is_within(at, points[other], reach))
                        found = other;
    return found;
}

static void weld_vertex(wf_mender *mender, cubes *table, uint32_t vertex)
{
    const wf_point *points = mender->points.items;
    wf_point at = points[vertex];
    uint32_t found = find_near(table, points, at, mender->options.weld);
    if (found == WF_NONE) {
        uint32_t *head = head_of(table, cube_of(table, at.x), cube_of(table, at.y), cube_of(table, at.z));
        table->next[vertex] = *head;
        *head = vertex;
        return;
    }
    mender->welded[vertex] = found;
    if (wf_same_point(at, points[found]))
        mender->report->repeated++;
    else
        mender->report->nearby++;
}

wf_status wf_mend_weld(wf_mender *mender)
{
    const wf_faces *faces = mender->faces;
    size_t count = faces->vertices.count;
    mender->welded = wf_allocate(uint32_t, count);
    if (!mender->welded || !wf_array_reserve(&mender->points, count + 1))
        return wf_fail_memory(mender->error);
    memcpy(mender->points.items, faces->vertices.items, count * sizeof(wf_point));
    mender->points.count = count;
    memset(mender->welded, 0xFF, count * sizeof *mender->welded);
    for (size_t corner = faces->first.items[0]; corner < faces->first.items[wf_face_count(faces)]; corner++)
        mender->welded[faces->corners.items[corner]] = faces->corners.items[corner];
    if (mender->options.seams)
        return WF_OK;

    cubes table = {.mask = 1, .size = fmax(8 * mender->options.weld, 1e-6)};
    while (table.mask < count)
        table.mask = 2 * table.mask + 1;
    table.heads = wf_allocate(uint32_t, table.mask + 1);
    table.next = wf_allocate(uint32_t, count);
    bool ready = table.heads && table.next;
    if (ready) {
        memset(table.heads, 0xFF, (table.mask + 1) * sizeof *table.heads);
        for (uint32_t vertex = 0; vertex < count; vertex++)
            if (mender->welded[vertex] != WF_NONE)
                weld_vertex(mender, &table, vertex);
    }
    free(table.heads);
    free(table.next);
    return ready ? WF_OK : wf_fail_memory(mender->error);
}
