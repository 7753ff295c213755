/* JSON to msgpack and back, for people and scripts. Each function replaces what its output held. */
#ifndef WF_OPS_JSON_H
#define WF_OPS_JSON_H

#include <jansson.h>

#include "core/array.h"
#include "wayfare.h"

/* Text that is not one JSON value, or repeats a key, is WF_BAD_REQUEST, with the column in the message. */
wf_status wf_json_text_to_msgpack(const char *text, size_t length, wf_bytes *packed, wf_error *error);

wf_status wf_json_to_msgpack(const json_t *value, wf_bytes *packed, wf_error *error);

/* The caller releases `*value` with json_decref. */
wf_status wf_msgpack_to_json(const uint8_t *packed, size_t size, json_t **value, wf_error *error);

/* One line with no newline, followed by a NUL that `text->count` leaves out. Floats take the fewest digits that
 * read back the same, and control characters are escaped. */
wf_status wf_msgpack_to_json_text(const uint8_t *packed, size_t size, wf_bytes *text, wf_error *error);

/* The same form, for a value in hand. */
wf_status wf_json_to_text(const json_t *value, wf_bytes *text, wf_error *error);

#endif
