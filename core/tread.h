/* Free movement, from any point of the floor and at any angle: the part of the zone interface for judging tracks. */
#ifndef WF_CORE_TREAD_H
#define WF_CORE_TREAD_H

#include "core/ground.h"

/* One walker on one ground. Here a spot may be any point of its piece, even on a grid. */
typedef struct wf_tread {
    const wf_ground *ground;
    wf_ground_scratch *scratch;        /* the kind's usual one */
    wf_ground_scratch *detour_scratch; /* one for `detour` alone */
    wf_walker walker;
    bool within_barriers;     /* floor under the walker's barriers counts for nothing in `lightest` and `weight_near` */
    double graze;             /* a stride that would end no farther than this past a drop stops short of it */
    uint64_t work, most_work; /* in about tenths of a microsecond; `detour` gives up past the second */
} wf_tread;

enum { WF_MOST_STANDS = 12 };

/* Places to stand near a point, nearest first. */
typedef struct wf_stands {
    wf_spot spots[WF_MOST_STANDS];
    double offsets[WF_MOST_STANDS]; /* along the ground */
    uint32_t count;
} wf_stands;

typedef struct wf_stride {
    wf_spot stop;
    double effort; /* along the line */
    bool arrived;
    bool pinched; /* what stopped it is a gap too narrow for the walker */
} wf_stride;

typedef struct wf_tread_kind {
    /* No walk between the two is shorter. */
    double (*span)(const wf_ground *ground, wf_point from, wf_point to);
    /* Whether a spot of unknown origin is a point of its piece. If so it gets its area. */
    bool (*seat)(const wf_ground *ground, wf_spot *spot);
    /* Offers the floor within `distance` along the ground and `height` up or down. Where the point is over floor,
     * it need look no farther than `graze`. */
    void (*stands)(wf_tread *tread, wf_point at, double distance, double height, wf_stands *stands);
    /* Goes straight towards a point, whose height counts for nothing. */
    wf_stride (*stride)(wf_tread *tread, const wf_spot *from, wf_point towards);
    /* No floor within `distance` weighs less. */
    double (*lightest)(wf_tread *tread, const wf_spot *spot, double distance);
    /* The least weight within `distance` of any point; INFINITY where there is no floor. */
    double (*weight_near)(wf_tread *tread, wf_point at, double distance);
    /* An effort that no walk between two spots of one area can beat. WF_NO_ROUTE if there is none, perhaps also if none
     * is within `most`; WF_TOO_LARGE if it gives up. */
    wf_status (*detour)(wf_tread *tread, const wf_spot *from, const wf_spot *to, double most, double *effort);
    /* Whether two spots at one point are one place, or their pieces only touch. NULL where pieces share no point. */
    bool (*joins)(const wf_ground *ground, const wf_spot *one, const wf_spot *other);
} wf_tread_kind;

/* When they are full, the farthest gives way. */
static inline void wf_stands_offer(wf_stands *stands, wf_spot spot, double offset)
{
    if (stands->count == WF_MOST_STANDS && offset >= stands->offsets[WF_MOST_STANDS - 1])
        return;
    uint32_t slot = stands->count < WF_MOST_STANDS ? stands->count++ : WF_MOST_STANDS - 1;
    for (; slot > 0 && stands->offsets[slot - 1] > offset; slot--) {
        stands->spots[slot] = stands->spots[slot - 1];
        stands->offsets[slot] = stands->offsets[slot - 1];
    }
    stands->spots[slot] = spot;
    stands->offsets[slot] = offset;
}

#endif
