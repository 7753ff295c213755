/* Detour sets. The seeds are two square tiles side by side, each with a connection to the other. */
#include "tools/fuzz/worlds.h"

enum { SIDE = 4, BORDER = 0x8000 };

static void add_integers(wf_bytes *out, size_t size, const int64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        wf_fuzz_add_little(out, (uint64_t)values[i], size);
}

#define LIST_OF(type, ...) (const type[]){__VA_ARGS__}, WF_COUNT_OF(((const type[]){__VA_ARGS__}))
#define INTEGERS(size, ...) add_integers(&out, size, LIST_OF(int64_t, __VA_ARGS__))
#define FLOATS(...) add_floats(&out, LIST_OF(float, __VA_ARGS__))

static void add_floats(wf_bytes *out, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        wf_fuzz_add_little(out, bits, sizeof bits);
    }
}

static wf_bytes square_tile(int x, size_t reference_size)
{
    const float left = (float)(x * SIDE), right = left + SIDE, start = left + 2, landing = x ? 2 : 6;
    wf_bytes out = {0};
    INTEGERS(4, 0x444E4156, 7, x, 0, 0, 0);
    INTEGERS(4, 2, 6, 1, 1, 1, 2, 1, 1, 1); /* the counts of what follows */
    FLOATS(2, 0.5F, 0.5F, left, 0, 0, right, 2, SIDE, 4);
    FLOATS(left, 0, 0, left, 0, SIDE, right, 0, SIDE, right, 0, 0, start, 0, 1, landing, 0, 3);
    INTEGERS(2, 0, 0, 0, 1, 2, 3, 0, 0, x ? BORDER | 4 : 0, 0, x ? 0 : BORDER, 0, 0, 0, 1, 0x0104); /* the floor */
    INTEGERS(2, 0, 0, 4, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0x4002); /* the connection's polygon */
    wf_fuzz_add_little(&out, 0, reference_size + 8);                  /* a link */
    INTEGERS(4, 0, 0, 0x0201);                                        /* the detail: its head, vertex and triangles */
    FLOATS(start, 0.25F, 2);
    INTEGERS(1, 0, 1, 2, 0, 0, 2, 3, 0);
    INTEGERS(2, 0, 0, 0, 16, 8, 16, 0, 0); /* the tree's one box */
    FLOATS(start, 0, 1, landing, 0, 3, 0.5F);
    INTEGERS(2, 1, x ? 0x0401 : 0x0000, 7 + x, 0);
    return out;
}

static wf_bytes square_set(size_t reference_size)
{
    wf_bytes out = {0};
    INTEGERS(4, 0x4D534554, 1, 2);
    FLOATS(0, 0, 0, SIDE, SIDE);
    INTEGERS(4, 4, 16);
    for (int x = 0; x < 2; x++) {
        wf_bytes tile = square_tile(x, reference_size);
        INTEGERS(reference_size, 16 + x, (int64_t)tile.count);
        wf_fuzz_add(&out, tile.items, tile.count);
        wf_array_free(&tile);
    }
    return out;
}

static void sow_sets(wf_fuzz_inputs *seeds)
{
    wf_fuzz_sow(seeds, square_set(4));
    wf_fuzz_sow(seeds, square_set(8));
}

static bool try_set(const uint8_t *input, size_t size)
{
    wf_fuzz_clear_folder(WF_FUZZ_SOURCE);
    wf_fuzz_add_source_file(NULL, "yard.navmesh", input, size);
    return wf_fuzz_try_source(input, size);
}

const wf_fuzz_target wf_fuzz_detour = {"detour", sow_sets, try_set, 400, true};
