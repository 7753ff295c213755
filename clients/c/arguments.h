/* Writes the library's structs as a request's keys. What has its default is left out. The server judges the values, so
 * only what cannot be written is refused here. */
#ifndef WF_CLIENT_ARGUMENTS_H
#define WF_CLIENT_ARGUMENTS_H

#include "service/ops/pack.h"

/* After a failure the rest is harmless, so check once, at the end. */
typedef struct wf_writer {
    wf_packer packer;
    wf_open_map keys; /* of the request itself */
    wf_status status;
    wf_error *error;
} wf_writer;

/* Keeps only the first complaint. */
void wf_writer_complain(wf_writer *writer, const char *key, const char *complaint);

/* Copies a caller's sized struct, or item `index` of an array of them, over the defaults in `ours`. */
bool wf_writer_adopt(wf_writer *writer, void *ours, const void *theirs, size_t index);

/* Begins a list of the caller's items. Returns how many to write. */
size_t wf_write_list(wf_writer *writer, wf_open_map *map, const char *key, const void *items, size_t count);

/* These write nothing for NULL, the usual number and false. */
void wf_write_text(wf_open_map *map, const char *key, const char *text);
void wf_write_number(wf_open_map *map, const char *key, double number, double usual);
void wf_write_switch(wf_open_map *map, const char *key, bool on);

void wf_write_whole(wf_open_map *map, const char *key, uint64_t number);

/* Adds `zone` and `at`. */
void wf_write_spot(wf_writer *writer, wf_open_map *map, const char *key, const wf_position *position);

void wf_write_position(wf_writer *writer, wf_open_map *map, const char *key, const wf_position *position);
void wf_write_positions(wf_writer *writer, const char *key, const wf_position *positions, size_t count);
void wf_write_traveller(wf_writer *writer, const wf_traveller *theirs);
void wf_write_route_options(wf_writer *writer, const wf_route_options *theirs, bool has_paths);
void wf_write_changes(wf_writer *writer, const wf_change *theirs, size_t count);

#endif
