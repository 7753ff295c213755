#include "tools/bench/venue.h"

#include <math.h>

#include "core/sets.h"
#include "data/import/bake/bake.h"
#include "tools/bench/output.h"
#include "tools/bench/scenery.h"

#define ZONE "level"

enum { POLYGONS_A_ROOM = 14, MOST_DRAWS_A_POINT = 10000 };

static wf_status open_venue(const wf_bench_options *options, const char *name, wf_venue *venue)
{
    *venue = (wf_venue){.bench = {.options = *options, .mesh_zone = ZONE}};
    wf_error *error = &venue->bench.error;
    WF_TRY(wf_output_folder(options->work, error));
    WF_TRY(wf_output_path(venue->folder, options->work, name, error));
    venue->bench.options.work = venue->bench.options.source = venue->folder;
    return wf_output_folder(venue->folder, error);
}

static wf_status write_source(wf_venue *venue, const wf_faces *faces, bool bake)
{
    wf_error *error = &venue->bench.error;
    FILE *file = NULL;
    WF_TRY(wf_output_open(venue->folder, "zones.csv", &file, error));
    (void)fprintf(file, "name,file,up,bake\n" ZONE "," ZONE ".obj,z,%s\n", bake ? "yes" : "no");
    WF_TRY(wf_output_close(file, "zones.csv", WF_OK, error));
    WF_TRY(wf_output_open(venue->folder, ZONE ".obj", &file, error));
    for (size_t i = 0; i < faces->vertices.count; i++) {
        wf_point at = faces->vertices.items[i];
        (void)fprintf(file, "v %.17g %.17g %.17g\n", at.x, at.y, at.z);
    }
    for (size_t i = 0; i < faces->corners.count; i += 4) {
        const uint32_t *quad = &faces->corners.items[i];
        (void)fprintf(file, "f %u %u %u %u\n", quad[0] + 1, quad[1] + 1, quad[2] + 1, quad[3] + 1);
    }
    return wf_output_close(file, ZONE ".obj", WF_OK, error);
}

/* ---- Questions ---- */

/* Numbers each face's island, and gives the one of most faces. `sizes` starts zeroed. */
static uint32_t find_mainland(const wf_mesh *mesh, uint32_t *islands, uint32_t *sizes)
{
    uint32_t count = wf_face_count(&mesh->faces), largest = 0;
    for (uint32_t face = 0; face < count; face++) {
        islands[face] = face;
        for (uint32_t i = mesh->faces.first.items[face]; i < mesh->faces.first.items[face + 1]; i++)
            if (mesh->across.items[i] < face)
                wf_sets_join(islands, face, mesh->across.items[i]);
    }
    (void)wf_sets_number(islands, count);
    for (uint32_t face = 0; face < count; face++)
        if (++sizes[islands[face]] > sizes[largest])
            largest = islands[face];
    return largest;
}

/* Only on level faces, where no detail is needed to tell the height. */
static bool point_on_face(const wf_faces *faces, uint32_t face, wf_dice *dice, wf_point *point)
{
    const uint32_t *corners = &faces->corners.items[faces->first.items[face]];
    double total = 0, x = 0, y = 0, z = faces->vertices.items[corners[0]].z;
    for (uint32_t i = 0; i < faces->first.items[face + 1] - faces->first.items[face]; i++) {
        wf_point at = faces->vertices.items[corners[i]];
        double weight = pow(wf_dice_between(dice, 1, 100), 2);
        if (at.z != z)
            return false;
        x += weight * at.x;
        y += weight * at.y;
        total += weight;
    }
    *point = (wf_point){x / total, y / total, z};
    return true;
}

static wf_status draw_site(wf_venue *venue, const uint32_t *islands, uint32_t mainland, wf_dice *dice, wf_site *site)
{
    for (int draw = 0; draw < MOST_DRAWS_A_POINT; draw++) {
        uint32_t face = wf_dice_below(dice, wf_face_count(&venue->mesh.faces));
        if (islands[face] == mainland && point_on_face(&venue->mesh.faces, face, dice, &site->at))
            return WF_OK;
    }
    return wf_fail(&venue->bench.error, WF_NO_ROUTE, "the generated zone has too little level floor to ask about");
}

static wf_status draw_pairs(wf_venue *venue)
{
    wf_bench *bench = &venue->bench;
    size_t count = wf_face_count(&venue->mesh.faces);
    uint32_t *islands = wf_allocate(uint32_t, 2 * count);
    if (!islands)
        return wf_fail_memory(&bench->error);
    uint32_t mainland = find_mainland(&venue->mesh, islands, islands + count);
    wf_dice dice = {bench->options.seed, 0};
    wf_status status = WF_OK;
    for (uint32_t i = 0; status == WF_OK && i < bench->options.routes; i++) {
        wf_pair pair = {0};
        status = draw_site(venue, islands, mainland, &dice, &pair.from);
        if (status == WF_OK)
            status = draw_site(venue, islands, mainland, &dice, &pair.to);
        if (status == WF_OK && !wf_array_push(&bench->same_zone.routed, pair))
            status = wf_fail_memory(&bench->error);
    }
    free(islands);
    return status;
}

/* ---- The two kinds ---- */

/* How many polygons merging leaves is known only afterwards, so the city grows until there are enough. */
static wf_status grow_city(wf_venue *venue, uint32_t polygons, wf_faces *faces)
{
    const wf_mend_options options = WF_MEND_OPTIONS_INIT;
    for (uint32_t side = 2 + (uint32_t)fmin(sqrt(polygons) / 2, 100);;) {
        wf_mend_report report;
        wf_faces_free(faces);
        wf_mesh_free(&venue->mesh);
        if (!wf_scenery_city(venue->bench.options.seed, side, faces))
            return wf_fail_memory(&venue->bench.error);
        WF_TRY(wf_mesh_mend(faces, NULL, &options, &venue->mesh, &report, &venue->bench.error));
        if (report.polygons >= polygons)
            return WF_OK;
        side = 1 + (uint32_t)ceil((side - 1) * sqrt((double)polygons / report.polygons));
    }
}

wf_status wf_venue_city(const wf_bench_options *options, const char *name, uint32_t polygons, wf_venue *venue)
{
    WF_TRY(open_venue(options, name, venue));
    wf_faces faces = {0};
    wf_status status = grow_city(venue, polygons, &faces);
    if (status == WF_OK)
        status = write_source(venue, &faces, false);
    wf_faces_free(&faces);
    return status == WF_OK ? draw_pairs(venue) : status;
}

wf_status wf_venue_tower(const wf_bench_options *options, const char *name, uint32_t polygons, wf_venue *venue)
{
    WF_TRY(open_venue(options, name, venue));
    wf_error *error = &venue->bench.error;
    wf_faces faces = {0};
    wf_baked baked = {0};
    wf_bake_def def = {.geometry = &faces, .settings = WF_BAKE_DEFAULTS, .up = 2, .threads = wf_thread_count(0)};
    uint32_t side = (uint32_t)ceil(sqrt((double)polygons / (WF_TOWER_STOREYS * POLYGONS_A_ROOM)));
    wf_status status =
        wf_scenery_tower(options->seed, side, &faces) ? wf_bake(&def, &baked, error) : wf_fail_memory(error);
    venue->mesh = baked.mesh;
    if (status == WF_OK)
        status = write_source(venue, &faces, true);
    wf_faces_free(&faces);
    return status == WF_OK ? draw_pairs(venue) : status;
}

wf_status wf_venue_serve(wf_venue *venue)
{
    wf_bench *bench = &venue->bench;
    WF_TRY(wf_bench_need_file(bench));
    return wf_served_start(bench->options.program, bench->world_file, false, &bench->server, &bench->error);
}

wf_status wf_venue_close(wf_venue *venue, wf_status status, wf_bench *owner)
{
    owner->error = venue->bench.error;
    wf_bench_free(&venue->bench);
    wf_mesh_free(&venue->mesh);
    return status;
}
