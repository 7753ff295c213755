/* A table of samples, read into a track for each player. */
#ifndef WF_TOOLS_TRACKS_LOG_H
#define WF_TOOLS_TRACKS_LOG_H

#include "core/arena.h"
#include "tools/wayfare/question.h"

/* A number that was not given is NAN, and a name "". */
typedef struct wf_logged {
    double time, speed, revision;
    double at[3];
    const char *zone, *via;
    uint32_t line;
    bool forced;
} wf_logged;

typedef struct wf_track {
    const char *player;
    WF_ARRAY(wf_logged) samples;
} wf_track;

typedef struct wf_track_log {
    const char *file;
    WF_ARRAY(wf_track) tracks; /* in the order that players first appear; none is empty */
    bool has_players;
    wf_arena names;
} wf_track_log;

/* Asks the endpoint about the zones, and lists every mistake on stderr; under --json the first is in `error` instead.
 * Free the log either way. */
wf_status wf_track_log_read(wf_track_log *log, const wf_question *question, wf_error *error);
void wf_track_log_free(wf_track_log *log);

#endif
