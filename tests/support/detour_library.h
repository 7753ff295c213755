/* Recast and Detour themselves: to make navmesh sets, and to say what is reachable in one. In Detour's axes. */
#ifndef WF_TESTS_DETOUR_LIBRARY_H
#define WF_TESTS_DETOUR_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum wf_test_set_format {
    WF_TEST_SET_32,
    WF_TEST_SET_64,
    WF_TEST_SET_64_PACKED, /* no padding after a tile's size */
    WF_TEST_SET_BIG_ENDIAN,
    WF_TEST_SET_FORMATS
} wf_test_set_format;

/* Bakes a random level of hills, blocks, decks and ramps into `tiles` by `tiles` tiles, with area ids, polygons whose
 * flags are 0, and off-mesh connections. The caller frees it. */
uint8_t *wf_test_bake_set(uint64_t seed, int tiles, wf_test_set_format format, size_t *size);

/* The centre of a walkable polygon. */
typedef struct wf_test_probe {
    float at[3];
    uint8_t area;
} wf_test_probe;

typedef struct wf_test_survey {
    size_t count;
    wf_test_probe *probes;
    bool *reaches; /* count by count, a row for each start */
} wf_test_survey;

/* Takes a sound, little-endian set with padding. The caller frees both lists. */
wf_test_survey wf_test_survey_set(const uint8_t *bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif
