#include "tools/wayfare/cli.h"

#include <string.h>

enum { PAGE_WIDTH = 80, TERM_WIDTH = 28 };

/* Fills lines from column `indent`, where the cursor already is. */
static void print_wrapped(FILE *out, const char *text, int indent)
{
    int column = indent;
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > PAGE_WIDTH) {
            fprintf(out, "\n%*s", indent, "");
            column = indent;
        }
        column += fprintf(out, "%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        text += strspn(text, " \n");
    }
    fputc('\n', out);
}

static void print_entry(FILE *out, const char *term, const char *meaning, int width)
{
    int used = fprintf(out, "  %s", term);
    if (used + 2 > width)
        fprintf(out, "\n%*s", width, "");
    else
        fprintf(out, "%*s", width - used, "");
    print_wrapped(out, meaning, width);
}

static void print_option(FILE *out, const wf_parameter *option)
{
    char letter[8] = "", term[128];
    if (option->letter)
        (void)snprintf(letter, sizeof letter, "-%c, ", option->letter);
    (void)snprintf(term, sizeof term, "%s--%s%s%s", letter, option->name, option->value ? " " : "",
                   option->value ? option->value : "");
    print_entry(out, term, option->help, TERM_WIDTH);
}

static void print_usage(FILE *out, const wf_command *command)
{
    fprintf(out, "Usage: wayfare %s", command->name);
    for (const wf_parameter *operand = command->operands; operand->name; operand++)
        fprintf(out, operand->repeats ? " [%s]..." : operand->optional ? " [%s]" : " %s", operand->name);
    for (const wf_parameter *option = command->options; option->name; option++) {
        if (option->required && option->letter)
            fprintf(out, " -%c %s", option->letter, option->value);
        else if (option->required)
            fprintf(out, " --%s %s", option->name, option->value);
    }
    fputs(" [OPTIONS]\n\n", out);
}

void wf_help_command(FILE *out, const wf_command *command)
{
    print_usage(out, command);
    print_wrapped(out, command->about ? command->about : command->summary, 0);
    fputs("\nArguments:\n", out);
    for (const wf_parameter *operand = command->operands; operand->name; operand++)
        print_entry(out, operand->name, operand->help, TERM_WIDTH);
    fputs("\nOptions:\n", out);
    const wf_parameter *option = command->options;
    for (; option->name && !option->heading; option++)
        print_option(out, option);
    print_entry(out, "-h, --help", "show this help", TERM_WIDTH);
    for (; option->name; option++) {
        if (option->heading)
            fprintf(out, "\n%s:\n", option->heading);
        print_option(out, option);
    }
    fputs("\nExamples:\n", out);
    for (const char *const *example = command->examples; *example; example++)
        fprintf(out, "  %s\n", *example);
}

void wf_help_program(FILE *out, const wf_command *const *commands, size_t count)
{
    fputs("Usage: wayfare COMMAND [ARGUMENTS]\n\nExact routes across a whole game world.\n\nCommands:\n", out);
    for (size_t i = 0; i < count; i++)
        print_entry(out, commands[i]->name, commands[i]->summary, 16);
    fputs("\nOptions:\n", out);
    print_entry(out, "-h, --help", "show this help, or after a command that command's", 16);
    print_entry(out, "--version", "show the version", 16);
    fputs("\nExamples:\n", out);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "  %s\n", commands[i]->examples[0]);
    fputs("\nExit status: 0 for success, 1 when the answer is no, 2 for any other failure.\n", out);
}
