/* The lines and columns of a JSON text's parts, which its parser does not keep. */
#ifndef WF_IMPORT_JSON_PLACES_H
#define WF_IMPORT_JSON_PLACES_H

#include <jansson.h>

#include "data/import/findings.h"

typedef WF_ARRAY(struct wf_json_place) wf_json_places;

/* `root` must be what the text was parsed to, with no key repeated. False when memory runs out. */
bool wf_json_places_find(wf_json_places *places, const char *text, size_t length, json_t *root);

/* `part` is the address of a value or of a member's key. */
wf_where wf_json_where(const wf_json_places *places, const char *file, const void *part);

#endif
