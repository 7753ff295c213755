#include "tools/wayfare/endpoint.h"

#include <errno.h>
#include <string.h>

#include "service/ops/json.h"

enum { MAX_LINE_BYTES = 64 << 20 };

typedef struct conversation {
    wf_endpoint *endpoint;
    size_t line_number;
    wf_bytes line, request, reply;
} conversation;

wf_status wf_cli_read_line(FILE *in, wf_bytes *line, wf_error *error)
{
    wf_status status = WF_OK;
    line->count = 0;
    for (int byte; (byte = getc_unlocked(in)) != EOF && byte != '\n';) {
        if (status == WF_OK && line->count == MAX_LINE_BYTES)
            status = wf_fail(error, WF_TOO_LARGE, "a line may hold at most %d MB", MAX_LINE_BYTES >> 20);
        if (status == WF_OK && !wf_array_push(line, (uint8_t)byte))
            status = wf_fail_memory(error);
    }
    return status;
}

static bool is_blank(const wf_bytes *line)
{
    for (size_t i = 0; i < line->count; i++)
        if (line->items[i] != ' ' && line->items[i] != '\t' && line->items[i] != '\r')
            return false;
    return true;
}

/* A bad line is answered like any other. Failure here means that no later line could be answered either. */
static wf_status answer_line(conversation *talk, wf_error *error)
{
    talk->line_number++;
    wf_status status = wf_cli_read_line(stdin, &talk->line, error);
    if (ferror(stdin))
        return wf_fail(error, WF_IO_ERROR, "cannot read standard input: %s", strerror(errno));
    if (status == WF_OK && is_blank(&talk->line))
        return WF_OK;
    if (status == WF_OK)
        status = wf_json_text_to_msgpack((const char *)talk->line.items, talk->line.count, &talk->request, error);
    if (status != WF_OK) {
        wf_error placed;
        wf_error_set(&placed, "line %zu: %s", talk->line_number, error->message);
        return wf_cli_print_failed_reply(status, placed.message, error);
    }
    const wf_bytes *reply;
    WF_TRY(wf_endpoint_exchange(talk->endpoint, &talk->request, &reply, error));
    WF_TRY(wf_msgpack_to_json_text(reply->items, reply->count, &talk->reply, error));
    puts((const char *)talk->reply.items);
    return WF_OK;
}

static int run(const wf_arguments *arguments)
{
    conversation talk = {0};
    wf_error error;
    wf_status status = wf_endpoint_open(arguments, &talk.endpoint, &error);
    /* Each reply is flushed, because the program at the other end may wait for it before it asks again. */
    while (status == WF_OK && wf_cli_flush() && !feof(stdin))
        status = answer_line(&talk, &error);
    wf_endpoint_close(talk.endpoint);
    wf_array_free(&talk.line);
    wf_array_free(&talk.request);
    wf_array_free(&talk.reply);
    return status == WF_OK ? WF_EXIT_OK : wf_cli_fail(arguments, status, "%s", error.message);
}

const wf_command wf_command_call = {
    .name = "call",
    .summary = "send any requests as lines of JSON",
    .about = "Reads one JSON request from each line of standard input, and writes its reply as one line of JSON. A "
             "bad line gets an error reply and the rest go on. The exit status is 0 if every line got a reply.",
    .operands = {WF_OPERAND_WORLD},
    .options = {WF_OPTIONS_SERVER, WF_OPTION_TOKEN},
    .examples =
        {
            "echo '{\"op\": \"info\"}' | wayfare call demo.world",
            "echo '{\"op\": \"route\", \"from\": \"inn\", \"to\": \"mill\"}' | wayfare call demo.world",
        },
    .run = run,
};
