#include "hierarchy/plan/store.h"

void wf_store_clear(wf_trip_store *store)
{
    store->trip = (wf_trip){.reached = true, .target_name = ""};
    store->legs.count = store->points.count = store->searched.count = store->hops = 0;
}

void wf_store_free(wf_trip_store *store)
{
    wf_array_free(&store->legs);
    wf_array_free(&store->points);
    wf_array_free(&store->searched);
}

void wf_store_swap(wf_trip_store *a, wf_trip_store *b)
{
    const wf_trip_store kept = *a;
    *a = *b;
    *b = kept;
}

wf_status wf_store_add(wf_trip_store *store, const wf_leg *leg, double penalty)
{
    store->trip.cost += leg->cost;
    store->trip.time += leg->cost - penalty;
    store->trip.price += leg->price;
    store->hops += leg->type == WF_LEG_LINK;
    return wf_array_push(&store->legs, *leg) ? WF_OK : WF_NO_MEMORY;
}

wf_status wf_store_add_walk(wf_trip_store *store, wf_position zone, const wf_walk *walk, size_t first, double seconds,
                            size_t searched_count)
{
    wf_points *points = &store->points;
    if (walk->length == 0) {
        points->count = first;
        return WF_OK;
    }
    if (walk->shape == WF_PATH_ENDS) {
        points->items[first + 1] = walk->to.at;
        points->count = first + 2;
    }
    const wf_leg leg = {.type = WF_LEG_WALK,
                        .cost = seconds,
                        .from = {zone.name, zone.axes, walk->from.at},
                        .to = {zone.name, zone.axes, walk->to.at},
                        .length = walk->length,
                        .point_count = points->count - first,
                        .name = "",
                        .kind = "",
                        .data = "",
                        .entrance = "",
                        .searched_count = searched_count};
    return wf_store_add(store, &leg, 0);
}

const wf_trip *wf_store_seal(wf_trip_store *store, uint64_t revision)
{
    for (size_t i = 0, first = 0; i < store->legs.count; first += store->legs.items[i++].point_count)
        if (store->legs.items[i].point_count > 0)
            store->legs.items[i].points = store->points.items + first;
    for (size_t i = 0, first = 0; first < store->searched.count && i < store->legs.count; i++) {
        wf_leg *leg = &store->legs.items[i];
        leg->searched = leg->searched_count > 0 ? store->searched.items + first : NULL;
        first += leg->searched_count;
    }
    store->trip.leg_count = store->legs.count;
    store->trip.revision = revision;
    return &store->trip;
}
