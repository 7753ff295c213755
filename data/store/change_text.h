/* Changes as JSON, which is how the world file keeps them. */
#ifndef WF_STORE_CHANGE_TEXT_H
#define WF_STORE_CHANGE_TEXT_H

#include <jansson.h>

#include "core/arena.h"
#include "wayfare.h"

/* Equal changes give equal texts, which the caller frees. */
wf_status wf_change_to_text(const wf_change *change, char **text, wf_error *error);
wf_status wf_changes_to_text(const wf_change *changes, size_t count, char **text, wf_error *error);

/* The change points into `object` and the arena. WF_BAD_WORLD names the key whose value has the wrong form. */
wf_status wf_change_from_json(json_t *object, wf_arena *arena, wf_change *change, wf_error *error);

#endif
