#include "data/import/mesh/read.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/error.h"
#include "data/import/bake/bake.h"
#include "data/import/detour.h"
#include "data/import/mesh/soup.h"
#include "tables/mesh.h"

typedef struct reading {
    const wf_mesh_request *request;
    uint32_t up;
    wf_map *map;
    wf_mesh_extras *extras;
    wf_map_problem *problem;
} reading;

uint32_t wf_axis_named(const char *name)
{
    static const char *const names[] = {"x", "y", "z"};
    for (uint32_t axis = 0; axis < WF_COUNT_OF(names); axis++)
        if (strcasecmp(name + (name[0] == '+'), names[axis]) == 0)
            return axis;
    return WF_NONE;
}

bool wf_is_navmesh(const wf_bytes *file)
{
    return wf_detour_recognise(file->items, file->count) || wf_is_json_mesh(file);
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static wf_status finish(const reading *self, const wf_mesh *mesh, const char *before, const wf_mend_report *report,
                        const char *after)
{
    wf_error note;
    wf_error_set(&note, "%s%s%s", before, wf_mend_summarise(report).text, after);
    self->extras->note = strdup(note.message);
    if (!self->extras->note)
        return wf_fail_memory(&self->problem->what);
    return wf_mesh_encode(mesh, self->up, self->map, &self->problem->what);
}

/* Its ends are given in ground axes. */
static wf_status add_connection(const reading *self, wf_connection connection)
{
    connection.from = wf_to_user_axes(connection.from, self->up);
    connection.to = wf_to_user_axes(connection.to, self->up);
    return wf_array_push(&self->extras->connections, connection) ? WF_OK : wf_fail_memory(&self->problem->what);
}

static void negate_x(wf_point *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        points[i].x = 0 - points[i].x; /* never minus zero */
}

static void reverse(uint32_t *ids, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        uint32_t held = ids[i];
        ids[i] = ids[count - 1 - i];
        ids[count - 1 - i] = held;
    }
}

/* The faces are turned over too, so that they still run anticlockwise. */
static void mirror_set(wf_detour_set *set)
{
    wf_mesh *mesh = &set->mesh;
    negate_x(mesh->faces.vertices.items, mesh->faces.vertices.count);
    negate_x(mesh->relief.vertices.items, mesh->relief.vertices.count);
    for (uint32_t face = 0; face < wf_face_count(&mesh->faces); face++) {
        uint32_t first = mesh->faces.first.items[face], count = mesh->faces.first.items[face + 1] - first;
        reverse(mesh->faces.corners.items + first, count);
        reverse(mesh->across.items + first, count - 1); /* the closing side is still the last */
    }
    for (size_t i = 0; i < mesh->relief.triangles.count; i += 3)
        reverse(mesh->relief.triangles.items + i, 3);
    for (size_t i = 0; i < set->connections.count; i++) {
        negate_x(&set->connections.items[i].from, 1);
        negate_x(&set->connections.items[i].to, 1);
    }
}

static wf_status use_set(const reading *self, const wf_detour_set *set)
{
    for (size_t i = 0; i < set->connections.count; i++) {
        const wf_off_mesh *given = &set->connections.items[i];
        WF_TRY(add_connection(self,
                              (wf_connection){"off_mesh", given->from, given->to, given->both_ways, given->user_id}));
    }
    if (set->unattached)
        wf_error_set(&self->problem->what, "left out: %u off-mesh connection%s with no floor at an end",
                     set->unattached, plural(set->unattached));
    char before[96], unwalkable[96] = "";
    wf_error after;
    (void)snprintf(before, sizeof before, "in %u tile%s for an agent of radius %g, ", set->tiles, plural(set->tiles),
                   set->baked_radius);
    if (set->unwalkable)
        (void)snprintf(unwalkable, sizeof unwalkable, "; left out %u polygons and connections whose flags are 0",
                       set->unwalkable);
    wf_error_set(&after, "; %zu off-mesh connection%s%s", set->connections.count, plural(set->connections.count),
                 unwalkable);
    return finish(self, &set->mesh, before, &set->report, after.message);
}

static wf_status read_detour(const reading *self, const wf_bytes *file)
{
    wf_detour_set set;
    WF_TRY(wf_detour_read(file->items, file->count, &set, &self->problem->what));
    wf_status status;
    if (self->request->recipe->bake) {
        status = wf_fail(&self->problem->what, WF_BAD_SOURCE,
                         "a Detour file is baked already, so its zone's \"bake\" must be no");
    } else if (self->up != 1) {
        status = wf_fail(&self->problem->what, WF_BAD_SOURCE,
                         "a Detour file always has y up, so its zone's \"up\" must be y");
    } else {
        if (self->request->recipe->mirror_x)
            mirror_set(&set);
        status = use_set(self, &set);
    }
    wf_detour_set_free(&set);
    return status;
}

static wf_status use_baked(const reading *self, const wf_baked *baked)
{
    for (size_t i = 0; i < baked->jumps.count; i++)
        WF_TRY(add_connection(
            self, (wf_connection){"jump_down", baked->jumps.items[i].from, baked->jumps.items[i].to, false, 0}));
    if (baked->warning.message[0])
        *wf_problem_at(self->problem, 0, 0) = baked->warning;
    char before[96], after[64] = "";
    (void)snprintf(before, sizeof before, "baked in %u tile%s for an agent of radius %g, ", baked->tiles,
                   plural(baked->tiles), self->request->recipe->agent_radius);
    if (self->request->recipe->jump_down > 0)
        (void)snprintf(after, sizeof after, "; %zu jump%s down", baked->jumps.count, plural(baked->jumps.count));
    return finish(self, &baked->mesh, before, &baked->mended, after);
}

static wf_status bake(const reading *self, const wf_soup *soup, wf_error *error)
{
    const wf_recipe *recipe = self->request->recipe;
    const wf_bake_def def = {.geometry = &soup->faces,
                             .settings = {.radius = recipe->agent_radius,
                                          .height = recipe->agent_height,
                                          .step = recipe->agent_step,
                                          .slope = recipe->agent_slope,
                                          .drop = recipe->jump_down,
                                          .cell = recipe->bake_cell},
                             .up = self->up,
                             .mirrored = recipe->mirror_x,
                             .threads = self->request->threads,
                             .progress = self->request->progress};
    wf_baked baked = {0};
    wf_status status = wf_bake(&def, &baked, error);
    if (status == WF_OK)
        status = use_baked(self, &baked);
    wf_baked_free(&baked);
    return status;
}

static wf_status mend(const reading *self, const wf_soup *soup, uint32_t *bad_face, wf_error *error)
{
    wf_mesh mesh = {0};
    wf_mend_report report = {0};
    wf_status status = wf_mesh_mend(&soup->faces, NULL, &(wf_mend_options)WF_MEND_OPTIONS_INIT, &mesh, &report, error);
    if (status == WF_OK)
        status = finish(self, &mesh, "", &report, "");
    else
        *bad_face = report.bad_face;
    wf_mesh_free(&mesh);
    return status;
}

static wf_status use_soup(const reading *self, wf_soup *soup)
{
    wf_points *vertices = &soup->faces.vertices;
    if (self->request->recipe->mirror_x)
        negate_x(vertices->items, vertices->count);
    for (size_t i = 0; i < vertices->count; i++)
        vertices->items[i] = wf_to_ground_axes(vertices->items[i], self->up);
    uint32_t bad_face = WF_NONE;
    wf_error *error = &self->problem->what;
    wf_status status = self->request->recipe->bake ? bake(self, soup, error) : mend(self, soup, &bad_face, error);
    if (status != WF_OK) {
        wf_problem_at(self->problem, 0, 0); /* not where an earlier warning was */
        wf_soup_blame(soup, bad_face, self->problem);
    }
    return status;
}

/* What the file begins with counts for more than its name. */
static wf_mesh_syntax syntax_of(const wf_bytes *file, const wf_map_format *format)
{
    if (wf_detour_recognise(file->items, file->count))
        return WF_SYNTAX_DETOUR;
    return wf_is_json(file) ? WF_SYNTAX_JSON : format->syntax;
}

wf_status wf_read_navmesh(const wf_bytes *file, const wf_mesh_request *request, wf_map *map, wf_mesh_extras *extras,
                          wf_map_problem *problem)
{
    const reading self = {request, wf_axis_named(request->recipe->up), map, extras, problem};
    const wf_mesh_syntax syntax = syntax_of(file, request->format);
    if (file->count == 0)
        return wf_fail(&problem->what, WF_BAD_SOURCE, "the file is empty");
    if (syntax == WF_SYNTAX_DETOUR)
        return read_detour(&self, file);
    wf_soup soup = {0};
    wf_status status = syntax == WF_SYNTAX_JSON ? wf_read_json_mesh(file, &soup, problem)
                                                : wf_read_obj(file, request->terrains, &soup, problem);
    if (status == WF_OK)
        status = use_soup(&self, &soup);
    wf_soup_free(&soup);
    return status;
}

void wf_mesh_extras_free(wf_mesh_extras *extras)
{
    wf_array_free(&extras->connections);
    free(extras->note);
    extras->note = NULL;
}
