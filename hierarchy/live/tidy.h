/* What can be checked of a change without a world. */
#ifndef WF_LIVE_TIDY_H
#define WF_LIVE_TIDY_H

#include "core/arena.h"
#include "wayfare.h"

#define WF_MAX_LIFETIME 1e9
enum { WF_MAX_CHANGES = 100000, WF_MAX_TEMPLATES = 10000 };

/* Gives the change in its one standard form: defaults filled in, fields of other types unset, a polygon turning from
 * the first axis towards the second, and `not_in` trimmed. It borrows from `given` and from the arena. */
wf_status wf_change_tidy(const wf_change *given, wf_arena *arena, wf_change *tidy, wf_error *error);

/* Checks an outline's corners, puts them in order in the arena, and sets its bounds. */
wf_status wf_tidy_polygon(wf_outline *outline, wf_arena *arena, wf_error *error);

/* Puts the change's number and name before the cause. */
wf_status wf_change_blame(size_t number, const char *name, wf_status status, const wf_error *cause, wf_error *error);

/* A WF_ADD_LINK with nothing but a name, which puts back a link that was removed. */
static inline bool wf_change_puts_back(const wf_change *change)
{
    return change->type == WF_ADD_LINK && !change->from.name && !change->to.name && !(change->hub && *change->hub);
}

#endif
