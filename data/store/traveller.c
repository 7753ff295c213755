#include "data/store/traveller.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/error.h"
#include "core/text.h"
#include "hierarchy/world/profile.h"
#include "navmesh/navmesh.h"

#define HUGE_NUMBER 1e308
#define ANY_WORD WF_TABLE_COUNT /* as a table: the name need not be one that the world knows */

/* A part of the JSON; `value` is NULL if it is absent or null. */
typedef struct part {
    wf_traveller_reader *reader;
    json_t *value;
    const char *key; /* its own, or its list's */
    const void *at;
} part;

static void complain(part self, const char *format, ...) WF_PRINTF(2, 3);
static void complain(part self, const char *format, ...)
{
    wf_error problem;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem.message, sizeof problem.message, format, arguments);
    va_end(arguments);
    self.reader->complain(self.reader->context, self.at, problem.message);
}

static bool expect(part self, bool met, const char *what)
{
    if (!met)
        complain(self, "%s must be %s", wf_quote(self.key).text, what);
    return met;
}

static void *take(part self, size_t count, size_t size)
{
    void *memory = wf_arena_take(self.reader->arena, (count + 1) * size);
    self.reader->out_of_memory |= !memory;
    return memory;
}

static part member_at(part object, void *iterator)
{
    json_t *value = json_object_iter_value(iterator);
    const char *key = json_object_iter_key(iterator);
    return (part){object.reader, json_is_null(value) ? NULL : value, key, key};
}

static part member(part object, const char *key)
{
    void *iterator = json_object_iter_at(object.value, key);
    return iterator ? member_at(object, iterator) : (part){object.reader, NULL, key, object.at};
}

/* Every true, false and null has the same address, so its list stands for it. */
static part item(part list, size_t index)
{
    json_t *value = json_array_get(list.value, index);
    return (part){list.reader, value, list.key, json_is_boolean(value) || json_is_null(value) ? list.at : value};
}

static void check_keys(part object, const char *const *known)
{
    for (void *at = json_object_iter(object.value); at; at = json_object_iter_next(object.value, at)) {
        const part found = member_at(object, at);
        const char *const *key = known;
        wf_suggester suggester;
        wf_suggest_begin(&suggester, found.key);
        for (; *key && strcmp(*key, found.key) != 0; key++)
            wf_suggest_offer(&suggester, *key);
        if (!*key)
            complain(found, "unknown key %s%s", wf_quote(found.key).text, wf_suggest_hint(&suggester).text);
    }
}

static double read_number(part self, double least, double most, double otherwise)
{
    if (!self.value || !expect(self, json_is_number(self.value), "a number"))
        return otherwise;
    const double value = json_number_value(self.value);
    if (value >= least && value <= most)
        return value;
    if (value < least && most == HUGE_NUMBER)
        complain(self, "%s must be %g or more, not %.15g", wf_quote(self.key).text, least, value);
    else
        complain(self, "%s must be from %.15g to %.15g, not %.15g", wf_quote(self.key).text, least, most, value);
    return otherwise;
}

static const char *keep_name(part self, const char *text, wf_table_id table)
{
    wf_traveller_reader *reader = self.reader;
    wf_traveller_row kept = {0};
    wf_error problem;
    const wf_status status =
        wf_field_set_text(wf_schemas[WF_TRAVELLERS].fields, &kept, text, strlen(text), reader->arena, &problem);
    reader->out_of_memory |= status == WF_NO_MEMORY;
    if (status != WF_OK)
        complain(self, "%s", problem.message);
    else if (table != ANY_WORD && reader->refer)
        reader->refer(reader->context, self.at, table, text);
    return kept.name;
}

static const char *read_name(part self, wf_table_id table)
{
    return self.value && expect(self, json_is_string(self.value), "a name in quotes")
               ? keep_name(self, json_string_value(self.value), table)
               : NULL;
}

static wf_name_list read_names(part list, wf_table_id table)
{
    if (!list.value || !expect(list, json_is_array(list.value), "a list of names"))
        return (wf_name_list){0};
    const size_t count = json_array_size(list.value);
    const char **names = (const char **)take(list, count, sizeof *names);
    for (size_t i = 0; names && i < count; i++) {
        const part found = item(list, i);
        const char *text = json_string_value(found.value);
        if (text)
            names[i] = keep_name(found, text, table);
        else
            expect(found, false, "a list of names");
    }
    return (wf_name_list){names, count};
}

/* Where numbers may be negative they are attributes, which may be true or false too. A terrain may be null. */
static wf_value_list read_values(part object, wf_table_id table, double least, double most)
{
    if (!object.value || !expect(object, json_is_object(object.value), "an object of names and numbers"))
        return (wf_value_list){0};
    wf_named_value *values = take(object, json_object_size(object.value), sizeof *values);
    const char *what = least < 0              ? "a number, true or false"
                       : table == WF_TERRAINS ? "a number, or null for impassable"
                                              : "a number";
    size_t count = 0;
    for (void *at = json_object_iter(object.value); values && at; at = json_object_iter_next(object.value, at)) {
        const part found = member_at(object, at);
        const bool flag = least < 0 && json_is_boolean(found.value);
        if (table == WF_TERRAINS && !found.value)
            values[count++] = (wf_named_value){keep_name(found, found.key, table), INFINITY};
        else if (expect(found, flag || json_is_number(found.value), what))
            values[count++] = (wf_named_value){keep_name(found, found.key, table),
                                               flag ? json_is_true(found.value) : read_number(found, least, most, 0)};
    }
    return (wf_value_list){values, count};
}

static uint32_t read_point(part list, wf_point *point)
{
    const size_t count = json_array_size(list.value);
    double values[3] = {0};
    bool sound = count == 2 || count == 3;
    for (size_t i = 0; sound && i < count; i++) {
        const json_t *value = item(list, i).value;
        values[i] = json_number_value(value);
        sound = json_is_number(value) && fabs(values[i]) <= WF_MAX_COORDINATE;
    }
    *point = (wf_point){values[0], values[1], values[2]};
    return expect(list, sound, "a list of two or three coordinates") ? (uint32_t)count : 0;
}

static wf_position read_position(part self)
{
    static const char *const keys[] = {"zone", "at", NULL};
    wf_position position = {0};
    if (json_is_string(self.value))
        return (wf_position){.name = read_name(self, WF_PLACES)};
    if (!expect(self, json_is_object(self.value), "a place's name, or an object with \"zone\" and \"at\""))
        return position;
    check_keys(self, keys);
    if (expect(member(self, "zone"), member(self, "zone").value, "given"))
        position.name = read_name(member(self, "zone"), WF_ZONES);
    position.axes = read_point(member(self, "at"), &position.at);
    if (position.name && position.axes && self.reader->land)
        self.reader->land(self.reader->context, member(self, "at").at, &position);
    return position;
}

static wf_cast read_cast(part self)
{
    static const char *const keys[] = {"name", "kind", "to", "cost", "price", NULL};
    wf_cast cast = WF_CAST_INIT;
    if (!expect(self, json_is_object(self.value), "a list of objects"))
        return cast;
    check_keys(self, keys);
    if (!member(self, "name").value)
        complain(self, "a cast needs a \"name\"");
    cast.name = read_name(member(self, "name"), ANY_WORD);
    cast.kind = read_name(member(self, "kind"), ANY_WORD);
    cast.to = read_position(member(self, "to"));
    cast.cost = read_number(member(self, "cost"), 0, WF_MAX_LINK_COST, 0);
    const double price = read_number(member(self, "price"), 0, (double)WF_MAX_LINK_PRICE, 0);
    expect(member(self, "price"), price == floor(price), "a whole number");
    cast.price = (int64_t)price;
    return cast;
}

static wf_cast_list read_casts(part list)
{
    if (!list.value || !expect(list, json_is_array(list.value), "a list of objects"))
        return (wf_cast_list){0};
    const size_t count = json_array_size(list.value);
    if (count > WF_MAX_OWN_CASTS) {
        complain(list, "a traveller may have at most %u casts", WF_MAX_OWN_CASTS);
        return (wf_cast_list){0};
    }
    wf_cast *casts = take(list, count, sizeof *casts);
    for (size_t i = 0; casts && i < count; i++) {
        casts[i] = read_cast(item(list, i));
        for (size_t j = 0; casts[i].name && j < i; j++)
            if (casts[j].name && strcmp(casts[i].name, casts[j].name) == 0) {
                complain(item(list, i), "two casts are named %s", wf_quote(casts[i].name).text);
                break;
            }
    }
    return (wf_cast_list){casts, count};
}

static void read_avoid(part self, wf_traveller *traveller)
{
    static const char *const keys[] = {"kinds", "links", "zones", "regions", NULL};
    if (!self.value ||
        !expect(self, json_is_object(self.value), "an object with \"kinds\", \"links\", \"zones\" or \"regions\""))
        return;
    check_keys(self, keys);
    traveller->avoid_kinds = read_names(member(self, "kinds"), ANY_WORD);
    traveller->avoid_links = read_names(member(self, "links"), WF_LINKS);
    traveller->avoid_zones = read_names(member(self, "zones"), WF_ZONES);
    traveller->avoid_regions = read_names(member(self, "regions"), WF_REGIONS);
}

wf_traveller wf_traveller_read(wf_traveller_reader *reader, const void *at, json_t *definition)
{
    static const char *const keys[] = {"base",  "attrs",     "budget",     "speed", "speeds",   "radius",
                                       "avoid", "penalties", "only_kinds", "casts", "terrains", NULL};
    const part self = {reader, definition, "", at};
    wf_traveller traveller = WF_TRAVELLER_INIT;
    if (!json_is_object(definition)) {
        complain(self, "a traveller must be an object, such as {\"speed\": 2}");
        return traveller;
    }
    check_keys(self, keys);
    traveller.base = read_name(member(self, "base"), WF_TRAVELLERS);
    traveller.radius = read_number(member(self, "radius"), 0, WF_MAX_RADIUS, WF_UNSET);
    traveller.speed = read_number(member(self, "speed"), WF_MIN_PACE, WF_MAX_PACE, WF_UNSET);
    traveller.budget = read_number(member(self, "budget"), 0, HUGE_NUMBER, WF_UNSET);
    traveller.attrs = read_values(member(self, "attrs"), ANY_WORD, -HUGE_NUMBER, HUGE_NUMBER);
    traveller.penalties = read_values(member(self, "penalties"), ANY_WORD, 0, WF_MAX_LINK_COST);
    traveller.speeds = read_values(member(self, "speeds"), WF_ZONES, WF_MIN_PACE, WF_MAX_PACE);
    traveller.terrains = read_values(member(self, "terrains"), WF_TERRAINS, WF_MIN_WEIGHT, WF_MAX_WEIGHT);
    traveller.only_kinds = read_names(member(self, "only_kinds"), ANY_WORD);
    traveller.casts = read_casts(member(self, "casts"));
    read_avoid(member(self, "avoid"), &traveller);
    return traveller;
}
