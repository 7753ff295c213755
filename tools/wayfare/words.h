/* Numbers and users' names as a person would like to read them. Use each as `wf_say_x(...).text`. */
#ifndef WF_TOOLS_WORDS_H
#define WF_TOOLS_WORDS_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct wf_words {
    char text[320];
} wf_words;

/* With at most that many decimals, and no zeros at their end. */
wf_words wf_say_number(double number, int decimals);

/* "4.2 s", "3 min 05 s" or "2 h 10 min". */
wf_words wf_say_duration(double seconds);

/* "1 link" or "2 links". */
wf_words wf_say_count(size_t count, const char *noun);

/* "10,4", as the command line takes it. */
wf_words wf_say_point(const double *at, size_t axes);

/* Safe for a terminal, and cut short if it is very long. */
wf_words wf_say_name(const char *name);

/* Safe for a terminal, and whole. */
void wf_print_text(FILE *out, const char *text);

/* About how many of a terminal's columns the text takes. */
int wf_text_width(const char *text);

#endif
