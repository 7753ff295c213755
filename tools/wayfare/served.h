/* A server without --admin only reads its file, so the library cannot know of it. It leaves a mark instead, which ends
 * with the process. Both functions open the file, so neither may be called while the library has it open: closing
 * would drop SQLite's locks. */
#ifndef WF_TOOLS_SERVED_H
#define WF_TOOLS_SERVED_H

#include <stdbool.h>

/* Returns a descriptor that holds the mark, or -1. */
int wf_mark_served(const char *file);

bool wf_is_marked_served(const char *file);

#endif
