/* Checks a world file's rows again, since it may have been edited by hand. */
#ifndef WF_STORE_RECHECK_H
#define WF_STORE_RECHECK_H

#include "tables/coherence.h"

/* For loaded rows whose maps have grounds. It adds the grounds of graphs and the travellers to the blueprint. */
wf_status wf_check_stored(const char *file, wf_source *source, wf_error *error);

#endif
