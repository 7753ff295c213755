/* The moves that a map provides become links of each zone that uses it. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/text.h"
#include "data/import/importer.h"

static bool on_floor(const wf_listed_zone *zone, wf_point at)
{
    wf_spot spot;
    return zone->ground->kind->locate(zone->ground, at, zone->row.def.snap, &spot);
}

static bool add_link(wf_importer *self, const wf_listed_zone *zone, const wf_connection *move)
{
    char data[16] = "";
    if (move->user_id)
        (void)snprintf(data, sizeof data, "%u", move->user_id);
    wf_any_def row;
    wf_row_clear(&wf_schemas[WF_LINKS], &row);
    wf_link_def link = row.link;
    link.kind = move->kind;
    link.cited = zone->row.def.cited;
    link.data = wf_arena_text(&self->source->blueprint.text, data, strlen(data));
    link.from = (wf_site){zone->id, move->from};
    link.to = (wf_site){zone->id, move->to};
    link.both_ways = move->both_ways;
    link.cost = fmin(wf_site_distance(move->from, move->to) / zone->row.def.speed, WF_MAX_LINK_COST);
    return link.data && wf_array_push(&self->connections, link);
}

void wf_import_connections(wf_importer *importer, const wf_listed_zone *zone, const wf_mesh_extras *extras)
{
    for (size_t i = 0; i < extras->connections.count; i++) {
        const wf_connection *move = &extras->connections.items[i];
        const wf_point from = move->from, to = move->to;
        if (importer->connections.count > WF_MAX_LINKS)
            return; /* the links' reader refuses the world */
        if (on_floor(zone, from) && on_floor(zone, to))
            wf_had_memory(&importer->findings, add_link(importer, zone, move));
        else
            wf_report(&importer->findings, WF_REMARK, zone->where,
                      "left out: the %s link of %s from (%g, %g, %g) to (%g, %g, %g), as an end has no floor within "
                      "the zone's snap",
                      move->kind, wf_quote(zone->row.def.name).text, from.x, from.y, from.z, to.x, to.y, to.z);
    }
}
