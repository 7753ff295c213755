#include "tables/mesh.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "tables/little.h"

enum { UP, VERTICES, FACES, CORNERS, RELIEF_VERTICES, TRIANGLES, HEADER_WORDS };
enum { WORD = 4, POINT = 24, HEADER_SIZE = WORD * HEADER_WORDS };

static uint64_t size_for(const uint32_t *header)
{
    uint64_t faces = header[FACES], relief_words = header[TRIANGLES] ? faces + 3 * (uint64_t)header[TRIANGLES] : 0;
    return HEADER_SIZE + POINT * ((uint64_t)header[VERTICES] + header[RELIEF_VERTICES]) +
           WORD * (faces + 2 * (uint64_t)header[CORNERS] + relief_words) + faces;
}

static void put_words(uint8_t **at, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++, *at += WORD)
        wf_write_u32(*at, words[i]);
}

/* The runs' lengths pack better than their starts. */
static void put_runs(uint8_t **at, const wf_ids *first)
{
    for (size_t i = 1; i < first->count; i++, *at += WORD)
        wf_write_u32(*at, first->items[i] - first->items[i - 1]);
}

static void put_points(uint8_t **at, const wf_points *points)
{
    for (size_t i = 0; i < points->count; i++, *at += POINT) {
        wf_write_f64(*at, points->items[i].x);
        wf_write_f64(*at + 8, points->items[i].y);
        wf_write_f64(*at + 16, points->items[i].z);
    }
}

wf_status wf_mesh_encode(const wf_mesh *mesh, uint32_t up, wf_map *map, wf_error *error)
{
    const wf_faces *faces = &mesh->faces;
    const wf_relief none = {0}, *relief = mesh->relief.triangles.count ? &mesh->relief : &none;
    const uint32_t header[HEADER_WORDS] = {up,
                                           (uint32_t)faces->vertices.count,
                                           wf_face_count(faces),
                                           (uint32_t)faces->corners.count,
                                           (uint32_t)relief->vertices.count,
                                           (uint32_t)(relief->triangles.count / 3)};
    uint64_t size = size_for(header);
    if (size > WF_MAX_MESH_BYTES)
        return wf_fail(error, WF_TOO_LARGE, "the finished mesh takes more than the limit of %d MiB; split the zone",
                       WF_MAX_MESH_BYTES >> 20);
    uint8_t *at = wf_allocate(uint8_t, size);
    if (!at)
        return wf_fail_memory(error);
    map->kind = WF_KIND_NAVMESH;
    map->bytes = (wf_bytes){at, (size_t)size, (size_t)size};
    put_words(&at, header, HEADER_WORDS);
    put_points(&at, &faces->vertices);
    put_runs(&at, &faces->first);
    put_words(&at, faces->corners.items, faces->corners.count);
    put_words(&at, mesh->across.items, faces->corners.count);
    put_points(&at, &relief->vertices);
    put_runs(&at, &relief->first);
    put_words(&at, relief->triangles.items, relief->triangles.count);
    if (faces->terrains.count > 0)
        memcpy(at, faces->terrains.items, faces->terrains.count);
    return WF_OK;
}

/* The header has been matched to the size of the bytes, so nothing below can read past them. */
typedef struct decoder {
    const uint8_t *at;
    wf_error *error;
} decoder;

static wf_status take_points(decoder *self, const char *what, uint32_t count, wf_points *points)
{
    if (!wf_array_reserve(points, count))
        return wf_fail_memory(self->error);
    for (uint32_t i = 0; i < count; i++, self->at += POINT) {
        wf_point point = {wf_read_f64(self->at), wf_read_f64(self->at + 8), wf_read_f64(self->at + 16)};
        if (!(fabs(point.x) <= WF_MAX_COORDINATE && fabs(point.y) <= WF_MAX_COORDINATE &&
              fabs(point.z) <= WF_MAX_COORDINATE))
            return wf_fail(self->error, WF_BAD_WORLD, "its %s %u is not a point within the limits", what, i);
        points->items[points->count++] = point;
    }
    return WF_OK;
}

static wf_status take_runs(decoder *self, const char *what, uint32_t count, uint32_t total, wf_ids *first)
{
    if (!wf_array_reserve(first, (size_t)count + 1))
        return wf_fail_memory(self->error);
    uint64_t sum = 0;
    first->items[first->count++] = 0;
    for (uint32_t i = 0; i < count; i++, self->at += WORD) {
        sum += wf_read_u32(self->at);
        first->items[first->count++] = (uint32_t)sum;
    }
    return sum == total ? WF_OK : wf_fail(self->error, WF_BAD_WORLD, "its faces' %s do not add up to %u", what, total);
}

static wf_status take_ids(decoder *self, const char *what, size_t count, uint32_t bound, bool optional, wf_ids *ids)
{
    if (!wf_array_reserve(ids, count))
        return wf_fail_memory(self->error);
    for (size_t i = 0; i < count; i++, self->at += WORD) {
        uint32_t id = wf_read_u32(self->at);
        if (id >= bound && !(optional && id == WF_NONE))
            return wf_fail(self->error, WF_BAD_WORLD, "it refers to %s %u, but has only %u", what, id, bound);
        ids->items[ids->count++] = id;
    }
    return WF_OK;
}

static wf_status take_relief(decoder *self, const uint32_t *header, wf_relief *relief)
{
    WF_TRY(take_points(self, "height vertex", header[RELIEF_VERTICES], &relief->vertices));
    if (header[TRIANGLES] == 0)
        return WF_OK;
    WF_TRY(take_runs(self, "height triangles", header[FACES], header[TRIANGLES], &relief->first));
    return take_ids(self, "height vertex", 3 * (size_t)header[TRIANGLES], header[RELIEF_VERTICES], false,
                    &relief->triangles);
}

wf_status wf_mesh_decode(const wf_bytes *bytes, wf_mesh *mesh, uint32_t *up, wf_error *error)
{
    uint32_t header[HEADER_WORDS];
    if (bytes->count < HEADER_SIZE)
        return wf_fail(error, WF_BAD_WORLD, "its data is too short for a navmesh");
    for (size_t i = 0; i < HEADER_WORDS; i++)
        header[i] = wf_read_u32(bytes->items + WORD * i);
    if (header[UP] > 2 || header[FACES] == 0 || header[FACES] > WF_MESH_MAX_FACES || size_for(header) != bytes->count)
        return wf_fail(error, WF_BAD_WORLD, "its %zu bytes are not the navmesh of %u faces that they describe",
                       bytes->count, header[FACES]);
    *up = header[UP];
    decoder self = {bytes->items + HEADER_SIZE, error};
    WF_TRY(take_points(&self, "vertex", header[VERTICES], &mesh->faces.vertices));
    WF_TRY(take_runs(&self, "corners", header[FACES], header[CORNERS], &mesh->faces.first));
    WF_TRY(take_ids(&self, "vertex", header[CORNERS], header[VERTICES], false, &mesh->faces.corners));
    WF_TRY(take_ids(&self, "face", header[CORNERS], header[FACES], true, &mesh->across));
    WF_TRY(take_relief(&self, header, &mesh->relief));
    return wf_bytes_append(&mesh->faces.terrains, self.at, header[FACES]) ? WF_OK : wf_fail_memory(error);
}
