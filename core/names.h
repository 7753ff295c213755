/* Looks ids up by name. It borrows the names. A zeroed table is empty and ready. */
#ifndef WF_CORE_NAMES_H
#define WF_CORE_NAMES_H

#include "core/array.h"
#include "core/suggest.h"

typedef struct wf_names {
    struct wf_name_slot *slots;
    size_t count, capacity;
} wf_names;

/* The name must be new. False when memory runs out. */
bool wf_names_add(wf_names *names, const char *name, uint32_t id);

/* Makes room for this many in all. */
bool wf_names_reserve(wf_names *names, size_t count);

/* WF_NONE if there is no such name. */
uint32_t wf_names_find(const wf_names *names, const char *name);

void wf_names_offer(const wf_names *names, wf_suggester *suggester);

/* "Did you mean" from this table alone. */
wf_hint wf_names_hint(const wf_names *names, const char *mistyped);

void wf_names_free(wf_names *names);

#endif
