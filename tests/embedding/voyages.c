/* Prints the hashes of routes and crowds in seeded worlds, for other machines to match. It needs only the core. */
#include <inttypes.h>
#include <stdio.h>

#include "tests/support/sample_world.h"

int main(void)
{
    static wf_sample_world sample;
    for (unsigned seed = 0; seed < 8; seed++) {
        wf_world *world;
        wf_sample_outcome outcome;
        wf_error error;
        wf_sample_world_draw(&sample, seed);
        if (wf_sample_world_make(&sample, &world, &error) != WF_OK ||
            wf_sample_world_try(&sample, world, &outcome, &error) != WF_OK) {
            (void)fprintf(stderr, "world %u: %s\n", seed, error.message);
            return 1;
        }
        printf("world %u: %u routes %016" PRIx64 ", crowd %016" PRIx64 "\n", seed, outcome.found, outcome.routes,
               outcome.crowd);
        wf_world_close(world);
    }
    return 0;
}
