#include "tools/wayfare/cli.h"

#include <sys/stat.h>

#include "tools/wayfare/words.h"

/* Counts by opening the new file, which also proves that it opens. */
static wf_status print_summary(const char *file, uint32_t threads, size_t warnings, double began, wf_error *error)
{
    wf_world *world;
    WF_TRY(wf_cli_open_world(file, threads, true, &world, error));
    wf_world_info info = WF_WORLD_INFO_INIT;
    wf_world_get_info(world, &info);
    wf_world_close(world);
    printf("Built %s: %s, %s, %s", wf_say_name(file).text, wf_say_count(info.zones, "zone").text,
           wf_say_count(info.links, "link").text, wf_say_count(info.places, "place").text);
    struct stat facts;
    if (stat(file, &facts) == 0) {
        double kilobytes = (double)facts.st_size / 1000;
        printf(kilobytes < 1000 ? " (%.0f kB)" : " (%.1f MB)", kilobytes < 1000 ? kilobytes : kilobytes / 1000);
    }
    printf(" in %s%s%s\n", wf_say_duration(wf_cli_seconds() - began).text, warnings ? ", with " : "",
           warnings ? wf_say_count(warnings, "warning").text : "");
    return WF_OK;
}

static int run(const wf_arguments *arguments)
{
    const char *output = wf_argument_text(arguments, "output");
    wf_reporter reporter;
    wf_build_options options = wf_reporter_begin_build(&reporter);
    options.threads = (uint32_t)wf_argument_number(arguments, "threads", 0);
    options.lenient = wf_argument_text(arguments, "lenient") != NULL;
    options.encoding = wf_argument_text(arguments, "encoding");

    wf_error error;
    double began = wf_cli_seconds();
    wf_status status = wf_build(wf_argument_text(arguments, "SOURCE"), output, &options, &error);
    wf_reporter_end(&reporter);
    if (status == WF_OK)
        status = print_summary(output, options.threads, reporter.warnings, began, &error);
    if (status == WF_OK)
        return WF_EXIT_OK;
    int exit_status = wf_cli_fail(arguments, status, "%s", error.message);
    if (reporter.errors && !options.lenient)
        fputs("wayfare: note: where only rows are at fault, --lenient builds the world without them\n", stderr);
    return exit_status;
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
            {.name = "encoding", .value = "NAME", .help = "of tables that are not Unicode, such as gb18030"},
            WF_OPTION_THREADS,
        },
    .examples =
        {
            "wayfare build data/demo -o demo.world",
            "wayfare build data/demo -o demo.world --lenient --threads 2",
        },
    .run = run,
};
