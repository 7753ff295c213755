#include "tools/fuzz/fuzz.h"

const wf_fuzz_target *const wf_fuzz_targets[] = {
    &wf_fuzz_tables,       &wf_fuzz_xlsx,         &wf_fuzz_tiled_xml,  &wf_fuzz_tiled_json,
    &wf_fuzz_travellers,   &wf_fuzz_conditions,   &wf_fuzz_moving_ai,  &wf_fuzz_png_files,
    &wf_fuzz_png_pixels,   &wf_fuzz_obj,          &wf_fuzz_mesh_json,  &wf_fuzz_detour,
    &wf_fuzz_stored_maps,  &wf_fuzz_index_cache,  &wf_fuzz_world_rows, &wf_fuzz_world_file,
    &wf_fuzz_framing,      &wf_fuzz_msgpack,      &wf_fuzz_json,       &wf_fuzz_edits,
    &wf_fuzz_scenes,       &wf_fuzz_http_headers, &wf_fuzz_carry,      &wf_fuzz_snapshots,
    &wf_fuzz_command_line, &wf_fuzz_tracks,       &wf_fuzz_replies,    NULL,
};

const wf_fuzz_target *wf_fuzz_find(const char *name)
{
    const wf_fuzz_target *const *each = wf_fuzz_targets;
    while (*each && strcmp((*each)->name, name) != 0)
        each++;
    return *each;
}

wf_fuzz_inputs wf_fuzz_prepare(const wf_fuzz_target *target, const char *scratch)
{
    wf_fuzz_inputs seeds = {0};
    wf_fuzz_enter(scratch);
    if (target->prepare)
        target->prepare(&seeds);
    else
        wf_fuzz_sow_file(&seeds, target->name);
    return seeds;
}

/* Sizes that are huge but within the product's limits then fail at once, which tries its handling of that too. */
/* NOLINTBEGIN(*-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((visibility("default"))) const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "allocator_may_return_null=1:max_allocation_size_mb=64:quarantine_size_mb=32:handle_abort=1";
}
/* NOLINTEND(*-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
