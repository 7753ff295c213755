#include "data/import/tiled/tilesets.h"

#include <stdio.h>
#include <string.h>

#include "core/text.h"

#define FLIPPED_ACROSS 0x80000000U
#define FLIPPED_DOWN 0x40000000U
#define FLIPPED_DIAGONALLY 0x20000000U
#define TILE_NUMBER 0x0FFFFFFFU

typedef struct tileset {
    wf_tiled_tile usual, *tiles; /* by id */
    size_t count;
} tileset;

typedef struct wf_tiled_range {
    uint32_t first;
    const tileset *set;
} tile_range;

/* Each is read once for a map. */
typedef struct wf_tiled_file {
    const wf_tiled_node *root;
    const tileset *set;       /* of a tileset */
    wf_tiled_palette palette; /* of a template */
} named_file;

wf_tiled_footing wf_tiled_footing_of(wf_tiled_reading *reading, const wf_tiled_node *node, wf_tiled_footing otherwise)
{
    static const char *const solid = "collides collide collision collidable blocked solid", *const open =
                                                                                                "walkable passable";
    if (wf_tiled_property(node, solid))
        return wf_tiled_flag(reading, node, solid, false) ? WF_TILED_SOLID : WF_TILED_OPEN;
    if (wf_tiled_property(node, open))
        return wf_tiled_flag(reading, node, open, false) ? WF_TILED_OPEN : WF_TILED_SOLID;
    return otherwise;
}

/* A file names others from its own folder. An absolute path stays as it is, for the shelf to refuse. */
static const char *path_from(wf_tiled_reading *reading, const wf_tiled_node *at, const char *named)
{
    const char *own = at->file ? at->file : reading->shelf->map_path, *slash = strrchr(own, '/');
    const bool absolute = named[0] == '/' || named[0] == '\\' || (named[0] && named[1] == ':');
    const size_t kept = slash && !absolute ? (size_t)(slash + 1 - own) : 0, size = kept + strlen(named) + 1;
    char *path = wf_tiled_spend(reading, at, size) ? wf_tiled_take(reading, size) : NULL;
    if (path)
        (void)snprintf(path, size, "%.*s%s", (int)kept, own, named);
    for (char *back = path; back && (back = strchr(back, '\\'));)
        *back = '/';
    return path;
}

static named_file *fetch_file(wf_tiled_reading *reading, const wf_tiled_node *at, const char *path)
{
    wf_bytes bytes = {0};
    wf_error why;
    const wf_status status = reading->shelf->fetch(reading->shelf->context, path, &bytes, &why);
    named_file *file = status == WF_OK ? wf_tiled_take(reading, sizeof *file) : NULL;
    if (file)
        file->root = wf_tiled_parse(reading, &bytes, path);
    else if (status == WF_NO_MEMORY)
        wf_tiled_no_memory(reading);
    else if (status != WF_OK)
        wf_tiled_fail(reading, at, "%s", why.message);
    wf_array_free(&bytes);
    if (!file || !file->root)
        return NULL;
    if (wf_names_add(&reading->paths, path, (uint32_t)reading->files.count) && wf_array_push(&reading->files, file))
        return file;
    wf_tiled_no_memory(reading);
    return NULL;
}

/* NULL after failing. */
static named_file *open_named(wf_tiled_reading *reading, const wf_tiled_node *at, const char *named, const char *tag)
{
    const char *path = path_from(reading, at, named);
    if (!path)
        return NULL;
    const uint32_t known = wf_names_find(&reading->paths, path);
    if (known == WF_NONE && reading->files.count >= WF_TILED_MAX_FILES) {
        wf_tiled_fail(reading, at, "a map may name at most %d tilesets and templates", WF_TILED_MAX_FILES);
        return NULL;
    }
    named_file *file = known == WF_NONE ? fetch_file(reading, at, path) : reading->files.items[known];
    if (!file || wf_tiled_is(file->root, tag))
        return file;
    wf_tiled_fail(reading, at, "%s is not a %s", wf_quote(path).text, tag);
    return NULL;
}

static void read_tile(wf_tiled_reading *reading, const wf_tiled_node *node, wf_tiled_tile *tile)
{
    const wf_tiled_node *image = wf_tiled_child(node, "image"), *shapes = wf_tiled_child(node, "objectgroup");
    tile->node = node;
    tile->id = (uint32_t)wf_tiled_whole(reading, node, "id", 0);
    tile->footing = wf_tiled_footing_of(reading, node, tile->footing);
    tile->size.x = wf_tiled_number(reading, image ? image : node, image ? "width" : "imagewidth", tile->size.x);
    tile->size.y = wf_tiled_number(reading, image ? image : node, image ? "height" : "imageheight", tile->size.y);
    tile->size.x = wf_tiled_number(reading, node, "width", tile->size.x);
    tile->size.y = wf_tiled_number(reading, node, "height", tile->size.y);
    for (const wf_tiled_node *each = shapes ? shapes->first : NULL; each; each = each->next) {
        if (!wf_tiled_is(each, "object") || wf_tiled_footing_of(reading, each, WF_TILED_SOLID) != WF_TILED_SOLID)
            continue;
        wf_tiled_shape *shape = wf_tiled_shape_of(reading, each);
        if (!shape)
            return;
        shape->next = tile->shapes;
        tile->shapes = shape;
    }
    if (tile->shapes && !(tile->size.x >= 1 && tile->size.y >= 1))
        wf_tiled_fail(reading, node, "the tile has collision shapes, but no size");
}

static wf_tiled_pair anchor_named(const char *name)
{
    if (!*name || strcmp(name, "unspecified") == 0)
        name = "bottomleft";
    const double x = strstr(name, "left") ? 0 : strstr(name, "right") ? 1 : 0.5;
    return (wf_tiled_pair){x, strstr(name, "top") ? 0 : strstr(name, "bottom") ? 1 : 0.5};
}

static size_t count_children(const wf_tiled_node *node, const char *tag)
{
    size_t count = 0;
    for (const wf_tiled_node *child = node->first; child; child = child->next)
        count += wf_tiled_is(child, tag);
    return count;
}

static int by_tile_id(const void *left, const void *right)
{
    const wf_tiled_tile *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

static const tileset *read_tileset(wf_tiled_reading *reading, const wf_tiled_node *node)
{
    tileset *set = wf_tiled_take(reading, sizeof *set);
    if (!set || !(set->tiles = wf_tiled_take(reading, (count_children(node, "tile") + 1) * sizeof *set->tiles)))
        return NULL;
    const wf_tiled_node *offset = wf_tiled_child(node, "tileoffset");
    set->usual = (wf_tiled_tile){
        .footing = wf_tiled_footing_of(reading, node, WF_TILED_UNSAID),
        .size = {wf_tiled_number(reading, node, "tilewidth", 0), wf_tiled_number(reading, node, "tileheight", 0)},
        .anchor = anchor_named(wf_tiled_text(node, "objectalignment")),
        .fits_grid = strcmp(wf_tiled_text(node, "tilerendersize"), "grid") == 0};
    if (offset)
        set->usual.offset =
            (wf_tiled_pair){wf_tiled_number(reading, offset, "x", 0), wf_tiled_number(reading, offset, "y", 0)};
    for (const wf_tiled_node *child = node->first; child; child = child->next)
        if (wf_tiled_is(child, "tile")) {
            set->tiles[set->count] = set->usual;
            read_tile(reading, child, &set->tiles[set->count++]);
        }
    qsort(set->tiles, set->count, sizeof *set->tiles, by_tile_id);
    return reading->status == WF_OK ? set : NULL;
}

static const tileset *find_tileset(wf_tiled_reading *reading, const wf_tiled_node *node)
{
    const char *source = wf_tiled_text(node, "source");
    if (!*source)
        return read_tileset(reading, node);
    named_file *file = open_named(reading, node, source, "tileset");
    if (file && !file->set)
        file->set = read_tileset(reading, file->root);
    return file ? file->set : NULL;
}

static int by_first_number(const void *left, const void *right)
{
    const tile_range *a = left, *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

bool wf_tiled_read_palette(wf_tiled_reading *reading, const wf_tiled_node *owner, wf_tiled_palette *palette)
{
    *palette =
        (wf_tiled_palette){wf_tiled_take(reading, (count_children(owner, "tileset") + 1) * sizeof(tile_range)), 0};
    if (!palette->ranges)
        return false;
    for (const wf_tiled_node *child = owner->first; child && reading->status == WF_OK; child = child->next)
        if (wf_tiled_is(child, "tileset")) {
            const uint32_t first = (uint32_t)wf_tiled_whole(reading, child, "firstgid", 1);
            palette->ranges[palette->count++] = (tile_range){first, find_tileset(reading, child)};
        }
    qsort(palette->ranges, palette->count, sizeof *palette->ranges, by_first_number);
    return reading->status == WF_OK;
}

const wf_tiled_tile *wf_tiled_tile_of(const wf_tiled_palette *palette, uint32_t gid)
{
    static const wf_tiled_tile stray = {.anchor = {0, 1}};
    size_t low = 0;
    for (size_t high = palette->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (palette->ranges[middle].first <= (gid & TILE_NUMBER))
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return &stray;
    const tile_range *range = &palette->ranges[low - 1];
    const wf_tiled_tile key = {.id = (gid & TILE_NUMBER) - range->first};
    const wf_tiled_tile *found = bsearch(&key, range->set->tiles, range->set->count, sizeof key, by_tile_id);
    return found ? found : &range->set->usual;
}

wf_tiled_frame wf_tiled_flips(uint32_t gid)
{
    wf_tiled_frame frame = gid & FLIPPED_DIAGONALLY ? (wf_tiled_frame){{0, 0}, {0, 1}, {1, 0}} : wf_tiled_shift(0, 0);
    if (gid & FLIPPED_ACROSS)
        frame = wf_tiled_within((wf_tiled_frame){{1, 0}, {-1, 0}, {0, 1}}, frame);
    if (gid & FLIPPED_DOWN)
        frame = wf_tiled_within((wf_tiled_frame){{0, 1}, {1, 0}, {0, -1}}, frame);
    return frame;
}

bool wf_tiled_inherit(wf_tiled_reading *reading, wf_tiled_node *object, const wf_tiled_palette **palette)
{
    const char *named = wf_tiled_text(object, "template");
    if (!*named)
        return true;
    named_file *file = open_named(reading, object, named, "template");
    if (!file || (!file->palette.ranges && !wf_tiled_read_palette(reading, file->root, &file->palette)))
        return false;
    if (!*wf_tiled_text(object, "gid"))
        *palette = &file->palette;
    object->base = wf_tiled_child(file->root, "object");
    return object->base || wf_tiled_fail(reading, file->root, "the template has no object");
}
