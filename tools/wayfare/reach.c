#include "tools/wayfare/journey.h"

static void print_reached(const json_t *list, const char *noun)
{
    printf("\n%s\n", wf_say_count(json_array_size(list), noun).text);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        printf("%13s  %s\n", wf_say_duration(json_number_value(json_object_get(item, "cost"))).text,
               wf_say_name(wf_text_at(item, "name")).text);
    }
}

static wf_status show(const wf_question *question, wf_error *error)
{
    const json_t *zones = json_object_get(question->reply, "zones"),
                 *places = json_object_get(question->reply, "places");
    const json_t *limit = json_object_get(question->request, "max_cost");
    if (!json_is_array(zones) || !json_is_array(places))
        return wf_fail(error, WF_INTERNAL, "the reply has no zones and places");
    printf("From %s", wf_say_position(json_object_get(question->request, "from")).text);
    if (limit)
        printf(", within %s", wf_say_duration(json_number_value(limit)).text);
    putchar('\n');
    print_reached(zones, "zone");
    print_reached(places, "place");
    return WF_OK;
}

static int run(const wf_arguments *arguments)
{
    return wf_question_run(arguments, &(wf_stages){.show = show});
}

const wf_command wf_command_reach = {
    .name = "reach",
    .summary = "list the zones and places within a cost",
    .about = "Lists the zones that can be entered and the places that can be got to within --max-cost, quickest first. "
             "Without that option it lists all that there is a way to.",
    .operands = {WF_OPERAND_WORLD, WF_OPERAND_FROM},
    .options = {WF_OPTIONS_SEARCH, WF_OPTION_OBSTACLE, WF_OPTION_JSON, WF_OPTIONS_SERVER, WF_OPTIONS_TRAVELLER},
    .examples = {"wayfare reach demo.world inn --max-cost 30", "wayfare reach demo.world inn --budget 0 --json"},
    .run = run,
};
