#include "tools/wayfare/question.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "core/text.h"
#include "tools/wayfare/request.h"
#include "tools/wayfare/words.h"

static wf_status read_templates_typed(const char *typed, json_t **change, wf_error *error)
{
    json_t *zones = json_array();
    *change = json_pack("{so}", "of", zones);
    for (size_t length; *change && *typed; typed += length + (typed[length] == ',')) {
        length = strcspn(typed, ",");
        if (json_array_append_new(zones, json_stringn(typed, length)) != 0) {
            json_decref(*change);
            *change = NULL;
        }
    }
    return *change ? WF_OK : wf_fail_memory(error);
}

/* The option's name is the change's, and its value is NAME, NAME=SHAPE or NAME=ZONES. */
static wf_status add_short_form(json_t *changes, const wf_argument *argument, wf_error *error)
{
    const wf_parameter *option = argument->parameter;
    const char *text = argument->text, *wanted = strchr(option->value, '=');
    const size_t length = wanted ? strcspn(text, "=") : strlen(text);
    char label[32], verb[32];
    (void)snprintf(label, sizeof label, "--%s", option->name);
    for (size_t i = 0; i <= strlen(option->name); i++)
        verb[i] = (char)(option->name[i] == '-' ? '_' : option->name[i]);
    if (!wf_utf8_valid(text, strlen(text)))
        return wf_fail(error, WF_BAD_REQUEST, "%s is not valid UTF-8", wf_quote(text).text);
    if (wanted && !text[length])
        return wf_fail(error, WF_BAD_REQUEST, "%s takes %s, not %s", label, option->value, wf_quote(text).text);
    json_t *change = wanted ? NULL : json_object();
    if (wanted)
        WF_TRY(option->type == WF_VALUE_SHAPE ? wf_read_typed_shape(label, text + length + 1, &change, error)
                                              : read_templates_typed(text + length + 1, &change, error));
    if (json_array_append_new(changes, change) != 0 ||
        json_object_update_new(change, json_pack("{ss ss%}", "do", verb, "name", text, length)) != 0)
        return wf_fail_memory(error);
    return WF_OK;
}

/* It may be one change, a list of them, an edit, or what `wayfare edits --json` printed. */
static wf_status add_document(json_t *request, json_t *changes, json_t *document, wf_error *error)
{
    const json_t *edits = json_object_get(document, "edits");
    json_t *list = json_object_get(document, "changes");
    int failed = 0;
    if (json_is_array(edits)) {
        for (size_t i = 0; i < json_array_size(edits); i++)
            failed |= json_array_extend(changes, json_object_get(json_array_get(edits, i), "changes"));
    } else if (list) {
        failed = json_array_extend(changes, list) | json_object_update_missing(request, document);
    } else {
        failed = json_is_array(document) ? json_array_extend(changes, document) : json_array_append(changes, document);
    }
    return failed ? wf_fail(error, WF_BAD_REQUEST, "\"changes\" must be a list") : WF_OK;
}

static wf_status gather_changes(const wf_question *question, json_t *changes, wf_error *error)
{
    const wf_arguments *arguments = question->arguments;
    for (const wf_argument *each = arguments->given.items; each < arguments->given.items + arguments->given.count;
         each++)
        if (each->parameter->repeats)
            WF_TRY(add_short_form(changes, each, error));
    const char *file = wf_argument_text(arguments, "FILE");
    if (json_array_size(changes))
        return file ? wf_fail(error, WF_BAD_REQUEST, "give changes in a file or as options, not both") : WF_OK;
    if (!file && isatty(STDIN_FILENO))
        return wf_fail(error, WF_BAD_REQUEST,
                       "there are no changes: give a file of them, or an option such as --block");
    json_t *document;
    WF_TRY(wf_read_json_file(file, &document, error));
    const wf_status status = add_document(question->request, changes, document, error);
    json_decref(document);
    return status;
}

static wf_status complete_edit(const wf_question *question, wf_error *error)
{
    json_t *changes = json_array();
    if (json_object_set_new(question->request, "changes", changes) != 0)
        return wf_fail_memory(error);
    WF_TRY(gather_changes(question, changes, error));
    const double lifetime = wf_argument_number(question->arguments, "lifetime", 0);
    for (size_t i = 0; lifetime > 0 && i < json_array_size(changes); i++) {
        json_t *change = json_array_get(changes, i);
        if (json_is_object(change) && json_object_set_new(change, "lifetime", json_real(lifetime)) != 0)
            return wf_fail_memory(error);
    }
    if (json_object_get(question->request, "id"))
        return WF_OK;
    uint64_t chance;
    if (getentropy(&chance, sizeof chance) != 0)
        return wf_fail(error, WF_IO_ERROR, "cannot make up an id: %s; give --id", strerror(errno));
    const int failed = json_object_set_new(question->request, "id", json_sprintf("%016" PRIx64, chance));
    return failed ? wf_fail_memory(error) : WF_OK;
}

static wf_status show_edit(const wf_question *question, wf_error *error)
{
    (void)error;
    printf("Revision %" JSON_INTEGER_FORMAT ": %s, id %s\n",
           json_integer_value(json_object_get(question->reply, "revision")),
           wf_say_count(json_array_size(json_object_get(question->request, "changes")), "change").text,
           wf_say_name(wf_text_at(question->request, "id")).text);
    return WF_OK;
}

static wf_status send_edit(wf_question *question, wf_error *error)
{
    WF_TRY(wf_endpoint_open_to_edit(question->arguments, &question->endpoint, error));
    const wf_status status = wf_endpoint_ask(question->endpoint, question->request, &question->reply, error);
    if (status != WF_IO_ERROR)
        return status;
    const wf_error cause = *error;
    return wf_fail(error, status, "%s; the edit may have been made, so send it again with --id %s", cause.message,
                   wf_say_name(wf_text_at(question->request, "id")).text);
}

static int run(const wf_arguments *arguments)
{
    return wf_question_run(arguments, &(wf_stages){.prepare = complete_edit, .ask = send_edit, .show = show_edit});
}

/* clang-format off */
#define SHORT_FORM(option, what, kind, text) .name = (option), .value = (what), .type = (kind), .repeats = true, .help = (text)
/* clang-format on */

const wf_command wf_command_edit = {
    .name = "edit",
    .summary = "change a world: blocks, breaches, links and instances",
    .about = "Makes all of the changes, in order, or none. They come from the options, or else as JSON from FILE or "
             "standard input. A world that is being served is edited at its server's --admin address.",
    .operands = {WF_OPERAND_ADMIN, {.name = "FILE", .optional = true, .help = "one change in JSON, or a list of them"}},
    .options =
        {
            {.name = "id",
             .key = "id",
             .value = "TEXT",
             .help = "an edit is made once for each id (default: a new one)"},
            {.name = "lifetime",
             .value = "SECONDS",
             .type = WF_VALUE_NUMBER,
             .least = 1e-3,
             .most = 1e9,
             .help = "take the changes back after this long"},
            WF_OPTION_JSON,
            WF_OPTIONS_SERVER,
            WF_OPTION_TOKEN,
            {.heading = "Changes (each may be repeated)",
             SHORT_FORM("block", "NAME=SHAPE", WF_VALUE_SHAPE,
                        "shut a circle, zone:x,y,radius, or a box, zone:min_x,min_y,max_x,max_y")},
            {SHORT_FORM("unblock", "NAME", WF_VALUE_TEXT, "take a block away")},
            {SHORT_FORM("clear", "NAME=SHAPE", WF_VALUE_SHAPE, "open a grid's blocked cells")},
            {SHORT_FORM("restore", "NAME", WF_VALUE_TEXT, "take back a clear or a change of terrain")},
            {SHORT_FORM("close-link", "NAME", WF_VALUE_TEXT, "let nobody take this link")},
            {SHORT_FORM("open-link", "NAME", WF_VALUE_TEXT, "let them again")},
            {SHORT_FORM("remove-link", "NAME", WF_VALUE_TEXT, "take a link out of the world")},
            {SHORT_FORM("add-instance", "NAME=ZONE,...", WF_VALUE_TEXT, "copy these zones, as NAME/ZONE")},
            {SHORT_FORM("remove-instance", "NAME", WF_VALUE_TEXT, "take such a copy away")},
        },
    .examples =
        {
            "wayfare edit demo.world --block cart=town:40,42,2",
            "wayfare edit demo.world --add-instance run7=crypt1,crypt2,crypt3 --lifetime 3600",
            "echo '{\"do\": \"unblock\", \"name\": \"cart\"}' | wayfare edit demo.world",
        },
    .run = run,
};
