/* The commands about the floor of one zone. */
#include "tools/wayfare/question.h"

#include "tools/wayfare/journey.h"

static void print_number(const char *label, const json_t *number)
{
    printf("%-9s %s\n", label, wf_say_number(json_number_value(number), 3).text);
}

static void print_position(const json_t *reply)
{
    const wf_spot spot = wf_position_read(json_object_get(reply, "position"));
    printf("position  %s:%s\n", wf_say_name(spot.zone).text, wf_say_point(spot.at, spot.axes).text);
    print_number("distance", json_object_get(reply, "distance"));
}

static wf_status show_floor_point(const wf_question *question, wf_error *error)
{
    (void)error;
    const json_t *terrain = json_object_get(question->reply, "terrain"), *id = json_object_get(terrain, "id");
    const char *name = json_string_value(json_object_get(terrain, "name"));
    print_position(question->reply);
    print_number("height", json_object_get(question->reply, "height"));
    if (json_is_integer(id))
        printf("terrain   %s (id %" JSON_INTEGER_FORMAT ")\n", name && *name ? wf_say_name(name).text : "unnamed",
               json_integer_value(id));
    print_number("weight", json_object_get(terrain, "weight"));
    return WF_OK;
}

static wf_status show_stop(const wf_question *question, wf_error *error)
{
    (void)error;
    const wf_spot normal = wf_spot_read("", json_object_get(question->reply, "normal"));
    if (json_is_true(json_object_get(question->reply, "reached")))
        puts("reached   yes");
    else
        printf("reached   no: %s\n", normal.axes ? "a wall is in the way" : "the target is at another height");
    print_position(question->reply);
    if (normal.axes)
        printf("normal    %s\n", wf_say_point(normal.at, normal.axes).text);
    return WF_OK;
}

static int run_for_point(const wf_arguments *arguments)
{
    return wf_question_run(arguments, &(wf_stages){.show = show_floor_point});
}

static int run_for_stop(const wf_arguments *arguments)
{
    return wf_question_run(arguments, &(wf_stages){.show = show_stop});
}

const wf_command wf_command_locate = {
    .name = "locate",
    .summary = "find the nearest floor, its height and its terrain",
    .about = "Puts a point on the nearest floor, and shows how far that moved it, the height there and the terrain.",
    .operands =
        {
            WF_OPERAND_WORLD,
            {.name = "POSITION", .key = "position", .type = WF_VALUE_POSITION, .help = "a place, or zone:x,y[,z]"},
        },
    .options = {WF_OPTION_SNAP, WF_OPTION_JSON, WF_OPTIONS_SERVER},
    .examples = {"wayfare locate demo.world gorge:20,3,12", "wayfare locate demo.world town:73,64 --snap 5 --json"},
    .run = run_for_point,
};

#define OPERAND_TARGET                                                                                                 \
    {                                                                                                                  \
        .name = "TO", .key = "to", .type = WF_VALUE_POSITION,                                                          \
        .help = "the target: in the same zone, on the floor or off it"                                                 \
    }

const wf_command wf_command_raycast = {
    .name = "raycast",
    .summary = "walk straight at a point, up to the first wall",
    .about = "Walks straight from FROM towards TO, and shows whether that gets there, where it stops, and which way "
             "the wall faces. The exit status is 1 if it does not get there.",
    .operands = {WF_OPERAND_WORLD, WF_OPERAND_FROM, OPERAND_TARGET},
    .options = {WF_OPTION_SNAP, WF_OPTION_JSON, WF_OPTIONS_SERVER},
    .examples = {"wayfare raycast demo.world town:70,60 town:70,66"},
    .verdict = "reached",
    .run = run_for_stop,
};

const wf_command wf_command_slide = {
    .name = "slide",
    .summary = "move towards a point, sliding along walls",
    .about = "Moves from FROM towards TO as a character does: along any wall in the way for as long as that brings it "
             "nearer, and never farther in all than the straight distance.",
    .operands = {WF_OPERAND_WORLD, WF_OPERAND_FROM, OPERAND_TARGET},
    .options = {WF_OPTION_SNAP, WF_OPTION_JSON, WF_OPTIONS_SERVER},
    .examples = {"wayfare slide demo.world town:70,62 town:76,66"},
    .run = run_for_stop,
};

const wf_command wf_command_random_point = {
    .name = "random_point",
    .summary = "pick a point that can be walked to nearby",
    .about = "Picks a point that can be walked to from FROM without going farther from it than --within. Every part of "
             "that floor is as likely as any other.",
    .operands = {WF_OPERAND_WORLD, WF_OPERAND_FROM},
    .options =
        {
            {.name = "within",
             .key = "within",
             .value = "DISTANCE",
             .type = WF_VALUE_NUMBER,
             .most = 1e12,
             .required = true,
             .help = "how far from FROM, seen from above"},
            {.name = "seed",
             .key = "seed",
             .value = "N",
             .type = WF_VALUE_WHOLE,
             .most = 9e15,
             .required = true,
             .help = "any whole number; the same one gives the same point"},
            WF_OPTION_SNAP,
            WF_OPTION_JSON,
            WF_OPTIONS_SERVER,
        },
    .examples = {"wayfare random_point demo.world inn --within 10 --seed 7"},
    .run = run_for_point,
};
