/* How well a world's charts suit a traveller's radius and terrain weights, and which world suits them best. */
#ifndef WF_WORLD_FIT_H
#define WF_WORLD_FIT_H

#include "hierarchy/world/profile.h"

/* Whether the traveller's radius and weights leave the zone's chart the whole truth. */
static inline bool wf_chart_fits(const wf_profile *profile, const wf_zone *zone)
{
    return !profile->fits || profile->fits[zone->def->ground].exact;
}

/* Whether the zone, which may be WF_NONE, might have a port where the traveller cannot stand. */
static inline bool wf_may_strand(const wf_profile *profile, uint32_t zone)
{
    return profile->fits && zone != WF_NONE && !wf_chart_fits(profile, &profile->world->zones[zone]);
}

static inline wf_walker wf_profile_walker(const wf_profile *profile)
{
    return (wf_walker){.radius = profile->radius,
                       .reweights = profile->reweights,
                       .reweight_count = profile->reweight_count,
                       .lookout = profile->lookout};
}

/* Whether there is any ground on which this walker might differ from nobody in particular. */
static inline bool wf_is_particular(const wf_profile *profile)
{
    return profile->reweight_count > 0 || profile->radius > profile->world->free_radius;
}

bool wf_ground_admits(const wf_ground *ground, const wf_walker *walker, const wf_spot *spot);

/* Whether the traveller can stand there, barriers aside. A chart must be shown no other spot. */
static inline bool wf_can_stand_at(const wf_profile *profile, const wf_zone *zone, const wf_spot *spot)
{
    if (!wf_is_particular(profile))
        return true;
    const wf_walker walker = wf_profile_walker(profile);
    return wf_ground_admits(zone->ground, &walker, spot);
}

/* Moves a location that was found for `at`, if the traveller cannot stand there, to the nearest cell in sight where
 * they can. It stays if there is none within `snap`, and on continuous ground, whose searches step clear by themselves.
 */
void wf_find_footing(const wf_profile *profile, wf_point at, double snap, wf_location *location);

/* On continuous ground, moves a location that is too near a standing block for the traveller, if there is room. */
wf_status wf_make_elbow_room(const wf_profile *profile, wf_location *location);

/* As much of a walker as a tailor of this ground heeds. */
wf_walker wf_measurements(const wf_ground *ground, const wf_walker *walker);
/* Whether the two would have this ground tailored alike. */
bool wf_tailored_alike(const wf_ground *ground, const wf_walker *a, const wf_walker *b);

/* Fills in one fit for each ground. Returns whether all are exact. */
bool wf_find_fits(const wf_world *world, const wf_walker *walker, wf_fit *fits);

/* Of the profile's world and its siblings, the one whose charts are nearest the truth without overrating any walk. */
const wf_world *wf_best_world(const wf_profile *profile);

/* Moves a profile to the root of its world, or to what wf_best_world gave. `room` holds one fit for each ground. */
void wf_fit_profile(wf_profile *profile, const wf_world *world, wf_fit *room);

#endif
