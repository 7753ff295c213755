/* What every command shares. A command is a wf_command, declared here and listed in commands.c; its parsing,
 * help, manual page and completions all come from that one description. */
#ifndef WF_TOOLS_CLI_H
#define WF_TOOLS_CLI_H

#include <jansson.h>
#include <stdatomic.h>
#include <stdio.h>

#include "core/array.h"
#include "core/error.h"
#include "service/ops/host.h"

enum { WF_EXIT_OK = 0, WF_EXIT_NO = 1 /* a sound question whose answer is no */, WF_EXIT_BAD = 2 };

/* ---- Describing a command ---- */

typedef enum wf_value_type {
    WF_VALUE_TEXT,
    WF_VALUE_NUMBER,        /* from `least` to `most` */
    WF_VALUE_WHOLE,         /* likewise, without a fraction */
    WF_VALUE_CHOICE,        /* one of the words in `value`, such as "hops|cost" */
    WF_VALUE_POSITION,      /* zone:x,y[,z] or a name */
    WF_VALUE_POSITION_FILE, /* a file of those, one a line */
    WF_VALUE_PAIR,          /* NAME=NUMBER, an entry of a map; the number is from `least` to `most` */
    WF_VALUE_ATTRIBUTE,     /* likewise, but true and false are numbers, and a bare NAME is 1 */
    WF_VALUE_WEIGHT,        /* likewise, but "impassable" is nil */
    WF_VALUE_SHAPE,         /* [zone:]x,y,radius, [zone:]x,y,x,y, or JSON */
    WF_VALUE_TRAVELLER      /* a name, JSON, or @FILE */
} wf_value_type;

/* An operand or an option. */
typedef struct wf_parameter {
    const char *name;  /* "WORLD" for an operand; "threads" for --threads */
    const char *value; /* what the help calls an option's value; NULL for a switch */
    const char *help;
    const char *key;     /* in a question, the request key that it fills */
    const char *within;  /* the map that holds that key, such as "traveller.avoid"; NULL for the request itself */
    const char *heading; /* in the help, begins a group of options */
    double least, most;
    wf_value_type type;
    char letter;   /* an option's short form, or 0 */
    bool required; /* options only: operands are required unless they repeat or are optional */
    bool optional; /* operands only, and only the last ones */
    bool repeats;  /* of the operands, only the last may */
} wf_parameter;

#define WF_OPTION_THREADS                                                                                              \
    {                                                                                                                  \
        .name = "threads", .value = "N", .type = WF_VALUE_WHOLE, .least = 1, .most = 1024,                             \
        .help = "use N threads (default: one for each core)"                                                           \
    }

enum { WF_MAX_OPERANDS = 6, WF_MAX_OPTIONS = 40, WF_MAX_EXAMPLES = 8 };

typedef struct wf_arguments wf_arguments;

/* Each list ends at its first empty entry. */
typedef struct wf_command {
    const char *name;
    const char *summary; /* a few words, for the list of commands */
    const char *about;   /* a paragraph, for the command's own help */
    wf_parameter operands[WF_MAX_OPERANDS + 1];
    wf_parameter options[WF_MAX_OPTIONS + 1];
    const char *examples[WF_MAX_EXAMPLES + 1]; /* shell lines that work with the demo world, built as demo.world */
    const char *verdict; /* in a question, the reply's key that is false when the answer is no; may be NULL */
    int (*run)(const wf_arguments *arguments); /* returns the exit status */
} wf_command;

extern const wf_command wf_command_view;
extern const wf_command wf_command_build, wf_command_info, wf_command_route, wf_command_chain, wf_command_nearest,
    wf_command_matrix, wf_command_reach, wf_command_call, wf_command_serve, wf_command_locate, wf_command_raycast,
    wf_command_slide, wf_command_random_point, wf_command_compare, wf_command_edit, wf_command_edits, wf_command_reload,
    wf_command_backup, wf_command_recheck, wf_command_verify, wf_command_export, wf_command_simulate, wf_command_list,
    wf_command_diff;
extern const wf_command wf_command_check, wf_command_load;

extern const wf_command *const wf_commands[];
extern const size_t wf_command_count;

/* ---- Its arguments (arguments.c) ---- */

typedef struct wf_argument {
    const wf_parameter *parameter;
    const char *text; /* "" for a switch */
    double number;
    size_t name_length; /* of a pair's name, with which `text` begins */
} wf_argument;

/* By the time a command runs, all that its description demands has been checked. */
struct wf_arguments {
    const wf_command *command;
    WF_ARRAY(wf_argument) given; /* in the order typed */
    bool help;
};

/* `words[0]` is the command's name. Reads on past a mistake, so that --help and --json count wherever they stand,
 * and reports the first. Free `given` either way. */
wf_status wf_arguments_parse(wf_arguments *arguments, const wf_command *command, int count, char **words,
                             wf_error *error);

/* The operand or option of that name; NULL if it was not given. */
const char *wf_argument_text(const wf_arguments *arguments, const char *name);

/* For options that repeat: NULL past the last. */
const char *wf_argument_nth(const wf_arguments *arguments, const char *name, size_t index);

double wf_argument_number(const wf_arguments *arguments, const char *name, double otherwise);

/* ---- Help (help.c) ---- */

void wf_help_program(FILE *out, const wf_command *const *commands, size_t count);
void wf_help_command(FILE *out, const wf_command *command);

/* ---- Output, errors, diagnostics and progress (report.c) ---- */

/* False, after saying why, if anything printed on stdout so far was lost. So single prints need no check. */
bool wf_cli_flush(void);

/* Each is one line on stdout. */
wf_status wf_cli_print_json(const json_t *value, wf_error *error);
wf_status wf_cli_print_failed_reply(wf_status status, const char *message, wf_error *error);

/* Prints "wayfare: error: ..." on stderr, or under --json a failed reply on stdout, and returns the exit status.
 * `arguments` may be NULL. */
int wf_cli_fail(const wf_arguments *arguments, wf_status status, const char *format, ...) WF_PRINTF(3, 4);

/* Prints "wayfare: warning: ..." on stderr. */
void wf_cli_warn(const char *format, ...) WF_PRINTF(1, 2);

/* Shows a long job on stderr: its diagnostics always, its progress on a terminal only. */
typedef struct wf_reporter {
    size_t errors, warnings;
    double drawn_at;
    char stage[64];
    atomic_int columns; /* 0 when stderr is not a terminal */
    atomic_bool line_open;
} wf_reporter;

void wf_reporter_begin(wf_reporter *reporter);
wf_build_options wf_reporter_begin_build(wf_reporter *reporter); /* the same, with options that report to it */
wf_diagnostic_fn wf_reporter_diagnostic;                         /* the context is the reporter */
wf_progress_fn wf_reporter_progress;
void wf_reporter_end(wf_reporter *reporter);

/* wf_host_open, which shows its progress until it returns. The reporter must outlive the host. */
wf_status wf_cli_open_host(const char *file, wf_host_kind kind, uint32_t threads, bool brief, wf_reporter *reporter,
                           wf_host **host, wf_error *error);

/* wf_world_open with a reporter. `threads` 0 is every core. */
wf_status wf_cli_open_world(const char *file, uint32_t threads, bool brief, wf_world **world, wf_error *error);

/* Without its newline. It always consumes a whole line, so that the next is read from its start whatever was wrong
 * with this one. */
wf_status wf_cli_read_line(FILE *in, wf_bytes *line, wf_error *error);

/* On a clock that never goes back. */
double wf_cli_seconds(void);

#endif
