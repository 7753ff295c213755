/* Simulated players, the tracks that they leave, and what a network does to those. */
#ifndef WF_TESTS_PLAYERS_H
#define WF_TESTS_PLAYERS_H

#include "tests/support/stages.h"

enum { WF_PLAYER_SAMPLES = 4000 };

typedef struct wf_player {
    wf_stage *stage;
    wf_position at;
    double now, due, period; /* `due` is the time of the next sample */
    double haste;            /* 1 is the speed allowed */
    double mount;            /* the speed that the game has granted, or WF_UNSET */
    double distance;         /* the tolerance that they are judged by, or WF_UNSET */
    bool declares;           /* names each link by `via`, and is judged so */
    bool thrifty;            /* pays no more than a line's true length, or its length in a grid's steps */
    const char *via;         /* for the next sample */
    wf_sample samples[WF_PLAYER_SAMPLES];
    size_t count, most; /* samples past `most` are dropped */
    size_t links, roads;
} wf_player;

/* With a first sample. False if the traveller cannot stand there. */
bool wf_player_begin(wf_player *player, wf_stage *stage, wf_position at, double hertz, size_t most);

/* A sample of here and now, due or not. */
wf_sample *wf_player_report(wf_player *player);

void wf_player_wait(wf_player *player, double seconds, bool silently);

/* In a straight line, whatever is in the way. */
void wf_player_walk(wf_player *player, wf_point to, bool by_steps);

/* From where they are; NULL if there is no route. */
const wf_trip *wf_player_plan(wf_player *player, wf_position goal, wf_path_shape shape);

/* Gives up after this many of the route's points. */
void wf_player_follow(wf_player *player, const wf_trip *trip, wf_path_shape shape, size_t points);

/* At any angle, sliding along the walls that they run into. */
void wf_player_wander(wf_player *player, double seconds);

/* ---- The network and the server ---- */

typedef enum wf_lag { WF_LAG_NONE, WF_LAG_LATE, WF_LAG_STALLS, WF_LAG_TICKS, WF_LAG_KINDS } wf_lag;

/* Stamps each sample with the time at which it arrived: in order, and at most 0.9 seconds late. */
void wf_track_delay(wf_player *player, wf_lag lag);

typedef struct wf_ruling {
    bool valid;
    size_t index;
    char reason[32], message[512], zone[32];
    wf_point last_valid;
    double least_time;
} wf_ruling;

/* With `split`, fails the test unless random short calls with `carry` rule the same. */
wf_ruling wf_track_judge(wf_player *player, bool split);

/* Prints the ruling and the samples that lead up to this one. */
void wf_track_print(const wf_player *player, const wf_ruling *ruling, size_t last);

#endif
