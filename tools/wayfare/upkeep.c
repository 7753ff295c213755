/* The commands that look after a server's file. */
#include "tools/wayfare/question.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "tools/wayfare/words.h"

/* The server may have been started in another folder. */
static wf_status make_path_absolute(json_t *request, const char *key, wf_error *error)
{
    const char *path = wf_text_at(request, key);
    char folder[PATH_MAX];
    if (!*path || *path == '/')
        return WF_OK;
    if (!getcwd(folder, sizeof folder))
        return wf_fail(error, WF_IO_ERROR, "cannot find the current folder: %s", strerror(errno));
    if (json_object_set_new(request, key, json_sprintf("%s/%s", folder, path)) != 0)
        return wf_fail(error, WF_BAD_REQUEST, "the current folder's name is not valid UTF-8");
    return WF_OK;
}

static wf_status prepare_reload(const wf_question *question, wf_error *error)
{
    if (!wf_is_url(wf_argument_text(question->arguments, "ADMIN_URL")))
        return wf_fail(error, WF_BAD_REQUEST,
                       "reload takes a server's --admin address; a server without one reloads on SIGHUP");
    return make_path_absolute(question->request, "world", error);
}

static wf_status show_reload(const wf_question *question, wf_error *error)
{
    (void)error;
    const json_t *dropped = json_object_get(question->reply, "dropped");
    printf("Reloaded at revision %" JSON_INTEGER_FORMAT ", with %s dropped\n",
           json_integer_value(json_object_get(question->reply, "revision")),
           wf_say_count(json_array_size(dropped), "change").text);
    for (size_t i = 0; i < json_array_size(dropped); i++) {
        const json_t *item = json_array_get(dropped, i), *change = json_object_get(item, "change");
        printf("  - %s %s: ", wf_say_name(wf_text_at(change, "do")).text, wf_say_name(wf_text_at(change, "name")).text);
        wf_print_text(stdout, wf_text_at(item, "problem"));
        putchar('\n');
    }
    return WF_OK;
}

static int run_reload(const wf_arguments *arguments)
{
    return wf_question_run(arguments, &(wf_stages){.prepare = prepare_reload, .show = show_reload});
}

const wf_command wf_command_reload = {
    .name = "reload",
    .summary = "make a server take up a rebuilt world",
    .about = "The server goes on answering while it loads. It carries its edits over, and those that no longer apply "
             "are listed. If the new file is bad, the old world stays.",
    .operands =
        {
            {.name = "ADMIN_URL", .help = "the server's --admin address"},
            {.name = "WORLD", .key = "world", .optional = true, .help = "the new file (default: the same path again)"},
        },
    .options = {WF_OPTION_JSON, WF_OPTIONS_SERVER, WF_OPTION_TOKEN},
    .examples = {"wayfare reload ipc://admin.sock"},
    .run = run_reload,
};

static wf_status show_backup(const wf_question *question, wf_error *error)
{
    (void)error;
    printf("Copied to %s\n", wf_say_name(wf_argument_text(question->arguments, "COPY")).text);
    return WF_OK;
}

/* A file is copied without being loaded. */
static wf_status make_backup(wf_question *question, wf_error *error)
{
    const char *where = wf_argument_text(question->arguments, "WORLD|ADMIN_URL");
    const bool detaches = wf_argument_text(question->arguments, "detach");
    if (wf_is_url(where) && detaches)
        return wf_fail(error, WF_BAD_REQUEST,
                       "--detach needs the replica's file, which may be in use, and not its URL");
    if (wf_is_url(where)) {
        WF_TRY(make_path_absolute(question->request, "to", error));
        WF_TRY(wf_endpoint_open(question->arguments, &question->endpoint, error));
        return wf_endpoint_ask(question->endpoint, question->request, &question->reply, error);
    }
    WF_TRY(wf_backup(where, wf_text_at(question->request, "to"), error));
    if (detaches)
        WF_TRY(wf_detach(wf_text_at(question->request, "to"), error));
    question->reply = json_pack("{sb}", "ok", 1);
    return question->reply ? WF_OK : wf_fail_memory(error);
}

static int run_backup(const wf_arguments *arguments)
{
    return wf_question_run(arguments, &(wf_stages){.ask = make_backup, .show = show_backup});
}

const wf_command wf_command_backup = {
    .name = "backup",
    .summary = "copy a world file, even while it is served",
    .about = "Copies a world file with its edits, as they are at one moment. The copy is replaced whole or not at all.",
    .operands = {WF_OPERAND_ADMIN, {.name = "COPY", .key = "to", .help = "the file to write"}},
    .options = {{.name = "detach", .help = "the copy of a replica's file leaves its fleet, and keeps its edits"},
                WF_OPTION_JSON,
                WF_OPTIONS_SERVER,
                WF_OPTION_TOKEN},
    .examples = {"wayfare backup demo.world copy.world"},
    .run = run_backup,
};
