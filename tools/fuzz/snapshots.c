/* Crowds' snapshots. An input is one without its checksum. */
#include "tools/fuzz/worlds.h"

static wf_world *snapshot_world;

static wf_crowd *small_crowd(void)
{
    wf_crowd_options options = WF_CROWD_OPTIONS_INIT;
    options.max_units = options.max_obstacles = 4;
    options.mode = WF_CROWD_RESERVE;
    wf_crowd *crowd;
    WF_FUZZ_TRY(wf_crowd_create(snapshot_world, "town", &options, &crowd, &wf_fuzz_error));
    return crowd;
}

static void sow_snapshots(wf_fuzz_inputs *seeds)
{
    wf_fuzz_build_sample();
    WF_FUZZ_TRY(wf_world_open(WF_FUZZ_SAMPLE, NULL, &snapshot_world, &wf_fuzz_error));
    wf_crowd *crowd = small_crowd();
    for (int i = 0; i < 3; i++) {
        wf_unit_def def = WF_UNIT_DEF_INIT;
        wf_unit_id unit;
        def.at[0] = 2 * i;
        WF_FUZZ_TRY(wf_crowd_add(crowd, &def, &unit, &wf_fuzz_error));
        WF_FUZZ_TRY(wf_crowd_move(crowd, unit, i, 5, &wf_fuzz_error));
        wf_crowd_step(crowd);
        wf_bytes seed = {0};
        WF_FUZZ_EXPECT(wf_array_reserve(&seed, WF_FUZZ_MAX_INPUT));
        WF_FUZZ_TRY(wf_crowd_snapshot(crowd, seed.items, seed.capacity, &seed.count, &wf_fuzz_error));
        seed.count -= sizeof(uint64_t);
        wf_fuzz_sow(seeds, seed);
    }
    wf_crowd_destroy(crowd);
}

/* The crowd is not played on: the library promises nothing of a forged one. */
static bool try_snapshot(const uint8_t *input, size_t size)
{
    wf_bytes sealed = {0};
    wf_fuzz_add(&sealed, input, size);
    wf_fuzz_add_little(&sealed, wf_fuzz_hash_words(0, input, size, 4), 8);
    wf_crowd *crowd = small_crowd();
    const bool restored = wf_fuzz_accepted(wf_crowd_restore(crowd, sealed.items, sealed.count, &wf_fuzz_error));
    wf_crowd_destroy(crowd);
    wf_array_free(&sealed);
    return restored;
}

const wf_fuzz_target wf_fuzz_snapshots = {"snapshots", sow_snapshots, try_snapshot, 500, true};
