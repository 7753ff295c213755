/* Readies a judge, and gives its verdict. */
#include <string.h>

#include "hierarchy/plan/track/judge.h"

static void release_judge(void *memory)
{
    wf_judge *judge = memory;
    wf_array_free(&judge->from.roads);
    wf_array_free(&judge->to.roads);
    wf_array_free(&judge->barriers);
    wf_array_free(&judge->leads);
    wf_array_free(&judge->heap);
    wf_frontier_free(&judge->settled);
    wf_array_free(&judge->nothing);
    wf_array_free(&judge->carry);
    for (int kind = 0; kind < WF_KIND_COUNT; kind++)
        wf_ground_scratch_free(&judge->detour_scratch[kind]);
    free(judge);
}

static bool fill_zeros(wf_bytes *bytes, size_t size)
{
    if (bytes->count >= size)
        return true;
    if (!wf_array_reserve(bytes, size))
        return false;
    memset(bytes->items, 0, bytes->count = size);
    return true;
}

/* What a traveller would rather not do, they still can. */
static bool drop_wishes(wf_judge *judge)
{
    wf_planner *planner = judge->planner;
    const wf_world *world = planner->world;
    const size_t members = world->blueprint.links.count + world->blueprint.zones.count + world->regions.count;
    const size_t kinds_size = (world->kind_names.count + 1) * sizeof(double);
    if (!fill_zeros(&judge->nothing, members / 8 + 8 + kinds_size))
        return false;
    wf_profile *profile = &planner->profile;
    profile->avoided_links = profile->avoided_zones = profile->avoided_regions = profile->avoided_kinds =
        profile->unlisted_kinds = (void *)judge->nothing.items;
    profile->penalties = (void *)judge->nothing.items;
    profile->avoids_zones = profile->avoids_regions = false;
    profile->index = NULL;
    for (wf_own_cast *cast = planner->room.cast_memory; cast < planner->room.cast_memory + profile->cast_count;
         cast++) {
        cast->hindrance = WF_UNHINDERED;
        cast->penalty = 0;
    }
    return true;
}

static bool seat_spot(const wf_judge *judge, wf_spot *spot)
{
    const wf_zone *zone = &judge->world->zones[judge->last.zone];
    const wf_tread_kind *kind = zone->ground->kind->tread;
    return kind && kind->seat(zone->ground, spot) && wf_can_stand_at(&judge->profile, zone, spot);
}

static void reseat_alibis(wf_judge *judge)
{
    const wf_alibis carried = judge->alibis;
    judge->alibis.count = 0;
    for (uint32_t i = 0; i < carried.count; i++) {
        wf_alibi alibi = {carried.items[i].spot, fmin(carried.items[i].bank, judge->rules.seconds)};
        if (seat_spot(judge, &alibi.spot))
            judge->alibis.items[judge->alibis.count++] = alibi;
    }
}

/* The world may have been rebuilt since the carry was written, or the traveller changed. */
static void reseat_tracker(wf_judge *judge)
{
    wf_tracker *last = &judge->last;
    const wf_ground *ground = judge->world->zones[last->zone].ground;
    last->bank = fmin(last->bank, judge->rules.seconds);
    reseat_alibis(judge);
    if (!last->grounded || seat_spot(judge, &last->spot))
        return;
    wf_begin_sighting(judge, last->zone, ground->kind->tread ? last->spot.at : last->at, &judge->to);
    judge->known = 0;
    wf_find_places(judge, NULL, &judge->to);
    last->adrift = true;
    last->grounded = judge->to.stands.count > 0;
    if (last->grounded)
        last->spot = judge->to.stands.spots[0];
    wf_renew_alibis(judge, 0, last);
}

wf_status wf_judge_begin(wf_planner *planner, const wf_track_rules *rules, const char *carry, wf_judge **made,
                         wf_error *error)
{
    wf_ground_scratch *scratch = &planner->extras[WF_EXTRA_TRACK];
    if (!scratch->memory)
        *scratch = (wf_ground_scratch){calloc(1, sizeof(wf_judge)), release_judge};
    wf_judge *judge = *made = scratch->memory;
    if (!judge)
        return wf_fail_memory(error);
    judge->planner = planner;
    judge->world = planner->held->root;
    if (!drop_wishes(judge) || !wf_frontier_reserve(&judge->settled, 2 * judge->world->network.node_count + 2))
        return wf_fail_memory(error);
    judge->profile = planner->profile;
    judge->profile.world = judge->world;
    judge->own_speed = judge->profile.speed;
    judge->rules = *rules;
    judge->tread = (wf_tread){.walker = wf_profile_walker(&judge->profile)};
    judge->starved = false;
    judge->surveyed = judge->stumble.zone = WF_NONE;
    judge->verdict = (wf_verdict){.revision = planner->held->revision};
    judge->last = (wf_tracker){.zone = WF_NONE, .speed = WF_UNSET, .bank = rules->seconds};
    judge->alibis.count = 0;
    judge->via = NULL;
    if (!carry)
        return WF_OK;
    WF_TRY(wf_read_carry(judge->world, carry, &judge->last, &judge->alibis, error));
    if (judge->last.revision < rules->settled)
        judge->rules.settled = judge->last.revision;
    if (judge->last.zone != WF_NONE)
        reseat_tracker(judge);
    return WF_OK;
}

wf_status wf_judge_finish(wf_judge *judge, size_t index, const wf_verdict **given, wf_error *error)
{
    wf_verdict *verdict = &judge->verdict;
    wf_tracker *last = &judge->last;
    last->revision = verdict->revision;
    if (judge->starved || !wf_write_carry(judge->world, last, &judge->alibis, &judge->carry))
        return wf_fail_memory(error);
    verdict->carry = (const char *)judge->carry.items;
    verdict->least_time = last->least_time;
    verdict->valid = !verdict->reason;
    verdict->reason = verdict->valid ? "" : verdict->reason;
    verdict->message = verdict->valid ? "" : judge->message.message;
    verdict->index = verdict->valid ? 0 : index;
    if (!verdict->valid && last->zone != WF_NONE)
        verdict->last_valid = wf_zone_position(&judge->world->zones[last->zone], wf_likeliest_place(judge));
    *given = verdict;
    return WF_OK;
}
