/* A traveller as JSON, which is how both travellers.json and the world file have it. */
#ifndef WF_STORE_TRAVELLER_H
#define WF_STORE_TRAVELLER_H

#include <jansson.h>

#include "tables/schema.h"

#define WF_TRAVELLER_JSON_FLAGS (JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL | JSON_DECODE_ANY)

/* `at` tells where in the JSON something stands: it is the address of a member's key, or else of a list's item. */
typedef struct wf_traveller_reader {
    wf_arena *arena;
    void *context;
    void (*complain)(void *context, const void *at, const char *message);
    /* These two are told what the traveller expects of the world, and may be NULL. */
    void (*refer)(void *context, const void *at, wf_table_id table, const char *name);
    void (*land)(void *context, const void *at, const wf_position *position);
    bool out_of_memory;
} wf_traveller_reader;

/* Complains of all that is wrong with it. Its lists and names are put in the arena. */
wf_traveller wf_traveller_read(wf_traveller_reader *reader, const void *at, json_t *definition);

/* One text, in the arena, for all the ways to write a sound traveller. NULL when memory runs out. */
const char *wf_traveller_write(json_t *definition, wf_arena *arena);

#endif
