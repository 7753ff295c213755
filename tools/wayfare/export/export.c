#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "core/text.h"
#include "tools/wayfare/export/writers.h"
#include "tools/wayfare/words.h"

static bool names_a(const char *file, const char *extension)
{
    const char *dot = strrchr(file, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static wf_status add_heights(json_t *request, const char *typed, wf_error *error)
{
    char *comma, *end = NULL;
    const double low = strtod(typed, &comma), high = comma > typed && *comma == ',' ? strtod(comma + 1, &end) : 0;
    if (!end || end == comma + 1 || *end || !isfinite(low) || !isfinite(high) || low > high)
        return wf_fail(error, WF_BAD_REQUEST, "--heights takes LOW,HIGH, such as -1,2.5, not %s", wf_quote(typed).text);
    return json_object_set_new(request, "heights", json_pack("[ff]", low, high)) ? wf_fail_memory(error) : WF_OK;
}

static wf_status prepare_export(const wf_question *question, wf_error *error)
{
    const char *file = wf_argument_text(question->arguments, "output");
    const char *heights = wf_argument_text(question->arguments, "heights");
    if (!names_a(file, ".png") && !names_a(file, ".obj"))
        return wf_fail(error, WF_BAD_REQUEST, "the file's name must end in .png or .obj, which %s does not",
                       wf_quote(file).text);
    if (names_a(file, ".obj") && json_object_set_new(question->request, "as", json_string("mesh")) != 0)
        return wf_fail_memory(error);
    return heights ? add_heights(question->request, heights, error) : WF_OK;
}

/* ---- The lines of zones.csv that read the files back ---- */

typedef struct zone_lines {
    char titles[256], cells[4 * PATH_MAX];
    char both[4 * PATH_MAX + 260];
} zone_lines;

static void append_text(char *text, size_t size, const char *more, size_t length)
{
    const size_t used = strlen(text);
    (void)snprintf(text + used, size - used, "%.*s", (int)length, more);
}

static void add_setting(zone_lines *lines, const char *title, const char *value)
{
    const bool later = *lines->titles, quoted = strpbrk(value, ",\"");
    append_text(lines->titles, sizeof lines->titles, ",", later);
    append_text(lines->titles, sizeof lines->titles, title, strlen(title));
    append_text(lines->cells, sizeof lines->cells, ",", later);
    append_text(lines->cells, sizeof lines->cells, "\"", quoted);
    for (; *value; value++)
        append_text(lines->cells, sizeof lines->cells, *value == '"' ? "\"\"" : value, *value == '"' ? 2 : 1);
    append_text(lines->cells, sizeof lines->cells, "\"", quoted);
    wf_text_mend(lines->cells);
    (void)snprintf(lines->both, sizeof lines->both, "%s\n%s\n", lines->titles, lines->cells);
}

static void add_number_setting(zone_lines *lines, const char *title, const json_t *number)
{
    add_setting(lines, title, wf_exact_digits(json_number_value(number)).text);
}

static void add_file_setting(zone_lines *lines, const char *title, const char *file)
{
    add_setting(lines, title, strrchr(file, '/') ? strrchr(file, '/') + 1 : file);
}

/* ---- Writing ---- */

static wf_status export_mesh(const json_t *reply, const char *file, zone_lines *lines, wf_error *error)
{
    const json_int_t up = json_integer_value(json_object_get(reply, "up"));
    const size_t faces = json_array_size(json_object_get(reply, "faces"));
    if (faces == 0)
        return wf_fail(error, WF_BAD_REQUEST, "none of the zone's floor is open to this traveller");
    add_setting(lines, "up", up == 0 ? "x" : up == 1 ? "y" : "z");
    add_number_setting(lines, "baked_radius", json_object_get(reply, "baked_radius"));
    wf_output output;
    wf_status status = wf_output_begin(&output, file, error);
    if (status == WF_OK)
        status = wf_write_obj(&output, reply, lines->both, error);
    WF_TRY(wf_outputs_end(&output, 1, status, error));
    printf("%s: %s\n", wf_say_name(file).text, wf_say_count(faces, "face").text);
    return WF_OK;
}

static void add_grid_settings(zone_lines *lines, const json_t *reply)
{
    const json_t *origin = json_object_get(reply, "origin"), *diagonal = json_object_get(reply, "diagonal");
    add_number_setting(lines, "cell_size", json_object_get(reply, "cell_size"));
    add_number_setting(lines, "origin_x", json_array_get(origin, 0));
    add_number_setting(lines, "origin_y", json_array_get(origin, 1));
    if (json_number_value(diagonal) == 0)
        add_setting(lines, "diagonal", "none");
    else if (json_number_value(diagonal) != M_SQRT2)
        add_number_setting(lines, "diagonal", diagonal);
}

/* `files` are by wf_png_subject. */
static wf_status write_pictures(const json_t *reply, const char *const *files, size_t count, const char *settings,
                                wf_error *error)
{
    wf_output outputs[2] = {{.out = NULL}, {.out = NULL}};
    wf_status status = WF_OK;
    for (size_t i = 0; i < count && status == WF_OK; i++) {
        status = wf_output_begin(&outputs[i], files[i], error);
        if (status == WF_OK)
            status = wf_write_png(&outputs[i], reply, (wf_png_subject)i, settings, error);
    }
    return wf_outputs_end(outputs, count, status, error);
}

static wf_status export_cells(const json_t *reply, const char *file, zone_lines *lines, wf_error *error)
{
    wf_cell_tally tally;
    WF_TRY(wf_tally_cells(reply, &tally, error));
    if (tally.floor == 0)
        return wf_fail(error, WF_BAD_REQUEST, "there is no cell to stand on, for this traveller and at these heights");
    char walls[PATH_MAX + 16];
    (void)snprintf(walls, sizeof walls, "%.*s-walls.png", (int)(strrchr(file, '.') - file), file);
    add_grid_settings(lines, reply);
    if (tally.walls)
        add_file_setting(lines, "walls", walls);
    WF_TRY(write_pictures(reply, (const char *[]){file, walls}, tally.walls ? 2 : 1, lines->both, error));
    printf("%s: %" JSON_INTEGER_FORMAT " by %zu cells, %" PRIu64 " of them floor\n", wf_say_name(file).text,
           json_integer_value(json_object_get(reply, "width")), json_array_size(json_object_get(reply, "rows")),
           tally.floor);
    if (tally.walls)
        printf("%s: %s\n", wf_say_name(walls).text, wf_say_count(tally.walls, "thin wall").text);
    else if (access(walls, F_OK) == 0)
        wf_cli_warn("this floor has no thin walls, so %s was left as it is, and does not go with it", walls);
    const json_int_t stacked = json_integer_value(json_object_get(reply, "stacked"));
    if (stacked > 0)
        wf_cli_warn("floors lie over one another at %s, where the highest was taken; choose a storey with --heights",
                    wf_say_count((size_t)stacked, "cell").text);
    return WF_OK;
}

static wf_status write_export(const wf_question *question, wf_error *error)
{
    const char *file = wf_argument_text(question->arguments, "output");
    zone_lines lines = {"", "", ""};
    add_setting(&lines, "name", wf_text_at(question->request, "zone"));
    add_file_setting(&lines, "file", file);
    add_number_setting(&lines, "speed", json_object_get(question->reply, "speed"));
    WF_TRY((names_a(file, ".obj") ? export_mesh : export_cells)(question->reply, file, &lines, error));
    printf("\nIn zones.csv:\n%s", lines.both);
    return WF_OK;
}

static int run(const wf_arguments *arguments)
{
    return wf_question_run(arguments, &(wf_stages){.prepare = prepare_export, .show = write_export});
}

const wf_command wf_command_export = {
    .name = "export",
    .summary = "write a zone's floor as a PNG or an OBJ",
    .about =
        "Writes where a traveller can stand, as the world now is: a grid or one storey of a navmesh as a PNG with a "
        "pixel for each cell, or a navmesh as OBJ. Thin walls go in a second picture, NAME-walls.png. It prints the "
        "lines of zones.csv that read the files back, which give the origin and the scale.",
    .operands = {WF_OPERAND_WORLD, {.name = "ZONE", .key = "zone", .help = "a grid or a navmesh"}},
    .options =
        {
            {.name = "output", .letter = 'o', .value = "FILE", .required = true, .help = "a .png or an .obj"},
            {.name = "heights",
             .value = "LOW,HIGH",
             .help = "of a navmesh, draw only the floor between these heights (default: the highest floor)"},
            {.name = "cell-size",
             .key = "cell_size",
             .value = "DISTANCE",
             .type = WF_VALUE_NUMBER,
             .least = 1e-3,
             .most = 1e3,
             .help = "of a navmesh, how wide a pixel is (default: 0.5)"},
            WF_OPTIONS_SERVER,
            WF_OPTIONS_TRAVELLER,
        },
    .examples = {"wayfare export demo.world town -o town.png --radius 1",
                 "wayfare export demo.world gorge -o riverbed.png --heights -1,2 --cell-size 0.25",
                 "wayfare export demo.world gorge -o gorge.obj"},
    .run = run,
};
