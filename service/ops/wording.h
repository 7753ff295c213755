/* How messages word the library's values. The C client is linked with this too, so it needs no world. */
#ifndef WF_OPS_WORDING_H
#define WF_OPS_WORDING_H

#include "service/ops/pack.h"

/* Each by its enum's values, up to a NULL. */
extern const char *const wf_path_words[];
extern const char *const wf_algorithm_words[];
extern const char *const wf_measure_words[];
extern const char *const wf_change_words[];

bool wf_change_takes_shape(wf_change_type type);

/* As a request would give it. */
void wf_pack_position(wf_packer *packer, const wf_position *position);

/* Adds the keys that would be read as this outline. */
void wf_pack_outline(wf_open_map *map, const wf_outline *outline);

/* What has its default is left out. */
void wf_pack_given_change(wf_packer *packer, const wf_change *change);

#endif
