#include "service/ops/fields.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/suggest.h"
#include "core/text.h"
#include "service/ops/pack.h"
#include "unicode/compose.h"

/* ---- Complaints ---- */

typedef struct phrase {
    char text[256];
} phrase;

static phrase place_of(const wf_field *field)
{
    phrase place = {""};
    if (!field->parent)
        return (phrase){"the request"};
    for (; field->parent; field = field->parent) {
        phrase inner = place;
        if (field->key)
            (void)snprintf(place.text, sizeof place.text, "%s%.50s%.200s", field->parent->parent ? "." : "", field->key,
                           inner.text);
        else
            (void)snprintf(place.text, sizeof place.text, "[%u]%.200s", (unsigned)field->index, inner.text);
    }
    phrase quoted;
    (void)snprintf(quoted.text, sizeof quoted.text, "\"%.250s\"", place.text);
    return quoted;
}

void wf_field_complain(const wf_field *field, const char *format, ...)
{
    wf_error complaint;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(complaint.message, sizeof complaint.message, format, arguments);
    va_end(arguments);
    wf_error_set(field->error, "%s %s", place_of(field).text, complaint.message);
}

static const char *type_of(const msgpack_object *value)
{
    switch (value->type) {
    case MSGPACK_OBJECT_NIL:
        return "nil";
    case MSGPACK_OBJECT_BOOLEAN:
        return value->via.boolean ? "true" : "false";
    case MSGPACK_OBJECT_STR:
        return "text";
    case MSGPACK_OBJECT_ARRAY:
        return "a list";
    case MSGPACK_OBJECT_MAP:
        return "a map";
    case MSGPACK_OBJECT_BIN:
        return "bytes (msgpack's bin)";
    case MSGPACK_OBJECT_EXT:
        return "a msgpack extension";
    default:
        return "a number";
    }
}

const char *wf_field_type(const wf_field *field)
{
    return type_of(field->value);
}

/* What a mistyped word might have been: the closest known one, or else all that are supported. */
typedef struct advice {
    char mistyped[4 * WF_SUGGEST_MAX_CHARACTERS + 2];
    wf_suggester suggester;
    phrase all;
} advice;

static void begin_advice(advice *help, const msgpack_object_str *mistyped)
{
    size_t length = mistyped->size < sizeof help->mistyped ? mistyped->size : sizeof help->mistyped - 1;
    memcpy(help->mistyped, mistyped->ptr, length);
    help->mistyped[length] = help->all.text[0] = '\0';
    wf_text_mend(help->mistyped);
    wf_suggest_begin(&help->suggester, help->mistyped);
}

static void offer(advice *help, const char *word, bool supported)
{
    size_t used = strlen(help->all.text);
    wf_suggest_offer(&help->suggester, word);
    if (supported)
        (void)snprintf(help->all.text + used, sizeof help->all.text - used, "%s%s",
                       used ? ", " : "; expected one of: ", word);
}

static phrase end_advice(advice *help)
{
    if (help->suggester.best)
        (void)snprintf(help->all.text, sizeof help->all.text, "%s", wf_suggest_hint(&help->suggester).text);
    return help->all;
}

/* ---- Maps ---- */

static const wf_key *find_key(const wf_keys *keys, const msgpack_object_str *name)
{
    for (size_t i = 0; i < keys->count; i++)
        if (wf_text_is(name, keys->items[i].name, keys->items[i].length))
            return &keys->items[i];
    return NULL;
}

static wf_status refuse_key(const wf_field *map, const wf_keys *keys, const msgpack_object_str *name)
{
    advice help;
    begin_advice(&help, name);
    for (; keys; keys = keys->read)
        for (size_t i = 0; i < keys->count; i++)
            offer(&help, keys->items[i].name, keys->items[i].read != NULL);
    return wf_field_fail(map, "has an unknown key %s%s", wf_quote_bytes(name->ptr, name->size).text,
                         end_advice(&help).text);
}

/* A bit for each key. */
typedef struct tally {
    uint64_t seen, given;
} tally;

static wf_status read_entry(const wf_field *map, const wf_keys *keys, const msgpack_object_kv *entry, tally *found)
{
    if (entry->key.type != MSGPACK_OBJECT_STR)
        return wf_field_fail(map, "has a key that is %s; keys must be text", type_of(&entry->key));
    const msgpack_object_str *name = &entry->key.via.str;
    const wf_key *key = find_key(keys, name);
    if (!key)
        return keys->among_others || (keys->read && find_key(keys->read, name)) ? WF_OK : refuse_key(map, keys, name);
    uint64_t bit = (uint64_t)1 << (key - keys->items);
    wf_field field = {&entry->val, map, key->name, 0, map->scratch, map->error};
    if (found->seen & bit)
        return wf_field_fail(&field, "is given twice");
    found->seen |= bit;
    if (entry->val.type == MSGPACK_OBJECT_NIL)
        return WF_OK;
    found->given |= bit;
    if (!key->read)
        return wf_field_fail(&field, "is not supported by this version");
    return key->read(&field, key->into);
}

wf_status wf_read_map(const wf_field *field, const wf_keys *keys)
{
    const msgpack_object_map none = {0, NULL}, *map = &none;
    if (field->value->type == MSGPACK_OBJECT_MAP)
        map = &field->value->via.map;
    else if (!field->parent || !wf_field_is_empty(field))
        return wf_field_mistyped(field, "a map");
    tally found = {0, 0};
    for (uint32_t i = 0; i < map->size; i++)
        WF_TRY(read_entry(field, keys, &map->ptr[i], &found));
    for (size_t i = 0; i < keys->count; i++)
        if (keys->items[i].required && !(found.given >> i & 1))
            return wf_field_fail(field, "needs the key \"%s\"", keys->items[i].name);
    return WF_OK;
}

/* ---- Readers ---- */

wf_status wf_read_number(const wf_field *field, void *into)
{
    double *number = into;
    switch (field->value->type) {
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        *number = (double)field->value->via.u64;
        return WF_OK;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        *number = (double)field->value->via.i64;
        return WF_OK;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        *number = field->value->via.f64;
        return isfinite(*number) ? WF_OK : wf_field_fail(field, "must be a finite number, not %g", *number);
    default:
        return wf_field_mistyped(field, "a number");
    }
}

wf_status wf_read_amount(const wf_field *field, void *into)
{
    double *amount = into;
    WF_TRY(wf_read_number(field, amount));
    return *amount >= 0 ? WF_OK : wf_field_fail(field, "must be 0 or more, not %g", *amount);
}

wf_status wf_read_whole(const wf_field *field, void *into)
{
    uint64_t *whole = into;
    double amount;
    if (field->value->type == MSGPACK_OBJECT_POSITIVE_INTEGER) {
        *whole = field->value->via.u64;
        return WF_OK;
    }
    WF_TRY(wf_read_amount(field, &amount));
    if (amount >= 0x1p64 || amount != floor(amount))
        return wf_field_fail(field, "must be a whole number below 2^64, not %g", amount);
    *whole = (uint64_t)amount;
    return WF_OK;
}

wf_status wf_read_switch(const wf_field *field, void *into)
{
    if (field->value->type != MSGPACK_OBJECT_BOOLEAN)
        return wf_field_mistyped(field, "true or false");
    *(bool *)into = field->value->via.boolean;
    return WF_OK;
}

/* Not 0 if any of four bytes is NUL or beyond ASCII. */
static uint32_t unusual_bytes(const char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return ((word - 0x01010101U) | word) & 0x80808080U;
}

static bool is_plain_ascii(const msgpack_object_str *text)
{
    uint32_t unusual = text->size < 4 ? 0 : unusual_bytes(text->ptr + text->size - 4);
    for (uint32_t i = 0; i + 4 < text->size; i += 4)
        unusual |= unusual_bytes(text->ptr + i);
    for (uint32_t i = 0; text->size < 4 && i < text->size; i++)
        unusual |= text->ptr[i] == '\0' || (text->ptr[i] & 0x80);
    return !unusual;
}

static bool is_sound_text(const msgpack_object_str *text)
{
    return !memchr(text->ptr, '\0', text->size) && wf_utf8_valid(text->ptr, text->size);
}

/* With a NUL at its end; NULL when memory runs out. */
static const char *copy_text(wf_scratch *scratch, const msgpack_object_str *text)
{
    char *copy = wf_scratch_take(scratch, (size_t)text->size + 1);
    if (!copy)
        return NULL;
    if (text->size <= 32)
        wf_put_few((uint8_t *)copy, text->ptr, text->size);
    else
        memcpy(copy, text->ptr, text->size);
    copy[text->size] = '\0';
    return copy;
}

static wf_status compose_name(const wf_field *field, const char **name)
{
    *name = wf_compose(*name, &field->scratch->overflow);
    return *name ? WF_OK : wf_fail_memory(field->error);
}

wf_status wf_read_verbatim(const wf_field *field, void *into)
{
    const char **copy = into;
    if (field->value->type != MSGPACK_OBJECT_STR)
        return wf_field_mistyped(field, "text");
    const msgpack_object_str *text = &field->value->via.str;
    if (!is_plain_ascii(text) && !is_sound_text(text))
        return wf_field_fail(field, "must be UTF-8 with no NUL, not %s", wf_quote_bytes(text->ptr, text->size).text);
    *copy = copy_text(field->scratch, text);
    return *copy ? WF_OK : wf_fail_memory(field->error);
}

wf_status wf_read_name(const wf_field *field, void *into)
{
    const char **name = into;
    if (field->value->type != MSGPACK_OBJECT_STR || !is_plain_ascii(&field->value->via.str)) {
        WF_TRY(wf_read_verbatim(field, into));
        return compose_name(field, name);
    }
    *name = copy_text(field->scratch, &field->value->via.str);
    return *name ? WF_OK : wf_fail_memory(field->error);
}

wf_status wf_read_list(const wf_field *field, void *into)
{
    static const msgpack_object_array none = {0, NULL};
    const bool is_list = field->value->type == MSGPACK_OBJECT_ARRAY;
    *(const msgpack_object_array **)into = is_list ? &field->value->via.array : &none;
    return is_list || wf_field_is_empty(field) ? WF_OK : wf_field_mistyped(field, "a list");
}

wf_status wf_read_items(const wf_field *field, wf_reader *read, size_t size, void **items, size_t *count)
{
    const msgpack_object_array *list;
    WF_TRY(wf_read_list(field, (void *)&list));
    *count = list->size;
    *items = wf_scratch_take(field->scratch, (*count + 1) * size);
    if (!*items)
        return wf_fail_memory(field->error);
    for (uint32_t i = 0; i < list->size; i++) {
        const wf_field item = wf_field_item(field, i);
        WF_TRY(read(&item, (char *)*items + i * size));
    }
    return WF_OK;
}

static wf_status read_own_key(const wf_field *map, const msgpack_object *key, const char **name)
{
    if (key->type != MSGPACK_OBJECT_STR)
        return wf_field_fail(map, "has a key that is %s; keys must be text", type_of(key));
    const bool plain = is_plain_ascii(&key->via.str);
    if (!plain && !is_sound_text(&key->via.str))
        return wf_field_fail(map, "has the key %s; keys must be UTF-8 with no NUL",
                             wf_quote_bytes(key->via.str.ptr, key->via.str.size).text);
    *name = copy_text(map->scratch, &key->via.str);
    if (!*name)
        return wf_fail_memory(map->error);
    return plain ? WF_OK : compose_name(map, name);
}

wf_status wf_read_values(const wf_field *field, wf_reader *read, const double *nil, wf_value_list *values)
{
    if (wf_field_is_empty(field))
        return WF_OK;
    if (field->value->type != MSGPACK_OBJECT_MAP)
        return wf_field_mistyped(field, "a map");
    const msgpack_object_map *map = &field->value->via.map;
    wf_named_value *items = wf_scratch_take(field->scratch, map->size * sizeof *items);
    if (!items)
        return wf_fail_memory(field->error);
    size_t count = 0;
    for (const msgpack_object_kv *entry = map->ptr; entry < map->ptr + map->size; entry++) {
        wf_named_value *item = &items[count];
        WF_TRY(read_own_key(field, &entry->key, &item->name));
        const wf_field value = {&entry->val, field, item->name, 0, field->scratch, field->error};
        if (entry->val.type != MSGPACK_OBJECT_NIL)
            WF_TRY(read(&value, &item->value));
        else if (nil)
            item->value = *nil;
        else
            continue;
        count++;
    }
    *values = (wf_value_list){items, count};
    return WF_OK;
}

wf_status wf_read_numbers(const wf_field *field, uint32_t least, uint32_t most, const char *shape, double *numbers)
{
    if (field->value->type != MSGPACK_OBJECT_ARRAY)
        return wf_field_mistyped(field, shape);
    uint32_t count = field->value->via.array.size;
    if (count < least || count > most)
        return wf_field_fail(field, "must be %s, not a list of %u", shape, (unsigned)count);
    for (uint32_t i = 0; i < count; i++) {
        wf_field item = wf_field_item(field, i);
        WF_TRY(wf_read_number(&item, &numbers[i]));
    }
    return WF_OK;
}

wf_status wf_read_coordinates(const wf_field *field, void *into)
{
    wf_position *position = into;
    double numbers[3] = {0, 0, 0};
    WF_TRY(wf_read_numbers(field, 2, 3, "[x, y] or [x, y, z]", numbers));
    position->axes = field->value->via.array.size;
    position->at = (wf_point){numbers[0], numbers[1], numbers[2]};
    return WF_OK;
}

wf_status wf_read_position(const wf_field *field, void *into)
{
    wf_position *position = into;
    *position = (wf_position){NULL, 0, {0, 0, 0}};
    if (field->value->type == MSGPACK_OBJECT_STR)
        return wf_read_name(field, &position->name);
    if (field->value->type != MSGPACK_OBJECT_MAP)
        return wf_field_mistyped(field, "a name, or a map of \"zone\" and \"at\"");
    const wf_key keys[] = {
        WF_REQUIRED("zone", wf_read_name, &position->name),
        WF_REQUIRED("at", wf_read_coordinates, position),
    };
    return wf_read_map(field, WF_KEYS(keys));
}

wf_status wf_read_positions(const wf_field *field, void *into)
{
    wf_position_list *positions = into;
    void *items;
    WF_TRY(wf_read_items(field, wf_read_position, sizeof *positions->items, &items, &positions->count));
    positions->items = items;
    return WF_OK;
}

wf_status wf_read_rect(const wf_field *field, void *into)
{
    double *rect = wf_scratch_take(field->scratch, 4 * sizeof *rect);
    if (!rect)
        return wf_fail_memory(field->error);
    WF_TRY(wf_read_numbers(field, 4, 4, "a list of both minima, then both maxima", rect));
    if (rect[0] > rect[2] || rect[1] > rect[3])
        return wf_field_fail(field, "has a minimum above its maximum; give both minima, then both maxima");
    *(const double **)into = rect;
    return WF_OK;
}

wf_status wf_read_choice(const wf_field *field, void *into)
{
    wf_choice *choice = into;
    if (field->value->type != MSGPACK_OBJECT_STR)
        return wf_field_mistyped(field, "text");
    const msgpack_object_str *text = &field->value->via.str;
    for (size_t i = 0; choice->words[i]; i++) {
        if (!wf_text_is(text, choice->words[i], strlen(choice->words[i])))
            continue;
        choice->chosen = i;
        return WF_OK;
    }
    advice help;
    begin_advice(&help, text);
    for (size_t i = 0; choice->words[i]; i++)
        offer(&help, choice->words[i], true);
    return wf_field_fail(field, "cannot be %s%s", wf_quote_bytes(text->ptr, text->size).text, end_advice(&help).text);
}
