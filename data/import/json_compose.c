#include "data/import/json_compose.h"

#include "core/error.h"
#include "core/text.h"
#include "unicode/compose.h"

/* The parser has limited the depth. NOLINTBEGIN(misc-no-recursion) */
static wf_status compose_value(json_t *value, wf_arena *arena, wf_error *error);

static wf_status compose_members(json_t *object, json_t *composed, wf_arena *arena, wf_error *error)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = wf_compose(json_object_iter_key(at), arena);
        if (key && json_object_get(composed, key))
            return wf_fail(error, WF_BAD_REQUEST, "the key %s is given twice, with its accents typed in two ways",
                           wf_quote(key).text);
        if (!key || json_object_set(composed, key, json_object_iter_value(at)) != 0)
            return wf_fail_memory(error);
        WF_TRY(compose_value(json_object_iter_value(at), arena, error));
    }
    return json_object_clear(object) == 0 && json_object_update(object, composed) == 0 ? WF_OK : wf_fail_memory(error);
}

static wf_status compose_value(json_t *value, wf_arena *arena, wf_error *error)
{
    if (json_is_string(value)) {
        const char *text = json_string_value(value), *composed = wf_compose(text, arena);
        return composed == text || json_string_set(value, composed) == 0 ? WF_OK : wf_fail_memory(error);
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        WF_TRY(compose_value(json_array_get(value, i), arena, error));
    if (!json_is_object(value))
        return WF_OK;
    json_t *composed = json_object();
    const wf_status status = composed ? compose_members(value, composed, arena, error) : wf_fail_memory(error);
    json_decref(composed);
    return status;
}
/* NOLINTEND(misc-no-recursion) */

wf_status wf_json_compose(json_t *root, wf_error *error)
{
    wf_arena arena = {0};
    const wf_status status = compose_value(root, &arena, error);
    wf_arena_free(&arena);
    return status;
}
