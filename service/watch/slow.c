#include "service/watch/slow.h"

#include <math.h>
#include <stdio.h>

#include "service/watch/log.h"

enum { EXCERPT_BYTES = 4096, BYTES_A_VALUE = 8 };

typedef struct request_excerpt {
    long room;
    bool cut;
} request_excerpt;

static json_t *excerpt_value(request_excerpt *excerpt, const msgpack_object *value);

static bool has_room_for(request_excerpt *excerpt, size_t bytes)
{
    excerpt->room -= (long)bytes;
    excerpt->cut |= excerpt->room < 0;
    return excerpt->room >= 0;
}

static json_t *excerpt_list(request_excerpt *excerpt, const msgpack_object_array *list)
{
    json_t *shown = json_array();
    for (uint32_t i = 0; i < list->size && has_room_for(excerpt, BYTES_A_VALUE); i++)
        excerpt->cut |= json_array_append_new(shown, excerpt_value(excerpt, &list->ptr[i])) != 0;
    return shown;
}

/* A token is left out at any depth, since a client may put one in a batch's requests. */
static json_t *excerpt_map(request_excerpt *excerpt, const msgpack_object_map *map)
{
    json_t *shown = json_object();
    for (uint32_t i = 0; i < map->size && has_room_for(excerpt, BYTES_A_VALUE); i++) {
        json_t *key = excerpt_value(excerpt, &map->ptr[i].key);
        const char *name = json_string_value(key);
        if (!name || strcasecmp(name, "token") != 0)
            excerpt->cut |= json_object_set_new(shown, name, excerpt_value(excerpt, &map->ptr[i].val)) != 0;
        json_decref(key);
    }
    return shown;
}

/* NULL for what JSON cannot hold, or the excerpt has no room for. */
static json_t *excerpt_value(request_excerpt *excerpt, const msgpack_object *value)
{
    switch (value->type) {
    case MSGPACK_OBJECT_NIL:
        return json_null();
    case MSGPACK_OBJECT_BOOLEAN:
        return json_boolean(value->via.boolean);
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        return value->via.u64 <= INT64_MAX ? json_integer((json_int_t)value->via.u64) : NULL;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        return json_integer(value->via.i64);
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        return json_real(value->via.f64);
    case MSGPACK_OBJECT_STR:
        return has_room_for(excerpt, value->via.str.size) ? json_stringn(value->via.str.ptr, value->via.str.size)
                                                          : NULL;
    case MSGPACK_OBJECT_ARRAY:
        return excerpt_list(excerpt, &value->via.array);
    case MSGPACK_OBJECT_MAP:
        return excerpt_map(excerpt, &value->via.map);
    default:
        return NULL;
    }
}

void wf_log_slow_request(const char *operation, const char *code, double queued, double worked,
                         const msgpack_object *request)
{
    if (!wf_log_admit(WF_LOG_WARNING, "slow_request"))
        return;
    const double queue_ms = round(queued * 1e6) / 1e3, work_ms = round(worked * 1e6) / 1e3;
    json_t *fields = json_pack("{sssssfsf}", "op", operation, "code", code, "queue_ms", queue_ms, "work_ms", work_ms);
    request_excerpt excerpt = {EXCERPT_BYTES, false};
    /* A request that was not understood may hold a token under any name. */
    if (strcmp(code, "bad_request") != 0 && strcmp(code, "forbidden") != 0)
        (void)json_object_set_new(fields, "request", excerpt_value(&excerpt, request));
    if (excerpt.cut)
        (void)json_object_set_new(fields, "request_cut", json_true());
    char message[160];
    (void)snprintf(message, sizeof message, "slow %s (%s) waited %.1f ms and worked %.1f ms%s", operation, code,
                   queue_ms, work_ms, excerpt.cut ? "; it began" : "");
    wf_log_admitted(WF_LOG_WARNING, "slow_request", fields, message);
}
