/* Moving AI grids: the lines "type", "height", "width" and "map", then a character for each cell. */
#include <string.h>
#include <strings.h>

#include "core/error.h"
#include "core/text.h"
#include "data/import/formats.h"
#include "data/store/schema.h"

typedef struct lines {
    const char *next, *end;
    const char *text; /* the line in hand, trimmed */
    size_t length, indent;
    uint32_t number;
} lines;

/* Skips empty lines. */
static bool next_line(lines *self)
{
    while (self->next < self->end) {
        const char *start = self->next, *stop = start;
        while (stop < self->end && *stop != '\n' && *stop != '\r')
            stop++;
        self->next = stop + (stop < self->end) + (self->end - stop >= 2 && stop[0] == '\r' && stop[1] == '\n');
        self->number++;
        self->length = (size_t)(stop - start);
        self->text = wf_trim(start, &self->length);
        self->indent = (size_t)(self->text - start);
        if (self->length > 0)
            return true;
    }
    return false;
}

static bool begins(const lines *self, const char *word)
{
    return self->length >= strlen(word) && strncasecmp(self->text, word, strlen(word)) == 0;
}

/* Returns the problem's message, to be written. */
static wf_error *point_at(wf_map_problem *problem, uint32_t line, size_t column)
{
    problem->line = line;
    problem->column = (uint32_t)column;
    return &problem->what;
}

static wf_status read_side(const lines *self, const char *word, uint64_t *side, wf_map_problem *problem)
{
    enum { MOST_DIGITS = 18 };
    size_t length = self->length - strlen(word);
    const char *digits = wf_trim(self->text + strlen(word), &length);
    *side = 0;
    size_t at = 0;
    for (; at < length && at < MOST_DIGITS && digits[at] >= '0' && digits[at] <= '9'; at++)
        *side = *side * 10 + (uint64_t)(digits[at] - '0');
    if (at == length && *side > 0)
        return WF_OK;
    return wf_fail(point_at(problem, self->number, 0), WF_BAD_SOURCE, "the %s must be a whole number above 0, not %s",
                   word, wf_quote_bytes(digits, length).text);
}

static wf_status read_head(lines *self, uint64_t *width, uint64_t *height, wf_map_problem *problem)
{
    while (next_line(self)) {
        if (begins(self, "width"))
            WF_TRY(read_side(self, "width", width, problem));
        else if (begins(self, "height"))
            WF_TRY(read_side(self, "height", height, problem));
        else if (begins(self, "map") && self->length == strlen("map") && *width && *height)
            return WF_OK;
        else if (!begins(self, "type"))
            break;
    }
    return wf_fail(point_at(problem, self->number, 0), WF_BAD_SOURCE,
                   "a Moving AI map is UTF-8 text that begins with the lines \"type octile\", \"height H\", "
                   "\"width W\" and \"map\"");
}

static wf_status read_row(const lines *self, size_t width, uint8_t *row, wf_map_problem *problem)
{
    for (size_t x = 0; x < self->length && x < width; x++) {
        unsigned char cell = (unsigned char)self->text[x];
        if (cell == '.' || cell == 'G' || cell == 'S')
            wf_map_set_floor(row, x);
        else if (cell <= ' ' || cell > '~')
            return wf_fail(point_at(problem, self->number, self->indent + x + 1), WF_BAD_SOURCE,
                           "%s is not a cell; use \".\" for floor and \"@\" for a wall",
                           wf_quote_bytes(self->text + x, 1).text);
        else if (cell != '@' && cell != 'T' && !strchr("OW#", cell) && problem->line == 0)
            wf_error_set(point_at(problem, self->number, self->indent + x + 1),
                         "unknown characters such as \"%c\" count as blocked; floor is \".\", \"G\" or \"S\"", cell);
    }
    if (self->length == width)
        return WF_OK;
    return wf_fail(point_at(problem, self->number, self->indent + (self->length < width ? self->length : width) + 1),
                   WF_BAD_SOURCE, "the row has %zu cells, but the map's width is %zu", self->length, width);
}

wf_status wf_read_moving_ai(const wf_bytes *file, wf_map *map, wf_map_problem *problem)
{
    lines self = {.next = (const char *)file->items, .end = (const char *)file->items + file->count};
    if (file->count >= 3 && memcmp(self.next, "\xEF\xBB\xBF", 3) == 0)
        self.next += 3;
    uint64_t width = 0, height = 0;
    WF_TRY(read_head(&self, &width, &height, problem));
    WF_TRY(wf_map_begin_grid(map, width, height, &problem->what));
    for (uint32_t y = 0; y < height; y++) {
        if (!next_line(&self))
            return wf_fail(point_at(problem, self.number, 0), WF_BAD_SOURCE, "the map ends after %u of its %u rows", y,
                           (uint32_t)height);
        WF_TRY(read_row(&self, (size_t)width, wf_map_grid_row(map, y), problem));
    }
    if (next_line(&self))
        return wf_fail(point_at(problem, self.number, 0), WF_BAD_SOURCE, "the map has more rows than its height of %u",
                       (uint32_t)height);
    return WF_OK;
}
