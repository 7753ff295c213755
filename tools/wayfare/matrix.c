#include "tools/wayfare/journey.h"

#include "tools/wayfare/cell.h"

enum { PAGE_WIDTH = 100, GAP = 2 };

typedef struct table {
    const json_t *from, *to, *costs;
    size_t rows, columns;
} table;

static const json_t *cost_at(const table *matrix, size_t row, size_t column)
{
    return json_array_get(json_array_get(matrix->costs, row), column);
}

/* ---- For a person ---- */

static wf_words say_cost(const json_t *cost)
{
    wf_words words = {"-"};
    if (json_is_number(cost))
        (void)snprintf(words.text, sizeof words.text, "%.1f", json_number_value(cost));
    return words;
}

static int wider(int width, const char *text)
{
    const int own = wf_text_width(text);
    return own > width ? own : width;
}

static int column_width(const table *matrix, size_t column)
{
    int width = wf_text_width(wf_say_position(json_array_get(matrix->to, column)).text);
    for (size_t row = 0; row < matrix->rows; row++)
        width = wider(width, say_cost(cost_at(matrix, row, column)).text);
    return GAP + width;
}

static void print_cell(const char *text, int width)
{
    printf("%*s%s", width - wf_text_width(text), "", text);
}

/* As many columns from `first` on as fit the page. Returns the next. */
static size_t print_block(const table *matrix, size_t first, int label_width)
{
    int widths[PAGE_WIDTH], used = label_width;
    size_t count = 0;
    printf("\n%*s", label_width, "");
    for (; first + count < matrix->columns; count++) {
        used += widths[count] = column_width(matrix, first + count);
        if (count > 0 && used > PAGE_WIDTH)
            break;
        print_cell(wf_say_position(json_array_get(matrix->to, first + count)).text, widths[count]);
    }
    for (size_t row = 0; row < matrix->rows; row++) {
        const wf_words label = wf_say_position(json_array_get(matrix->from, row));
        printf("\n%s%*s", label.text, label_width - wf_text_width(label.text), "");
        for (size_t i = 0; i < count; i++)
            print_cell(say_cost(cost_at(matrix, row, first + i)).text, widths[i]);
    }
    putchar('\n');
    return first + count;
}

static void print_table(const table *matrix)
{
    int label_width = 0;
    for (size_t row = 0; row < matrix->rows; row++)
        label_width = wider(label_width, wf_say_position(json_array_get(matrix->from, row)).text);
    puts("Seconds from each row to each column; - is no way");
    for (size_t first = 0; first < matrix->columns;)
        first = print_block(matrix, first, label_width);
}

/* ---- For a spreadsheet ---- */

static void write_csv(const table *matrix)
{
    fputs("from", stdout);
    for (size_t column = 0; column < matrix->columns; column++) {
        putchar(',');
        wf_write_text_cell(stdout, wf_say_position(json_array_get(matrix->to, column)).text);
    }
    putchar('\n');
    for (size_t row = 0; row < matrix->rows; row++) {
        wf_write_text_cell(stdout, wf_say_position(json_array_get(matrix->from, row)).text);
        for (size_t column = 0; column < matrix->columns; column++) {
            const json_t *cost = cost_at(matrix, row, column);
            printf(",%s", json_is_number(cost) ? wf_say_number(json_number_value(cost), 4).text : "");
        }
        putchar('\n');
    }
}

/* ---- The command ---- */

static wf_status complete_request(const wf_question *question, wf_error *error)
{
    json_t *from = json_object_get(question->request, "from");
    if (!from)
        return wf_fail(error, WF_BAD_REQUEST, "FROM is missing: list the starts, or give --from-file");
    if (wf_argument_text(question->arguments, "csv") && wf_argument_text(question->arguments, "json"))
        return wf_fail(error, WF_BAD_REQUEST, "give --csv or --json, not both");
    if (json_object_get(question->request, "to") || json_object_set(question->request, "to", from) == 0)
        return WF_OK;
    return wf_fail_memory(error);
}

static wf_status show(const wf_question *question, wf_error *error)
{
    const json_t *from = json_object_get(question->request, "from"), *to = json_object_get(question->request, "to");
    const table matrix = {from, to, json_object_get(question->reply, "costs"), json_array_size(from),
                          json_array_size(to)};
    for (size_t row = 0; row < matrix.rows; row++)
        if (json_array_size(json_array_get(matrix.costs, row)) != matrix.columns)
            return wf_fail(error, WF_INTERNAL, "row %zu of the reply does not have a cost for each goal", row + 1);
    if (wf_argument_text(question->arguments, "csv"))
        write_csv(&matrix);
    else
        print_table(&matrix);
    return WF_OK;
}

static int run(const wf_arguments *arguments)
{
    return wf_question_run(arguments, &(wf_stages){.prepare = complete_request, .show = show});
}

const wf_command wf_command_matrix = {
    .name = "matrix",
    .summary = "make a table of the costs between many points",
    .about = "Finds the cost of the best trip from each start to each goal, far sooner than a route for each would. "
             "The goals are the starts, unless --to or --to-file gives others.",
    .operands =
        {
            WF_OPERAND_WORLD,
            {.name = "FROM",
             .key = "from",
             .type = WF_VALUE_POSITION,
             .repeats = true,
             .help = "a start: a place, or zone:x,y[,z]"},
        },
    .options =
        {
            {.name = "to",
             .key = "to",
             .value = "POSITION",
             .type = WF_VALUE_POSITION,
             .repeats = true,
             .help = "a goal; repeat it for more"},
            {.name = "from-file",
             .key = "from",
             .value = "FILE",
             .type = WF_VALUE_POSITION_FILE,
             .repeats = true,
             .help = "read starts from a file, one a line"},
            {.name = "to-file",
             .key = "to",
             .value = "FILE",
             .type = WF_VALUE_POSITION_FILE,
             .repeats = true,
             .help = "read goals from a file, one a line"},
            WF_OPTIONS_SEARCH,
            WF_OPTION_OBSTACLE,
            {.name = "csv", .help = "print the table as CSV"},
            WF_OPTION_JSON,
            WF_OPTIONS_SERVER,
            WF_OPTIONS_TRAVELLER,
        },
    .examples =
        {
            "wayfare matrix demo.world inn mill lighthouse grotto",
            "wayfare matrix demo.world inn mill --to temple --to isle:4,20 --csv",
        },
    .run = run,
};
