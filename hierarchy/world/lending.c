/* Finds the charts that older worlds can lend. */
#include "hierarchy/world/lending.h"

#include "core/hash.h"

typedef struct shelved {
    wf_chart *chart;
    uint32_t next; /* in its bucket, counting from 1 */
} shelved;

typedef struct wf_shelf {
    WF_ARRAY(shelved) charts;
    uint32_t *buckets; /* one more than there are charts */
} wf_shelf;

static uint32_t *bucket_of(const wf_shelf *shelf, const wf_ground *ground, uint64_t model_key)
{
    return &shelf->buckets[wf_hash_add(ground->fingerprint, model_key) % (shelf->charts.count + 1)];
}

static bool shelve(wf_shelf *shelf, const wf_world *world)
{
    for (size_t i = 0; i < world->charts.count; i++)
        if (world->charts.items[i]->finished && !wf_array_push(&shelf->charts, (shelved){world->charts.items[i], 0}))
            return false;
    return true;
}

wf_status wf_stock_shelf(wf_lending *lending)
{
    wf_shelf *shelf = lending->shelf = calloc(1, sizeof *shelf);
    if (!shelf)
        return WF_NO_MEMORY;
    for (int i = 0; i < WF_LENDERS && lending->lenders[i]; i++) {
        const wf_world *root = lending->lenders[i];
        for (size_t k = 0; k <= root->siblings.count; k++)
            if (!shelve(shelf, k ? root->siblings.items[k - 1] : root))
                return WF_NO_MEMORY;
    }
    shelf->buckets = wf_allocate(uint32_t, shelf->charts.count + 1);
    if (!shelf->buckets)
        return WF_NO_MEMORY;
    for (uint32_t i = 0; i < shelf->charts.count; i++) {
        shelved *own = &shelf->charts.items[i];
        uint32_t *bucket = bucket_of(shelf, own->chart->ground, own->chart->model_key);
        own->next = *bucket;
        *bucket = i + 1;
    }
    return WF_OK;
}

void wf_free_shelf(wf_lending *lending)
{
    if (!lending->shelf)
        return;
    wf_array_free(&lending->shelf->charts);
    free(lending->shelf->buckets);
    free(lending->shelf);
    lending->shelf = NULL;
}

static bool has_ports(const wf_chart *chart, const wf_spots *ports)
{
    for (size_t i = 0; i < ports->count; i++)
        if (wf_chart_find_port(chart, &ports->items[i]) == WF_NONE)
            return false;
    return true;
}

wf_chart *wf_shelved_chart(const wf_lending *lending, const wf_ground *ground, const wf_spots *ports, uint64_t key)
{
    const wf_shelf *shelf = lending->shelf;
    wf_chart *best = NULL;
    for (uint32_t at = *bucket_of(shelf, ground, 0); at; at = shelf->charts.items[at - 1].next) {
        wf_chart *chart = shelf->charts.items[at - 1].chart;
        if (chart->ground != ground || chart->model_key != 0)
            continue;
        if (chart->key == key)
            return chart;
        if (chart->port_count > ports->count && (!best || chart->port_count < best->port_count) &&
            has_ports(chart, ports))
            best = chart;
    }
    return best;
}

wf_chart *wf_shelved_draft(const wf_lending *lending, const wf_ground *tailored, const wf_chart *model)
{
    const wf_shelf *shelf = lending->shelf;
    for (uint32_t at = *bucket_of(shelf, tailored, model->key); at; at = shelf->charts.items[at - 1].next) {
        wf_chart *chart = shelf->charts.items[at - 1].chart;
        if (chart->ground == tailored && chart->model_key == model->key)
            return chart;
    }
    return NULL;
}
