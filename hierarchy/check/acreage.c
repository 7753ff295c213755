/* How large areas are, and which large ones hold nothing. */
#include <math.h>

#include "hierarchy/check/diagram.h"

enum { LEAST_UNUSED_CELLS = 100, ALWAYS_LARGE_CELLS = 10000 };
#define LARGE_SHARE 0.25

typedef struct floor_survey {
    const wf_ground *ground;
    wf_area_size *sizes;
    double *largest_pieces;
} floor_survey;

static void visit_whole_floor(const wf_ground *ground, wf_floor_fn *visit, void *context)
{
    const wf_point min = wf_to_ground_axes(ground->min, ground->up), max = wf_to_ground_axes(ground->max, ground->up);
    ground->kind->visit_floor(ground, (const double[]){min.x, min.y, max.x, max.y}, visit, context);
}

/* A piece that thin walls divide counts for the area at its middle. */
static bool measure_piece(void *context, const wf_point *corners, size_t count)
{
    const floor_survey *survey = context;
    const wf_ground *ground = survey->ground;
    const double unit = ground->grain > 0 ? ground->grain : 1;
    wf_point sum = {0, 0, 0};
    double twice = 0;
    for (size_t i = 0; i < count; i++) {
        const wf_point a = wf_to_ground_axes(corners[i], ground->up),
                       b = wf_to_ground_axes(corners[i + 1 < count ? i + 1 : 0], ground->up);
        twice += a.x * b.y - a.y * b.x;
        sum = (wf_point){sum.x + corners[i].x, sum.y + corners[i].y, sum.z + corners[i].z};
    }
    const double size = fabs(twice) / (2 * unit * unit), n = (double)count;
    wf_spot spot;
    if (!ground->kind->locate(ground, (wf_point){sum.x / n, sum.y / n, sum.z / n}, unit, &spot))
        return true;
    survey->sizes[spot.area].floor += size;
    if (size > survey->largest_pieces[spot.area]) {
        survey->largest_pieces[spot.area] = size;
        survey->sizes[spot.area].sample = spot.at;
    }
    return true;
}

wf_area_size *wf_measure_areas(const wf_ground *ground)
{
    floor_survey survey = {ground, wf_allocate(wf_area_size, ground->area_count),
                           wf_allocate(double, ground->area_count)};
    if (!survey.largest_pieces) {
        free(survey.sizes);
        return NULL;
    }
    if (survey.sizes && ground->kind->id != WF_KIND_GRAPH)
        visit_whole_floor(ground, measure_piece, &survey);
    free(survey.largest_pieces);
    return survey.sizes;
}

bool wf_diagram_visit_cells(const wf_diagram *diagram, uint32_t zone, wf_cell_node_fn *visit, void *context)
{
    const wf_sketch *sketch = diagram->world->zones[zone].chart->sketch;
    const wf_ground *ground = sketch->ground;
    const double grain = ground->grain;
    const long columns = grain > 0 ? lround((ground->max.x - ground->min.x) / grain) : 0,
               rows = grain > 0 ? lround((ground->max.y - ground->min.y) / grain) : 0;
    wf_seeds seeds = {0};
    const bool had_memory = wf_array_reserve(&seeds, (size_t)sketch->most_seeds + 1);
    bool more = had_memory;
    for (long row = 0; more && row < rows; row++)
        for (long column = 0; more && column < columns; column++) {
            const wf_point at = {ground->min.x + ((double)column + 0.5) * grain,
                                 ground->min.y + ((double)row + 0.5) * grain, 0};
            wf_spot spot;
            seeds.count = 0;
            if (ground->kind->locate(ground, at, 0, &spot))
                ground->kind->attach(sketch, &spot, WF_BACKWARD, &seeds);
            for (size_t i = 0; more && i < seeds.count; i++)
                more =
                    visit(context, (wf_site){zone, spot.at}, wf_diagram_index_node(diagram, zone, seeds.items[i].node));
        }
    wf_array_free(&seeds);
    return had_memory;
}

/* `held` is by area. Maps are full of pockets that are only scenery, so a zone gets one note at most. */
static void check_zone_floor(wf_audit *audit, const wf_diagram *diagram, uint32_t number, const bool *held)
{
    const wf_zone *zone = &diagram->world->zones[number];
    const wf_area_size *sizes = diagram->sizes[zone->def->ground], *largest = NULL;
    double total = 0;
    bool holds_any = false;
    for (uint32_t area = 0; area < zone->ground->area_count; area++) {
        total += sizes[area].floor;
        holds_any |= held[area];
        if (!held[area] && (!largest || sizes[area].floor > largest->floor))
            largest = &sizes[area];
    }
    wf_culprit culprit = wf_blame_zone(diagram->world, number);
    if (largest && largest->floor > 0)
        culprit.site = (wf_site){number, largest->sample};
    if (!holds_any && diagram->world->blueprint.zones.count > 1)
        wf_flag(audit, WF_FLAW_unlinked_zone, culprit, "no link leads into or out of %s; add one, or remove the zone",
                wf_quote(culprit.name).text);
    if (holds_any && largest &&
        largest->floor >= fmax(LEAST_UNUSED_CELLS, fmin(ALWAYS_LARGE_CELLS, LARGE_SHARE * total)))
        wf_flag(audit, WF_FLAW_unused_area, culprit,
                "nothing leads to the %.0f %s round %s (%.0f%% of the zone's floor); add a link, unless it is scenery",
                largest->floor, zone->ground->grain > 0 ? "cells" : "square units",
                wf_spell_site(diagram->world, culprit.site).text, 100 * largest->floor / total);
}

void wf_check_unused_floor(wf_audit *audit, const wf_diagram *diagram)
{
    bool *held = wf_allocate(bool, diagram->node_count);
    if (!wf_audit_had(audit, held != NULL))
        return;
    for (size_t i = 0; i < diagram->landmarks.count; i++) {
        const wf_location *location = &diagram->landmarks.items[i].location;
        held[diagram->first_nodes[location->zone] + location->spot.area] = true;
    }
    for (uint32_t zone = 0; zone < diagram->world->blueprint.zones.count; zone++)
        if (!wf_is_instance_zone(diagram->world, zone))
            check_zone_floor(audit, diagram, zone, held + diagram->first_nodes[zone]);
    free(held);
}
