/* Replies of `export` as files that a build reads. */
#ifndef WF_TOOLS_EXPORT_WRITERS_H
#define WF_TOOLS_EXPORT_WRITERS_H

#include "tools/wayfare/output.h"
#include "tools/wayfare/question.h"

typedef struct wf_cell_tally {
    uint64_t floor, walls;
} wf_cell_tally;

/* Checks the rows too, so it comes before the writing. */
wf_status wf_tally_cells(const json_t *reply, wf_cell_tally *tally, wf_error *error);

typedef enum wf_png_subject { WF_PNG_FLOOR, WF_PNG_WALLS } wf_png_subject;

/* Each stores the `settings`, which are lines of zones.csv, as a comment. */
wf_status wf_write_png(const wf_output *file, const json_t *reply, wf_png_subject subject, const char *settings,
                       wf_error *error);
wf_status wf_write_obj(const wf_output *file, const json_t *reply, const char *settings, wf_error *error);

/* In the fewest digits that read back the same. */
typedef struct wf_digits {
    char text[32];
} wf_digits;

wf_digits wf_exact_digits(double number);

#endif
