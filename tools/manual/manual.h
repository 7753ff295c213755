/* Writes the manual page and the shells' completions from the program's own table of commands. */
#ifndef WF_TOOLS_MANUAL_H
#define WF_TOOLS_MANUAL_H

#include "tools/wayfare/cli.h"

/* Each prints a whole file on stdout. */
void wf_manual_print_page(void);
void wf_manual_print_bash(void);
void wf_manual_print_zsh(void);
void wf_manual_print_fish(void);

#endif
