#include "data/store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/error.h"

enum { LOCK_TRIES = 25, LOCK_PAUSE_NS = 10000000 }; /* time for a killed holder to be gone */

/* 0, or an errno. */
static int try_to_lock(wf_lock *lock)
{
    int descriptor = open(lock->path, O_RDONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return errno;
    struct stat held, named;
    int cause = flock(descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    /* A holder that ended between the opening and the locking has taken the file with it. */
    if (!cause && (fstat(descriptor, &held) != 0 || lstat(lock->path, &named) != 0 || held.st_ino != named.st_ino))
        cause = EWOULDBLOCK;
    else if (!cause && (!S_ISREG(held.st_mode) || held.st_size != 0))
        cause = EEXIST; /* somebody's own file, which releasing would remove */
    if (cause)
        close(descriptor);
    lock->held = !cause;
    lock->descriptor = descriptor;
    return cause;
}

wf_status wf_lock_take(wf_lock *lock, const char *path, const char *name, wf_error *error)
{
    (void)snprintf(lock->path, sizeof lock->path, "%s-lock", path);
    int cause = try_to_lock(lock);
    for (int tries = 1; cause == EWOULDBLOCK && tries < LOCK_TRIES; tries++) {
        nanosleep(&(struct timespec){0, LOCK_PAUSE_NS}, NULL);
        cause = try_to_lock(lock);
    }
    if (cause == EWOULDBLOCK)
        return wf_fail(error, WF_CONFLICT,
                       "%s is being served or edited by another program; send edits to its admin socket, or stop it",
                       name);
    return cause ? wf_fail(error, WF_IO_ERROR, "cannot make %s: %s", lock->path, strerror(cause)) : WF_OK;
}

void wf_lock_release(wf_lock *lock)
{
    if (!lock->held)
        return;
    (void)unlink(lock->path);
    close(lock->descriptor);
    lock->held = false;
}
