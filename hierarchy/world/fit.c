#include "hierarchy/world/fit.h"

#include <math.h>

#include "hierarchy/world/blocks.h"

enum { MOST_CELLS_TO_FOOTING = 64 };

static double weight_for(const wf_walker *walker, uint32_t terrain, double otherwise)
{
    for (size_t i = 0; i < walker->reweight_count; i++)
        if (walker->reweights[i].terrain == terrain)
            return walker->reweights[i].weight;
    return otherwise;
}

bool wf_ground_admits(const wf_ground *ground, const wf_walker *walker, const wf_spot *spot)
{
    if (ground->kind->admits)
        return ground->kind->admits(ground, walker, spot);
    return walker->reweight_count == 0 || weight_for(walker, ground->kind->terrain(ground, spot), 1) < INFINITY;
}

static bool is_in_sight(const wf_profile *profile, uint32_t zone, const wf_spot *from, const wf_spot *to)
{
    const wf_ground *ground = profile->world->zones[zone].ground;
    const wf_profile slim = {.world = profile->world, .standing = profile->standing};
    wf_move move = {.from = *from, .towards = to->at};
    ground->kind->raycast(ground, &move);
    return !move.blocked && !wf_block_on_line(&slim, zone, (wf_point[]){from->at, to->at}, true);
}

static bool has_footing(const wf_profile *profile, uint32_t zone, const wf_spot *spot)
{
    return wf_can_stand_at(profile, &profile->world->zones[zone], spot) &&
           !wf_block_at(profile, &(wf_location){zone, *spot});
}

wf_status wf_make_elbow_room(const wf_profile *profile, wf_location *location)
{
    if (profile->radius == 0 || profile->world->zones[location->zone].ground->grain > 0)
        return WF_OK;
    wf_location clear = *location;
    const wf_status status = wf_step_off_blocks(profile, location->spot.at, 2 * profile->radius, &clear);
    if (status == WF_OK && is_in_sight(profile, location->zone, &location->spot, &clear.spot))
        *location = clear;
    return status == WF_OFF_MAP ? WF_OK : status;
}

void wf_find_footing(const wf_profile *profile, wf_point at, double snap, wf_location *location)
{
    const wf_zone *zone = &profile->world->zones[location->zone];
    const wf_ground *ground = zone->ground;
    const wf_spot given = location->spot;
    if (ground->grain == 0 || has_footing(profile, location->zone, &given))
        return;
    /* Like a grid's own snap, it counts from the centre of the cell that holds the point. */
    const double cells = fmin((snap < 0 ? zone->def->snap : snap) / ground->grain, MOST_CELLS_TO_FOOTING) + 1e-9;
    const double own_x = round((at.x - given.at.x) / ground->grain), own_y = round((at.y - given.at.y) / ground->grain);
    double nearest = INFINITY;
    for (int y = -(int)cells; y <= (int)cells; y++)
        for (int x = -(int)cells; x <= (int)cells; x++) {
            const wf_point centre = {given.at.x + (own_x + x) * ground->grain, given.at.y + (own_y + y) * ground->grain,
                                     given.at.z};
            const double away = (centre.x - at.x) * (centre.x - at.x) + (centre.y - at.y) * (centre.y - at.y);
            wf_spot spot;
            if (away < nearest && x * x + y * y <= cells * cells && ground->kind->locate(ground, centre, 0, &spot) &&
                has_footing(profile, location->zone, &spot) && is_in_sight(profile, location->zone, &given, &spot)) {
                nearest = away;
                location->spot = spot;
            }
        }
}

wf_walker wf_measurements(const wf_ground *ground, const wf_walker *walker)
{
    if (!ground->kind->tailor)
        return (wf_walker){0};
    return (wf_walker){.radius = ground->kind->size_of ? walker->radius : 0,
                       .reweights = walker->reweights,
                       .reweight_count = walker->reweight_count};
}

static double size_on(const wf_ground *ground, double radius)
{
    if (radius <= ground->free_radius)
        return 0;
    return ground->kind->size_of ? ground->kind->size_of(ground, radius) : radius;
}

/* How a walker differs from the one whom a chart was made for. */
typedef struct misfit {
    double discount; /* 0 if they can go where that one cannot */
    double amount;   /* 0 if they are alike, and else only good for telling the nearer of two */
} misfit;

static void compare_weights(const wf_ground *ground, uint32_t terrain, const wf_walker *charted,
                            const wf_walker *walker, misfit *sum)
{
    const double own = ground->kind->weight_of ? ground->kind->weight_of(ground, terrain) : 0;
    const double assumed = weight_for(charted, terrain, own), wanted = weight_for(walker, terrain, own);
    if (own == 0 || assumed == wanted)
        return;
    sum->discount = fmin(sum->discount, wanted / assumed);
    /* A discount weakens the bounds of every walk, whatever it crosses. */
    sum->amount += wanted < assumed ? 2 - wanted / assumed : fmax(1 - assumed / wanted, 1e-9);
}

static misfit compare(const wf_ground *ground, const wf_walker *charted, const wf_walker *walker)
{
    const double assumed = size_on(ground, charted->radius), wanted = size_on(ground, walker->radius);
    if (assumed > wanted)
        return (misfit){0, INFINITY};
    misfit sum = {1, assumed < wanted ? 1 - assumed / wanted : 0};
    for (size_t i = 0; i < walker->reweight_count; i++)
        compare_weights(ground, walker->reweights[i].terrain, charted, walker, &sum);
    for (size_t i = 0; i < charted->reweight_count; i++)
        if (weight_for(walker, charted->reweights[i].terrain, 0) == 0)
            compare_weights(ground, charted->reweights[i].terrain, charted, walker, &sum);
    return sum;
}

bool wf_tailored_alike(const wf_ground *ground, const wf_walker *a, const wf_walker *b)
{
    const wf_walker first = wf_measurements(ground, a), second = wf_measurements(ground, b);
    return compare(ground, &first, &second).amount == 0;
}

static misfit misfit_on(const wf_world *world, size_t number, const wf_walker *walker)
{
    const wf_ground *ground = world->blueprint.grounds.items[number];
    const wf_walker charted = wf_measurements(ground, &world->size_class);
    return compare(ground, &charted, walker);
}

bool wf_find_fits(const wf_world *world, const wf_walker *walker, wf_fit *fits)
{
    bool exact = true;
    for (size_t i = 0; i < world->blueprint.grounds.count; i++) {
        const misfit own = misfit_on(world, i, walker);
        fits[i] = (wf_fit){own.discount, own.amount == 0};
        exact &= fits[i].exact;
    }
    return exact;
}

/* The quick way to know a member of a class, which looks at no ground. */
static bool is_of_class(const wf_world *world, const wf_profile *profile)
{
    const wf_walker *own = &world->size_class;
    bool same = own->radius == profile->radius && own->reweight_count == profile->reweight_count;
    for (size_t i = 0; same && i < profile->reweight_count; i++)
        same = weight_for(own, profile->reweights[i].terrain, 0) == profile->reweights[i].weight;
    return same;
}

/* Large grounds count for most, since it is there that searching is slow. */
static double total_misfit(const wf_world *world, const wf_walker *walker)
{
    double total = 0;
    for (size_t i = 0; i < world->blueprint.grounds.count; i++) {
        const misfit own = misfit_on(world, i, walker);
        if (own.discount == 0)
            return INFINITY;
        total += own.amount > 0 ? (double)(world->blueprint.grounds.items[i]->size + 1) * (1 + own.amount) : 0;
    }
    return total;
}

const wf_world *wf_best_world(const wf_profile *profile)
{
    const wf_world *root = profile->world->root, *best = root;
    if (root->siblings.count == 0 || !wf_is_particular(profile))
        return root;
    for (size_t i = 0; i < root->siblings.count; i++)
        if (is_of_class(root->siblings.items[i], profile))
            return root->siblings.items[i];
    const wf_walker walker = wf_profile_walker(profile);
    double least = total_misfit(root, &walker);
    for (size_t i = 0; i < root->siblings.count && least > 0; i++) {
        const double total = total_misfit(root->siblings.items[i], &walker);
        best = total < least ? root->siblings.items[i] : best;
        least = fmin(least, total);
    }
    return best;
}

void wf_fit_profile(wf_profile *profile, const wf_world *world, wf_fit *room)
{
    profile->world = world;
    profile->index = profile->index ? world->profile_indexes[profile->number] : NULL;
    profile->fits = NULL;
    if (!wf_is_particular(profile))
        return;
    if (is_of_class(world, profile)) {
        profile->fits = world->class_fits;
    } else {
        const wf_walker walker = wf_profile_walker(profile);
        profile->fits = wf_find_fits(world, &walker, room) ? NULL : room;
    }
    for (size_t i = 0; profile->fits && profile->reweight_count > 0 && i < world->blueprint.grounds.count; i++)
        if (profile->fits[i].discount < 1) {
            profile->even_pace = false;
            profile->index = NULL;
        }
}
