/* What the fuzz targets share. A new one is a wf_fuzz_target, named here and in targets.c. */
#ifndef WF_FUZZ_FUZZ_H
#define WF_FUZZ_FUZZ_H

#include <string.h>

#include "core/array.h"
#include "core/error.h"

enum { WF_FUZZ_MAX_INPUT = 128 * 1024 };

typedef WF_ARRAY(wf_bytes) wf_fuzz_inputs;

typedef struct wf_fuzz_target {
    const char *name;
    /* Makes what `run` needs, and adds the seeds. NULL does as wf_fuzz_sow_file does with the target's name. */
    void (*prepare)(wf_fuzz_inputs *seeds);
    /* Whether the input was accepted, as every seed must be. It must not depend on the inputs before it. */
    bool (*run)(const uint8_t *input, size_t size);
    uint32_t runs; /* for about half a second */
    bool binary;
} wf_fuzz_target;

extern const wf_fuzz_target wf_fuzz_tables, wf_fuzz_xlsx, wf_fuzz_travellers, wf_fuzz_conditions, wf_fuzz_moving_ai,
    wf_fuzz_png_files, wf_fuzz_png_pixels, wf_fuzz_obj, wf_fuzz_mesh_json, wf_fuzz_detour, wf_fuzz_tiled_xml,
    wf_fuzz_tiled_json, wf_fuzz_stored_maps, wf_fuzz_index_cache, wf_fuzz_world_rows, wf_fuzz_world_file,
    wf_fuzz_msgpack, wf_fuzz_json, wf_fuzz_edits, wf_fuzz_scenes, wf_fuzz_http_headers, wf_fuzz_carry,
    wf_fuzz_snapshots, wf_fuzz_command_line, wf_fuzz_tracks, wf_fuzz_replies, wf_fuzz_framing;

/* ---- targets.c ---- */

extern const wf_fuzz_target *const wf_fuzz_targets[]; /* up to a NULL */

/* NULL if there is none. */
const wf_fuzz_target *wf_fuzz_find(const char *name);

/* Moves from the project's root to the scratch folder, where targets keep their files, and prepares the target. */
wf_fuzz_inputs wf_fuzz_prepare(const wf_fuzz_target *target, const char *scratch);

/* ---- kit.c. Whatever goes wrong in these aborts. ---- */

_Noreturn void wf_fuzz_abort(const char *format, ...) WF_PRINTF(1, 2);
#define WF_FUZZ_EXPECT(truth) ((truth) ? (void)0 : wf_fuzz_abort("%s:%d: expected %s", __FILE__, __LINE__, #truth))

/* For a call that must succeed, and is given &wf_fuzz_error. */
extern wf_error wf_fuzz_error;
#define WF_FUZZ_TRY(call)                                                                                              \
    ((call) == WF_OK ? (void)0 : wf_fuzz_abort("%s:%d: %s", __FILE__, __LINE__, wf_fuzz_error.message))

/* Whether such a call succeeded. If not, it must have said why in sound text. */
bool wf_fuzz_accepted(wf_status status);

void wf_fuzz_add(wf_bytes *bytes, const void *more, size_t size);
void wf_fuzz_add_text(wf_bytes *bytes, const char *text);
void wf_fuzz_add_little(wf_bytes *bytes, uint64_t number, size_t size);
void wf_fuzz_add_base64(wf_bytes *text, const wf_bytes *bytes);

/* The checksum of carries and snapshots: of little-endian words of this width, the last padded with zeros. */
uint64_t wf_fuzz_hash_words(uint64_t hash, const uint8_t *bytes, size_t size, size_t width);

/* The caller frees it. It ends at the input's first NUL. */
char *wf_fuzz_text(const uint8_t *input, size_t size);

wf_bytes wf_fuzz_read(const char *file);
wf_bytes wf_fuzz_read_project(const char *file);
void wf_fuzz_write(const char *file, const void *bytes, size_t size);
void wf_fuzz_enter(const char *scratch);

/* The folder is there afterwards, and empty. */
void wf_fuzz_clear_folder(const char *folder);

/* Takes the bytes over. */
void wf_fuzz_sow(wf_fuzz_inputs *seeds, wf_bytes seed);

/* Adds the paragraphs of tools/fuzz/seeds/NAME.txt. */
void wf_fuzz_sow_file(wf_fuzz_inputs *seeds, const char *name);

void wf_fuzz_inputs_free(wf_fuzz_inputs *inputs);

#endif
