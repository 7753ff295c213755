#include "tools/wayfare/journey.h"

static int run(const wf_arguments *arguments)
{
    return wf_question_run(arguments, &(wf_stages){.show = wf_show_itinerary});
}

const wf_command wf_command_chain = {
    .name = "chain",
    .summary = "list the links to take from one zone to another",
    .about = "Lists the doors, boats and teleporters to take, each within walking reach of the one before. The total "
             "time includes the walks between them.",
    .operands =
        {
            WF_OPERAND_WORLD,
            {.name = "FROM",
             .key = "from",
             .type = WF_VALUE_POSITION,
             .help = "the start: a zone, a place, or zone:x,y[,z]"},
            {.name = "TO", .key = "to", .type = WF_VALUE_POSITION, .help = "the goal, written the same way"},
        },
    .options =
        {
            {.name = "by",
             .key = "by",
             .value = "hops|cost|price",
             .type = WF_VALUE_CHOICE,
             .help = "what to keep lowest (default: hops)"},
            WF_OPTION_JSON,
            WF_OPTIONS_SERVER,
            WF_OPTIONS_TRAVELLER,
        },
    .examples =
        {
            "wayfare chain demo.world isle crypt3",
            "wayfare chain demo.world lighthouse vault --by price --json",
            "wayfare chain demo.world isle wilds --avoid teleport",
        },
    .run = run,
};
