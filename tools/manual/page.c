/* wayfare(1), in roff. */
#include "tools/manual/manual.h"

#include <string.h>

/* Dashes and quotes are spelt so that what is copied from the page works in a shell. */
static void print_roff(const char *text)
{
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '\\')
            fputs("\\e", stdout);
        else if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else
            putchar(*text == '\n' ? ' ' : *text);
    }
}

static void print_roff_between(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    print_roff(text);
    fputs(after, stdout);
}

static void print_option_entry(const wf_parameter *option)
{
    puts(".TP");
    if (option->letter)
        printf("\\fB\\-%c\\fR, ", option->letter);
    print_roff_between("\\fB\\-\\-", option->name, "\\fR");
    if (option->value)
        print_roff_between(" \\fI", option->value, "\\fR");
    print_roff_between("\n", option->help, option->required ? " (required)\n" : "\n");
}

static bool are_same_to_the_end(const wf_parameter *a, const wf_parameter *b)
{
    for (; a->name && b->name; a++, b++) {
        if (strcmp(a->name, b->name) != 0 || strcmp(a->help, b->help) != 0)
            return false;
    }
    return !a->name && !b->name;
}

/* The first command whose options end with these. */
static const wf_command *first_with_group(const wf_parameter *group)
{
    for (size_t i = 0; i < wf_command_count; i++) {
        for (const wf_parameter *option = wf_commands[i]->options; option->name; option++) {
            if (option->heading && are_same_to_the_end(option, group))
                return wf_commands[i];
        }
    }
    return NULL;
}

static void print_option_entries(const wf_command *command)
{
    for (const wf_parameter *option = command->options; option->name; option++) {
        if (option->heading) {
            print_roff_between(".PP\n", option->heading, ":\n");
            const wf_command *first = first_with_group(option);
            if (first && first != command) {
                print_roff_between("as for \\fB", first->name, "\\fR.\n");
                return;
            }
        }
        print_option_entry(option);
    }
}

static void print_command_section(const wf_command *command)
{
    print_roff_between(".SS wayfare ", command->name, "");
    for (const wf_parameter *operand = command->operands; operand->name; operand++) {
        if (operand->repeats || operand->optional)
            print_roff_between(" [", operand->name, operand->repeats ? "]..." : "]");
        else
            print_roff_between(" ", operand->name, "");
    }
    print_roff_between("\n", command->about ? command->about : command->summary, "\n");
    for (const wf_parameter *operand = command->operands; operand->name; operand++) {
        print_roff_between(".TP\n\\fI", operand->name, "\\fR\n");
        print_roff_between("", operand->help, "\n");
    }
    print_option_entries(command);
    puts(".PP\nExamples:\n.RS\n.nf");
    for (const char *const *example = command->examples; *example; example++)
        print_roff_between("", *example, "\n");
    puts(".fi\n.RE");
}

void wf_manual_print_page(void)
{
    printf(".TH WAYFARE 1 \"\" \"Wayfare %s\" \"User Commands\"\n.nh\n.ad l\n", wf_version());
    puts(".SH NAME\nwayfare \\- exact routes across a whole game world\n"
         ".SH SYNOPSIS\n\\fBwayfare\\fR \\fICOMMAND\\fR [\\fIARGUMENTS\\fR]\n.br\n"
         "\\fBwayfare\\fR [\\fICOMMAND\\fR] \\fB\\-\\-help\\fR\n.br\n\\fBwayfare \\-\\-version\\fR\n"
         ".SH DESCRIPTION\nWayfare compiles a game's maps and tables into a world file, and finds routes across it.\n"
         "Options may stand anywhere after the command, and all that follows \\fB\\-\\-\\fR is an argument.");
    for (size_t i = 0; i < wf_command_count; i++) {
        print_roff_between(".TP 14\n\\fB", wf_commands[i]->name, "\\fR\n");
        print_roff_between("", wf_commands[i]->summary, "\n");
    }
    puts(".SH COMMANDS");
    for (size_t i = 0; i < wf_command_count; i++)
        print_command_section(wf_commands[i]);
    puts(".SH EXIT STATUS\n0 for success, 1 when the answer is no, 2 for any other failure.\n"
         ".SH FILES\n.TP\n.I @DATADIR@/wayfare/demo.world\nThe world of the examples. Copy it before you edit it.\n"
         ".TP\n.I @DATADIR@/wayfare/demo\nIts source, which the examples call data/demo.\n"
         ".SH SEE ALSO\nThe full manual begins at\n.IR @DATADIR@/doc/wayfare/README.md .");
}
