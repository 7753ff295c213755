/* On a file the command watches the scene as it is played. A server sends the frames in its reply. */
#include <math.h>
#include <string.h>

#include "service/ops/json.h"
#include "service/ops/limits.h"
#include "service/ops/unpack.h"
#include "tools/wayfare/journey.h"
#include "tools/wayfare/output.h"
#include "tools/wayfare/request.h"
#include "tools/wayfare/scenes/film.h"
#include "tools/wayfare/scenes/trace.h"

typedef struct screening {
    wf_question question;
    wf_spectator spectator;
    wf_output trace;
    wf_film film;   /* the rest is for this alone */
    wf_scene scene; /* in `scratch` */
    wf_scratch scratch;
} screening;

static wf_status check_scene_outputs(const wf_arguments *arguments, wf_error *error)
{
    static const char *const outputs[] = {"trace", "svg"};
    const char *trace = wf_argument_text(arguments, "trace"), *svg = wf_argument_text(arguments, "svg");
    if (trace && svg && (strcmp(trace, svg) == 0 || wf_is_same_file(trace, svg)))
        return wf_fail(error, WF_BAD_REQUEST, "--trace and --svg are both %s", svg);
    for (size_t i = 0; i < WF_COUNT_OF(outputs); i++)
        for (const wf_parameter *input = arguments->command->operands; input->name; input++) {
            const char *file = wf_argument_text(arguments, outputs[i]);
            if (file && wf_is_same_file(file, wf_argument_text(arguments, input->name)))
                return wf_fail(error, WF_BAD_REQUEST, "--%s would overwrite the input %s", outputs[i], file);
        }
    return WF_OK;
}

/* What was typed replaces what the file says. */
static wf_status read_scene_file(wf_question *question, wf_error *error)
{
    const char *file = wf_argument_text(question->arguments, "SCENE");
    WF_TRY(wf_request_make(question->arguments, &question->request, error));
    json_t *scene;
    WF_TRY(wf_read_json_file(file, &scene, error));
    const bool read = json_object_update_missing(question->request, scene) == 0;
    json_decref(scene);
    return read ? WF_OK
                : wf_fail(error, WF_BAD_REQUEST, "%s must hold one JSON object, with \"zone\", \"ticks\" and \"units\"",
                          file);
}

static wf_status read_scene_for_film(screening *show, wf_error *error)
{
    static const wf_key others[] = {WF_UNSUPPORTED("op"), WF_UNSUPPORTED("deadline_ms"),
                                    WF_UNSUPPORTED("min_revision")};
    wf_bytes packed = {0};
    msgpack_object request;
    msgpack_zone *decoded = msgpack_zone_new(WF_MEBIBYTE);
    wf_status status = decoded ? wf_json_to_msgpack(show->question.request, &packed, error) : wf_fail_memory(error);
    if (status == WF_OK)
        status = wf_unpack(packed.items, packed.count, WF_MAX_VALUES, decoded, &request, error);
    if (status == WF_OK)
        status = wf_scene_read(&(wf_field){.value = &request, .scratch = &show->scratch, .error = error},
                               WF_KEYS(others), &show->scene);
    msgpack_zone_free(decoded);
    wf_array_free(&packed);
    WF_TRY(status);
    return wf_film_begin(&show->film, &show->scene, error);
}

static wf_status see_scene_frame(void *context, const wf_scene_frame *frame, wf_error *error)
{
    screening *show = context;
    if (show->film.spots) {
        if (frame->count != show->scene.unit_count || frame->tick > show->scene.ticks)
            return wf_fail(error, WF_INTERNAL, "the reply has a frame that is not of this scene");
        wf_film_add_frame(&show->film, frame);
    }
    if (!show->trace.out)
        return WF_OK;
    wf_trace_write_frame(show->trace.out, frame);
    return wf_output_check(&show->trace, error);
}

static wf_status see_replied_frames(screening *show, const json_t *frames, wf_error *error)
{
    const size_t count = json_array_size(json_object_get(json_array_get(frames, 0), "at"));
    wf_point *at = wf_allocate(wf_point, count);
    wf_status status = at ? WF_OK : wf_fail_memory(error);
    for (size_t i = 0; status == WF_OK && i < json_array_size(frames); i++) {
        const json_t *frame = json_array_get(frames, i), *points = json_object_get(frame, "at");
        for (size_t unit = 0; unit < count; unit++) {
            const json_t *point = json_array_get(points, unit);
            at[unit] = json_is_array(point) ? (wf_point){wf_number_in(point, 0), wf_number_in(point, 1), 0}
                                            : (wf_point){NAN, NAN, 0};
        }
        const uint64_t tick = (uint64_t)json_integer_value(json_object_get(frame, "tick"));
        status = see_scene_frame(show, &(wf_scene_frame){tick, at, count}, error);
    }
    free(at);
    return status;
}

static wf_status ask_for_scene(screening *show, wf_error *error)
{
    wf_question *question = &show->question;
    WF_TRY(wf_endpoint_open(question->arguments, &question->endpoint, error));
    const bool in_reply = !wf_endpoint_watch(question->endpoint, &show->spectator) && show->spectator.every;
    if (in_reply &&
        json_object_set_new(question->request, "frames_every", json_integer((json_int_t)show->spectator.every)) != 0)
        return wf_fail_memory(error);
    WF_TRY(wf_endpoint_ask(question->endpoint, question->request, &question->reply, error));
    if (in_reply) {
        WF_TRY(see_replied_frames(show, json_object_get(question->reply, "frames"), error));
        json_object_del(question->reply, "frames");
    }
    return WF_OK;
}

static wf_status screen_scene(screening *show, wf_error *error)
{
    const wf_arguments *arguments = show->question.arguments;
    const char *trace = wf_argument_text(arguments, "trace"), *svg = wf_argument_text(arguments, "svg");
    WF_TRY(check_scene_outputs(arguments, error));
    WF_TRY(read_scene_file(&show->question, error));
    if (svg)
        WF_TRY(read_scene_for_film(show, error));
    if (trace)
        WF_TRY(wf_output_begin(&show->trace, trace, error));
    show->spectator = (wf_spectator){(uint32_t)wf_argument_number(arguments, "threads", 1),
                                     trace ? 1 : show->film.every, see_scene_frame, show};
    WF_TRY(ask_for_scene(show, error));
    return svg && !wf_reply_failure(show->question.reply) ? wf_film_save(&show->film, svg, &show->question, error)
                                                          : WF_OK;
}

static wf_status show_scene_outcome(const wf_question *question, wf_error *error)
{
    return wf_cli_print_json(question->reply, error);
}

static int run(const wf_arguments *arguments)
{
    screening show = {.question = {.arguments = arguments}};
    wf_error error;
    wf_status status = screen_scene(&show, &error);
    if (status == WF_OK && wf_reply_failure(show.question.reply))
        (void)wf_outputs_end(&show.trace, 1, WF_BAD_REQUEST, NULL); /* an old trace stays */
    else
        status = wf_outputs_end(&show.trace, 1, status, &error);
    if (status == WF_OK)
        status = wf_question_conclude(&show.question, &(wf_stages){.show = show_scene_outcome}, &error);
    free(show.film.spots);
    wf_arena_free(&show.scratch.overflow);
    return wf_question_end(&show.question, status, &error);
}

const wf_command wf_command_simulate = {
    .name = "simulate",
    .summary = "play a crowd's scene, and hash, trace or animate it",
    .about = "Plays a scene of units and orders on a grid, and prints one line of JSON: the ticks, how many units "
             "arrived, and a hash that is the same on every machine with the same rules. If the scene has a client's "
             "checkpoints and one of them differs, the exit status is 1.",
    .operands = {WF_OPERAND_WORLD, {.name = "SCENE", .help = "a JSON file, or - for standard input"}},
    .options =
        {
            {.name = "trace", .value = "FILE", .help = "write every unit's position on every tick, as CSV"},
            {.name = "svg", .value = "FILE", .help = "write an animation that a browser plays"},
            {.name = "hashes-every",
             .key = "hashes_every",
             .value = "N",
             .type = WF_VALUE_WHOLE,
             .least = 1,
             .most = WF_MAX_SCENE_TICKS,
             .help = "also list the hash of every Nth tick"},
            {.name = "threads",
             .value = "N",
             .type = WF_VALUE_WHOLE,
             .least = 1,
             .most = 1024,
             .help = "on a file, use up to N threads; the outcome is the same (default: 1)"},
            {.name = "json", .help = "print an error as JSON too"},
            WF_OPTIONS_SERVER,
        },
    .examples = {"wayfare simulate demo.world data/demo/skirmish.json --svg skirmish.svg",
                 "wayfare simulate demo.world data/demo/skirmish.json --trace skirmish.csv --hashes-every 150"},
    .verdict = "agrees",
    .run = run,
};
