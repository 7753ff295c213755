/* A stretch of an edge has one neighbour, yet two floors may both be within a step of it. The nearer in height gets
 * it, and the other gets a share only if it would otherwise be cut off. */
#include "navmesh/mend/mender.h"

#include "core/sets.h"

#include <string.h>

/* A claim is one edge's part in a joint: twice the joint's number, plus 1 for its edge b. */
typedef struct claims {
    uint32_t *first;   /* by edge */
    uint32_t *next;    /* by claim */
    bool *granted;     /* by joint */
    uint32_t *islands; /* disjoint sets of cells */
} claims;

typedef struct stretch {
    double low, high;
} stretch;

static int by_rise(const void *left, const void *right)
{
    const wf_mend_joint *a = left, *b = right;
    if (a->rise != b->rise)
        return a->rise < b->rise ? -1 : 1;
    return a->a != b->a ? (a->a > b->a) - (a->a < b->a) : (a->b > b->b) - (a->b < b->b);
}

static uint32_t edge_of(const wf_mender *mender, uint32_t claim)
{
    return claim % 2 ? mender->joints.items[claim / 2].b : mender->joints.items[claim / 2].a;
}

static stretch stretch_of(const wf_mender *mender, uint32_t claim)
{
    const wf_mend_joint *joint = &mender->joints.items[claim / 2];
    return claim % 2 ? (stretch){joint->offset - joint->high, joint->offset - joint->low}
                     : (stretch){joint->low, joint->high};
}

static double length_of(const wf_mend_joint *joint)
{
    return joint->high - joint->low;
}

/* Shortens the loser to the longer of its parts outside the winner. */
static void give_way(wf_mender *mender, uint32_t loser, uint32_t winner)
{
    stretch own = stretch_of(mender, loser), taken = stretch_of(mender, winner);
    if (fmin(own.high, taken.high) <= fmax(own.low, taken.low))
        return;
    if (taken.low - own.low > own.high - taken.high)
        own.high = taken.low;
    else
        own.low = taken.high;
    wf_mend_joint *joint = &mender->joints.items[loser / 2];
    joint->low = loser % 2 ? joint->offset - own.high : own.low;
    joint->high = loser % 2 ? joint->offset - own.low : own.high;
}

static void grant(const wf_mender *mender, claims *book, uint32_t joint)
{
    for (uint32_t claim = 2 * joint; claim < 2 * joint + 2; claim++) {
        book->next[claim] = book->first[edge_of(mender, claim)];
        book->first[edge_of(mender, claim)] = claim;
    }
    book->granted[joint] = true;
    const wf_mend_edge *edges = mender->edges.items;
    wf_sets_join(book->islands, edges[mender->joints.items[joint].a].cell, edges[mender->joints.items[joint].b].cell);
}

static wf_status take_what_is_free(wf_mender *mender, claims *book, uint32_t joint)
{
    wf_mend_joint whole = mender->joints.items[joint];
    uint64_t effort = 0;
    for (uint32_t claim = 2 * joint; claim < 2 * joint + 2; claim++)
        for (uint32_t other = book->first[edge_of(mender, claim)]; other != WF_NONE;
             other = book->next[other], effort++)
            give_way(mender, claim, other);
    if (length_of(&mender->joints.items[joint]) > mender->options.weld)
        grant(mender, book, joint);
    else
        mender->joints.items[joint] = whole;
    return wf_mend_spend(mender, effort);
}

/* Takes a stretch so short that every rival keeps most of its own. */
static wf_status take_a_share(wf_mender *mender, claims *book, uint32_t joint)
{
    wf_mend_joint *joints = mender->joints.items;
    double share = length_of(&joints[joint]) / 3;
    uint64_t effort = 0;
    for (uint32_t claim = 2 * joint; claim < 2 * joint + 2; claim++)
        for (uint32_t other = book->first[edge_of(mender, claim)]; other != WF_NONE;
             other = book->next[other], effort++)
            share = fmin(share, length_of(&joints[other / 2]) / 3);
    if (share > mender->options.weld) {
        joints[joint].high = joints[joint].low + share;
        for (uint32_t claim = 2 * joint; claim < 2 * joint + 2; claim++)
            for (uint32_t other = book->first[edge_of(mender, claim)]; other != WF_NONE; other = book->next[other])
                give_way(mender, other, claim);
        grant(mender, book, joint);
    }
    return wf_mend_spend(mender, effort);
}

static wf_status settle(wf_mender *mender, claims *book)
{
    const wf_mend_edge *edges = mender->edges.items;
    wf_mend_joint *joints = mender->joints.items;
    memset(book->first, 0xFF, mender->edges.count * sizeof *book->first);
    for (uint32_t cell = 0; cell < mender->cells.count; cell++)
        book->islands[cell] = cell;
    for (size_t edge = 0; edge < mender->edges.count; edge++)
        if (edges[edge].twin != WF_NONE)
            wf_sets_join(book->islands, edges[edge].cell, edges[edges[edge].twin].cell);

    qsort(joints, mender->joints.count, sizeof *joints, by_rise);
    for (uint32_t joint = 0; joint < mender->joints.count; joint++)
        WF_TRY(take_what_is_free(mender, book, joint));
    for (uint32_t joint = 0; joint < mender->joints.count; joint++)
        if (wf_sets_leader(book->islands, edges[joints[joint].a].cell) !=
            wf_sets_leader(book->islands, edges[joints[joint].b].cell))
            WF_TRY(take_a_share(mender, book, joint));

    size_t kept = 0;
    for (size_t joint = 0; joint < mender->joints.count; joint++)
        if (book->granted[joint])
            joints[kept++] = joints[joint];
    mender->joints.count = kept;
    return WF_OK;
}

wf_status wf_mend_settle_joints(wf_mender *mender)
{
    if (mender->joints.count == 0)
        return WF_OK;
    claims book = {wf_allocate(uint32_t, mender->edges.count), wf_allocate(uint32_t, 2 * mender->joints.count),
                   wf_allocate(bool, mender->joints.count), wf_allocate(uint32_t, mender->cells.count)};
    wf_status status =
        book.first && book.next && book.granted && book.islands ? settle(mender, &book) : wf_fail_memory(mender->error);
    free(book.first);
    free(book.next);
    free(book.granted);
    free(book.islands);
    return status;
}
