/* A path being pulled tight: straight lines between bends, which change only for the better. For this folder alone. */
#ifndef WF_GRID_SMOOTH_CORD_H
#define WF_GRID_SMOOTH_CORD_H

#include "grid/smooth/line.h"

/* The first bend is the start, and the one with no `next` is the goal. */
typedef struct wf_bend {
    wf_cell cell;
    uint32_t previous, next;
    wf_beeline line; /* from the previous */
    bool needed;     /* it could not be dropped, and nothing beside it has changed since */
    bool tight;      /* nor could it be moved */
} wf_bend;

typedef struct wf_cord {
    const wf_footing *footing;
    const wf_walker *walker;
    wf_bends *bends; /* those that are taken out keep their places */
    bool failed;     /* memory ran out, or the walker's lookout said to stop */
} wf_cord;

enum { WF_MOST_NEW_BENDS = 2 };

/* A way between two bends, in place of the stretch that is there. */
typedef struct wf_bypass {
    uint32_t from, to;
    wf_beeline old;
    double span; /* the distance to beat */
    int count;
    wf_cell cells[WF_MOST_NEW_BENDS];
    wf_beeline lines[WF_MOST_NEW_BENDS + 1];
} wf_bypass;

static inline wf_bend *wf_bend_at(const wf_cord *cord, uint32_t bend)
{
    return &cord->bends->items[bend];
}

/* Asked before each bend is worked on. */
static inline bool wf_cord_goes_on(wf_cord *cord)
{
    cord->failed |= wf_note_work(cord->walker->lookout, WF_WORK_OF_A_NODE) != WF_OK;
    return !cord->failed;
}

static inline double wf_cell_distance(wf_cell a, wf_cell b)
{
    const double dx = a.x - b.x, dy = a.y - b.y;
    return sqrt(dx * dx + dy * dy);
}

static inline void wf_beeline_add(wf_beeline *sum, const wf_beeline *line)
{
    sum->length += line->length;
    sum->effort += line->effort;
    sum->dearest = line->dearest > sum->dearest ? line->dearest : sum->dearest;
}

/* Begins with no way chosen, which is a `count` of -1. */
void wf_bypass_begin(const wf_cord *cord, uint32_t from, uint32_t to, wf_bypass *bypass);

/* A move that saves less distance than this is not worth its time, or one more point. */
static inline double wf_least_gain(const wf_bypass *bypass)
{
    return 0.02 + 2e-4 * bypass->span;
}

typedef enum wf_gain { WF_TAKEN, WF_NO_GAIN, WF_BARRED } wf_gain;

/* Chooses the way by these cells if it beats the last by `gain`, can be walked, and is no longer, no more effort and on
 * no dearer ground than the old stretch. Its line `doubtful` is looked at first. */
wf_gain wf_bypass_offer(const wf_cord *cord, wf_bypass *bypass, const wf_cell *cells, int count, int doubtful,
                        double gain);

/* False if no way was chosen. */
bool wf_bypass_lay(wf_cord *cord, const wf_bypass *bypass);

/* Drops each bend whose neighbours can do without it. */
void wf_cord_thin(wf_cord *cord);

/* Drops, moves and splits bends until none gives. */
void wf_cord_tighten(wf_cord *cord);

/* Takes the other side of whatever small obstruction is better passed that way. */
void wf_cord_reroute(wf_cord *cord);

#endif
