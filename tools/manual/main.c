#include "tools/manual/manual.h"

#include <string.h>

static const struct {
    const char *file;
    void (*print)(void);
} forms[] = {
    {"wayfare.1", wf_manual_print_page},
    {"wayfare.bash", wf_manual_print_bash},
    {"wayfare.zsh", wf_manual_print_zsh},
    {"wayfare.fish", wf_manual_print_fish},
};

int main(int count, char **words)
{
    for (size_t i = 0; count == 2 && i < WF_COUNT_OF(forms); i++) {
        if (strcmp(words[1], forms[i].file) == 0) {
            forms[i].print();
            return wf_cli_flush() ? WF_EXIT_OK : WF_EXIT_BAD;
        }
    }
    fputs("Usage: wayfare-manual wayfare.1|wayfare.bash|wayfare.zsh|wayfare.fish\n", stderr);
    return WF_EXIT_BAD;
}
