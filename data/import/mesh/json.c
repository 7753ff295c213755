/* A triangulation as JSON: a list of vertices, a list of indexes into it, and perhaps each face's area. */
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/error.h"
#include "core/text.h"
#include "data/import/lines.h"
#include "data/import/mesh/soup.h"

/* Each in order of preference. A file with a "path" mesh may also have others that are not walked on. */
static const char *const vertex_keys[] = {"pathVertices", "vertices", NULL};
static const char *const face_keys[] = {"pathTriangles", "indices", "triangles", NULL};
static const char *const area_keys[] = {"areas", NULL};

typedef struct list {
    const char *key;
    json_t *items;
} list;

bool wf_is_json(const wf_bytes *file)
{
    wf_lines lines = wf_lines_begin(file);
    while (lines.next < lines.end && *lines.next && strchr(" \t\r\n", *lines.next))
        lines.next++;
    return lines.next < lines.end && *lines.next == '{';
}

/* How many lists in the outermost object have one of the keys. The text need not be sound JSON. */
static size_t count_lists(const wf_bytes *file, const char *const *keys)
{
    const char *text = (const char *)file->items, *latest = text;
    size_t length = 0, count = 0;
    int64_t depth = 0;
    for (size_t at = 0; at < file->count; at++) {
        if (text[at] == '"') {
            latest = text + ++at;
            while (at < file->count && text[at] != '"')
                at += text[at] == '\\' ? 2 : 1;
            length = at - (size_t)(latest - text);
            continue;
        }
        for (const char *const *key = keys; text[at] == '[' && depth == 1 && *key; key++)
            count += length == strlen(*key) && strncasecmp(latest, *key, length) == 0;
        depth += (text[at] == '{' || text[at] == '[') - (text[at] == '}' || text[at] == ']');
    }
    return count;
}

bool wf_is_json_mesh(const wf_bytes *file)
{
    return count_lists(file, vertex_keys) > 0 || count_lists(file, face_keys) > 0;
}

/* In any case. */
static list find_member(json_t *object, const char *wanted)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (strcasecmp(json_object_iter_key(at), wanted) == 0)
            return (list){json_object_iter_key(at), json_object_iter_value(at)};
    return (list){wanted, NULL};
}

/* Some exporters repeat keys, so only a repeat of one that is read is refused. */
static wf_status find_list(const wf_bytes *file, json_t *root, const char *const *keys, list *found, wf_error *error)
{
    for (; *keys && !found->items; keys++)
        *found = find_member(root, *keys);
    if (found->items && !json_is_array(found->items))
        return wf_fail(error, WF_BAD_SOURCE, "\"%s\" must be a list", found->key);
    if (found->items && count_lists(file, (const char *const[]){found->key, NULL}) > 1)
        return wf_fail(error, WF_BAD_SOURCE, "\"%s\" is given more than once", found->key);
    return WF_OK;
}

static json_t *coordinate_of(json_t *vertex, size_t axis)
{
    static const char *const names[] = {"x", "y", "z"};
    if (json_is_object(vertex))
        return find_member(vertex, names[axis]).items;
    return json_array_size(vertex) == 3 ? json_array_get(vertex, axis) : NULL;
}

/* A flat list holds one face's or vertex's numbers after another's. */
static wf_status find_stride(list given, size_t *stride, wf_error *error)
{
    *stride = json_is_number(json_array_get(given.items, 0)) ? 3 : 1;
    if (json_array_size(given.items) == 0)
        return wf_fail(error, WF_BAD_SOURCE, "\"%s\" is empty", given.key);
    if (json_array_size(given.items) % *stride != 0)
        return wf_fail(error, WF_BAD_SOURCE, "\"%s\" has %zu numbers, which is not a multiple of 3", given.key,
                       json_array_size(given.items));
    return WF_OK;
}

static wf_status read_vertices(list given, wf_soup *soup, wf_error *error)
{
    size_t stride;
    WF_TRY(find_stride(given, &stride, error));
    for (size_t i = 0; i < json_array_size(given.items); i += stride) {
        double values[3];
        for (size_t axis = 0; axis < 3; axis++) {
            size_t index = i + axis % stride;
            json_t *item = json_array_get(given.items, index), *number = stride == 1 ? coordinate_of(item, axis) : item;
            values[axis] = json_number_value(number) + 0.0; /* never minus zero */
            if (!json_is_number(number) || fabs(values[axis]) > WF_MAX_COORDINATE)
                return wf_fail(error, WF_BAD_SOURCE, "%s[%zu]: a vertex's %c must be a number within %g of 0",
                               given.key, index, "xyz"[axis], WF_MAX_COORDINATE);
        }
        WF_TRY(wf_soup_add_vertex(soup, (wf_point){values[0], values[1], values[2]}, error));
    }
    return WF_OK;
}

static wf_status read_index(const json_t *item, const char *what, size_t bound, uint32_t *index, wf_error *error)
{
    double value = json_number_value(item);
    if (!json_is_number(item) || value != floor(value))
        return wf_fail(error, WF_BAD_SOURCE, "%s must be a whole number", what);
    if (value < 0 || value >= (double)bound)
        return wf_fail(error, WF_BAD_SOURCE, "%.15g is out of range: %s is from 0 to %zu", value, what, bound - 1);
    *index = (uint32_t)value;
    return WF_OK;
}

static wf_status read_face(const json_t *items, size_t from, size_t count, uint8_t area, wf_soup *soup, wf_error *error)
{
    for (size_t i = from; i < from + count; i++) {
        uint32_t vertex = 0;
        WF_TRY(read_index(json_array_get(items, i), "a vertex's index", soup->faces.vertices.count, &vertex, error));
        if (!wf_array_push(&soup->faces.corners, vertex))
            return wf_fail_memory(error);
    }
    return wf_soup_end_face(soup, area, error);
}

static wf_status read_faces(list given, list areas, wf_soup *soup, wf_map_problem *problem)
{
    size_t stride;
    WF_TRY(find_stride(given, &stride, &problem->what));
    (void)snprintf(soup->list, sizeof soup->list, "%s", given.key);
    soup->stride = (uint32_t)stride;
    const size_t count = json_array_size(given.items) / stride;
    if (areas.items && json_array_size(areas.items) != count)
        return wf_fail(&problem->what, WF_BAD_SOURCE, "\"%s\" has %zu items, but needs one for each of the %zu faces",
                       areas.key, json_array_size(areas.items), count);
    for (size_t face = 0; face < count; face++) {
        uint32_t area = 0;
        wf_error cause;
        if (areas.items &&
            read_index(json_array_get(areas.items, face), "an area id", WF_TERRAIN_IDS, &area, &cause) != WF_OK)
            return wf_fail(&problem->what, WF_BAD_SOURCE, "%s[%zu]: %s", areas.key, face, cause.message);
        const json_t *own = json_array_get(given.items, face);
        wf_status status = stride == 1 ? read_face(own, 0, json_array_size(own), (uint8_t)area, soup, &problem->what)
                                       : read_face(given.items, 3 * face, 3, (uint8_t)area, soup, &problem->what);
        if (status != WF_OK) {
            wf_soup_blame(soup, (uint32_t)face, problem);
            return status;
        }
    }
    return WF_OK;
}

static wf_status read_root(const wf_bytes *file, json_t *root, wf_soup *soup, wf_map_problem *problem)
{
    list vertices = {0}, faces = {0}, areas = {0};
    WF_TRY(find_list(file, root, vertex_keys, &vertices, &problem->what));
    WF_TRY(find_list(file, root, face_keys, &faces, &problem->what));
    WF_TRY(find_list(file, root, area_keys, &areas, &problem->what));
    if (!vertices.items && json_object_get(root, "tilewidth"))
        return wf_fail(&problem->what, WF_BAD_SOURCE, "the file is Tiled's, but has no layers; it may be a tileset");
    if (!vertices.items || !faces.items)
        return wf_fail(&problem->what, WF_BAD_SOURCE,
                       "\"%s\" is missing; a navmesh in JSON is an object with the lists \"vertices\" and \"indices\"",
                       vertices.items ? "indices" : "vertices");
    WF_TRY(read_vertices(vertices, soup, &problem->what));
    return read_faces(faces, areas, soup, problem);
}

wf_status wf_read_json_mesh(const wf_bytes *file, wf_soup *soup, wf_map_problem *problem)
{
    if (file->count > WF_MAX_JSON_BYTES)
        return wf_fail(&problem->what, WF_TOO_LARGE, "a mesh in JSON may take at most %d MiB; export it as OBJ",
                       WF_MAX_JSON_BYTES >> 20);
    if (file->count > 0 && memchr(file->items, 0, file->count))
        return wf_fail(&problem->what, WF_BAD_SOURCE,
                       "the file holds NUL bytes, so it is binary, damaged or in UTF-16; JSON must be UTF-8 text");
    const wf_lines text = wf_lines_begin(file);
    json_error_t why;
    json_t *root = json_loadb(text.next, (size_t)(text.end - text.next), 0, &why);
    if (!root && json_error_code(&why) == json_error_out_of_memory)
        return wf_fail_memory(&problem->what);
    if (!root)
        return wf_fail(
            wf_problem_at(problem, why.line > 0 ? (uint32_t)why.line : 0, why.column > 0 ? (size_t)why.column : 0),
            WF_BAD_SOURCE, "the JSON is broken: %s", why.text);
    wf_status status = read_root(file, root, soup, problem);
    json_decref(root);
    return status;
}
