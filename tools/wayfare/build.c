#include "tools/wayfare/cli.h"

#include <string.h>
#include <sys/stat.h>

#include "core/text.h"

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void print_summary(const char *file, size_t warnings, double seconds)
{
    char name[4096];
    (void)snprintf(name, sizeof name, "%s", file);
    wf_text_mend(name);
    printf("Built %s", name);
    struct stat facts;
    if (stat(file, &facts) == 0 && facts.st_size >= 1000000)
        printf(" (%.1f MB)", (double)facts.st_size / 1e6);
    else if (stat(file, &facts) == 0)
        printf(" (%.0f kB)", (double)facts.st_size / 1e3);
    printf(" in %.1f s", seconds);
    if (warnings)
        printf(", with %zu warning%s", warnings, plural(warnings));
    putchar('\n');
}

static int run(const wf_arguments *arguments)
{
    const char *output = wf_argument_text(arguments, "output");
    wf_reporter reporter;
    wf_reporter_begin(&reporter);
    wf_build_options options = WF_BUILD_OPTIONS_INIT;
    options.on_diagnostic = wf_reporter_diagnostic;
    options.on_progress = wf_reporter_progress;
    options.context = &reporter;
    options.threads = (uint32_t)wf_argument_number(arguments, "threads", 0);
    options.lenient = wf_argument_text(arguments, "lenient") != NULL;

    wf_error error;
    double began = wf_cli_seconds();
    wf_status status = wf_build(wf_argument_text(arguments, "SOURCE"), output, &options, &error);
    wf_reporter_end(&reporter);
    if (status != WF_OK)
        return wf_cli_fail(arguments, status, "%s", error.message);
    print_summary(output, reporter.warnings, wf_cli_seconds() - began);
    return WF_EXIT_OK;
}

const wf_command wf_command_build = {
    .name = "build",
    .summary = "compile a folder of tables and maps into a world file",
    .about = "Compiles a folder of tables and maps into one world file, and lists every mistake in them by file, line "
             "and column. The output is replaced whole or not at all.",
    .operands = {{.name = "SOURCE", .help = "the folder that holds the tables and maps"}},
    .options =
        {
            {.name = "output", .letter = 'o', .value = "WORLD", .required = true, .help = "the world file to write"},
            {.name = "lenient", .help = "leave bad rows out, with a warning for each"},
            WF_OPTION_THREADS,
        },
    .examples =
        {
            "wayfare build data/demo -o demo.world",
            "wayfare build data/demo -o demo.world --lenient --threads 2",
        },
    .run = run,
};
