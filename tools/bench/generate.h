/* A seeded world source, shaped like an online game's. */
#ifndef WF_BENCH_GENERATE_H
#define WF_BENCH_GENERATE_H

#include "wayfare.h"

/* Writes the tables and maps into a folder that exists. */
wf_status wf_generate_source(const char *folder, uint32_t seed, uint32_t zone_count, wf_error *error);

#endif
