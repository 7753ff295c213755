/* Takes each sample by the simplest explanation that will do, and finds the reason when none does. */
#include <string.h>

#include "core/text.h"
#include "hierarchy/plan/track/bank.h"

/* In about tenths of a microsecond. */
static const uint64_t WORK_A_TRACK = 30000000;

static const double LONGEST_RAMP = 8; /* there and back, in height tolerances */

wf_licence wf_licence_of(wf_judge *judge)
{
    uint32_t link;
    if (!judge->via)
        return judge->rules.declared_links ? WF_NO_LINKS : WF_USABLE_LINKS;
    /* Whoever names a link that is shut to them is not excused by another. */
    const bool shut = wf_find_name(&judge->world->link_names, "link", judge->via, &link, NULL) == WF_OK &&
                      !wf_profile_meets(&judge->profile, judge->world->links[link].condition);
    return shut || judge->rules.declared_links ? WF_LINK_GRANTED : WF_USABLE_LINKS;
}

static double slowest_pace(wf_judge *judge, const wf_sighting *seen, const wf_spot *spot)
{
    double pace = spot ? wf_pace_near(judge, seen->zone, spot, 0) : 0;
    for (size_t i = 0; i < seen->roads.count; i++)
        if (seen->roads.items[i].length > 0)
            pace = fmax(pace, seen->roads.items[i].seconds / seen->roads.items[i].length);
    return pace * seen->distance;
}

double wf_longest_course(wf_judge *judge, double interval)
{
    const wf_tracker *last = &judge->last;
    const double slack = fmax(slowest_pace(judge, &judge->from, last->grounded ? &last->spot : NULL),
                              slowest_pace(judge, &judge->to, judge->to.stands.count ? judge->to.stands.spots : NULL));
    return judge->rules.untimed ? INFINITY : 1.03 * (fmax(last->bank, 0) + interval + 2 * slack) + 1e-6;
}

/* Whether a stretch that can be walked might be a link instead, and save more than rounding. */
static bool may_be_link(const wf_judge *judge, const wf_course *walk)
{
    return !judge->rules.declared_links && walk->seconds > judge->to.distance * walk->pace &&
           (judge->world->zones[judge->to.zone].chart->port_count > 0 || judge->profile.cast_count > 0);
}

/* A walk that keeps time needs no better excuse. Where it does not, it may overrate a road or a link. */
static bool settles_it(const wf_judge *judge, const wf_course *walk, double interval, const wf_tracker *next)
{
    if (judge->rules.untimed)
        return !judge->has_roads && !judge->via && !may_be_link(judge, walk);
    if (next->bank < 0 && judge->world->zones[judge->to.zone].chart->port_count > 0)
        return false; /* links too short to notice add up */
    if (next->bank >= judge->rules.seconds)
        return true;
    /* Lag may lengthen the interval, so a walk that fits it can still cost more than the link that was taken. */
    return !judge->has_roads && !judge->via && !may_be_link(judge, walk) &&
           walk->seconds <= interval + judge->to.distance * walk->pace;
}

static wf_status find_best_course(wf_judge *judge, wf_licence licence, double interval, wf_course *best)
{
    const wf_tracker *last = &judge->last;
    const double most = wf_longest_course(judge, interval);
    wf_status status = WF_OK;
    judge->tread.most_work = judge->tread.work + WF_WORK_A_STEP;
    if (best->seconds == INFINITY && last->grounded && last->zone == judge->to.zone)
        status = wf_walk_to_sample(judge, &last->spot, &judge->to, most, best);
    wf_tracker next;
    if (status == WF_OK && best->seconds < INFINITY && wf_pay_for_course(judge, best, interval, &next) <= 0 &&
        settles_it(judge, best, interval, &next))
        return WF_OK;
    const wf_course walk = *best;
    if (status == WF_OK)
        status = wf_find_course(judge, licence, most, best);
    /* A road may be the quicker and yet be forgiven less. */
    if (best->by_road && walk.seconds < INFINITY && wf_pay_for_course(judge, best, interval, &next) > 0 &&
        wf_pay_for_course(judge, &walk, interval, &next) <= 0)
        *best = walk;
    return status == WF_TOO_LARGE && !judge->rules.untimed ? wf_guess_better_course(judge, licence, best) : status;
}

/* Where a ramp leaves the floor, what was taken for a jump beside it may have been a walk up it. */
static bool may_have_climbed(wf_judge *judge, const wf_tracker *last, const wf_spot *other)
{
    const double longest = LONGEST_RAMP * judge->from.height * wf_pace_near(judge, last->zone, &last->spot, 0);
    wf_course walk;
    judge->tread.most_work = judge->tread.work + WF_WORK_A_STEP;
    return last->grounded && wf_gap(other->at, judge->from.at) < fabs(last->lift) &&
           wf_walk_between(judge, last->zone, &last->spot, other, longest, &walk) == WF_OK && walk.seconds < INFINITY;
}

/* Takes the step from there instead, if that is less early. */
static wf_status try_start(wf_judge *judge, wf_alibi start, double interval, wf_tracker *next, double *early)
{
    const wf_tracker kept = judge->last;
    wf_course course = WF_NO_COURSE;
    wf_assume_alibi(judge, &start);
    const wf_status status = find_best_course(judge, wf_licence_of(judge), interval, &course);
    wf_tracker other;
    const double own =
        status == WF_OK && course.seconds < INFINITY ? wf_pay_for_course(judge, &course, interval, &other) : INFINITY;
    if (own < *early) {
        *early = own;
        *next = other;
    }
    judge->last = kept;
    return status;
}

static wf_status try_other_starts(wf_judge *judge, double interval, wf_tracker *next, double *early)
{
    const wf_tracker *last = &judge->last;
    for (uint32_t i = 0; i < judge->alibis.count; i++)
        WF_TRY(try_start(judge, judge->alibis.items[i], interval, next, early));
    if (*early <= 0 || last->lift == 0 || judge->world->zones[last->zone].ground->grain > 0)
        return WF_OK;
    judge->from.at = wf_last_sighted(judge);
    wf_find_places(judge, NULL, &judge->from);
    for (uint32_t i = 0; i < judge->from.stands.count; i++)
        if (may_have_climbed(judge, last, &judge->from.stands.spots[i]))
            WF_TRY(try_start(judge, (wf_alibi){judge->from.stands.spots[i], last->bank}, interval, next, early));
    return WF_OK;
}

static wf_status convict(wf_judge *judge, const char *reason, const char *message)
{
    judge->verdict.reason = reason;
    wf_error_set(&judge->message, "%s", message);
    return WF_OK;
}

static bool may_have_way(wf_judge *judge)
{
    wf_course course = WF_NO_COURSE;
    judge->tread.most_work = judge->tread.work + WF_WORK_A_STEP;
    if (judge->last.grounded && judge->last.zone == judge->to.zone &&
        wf_walk_to_sample(judge, &judge->last.spot, &judge->to, INFINITY, &course) != WF_OK)
        return true;
    return course.seconds < INFINITY || wf_find_course(judge, WF_USABLE_LINKS, INFINITY, &course) != WF_OK ||
           course.seconds < INFINITY;
}

/* A step that fails only for what earlier ones took from the bank needs no link to explain it. */
static bool needs_withheld_link(wf_judge *judge, double interval, double early)
{
    if (!judge->via && early <= judge->rules.seconds - judge->last.bank)
        return false;
    wf_course course = WF_NO_COURSE;
    wf_tracker next;
    judge->tread.most_work = judge->tread.work + WF_WORK_A_STEP;
    return wf_find_course(judge, WF_ALL_LINKS, wf_longest_course(judge, interval), &course) == WF_OK && course.linked &&
           wf_pay_for_course(judge, &course, interval, &next) <= 0;
}

static wf_status find_reason(wf_judge *judge, double interval, double early)
{
    if (needs_withheld_link(judge, interval, early))
        return convict(judge, "link_not_allowed",
                       wf_licence_of(judge) == WF_NO_LINKS
                           ? "only a link explains the move, and none was declared"
                           : "only a link that the traveller may not use explains the move");
    if (judge->rules.untimed)
        return convict(judge, "no_way", "no straight walk, road or link leads here from the point before");
    if (early == INFINITY) {
        wf_course course;
        WF_TRY(wf_guess_course(judge, WF_USABLE_LINKS, &course));
        bool has_way = course.seconds < INFINITY;
        if (has_way && judge->profile.standing && judge->known < judge->verdict.revision) /* it heeded no block */
            has_way = may_have_way(judge);
        if (!has_way)
            return convict(judge, "no_way", "no way that is open to the traveller leads here from the sample before");
    }
    judge->verdict.reason = "too_fast";
    wf_error_set(&judge->message,
                 "the way here takes longer than the %.6g s since the sample before and the %.3g s of tolerance left",
                 interval, fmax(judge->last.bank, 0));
    return WF_OK;
}

static wf_status convict_off_floor(wf_judge *judge)
{
    judge->verdict.reason = "off_floor";
    wf_error_set(&judge->message, "zone %s has no floor for the traveller within %.6g of the sample",
                 wf_quote(judge->world->zones[judge->to.zone].def->name).text, judge->to.distance);
    return WF_OK;
}

static wf_status set_down_anywhere(wf_judge *judge, double interval, wf_tracker *next)
{
    wf_sighting *to = &judge->to;
    wf_find_places(judge, NULL, to);
    if (to->stands.count + to->roads.count == 0)
        return convict_off_floor(judge);
    wf_course course = {.end = {.at = to->stands.count ? to->at : to->roads.items[0].at}};
    for (uint32_t i = 0; i < to->stands.count; i++)
        if (!course.grounded || wf_gap(to->stands.spots[i].at, to->at) < wf_gap(course.end.at, to->at))
            course = (wf_course){.end = to->stands.spots[i], .grounded = true};
    wf_set_down(judge, &course, interval, next);
    return WF_OK;
}

static wf_status follow_step(wf_judge *judge, double interval, wf_tracker *next)
{
    const wf_tracker *last = &judge->last;
    wf_sighting *to = &judge->to;
    const bool walkable = last->grounded && last->zone == to->zone;
    wf_course course = WF_NO_COURSE;
    wf_stride stride;
    if (walkable && judge->world->zones[to->zone].ground->kind->tread) {
        course = wf_walk_straight(judge, &last->spot, to, &stride);
        if (course.seconds < INFINITY && wf_pay_for_course(judge, &course, interval, next) <= 0 &&
            settles_it(judge, &course, interval, next) && judge->alibis.count == 0 && !judge->via &&
            !wf_may_have_changed_storey(judge, next) && !(judge->has_roads && wf_comes_upon_road(judge)))
            return WF_OK;
    }
    wf_begin_sighting(judge, last->zone, last->at, &judge->from);
    wf_find_roadsides(judge, &judge->from);
    wf_find_places(judge, walkable ? &last->spot : NULL, to);
    if (to->stands.count + to->roads.count == 0 && course.seconds == INFINITY)
        return convict_off_floor(judge);
    WF_TRY(find_best_course(judge, wf_licence_of(judge), interval, &course));
    wf_prefer_nearer_walk(judge, interval, &course);
    wf_prefer_nearer_link(judge, interval, &course);
    double early = course.seconds < INFINITY ? wf_pay_for_course(judge, &course, interval, next) : INFINITY;
    if (early <= 0) {
        wf_note_possible_refuge(judge, interval, next);
        wf_note_possible_road(judge, interval, next);
    }
    WF_TRY(try_other_starts(judge, interval, next, &early));
    return early > 0 ? find_reason(judge, interval, early) : WF_OK;
}

static wf_status follow_step_by_refuge(wf_judge *judge, double interval, wf_tracker *next)
{
    WF_TRY(follow_step(judge, interval, next));
    judge->tread.most_work = judge->tread.work + WF_WORK_A_STEP;
    if (judge->verdict.reason || !wf_returns_too_late(judge, next))
        return WF_OK;
    judge->last.has_refuge = false;
    return follow_step(judge, interval, next);
}

static wf_status read_position(wf_judge *judge, const wf_position *position, wf_error *error)
{
    const wf_world *world = judge->world;
    wf_location location = {.zone = judge->last.zone};
    if (!position->name || position->axes == 0) {
        WF_TRY(wf_world_locate(world, position, WF_ZONE_SNAP, &location, error));
    } else {
        if (location.zone == WF_NONE || strcmp(world->zones[location.zone].def->name, position->name) != 0)
            WF_TRY(wf_world_find_zone(world, position->name, &location.zone, error));
        WF_TRY(wf_read_point(world->zones[location.zone].ground, position, &location.spot.at, error));
    }
    wf_begin_sighting(judge, location.zone, location.spot.at, &judge->to);
    if (position->axes == 2 && world->zones[location.zone].ground->axes == 3)
        judge->to.height = INFINITY;
    wf_survey_zone(judge, location.zone);
    return WF_OK;
}

static wf_status check_via(const wf_judge *judge, const char *via, wf_error *error)
{
    uint32_t link;
    for (size_t i = 0; via && i < judge->profile.cast_count; i++)
        if (strcmp(judge->profile.casts[i].name, via) == 0)
            return WF_OK;
    return via ? wf_find_name(&judge->world->link_names, "link", via, &link, error) : WF_OK;
}

wf_status wf_judge_sample(wf_judge *judge, const wf_sample *sample, const char **reason, wf_error *error)
{
    const wf_tracker *last = &judge->last;
    WF_TRY(read_position(judge, &sample->position, error));
    WF_TRY(check_via(judge, judge->via = sample->via, error));
    judge->known = sample->revision == WF_ANY_REVISION ? judge->rules.settled : sample->revision;
    /* The change of speed came at some time during the step. */
    const double speed = last->speed == WF_UNSET ? judge->own_speed : last->speed;
    judge->profile.speed = sample->speed > speed ? sample->speed : speed;
    const double time = judge->rules.untimed ? last->time : sample->time;
    const double interval = last->zone == WF_NONE ? 0 : time - last->time;
    const uint64_t work_before = judge->tread.work;
    judge->stumble.zone = WF_NONE;
    wf_tracker next;
    next.spot = last->spot; /* the rest is set by any step that passes, and is dear to copy */
    wf_status status;
    if (interval < 0)
        status = convict(judge, "bad_time", "its time is before that of the sample before");
    else if (last->zone == WF_NONE || sample->forced)
        status = set_down_anywhere(judge, interval, &next);
    else
        status = follow_step_by_refuge(judge, interval, &next);
    judge->starved |=
        wf_note_work(&judge->planner->lookout, WF_WORK_OF_A_NODE + judge->tread.work - work_before) != WF_OK;
    if (judge->starved || status == WF_NO_MEMORY)
        return wf_fail_memory(error);
    if (status == WF_TOO_LARGE || judge->tread.work > WORK_A_TRACK)
        return wf_fail(error, WF_TOO_LARGE,
                       "the track takes more searching than one call may do: send it in shorter parts");
    if (status != WF_OK)
        return wf_fail(error, WF_INTERNAL, "a search for the way between two samples failed");
    if (!(*reason = judge->verdict.reason)) {
        wf_renew_alibis(judge, interval, &next);
        wf_note_refuge(judge, next.spot.at, &next);
        judge->last = next;
        judge->last.time = time;
        judge->last.speed = sample->speed == WF_UNSET ? next.speed : sample->speed;
    }
    return WF_OK;
}
