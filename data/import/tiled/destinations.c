#include "data/import/tiled/destinations.h"

#include <stdio.h>
#include <string.h>

#include "core/text.h"
#include "tables/decimal.h"

typedef struct lookup_key {
    char text[WF_MAX_NAME_BYTES + 16];
} lookup_key;

static lookup_key file_stem(const char *path)
{
    for (const char *slash; (slash = strpbrk(path, "/\\"));)
        path = slash + 1;
    lookup_key key;
    const size_t length = wf_map_format_of(path) ? (size_t)(wf_file_extension(path) - path) : strlen(path);
    (void)snprintf(key.text, sizeof key.text, "%.*s", (int)length, path);
    return key;
}

static lookup_key point_key(uint32_t map_file, const char *name)
{
    lookup_key key;
    (void)snprintf(key.text, sizeof key.text, "%u:%s", map_file, name);
    return key;
}

/* A key that comes twice is entered again after a line break, which marks it as ambiguous. */
static void enter_key(wf_gazetteer *self, wf_names *names, lookup_key key, uint32_t id)
{
    char twice[sizeof key.text + 1];
    (void)snprintf(twice, sizeof twice, "\n%s", key.text);
    const char *text = wf_names_find(names, key.text) == WF_NONE ? key.text : twice;
    if (wf_names_find(names, text) != WF_NONE)
        return;
    const char *kept = wf_arena_text(&self->text, text, strlen(text));
    wf_had_memory(&self->importer->findings, kept && wf_names_add(names, kept, id));
}

static uint32_t find_key(const wf_names *names, lookup_key key)
{
    char twice[sizeof key.text + 1];
    (void)snprintf(twice, sizeof twice, "\n%s", key.text);
    return wf_names_find(names, twice) != WF_NONE ? WF_LEFT_OUT : wf_names_find(names, key.text);
}

void wf_gazetteer_fill(wf_gazetteer *gazetteer)
{
    const wf_importer *importer = gazetteer->importer;
    const wf_map_file *files = importer->atlas.files.items;
    for (uint32_t i = 0; i < importer->zones.count; i++)
        if (importer->zones.items[i].map_file != WF_NONE)
            enter_key(gazetteer, &gazetteer->stems, file_stem(files[importer->zones.items[i].map_file].path), i);
    for (uint32_t file = 0; file < importer->atlas.files.count; file++)
        for (uint32_t i = 0; i < files[file].tiled.marks.count; i++)
            if (!files[file].tiled.marks.items[i].is_warp)
                enter_key(gazetteer, &gazetteer->points, point_key(file, files[file].tiled.marks.items[i].name), i);
}

static const wf_listed_zone *find_map(const wf_gazetteer *self, const wf_listed_zone *from, const char *name,
                                      wf_error *problem)
{
    wf_importer *importer = self->importer;
    uint32_t index = wf_names_find(&importer->zone_names, name);
    const lookup_key stem = file_stem(name);
    /* With a folder, it may be a namesake of this map's file. */
    const bool is_own_file =
        !strpbrk(name, "/\\") && strcmp(stem.text, file_stem(wf_tiled_file_of(importer, from)->path).text) == 0;
    if (!*name || (index == WF_NONE && is_own_file))
        return from;
    if (index == WF_NONE)
        index = find_key(&self->stems, stem);
    if (index < WF_LEFT_OUT)
        return &importer->zones.items[index];
    if (index == WF_LEFT_OUT)
        wf_error_set(problem, "several zones are made from a map called %s; name one of them", wf_quote(name).text);
    else
        wf_error_set(problem, "there is no zone or map %s%s", wf_quote(name).text,
                     wf_afford_hint(importer, importer->zones.count) ? wf_names_hint(&importer->zone_names, name).text
                                                                     : "");
    return NULL;
}

static bool find_point(const wf_gazetteer *self, const wf_listed_zone *zone, const char *name, wf_point *at,
                       wf_error *problem)
{
    const uint32_t index = find_key(&self->points, point_key(zone->map_file, name));
    if (index < WF_LEFT_OUT)
        *at = wf_mark_position(self->importer, zone, &wf_tiled_file_of(self->importer, zone)->tiled.marks.items[index]);
    else
        wf_error_set(problem, "%s has %s called %s", wf_quote(zone->row.def.name).text,
                     index == WF_NONE ? "no point" : "several points", wf_quote(name).text);
    return index < WF_LEFT_OUT;
}

static bool read_axis(const char *text, const char *property, double *value, wf_error *problem)
{
    size_t length = strlen(text);
    const char *trimmed = wf_trim(text, &length);
    if (wf_decimal_parse(trimmed, length, '.', value) && fabs(*value) <= WF_MAX_COORDINATE)
        return true;
    if (length == 0)
        wf_error_set(problem, "it needs the property %s, or else dest_point", property);
    else
        wf_error_set(problem, "its %s is %s, which is no coordinate", property, wf_quote(text).text);
    return false;
}

static bool find_position(const wf_gazetteer *self, const wf_listed_zone *zone, const wf_tiled_mark *warp, wf_point *at,
                          wf_error *problem)
{
    *at = (wf_point){0, 0, 0};
    if (*warp->values[WF_TILED_DEST_POINT])
        return find_point(self, zone, warp->values[WF_TILED_DEST_POINT], at, problem);
    if (!read_axis(warp->values[WF_TILED_DEST_X], "dest_x", &at->x, problem) ||
        !read_axis(warp->values[WF_TILED_DEST_Y], "dest_y", &at->y, problem))
        return false;
    if (zone->ground->kind->id == WF_KIND_GRID)
        *at = wf_tile_position(self->importer, zone, at->x, at->y);
    return !wf_needs_z(zone->ground) || read_axis(warp->values[WF_TILED_DEST_Z], "dest_z", &at->z, problem);
}

const wf_listed_zone *wf_find_destination(const wf_gazetteer *gazetteer, const wf_listed_zone *from,
                                          const wf_tiled_mark *warp, wf_point *at, wf_gravity *verdict,
                                          wf_error *problem)
{
    const wf_listed_zone *zone = find_map(gazetteer, from, warp->values[WF_TILED_DEST_MAP], problem);
    *verdict = !zone && gazetteer->importer->rolls[WF_ZONES].incomplete ? WF_ORPHANED : WF_BAD_ROW;
    if (zone && zone->id == WF_NONE) {
        *verdict = WF_ORPHANED;
        wf_error_set(problem, "its zone %s cannot be used", wf_quote(zone->row.def.name).text);
        return NULL;
    }
    return zone && find_position(gazetteer, zone, warp, at, problem) && wf_is_near_floor(zone, *at, problem) ? zone
                                                                                                             : NULL;
}

void wf_gazetteer_free(wf_gazetteer *gazetteer)
{
    wf_names_free(&gazetteer->stems);
    wf_names_free(&gazetteer->points);
    wf_arena_free(&gazetteer->text);
}
