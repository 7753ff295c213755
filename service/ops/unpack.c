#include "service/ops/unpack.h"

#include "core/error.h"
#include "service/ops/limits.h"

enum { FIRST_LONG_TAG = 0xC0, UNUSED_TAG = 0xC1, FIRST_NEGATIVE = 0xE0 };

/* What follows a tag from 0xC0 to 0xDF: a count, then a fixed part, then so many bytes or values for each counted. */
typedef struct form {
    uint8_t count_size, fixed_size, values_each; /* with no values, bytes are counted */
} form;

static const form long_forms[32] = {
    {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0},             /* nil, unused, false, true */
    {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                        /* bin */
    {1, 1, 0}, {2, 1, 0}, {4, 1, 0},                        /* ext */
    {0, 4, 0}, {0, 8, 0},                                   /* float */
    {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},             /* uint */
    {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},             /* int */
    {0, 2, 0}, {0, 3, 0}, {0, 5, 0}, {0, 9, 0}, {0, 17, 0}, /* fixext */
    {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                        /* str */
    {2, 0, 1}, {4, 0, 1},                                   /* array */
    {2, 0, 2}, {4, 0, 2},                                   /* map */
};

/* A value's own bytes, and how many values it says that it holds. */
typedef struct extent {
    uint64_t size, values;
} extent;

static extent extent_of(const uint8_t *at, size_t left)
{
    uint8_t tag = *at;
    if (tag < 0x80 || tag >= FIRST_NEGATIVE)
        return (extent){1, 0};
    if (tag < 0xA0)
        return (extent){1, (uint64_t)(tag & 15) * (tag < 0x90 ? 2 : 1)};
    if (tag < FIRST_LONG_TAG)
        return (extent){1U + (tag & 31U), 0};
    form shape = long_forms[tag - FIRST_LONG_TAG];
    uint64_t head = 1U + shape.count_size + shape.fixed_size, count = 0;
    for (size_t i = 1; i <= shape.count_size && i < left; i++)
        count = count << 8 | at[i];
    return shape.values_each ? (extent){head, count * shape.values_each} : (extent){head + count, 0};
}

static wf_status cut_short(size_t size, wf_error *error)
{
    if (size == 0)
        return wf_fail(error, WF_BAD_REQUEST, "the message is empty");
    return wf_fail(error, WF_BAD_REQUEST,
                   "the message is cut short, or is not msgpack: it ends inside a value at byte %zu", size);
}

static wf_status scan(const uint8_t *bytes, size_t size, size_t most_values, wf_error *error)
{
    uint64_t outer[WF_MAX_NESTING]; /* the values still due at each level above this one */
    uint64_t due = 1, total = 1;
    size_t at = 0, depth = 0;
    while (due > 0) {
        if (at == size)
            return cut_short(size, error);
        if (bytes[at] == UNUSED_TAG)
            return wf_fail(error, WF_BAD_REQUEST, "the message is not msgpack: byte %zu is 0xC1", at);
        extent value = extent_of(bytes + at, size - at);
        if (value.size + value.values > size - at)
            return cut_short(size, error);
        at += (size_t)value.size;
        due--;
        if (value.values > 0) {
            total += value.values;
            if (total > most_values)
                return wf_fail(error, WF_TOO_LARGE, "the message holds more than %zu values", most_values);
            if (depth == WF_MAX_NESTING)
                return wf_fail(error, WF_TOO_LARGE, "the message is nested more than %d deep", WF_MAX_NESTING);
            outer[depth++] = due;
            due = value.values;
        }
        while (due == 0 && depth > 0)
            due = outer[--depth];
    }
    if (at == size)
        return WF_OK;
    return wf_fail(error, WF_BAD_REQUEST, "the message must be one msgpack value, but more follows from byte %zu%s", at,
                   bytes[0] == '{' ? " (it looks like JSON)" : "");
}

wf_status wf_unpack(const uint8_t *bytes, size_t size, size_t most_values, msgpack_zone *zone, msgpack_object *value,
                    wf_error *error)
{
    WF_TRY(scan(bytes, size, most_values, error));
    msgpack_unpack_return result = msgpack_unpack((const char *)bytes, size, NULL, zone, value);
    if (result == MSGPACK_UNPACK_NOMEM_ERROR)
        return wf_fail_memory(error);
    return result == MSGPACK_UNPACK_SUCCESS ? WF_OK : wf_fail(error, WF_BAD_REQUEST, "the message is not msgpack");
}
