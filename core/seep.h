/* What is joined to a spot once barriers are laid, with no thought of cost: the part of the zone interface for proving
 * that a goal is sealed off. It wets all from which anyone could walk to a poured spot, and may wet more. */
#ifndef WF_CORE_SEEP_H
#define WF_CORE_SEEP_H

#include "core/ground.h"

typedef struct wf_seep {
    const struct wf_seep_kind *kind;
    bool spreading; /* until this is false, a dry spot proves nothing */
} wf_seep;

typedef struct wf_seep_kind {
    /* It copies the list of barriers, but borrows their corners. */
    wf_status (*open)(const wf_ground *ground, const wf_barrier *barriers, size_t count, wf_seep **seep);
    void (*close)(wf_seep *seep);
    /* Does nothing on a spot that is wet, or under a barrier. */
    wf_status (*pour)(wf_seep *seep, const wf_spot *spot);
    /* Goes a little further, and adds to `work` about as many as the nodes that a search would expand in that time. */
    wf_status (*spread)(wf_seep *seep, uint64_t *work);
    bool (*is_wet)(const wf_seep *seep, const wf_spot *spot);
} wf_seep_kind;

#endif
