#include "service/ops/json.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "core/error.h"
#include "core/text.h"
#include "service/ops/pack.h"
#include "service/ops/unpack.h"

/* NOLINTBEGIN(misc-no-recursion): jansson and wf_unpack both bound the depth. */

static void pack_value(wf_packer *packer, json_t *value)
{
    const char *key;
    json_t *item;
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        wf_pack_map(packer, json_object_size(value));
        json_object_foreach(value, key, item)
        {
            wf_pack_text(packer, key);
            pack_value(packer, item);
        }
        break;
    case JSON_ARRAY:
        wf_pack_list(packer, json_array_size(value));
        for (size_t i = 0; i < json_array_size(value); i++)
            pack_value(packer, json_array_get(value, i));
        break;
    case JSON_STRING:
        wf_pack_sized_text(packer, json_string_value(value), json_string_length(value));
        break;
    case JSON_INTEGER:
        wf_pack_integer(packer, json_integer_value(value));
        break;
    case JSON_REAL:
        wf_pack_float(packer, json_real_value(value));
        break;
    case JSON_TRUE:
    case JSON_FALSE:
        wf_pack_bool(packer, json_is_true(value));
        break;
    case JSON_NULL:
        wf_pack_nil(packer);
        break;
    }
}

static json_t *value_of(const msgpack_object *object);

static json_t *array_of(const msgpack_object_array *list)
{
    json_t *array = json_array();
    for (uint32_t i = 0; array && i < list->size; i++) {
        if (json_array_append_new(array, value_of(&list->ptr[i])) != 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

static json_t *object_of(const msgpack_object_map *map)
{
    json_t *object = json_object();
    for (uint32_t i = 0; object && i < map->size; i++) {
        const msgpack_object *key = &map->ptr[i].key;
        if (key->type != MSGPACK_OBJECT_STR ||
            json_object_setn_new(object, key->via.str.ptr, key->via.str.size, value_of(&map->ptr[i].val)) != 0) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

/* NULL for what JSON cannot say. */
static json_t *value_of(const msgpack_object *object)
{
    switch (object->type) {
    case MSGPACK_OBJECT_NIL:
        return json_null();
    case MSGPACK_OBJECT_BOOLEAN:
        return json_boolean(object->via.boolean);
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        return object->via.u64 <= INT64_MAX ? json_integer(object->via.i64) : json_real((double)object->via.u64);
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        return json_integer(object->via.i64);
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        return json_real(object->via.f64);
    case MSGPACK_OBJECT_STR:
        return json_stringn(object->via.str.ptr, object->via.str.size);
    case MSGPACK_OBJECT_ARRAY:
        return array_of(&object->via.array);
    case MSGPACK_OBJECT_MAP:
        return object_of(&object->via.map);
    default:
        return NULL;
    }
}

/* jansson gives every float 17 digits and lets some control characters through, so text is printed here. */

static bool print(wf_bytes *text, const char *more)
{
    return wf_bytes_append(text, more, strlen(more));
}

static bool print_float(wf_bytes *text, double value)
{
    char digits[320]; /* far more than is needed, but as much as the compiler fears */
    for (int precision = fabs(value) < DBL_MIN ? 1 : DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        (void)snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value)
            break;
    }
    return print(text, digits) && (strpbrk(digits, ".e") || print(text, ".0"));
}

static bool print_string(wf_bytes *text, const char *string, size_t length)
{
    bool printed = print(text, "\"");
    for (size_t at = 0, size; printed && at < length; at += size ? size : 1) {
        uint32_t code = 0xFFFD;
        size = wf_utf8_decode(string + at, length - at, &code);
        char escape[8] = {'\\', (char)(code == '\n' ? 'n' : code)};
        if (code == '"' || code == '\\' || code == '\n') {
            printed = print(text, escape);
        } else if (size == 0 || code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x2028 || code == 0x2029) {
            (void)snprintf(escape, sizeof escape, "\\u%04x", (unsigned)code & 0xFFFFU);
            printed = print(text, escape);
        } else {
            printed = wf_bytes_append(text, string + at, size);
        }
    }
    return printed && print(text, "\"");
}

static bool print_value(wf_bytes *text, json_t *value);

static bool print_object(wf_bytes *text, json_t *object)
{
    const char *key, *comma = "";
    json_t *item;
    bool printed = print(text, "{");
    json_object_foreach(object, key, item)
    {
        printed = printed && print(text, comma) && print_string(text, key, strlen(key)) && print(text, ":") &&
                  print_value(text, item);
        comma = ",";
    }
    return printed && print(text, "}");
}

static bool print_array(wf_bytes *text, json_t *array)
{
    bool printed = print(text, "[");
    for (size_t i = 0; printed && i < json_array_size(array); i++)
        printed = print(text, i ? "," : "") && print_value(text, json_array_get(array, i));
    return printed && print(text, "]");
}

static bool print_value(wf_bytes *text, json_t *value)
{
    char digits[24];
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        return print_object(text, value);
    case JSON_ARRAY:
        return print_array(text, value);
    case JSON_STRING:
        return print_string(text, json_string_value(value), json_string_length(value));
    case JSON_INTEGER:
        (void)snprintf(digits, sizeof digits, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        return print(text, digits);
    case JSON_REAL:
        return print_float(text, json_real_value(value));
    case JSON_NULL:
        return print(text, "null");
    default:
        return print(text, json_is_true(value) ? "true" : "false");
    }
}

/* NOLINTEND(misc-no-recursion) */

wf_status wf_json_to_msgpack(const json_t *value, wf_bytes *packed, wf_error *error)
{
    wf_packer packer = {*packed, SIZE_MAX, WF_OK};
    wf_pack_rewind(&packer, 0);
    pack_value(&packer, (json_t *)value); /* jansson's iterators change nothing, but are not const */
    *packed = packer.bytes;
    return packer.status == WF_OK ? WF_OK : wf_fail_memory(error);
}

wf_status wf_json_text_to_msgpack(const char *text, size_t length, wf_bytes *packed, wf_error *error)
{
    json_error_t fault;
    json_t *value = json_loadb(text, length, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &fault);
    if (!value)
        return wf_fail(error, WF_BAD_REQUEST, "bad JSON at column %d: %s", fault.column, fault.text);
    wf_status status = wf_json_to_msgpack(value, packed, error);
    json_decref(value);
    return status;
}

wf_status wf_msgpack_to_json(const uint8_t *packed, size_t size, json_t **value, wf_error *error)
{
    msgpack_zone zone;
    msgpack_object object;
    *value = NULL;
    if (!msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE))
        return wf_fail_memory(error);
    wf_status status = wf_unpack(packed, size, SIZE_MAX, &zone, &object, error);
    if (status == WF_OK)
        *value = value_of(&object);
    msgpack_zone_destroy(&zone);
    if (status == WF_OK && !*value)
        return wf_fail(error, WF_BAD_REQUEST, "the message holds a value that JSON has no form for");
    return status;
}

wf_status wf_json_to_text(const json_t *value, wf_bytes *text, wf_error *error)
{
    text->count = 0;
    if (!print_value(text, (json_t *)value) || !wf_bytes_append(text, "", 1))
        return wf_fail_memory(error);
    text->count--;
    return WF_OK;
}

wf_status wf_msgpack_to_json_text(const uint8_t *packed, size_t size, wf_bytes *text, wf_error *error)
{
    json_t *value;
    WF_TRY(wf_msgpack_to_json(packed, size, &value, error));
    wf_status status = wf_json_to_text(value, text, error);
    json_decref(value);
    return status;
}
