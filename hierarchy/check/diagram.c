#include "hierarchy/check/diagram.h"

static bool add_diagram_edge(wf_diagram *diagram, uint32_t from, uint32_t to, uint32_t label)
{
    return wf_array_push(&diagram->edges, (wf_edge){{from, to}, label});
}

/* From the node, or to it. */
static bool add_sided_edge(wf_diagram *diagram, uint32_t node, uint32_t other, wf_side side)
{
    return add_diagram_edge(diagram, side == WF_FORWARD ? node : other, side == WF_FORWARD ? other : node, WF_NONE);
}

uint32_t wf_diagram_port_node(const wf_diagram *diagram, wf_port port)
{
    const wf_zone *zone = &diagram->world->zones[port.zone];
    return wf_one_way_index(zone)
               ? wf_diagram_index_node(diagram, port.zone, zone->chart->gates->nodes.items[port.number])
               : diagram->first_nodes[port.zone] + wf_port_spot(diagram->world, port)->area;
}

static bool number_diagram_nodes(wf_diagram *diagram)
{
    const wf_world *world = diagram->world;
    uint64_t count = world->junctions.count;
    for (uint32_t i = 0; i < world->blueprint.zones.count; i++) {
        const wf_index *index = wf_one_way_index(&world->zones[i]);
        diagram->first_nodes[i] = (uint32_t)count;
        count += (uint64_t)world->zones[i].ground->area_count + (index ? index->node_count : 0);
    }
    diagram->node_count = diagram->first_nodes[world->blueprint.zones.count] = (uint32_t)count;
    return count + world->blueprint.places.count < WF_NONE;
}

static bool add_one_way_walks(wf_diagram *diagram, uint32_t zone, const wf_index *index)
{
    const uint32_t first = wf_diagram_index_node(diagram, zone, 0);
    for (uint32_t rank = 0; rank < index->node_count; rank++)
        for (wf_side side = WF_FORWARD; side <= WF_BACKWARD; side++) {
            const size_t list = wf_index_list(index, rank, side);
            for (uint32_t arc = index->first[list]; arc < index->first[list + 1]; arc++)
                if (wf_packed_cost(index->arcs[arc]) < WF_FAR &&
                    !add_sided_edge(diagram, first + rank, first + wf_packed_node(index->arcs[arc]), side))
                    return false;
        }
    return true;
}

static bool add_zone_to_diagram(wf_diagram *diagram, uint32_t number)
{
    const wf_zone *zone = &diagram->world->zones[number];
    for (wf_port port = {number, 0}; port.number < zone->chart->port_count; port.number++)
        if (!wf_array_push(&diagram->landmarks,
                           (wf_landmark){wf_port_location(diagram->world, port), wf_diagram_port_node(diagram, port)}))
            return false;
    wf_area_size **sizes = &diagram->sizes[zone->def->ground];
    *sizes = *sizes ? *sizes : wf_measure_areas(zone->ground);
    return *sizes && (!wf_one_way_index(zone) || add_one_way_walks(diagram, number, wf_one_way_index(zone)));
}

/* Among one-way steps a place gets a node of its own, unless its area has no other. */
static bool attach_place(wf_diagram *diagram, const wf_location *place, uint32_t *node)
{
    const wf_sketch *sketch = diagram->world->zones[place->zone].chart->sketch;
    const size_t edges_before = diagram->edges.count;
    wf_seeds seeds = {0};
    bool had_memory = wf_array_reserve(&seeds, (size_t)sketch->most_seeds + 1);
    for (wf_side side = WF_FORWARD; had_memory && side <= WF_BACKWARD; side++) {
        seeds.count = 0;
        sketch->ground->kind->attach(sketch, &place->spot, side, &seeds);
        for (size_t i = 0; had_memory && i < seeds.count; i++)
            had_memory = add_sided_edge(diagram, diagram->node_count,
                                        wf_diagram_index_node(diagram, place->zone, seeds.items[i].node), side);
    }
    wf_array_free(&seeds);
    if (diagram->edges.count > edges_before)
        *node = diagram->node_count++;
    return had_memory;
}

static bool add_place_to_diagram(wf_diagram *diagram, uint32_t number)
{
    const wf_location *place = &diagram->world->places[number];
    uint32_t *node = &diagram->place_nodes[number];
    *node = diagram->first_nodes[place->zone] + place->spot.area;
    return (!wf_one_way_index(&diagram->world->zones[place->zone]) || attach_place(diagram, place, node)) &&
           wf_array_push(&diagram->landmarks, (wf_landmark){*place, *node});
}

static bool add_link_to_diagram(wf_diagram *diagram, uint32_t number)
{
    const wf_link *link = &diagram->world->links[number];
    uint32_t nodes[2];
    for (int end = 0; end < 2; end++)
        nodes[end] = link->ends[end].zone == WF_NONE ? link->junction : wf_diagram_port_node(diagram, link->ends[end]);
    return add_diagram_edge(diagram, nodes[0], nodes[1], 2 * number + 1) &&
           (!diagram->world->blueprint.links.items[number].both_ways ||
            add_diagram_edge(diagram, nodes[1], nodes[0], 2 * number));
}

static bool add_road_to_diagram(wf_diagram *diagram, const wf_road_def *road)
{
    const uint32_t from = wf_diagram_port_node(diagram, diagram->world->waypoints[road->from]),
                   to = wf_diagram_port_node(diagram, diagram->world->waypoints[road->to]);
    return add_diagram_edge(diagram, from, to, WF_NONE) &&
           (!road->both_ways || add_diagram_edge(diagram, to, from, WF_NONE));
}

bool wf_diagram_make(wf_diagram *diagram, const wf_world *world, const bool *broken)
{
    const wf_blueprint *blueprint = &world->blueprint;
    *diagram = (wf_diagram){.world = world,
                            .first_nodes = wf_allocate(uint32_t, blueprint->zones.count),
                            .place_nodes = wf_allocate(uint32_t, blueprint->places.count),
                            .sizes = wf_allocate(wf_area_size *, blueprint->grounds.count)};
    bool made = diagram->first_nodes && diagram->place_nodes && diagram->sizes && number_diagram_nodes(diagram);
    for (uint32_t i = 0; made && i < blueprint->zones.count; i++)
        made = add_zone_to_diagram(diagram, i);
    for (uint32_t i = 0; made && i < blueprint->places.count; i++)
        made = add_place_to_diagram(diagram, i);
    for (uint32_t i = 0; made && i < blueprint->links.count; i++)
        made = (world->links[i].junction != WF_NONE && broken[world->links[i].junction]) ||
               add_link_to_diagram(diagram, i);
    for (uint32_t i = 0; made && i < blueprint->roads.count; i++)
        made = add_road_to_diagram(diagram, &blueprint->roads.items[i]);
    return made;
}

void wf_diagram_free(wf_diagram *diagram)
{
    for (size_t i = 0; diagram->sizes && i < diagram->world->blueprint.grounds.count; i++)
        free(diagram->sizes[i]);
    free(diagram->sizes);
    free(diagram->first_nodes);
    free(diagram->place_nodes);
    wf_array_free(&diagram->edges);
    wf_array_free(&diagram->landmarks);
}
