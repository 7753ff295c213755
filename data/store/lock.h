/* The right to change a world's edits, or to replace its file: a lock on the file WORLD-lock. The world's own file
 * will not do, since closing any descriptor of it drops the locks that SQLite holds in this process. */
#ifndef WF_STORE_LOCK_H
#define WF_STORE_LOCK_H

#include <limits.h>

#include "wayfare.h"

/* A zeroed one is not held. */
typedef struct wf_lock {
    bool held;
    int descriptor;
    char path[PATH_MAX + 8];
} wf_lock;

/* WF_CONFLICT if it stays taken for a moment; WF_IO_ERROR if it cannot be made. `path` has no symbolic links. */
wf_status wf_lock_take(wf_lock *lock, const char *path, const char *name, wf_error *error);
void wf_lock_release(wf_lock *lock);

#endif
