/* Moving AI grids: the lines "type", "height", "width" and "map", then a character for each cell. */
#include <string.h>
#include <strings.h>

#include "core/error.h"
#include "core/text.h"
#include "data/import/formats.h"
#include "data/import/lines.h"
#include "tables/schema.h"

static bool begins(const wf_lines *self, const char *word)
{
    return self->length >= strlen(word) && strncasecmp(self->text, word, strlen(word)) == 0;
}

static wf_status read_side(const wf_lines *self, const char *word, uint64_t *side, wf_map_problem *problem)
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
    return wf_fail(wf_problem_at(problem, self->number, 0), WF_BAD_SOURCE,
                   "the %s must be a whole number above 0, not %s", word, wf_quote_bytes(digits, length).text);
}

static wf_status read_head(wf_lines *self, uint64_t *width, uint64_t *height, wf_map_problem *problem)
{
    while (wf_lines_next(self)) {
        if (begins(self, "width"))
            WF_TRY(read_side(self, "width", width, problem));
        else if (begins(self, "height"))
            WF_TRY(read_side(self, "height", height, problem));
        else if (begins(self, "map") && self->length == strlen("map") && *width && *height)
            return WF_OK;
        else if (!begins(self, "type"))
            break;
    }
    return wf_fail(wf_problem_at(problem, self->number, 0), WF_BAD_SOURCE,
                   "a Moving AI map is UTF-8 text that begins with the lines \"type octile\", \"height H\", "
                   "\"width W\" and \"map\"");
}

static wf_status read_row(const wf_lines *self, size_t width, uint8_t *row, wf_map_problem *problem)
{
    for (size_t x = 0; x < self->length && x < width; x++) {
        unsigned char cell = (unsigned char)self->text[x];
        if (cell == '.' || cell == 'G' || cell == 'S')
            wf_map_set_cell(row, x);
        else if (cell <= ' ' || cell > '~')
            return wf_fail(wf_problem_at(problem, self->number, self->indent + x + 1), WF_BAD_SOURCE,
                           "%s is not a cell; use \".\" for floor and \"@\" for a wall",
                           wf_quote_bytes(self->text + x, 1).text);
        else if (cell != '@' && cell != 'T' && !strchr("OW#", cell) && problem->line == 0)
            wf_error_set(wf_problem_at(problem, self->number, self->indent + x + 1),
                         "unknown characters such as \"%c\" count as blocked; floor is \".\", \"G\" or \"S\"", cell);
    }
    if (self->length == width)
        return WF_OK;
    return wf_fail(
        wf_problem_at(problem, self->number, self->indent + (self->length < width ? self->length : width) + 1),
        WF_BAD_SOURCE, "the row has %zu cells, but the map's width is %zu", self->length, width);
}

wf_status wf_read_moving_ai(const wf_bytes *file, wf_map *map, wf_map_problem *problem)
{
    wf_lines self = wf_lines_begin(file);
    uint64_t width = 0, height = 0;
    WF_TRY(read_head(&self, &width, &height, problem));
    WF_TRY(wf_map_begin_grid(map, width, height, &problem->what));
    for (uint32_t y = 0; y < height; y++) {
        if (!wf_lines_next(&self))
            return wf_fail(wf_problem_at(problem, self.number, 0), WF_BAD_SOURCE,
                           "the map ends after %u of its %u rows", y, (uint32_t)height);
        WF_TRY(read_row(&self, (size_t)width, wf_map_grid_row(map, y), problem));
    }
    if (wf_lines_next(&self))
        return wf_fail(wf_problem_at(problem, self.number, 0), WF_BAD_SOURCE,
                       "the map has more rows than its height of %u", (uint32_t)height);
    return WF_OK;
}
