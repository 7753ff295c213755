/* Wavefront OBJ: vertices, faces, and the names of the groups and materials that give faces their areas. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/error.h"
#include "core/text.h"
#include "data/import/lines.h"
#include "data/import/mesh/soup.h"
#include "tables/decimal.h"
#include "tables/schema.h"

enum { MATERIAL, GROUP, OBJECT, NAMINGS }; /* the first of these that names an area decides */

typedef struct word {
    const char *text;
    size_t length;
    uint32_t line, column;
} word;

typedef struct reader {
    wf_lines lines;
    size_t at; /* in the line */
    word word;
    const wf_names *terrains;
    uint32_t areas[NAMINGS];
    word first_point, first_comma; /* numbers written with each mark */
    bool commas_are_decimal;
    wf_soup *soup;
    wf_map_problem *problem;
} reader;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t';
}

/* False at the end of the statement, which a backslash puts off to the next line. */
static bool next_word(reader *self)
{
    wf_lines *lines = &self->lines;
    for (;;) {
        while (self->at < lines->length && is_space(lines->text[self->at]))
            self->at++;
        if (self->at + 1 != lines->length || lines->text[self->at] != '\\')
            break;
        self->at = 0;
        if (!wf_lines_next(lines))
            lines->length = 0;
    }
    size_t start = self->at;
    for (; self->at < lines->length; self->at++) {
        char c = lines->text[self->at];
        if (is_space(c) || (c == '#' && self->at == start) || (c == '\\' && self->at + 1 == lines->length))
            break;
    }
    self->word = (word){lines->text + start, self->at - start, lines->number, (uint32_t)(lines->indent + start + 1)};
    return self->at > start;
}

static bool word_is(word given, const char *wanted)
{
    return given.length == strlen(wanted) && strncasecmp(given.text, wanted, given.length) == 0;
}

static wf_quoted quote(word given)
{
    return wf_quote_bytes(given.text, given.length);
}

static wf_error *at_word(const reader *self, word given)
{
    return wf_problem_at(self->problem, given.line, given.column);
}

/* As in 1,250 but not in 0,250 or 1,25. */
static bool may_part_thousands(word number, const char *comma)
{
    const char *digits = number.text + !is_digit(number.text[0]);
    return comma > digits && comma - digits <= 3 && *digits != '0' && number.text + number.length - comma == 4;
}

static wf_status note_mark(reader *self, const char *comma)
{
    word *first = comma ? &self->first_comma : &self->first_point;
    if (!first->text && (comma || memchr(self->word.text, '.', self->word.length)))
        *first = self->word;
    self->commas_are_decimal |= comma && !may_part_thousands(self->word, comma);
    if (!self->first_comma.text || !self->first_point.text)
        return WF_OK;
    return wf_fail(at_word(self, self->first_comma), WF_BAD_SOURCE,
                   "%s has a comma, but %s on line %u has a decimal point; write all numbers with points",
                   quote(self->first_comma).text, quote(self->first_point).text, self->first_point.line);
}

static wf_status read_coordinate(reader *self, double *value)
{
    const word number = self->word;
    const char *comma = memchr(number.text, ',', number.length);
    if (number.text[number.length - 1] == ',' ||
        !wf_decimal_parse(number.text, number.length, comma ? ',' : '.', value))
        return wf_fail(at_word(self, number), WF_BAD_SOURCE, "%s is not a finite number%s", quote(number).text,
                       comma ? "; put spaces alone between coordinates, and no separator between thousands" : "");
    if (fabs(*value) > WF_MAX_COORDINATE)
        return wf_fail(at_word(self, number), WF_BAD_SOURCE, "%s is out of range: a coordinate is within %g of 0",
                       quote(number).text, WF_MAX_COORDINATE);
    return note_mark(self, comma);
}

/* A weight or a colour may follow the three coordinates. */
static wf_status read_vertex(reader *self)
{
    double values[3];
    for (int axis = 0; axis < 3; axis++) {
        if (!next_word(self))
            return wf_fail(at_word(self, self->word), WF_BAD_SOURCE,
                           "a vertex needs 3 coordinates, and this one has %d", axis);
        WF_TRY(read_coordinate(self, &values[axis]));
    }
    return wf_soup_add_vertex(self->soup, (wf_point){values[0], values[1], values[2]}, &self->problem->what);
}

/* "7", "7/2", "7//3" or "7/2/3". One above 0 may name a vertex that comes later. */
static wf_status read_corner(reader *self, uint32_t *vertex)
{
    const word corner = self->word;
    const bool relative = corner.text[0] == '-';
    const size_t start = relative || corner.text[0] == '+', known = self->soup->faces.vertices.count;
    size_t at = start;
    uint64_t number = 0;
    for (; at < corner.length && is_digit(corner.text[at]); at++)
        if (number <= WF_MAX_SOUP_VERTICES)
            number = number * 10 + (uint64_t)(corner.text[at] - '0');
    if (at == start || (at < corner.length && corner.text[at] != '/'))
        return wf_fail(at_word(self, corner), WF_BAD_SOURCE, "%s is not a vertex's number", quote(corner).text);
    if (number == 0)
        return wf_fail(at_word(self, corner), WF_BAD_SOURCE, "there is no vertex 0: an OBJ counts them from 1");
    if (number > (relative ? known : WF_MAX_SOUP_VERTICES))
        return wf_fail(at_word(self, corner), WF_BAD_SOURCE, "vertex %s is out of range: %zu come before this face",
                       wf_quote_bytes(corner.text, at).text, known);
    *vertex = (uint32_t)(relative ? known - number : number - 1);
    return WF_OK;
}

static wf_status read_face(reader *self)
{
    wf_soup *soup = self->soup;
    const uint32_t line = self->lines.number;
    while (next_word(self)) {
        uint32_t vertex = 0;
        WF_TRY(read_corner(self, &vertex));
        if (!wf_array_push(&soup->faces.corners, vertex))
            return wf_fail_memory(&self->problem->what);
    }
    uint32_t area = 0;
    for (int naming = NAMINGS - 1; naming >= 0; naming--)
        area = self->areas[naming] == WF_NONE ? area : self->areas[naming];
    wf_status status = wf_soup_end_face(soup, (uint8_t)area, &self->problem->what);
    if (status != WF_OK)
        wf_problem_at(self->problem, line, 0);
    else if (!wf_array_push(&soup->lines, line))
        return wf_fail_memory(&self->problem->what);
    return status;
}

/* A terrain's name, or "area" and a number. WF_NONE for any other name. */
static uint32_t area_named(const reader *self, const char *text, size_t length)
{
    char name[WF_MAX_NAME_BYTES + 1];
    if (length >= sizeof name)
        return WF_NONE;
    memcpy(name, text, length);
    name[length] = '\0';
    uint32_t area = wf_names_find(self->terrains, name);
    if (area != WF_NONE || strncasecmp(name, "area", 4) != 0)
        return area;
    const char *digits = name + 4 + strspn(name + 4, "_- ");
    size_t count = strspn(digits, "0123456789");
    return count == 0 || count > 9 || digits[count] ? WF_NONE : (uint32_t)strtoul(digits, NULL, 10);
}

/* The rest of the line may be one name with spaces in it, or several names. */
static wf_status read_naming(reader *self, int naming)
{
    uint32_t area = WF_NONE;
    size_t length = self->lines.length - self->at;
    const char *rest = wf_trim(self->lines.text + self->at, &length);
    for (area = area_named(self, rest, length); area == WF_NONE && next_word(self);)
        area = area_named(self, self->word.text, self->word.length);
    if (area / WF_COLOUR_ID == 1)
        return wf_fail(wf_problem_at(self->problem, self->lines.number, 0), WF_BAD_SOURCE,
                       "%s names a terrain whose id is a colour, but a navmesh's areas are numbers from 0 to %d",
                       wf_quote_bytes(rest, length).text, WF_TERRAIN_IDS - 1);
    if (area != WF_NONE && area >= WF_TERRAIN_IDS)
        return wf_fail(wf_problem_at(self->problem, self->lines.number, 0), WF_BAD_SOURCE,
                       "%s names area %u, but area ids run from 0 to %d", wf_quote_bytes(rest, length).text, area,
                       WF_TERRAIN_IDS - 1);
    if (naming == OBJECT)
        self->areas[GROUP] = WF_NONE;
    self->areas[naming] = area;
    return WF_OK;
}

static void pass_over(reader *self)
{
    static const char *const harmless[] = {"vt", "vn", "vp", "s", "l", "p", "mtllib", "mg", "usemap", "maplib", "lod"};
    bool known = false;
    for (size_t i = 0; !known && i < WF_COUNT_OF(harmless); i++)
        known = word_is(self->word, harmless[i]);
    if (!known && self->problem->line == 0)
        wf_error_set(at_word(self, self->word), "lines that begin with an unknown word, such as %s, are ignored",
                     quote(self->word).text);
    if (self->lines.text[self->lines.length - 1] == '\\')
        while (next_word(self))
            continue;
}

static wf_status read_statement(reader *self)
{
    self->at = 0;
    if (!next_word(self))
        return WF_OK;
    if (word_is(self->word, "v"))
        return read_vertex(self);
    if (word_is(self->word, "f"))
        return read_face(self);
    static const char *const namings[NAMINGS] = {[MATERIAL] = "usemtl", [GROUP] = "g", [OBJECT] = "o"};
    for (int naming = 0; naming < NAMINGS; naming++)
        if (word_is(self->word, namings[naming]))
            return read_naming(self, naming);
    /* A vertex that was passed over would shift the numbers of all the later ones. */
    const word first = self->word;
    if (first.length > 1 && strchr("vf", first.text[0]) && strchr("0123456789+-.,;", first.text[1]))
        return wf_fail(at_word(self, first), WF_BAD_SOURCE, "%s must have a space after its \"%c\"", quote(first).text,
                       first.text[0]);
    pass_over(self);
    return WF_OK;
}

static wf_status check_whole(const reader *self)
{
    const wf_faces *faces = &self->soup->faces;
    if (self->first_comma.text && !self->commas_are_decimal)
        return wf_fail(at_word(self, self->first_comma), WF_BAD_SOURCE,
                       "the comma in %s may mark decimals or thousands; write all numbers with decimal points",
                       quote(self->first_comma).text);
    if (wf_face_count(faces) == 0)
        return wf_fail(wf_problem_at(self->problem, 0, 0), WF_BAD_SOURCE,
                       "the file has %zu vertices and no faces; an OBJ gives each face on a line such as \"f 1 2 3\"",
                       faces->vertices.count);
    for (uint32_t face = 0; face < wf_face_count(faces); face++)
        for (uint32_t i = faces->first.items[face]; i < faces->first.items[face + 1]; i++)
            if (faces->corners.items[i] >= faces->vertices.count)
                return wf_fail(wf_problem_at(self->problem, self->soup->lines.items[face], 0), WF_BAD_SOURCE,
                               "vertex %u is out of range: the file has %zu", faces->corners.items[i] + 1,
                               faces->vertices.count);
    return WF_OK;
}

wf_status wf_read_obj(const wf_bytes *file, const wf_names *terrains, wf_soup *soup, wf_map_problem *problem)
{
    if (file->count > 0 && memchr(file->items, 0, file->count))
        return wf_fail(&problem->what, WF_BAD_SOURCE,
                       "the file holds NUL bytes, so it is binary, damaged or in UTF-16; a mesh must be UTF-8 text");
    reader self = {.lines = wf_lines_begin(file),
                   .terrains = terrains,
                   .areas = {WF_NONE, WF_NONE, WF_NONE},
                   .soup = soup,
                   .problem = problem};
    while (wf_lines_next(&self.lines))
        WF_TRY(read_statement(&self));
    return check_whole(&self);
}
