#include "data/import/tiled/document.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "data/import/lines.h"
#include "data/import/xml.h"

bool wf_tiled_fail(wf_tiled_reading *reading, const wf_tiled_node *at, const char *format, ...)
{
    if (reading->status != WF_OK)
        return false;
    wf_error said;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(said.message, sizeof said.message, format, arguments);
    va_end(arguments);
    reading->status = wf_fail(wf_problem_at(reading->problem, at->line, 0), WF_BAD_SOURCE, "%s", said.message);
    if (at->file && !(reading->extras->faulty_file = wf_arena_text(&reading->extras->text, at->file, strlen(at->file))))
        reading->status = WF_NO_MEMORY;
    return false;
}

bool wf_tiled_no_memory(wf_tiled_reading *reading)
{
    reading->status = wf_fail_memory(&reading->problem->what);
    return false;
}

bool wf_tiled_spend(wf_tiled_reading *reading, const wf_tiled_node *at, size_t work)
{
    reading->work += work;
    if (reading->work > WF_TILED_MAX_WORK)
        return wf_tiled_fail(reading, at, "the map's layers and shapes cover more than the limit of %d tiles in all",
                             WF_TILED_MAX_WORK);
    return reading->status == WF_OK;
}

void *wf_tiled_take(wf_tiled_reading *reading, size_t size)
{
    void *memory = wf_arena_take(&reading->arena, size);
    if (!memory)
        wf_tiled_no_memory(reading);
    return memory;
}

static const char *keep_bytes(wf_tiled_reading *reading, const void *text, size_t length)
{
    const char *kept = length ? wf_arena_text(&reading->arena, text, length) : "";
    if (!kept)
        wf_tiled_no_memory(reading);
    return kept;
}

static bool count_part(wf_tiled_reading *reading, const wf_tiled_node *at)
{
    return ++reading->nodes <= WF_TILED_MAX_NODES ||
           wf_tiled_fail(reading, at, "the map has more than the limit of %d elements and attributes",
                         WF_TILED_MAX_NODES);
}

wf_tiled_node *wf_tiled_add_node(wf_tiled_reading *reading, wf_tiled_node *parent, const char *tag, const char *file,
                                 uint32_t line)
{
    wf_tiled_node *node = wf_tiled_take(reading, sizeof *node);
    const char *kept = keep_bytes(reading, tag, strlen(tag));
    if (!node || !kept)
        return NULL;
    *node = (wf_tiled_node){.tag = kept, .text = "", .file = file, .line = line, .parent = parent};
    if (parent) {
        *(parent->last ? &parent->last->next : &parent->first) = node;
        parent->last = node;
    }
    return count_part(reading, node) ? node : NULL;
}

bool wf_tiled_set(wf_tiled_reading *reading, wf_tiled_node *node, const char *name, const char *value)
{
    wf_tiled_attribute *attribute = wf_tiled_take(reading, sizeof *attribute);
    const char *kept_name = keep_bytes(reading, name, strlen(name));
    const char *kept_value = keep_bytes(reading, value, strlen(value));
    if (!attribute || !kept_name || !kept_value)
        return false;
    *attribute = (wf_tiled_attribute){kept_name, kept_value, node->attributes};
    node->attributes = attribute;
    return count_part(reading, node);
}

bool wf_tiled_set_text(wf_tiled_reading *reading, wf_tiled_node *node, const wf_bytes *text)
{
    const char *kept = keep_bytes(reading, text->items, text->count);
    node->text = kept ? kept : "";
    return kept != NULL;
}

typedef struct tree_builder {
    wf_tiled_reading *reading;
    const char *file;
    wf_tiled_node *root, *open;
    wf_bytes text;       /* since the last node began or ended */
    uint32_t tile_depth; /* of elements open in a layer's <tile>, itself included */
    bool has_tiles;
} tree_builder;

/* A layer may have millions of <tile> elements, so they get no nodes. */
static wf_status append_tile(tree_builder *self, const wf_xml_element *element)
{
    const char *gid = wf_xml_attribute(element, "gid");
    gid = gid ? gid : "0";
    self->tile_depth = 1;
    self->has_tiles = true;
    if (!wf_bytes_append(&self->text, gid, strlen(gid)) || !wf_bytes_append(&self->text, ",", 1))
        wf_tiled_no_memory(self->reading);
    return self->reading->status;
}

static wf_status open_node(void *context, const wf_xml_element *element, wf_error *error)
{
    (void)error;
    tree_builder *self = context;
    if (self->tile_depth > 0) {
        self->tile_depth++;
        return WF_OK;
    }
    if (self->open && strcmp(element->name, "tile") == 0 &&
        (wf_tiled_is(self->open, "data") || wf_tiled_is(self->open, "chunk")))
        return append_tile(self, element);
    self->text.count = 0;
    self->has_tiles = false;
    self->open = wf_tiled_add_node(self->reading, self->open, element->name, self->file, element->line);
    if (!self->root)
        self->root = self->open;
    for (const char *const *pair = element->attributes; self->reading->status == WF_OK && *pair; pair += 2)
        wf_tiled_set(self->reading, self->open, pair[0], pair[1]);
    return self->reading->status;
}

static wf_status close_node(void *context, const wf_xml_element *element, wf_error *error)
{
    (void)element, (void)error;
    tree_builder *self = context;
    if (self->reading->status != WF_OK)
        return self->reading->status;
    if (self->tile_depth > 0) {
        self->tile_depth--;
        return WF_OK;
    }
    wf_tiled_set_text(self->reading, self->open, &self->text);
    self->text.count = 0;
    self->has_tiles = false;
    self->open = self->open->parent;
    return self->reading->status;
}

static wf_status gather_text(void *context, const char *piece, size_t length, wf_error *error)
{
    (void)error;
    tree_builder *self = context;
    if (!self->has_tiles && !wf_bytes_append(&self->text, piece, length))
        wf_tiled_no_memory(self->reading);
    return self->reading->status;
}

static wf_tiled_node *parse_xml(wf_tiled_reading *reading, const wf_bytes *bytes, const char *file)
{
    tree_builder builder = {.reading = reading, .file = file};
    wf_tiled_node stop = {.file = file};
    wf_error why = {""};
    const wf_status status = wf_xml_read(
        bytes->items, bytes->count, &(wf_xml_reader){open_node, close_node, gather_text, &builder}, &stop.line, &why);
    wf_array_free(&builder.text);
    if (status == WF_NO_MEMORY)
        wf_tiled_no_memory(reading);
    else if (status != WF_OK)
        wf_tiled_fail(reading, &stop, "%s", why.message);
    return status == WF_OK ? builder.root : NULL;
}

wf_tiled_node *wf_tiled_parse(wf_tiled_reading *reading, const wf_bytes *bytes, const char *file)
{
    const wf_tiled_node whole = {.file = file};
    reading->bytes += bytes->count;
    if (bytes->count == 0)
        wf_tiled_fail(reading, &whole, "the file is empty");
    else if (bytes->count > WF_TILED_MAX_FILE_BYTES)
        wf_tiled_fail(reading, &whole, "a Tiled file may take at most %d MiB; save it with compressed layers",
                      WF_TILED_MAX_FILE_BYTES >> 20);
    else if (reading->bytes > WF_TILED_MAX_BYTES)
        wf_tiled_fail(reading, &whole, "a map, its tilesets and its templates may take at most %d MiB together",
                      WF_TILED_MAX_BYTES >> 20);
    if (reading->status != WF_OK)
        return NULL;
    const wf_lines text = wf_lines_begin(bytes);
    const char *first = text.next;
    while (first < text.end && (unsigned char)*first <= ' ')
        first++;
    return first < text.end && *first == '{'
               ? wf_tiled_parse_json(reading, text.next, (size_t)(text.end - text.next), file)
               : parse_xml(reading, bytes, file);
}
