/* A server indexes standing blocks in the background. A world that is only opened has nobody to do that, and a matrix
 * round a long block can then take minutes. */
#include <math.h>

#include "core/jobs.h"
#include "hierarchy/live/ripening.h"
#include "hierarchy/live/snapshot.h"
#include "tools/wayfare/diff/diff.h"

void wf_index_blocks(wf_world *world)
{
    if (!world->ledger)
        return;
    wf_ripening ripening = {0};
    wf_harvest harvest;
    wf_carving carving = {.root = world->root, .options = {.threads = wf_thread_count(0)}};
    wf_world *carved = NULL;
    if (wf_ripen(&ripening, world, 0, INFINITY, &carving.options, &harvest) == WF_OK && harvest.is_new) {
        carving.cuts = harvest.cuts;
        (void)wf_world_carve(&carving, &carved);
    }
    if (carved)
        (void)wf_snapshot_take_carved(world, carved);
    wf_world_close(carved);
    wf_array_free(&harvest.cuts);
    wf_array_free(&ripening.seen);
}
