/* Takes typed values out of a reply's maps. After a failure each gives something harmless, so check once, at the end.
 */
#ifndef WF_CLIENT_DECODER_H
#define WF_CLIENT_DECODER_H

#include "clients/c/reply.h"

typedef struct wf_decoder {
    wf_arena *arena;
    size_t allowance; /* bytes that it may yet take, in proportion to the reply's own */
    wf_status status;
    wf_error *error;
} wf_decoder;

wf_decoder wf_decoder_begin(wf_reply *reply, wf_error *error);

/* Keeps only the first complaint. */
void wf_decoder_complain(wf_decoder *decoder, const char *key, const char *wanted);

/* Zeroed; NULL after any failure. */
void *wf_decoder_take(wf_decoder *decoder, const char *key, size_t count, size_t size);

/* NULL if the key is absent or nil, or if that is no map. */
const msgpack_object *wf_decode_find(const msgpack_object *map, const char *key);

bool wf_decode_is_text(const msgpack_object *value, const char *text);

/* These take a value, and the key to blame for it. */
double wf_decode_number(wf_decoder *decoder, const msgpack_object *value, const char *key);
msgpack_object_array wf_decode_items(wf_decoder *decoder, const msgpack_object *value, const char *key);
uint32_t wf_decode_point(wf_decoder *decoder, const msgpack_object *value, const char *key, wf_point *point);

/* These take a map, and fail unless it has the key. */
double wf_decode_amount(wf_decoder *decoder, const msgpack_object *map, const char *key);
uint64_t wf_decode_whole(wf_decoder *decoder, const msgpack_object *map, const char *key, uint64_t most);
bool wf_decode_switch(wf_decoder *decoder, const msgpack_object *map, const char *key);
const char *wf_decode_string(wf_decoder *decoder, const msgpack_object *map, const char *key);
msgpack_object_array wf_decode_list(wf_decoder *decoder, const msgpack_object *map, const char *key);
wf_position wf_decode_position(wf_decoder *decoder, const msgpack_object *map, const char *key);

/* "" if it is absent. */
const char *wf_decode_any_string(wf_decoder *decoder, const msgpack_object *map, const char *key);

#endif
