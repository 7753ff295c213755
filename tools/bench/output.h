/* The files and folders that the benchmarks make. */
#ifndef WF_BENCH_OUTPUT_H
#define WF_BENCH_OUTPUT_H

#include <stdio.h>

#include "tools/bench/landscape.h"
#include "wayfare.h"

/* `path` has room for PATH_MAX bytes. */
wf_status wf_output_path(char *path, const char *folder, const char *name, wf_error *error);

/* One that exists will do. */
wf_status wf_output_folder(const char *path, wf_error *error);

wf_status wf_output_open(const char *folder, const char *name, FILE **file, wf_error *error);

/* Gives `status` if that is a failure, and otherwise whether everything was written. */
wf_status wf_output_close(FILE *file, const char *name, wf_status status, wf_error *error);

/* As a PNG. */
wf_status wf_output_map(const char *folder, const char *name, const wf_landscape *map, wf_error *error);

#endif
