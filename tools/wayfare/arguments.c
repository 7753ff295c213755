#include "tools/wayfare/cli.h"

#include <getopt.h>
#include <math.h>
#include <string.h>

#include "core/suggest.h"
#include "core/text.h"

enum { OPERAND = 1, FIRST_LONG_OPTION = 256 }; /* what getopt_long returns, besides letters */

static const wf_argument *find(const wf_arguments *arguments, const char *name, size_t index)
{
    for (size_t i = 0; i < arguments->given.count; i++)
        if (strcmp(arguments->given.items[i].parameter->name, name) == 0 && index-- == 0)
            return &arguments->given.items[i];
    return NULL;
}

const char *wf_argument_nth(const wf_arguments *arguments, const char *name, size_t index)
{
    const wf_argument *argument = find(arguments, name, index);
    return argument ? argument->text : NULL;
}

const char *wf_argument_text(const wf_arguments *arguments, const char *name)
{
    return wf_argument_nth(arguments, name, 0);
}

double wf_argument_number(const wf_arguments *arguments, const char *name, double otherwise)
{
    const wf_argument *argument = find(arguments, name, 0);
    return argument ? argument->number : otherwise;
}

static wf_status read_number(wf_argument *argument, const char *label, wf_error *error)
{
    const wf_parameter *parameter = argument->parameter;
    bool whole = parameter->type == WF_VALUE_WHOLE;
    char *end;
    double number = argument->number = strtod(argument->text, &end);
    if (!*end && number >= parameter->least && number <= parameter->most && (!whole || number == floor(number)))
        return WF_OK;
    return wf_fail(error, WF_BAD_REQUEST, "%s takes a %snumber from %.15g to %.15g, not %s", label,
                   whole ? "whole " : "", parameter->least, parameter->most, wf_quote(argument->text).text);
}

/* Names may hold an equals sign themselves, so only the last one counts. */
static wf_status read_pair(wf_argument *argument, const char *label, wf_error *error)
{
    const wf_parameter *parameter = argument->parameter;
    const bool attribute = parameter->type == WF_VALUE_ATTRIBUTE;
    const char *sign = strrchr(argument->text, '='), *value = sign ? sign + 1 : attribute ? "1" : "";
    argument->name_length = sign ? (size_t)(sign - argument->text) : strlen(argument->text);
    if (attribute && (strcmp(value, "true") == 0 || strcmp(value, "false") == 0))
        value = *value == 't' ? "1" : "0";
    if (parameter->type == WF_VALUE_WEIGHT && argument->name_length > 0 && strcmp(value, "impassable") == 0) {
        argument->number = INFINITY;
        return WF_OK;
    }
    char *end;
    const double number = argument->number = strtod(value, &end);
    if (argument->name_length == 0 || end == value || *end)
        return wf_fail(error, WF_BAD_REQUEST, "%s takes %s, not %s", label, parameter->value,
                       wf_quote(argument->text).text);
    if (number >= parameter->least && number <= parameter->most)
        return WF_OK;
    return wf_fail(error, WF_BAD_REQUEST, "%s takes a number from %.15g to %.15g, not %s", label, parameter->least,
                   parameter->most, wf_quote(value).text);
}

static wf_status check_choice(const wf_argument *argument, const char *label, wf_error *error)
{
    char words[256], *rest;
    (void)snprintf(words, sizeof words, "%s", argument->parameter->value);
    wf_suggester suggester;
    wf_suggest_begin(&suggester, argument->text);
    for (const char *word = strtok_r(words, "|", &rest); word; word = strtok_r(NULL, "|", &rest)) {
        if (strcmp(word, argument->text) == 0)
            return WF_OK;
        wf_suggest_offer(&suggester, word);
    }
    return wf_fail(error, WF_BAD_REQUEST, "%s takes %s, not %s%s", label, argument->parameter->value,
                   wf_quote(argument->text).text, wf_suggest_hint(&suggester).text);
}

/* `text` is NULL for a switch. */
static wf_status add(wf_arguments *arguments, const wf_parameter *parameter, const char *dashes, const char *text,
                     wf_error *error)
{
    char label[64];
    (void)snprintf(label, sizeof label, "%s%s", dashes, parameter->name);
    wf_argument argument = {parameter, text ? text : "", 0, 0};
    if (text && !*text)
        return wf_fail(error, WF_BAD_REQUEST, "%s is empty", label);
    if (text && !parameter->repeats && find(arguments, parameter->name, 0))
        return wf_fail(error, WF_BAD_REQUEST, "%s is given twice", label);
    if (parameter->type == WF_VALUE_NUMBER || parameter->type == WF_VALUE_WHOLE)
        WF_TRY(read_number(&argument, label, error));
    if (parameter->type == WF_VALUE_PAIR || parameter->type == WF_VALUE_ATTRIBUTE || parameter->type == WF_VALUE_WEIGHT)
        WF_TRY(read_pair(&argument, label, error));
    if (parameter->type == WF_VALUE_CHOICE)
        WF_TRY(check_choice(&argument, label, error));
    return wf_array_push(&arguments->given, argument) ? WF_OK : wf_fail_memory(error);
}

static wf_status add_operand(wf_arguments *arguments, const char *text, wf_error *error)
{
    for (const wf_parameter *operand = arguments->command->operands; operand->name; operand++)
        if (operand->repeats || !find(arguments, operand->name, 0))
            return add(arguments, operand, "", text, error);
    return wf_fail(error, WF_BAD_REQUEST, "unexpected argument %s", wf_quote(text).text);
}

typedef struct option_table {
    struct option longs[WF_MAX_OPTIONS + 2];
    char letters[2 * WF_MAX_OPTIONS + 4];
} option_table;

static option_table make_table(const wf_command *command)
{
    /* The "-" hands operands over in place, so options may stand anywhere even under POSIXLY_CORRECT. */
    option_table table = {{{"help", no_argument, NULL, 'h'}}, "-:h"};
    size_t used = strlen(table.letters);
    for (int i = 0; command->options[i].name; i++) {
        const wf_parameter *option = &command->options[i];
        table.longs[i + 1] =
            (struct option){option->name, option->value ? required_argument : no_argument, NULL, FIRST_LONG_OPTION + i};
        if (option->letter)
            table.letters[used++] = option->letter;
        if (option->letter && option->value)
            table.letters[used++] = ':';
    }
    return table;
}

/* getopt_long takes abbreviations. They are refused, or every new option could break somebody's script. */
static wf_status check_spelling(const option_table *table, const char *word, wf_error *error)
{
    char typed[80], meant[80];
    (void)snprintf(typed, sizeof typed, "%.*s", (int)strcspn(word, "="), word);
    const char *name = typed + strspn(typed, "-"), *longer = NULL;
    wf_suggester suggester;
    wf_suggest_begin(&suggester, name);
    for (const struct option *option = table->longs; option->name; option++) {
        if (name == typed + 2 && strcmp(option->name, name) == 0)
            return WF_OK;
        if (*name && strncmp(option->name, name, strlen(name)) == 0)
            longer = option->name;
        wf_suggest_offer(&suggester, option->name);
    }
    if (longer || suggester.best) {
        (void)snprintf(meant, sizeof meant, "--%s", longer ? longer : suggester.best);
        suggester.best = meant;
    }
    return wf_fail(error, WF_BAD_REQUEST, "unknown option %s%s", wf_quote(typed).text,
                   wf_suggest_hint(&suggester).text);
}

/* Acts on one result of getopt_long, which it found in `word`. */
static wf_status take(wf_arguments *arguments, const option_table *table, int code, const char *word, wf_error *error)
{
    if (code == OPERAND)
        return add_operand(arguments, word, error);
    if (word[1] == '-' || code == '?' || (code == 'h' && word[2]))
        WF_TRY(check_spelling(table, word, error));
    if (code == 'h') {
        arguments->help = true;
        return WF_OK;
    }
    const wf_parameter *options = arguments->command->options;
    for (int i = 0; options[i].name; i++)
        if (code == FIRST_LONG_OPTION + i || code == options[i].letter)
            return add(arguments, &options[i], "--", options[i].value ? optarg : NULL, error);
    return wf_fail(error, WF_BAD_REQUEST, "%.*s %s", (int)strcspn(word, "="), word,
                   code == ':' ? "needs a value" : "takes no value");
}

static wf_status check_complete(const wf_arguments *arguments, wf_error *error)
{
    for (const wf_parameter *operand = arguments->command->operands; operand->name; operand++)
        if (!operand->repeats && !operand->optional && !find(arguments, operand->name, 0))
            return wf_fail(error, WF_BAD_REQUEST, "%s is missing: %s", operand->name, operand->help);
    for (const wf_parameter *option = arguments->command->options; option->name; option++)
        if (option->required && !find(arguments, option->name, 0))
            return wf_fail(error, WF_BAD_REQUEST, "--%s is missing: %s", option->name, option->help);
    return WF_OK;
}

wf_status wf_arguments_parse(wf_arguments *arguments, const wf_command *command, int count, char **words,
                             wf_error *error)
{
    *arguments = (wf_arguments){.command = command};
    const option_table table = make_table(command);
    wf_status first = WF_OK;
    int code;
    for (int at = 1; (code = getopt_long(count, words, table.letters, table.longs, NULL)) != -1; at = optind) {
        wf_status status = take(arguments, &table, code, words[at], first == WF_OK ? error : NULL);
        first = first == WF_OK ? status : first;
    }
    WF_TRY(first);
    for (int at = optind; at < count; at++) /* those after "--" */
        WF_TRY(add_operand(arguments, words[at], error));
    return check_complete(arguments, error);
}
