/* Working out the field's derived layers from its facts. Each redoes only what the changed cells bear on. */
#ifndef WF_CROWD_FIELD_LAYERS_H
#define WF_CROWD_FIELD_LAYERS_H

#include "crowd/field.h"

void wf_field_derive_from_terrain(wf_battlefield *field, wf_cell_box changed);
void wf_field_derive_from_stands(wf_battlefield *field, wf_cell_box changed);

static inline int64_t wf_field_clamp(int64_t value, int64_t low, int64_t high)
{
    return value < low ? low : value > high ? high : value;
}

/* How far a place lies outside a span. */
static inline int64_t wf_field_gap(int64_t place, int64_t low, int64_t high)
{
    return place < low ? low - place : place > high ? place - high : 0;
}

#endif
