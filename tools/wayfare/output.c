#include "tools/wayfare/output.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool wf_is_same_file(const char *one, const char *other)
{
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static wf_status cannot_write(const wf_output *output, wf_error *error)
{
    return wf_fail(error, WF_IO_ERROR, "cannot write %s: %s", output->target, strerror(errno));
}

wf_status wf_output_begin(wf_output *output, const char *target, wf_error *error)
{
    *output = (wf_output){.target = target};
    struct stat old;
    const bool exists = stat(target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return wf_fail(error, WF_IO_ERROR, "cannot write %s: it is not a regular file", target);
    errno = ENAMETOOLONG;
    if (snprintf(output->draft, sizeof output->draft, "%s.%ld.part", target, (long)getpid()) >=
        (int)sizeof output->draft)
        return cannot_write(output, error);
    output->out = fopen(output->draft, "wbx");
    if (!output->out || (exists && fchmod(fileno(output->out), old.st_mode & 0777) != 0))
        return cannot_write(output, error);
    return WF_OK;
}

wf_status wf_output_check(const wf_output *output, wf_error *error)
{
    return ferror(output->out) ? cannot_write(output, error) : WF_OK;
}

wf_status wf_outputs_end(wf_output *outputs, size_t count, wf_status status, wf_error *error)
{
    for (wf_output *each = outputs; each < outputs + count && status == WF_OK; each++)
        if (each->out && (fflush(each->out) != 0 || ferror(each->out) || fsync(fileno(each->out)) != 0))
            status = cannot_write(each, error);
    for (wf_output *each = outputs; each < outputs + count; each++) {
        if (!each->out)
            continue;
        const bool closed = fclose(each->out) == 0;
        each->out = NULL;
        if (status == WF_OK && (!closed || rename(each->draft, each->target) != 0))
            status = cannot_write(each, error);
        if (status != WF_OK)
            (void)unlink(each->draft);
    }
    return status;
}
