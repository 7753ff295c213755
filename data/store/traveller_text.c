/* The one way in which the world file writes a traveller, so that layout and order never change a world's hash. */
#include <math.h>
#include <string.h>

#include "data/store/traveller.h"

enum { SHORT_DIGITS = 15, EXACT_DIGITS = 17 };

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static json_t *tidy_names(const json_t *list)
{
    const size_t count = json_array_size(list);
    const char **names = wf_allocate(const char *, count);
    if (!names)
        return NULL;
    for (size_t i = 0; i < count; i++)
        names[i] = json_string_value(json_array_get(list, i));
    qsort((void *)names, count, sizeof *names, by_text);
    json_t *tidy = json_array();
    bool fits = tidy != NULL;
    for (size_t i = 0; fits && i < count; i++)
        if (i == 0 || strcmp(names[i - 1], names[i]) != 0)
            fits = json_array_append_new(tidy, json_string(names[i])) == 0;
    free((void *)names);
    if (!fits)
        json_decref(tidy);
    return fits ? tidy : NULL;
}

static json_t *tidy_number(const json_t *value)
{
    const double number = json_is_true(value) ? 1 : json_number_value(value);
    return number == floor(number) && fabs(number) < 0x1p53 ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *tidy_weights(json_t *weights)
{
    json_t *tidy = json_object();
    bool fits = tidy != NULL;
    for (void *at = json_object_iter(weights); fits && at; at = json_object_iter_next(weights, at)) {
        json_t *weight = json_object_iter_value(at);
        fits = json_object_set_new(tidy, json_object_iter_key(at),
                                   json_is_null(weight) ? weight : tidy_number(weight)) == 0;
    }
    if (!fits)
        json_decref(tidy);
    return fits ? tidy : NULL;
}

static bool is_cast_default(const char *key, const json_t *value)
{
    if (json_is_number(value))
        return json_number_value(value) == 0;
    return strcmp(key, "kind") == 0 && json_is_string(value) && strcmp(json_string_value(value), "cast") == 0;
}

/* A sound traveller is only a few levels deep, and its only objects in a list are casts. */
static json_t *tidied(json_t *value, bool in_list) /* NOLINT(misc-no-recursion) */
{
    if (json_is_string(value))
        return json_incref(value);
    if (json_is_number(value) || json_is_boolean(value))
        return tidy_number(value);
    if (json_is_string(json_array_get(value, 0)))
        return tidy_names(value);
    json_t *tidy = json_is_array(value) ? json_array() : json_object();
    bool fits = tidy != NULL;
    for (size_t i = 0; fits && i < json_array_size(value); i++)
        fits = json_array_append_new(tidy, tidied(json_array_get(value, i), true)) == 0;
    for (void *at = json_object_iter(value); fits && at; at = json_object_iter_next(value, at)) {
        const char *key = json_object_iter_key(at);
        json_t *member = json_object_iter_value(at);
        if (json_is_null(member) || (in_list && is_cast_default(key, member)))
            continue;
        /* Among terrains, null means something. */
        const bool weights = json_is_object(member) && strcmp(key, "terrains") == 0;
        member = weights ? tidy_weights(member) : tidied(member, false);
        if (json_is_object(member) && json_object_size(member) == 0)
            json_decref(member);
        else
            fits = json_object_set_new(tidy, key, member) == 0;
    }
    if (!fits)
        json_decref(tidy);
    return fits ? tidy : NULL;
}

static bool reads_back(const char *text, const json_t *value)
{
    json_t *read = json_loads(text, 0, NULL);
    const bool same = json_equal(read, value);
    json_decref(read);
    return same;
}

const char *wf_traveller_write(json_t *definition, wf_arena *arena)
{
    json_t *tidy = tidied(definition, false);
    char *text = tidy ? json_dumps(tidy, JSON_SORT_KEYS | JSON_REAL_PRECISION(SHORT_DIGITS)) : NULL;
    if (text && !reads_back(text, tidy)) {
        free(text);
        text = json_dumps(tidy, JSON_SORT_KEYS | JSON_REAL_PRECISION(EXACT_DIGITS));
    }
    const char *kept = text ? wf_arena_text(arena, text, strlen(text)) : NULL;
    free(text);
    json_decref(tidy);
    return kept;
}
