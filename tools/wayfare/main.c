#include "tools/wayfare/cli.h"

#include <signal.h>
#include <string.h>

#include "core/suggest.h"
#include "core/text.h"

static int run(const wf_command *command, int count, char **words)
{
    wf_arguments arguments;
    wf_error error;
    wf_status status = wf_arguments_parse(&arguments, command, count, words, &error);
    int exit_status = WF_EXIT_OK;
    if (arguments.help) {
        wf_help_command(stdout, command);
    } else if (status == WF_OK) {
        exit_status = command->run(&arguments);
    } else {
        exit_status = wf_cli_fail(&arguments, status, "%s", error.message);
        if (!wf_argument_text(&arguments, "json"))
            fprintf(stderr, "Try \"wayfare %s --help\".\n", command->name);
    }
    wf_array_free(&arguments.given);
    return exit_status;
}

/* NULL, after saying so, if there is none. */
static const wf_command *find_command(const char *name)
{
    wf_suggester suggester;
    wf_suggest_begin(&suggester, name);
    for (size_t i = 0; i < wf_command_count; i++) {
        if (strcmp(wf_commands[i]->name, name) == 0)
            return wf_commands[i];
        wf_suggest_offer(&suggester, wf_commands[i]->name);
    }
    wf_suggest_offer(&suggester, "--help");
    wf_suggest_offer(&suggester, "--version");
    wf_cli_fail(NULL, WF_BAD_REQUEST, "%s is not a command%s", wf_quote(name).text, wf_suggest_hint(&suggester).text);
    fputs("Try \"wayfare --help\".\n", stderr);
    return NULL;
}

static int dispatch(int count, char **words)
{
    if (count < 1) {
        wf_help_program(stderr, wf_commands, wf_command_count);
        return WF_EXIT_BAD;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("wayfare %s\n", wf_version());
        return WF_EXIT_OK;
    }
    bool help = strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 || strcmp(words[0], "help") == 0;
    if (help && count == 1) {
        wf_help_program(stdout, wf_commands, wf_command_count);
        return WF_EXIT_OK;
    }
    const wf_command *command = find_command(words[help ? 1 : 0]);
    if (!command)
        return WF_EXIT_BAD;
    if (!help)
        return run(command, count, words);
    wf_help_command(stdout, command);
    return WF_EXIT_OK;
}

int main(int count, char **words)
{
    /* A full quota then fails the write, so that temporary files are cleared away and the cause is told. */
    (void)signal(SIGXFSZ, SIG_IGN);
    int exit_status = dispatch(count - 1, words + 1);
    return wf_cli_flush() ? exit_status : WF_EXIT_BAD;
}
