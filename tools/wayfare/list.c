#include <string.h>

#include "tools/wayfare/cell.h"
#include "tools/wayfare/export/writers.h"
#include "tools/wayfare/pages.h"
#include "tools/wayfare/question.h"

typedef WF_ARRAY(const char *) column_titles;

/* Rows leave out their empty cells, so a new column goes after the one that it follows in its row. */
static bool gather_titles(column_titles *titles, json_t *row)
{
    size_t next = 0;
    for (void *at = json_object_iter(row); at; at = json_object_iter_next(row, at)) {
        const char *title = json_object_iter_key(at);
        if (strcmp(title, "source") == 0)
            continue;
        size_t place = 0;
        while (place < titles->count && strcmp(titles->items[place], title) != 0)
            place++;
        if (place == titles->count) {
            if (!wf_array_push(titles, title))
                return false;
            place = next;
            for (size_t i = titles->count - 1; i > place; i--)
                titles->items[i] = titles->items[i - 1];
            titles->items[place] = title;
        }
        next = place < next ? next : place + 1;
    }
    return true;
}

static void write_value_cell(const json_t *value)
{
    if (json_is_string(value))
        wf_write_text_cell(stdout, json_string_value(value));
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "yes" : "no", stdout);
    else if (json_is_integer(value))
        printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (value)
        fputs(wf_exact_digits(json_number_value(value)).text, stdout);
}

static void write_rows(const column_titles *titles, const json_t *rows)
{
    for (size_t i = 0; i < titles->count; i++) {
        wf_write_text_cell(stdout, titles->items[i]);
        putchar(',');
    }
    puts("\"source_file\",\"source_line\"");
    for (size_t index = 0; index < json_array_size(rows); index++) {
        const json_t *row = json_array_get(rows, index), *source = json_object_get(row, "source");
        for (size_t i = 0; i < titles->count; i++) {
            write_value_cell(json_object_get(row, titles->items[i]));
            putchar(',');
        }
        write_value_cell(json_object_get(source, "file"));
        putchar(',');
        write_value_cell(json_object_get(source, "line"));
        putchar('\n');
    }
}

static wf_status show_rows(const wf_question *question, wf_error *error)
{
    const json_t *rows = json_object_get(question->reply, "rows");
    column_titles titles = {0};
    bool gathered = true;
    for (size_t i = 0; gathered && i < json_array_size(rows); i++)
        gathered = gather_titles(&titles, json_array_get(rows, i));
    if (json_array_size(rows) == 0)
        fprintf(stderr, "wayfare: note: there are no %s\n", wf_text_at(question->request, "table"));
    else if (gathered)
        write_rows(&titles, rows);
    wf_array_free(&titles);
    return gathered ? WF_OK : wf_fail_memory(error);
}

static wf_status ask_for_table(wf_question *question, wf_error *error)
{
    WF_TRY(wf_endpoint_open(question->arguments, &question->endpoint, error));
    return wf_ask_for_all_rows(question->endpoint, question->request, &question->reply, error);
}

static int run(const wf_arguments *arguments)
{
    return wf_question_run(arguments, &(wf_stages){.ask = ask_for_table, .show = show_rows});
}

const wf_command wf_command_list = {
    .name = "list",
    .summary = "print one of a world's tables",
    .about = "Prints a table as the world now stands, edits and instances included, as CSV. Each row ends with the "
             "file and line of the source that it came from. Columns that are empty in every row are left out.",
    .operands =
        {
            WF_OPERAND_WORLD,
            {.name = "TABLE",
             .key = "table",
             .help = "zones, links, places, regions, waypoints, roads, terrains or travellers"},
        },
    .options =
        {
            {.name = "zone", .key = "zone", .value = "ZONE", .help = "only the rows that lie or end in this zone"},
            WF_OPTION_JSON,
            WF_OPTIONS_SERVER,
        },
    .examples = {"wayfare list demo.world links", "wayfare list demo.world places --zone town --json"},
    .run = run,
};
