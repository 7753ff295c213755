#include "tools/wayfare/served.h"

#include <fcntl.h>
#include <unistd.h>

enum { MARKED_BYTE = 0x50000000 }; /* well clear of those that SQLite locks */

static int ask_about_mark(const char *file, int command, struct flock *mark)
{
    mark->l_whence = SEEK_SET;
    mark->l_start = MARKED_BYTE;
    mark->l_len = 1;
    const int descriptor = open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0 || fcntl(descriptor, command, mark) == 0)
        return descriptor;
    (void)close(descriptor);
    return -1;
}

int wf_mark_served(const char *file)
{
    return ask_about_mark(file, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK});
}

bool wf_is_marked_served(const char *file)
{
    struct flock mark = {.l_type = F_WRLCK};
    const int descriptor = ask_about_mark(file, F_OFD_GETLK, &mark);
    if (descriptor >= 0)
        (void)close(descriptor);
    return descriptor >= 0 && mark.l_type == F_RDLCK && mark.l_start == MARKED_BYTE;
}
