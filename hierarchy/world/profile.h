/* A traveller as the planner needs one: names turned into numbers, and what each way of the network costs them. */
#ifndef WF_WORLD_PROFILE_H
#define WF_WORLD_PROFILE_H

#include "core/bits.h"
#include "hierarchy/world/world.h"

#define WF_MIN_PACE 1e-3 /* a traveller's `speed` and `speeds` */
#define WF_MAX_PACE 1e3
#define WF_NO_BUDGET INT64_MAX
enum { WF_MAX_BASES = 32 };

/* Why a traveller cannot use something. */
typedef enum wf_hindrance {
    WF_UNHINDERED,
    WF_HINDERED_BY_CONDITION,
    WF_HINDERED_BY_KIND, /* avoided */
    WF_HINDERED_BY_ONLY_KINDS,
    WF_HINDERED_BY_LINK, /* avoided or banned */
    WF_HINDERED_BY_ZONE,
    WF_HINDERED_BY_REGION,
    WF_HINDERED_BY_BLOCK,
    WF_HINDERED_BY_CLOSURE
} wf_hindrance;

typedef struct wf_own_cast {
    const char *name, *kind;
    wf_location to;
    double cost, penalty;
    int64_t price;
    wf_hindrance hindrance; /* by its kind or name */
    uint32_t hindrances;    /* a bit for each one that applies */
} wf_own_cast;

/* A copy shares the arrays. Only the original is freed. */
typedef struct wf_profile {
    const wf_world *world;
    const wf_network_index *index; /* at exactly these costs but for blocks and closed links, or NULL */
    uint32_t number;               /* with an index: of the world's profile that has these costs */
    double radius, speed;
    const wf_reweight *reweights; /* only those that differ from the world's */
    size_t reweight_count;
    const wf_fit *fits; /* by ground; NULL if all are exact. See fit.h */
    int64_t budget;
    bool even_pace, avoids_zones, avoids_regions;
    double *values;    /* by attribute */
    double *penalties; /* by kind */
    double *speeds;    /* by zone; 0 where `speed` applies */
    uint64_t *avoided_links, *avoided_zones, *avoided_regions, *avoided_kinds, *unlisted_kinds;
    uint8_t *verdicts; /* by condition: 0 until it is first needed, then 1 for unmet or 2 for met */
    const wf_own_cast *casts;
    size_t cast_count;
    const uint32_t *banned_links; /* for one search, on top of the traveller's own wishes */
    size_t banned_count;
    const struct wf_block *blocks; /* of this question, zone by zone; see blocks.h */
    size_t block_count;
    const wf_standing *standing; /* of the snapshot that is asked, or NULL */
    const uint64_t *lifted;      /* those of its blocks that an explanation supposes gone; or NULL */
    const double *surcharges;    /* seconds by link, with which an explanation steers a search; or NULL */
    wf_lookout *lookout;         /* of the planner that is asked, or NULL */

    void *memory; /* owned, and perhaps unused: the arrays are one block that begins at `values` */
    size_t memory_size;
    wf_own_cast *cast_memory;
    wf_reweight *reweight_memory;
} wf_profile;

/* Room for any traveller of this world, holding nobody in particular. */
bool wf_profile_create(wf_profile *room, const wf_world *world);
void wf_profile_free(wf_profile *room);

/* Checks a traveller, who may be NULL, and says who they are. The result borrows from the traveller, the world and
 * `room`. It takes time in proportion to what the traveller says, plus one copy of the arrays. */
wf_status wf_profile_resolve(wf_profile *room, const wf_traveller *traveller, wf_profile *profile, wf_error *error);

static inline bool wf_profile_meets(const wf_profile *profile, uint32_t condition)
{
    if (condition == WF_NONE)
        return true;
    if (!profile->verdicts[condition])
        profile->verdicts[condition] = 1 + wf_condition_holds(&profile->world->conditions, condition, profile->values);
    return profile->verdicts[condition] == 2;
}

static inline double wf_profile_surcharge(const wf_profile *profile, size_t link)
{
    return profile->surcharges ? profile->surcharges[link] : 0;
}

static inline double wf_profile_speed(const wf_profile *profile, uint32_t zone)
{
    if (profile->speeds[zone] > 0)
        return profile->speeds[zone];
    const uint32_t original = profile->world->zones[zone].original;
    return profile->speeds[original] > 0 ? profile->speeds[original] : profile->speed;
}

static inline double wf_chart_discount(const wf_profile *profile, const wf_zone *zone)
{
    return profile->fits ? profile->fits[zone->def->ground].discount : 1;
}

/* A charted walk's cost at plain speed as this traveller's; a lower bound where the chart does not fit them. */
static inline wf_cost wf_paced_cost(const wf_profile *profile, uint32_t zone, wf_cost cost)
{
    if (profile->even_pace || cost >= WF_NO_COST)
        return cost;
    return wf_cost_of_seconds((double)(int64_t)cost / WF_COSTS_A_SECOND / wf_profile_speed(profile, zone) *
                              wf_chart_discount(profile, &profile->world->zones[zone]));
}

/* Why the traveller may not be set down there. A zone's or region's number goes in `which`, which may be NULL. */
wf_hindrance wf_location_hindrance(const wf_profile *profile, const wf_location *location, uint32_t *which);
wf_hindrance wf_link_hindrance(const wf_profile *profile, uint32_t link);

/* Whether the traveller avoids this region, or fails its condition. */
bool wf_region_is_shut(const wf_profile *profile, uint32_t region);

/* Whether a walk that begins at `from` must keep out of this patch. Someone who finds themselves inside a gated area
 * may move about that stretch of it, and leave. */
bool wf_patch_bars(const wf_profile *profile, const wf_zone *zone, const wf_patch *patch, wf_point from);

/* A shut region that the road would enter, or WF_NONE. */
uint32_t wf_road_obstacle(const wf_profile *profile, wf_what road);

wf_cost wf_special_way_cost(const wf_profile *profile, const wf_way *way);

/* At least 1, or WF_NO_COST. It knows nothing of barriers on a walk, so is a lower bound where there are any. */
static inline wf_cost wf_way_cost(const wf_profile *profile, const wf_way *way)
{
    return wf_what_type(way->what) == WF_WAY_PASSAGE && profile->even_pace ? way->cost
                                                                           : wf_special_way_cost(profile, way);
}

#endif
