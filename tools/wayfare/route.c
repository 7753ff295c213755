#include "tools/wayfare/journey.h"

/* A person always wants to know why; a script says so. */
static wf_status ask_for_reasons(const wf_question *question, wf_error *error)
{
    const wf_arguments *arguments = question->arguments;
    const bool declined = wf_argument_text(arguments, "no-explain");
    if (declined && wf_argument_text(arguments, "explain"))
        return wf_fail(error, WF_BAD_REQUEST, "give --explain or --no-explain, not both");
    if (declined || wf_argument_text(arguments, "json"))
        return WF_OK;
    return json_object_set_new(question->request, "explain", json_true()) == 0 ? WF_OK : wf_fail_memory(error);
}

static int run(const wf_arguments *arguments)
{
    return wf_question_run(
        arguments, &(wf_stages){.prepare = ask_for_reasons, .save = wf_save_picture, .show = wf_show_itinerary});
}

const wf_command wf_command_route = {
    .name = "route",
    .summary = "find the quickest trip between two points",
    .about = "Finds the quickest trip between two points of the world, and prints it walk by walk and link by link. "
             "If there is no way it says what would open one, and the exit status is 1.",
    .operands =
        {
            WF_OPERAND_WORLD,
            WF_OPERAND_FROM,
            {.name = "TO", .key = "to", .type = WF_VALUE_POSITION, .help = "the goal, written the same way"},
        },
    .options =
        {
            {.name = "via",
             .key = "via",
             .value = "POSITION",
             .type = WF_VALUE_POSITION,
             .repeats = true,
             .help = "stop here on the way; repeat it for more stops, in order"},
            {.name = "within",
             .key = "within",
             .value = "DISTANCE",
             .type = WF_VALUE_NUMBER,
             .most = 1e6,
             .help = "end anywhere this near the goal"},
            {.name = "partial", .key = "partial", .help = "if there is no way, get as near as possible"},
            {.name = "alternatives",
             .key = "alternatives",
             .value = "N",
             .type = WF_VALUE_WHOLE,
             .most = 16,
             .help = "also find up to N trips by other links"},
            {.name = "why-not", .key = "why_not", .value = "LINK", .help = "say why the trip does not take this link"},
            {.name = "explain", .key = "explain", .help = "give the reasons for no way under --json too"},
            {.name = "no-explain", .help = "do not look for those reasons"},
            WF_OPTION_OBSTACLE,
            {.name = "show-search",
             .key = "show_search",
             .help = "under --json, list the cells that a named algorithm expanded"},
            WF_OPTIONS_SEARCH,
            WF_OPTION_PATH,
            WF_OPTION_SVG,
            WF_OPTION_JSON,
            WF_OPTIONS_SERVER,
            WF_OPTIONS_TRAVELLER,
        },
    .examples =
        {
            "wayfare route demo.world lighthouse vault",
            "wayfare route demo.world town:16,42 wilds:36,78 --path turns",
            "wayfare route demo.world inn grotto --via mill --svg trip.svg",
            "wayfare route demo.world inn harbour --path smooth --obstacle 40,42,3",
            "wayfare route demo.world inn mill --algorithm astar --svg search.svg",
            "wayfare route demo.world isle:4,20 stones --budget 100 --why-not teleporter",
            "wayfare route demo.world inn lighthouse --penalty boat=60 --alternatives 2",
            "wayfare route demo.world inn lighthouse --traveller mage --attr cursed --json",
        },
    .verdict = "reached",
    .run = run,
};
