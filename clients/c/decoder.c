#include "clients/c/decoder.h"

#include <math.h>

#include "core/error.h"
#include "core/text.h"

/* No sound reply grows by more as it is decoded; a point of 3 bytes becomes 24. */
enum { MOST_GROWTH = 16, SPARE_BYTES = 4096 };

wf_decoder wf_decoder_begin(wf_reply *reply, wf_error *error)
{
    return (wf_decoder){&reply->arena, MOST_GROWTH * reply->size + SPARE_BYTES, WF_OK, error};
}

void wf_decoder_complain(wf_decoder *decoder, const char *key, const char *wanted)
{
    if (decoder->status == WF_OK)
        decoder->status = wf_fail(decoder->error, WF_BAD_REPLY, "the reply's \"%s\" must be %s", key, wanted);
}

void *wf_decoder_take(wf_decoder *decoder, const char *key, size_t count, size_t size)
{
    if (count > decoder->allowance / size)
        wf_decoder_complain(decoder, key, "made of whole items");
    if (decoder->status != WF_OK)
        return NULL;
    decoder->allowance -= count * size;
    void *taken = wf_arena_take(decoder->arena, count * size);
    if (!taken)
        decoder->status = wf_fail_memory(decoder->error);
    return taken;
}

bool wf_decode_is_text(const msgpack_object *value, const char *text)
{
    return value && value->type == MSGPACK_OBJECT_STR && value->via.str.size == strlen(text) &&
           memcmp(value->via.str.ptr, text, value->via.str.size) == 0;
}

const msgpack_object *wf_decode_find(const msgpack_object *map, const char *key)
{
    for (uint32_t i = 0; map && map->type == MSGPACK_OBJECT_MAP && i < map->via.map.size; i++) {
        const msgpack_object_kv *entry = &map->via.map.ptr[i];
        if (wf_decode_is_text(&entry->key, key))
            return entry->val.type == MSGPACK_OBJECT_NIL ? NULL : &entry->val;
    }
    return NULL;
}

double wf_decode_number(wf_decoder *decoder, const msgpack_object *value, const char *key)
{
    const msgpack_object_type type = value ? value->type : MSGPACK_OBJECT_NIL;
    if (type == MSGPACK_OBJECT_POSITIVE_INTEGER)
        return (double)value->via.u64;
    if (type == MSGPACK_OBJECT_NEGATIVE_INTEGER)
        return (double)value->via.i64;
    if ((type == MSGPACK_OBJECT_FLOAT64 || type == MSGPACK_OBJECT_FLOAT32) && isfinite(value->via.f64))
        return value->via.f64;
    wf_decoder_complain(decoder, key, "finite and numeric");
    return 0;
}

msgpack_object_array wf_decode_items(wf_decoder *decoder, const msgpack_object *value, const char *key)
{
    if (value && value->type == MSGPACK_OBJECT_ARRAY)
        return value->via.array;
    wf_decoder_complain(decoder, key, "a list");
    return (msgpack_object_array){0, NULL};
}

uint32_t wf_decode_point(wf_decoder *decoder, const msgpack_object *value, const char *key, wf_point *point)
{
    const msgpack_object_array at = wf_decode_items(decoder, value, key);
    if (at.size != 2 && at.size != 3) {
        wf_decoder_complain(decoder, key, "of two or three coordinates");
        return 0;
    }
    point->x = wf_decode_number(decoder, &at.ptr[0], key);
    point->y = wf_decode_number(decoder, &at.ptr[1], key);
    point->z = at.size == 3 ? wf_decode_number(decoder, &at.ptr[2], key) : 0;
    return at.size;
}

double wf_decode_amount(wf_decoder *decoder, const msgpack_object *map, const char *key)
{
    const double amount = wf_decode_number(decoder, wf_decode_find(map, key), key);
    if (amount < 0)
        wf_decoder_complain(decoder, key, "0 or more");
    return amount;
}

uint64_t wf_decode_whole(wf_decoder *decoder, const msgpack_object *map, const char *key, uint64_t most)
{
    const msgpack_object *value = wf_decode_find(map, key);
    if (value && value->type == MSGPACK_OBJECT_POSITIVE_INTEGER && value->via.u64 <= most)
        return value->via.u64;
    wf_decoder_complain(decoder, key, "a whole number within its range");
    return 0;
}

bool wf_decode_switch(wf_decoder *decoder, const msgpack_object *map, const char *key)
{
    const msgpack_object *value = wf_decode_find(map, key);
    if (value && value->type == MSGPACK_OBJECT_BOOLEAN)
        return value->via.boolean;
    wf_decoder_complain(decoder, key, "true or false");
    return false;
}

const char *wf_decode_string(wf_decoder *decoder, const msgpack_object *map, const char *key)
{
    const msgpack_object *value = wf_decode_find(map, key);
    const msgpack_object_str *text = value && value->type == MSGPACK_OBJECT_STR ? &value->via.str : NULL;
    if (text && text->size == 0)
        return "";
    if (!text || !wf_utf8_valid(text->ptr, text->size) || memchr(text->ptr, '\0', text->size)) {
        wf_decoder_complain(decoder, key, "text in UTF-8");
        return "";
    }
    char *copy = wf_decoder_take(decoder, key, (size_t)text->size + 1, 1);
    return copy ? memcpy(copy, text->ptr, text->size) : "";
}

const char *wf_decode_any_string(wf_decoder *decoder, const msgpack_object *map, const char *key)
{
    return wf_decode_find(map, key) ? wf_decode_string(decoder, map, key) : "";
}

msgpack_object_array wf_decode_list(wf_decoder *decoder, const msgpack_object *map, const char *key)
{
    return wf_decode_items(decoder, wf_decode_find(map, key), key);
}

wf_position wf_decode_position(wf_decoder *decoder, const msgpack_object *map, const char *key)
{
    const msgpack_object *value = wf_decode_find(map, key);
    if (!value || value->type != MSGPACK_OBJECT_MAP)
        wf_decoder_complain(decoder, key, "a position");
    wf_position position = {wf_decode_string(decoder, value, "zone"), 0, {0, 0, 0}};
    position.axes = wf_decode_point(decoder, wf_decode_find(value, "at"), "at", &position.at);
    return position;
}
