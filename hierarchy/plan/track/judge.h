/* The parts of judging a track. For this folder alone. */
#ifndef WF_TRACK_JUDGE_H
#define WF_TRACK_JUDGE_H

#include <math.h>

#include "core/error.h"
#include "core/heap.h"
#include "core/tread.h"
#include "hierarchy/plan/track/track.h"

/* All that is remembered of a track but its alibis. A carry holds both. */
typedef struct wf_tracker {
    uint32_t zone; /* WF_NONE before the first sample */
    bool grounded; /* otherwise it is on a road and off the floor, and `spot` has only its point */
    bool adrift;   /* it may be at any place of the sample. Not carried, since its alibis then say so */
    bool by_road;  /* the last step ended on a road. Not carried either */
    bool afoot;    /* it is on no road, having come by no waypoint */
    bool has_refuge;
    wf_point refuge;    /* where it last was in a shut region of this zone */
    double left_refuge; /* the `least_time` then */
    wf_spot spot;       /* where the last sample was taken to be */
    wf_point at;        /* where it said it was, at the floor's height */
    wf_point trail[2];  /* each dragged behind the last, on a leash of at most half the distance tolerance */
    wf_point rest;      /* where it has been since `waited[0]` began */
    double calm;        /* up to 1, as the recent steps have kept straight on */
    double bearing;     /* of the last step that moved: from -2 to 2, with each quarter turn 1 wide */
    double exact;       /* up to 1, as recent steps have lain on one line, which no error in positions allows */
    double lift;        /* how far above the floor the sample was */
    double time, speed; /* the speed is WF_UNSET until a sample gives one */
    double bank;        /* seconds in hand */
    double spilt;       /* seconds that the bank had no room for, which the trail has yet to walk */
    double pace;        /* seconds a unit of distance, of the last step */
    double waited[2];   /* seconds that the bank had no room for: at this rest, and at the one just beside it */
    double least_time;
    uint64_t revision;
} wf_tracker;

enum { WF_MOST_ALIBIS = 4 };

/* Another place where the last sample may have been, and the seconds in hand if so. */
typedef struct wf_alibi {
    wf_spot spot;
    double bank;
} wf_alibi;

typedef struct wf_alibis {
    wf_alibi items[WF_MOST_ALIBIS];
    uint32_t count;
} wf_alibis;

/* A point beside a road, as taken in one direction. */
typedef struct wf_roadside {
    uint32_t nodes[2];
    wf_point ends[2], at;
    wf_what road;
    double share, length, seconds; /* the last two are of the whole road */
} wf_roadside;

typedef WF_ARRAY(wf_roadside) wf_roadsides;

/* A sample, and the places that it may stand for. */
typedef struct wf_sighting {
    uint32_t zone;
    wf_point at;
    double distance, height; /* the tolerance there */
    double shortfall;        /* how far from it a walk may end that something stops */
    bool has_places;         /* they have been looked for */
    wf_stands stands;
    wf_roadsides roads;
} wf_sighting;

/* A way from one sample to the next. */
typedef struct wf_course {
    double seconds;  /* at least, less `credited`; INFINITY where there is none */
    double credited; /* of a link's cost, by waiting for it */
    double walked;   /* the part of `seconds` that is not links */
    double pace;     /* the least seconds a unit of distance */
    wf_spot end;
    wf_point landing; /* where the last link set the traveller down */
    bool grounded, linked, by_road, has_landing;
} wf_course;

#define WF_GRAZE 0.2           /* of the distance tolerance: a sample so little past an edge need not have crossed it */
#define WF_MOST_CALM 0.85      /* no track is trusted more */
#define WF_LEAST_EXACTNESS 0.4 /* above it, a track counts as exact */
#define WF_WORK_A_STEP 300000U /* in about tenths of a microsecond */
#define WF_NO_COURSE ((wf_course){.seconds = INFINITY})

typedef enum wf_licence { WF_NO_LINKS, WF_LINK_GRANTED, WF_USABLE_LINKS, WF_ALL_LINKS } wf_licence;

typedef enum wf_ending { WF_ENDS_ANYHOW, WF_ENDS_FROM_SHUT_REGION, WF_ENDS_ON_ROAD } wf_ending;

/* A stride that was stopped, with no barriers near. One step tries the same line for several ends. */
typedef struct wf_stumble {
    uint32_t zone; /* WF_NONE for none */
    wf_spot from;
    wf_point towards;
    wf_stride stride;
} wf_stumble;

/* What the last look at a zone's roads found, as seen from above. It saves looks, and changes no answer. */
typedef struct wf_road_watch {
    wf_point centre, ends[2];
    double clearance; /* no road is nearer to the centre */
    bool has_road;    /* the ends are of the one that was being followed */
} wf_road_watch;

struct wf_judge {
    wf_planner *planner;
    const wf_world *world; /* a root, where every port has a node */
    wf_profile profile;    /* of that world, with the speed of this step */
    double own_speed;
    wf_track_rules rules;
    wf_tracker last;
    wf_alibis alibis;
    uint64_t known;  /* what was shut after this revision does not count in this step */
    const char *via; /* this step's */
    wf_sighting from, to;
    wf_tread tread;
    wf_barrier_list barriers;
    wf_stumble stumble;
    bool starved;      /* memory ran out */
    uint32_t surveyed; /* the zone that the next three are of */
    bool has_roads, has_doors;
    wf_road_watch road_watch;

    WF_ARRAY(struct wf_lead) leads;
    wf_heap heap;
    wf_frontier settled;
    wf_bytes nothing; /* the sets for a profile with no wishes */
    wf_ground_scratch detour_scratch[WF_KIND_COUNT];

    wf_verdict verdict;
    wf_error message;
    wf_bytes carry;
};

static inline double wf_gap(wf_point a, wf_point b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

static inline wf_point wf_part_way(wf_point a, wf_point b, double share)
{
    return (wf_point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), a.z + share * (b.z - a.z)};
}

static inline double wf_track_span(const wf_ground *ground, wf_point a, wf_point b)
{
    return ground->kind->tread ? ground->kind->tread->span(ground, a, b) : wf_gap(a, b);
}

/* The point by which shapes hold a spot: on a grid, its cell's centre. */
static inline wf_point wf_point_held(const wf_ground *ground, wf_point at)
{
    const double grain = ground->grain;
    return grain == 0 ? at
                      : (wf_point){ground->min.x + (floor((at.x - ground->min.x) / grain) + 0.5) * grain,
                                   ground->min.y + (floor((at.y - ground->min.y) / grain) + 0.5) * grain, at.z};
}

/* Distance a second on plain ground. */
static inline double wf_track_speed(const wf_judge *judge, uint32_t zone)
{
    return judge->world->zones[zone].def->speed * wf_profile_speed(&judge->profile, zone);
}

/* ---- judge.c ---- */

wf_licence wf_licence_of(wf_judge *judge);
/* No course that takes longer can be in time. */
double wf_longest_course(wf_judge *judge, double interval);

/* ---- alibis.c ---- */

/* Puts the last sample there. */
void wf_assume_alibi(wf_judge *judge, const wf_alibi *alibi);
/* Replaces the last sample's alibis with those of the one that has just passed. */
void wf_renew_alibis(wf_judge *judge, double interval, const wf_tracker *next);
/* The last sample as it was given. */
wf_point wf_last_sighted(const wf_judge *judge);
/* The nearest to that of the places where it may have been. */
wf_point wf_likeliest_place(const wf_judge *judge);

/* ---- doubt.c ---- */

/* The quickest course may stop short at a wall or a door, where a link leads to the very point. */
void wf_prefer_nearer_link(wf_judge *judge, double interval, wf_course *best);
/* The straightest walk may end farther off than any error explains, where one round a corner leads to the point. */
void wf_prefer_nearer_walk(wf_judge *judge, double interval, wf_course *best);
/* Whether the step may have been a link to a floor above or below the one that the walk keeps to. */
bool wf_may_have_changed_storey(const wf_judge *judge, const wf_tracker *next);

/* ---- floor.c ---- */

void wf_survey_zone(wf_judge *judge, uint32_t number);
/* Readies the judge's tread with what bars a walk from `from` within `reach` of `centre`. With no `from`, that is the
 * blocks alone. */
wf_tread *wf_ready_tread(wf_judge *judge, uint32_t number, const wf_spot *from, wf_point centre, double reach);
/* Whether a block that counts lies on the line. */
bool wf_line_is_shut(wf_judge *judge, uint32_t zone, wf_point from, wf_point to);
/* Seconds a unit of distance, on the lightest floor within `distance`. */
double wf_pace_near(wf_judge *judge, uint32_t zone, const wf_spot *spot, double distance);
/* The walk straight to a sample's very point, if it is open. */
wf_course wf_walk_straight(wf_judge *judge, const wf_spot *from, const wf_sighting *to, wf_stride *stride);
bool wf_is_in_plain_sight(wf_judge *judge, uint32_t zone, const wf_spot *from, const wf_spot *to);
/* Any walk of at most `most` seconds. WF_TOO_LARGE if the step's work runs out. */
wf_status wf_walk_between(wf_judge *judge, uint32_t zone, const wf_spot *from, const wf_spot *to, double most,
                          wf_course *course);
/* The same to whichever of the sample's places fits best. */
wf_status wf_walk_to_sample(wf_judge *judge, const wf_spot *from, const wf_sighting *to, double most,
                            wf_course *course);

/* ---- places.c ---- */

/* Sets the zone, the point and the tolerances, and no places yet. */
void wf_begin_sighting(const wf_judge *judge, uint32_t zone, wf_point at, wf_sighting *seen);
/* Whether a point of the floor is within the height tolerance, and how far away along the ground. Else INFINITY. */
double wf_offset_from(const wf_judge *judge, const wf_sighting *seen, wf_point at);
bool wf_is_on_floor(const wf_stands *stands);
/* Finds the places. `from` is where the traveller was in the same zone, or NULL. */
void wf_find_places(wf_judge *judge, const wf_spot *from, wf_sighting *seen);

/* ---- terrain.c ---- */

/* Between two spots in plain sight on the tread's ground, where the straight line's effort is `straight`. */
double wf_least_effort(wf_judge *judge, const wf_spot *from, const wf_spot *to, double doubt, double straight);

/* ---- roads.c ---- */

double wf_track_road_seconds(const wf_judge *judge, uint32_t zone, wf_what road);
/* Whether no shut region or block lies between two points of a road. */
bool wf_road_is_open(wf_judge *judge, uint32_t number, wf_point from, wf_point to);
void wf_find_roadsides(wf_judge *judge, wf_sighting *seen);
/* Whether the last sample may have been on a road, or can have got to this one by its waypoint within `seconds`. */
bool wf_may_be_on_road(wf_judge *judge, const wf_roadside *side, double seconds);

/* A link may have led to the waypoint of a road beside the sample, though a walk was quicker. */
void wf_note_possible_road(wf_judge *judge, double interval, wf_tracker *next);

/* ---- road_watch.c ---- */

/* Whether the sample is beside a road that the traveller was not on already, so that the way to it must be looked at.
 */
bool wf_comes_upon_road(wf_judge *judge);

/* ---- road_pace.c ---- */

/* Of a course by road that ends on floor. */
double wf_pace_over_floor(wf_judge *judge, const wf_course *course, const wf_tracker *next);
/* The least that the roads beside the sample lend to the step, or INFINITY. Sets `afoot`. */
double wf_pace_of_roads(wf_judge *judge, const wf_course *course, double interval, wf_tracker *next);

/* ---- refuge.c ---- */

bool wf_patch_bars_track(const wf_judge *judge, uint32_t number, const wf_patch *patch, wf_point from);
/* The traveller has been at this point of the zone of the judge's sample. */
void wf_note_refuge(const wf_judge *judge, wf_point at, wf_tracker *next);
bool wf_is_in_shut_region(const wf_judge *judge, uint32_t number, wf_point at);
/* The step may have been by a link into a shut region, though another way was quicker. */
void wf_note_possible_refuge(wf_judge *judge, double interval, wf_tracker *next);
/* Whether the step goes back into a shut region after more of an outing than a route from there would make. */
bool wf_returns_too_late(wf_judge *judge, const wf_tracker *next);

/* ---- permits.c ---- */

bool wf_may_take_link(wf_judge *judge, wf_licence licence, wf_what what);
bool wf_may_make_cast(wf_judge *judge, wf_licence licence, const wf_own_cast *cast);

/* ---- courses.c and guess.c ---- */

/* Improves `best` by roads, and by links as far as the licence goes, within `most` seconds. WF_TOO_LARGE as above. */
wf_status wf_find_course(wf_judge *judge, wf_licence licence, double most, wf_course *best);
/* Whether a course with this ending is in time, though it need not be the quickest. */
bool wf_find_course_ending(wf_judge *judge, wf_ending ending, double interval, wf_course *course);
/* For when that gives up, and for telling whether there is a way at all: a generous share of the planner's route. */
wf_status wf_guess_course(wf_judge *judge, wf_licence licence, wf_course *course);
/* Replaces `best` only if it is quicker. */
wf_status wf_guess_better_course(wf_judge *judge, wf_licence licence, wf_course *best);

/* ---- carry.c ---- */

bool wf_write_carry(const wf_world *world, const wf_tracker *tracker, const wf_alibis *alibis, wf_bytes *text);
/* The spots are still to be seated. A zone that is gone gives WF_UNKNOWN_NAME. */
wf_status wf_read_carry(const wf_world *world, const char *text, wf_tracker *tracker, wf_alibis *alibis,
                        wf_error *error);

#endif
