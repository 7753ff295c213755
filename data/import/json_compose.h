/* Spells a JSON tree's keys and texts as the tables' names are spelt. */
#ifndef WF_IMPORT_JSON_COMPOSE_H
#define WF_IMPORT_JSON_COMPOSE_H

#include <jansson.h>

#include "wayfare.h"

/* Keeps the order of members, and fails if two keys of an object would become one. */
wf_status wf_json_compose(json_t *root, wf_error *error);

#endif
