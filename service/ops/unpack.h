/* Decodes msgpack from anywhere. msgpack-c believes every count that it reads, so the bytes are scanned first. */
#ifndef WF_OPS_UNPACK_H
#define WF_OPS_UNPACK_H

#include <msgpack.h>

#include "wayfare.h"

/* The bytes must be exactly one value, made of at most `most_values`. It points into them and into the zone. */
wf_status wf_unpack(const uint8_t *bytes, size_t size, size_t most_values, msgpack_zone *zone, msgpack_object *value,
                    wf_error *error);

#endif
