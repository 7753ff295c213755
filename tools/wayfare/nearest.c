#include "tools/wayfare/journey.h"

static wf_status check_goals(const wf_question *question, wf_error *error)
{
    const bool tagged = json_object_get(question->request, "tag"),
               listed = json_object_get(question->request, "targets");
    if (tagged != listed)
        return WF_OK;
    return wf_fail(error, WF_BAD_REQUEST, "give --tag or some targets%s", tagged ? ", not both" : "");
}

static int run(const wf_arguments *arguments)
{
    return wf_question_run(arguments,
                           &(wf_stages){.prepare = check_goals, .save = wf_save_picture, .show = wf_show_itinerary});
}

const wf_command wf_command_nearest = {
    .name = "nearest",
    .summary = "find the trip to whichever of many goals is quickest",
    .about =
        "Finds which is quickest to get to, of the places with a tag or of the targets listed, and prints the trip "
        "there. The exit status is 1 if there is no way to any.",
    .operands =
        {
            WF_OPERAND_WORLD,
            WF_OPERAND_FROM,
            {.name = "TARGET",
             .key = "targets",
             .type = WF_VALUE_POSITION,
             .repeats = true,
             .help = "a goal, written the same way"},
        },
    .options =
        {
            {.name = "tag", .key = "tag", .value = "TAG", .help = "the goals are the places with this tag"},
            {.name = "targets-file",
             .key = "targets",
             .value = "FILE",
             .type = WF_VALUE_POSITION_FILE,
             .repeats = true,
             .help = "read targets from a file, one a line"},
            WF_OPTIONS_SEARCH,
            WF_OPTION_OBSTACLE,
            WF_OPTION_PATH,
            WF_OPTION_SVG,
            WF_OPTION_JSON,
            WF_OPTIONS_SERVER,
            WF_OPTIONS_TRAVELLER,
        },
    .examples =
        {
            "wayfare nearest demo.world mill --tag rest",
            "wayfare nearest demo.world lighthouse mill town:30,38 --budget 20 --json",
        },
    .run = run,
};
