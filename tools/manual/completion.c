/* Completion of commands, options, choices and files, for bash, zsh and fish. */
#include "tools/manual/manual.h"

#include <string.h>

static bool names_a_path(const char *placeholder)
{
    static const char *const paths[] = {"WORLD", "FILE", "SOURCE", "FOLDER", "COPY", "OLD", "NEW", "SCENE", "TRACK"};
    for (size_t i = 0; i < WF_COUNT_OF(paths); i++) {
        if (strstr(placeholder, paths[i]))
            return true;
    }
    return false;
}

static void print_choices(const char *before, const wf_parameter *option, const char *after)
{
    fputs(before, stdout);
    for (const char *letter = option->value; *letter; letter++)
        putchar(*letter == '|' ? ' ' : *letter);
    fputs(after, stdout);
}

/* For use between single quotes. Each of `special` gets a backslash. */
static void print_quoted(const char *text, const char *special)
{
    for (; *text; text++) {
        if (strchr(special, *text))
            printf("\\%c", *text);
        else if (*text == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*text == '\n' ? ' ' : *text);
    }
}

static void print_bash_value(const wf_command *command, const wf_parameter *option)
{
    printf("    '%s --%s'", command->name, option->name);
    if (option->letter)
        printf(" | '%s -%c'", command->name, option->letter);
    if (option->type == WF_VALUE_CHOICE)
        print_choices(") words='", option, "' ;;\n");
    else
        puts(names_a_path(option->value) ? ") compopt -o default 2>/dev/null ;;" : ") ;;");
}

void wf_manual_print_bash(void)
{
    puts("# bash completion for wayfare\n_wayfare() {\n"
         "    local word=$2 before=$3 command=${COMP_WORDS[1]} words=\n"
         "    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    ((COMP_CWORD > 1)) || command=help\n"
         "    case \"$command $before\" in");
    fputs("    'help '*) words='--help --version", stdout);
    for (size_t i = 0; i < wf_command_count; i++)
        printf(" %s", wf_commands[i]->name);
    puts("' ;;");
    for (size_t i = 0; i < wf_command_count; i++) {
        const wf_command *command = wf_commands[i];
        for (const wf_parameter *option = command->options; option->name; option++) {
            if (option->value)
                print_bash_value(command, option);
        }
        printf("    '%s '*) [[ $word == -* ]] && words='--help", command->name);
        for (const wf_parameter *option = command->options; option->name; option++)
            printf(" --%s", option->name);
        puts("' || compopt -o default 2>/dev/null ;;");
    }
    puts("    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\ncomplete -F _wayfare wayfare");
}

static void print_zsh_option(const char *flag, const wf_parameter *option)
{
    printf(" \\\n        '%s%s[", option->repeats ? "*" : "", flag);
    print_quoted(option->help, "[]:\\");
    putchar(']');
    if (option->value) {
        putchar(':');
        print_quoted(option->value, ":\\");
        if (option->type == WF_VALUE_CHOICE)
            print_choices(":(", option, ")");
        else
            fputs(names_a_path(option->value) ? ":_files" : ": ", stdout);
    }
    putchar('\'');
}

static void print_zsh_command(const wf_command *command)
{
    printf("%s)\n    _arguments -S '--help[show the help]'", command->name);
    for (const wf_parameter *option = command->options; option->name; option++) {
        char flag[64];
        (void)snprintf(flag, sizeof flag, "--%s%s", option->name, option->value ? "=" : "");
        print_zsh_option(flag, option);
        if (option->letter)
            print_zsh_option((char[]){'-', option->letter, '\0'}, option);
    }
    for (const wf_parameter *operand = command->operands; operand->name; operand++) {
        printf(" \\\n        '%s:", operand->repeats ? "*" : operand->optional ? ":" : "");
        print_quoted(operand->help, ":\\");
        printf(":%s'", names_a_path(operand->name) ? "_files" : " ");
    }
    puts("\n    ;;");
}

void wf_manual_print_zsh(void)
{
    puts("#compdef wayfare\n\nif ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n    local -a known=(");
    for (size_t i = 0; i < wf_command_count; i++) {
        printf("        '%s:", wf_commands[i]->name);
        print_quoted(wf_commands[i]->summary, "");
        puts("'");
    }
    puts("    )\n    _describe command known\n    return\nfi\n\nshift words\n((CURRENT--))\ncase $words[1] in");
    for (size_t i = 0; i < wf_command_count; i++)
        print_zsh_command(wf_commands[i]);
    puts("esac");
}

static void print_fish_meaning(const char *meaning)
{
    fputs(" -d '", stdout);
    print_quoted(meaning, "'\\");
    puts("'");
}

static void print_fish_option(const wf_command *command, const wf_parameter *option)
{
    printf("complete -c wayfare -n '__wayfare_command %s' -l %s", command->name, option->name);
    if (option->letter)
        printf(" -s %c", option->letter);
    if (option->value && option->type == WF_VALUE_CHOICE)
        print_choices(" -x -a '", option, "'");
    else if (option->value)
        fputs(names_a_path(option->value) ? " -r" : " -x", stdout);
    print_fish_meaning(option->help);
}

void wf_manual_print_fish(void)
{
    /* Only the second word is the command: a place may be called "view". */
    puts("# fish completion for wayfare\nfunction __wayfare_command\n"
         "    set -l words (commandline -opc)\n    contains -- \"$words[2]\" $argv\nend\n"
         "complete -c wayfare -s h -l help -d 'show the help'\n"
         "complete -c wayfare -n '__wayfare_command \"\"' -l version -d 'show the version'");
    for (size_t i = 0; i < wf_command_count; i++) {
        printf("complete -c wayfare -n '__wayfare_command \"\" help' -f -a %s", wf_commands[i]->name);
        print_fish_meaning(wf_commands[i]->summary);
        for (const wf_parameter *option = wf_commands[i]->options; option->name; option++)
            print_fish_option(wf_commands[i], option);
    }
}
