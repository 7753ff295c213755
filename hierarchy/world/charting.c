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

static void give_chart(wf_world *world, uint32_t zone, uint32_t number)
{
    world->zones[zone].chart = world->charts.items[number];
    world->zones[zone].chart_number = number;
}

/* The lender's zone whose chart is the likeliest to do for this one, or NULL. */
static const wf_zone *counterpart(const wf_world *world, const wf_world *lender, uint32_t number)
{
    const wf_zone *zone = &world->zones[number];
    const uint32_t other = lender->remade && zone->original != number
                               ? wf_names_find(&lender->zone_names, zone->def->name)
                               : zone->original;
    const wf_chart *chart = other == WF_NONE ? NULL : lender->zones[other].chart;
    return chart && chart->finished && chart->ground == zone->ground ? &lender->zones[other] : NULL;
}

/* Gives each zone that has no chart its counterpart's, if that has every port that it needs, and then drops its
 * moorings. So what has not changed is neither sorted nor hashed. `numbers` is zeroed, and by the lender's charts. */
static void try_counterparts(wf_world *world, const wf_world *lender, wf_moorings *moorings, const wf_zone **offers,
                             uint32_t *numbers)
{
    for (uint32_t i = 0; i < world->blueprint.zones.count; i++)
        offers[i] = world->zones[i].chart ? NULL : counterpart(world, lender, i);
    for (size_t i = 0; i < moorings->count; i++) {
        const wf_mooring *at = &moorings->items[i];
        const uint32_t zone = at->location.zone;
        *at->port =
            (wf_port){zone, offers[zone] ? wf_chart_find_port(offers[zone]->chart, &at->location.spot) : WF_NONE};
        if (at->port->number == WF_NONE)
            offers[zone] = NULL;
    }
    for (uint32_t i = 0; i < world->blueprint.zones.count; i++) {
        if (!offers[i])
            continue;
        uint32_t *number = &numbers[offers[i]->chart_number];
        if (!*number) {
            world->charts.items[world->charts.count++] = wf_chart_hold(lender->charts.items[offers[i]->chart_number]);
            *number = (uint32_t)world->charts.count;
        }
        give_chart(world, i, *number - 1);
    }
    size_t kept = 0;
    for (size_t i = 0; i < moorings->count; i++)
        if (!offers[moorings->items[i].location.zone])
            moorings->items[kept++] = moorings->items[i];
    moorings->count = kept;
}

static wf_status borrow_charts(wf_world *world, const wf_world *lender, wf_moorings *moorings)
{
    const wf_zone **offers = wf_allocate(const wf_zone *, world->blueprint.zones.count);
    uint32_t *numbers = wf_allocate(uint32_t, lender->charts.count);
    const wf_status status = offers && numbers ? WF_OK : WF_NO_MEMORY;
    if (status == WF_OK)
        try_counterparts(world, lender, moorings, offers, numbers);
    free(offers);
    free(numbers);
    return status;
}

typedef WF_ARRAY(wish) wishes;

/* One for each zone that has no chart yet. */
static wf_status list_wishes(const wf_world *world, wf_moorings *moorings, wishes *list)
{
    if (moorings->count > 0)
        qsort(moorings->items, moorings->count, sizeof *moorings->items, compare_moorings);
    size_t at = 0;
    for (uint32_t zone = 0; zone < world->blueprint.zones.count; zone++) {
        if (world->zones[zone].chart)
            continue;
        if (!wf_array_push(list, (wish){.ground = world->zones[zone].def->ground, .zone = zone}))
            return WF_NO_MEMORY;
        wish *own = &list->items[list->count - 1];
        for (; at < moorings->count && moorings->items[at].location.zone == zone; at++) {
            const wf_mooring *mooring = &moorings->items[at];
            if ((at == 0 || compare_moorings(mooring - 1, mooring) != 0) &&
                !wf_array_push(&own->ports, mooring->location.spot))
                return WF_NO_MEMORY;
        }
        own->key = wf_chart_key(world->zones[zone].ground, own->ports.items, (uint32_t)own->ports.count);
    }
    if (list->count > 0)
        qsort(list->items, list->count, sizeof *list->items, compare_wishes);
    return WF_OK;
}

/* A new chart takes over the ports. */
static wf_chart *grant(const wf_world *world, wish *own)
{
    const wf_ground *ground = world->zones[own->zone].ground;
    wf_chart *lent = world->lending ? wf_shelved_chart(world->lending, ground, &own->ports, own->key) : NULL;
    if (lent)
        return wf_chart_hold(lent);
    const wf_spots ports = own->ports;
    own->ports = (wf_spots){0};
    wf_chart *chart = wf_chart_create(ground, ports.items, (uint32_t)ports.count, own->key);
    /* Always the built world's, so that an order does not worsen from one repair to the next. */
    if (chart && world->lending)
        chart->elder = world->lending->lenders[0]->zones[world->zones[own->zone].original].chart;
    return chart;
}

static wf_status share_charts(wf_world *world, const wishes *list, const wf_moorings *moorings)
{
    for (size_t i = 0; i < list->count; i++) {
        wish *own = &list->items[i];
        if (i == 0 || own->ground != own[-1].ground || own->key != own[-1].key) {
            wf_chart *chart = grant(world, own);
            if (!chart)
                return WF_NO_MEMORY;
            world->charts.items[world->charts.count++] = chart;
        }
        give_chart(world, own->zone, (uint32_t)world->charts.count - 1);
    }
    for (size_t i = 0; i < moorings->count; i++) {
        const wf_location *at = &moorings->items[i].location;
        *moorings->items[i].port = (wf_port){at->zone, wf_chart_find_port(world->zones[at->zone].chart, &at->spot)};
    }
    return WF_OK;
}

typedef struct charting {
    const wf_world *world;
    wf_chart **charts; /* the largest first, so that no thread is left with one at the end */
    const wf_make_options *options;
    uint64_t total_size;
} charting;

static int compare_sizes(const void *a, const void *b)
{
    const wf_chart *p = *(wf_chart *const *)a, *q = *(wf_chart *const *)b;
    return p->ground->size != q->ground->size ? (p->ground->size > q->ground->size ? -1 : 1)
                                              : (p->key > q->key) - (p->key < q->key);
}

static wf_status index_chart(void *context, size_t job, uint32_t worker)
{
    (void)worker;
    const charting *work = context;
    if (wf_is_cancelled(work->world))
        return WF_CONFLICT;
    wf_make_options own = *work->options;
    /* Each chart gets its share of the threads, rounded up: one large map keeps every core busy too. */
    own.threads = (uint32_t)(own.threads * work->charts[job]->ground->size / (work->total_size + 1)) + 1;
    return wf_chart_index(work->charts[job], &own);
}

wf_status wf_index_charts(wf_world *world, const wf_make_options *options)
{
    if (wf_is_in_haste(world))
        return WF_OK;
    charting work = {world, wf_allocate(wf_chart *, world->charts.count), options, 0};
    if (!work.charts)
        return WF_NO_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < world->charts.count; i++)
        if (!world->charts.items[i]->finished) {
            work.charts[count++] = world->charts.items[i];
            work.total_size += world->charts.items[i]->ground->size;
        }
    qsort(work.charts, count, sizeof(wf_chart *), compare_sizes);
    wf_status status =
        wf_jobs_run(&(wf_jobs){index_chart, &work, count, options->threads, options->progress, "indexing"});
    if (status == WF_OK)
        status = wf_add_ancestries(world->charts.items, world->charts.count);
    for (size_t i = 0; i < count; i++)
        work.charts[i]->finished = true;
    free(work.charts);
    return status;
}

wf_status wf_chart_zones(wf_world *world, wf_moorings *moorings, const wf_make_options *options)
{
    if (!wf_array_reserve(&world->charts, world->blueprint.zones.count + 1))
        return WF_NO_MEMORY;
    for (int i = 0; world->lending && i < WF_LENDERS && world->lending->lenders[i]; i++)
        WF_TRY(borrow_charts(world, world->lending->lenders[i], moorings));
    wishes list = {0};
    wf_status status = list_wishes(world, moorings, &list);
    if (status == WF_OK)
        status = share_charts(world, &list, moorings);
    for (size_t i = 0; i < list.count; i++)
        wf_array_free(&list.items[i].ports);
    wf_array_free(&list);
    WF_TRY(status);
    return wf_index_charts(world, options);
}
