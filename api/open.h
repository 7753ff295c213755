#ifndef WF_API_OPEN_H
#define WF_API_OPEN_H

#include "data/store/database.h"

/* The world as it was built, without its edits. `options` are complete, with their count of threads. */
wf_status wf_world_load(wf_database *database, const wf_open_options *options, wf_world **built, wf_error *error);

#endif
