#include "hierarchy/check/mainland.h"

static bool choose_open_edges(wf_partition *partition, bool without_attributes)
{
    const wf_diagram *diagram = partition->diagram;
    const wf_world *world = diagram->world;
    double *zeros = wf_allocate(double, world->conditions.attributes.count);
    const bool had_memory = zeros && wf_array_reserve(&partition->edges, diagram->edges.count);
    for (size_t i = 0; had_memory && i < diagram->edges.count; i++) {
        const wf_edge edge = diagram->edges.items[i];
        const uint32_t condition = edge.label == WF_NONE ? WF_NONE : world->links[edge.label / 2].condition;
        if (!without_attributes || condition == WF_NONE || wf_condition_holds(&world->conditions, condition, zeros))
            partition->edges.items[partition->edges.count++] = edge;
    }
    free(zeros);
    return had_memory;
}

static bool is_cast_node(const wf_world *world, uint32_t node)
{
    return node < world->junctions.count && !world->junctions.items[node].is_hub;
}

static bool tally_district_floor(const wf_partition *partition)
{
    const wf_diagram *diagram = partition->diagram;
    uint32_t *last_zones = wf_allocate(uint32_t, partition->graph.component_count); /* counted from 1 */
    for (uint32_t number = 0; last_zones && number < diagram->world->blueprint.zones.count; number++) {
        const wf_zone *zone = &diagram->world->zones[number];
        for (uint32_t node = diagram->first_nodes[number]; node < diagram->first_nodes[number + 1]; node++) {
            const uint32_t area = node - diagram->first_nodes[number], component = partition->graph.components[node];
            wf_district *district = &partition->districts[component];
            district->floor += area < zone->ground->area_count ? diagram->sizes[zone->def->ground][area].floor : 1;
            district->zone = district->zone == WF_NONE ? number : district->zone;
            district->zones += last_zones[component] != number + 1;
            last_zones[component] = number + 1;
        }
    }
    const bool had_memory = last_zones != NULL;
    free(last_zones);
    return had_memory;
}

static void tally_district_rows(const wf_partition *partition)
{
    const wf_diagram *diagram = partition->diagram;
    const wf_world *world = diagram->world;
    for (uint32_t place = 0; place < world->blueprint.places.count; place++) {
        wf_district *district = wf_district_of(partition, diagram->place_nodes[place]);
        if (wf_is_instance_zone(world, world->places[place].zone))
            continue;
        district->rows++;
        district->place = district->places++ ? district->place : place;
    }
    for (uint32_t end = 0; end < 2 * world->blueprint.links.count; end++) {
        const wf_port port = world->links[end / 2].ends[end % 2];
        if (port.zone == WF_NONE || !wf_is_authored_link(world, end / 2))
            continue;
        wf_district *district = wf_district_of(partition, wf_diagram_port_node(diagram, port));
        district->rows++;
        district->link_end = district->link_end == WF_NONE ? end : district->link_end;
    }
}

/* Returns one of its nodes, or WF_NONE if the world has no floor. */
static uint32_t choose_mainland(const wf_partition *partition, const wf_partition *whole)
{
    const wf_district *best = NULL;
    uint32_t chosen = WF_NONE;
    for (uint32_t node = partition->diagram->first_nodes[0]; node < partition->graph.node_count; node++) {
        const wf_district *district = wf_district_of(partition, node);
        if (whole && whole->graph.components[node] != whole->mainland)
            continue;
        if (!best || district->rows > best->rows || (district->rows == best->rows && district->floor > best->floor)) {
            best = district;
            chosen = node;
        }
    }
    return chosen;
}

/* A rim is a port, so an area in which the casts can be made anywhere has a landmark at which they can. */
static bool can_cast_from_marked(const wf_diagram *diagram, uint32_t junction, const uint32_t *marks)
{
    for (size_t i = 0; i < diagram->landmarks.count; i++)
        if (marks[diagram->landmarks.items[i].node] &&
            wf_can_cast(diagram->world, &diagram->world->junctions.items[junction],
                        &diagram->landmarks.items[i].location))
            return true;
    return false;
}

static void mark_where_castable(const wf_partition *partition, uint32_t junction, uint32_t *marks)
{
    const wf_diagram *diagram = partition->diagram;
    const wf_junction *casts = &diagram->world->junctions.items[junction];
    for (size_t i = 0; i < diagram->landmarks.count; i++)
        if (wf_can_cast(diagram->world, casts, &diagram->landmarks.items[i].location))
            wf_digraph_mark(&partition->graph, diagram->landmarks.items[i].node, WF_BACKWARD, marks, 1);
    /* A pit may hold no landmark. Where no region bars the casts, it needs none. */
    for (uint32_t number = 0; number < diagram->world->blueprint.zones.count; number++) {
        const wf_zone *zone = &diagram->world->zones[number];
        bool barred = !wf_one_way_index(zone) || wf_bars_zone(diagram->world, casts, number);
        for (uint32_t i = 0; !barred && i < zone->patch_count; i++)
            barred = wf_bars_region(diagram->world, casts, zone->patches[i].region);
        for (uint32_t node = diagram->first_nodes[number]; !barred && node < diagram->first_nodes[number + 1]; node++)
            wf_digraph_mark(&partition->graph, node, WF_BACKWARD, marks, 1);
    }
}

/* Casts have no edges into their junctions, which would be one from nearly every node. */
static bool mark_with_casts(const wf_partition *partition, uint32_t start, wf_side side, uint32_t *marks)
{
    const wf_world *world = partition->diagram->world;
    bool *used = wf_allocate(bool, world->junctions.count);
    if (!used)
        return false;
    wf_digraph_mark(&partition->graph, start, side, marks, 1);
    for (bool grown = true; grown;) {
        grown = false;
        for (uint32_t junction = 0; junction < world->junctions.count; junction++) {
            if (used[junction] || !is_cast_node(world, junction) ||
                !(side == WF_FORWARD ? can_cast_from_marked(partition->diagram, junction, marks)
                                     : marks[junction] != 0))
                continue;
            grown = used[junction] = true;
            if (side == WF_FORWARD)
                wf_digraph_mark(&partition->graph, junction, side, marks, 1);
            else
                mark_where_castable(partition, junction, marks);
        }
    }
    free(used);
    return true;
}

static bool judge_districts(const wf_partition *partition, uint32_t home, wf_side side)
{
    uint32_t *marks = wf_allocate(uint32_t, partition->graph.node_count);
    const bool had_memory = marks && mark_with_casts(partition, home, side, marks);
    for (uint32_t node = 0; had_memory && node < partition->graph.node_count; node++) {
        wf_district *district = wf_district_of(partition, node);
        *(side == WF_FORWARD ? &district->reached : &district->returns) = marks[node];
    }
    free(marks);
    return had_memory;
}

static void tally_crossings(const wf_partition *partition)
{
    for (size_t i = 0; i < partition->edges.count; i++) {
        const wf_edge *edge = &partition->edges.items[i];
        wf_district *from = wf_district_of(partition, edge->ends[0]), *to = wf_district_of(partition, edge->ends[1]);
        if (from == to)
            continue;
        from->left = true;
        if (from->reached && edge->label != WF_NONE)
            to->way_in = to->ways_in++ ? to->way_in : edge->label;
    }
}

bool wf_partition_make(wf_partition *partition, const wf_diagram *diagram, const wf_partition *whole)
{
    *partition = (wf_partition){.diagram = diagram, .mainland = WF_NONE};
    if (!choose_open_edges(partition, whole != NULL) ||
        !wf_digraph_make(&partition->graph, diagram->node_count, &partition->edges))
        return false;
    partition->districts = wf_allocate(wf_district, partition->graph.component_count);
    if (!partition->districts)
        return false;
    for (uint32_t i = 0; i < partition->graph.component_count; i++)
        partition->districts[i] =
            (wf_district){.zone = WF_NONE, .place = WF_NONE, .link_end = WF_NONE, .way_in = WF_NONE};
    if (!tally_district_floor(partition))
        return false;
    tally_district_rows(partition);
    const uint32_t home = choose_mainland(partition, whole);
    if (home == WF_NONE)
        return true;
    partition->mainland = partition->graph.components[home];
    if (!judge_districts(partition, home, WF_FORWARD) || !judge_districts(partition, home, WF_BACKWARD))
        return false;
    tally_crossings(partition);
    return true;
}

void wf_partition_free(wf_partition *partition)
{
    wf_array_free(&partition->edges);
    wf_digraph_free(&partition->graph);
    free(partition->districts);
}
