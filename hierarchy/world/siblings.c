/* Gives each size class a sibling of the world, charted for its radius and weights. world.h says what one owns. */
#include <string.h>

#include "core/error.h"
#include "core/text.h"
#include "hierarchy/world/fit.h"
#include "hierarchy/world/stages.h"

void wf_sibling_destroy(wf_world *sibling)
{
    wf_free_indexes(sibling);
    for (size_t i = 0; i < sibling->tailored.count; i++)
        wf_shared_ground_release(sibling->tailored.items[i]);
    for (size_t i = 0; i < sibling->junctions.count; i++)
        wf_array_free(&sibling->junctions.items[i].rim);
    wf_array_free(&sibling->tailored);
    wf_array_free(&sibling->junctions);
    free(sibling->zones);
    free(sibling->links);
    free(sibling->waypoints);
    free(sibling->class_fits);
    free(sibling->class_reweights);
    free(sibling);
}

static void *copy_of(const void *items, size_t count, size_t size)
{
    void *copy = calloc(count + 1, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

bool wf_copy_root(const wf_world *root, wf_world *sibling)
{
    const wf_blueprint *blueprint = &root->blueprint;
    *sibling = *root;
    memset(&sibling->junctions, 0, sizeof sibling->junctions);
    memset(&sibling->charts, 0, sizeof sibling->charts);
    memset(&sibling->network, 0, sizeof sibling->network);
    memset(&sibling->network_indexes, 0, sizeof sibling->network_indexes);
    memset(sibling->profile_indexes, 0, sizeof sibling->profile_indexes);
    memset(&sibling->siblings, 0, sizeof sibling->siblings);
    sibling->zones = copy_of(root->zones, blueprint->zones.count, sizeof *root->zones);
    sibling->links = copy_of(root->links, blueprint->links.count, sizeof *root->links);
    sibling->waypoints = copy_of(root->waypoints, blueprint->waypoints.count, sizeof *root->waypoints);
    if (!sibling->zones || !sibling->links || !sibling->waypoints ||
        !wf_array_reserve(&sibling->junctions, root->junctions.count) ||
        !wf_array_reserve(&sibling->charts, root->charts.count + 1) ||
        !wf_array_reserve(&sibling->tailored, blueprint->grounds.count + 1))
        return false;
    for (size_t i = 0; i < root->junctions.count; i++) {
        wf_junction *own = &sibling->junctions.items[sibling->junctions.count++];
        *own = root->junctions.items[i];
        own->rim.items = copy_of(own->rim.items, own->rim.count, sizeof *own->rim.items);
        if (!own->rim.items)
            return false;
    }
    return true;
}

static bool take_class(wf_world *sibling, const wf_walker *walker)
{
    sibling->class_fits = wf_allocate(wf_fit, sibling->blueprint.grounds.count);
    sibling->class_reweights = copy_of(walker->reweights, walker->reweight_count, sizeof *walker->reweights);
    sibling->size_class = *walker;
    sibling->size_class.reweights = sibling->class_reweights;
    return sibling->class_fits && sibling->class_reweights;
}

/* The root, or an elder sibling, whose charts of this ground will do for the walker; or NULL. */
static const wf_world *find_lender(const wf_world *root, const wf_ground *ground, const wf_walker *walker)
{
    for (size_t i = 0; i <= root->siblings.count; i++) {
        const wf_world *other = i ? root->siblings.items[i - 1] : root;
        if (wf_tailored_alike(ground, &other->size_class, walker))
            return other;
    }
    return NULL;
}

static wf_shared_ground *borrow_tailored(const wf_world *sibling, size_t number)
{
    const wf_ground *ground = sibling->blueprint.grounds.items[number];
    for (int i = 0; sibling->lending && i < WF_LENDERS && sibling->lending->lenders[i]; i++) {
        const wf_world *root = sibling->lending->lenders[i];
        /* Reworked grounds follow the built world's, and may have changed places. */
        const size_t built = sibling->lending->lenders[0]->blueprint.grounds.count;
        size_t at = number < built ? number : built;
        while (at < root->blueprint.grounds.count && root->blueprint.grounds.items[at] != ground)
            at++;
        for (size_t k = 0; at < root->blueprint.grounds.count && k < root->siblings.count; k++) {
            const wf_world *other = root->siblings.items[k];
            if (other->tailored.items[at] && wf_tailored_alike(ground, &other->size_class, &sibling->size_class))
                return wf_shared_ground_hold(other->tailored.items[at]);
        }
    }
    return NULL;
}

/* In haste a ground may go untailored, since only its index would need that. */
static wf_status tailor_grounds(wf_world *sibling)
{
    for (size_t i = 0; i < sibling->blueprint.grounds.count; i++) {
        const wf_ground *ground = sibling->blueprint.grounds.items[i];
        const bool wanted = !find_lender(sibling->root, ground, &sibling->size_class);
        wf_shared_ground *shared = wanted ? borrow_tailored(sibling, i) : NULL;
        if (wanted && !shared && !wf_is_in_haste(sibling)) {
            const wf_walker walker = wf_measurements(ground, &sibling->size_class);
            wf_ground *tailored = NULL;
            WF_TRY(ground->kind->tailor(ground, &walker, &tailored));
            shared = tailored ? wf_share_ground(tailored) : NULL;
            if (tailored && !shared)
                return WF_NO_MEMORY;
        }
        sibling->tailored.items[sibling->tailored.count++] = shared;
    }
    return WF_OK;
}

wf_chart *wf_draft_chart(const wf_chart *model, const wf_ground *tailored, const wf_ground *judge,
                         const wf_walker *walker)
{
    wf_spot *ports = wf_allocate(wf_spot, model->port_count);
    if (!ports)
        return NULL;
    uint32_t count = 0, usable_count = 0;
    for (int usable = 1; usable >= 0; usable--) {
        for (uint32_t i = 0; i < model->port_count; i++)
            if (wf_ground_admits(judge, walker, &model->ports[i]) == usable)
                ports[count++] = model->ports[i];
        usable_count = usable ? count : usable_count;
    }
    wf_chart *chart = wf_chart_create(tailored, ports, usable_count, wf_chart_key(tailored, ports, usable_count));
    if (chart)
        chart->model_key = model->key;
    return chart;
}

/* For a zone that still has its root's chart. NULL when memory runs out. */
static const wf_chart *choose_chart(wf_world *sibling, size_t number)
{
    const wf_zone *zone = &sibling->zones[number];
    const wf_shared_ground *tailored = sibling->tailored.items[zone->def->ground];
    const wf_world *lender = tailored ? NULL : find_lender(sibling->root, zone->ground, &sibling->size_class);
    if (lender)
        return lender->zones[number].chart;
    if (!tailored && !wf_is_in_haste(sibling))
        return zone->chart;
    wf_chart *chart =
        tailored && sibling->lending ? wf_shelved_draft(sibling->lending, tailored->ground, zone->chart) : NULL;
    chart = chart ? wf_chart_hold(chart)
                  : wf_draft_chart(zone->chart, tailored ? tailored->ground : zone->ground, zone->ground,
                                   &sibling->size_class);
    if (chart)
        sibling->charts.items[sibling->charts.count++] = chart;
    return chart;
}

/* `drafts` has room for one for each of the root's charts. */
static wf_status assign_charts(wf_world *sibling, const wf_chart **drafts)
{
    for (size_t i = 0; i < sibling->blueprint.zones.count; i++) {
        wf_zone *zone = &sibling->zones[i];
        const wf_chart **draft = &drafts[zone->chart_number];
        *draft = *draft ? *draft : choose_chart(sibling, i);
        if (!*draft)
            return WF_NO_MEMORY;
        zone->chart = *draft;
        zone->seconds_per_cost = zone->chart->ground->effort_per_cost / zone->def->speed;
    }
    return WF_OK;
}

static void renumber(const wf_world *sibling, wf_port *port)
{
    if (port->zone == WF_NONE)
        return;
    const wf_chart *model = sibling->root->zones[port->zone].chart, *chart = sibling->zones[port->zone].chart;
    if (chart == model)
        return;
    const wf_spot *spot = &model->ports[port->number];
    const wf_spot *found = bsearch(spot, chart->ports, chart->port_count, sizeof *spot, wf_compare_spots);
    if (!found)
        found = bsearch(spot, chart->ports + chart->port_count, model->port_count - chart->port_count, sizeof *spot,
                        wf_compare_spots);
    port->number = (uint32_t)(found - chart->ports);
}

void wf_renumber_ports(wf_world *sibling)
{
    for (size_t i = 0; i < 2 * sibling->blueprint.links.count; i++)
        renumber(sibling, &sibling->links[i / 2].ends[i % 2]);
    for (size_t i = 0; i < sibling->blueprint.waypoints.count; i++)
        renumber(sibling, &sibling->waypoints[i]);
    for (size_t i = 0; i < sibling->junctions.count; i++)
        for (size_t k = 0; k < sibling->junctions.items[i].rim.count; k++)
            renumber(sibling, &sibling->junctions.items[i].rim.items[k]);
}

static wf_status fill_sibling(wf_world *sibling, const wf_make_options *options)
{
    WF_TRY(tailor_grounds(sibling));
    const wf_chart **drafts = wf_allocate(const wf_chart *, sibling->root->charts.count);
    const wf_status status = drafts ? assign_charts(sibling, drafts) : WF_NO_MEMORY;
    free(drafts);
    WF_TRY(status);
    wf_renumber_ports(sibling);
    if (wf_find_fits(sibling, &sibling->size_class, sibling->class_fits)) {
        free(sibling->class_fits);
        sibling->class_fits = NULL;
    }
    WF_TRY(wf_index_charts(sibling, options));
    WF_TRY(wf_network_make(sibling));
    if (!wf_array_reserve(&sibling->network_indexes, WF_PREPARED_TRAVELLERS + 1))
        return WF_NO_MEMORY;
    return wf_index_network(sibling, 0, options);
}

static bool serves(const wf_world *world, const wf_walker *walker)
{
    for (size_t i = 0; i < world->blueprint.grounds.count; i++)
        if (!wf_tailored_alike(world->blueprint.grounds.items[i], &world->size_class, walker))
            return false;
    return true;
}

static void warn(const wf_make_options *options, const char *traveller, const char *trouble, const char *zone)
{
    wf_error text;
    wf_error_set(&text, "traveller %s %s%s; their routes are exact, but slower", wf_quote(traveller).text, trouble,
                 zone ? wf_quote(zone).text : "");
    if (options->on_unindexed)
        options->on_unindexed(options->context, &(wf_diagnostic){WF_WARNING, "", 0, 0, "", text.message});
}

static wf_status add_sibling(wf_world *root, const wf_walker *walker, const char *name, const wf_make_options *options)
{
    wf_world *sibling = wf_array_reserve(&root->siblings, root->siblings.count + 1) ? malloc(sizeof *sibling) : NULL;
    if (!sibling)
        return WF_NO_MEMORY;
    const wf_status status =
        wf_copy_root(root, sibling) && take_class(sibling, walker) ? fill_sibling(sibling, options) : WF_NO_MEMORY;
    root->siblings.items[root->siblings.count++] = sibling;
    for (size_t i = 0; status == WF_OK && i < root->blueprint.zones.count; i++)
        if (!sibling->zones[i].chart->index && root->zones[i].chart->index)
            warn(options, name, "has a radius or terrains too tangled to index in zone ", root->zones[i].def->name);
    return status;
}

wf_status wf_enter_class(wf_world *root, const wf_profile *profile, size_t number, const wf_make_options *options)
{
    const wf_walker walker = wf_profile_walker(profile);
    const char *name = root->blueprint.travellers.items[number - 1].name;
    if (!wf_is_particular(profile) || serves(root, &walker))
        return WF_OK;
    size_t own = 0;
    while (own < root->siblings.count && !serves(root->siblings.items[own], &walker))
        own++;
    if (own == WF_MAX_SIZE_CLASSES) {
        warn(options, name, "has a radius or terrains of their own, and the most such classes are already indexed",
             NULL);
        return WF_OK;
    }
    if (own == root->siblings.count)
        WF_TRY(add_sibling(root, &walker, name, options));
    return number <= WF_PREPARED_TRAVELLERS ? wf_index_network(root->siblings.items[own], number, options) : WF_OK;
}
