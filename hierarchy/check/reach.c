/* Districts that cannot be left, or entered. Only the last of a chain of traps is told of, and only the first of a
 * chain with no way in, since one link there mends them all. */
#include <stdio.h>

#include "hierarchy/check/mainland.h"

/* Such as " (3 zones, 1 place)"; nothing for a bare part of one zone. */
static wf_clause spell_extent(uint32_t zone_count, uint32_t places)
{
    char zones[32] = "", held[32] = "";
    if (zone_count > 1)
        (void)snprintf(zones, sizeof zones, "in %u zones%s", zone_count, places ? ", " : "");
    if (places > 0)
        (void)snprintf(held, sizeof held, "with %u place%s", places, places == 1 ? "" : "s");
    wf_clause clause = {""};
    if (*zones || *held)
        (void)snprintf(clause.text, sizeof clause.text, " (%s%s)", zones, held);
    return clause;
}

static wf_culprit blame_link_end(const wf_world *world, uint32_t link_end)
{
    return wf_blame_link(world, link_end / 2, link_end % 2 == 1);
}

/* ---- No way out ---- */

static bool is_dead_end(const wf_partition *partition, const wf_district *district)
{
    return district->reached && !district->left && district->zone != WF_NONE &&
           district != &partition->districts[partition->mainland] &&
           !wf_is_instance_zone(partition->diagram->world, district->zone);
}

static const char *spell_dead_end(wf_flaw_kind kind)
{
    return kind == WF_FLAW_trap           ? "that has no way out; add a link back, or make this one both_ways"
           : kind == WF_FLAW_exit_by_cast ? "that only a cast leads out of; add a link back, unless that is meant"
                                          : "that someone with no attributes can enter but not leave; put the "
                                            "condition on the way in too";
}

static void tell_of_dead_end(wf_audit *audit, const wf_district *district, wf_flaw_kind kind)
{
    const wf_culprit culprit = blame_link_end(audit->world, district->way_in);
    char others[48] = "leads";
    if (district->ways_in > 1)
        (void)snprintf(others, sizeof others, "and %u more lead", district->ways_in - 1);
    wf_flag(audit, kind, culprit, "%s %s to an area at %s%s %s", wf_quote(culprit.name).text, others,
            wf_spell_site(audit->world, culprit.site).text, spell_extent(district->zones, district->places).text,
            spell_dead_end(kind));
}

/* A dead end that no link leads into: it is entered over a ledge, or by a one-way road. */
static void tell_of_pit(wf_audit *audit, wf_district *district, wf_site site)
{
    wf_culprit culprit = wf_blame_zone(audit->world, site.zone);
    culprit.site = site;
    wf_flag(audit, district->returns ? WF_FLAW_exit_by_cast : WF_FLAW_trap, culprit,
            "a drop or a one-way road leads to an area at %s%s that %s; add a way back",
            wf_spell_site(audit->world, site).text, spell_extent(district->zones, district->places).text,
            district->returns ? "only a cast leads out of" : "has no way out");
    district->ways_in = 1;
}

typedef struct pit_search {
    wf_audit *audit;
    const wf_partition *partition;
    uint32_t *untold; /* pits, by zone */
} pit_search;

static bool tell_if_pit(void *context, wf_site site, uint32_t node)
{
    const pit_search *search = context;
    wf_district *district = wf_district_of(search->partition, node);
    if (district->ways_in == 0 && is_dead_end(search->partition, district)) {
        tell_of_pit(search->audit, district, site);
        search->untold[district->zone]--;
    }
    return search->untold[site.zone] > 0;
}

static void check_dead_ends(wf_audit *audit, const wf_partition *whole)
{
    const wf_diagram *diagram = whole->diagram;
    pit_search search = {audit, whole, wf_allocate(uint32_t, audit->world->blueprint.zones.count)};
    if (!wf_audit_had(audit, search.untold != NULL))
        return;
    for (uint32_t i = 0; i < whole->graph.component_count; i++) {
        const wf_district *district = &whole->districts[i];
        if (is_dead_end(whole, district) && district->ways_in > 0)
            tell_of_dead_end(audit, district, district->returns ? WF_FLAW_exit_by_cast : WF_FLAW_trap);
        else if (is_dead_end(whole, district))
            search.untold[district->zone]++;
    }
    for (size_t i = 0; i < diagram->landmarks.count; i++) {
        const wf_landmark *mark = &diagram->landmarks.items[i];
        tell_if_pit(&search, (wf_site){mark->location.zone, mark->location.spot.at}, mark->node);
    }
    for (uint32_t zone = 0; zone < audit->world->blueprint.zones.count; zone++)
        if (search.untold[zone] > 0 && wf_one_way_index(&audit->world->zones[zone]))
            wf_audit_had(audit, wf_diagram_visit_cells(diagram, zone, tell_if_pit, &search));
    free(search.untold);
}

static void check_gated_exits(wf_audit *audit, const wf_partition *whole)
{
    wf_partition plain;
    const bool made = wf_audit_had(audit, wf_partition_make(&plain, whole->diagram, whole));
    for (uint32_t node = 0; made && node < plain.graph.node_count; node++) {
        wf_district *district = wf_district_of(&plain, node);
        const wf_district *wider = wf_district_of(whole, node);
        if (is_dead_end(&plain, district) && !district->returns && district->ways_in > 0 && wider->returns &&
            !is_dead_end(whole, wider)) {
            tell_of_dead_end(audit, district, WF_FLAW_exit_by_condition);
            district->ways_in = 0;
        }
    }
    wf_partition_free(&plain);
}

/* ---- No way in ---- */

static wf_culprit blame_district(const wf_world *world, const wf_district *district)
{
    return district->place != WF_NONE ? wf_blame_place(world, district->place)
                                      : blame_link_end(world, district->link_end);
}

typedef struct cut_off_tally {
    uint32_t *causes;                     /* by node: the district whose lack of a way in is to blame, counted from 1 */
    uint32_t *places, *districts, *zones; /* by district: how many it is the cause for */
} cut_off_tally;

/* Districts come after all that lead to them, so each cause is one that no other with a row leads to. */
static bool trace_causes(const wf_partition *whole, const cut_off_tally *tally)
{
    const wf_digraph *graph = &whole->graph;
    uint32_t *members = wf_allocate(uint32_t, graph->component_count);
    if (!members)
        return false;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        members[graph->components[node]] = node;
        tally->causes[node] = wf_district_of(whole, node)->reached ? WF_NONE : 0;
    }
    for (uint32_t i = 0; i < graph->component_count; i++) {
        if (whole->districts[i].rows == 0)
            continue;
        wf_digraph_mark(graph, members[i], WF_FORWARD, tally->causes, i + 1);
        const uint32_t cause = tally->causes[members[i]];
        if (cause != WF_NONE) {
            tally->places[cause - 1] += whole->districts[i].places;
            tally->districts[cause - 1]++;
        }
    }
    free(members);
    return true;
}

/* A closet may be the first of a chain that holds half the world, and the finding must not make light of that. */
static bool count_cut_off_zones(const wf_partition *whole, const cut_off_tally *tally)
{
    const wf_diagram *diagram = whole->diagram;
    uint32_t *last_zones = wf_allocate(uint32_t, whole->graph.component_count); /* by cause, counted from 1 */
    if (!last_zones)
        return false;
    for (uint32_t zone = 0; zone < diagram->world->blueprint.zones.count; zone++)
        for (uint32_t node = diagram->first_nodes[zone]; node < diagram->first_nodes[zone + 1]; node++) {
            const uint32_t cause = tally->causes[node];
            if (cause == 0 || cause == WF_NONE || last_zones[cause - 1] == zone + 1)
                continue;
            last_zones[cause - 1] = zone + 1;
            tally->zones[cause - 1]++;
        }
    free(last_zones);
    return true;
}

static void tell_of_no_way_in(wf_audit *audit, const wf_district *district, uint32_t places, uint32_t districts,
                              uint32_t zones)
{
    const wf_culprit culprit = blame_district(audit->world, district);
    const bool is_place = district->place != WF_NONE;
    char beyond[48] = "";
    if (districts > 1)
        (void)snprintf(beyond, sizeof beyond, " or the %u beyond it", districts - 1);
    wf_flag(audit, WF_FLAW_no_way_in, culprit, "%s %s at %s, but nothing leads to that area%s%s; %s",
            wf_quote(culprit.name).text,
            is_place                 ? "lies"
            : district->link_end % 2 ? "ends"
                                     : "starts",
            wf_spell_site(audit->world, culprit.site).text, beyond, spell_extent(zones, places - is_place).text,
            district->rows > 1 || districts > 1 ? "add a link to it" : "move it, or add a link");
}

static void tell_of_cut_off(wf_audit *audit, const wf_partition *whole, const cut_off_tally *tally)
{
    const wf_world *world = audit->world;
    for (uint32_t i = 0; i < whole->graph.component_count; i++)
        if (tally->districts[i] > 0)
            tell_of_no_way_in(audit, &whole->districts[i], tally->places[i], tally->districts[i], tally->zones[i]);
    for (uint32_t place = 0; place < world->blueprint.places.count; place++) {
        const uint32_t cause = tally->causes[whole->diagram->place_nodes[place]];
        if (cause == WF_NONE || wf_is_instance_zone(world, world->places[place].zone) ||
            whole->districts[cause - 1].place == place)
            continue;
        const wf_culprit own = wf_blame_place(world, place),
                         first = blame_district(world, &whole->districts[cause - 1]);
        wf_flag(audit, WF_FLAW_cut_off_place, own, "%s cannot be reached; a way in to %s would mend that",
                wf_quote(own.name).text, wf_spell_row(first.name, first.cited).text);
    }
}

static void check_ways_in(wf_audit *audit, const wf_partition *whole)
{
    const cut_off_tally tally = {
        wf_allocate(uint32_t, whole->graph.node_count), wf_allocate(uint32_t, whole->graph.component_count),
        wf_allocate(uint32_t, whole->graph.component_count), wf_allocate(uint32_t, whole->graph.component_count)};
    if (wf_audit_had(audit, tally.causes && tally.places && tally.districts && tally.zones &&
                                trace_causes(whole, &tally) && count_cut_off_zones(whole, &tally)))
        tell_of_cut_off(audit, whole, &tally);
    free(tally.causes);
    free(tally.places);
    free(tally.districts);
    free(tally.zones);
}

void wf_check_reach(wf_audit *audit)
{
    bool *broken = wf_allocate(bool, audit->world->junctions.count);
    if (!wf_audit_had(audit, broken != NULL))
        return;
    wf_check_hubs(audit, broken);
    wf_diagram diagram;
    wf_partition whole = {0};
    if (wf_audit_had(audit,
                     wf_diagram_make(&diagram, audit->world, broken) && wf_partition_make(&whole, &diagram, NULL))) {
        check_dead_ends(audit, &whole);
        check_ways_in(audit, &whole);
        if (audit->world->conditions.entries.count > 0)
            check_gated_exits(audit, &whole);
        wf_check_unused_floor(audit, &diagram);
    }
    wf_partition_free(&whole);
    wf_diagram_free(&diagram);
    free(broken);
}
