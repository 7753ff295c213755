/* Reads a decoded request into C values. A map is described by a list of keys, each with a reader and somewhere to
 * put its value; every complaint names its place, as in `from.at[1]`. */
#ifndef WF_OPS_FIELDS_H
#define WF_OPS_FIELDS_H

#include <msgpack.h>

#include "core/array.h"
#include "core/error.h"
#include "service/ops/scratch.h"

/* A value, and where it stands in the request. */
typedef struct wf_field {
    const msgpack_object *value;
    const struct wf_field *parent; /* NULL for the request itself */
    const char *key;               /* NULL for a list's item */
    uint32_t index;
    wf_scratch *scratch; /* holds what is read, until the request is answered */
    wf_error *error;
} wf_field;

/* Writes the field's place, a space and the complaint. */
void wf_field_complain(const wf_field *field, const char *format, ...) WF_PRINTF(2, 3);
#define wf_field_fail(field, ...) (wf_field_complain((field), __VA_ARGS__), WF_BAD_REQUEST)

/* What the value is, such as "a list". */
const char *wf_field_type(const wf_field *field);
#define wf_field_mistyped(field, wanted) wf_field_fail((field), "must be %s, not %s", (wanted), wf_field_type(field))

static inline wf_field wf_field_item(const wf_field *list, uint32_t index)
{
    return (wf_field){&list->value->via.array.ptr[index], list, NULL, index, list->scratch, list->error};
}

/* Lua has one empty table for both, so an empty list passes for an empty map, and the other way about. */
static inline bool wf_field_is_empty(const wf_field *field)
{
    const msgpack_object *value = field->value;
    return value->type == MSGPACK_OBJECT_ARRAY ? value->via.array.size == 0
                                               : value->type == MSGPACK_OBJECT_MAP && value->via.map.size == 0;
}

/* ---- Maps and lists ---- */

typedef wf_status wf_reader(const wf_field *field, void *into);

typedef struct wf_key {
    const char *name;
    wf_reader *read; /* NULL: the protocol has this key, but this version does not */
    void *into;      /* left alone when the key is absent or nil */
    uint32_t length;
    bool required;
} wf_key;

/* clang-format off */
#define WF_REQUIRED(name, read, into) {name, read, into, sizeof(name) - 1, true}
#define WF_OPTIONAL(name, read, into) {name, read, into, sizeof(name) - 1, false}
#define WF_UNSUPPORTED(name) WF_OPTIONAL(name, NULL, NULL)
/* clang-format on */

typedef struct wf_keys {
    const wf_key *items;
    size_t count;               /* at most 64 */
    bool among_others;          /* the map's other keys are left for a second reading... */
    const struct wf_keys *read; /* ...which names the keys of the first here */
} wf_keys;

#define WF_KEYS(list) (&(wf_keys){(list), WF_COUNT_OF(list), false, NULL})

wf_status wf_read_map(const wf_field *field, const wf_keys *keys);

/* A map from the user's own names to numbers, which `read` takes. An entry of nil gets `*nil`, or is left out if that
 * is NULL. */
wf_status wf_read_values(const wf_field *field, wf_reader *read, const double *nil, wf_value_list *values);

/* A list of `least` to `most` numbers, which a complaint shows as `shape`. */
wf_status wf_read_numbers(const wf_field *field, uint32_t least, uint32_t most, const char *shape, double *numbers);

/* A list, each of whose items `read` turns into `size` bytes. `*items` is not NULL even if there are none. */
wf_status wf_read_items(const wf_field *field, wf_reader *read, size_t size, void **items, size_t *count);

/* ---- Readers, each with the type that it fills ---- */

wf_reader wf_read_number;      /* double, finite */
wf_reader wf_read_amount;      /* double, finite and not negative */
wf_reader wf_read_whole;       /* uint64_t */
wf_reader wf_read_switch;      /* bool */
wf_reader wf_read_name;        /* const char *, composed as a world's names are */
wf_reader wf_read_verbatim;    /* const char *: a path or other text that must stay as it came */
wf_reader wf_read_list;        /* const msgpack_object_array * */
wf_reader wf_read_coordinates; /* wf_position, but for its name */
wf_reader wf_read_position;    /* wf_position */
wf_reader wf_read_positions;   /* wf_position_list */
wf_reader wf_read_rect;        /* const double *: both minima, then both maxima */
wf_reader wf_read_choice;      /* wf_choice */

typedef struct wf_position_list {
    const wf_position *items; /* NULL until given */
    size_t count;
} wf_position_list;

typedef struct wf_choice {
    const char *const *words; /* ends in NULL */
    size_t chosen;
} wf_choice;

static inline bool wf_text_is(const msgpack_object_str *text, const char *word, size_t length)
{
    if (text->size != length)
        return false;
    size_t same = 0; /* words are short, so a call to memcmp would cost more */
    while (same < length && text->ptr[same] == word[same])
        same++;
    return same == length;
}

#endif
