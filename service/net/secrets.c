#include "service/net/secrets.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/error.h"
#include "service/ops/limits.h"

enum { LONGEST_SECRET_FILE = WF_MEBIBYTE };

/* NULL, or why it cannot be used. */
static const char *fill_with_text(const char *file, char *text)
{
    FILE *stream = fopen(file, "rbe");
    if (!stream)
        return strerror(errno);
    const size_t size = fread(text, 1, LONGEST_SECRET_FILE + 1, stream);
    const char *problem = ferror(stream) ? strerror(errno) : NULL;
    (void)fclose(stream);
    if (size > LONGEST_SECRET_FILE)
        return "it is larger than 1 MiB";
    text[size] = '\0';
    return strlen(text) < size ? "it is not text" : problem;
}

wf_status wf_secret_read(const char *file, const char *what, char **text, wf_error *error)
{
    *text = NULL;
    char *room = malloc(LONGEST_SECRET_FILE + 1);
    if (!room)
        return wf_fail_memory(error);
    const char *problem = fill_with_text(file, room);
    if (!problem)
        *text = strdup(room);
    free(room);
    if (problem)
        return wf_fail(error, WF_IO_ERROR, "cannot read %s %s: %s", what, file, problem);
    return *text ? WF_OK : wf_fail_memory(error);
}

wf_status wf_secret_read_tokens(const char *file, wf_token_list *list, wf_error *error)
{
    char *text;
    WF_TRY(wf_secret_read(file, "the token file", &text, error));
    const wf_status status = wf_token_list_parse(text, file, list, error);
    free(text);
    return status;
}

bool wf_secret_is_exposed(const char *file)
{
    struct stat found;
    return stat(file, &found) == 0 && (found.st_mode & (S_IROTH | S_IWOTH));
}
