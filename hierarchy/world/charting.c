/* Gives every zone its ports and a chart, and indexes the charts side by side. */
#include "core/error.h"
#include "hierarchy/world/stages.h"

/* What a zone wants of a chart. */
typedef struct wish {
    uint64_t key;
    uint32_t ground, zone;
    wf_spots ports;
} wish;

static int compare_moorings(const void *a, const void *b)
{
    const wf_location *p = &((const wf_mooring *)a)->location, *q = &((const wf_mooring *)b)->location;
    return p->zone != q->zone ? (p->zone < q->zone ? -1 : 1) : wf_compare_spots(&p->spot, &q->spot);
}

static int compare_wishes(const void *a, const void *b)
{
    const wish *p = a, *q = b;
    if (p->ground != q->ground)
        return p->ground < q->ground ? -1 : 1;
    return p->key != q->key ? (p->key < q->key ? -1 : 1) : (p->zone > q->zone) - (p->zone < q->zone);
}

static wf_status list_wishes(const wf_world *world, wf_moorings *moorings, wish *wishes)
{
    if (moorings->count > 0)
        qsort(moorings->items, moorings->count, sizeof *moorings->items, compare_moorings);
    for (size_t i = 0; i < moorings->count; i++) {
        const wf_mooring *mooring = &moorings->items[i];
        wf_spots *ports = &wishes[mooring->location.zone].ports;
        if ((i == 0 || compare_moorings(mooring - 1, mooring) != 0) && !wf_array_push(ports, mooring->location.spot))
            return WF_NO_MEMORY;
        *mooring->port = (wf_port){mooring->location.zone, (uint32_t)ports->count - 1};
    }
    for (uint32_t i = 0; i < world->blueprint.zones.count; i++) {
        const wf_spots ports = wishes[i].ports;
        wishes[i] = (wish){wf_chart_key(world->zones[i].ground, ports.items, (uint32_t)ports.count),
                           world->zones[i].def->ground, i, ports};
    }
    return WF_OK;
}

/* The charts take over the ports that they need. */
static void share_charts(wf_world *world, wish *wishes, size_t count)
{
    qsort(wishes, count, sizeof *wishes, compare_wishes);
    for (size_t i = 0; i < count; i++) {
        wf_zone *zone = &world->zones[wishes[i].zone];
        wf_spots *ports = &wishes[i].ports;
        if (i == 0 || wishes[i].ground != wishes[i - 1].ground || wishes[i].key != wishes[i - 1].key) {
            world->charts.items[world->charts.count++] = (wf_chart){.ground = zone->ground,
                                                                    .ports = ports->items,
                                                                    .port_count = (uint32_t)ports->count,
                                                                    .key = wishes[i].key};
            *ports = (wf_spots){0};
        }
        zone->chart = &world->charts.items[world->charts.count - 1];
    }
}

typedef struct charting {
    wf_chart **charts; /* the largest first, so that no thread is left with one at the end */
    const wf_make_options *options;
    uint64_t total_size;
} charting;

static int compare_sizes(const void *a, const void *b)
{
    const wf_chart *p = *(wf_chart *const *)a, *q = *(wf_chart *const *)b;
    return p->ground->size != q->ground->size ? (p->ground->size > q->ground->size ? -1 : 1) : (p > q) - (p < q);
}

static wf_status index_chart(void *context, size_t job, uint32_t worker)
{
    (void)worker;
    const charting *work = context;
    wf_make_options own = *work->options;
    /* Each chart gets its share of the threads, rounded up: one large map keeps every core busy too. */
    own.threads = (uint32_t)(own.threads * work->charts[job]->ground->size / (work->total_size + 1)) + 1;
    return wf_chart_index(work->charts[job], &own);
}

wf_status wf_index_charts(wf_world *world, const wf_make_options *options)
{
    charting work = {wf_allocate(wf_chart *, world->charts.count), options, 0};
    if (!work.charts)
        return WF_NO_MEMORY;
    for (size_t i = 0; i < world->charts.count; i++) {
        work.charts[i] = &world->charts.items[i];
        work.total_size += work.charts[i]->ground->size;
    }
    qsort(work.charts, world->charts.count, sizeof(wf_chart *), compare_sizes);
    const wf_status status = wf_jobs_run(
        &(wf_jobs){index_chart, &work, world->charts.count, options->threads, options->progress, "indexing"});
    free(work.charts);
    return status == WF_OK ? wf_add_ancestries(world->charts.items, world->charts.count) : status;
}

wf_status wf_chart_zones(wf_world *world, wf_moorings *moorings, const wf_make_options *options)
{
    const size_t count = world->blueprint.zones.count;
    wish *wishes = wf_allocate(wish, count);
    const wf_status status =
        wishes && wf_array_reserve(&world->charts, count + 1) ? list_wishes(world, moorings, wishes) : WF_NO_MEMORY;
    if (status == WF_OK)
        share_charts(world, wishes, count);
    for (size_t i = 0; wishes && i < count; i++)
        wf_array_free(&wishes[i].ports);
    free(wishes);
    WF_TRY(status);
    return wf_index_charts(world, options);
}
