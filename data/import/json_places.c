#include "data/import/json_places.h"

#include <string.h>

typedef struct wf_json_place {
    uintptr_t part;
    uint32_t line, column;
} place;

/* The parser keeps members in the text's order, so a walk of the tree meets the text's tokens one by one. */
typedef struct scanner {
    wf_json_places *places;
    const char *at, *end;
    uint32_t line, column;
} scanner;

static void advance(scanner *self)
{
    if (self->at == self->end)
        return;
    const unsigned char byte = (unsigned char)*self->at++;
    self->line += byte == '\n';
    self->column = byte == '\n' ? 1 : self->column + ((byte & 0xC0) != 0x80);
}

static bool is_at(const scanner *self, const char *any)
{
    return self->at < self->end && strchr(any, *self->at);
}

static bool take_token(scanner *self, const void *part)
{
    static const char *const between = " \t\r\n,:]}";
    while (is_at(self, between))
        advance(self);
    const place found = {(uintptr_t)part, self->line, self->column};
    const bool quoted = is_at(self, "\""), opening = is_at(self, "[{");
    advance(self);
    for (; !opening && self->at < self->end && !is_at(self, quoted ? "\"" : between); advance(self))
        if (*self->at == '\\')
            advance(self);
    if (quoted)
        advance(self);
    return wf_array_push(self->places, found);
}

/* The parser has limited the depth. */
static bool walk(scanner *self, json_t *value) /* NOLINT(misc-no-recursion) */
{
    bool fits = take_token(self, value);
    for (size_t i = 0; fits && i < json_array_size(value); i++)
        fits = walk(self, json_array_get(value, i));
    for (void *at = json_object_iter(value); fits && at; at = json_object_iter_next(value, at))
        fits = take_token(self, json_object_iter_key(at)) && walk(self, json_object_iter_value(at));
    return fits;
}

static int by_part(const void *left, const void *right)
{
    const place *a = left, *b = right;
    return (a->part > b->part) - (a->part < b->part);
}

bool wf_json_places_find(wf_json_places *places, const char *text, size_t length, json_t *root)
{
    if (!walk(&(scanner){places, text, text + length, 1, 1}, root))
        return false;
    qsort(places->items, places->count, sizeof *places->items, by_part);
    return true;
}

wf_where wf_json_where(const wf_json_places *places, const char *file, const void *part)
{
    const place *found =
        bsearch(&(place){.part = (uintptr_t)part}, places->items, places->count, sizeof *found, by_part);
    return found ? (wf_where){file, found->line, found->column, NULL} : wf_whole_file(file);
}
