/* How far a world file has followed a log, inside the caller's transaction. Only such a file has the table. */
#ifndef WF_STORE_LOG_PLACE_H
#define WF_STORE_LOG_PLACE_H

#include "data/store/database.h"

typedef struct wf_log_place {
    uint64_t position; /* 0 if it follows none */
    double time;
} wf_log_place;

wf_status wf_log_place_load(wf_database *database, wf_log_place *place, wf_error *error);

/* Position 0 removes the table. */
wf_status wf_log_place_store(wf_database *database, wf_log_place place, wf_error *error);

/* Of all that decides what later edits will do. */
wf_status wf_edits_fingerprint(wf_database *database, uint64_t *fingerprint, wf_error *error);

#endif
