#include "navmesh/exact/pocket.h"

/* A walk that leaves this many cells behind is long enough not to notice them. A radius makes each far dearer. */
enum { LEAST_CELLS = 48, FACES_A_CELL = 64, FACES_A_CELL_WITH_RADIUS = 512 };

void wf_pocket_free(wf_pocket *pocket)
{
    wf_array_free(&pocket->cells);
    wf_array_free(&pocket->is_in);
}

static bool add_to_pocket(wf_pocket *pocket, uint32_t cell)
{
    while (pocket->is_in.count <= cell)
        if (!wf_array_push(&pocket->is_in, false))
            return false;
    if (pocket->is_in.items[cell])
        return true;
    pocket->is_in.items[cell] = true;
    return wf_array_push(&pocket->cells, cell);
}

wf_status wf_look_for_pocket(wf_pocket *pocket, wf_cells *cells, const wf_bend ends[2])
{
    const size_t most =
        LEAST_CELLS + cells->mesh->face_count / (cells->radius > 0 ? FACES_A_CELL_WITH_RADIUS : FACES_A_CELL);
    const uint32_t start = wf_cells_find(cells, ends[0]), goal = wf_cells_find(cells, ends[1]);
    pocket->cells.count = pocket->is_in.count = 0;
    cells->failed |= goal != WF_NONE && !add_to_pocket(pocket, goal);
    for (size_t i = 0; i < pocket->cells.count && !cells->failed; i++) {
        if (pocket->cells.items[i] == start || i == most)
            return WF_OK;
        const wf_cell own = cells->cells.items[pocket->cells.items[i]];
        for (uint32_t edge = own.first; edge < own.first + own.count; edge++) {
            const uint32_t twin = wf_cells_twin(cells, edge);
            cells->failed |= twin != WF_NONE && !add_to_pocket(pocket, cells->edges.items[twin].cell);
        }
    }
    return cells->failed ? WF_NO_MEMORY : WF_NO_ROUTE;
}
