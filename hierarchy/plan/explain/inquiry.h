/* What explanations share. For this folder alone.
 *
 * They have no rules of travel of their own. They suppose some hurdles gone, and ask the planner, so what they offer
 * has been seen to work. */
#ifndef WF_EXPLAIN_INQUIRY_H
#define WF_EXPLAIN_INQUIRY_H

#include "core/error.h"
#include "hierarchy/plan/explain/explain.h"

/* Own casts are numbered after the world's links, and kinds that only they have after the world's kinds. */
typedef enum wf_hurdle_type {
    /* The traveller could change these. */
    WF_HURDLE_CONDITION,
    WF_HURDLE_KIND,
    WF_HURDLE_ONLY_KINDS,
    WF_HURDLE_LINK,
    WF_HURDLE_ZONE,
    WF_HURDLE_REGION,
    WF_HURDLE_OBSTACLE,
    WF_HURDLE_EDIT, /* a closed link or a standing block, which may at least pass; see edits.c */
    WF_HURDLE_RADIUS,
    WF_HURDLE_TERRAIN, /* one that is impassable, by its id */
    WF_HURDLE_BUDGET,
    WF_HURDLE_MAX_COST,
    /* Only the world's author could change these. */
    WF_HURDLE_TRIGGER, /* by link */
    WF_HURDLE_NOT_IN,  /* by junction */
    WF_HURDLE_ONE_WAY_LINK,
    WF_HURDLE_ONE_WAY_ROAD
} wf_hurdle_type;

/* Its type and its number. */
typedef uint32_t wf_hurdle;

static inline wf_hurdle wf_hurdle_is(wf_hurdle_type type, size_t number)
{
    return (uint32_t)type << 28 | (uint32_t)number;
}

static inline wf_hurdle_type wf_type_of(wf_hurdle hurdle)
{
    return (wf_hurdle_type)(hurdle >> 28);
}

static inline uint32_t wf_number_of(wf_hurdle hurdle)
{
    return hurdle & ((1U << 28) - 1);
}

typedef struct wf_hurdles {
    wf_hurdle *items;
    size_t count;
} wf_hurdles;

static inline bool wf_is_among(wf_hurdles set, wf_hurdle hurdle)
{
    for (size_t i = 0; i < set.count; i++)
        if (set.items[i] == hurdle)
            return true;
    return false;
}

typedef struct wf_supposition {
    bool sweeping; /* every hurdle is gone, up to the inquiry's `scope` */
    bool steered;  /* and a link is the dearer for each one that it had */
    wf_hurdles gone;
    wf_hurdles kept;      /* come what may. Here a condition counts as failed even if the traveller meets it */
    const double *values; /* attributes by which conditions must hold as well, or NULL */
} wf_supposition;

/* A hurdle that a trip passes, or a condition that it relies on. */
typedef struct wf_encounter {
    wf_hurdle hurdle;
    uint32_t link, region, zone; /* WF_NONE where they do not apply */
    bool met;                    /* a condition that is no hurdle as things stand */
    bool grazed;                 /* the trip only comes near it */
} wf_encounter;

typedef struct wf_outcome {
    bool found;
    double cost;
    int64_t price;
} wf_outcome;

/* Where a trip may get on a link. */
typedef struct wf_boarding {
    wf_location location;
    wf_what what; /* the way into its junction */
    double least; /* that the trip so far can have cost */
} wf_boarding;

typedef struct wf_inquiry {
    wf_planner *planner;
    const wf_world *world; /* the root */
    const wf_route_request *request;
    wf_profile traveller; /* as they are */
    uint32_t link;        /* that trips must take, or WF_NONE */
    bool ends_at_link;    /* they need go no farther than its start */
    wf_hurdle_type scope; /* the last type that may be supposed gone */
    size_t searches;
    size_t effort; /* the same, with each counted again for every stop and own cast */

    wf_world supposed;    /* shares all with the world but what a wider scope lets it change */
    wf_limits limits;     /* as supposed */
    wf_profile room;      /* for the traveller as supposed */
    double *surcharges;   /* by link, own casts too */
    wf_block *blocks;     /* room for those that are not supposed gone */
    wf_standing standing; /* as supposed */
    uint64_t *lifted;
    bool owns_network;

    WF_ARRAY(wf_encounter) encounters; /* of the last trip tried, in its order */
    WF_ARRAY(wf_boarding) boardings;
    wf_trip_store trip;
    wf_bytes text;    /* the message being written */
    bool out_of_room; /* an append to `text` or `encounters` has failed */
    wf_arena arena;   /* for one question */
    wf_reasons reasons;
} wf_inquiry;

/* Past the first of these nothing more is done to improve an answer. Past the second there is none. */
enum { WF_AMPLE_SEARCHES = 600, WF_MOST_SEARCHES = 20000 };

/* Far more than a trip's cost, and far less than would blur it. */
#define WF_SURCHARGE 1e7

#define wf_take(inquiry, type, count) ((type *)wf_arena_take(&(inquiry)->arena, ((size_t)(count) + 1) * sizeof(type)))

/* NULL for a link of the world. */
static inline const wf_own_cast *wf_own_cast_of(const wf_inquiry *inquiry, uint32_t link)
{
    const size_t count = inquiry->world->blueprint.links.count;
    return link < count ? NULL : &inquiry->traveller.casts[link - count];
}

static inline const char *wf_link_name(const wf_inquiry *inquiry, uint32_t link)
{
    const wf_own_cast *cast = wf_own_cast_of(inquiry, link);
    return cast ? cast->name : inquiry->world->blueprint.links.items[link].name;
}

static inline const char *wf_link_kind(const wf_inquiry *inquiry, uint32_t link)
{
    const wf_own_cast *cast = wf_own_cast_of(inquiry, link);
    return cast ? cast->kind : inquiry->world->blueprint.links.items[link].kind;
}

/* How many of a link's ends, counted from its start, have a trigger if they lie in a zone. */
static inline int wf_trigger_count(const wf_link_def *def)
{
    return def->has_trigger ? 1 + def->both_ways : 0;
}

/* ---- encounters.c ---- */

uint32_t wf_own_cast_kind(const wf_inquiry *inquiry, size_t cast);
/* These add to the encounters. */
void wf_note(wf_inquiry *inquiry, wf_encounter encounter);
void wf_note_link(wf_inquiry *inquiry, uint32_t link);
/* `from` is where the link is taken. */
void wf_note_ride(wf_inquiry *inquiry, uint32_t link, bool reversed, const wf_location *from);
/* The obstacles that keep anyone from being set down there. */
void wf_note_arrival(wf_inquiry *inquiry, uint32_t zone, wf_point at);
void wf_note_trip(wf_inquiry *inquiry);

/* ---- edits.c ---- */

void wf_note_link_edits(wf_inquiry *inquiry, uint32_t link);
void wf_note_blocks_near(wf_inquiry *inquiry, const wf_leg *leg, uint32_t zone);
void wf_word_edit(wf_inquiry *inquiry, const wf_encounter *encounter, wf_reason *reason);

/* ---- suppose.c ---- */

wf_status wf_widen_scope(wf_inquiry *inquiry, wf_hurdle_type scope);
/* Sets the planner's world and profile, and the inquiry's limits. */
wf_status wf_suppose(wf_inquiry *inquiry, const wf_supposition *supposition);
/* Chooses the planner's world again, for the profile's radius and weights as they now stand. */
void wf_refit(wf_inquiry *inquiry);

/* ---- trials.c ---- */

/* One search, into the inquiry's `trip`. */
wf_status wf_try_request(wf_inquiry *inquiry, const wf_route_request *request, int64_t budget, wf_outcome *outcome);
/* The best trip that the inquiry is about, as things are supposed now, and its encounters. */
wf_status wf_try_trip(wf_inquiry *inquiry, wf_outcome *outcome);
wf_status wf_try_supposing(wf_inquiry *inquiry, const wf_supposition *supposition, wf_outcome *outcome);

/* ---- through.c ---- */

wf_status wf_try_through(wf_inquiry *inquiry, wf_outcome *outcome);

/* ---- remedy.c ---- */

/* Hurdles without which there is a trip. */
typedef struct wf_remedy {
    bool found;
    bool conflicting; /* nobody could meet all the conditions on its way */
    wf_supposition supposition;
    double cost;
} wf_remedy;

wf_status wf_find_remedy(wf_inquiry *inquiry, wf_remedy *remedy);

/* ---- witness.c ---- */

/* Changes `values` to meet all these conditions. False, with `values` spoilt, if a bounded search finds no way to. */
bool wf_find_witness(const wf_conditions *conditions, wf_hurdles wanted, double *values);

/* A condition's tests lie together, from its entry up to this one. */
uint32_t wf_condition_end(const wf_conditions *conditions, uint32_t condition);
/* Whether they read any attribute in common. */
bool wf_conditions_overlap(const wf_conditions *all, uint32_t a, uint32_t b);
bool wf_test_passes(const wf_test *test, const double *values);

static inline bool wf_test_reads(const wf_test *test, uint32_t attribute)
{
    return attribute != WF_NONE && (test->left.attribute == attribute || test->right.attribute == attribute);
}

static inline bool wf_tests_share_attribute(const wf_test *a, const wf_test *b)
{
    return wf_test_reads(a, b->left.attribute) || wf_test_reads(a, b->right.attribute);
}

/* ---- needs.c ---- */

/* Says what the traveller lacks, and what they have. `witness` may be NULL. Where another test among the encounters
 * reads the same attribute, so that not every choice need be safe, only those that it makes are offered. */
void wf_say_needs(wf_inquiry *inquiry, uint32_t condition, const double *witness);

/* ---- wording.c ---- */

void wf_say(wf_inquiry *inquiry, const char *format, ...) WF_PRINTF(2, 3);
/* Its message is what has been said since the last one. Its other texts may be NULL. */
wf_status wf_give_reason(wf_inquiry *inquiry, wf_reason reason);
/* A reason for each hurdle among the encounters; with a remedy, for those that it names. */
wf_status wf_give_encounters(wf_inquiry *inquiry, const wf_remedy *remedy);
wf_status wf_give_conflict(wf_inquiry *inquiry, const wf_remedy *remedy);

/* ---- amounts.c ---- */

/* Words a remedy, with how far each limit in it falls short. */
wf_status wf_give_remedy(wf_inquiry *inquiry, const wf_remedy *remedy);

/* Whether the supposed links and roads lead from one's area to the other's, whatever lies within the areas. */
wf_status wf_areas_connect(const wf_inquiry *inquiry, const wf_location *from, const wf_location *to, bool *connect);

#endif
