/* A tree of boxes, for finding the few items that are near a point or a rectangle. */
#ifndef WF_NAVMESH_BOXES_H
#define WF_NAVMESH_BOXES_H

#include "core/array.h"
#include "wayfare.h"

typedef struct wf_box {
    float min[3], max[3];
} wf_box;

/* Each level has a box round every WF_BOX_FAN of the level below. Level 0 has the items' own. */
enum { WF_BOX_FAN = 4, WF_BOX_LEVELS = 17 };

typedef struct wf_box_tree {
    wf_box *boxes;
    uint32_t *items; /* in the order of level 0 */
    uint32_t level_count, first[WF_BOX_LEVELS + 1];
} wf_box_tree;

wf_box wf_box_empty(void);
void wf_box_include(wf_box *box, wf_point point);

/* `count` is at least 1. */
wf_status wf_box_tree_make(wf_box_tree *tree, const wf_box *boxes, uint32_t count);
void wf_box_tree_free(wf_box_tree *tree);

/* Returns the squared distance within which items are still wanted. */
typedef double wf_near_item_fn(void *context, uint32_t item);
void wf_box_tree_near(const wf_box_tree *tree, wf_point at, double squared_reach, wf_near_item_fn *visit,
                      void *context);

/* The same within an upright cylinder: the reach, as given and as returned, is measured along the ground. */
void wf_box_tree_about(const wf_box_tree *tree, wf_point at, double squared_reach, double height,
                       wf_near_item_fn *visit, void *context);

/* Quicker: visits all the items whose boxes hold the point, or none if there are very many. */
void wf_box_tree_at(const wf_box_tree *tree, wf_point at, wf_near_item_fn *visit, void *context);

/* Returns false to stop. `rect` is both minima, then both maxima, of x and y. */
typedef bool wf_item_fn(void *context, uint32_t item);
void wf_box_tree_within(const wf_box_tree *tree, const double *rect, wf_item_fn *visit, void *context);

#endif
