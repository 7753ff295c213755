#include "hierarchy/world/chart.h"

#include "core/error.h"
#include "core/hash.h"
#include "hierarchy/world/cached.h"
#include "hierarchy/world/heritage.h"

#define ROOM_FOR_ANCESTRIES ((size_t)128 << 20) /* in a world, less what its indexes take */

static int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

int wf_compare_spots(const void *a, const void *b)
{
    const wf_spot *p = a, *q = b;
    if (p->area != q->area || p->piece != q->piece)
        return p->area != q->area ? compare_numbers(p->area, q->area) : compare_numbers(p->piece, q->piece);
    if (p->at.x != q->at.x)
        return compare_numbers(p->at.x, q->at.x);
    return p->at.y != q->at.y ? compare_numbers(p->at.y, q->at.y) : compare_numbers(p->at.z, q->at.z);
}

uint64_t wf_chart_key(const wf_ground *ground, const wf_spot *ports, uint32_t port_count)
{
    uint64_t key = ground->fingerprint;
    for (const wf_spot *port = ports; port && port < ports + port_count; port++)
        key = wf_hash_number(wf_hash_number(wf_hash_number(wf_hash_add(key, port->piece), port->at.x), port->at.y),
                             port->at.z);
    return key;
}

static wf_status draw(const void *context, size_t most_arcs, uint32_t threads, wf_graph *graph)
{
    const wf_sketch *sketch = context;
    return sketch->ground->kind->connect(sketch, most_arcs, threads, graph);
}

static wf_status make_parts(wf_chart *chart, const wf_make_options *options, uint32_t *port_nodes)
{
    const wf_ground_kind *kind = chart->ground->kind;
    WF_TRY(kind->sketch(chart->ground, chart->ports, chart->port_count, port_nodes, &chart->sketch));
    const wf_index_recipe recipe = {chart->key,         chart->sketch->node_count,
                                    options->most_arcs, draw,
                                    chart->sketch,      wf_chart_heritage(chart->sketch, chart->elder)};
    const wf_status status = wf_cached_index(&recipe, options, &chart->index);
    free(recipe.heritage.ranks);
    WF_TRY(status);
    if (!chart->index)
        return WF_TOO_LARGE;
    WF_TRY(kind->renumber(chart->sketch, chart->index->rank));
    for (uint32_t port = 0; port < chart->port_count; port++)
        port_nodes[port] = chart->index->rank[port_nodes[port]];
    const uint32_t longest = options->longest_gate_list ? options->longest_gate_list : WF_LONGEST_GATE_LIST;
    return wf_gates_make(chart->index, port_nodes, chart->port_count, longest, &chart->gates);
}

static void free_parts(wf_chart *chart)
{
    if (chart->sketch)
        chart->ground->kind->destroy_sketch(chart->sketch);
    wf_gates_destroy(chart->gates);
    wf_index_destroy(chart->index);
    chart->sketch = NULL;
    chart->gates = NULL;
    chart->index = NULL;
}

wf_status wf_chart_index(wf_chart *chart, const wf_make_options *options)
{
    uint32_t *port_nodes = wf_allocate(uint32_t, chart->port_count);
    const wf_status status = port_nodes ? make_parts(chart, options, port_nodes) : WF_NO_MEMORY;
    free(port_nodes);
    chart->elder = NULL;
    if (status != WF_OK)
        free_parts(chart);
    return status == WF_TOO_LARGE ? WF_OK : status;
}

wf_status wf_add_ancestries(wf_chart *const *charts, size_t count)
{
    size_t room = ROOM_FOR_ANCESTRIES;
    for (size_t i = 0; i < count; i++) {
        size_t size = charts[i]->index ? charts[i]->index->arc_count * (sizeof(wf_packed) + sizeof(wf_halves)) : 0;
        size += charts[i]->ancestry ? wf_ancestry_size(charts[i]->index) : 0;
        room -= size < room ? size : room;
    }
    for (size_t i = 0; i < count; i++) {
        const bool wanted = !charts[i]->finished && charts[i]->index && charts[i]->port_count == 0;
        const size_t size = wanted ? wf_ancestry_size(charts[i]->index) : SIZE_MAX;
        const wf_status status = size <= room ? wf_ancestry_make(charts[i]->index, &charts[i]->ancestry) : WF_TOO_LARGE;
        if (status == WF_NO_MEMORY)
            return status;
        room -= status == WF_OK ? size : 0;
    }
    return WF_OK;
}

wf_chart *wf_chart_create(const wf_ground *ground, wf_spot *ports, uint32_t port_count, uint64_t key)
{
    wf_chart *chart = malloc(sizeof *chart);
    if (chart)
        *chart = (wf_chart){.ground = ground, .ports = ports, .port_count = port_count, .key = key, .holders = 1};
    else
        free(ports);
    return chart;
}

wf_chart *wf_chart_hold(wf_chart *chart)
{
    atomic_fetch_add(&chart->holders, 1);
    return chart;
}

void wf_chart_release(wf_chart *chart)
{
    if (atomic_fetch_sub(&chart->holders, 1) > 1)
        return;
    wf_ancestry_destroy(chart->ancestry);
    free_parts(chart);
    free(chart->ports);
    free(chart);
}

uint32_t wf_chart_find_port(const wf_chart *chart, const wf_spot *spot)
{
    for (uint32_t low = 0, high = chart->port_count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        const int order = wf_compare_spots(&chart->ports[middle], spot);
        if (order == 0)
            return middle;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return WF_NONE;
}

uint32_t wf_chart_first_port(const wf_chart *chart, uint32_t area)
{
    uint32_t low = 0, high = chart->port_count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (chart->ports[middle].area < area)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
