/* Faces as OBJ, with their fronts up and their terrains as materials. */
#include <string.h>

#include "core/arena.h"
#include "core/names.h"
#include "tools/wayfare/export/writers.h"

wf_digits wf_exact_digits(double number)
{
    wf_digits digits;
    for (int count = DBL_DIG; count <= DBL_DECIMAL_DIG; count++) {
        (void)snprintf(digits.text, sizeof digits.text, "%.*g", count, number + 0.0);
        if (strtod(digits.text, NULL) == number)
            break;
    }
    return digits;
}

typedef struct mesh_writer {
    FILE *out;
    wf_names vertices; /* by their lines, so that faces share them */
    wf_arena lines;
    wf_ids corners;
} mesh_writer;

static bool add_corner(mesh_writer *writer, const json_t *point)
{
    char line[4 * sizeof(wf_digits)];
    (void)snprintf(line, sizeof line, "v %s %s %s\n", wf_exact_digits(wf_number_in(point, 0)).text,
                   wf_exact_digits(wf_number_in(point, 1)).text, wf_exact_digits(wf_number_in(point, 2)).text);
    uint32_t number = wf_names_find(&writer->vertices, line);
    if (number == WF_NONE) {
        const char *kept = wf_arena_text(&writer->lines, line, strlen(line));
        number = (uint32_t)writer->vertices.count + 1;
        if (!kept || !wf_names_add(&writer->vertices, kept, number))
            return false;
        fputs(line, writer->out);
    }
    return wf_array_push(&writer->corners, number);
}

static bool write_face(mesh_writer *writer, const json_t *points, bool backwards)
{
    const size_t count = json_array_size(points);
    writer->corners.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!add_corner(writer, json_array_get(points, backwards ? count - 1 - i : i)))
            return false;
    fputc('f', writer->out);
    for (size_t i = 0; i < count; i++)
        fprintf(writer->out, " %u", (unsigned)writer->corners.items[i]);
    fputc('\n', writer->out);
    return true;
}

wf_status wf_write_obj(const wf_output *file, const json_t *reply, const char *settings, wf_error *error)
{
    mesh_writer writer = {.out = file->out};
    for (const char *line = settings; *line; line += strcspn(line, "\n") + 1)
        fprintf(file->out, "# %.*s\n", (int)strcspn(line, "\n"), line);
    const json_t *faces = json_object_get(reply, "faces");
    const bool backwards = json_integer_value(json_object_get(reply, "up")) == 1; /* from x to z is clockwise */
    json_int_t material = -1;
    bool written = true;
    for (size_t i = 0; written && i < json_array_size(faces); i++) {
        const json_t *face = json_array_get(faces, i);
        const json_int_t terrain = json_integer_value(json_array_get(face, 0));
        if (terrain != material)
            fprintf(file->out, "usemtl area_%" JSON_INTEGER_FORMAT "\n", material = terrain);
        written = write_face(&writer, json_array_get(face, 1), backwards);
    }
    wf_names_free(&writer.vertices);
    wf_arena_free(&writer.lines);
    wf_array_free(&writer.corners);
    return written ? WF_OK : wf_fail_memory(error);
}
