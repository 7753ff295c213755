/* Turns encounters into reasons. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/text.h"
#include "hierarchy/plan/explain/inquiry.h"

void wf_say(wf_inquiry *inquiry, const char *format, ...)
{
    char piece[2 * WF_MAX_NAME_BYTES + 256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(piece, sizeof piece, format, arguments); // NOLINT(clang-analyzer-valist.Uninitialized)
    va_end(arguments);
    inquiry->out_of_room |= *piece && !wf_bytes_append(&inquiry->text, piece, strlen(piece));
}

/* A copy, since an own cast's texts are the caller's. */
static const char *keep(wf_inquiry *inquiry, const char *text)
{
    const char *kept = text ? wf_arena_text(&inquiry->arena, text, strlen(text)) : "";
    inquiry->out_of_room |= !kept;
    return kept;
}

wf_status wf_give_reason(wf_inquiry *inquiry, wf_reason reason)
{
    char *message = wf_arena_text(&inquiry->arena, (const char *)inquiry->text.items, inquiry->text.count);
    inquiry->text.count = 0;
    if (!message)
        return WF_NO_MEMORY;
    wf_text_mend(message);
    reason.message = message;
    const char **texts[] = {&reason.link, &reason.region, &reason.zone, &reason.kind, &reason.condition, &reason.block};
    for (size_t i = 0; i < WF_COUNT_OF(texts); i++)
        *texts[i] = keep(inquiry, *texts[i]);
    return !inquiry->out_of_room && wf_array_push(&inquiry->reasons.list, reason) ? WF_OK : WF_NO_MEMORY;
}

static void say_subject(wf_inquiry *inquiry, const wf_encounter *encounter)
{
    const wf_world *world = inquiry->world;
    if (encounter->link == WF_NONE) {
        wf_say(inquiry, "entering %s", world->regions.items[encounter->region].name);
        return;
    }
    wf_say(inquiry, "%s", wf_link_name(inquiry, encounter->link));
    const wf_link_def *def =
        wf_own_cast_of(inquiry, encounter->link) ? NULL : &world->blueprint.links.items[encounter->link];
    if (def && def->hub && *def->hub)
        wf_say(inquiry, " (%s hub %s)",
               def->both_ways            ? "a stop of"
               : def->to.zone == WF_NONE ? "an entrance to"
                                         : "an exit from",
               def->hub);
}

/* One reason stands for every link on the way that has the same hurdle. */
static void say_others(wf_inquiry *inquiry, const wf_encounter *chosen)
{
    uint32_t others[3];
    size_t count = 0;
    for (size_t i = 0; i < inquiry->encounters.count && count < WF_COUNT_OF(others); i++) {
        const wf_encounter *other = &inquiry->encounters.items[i];
        if (other->hurdle == chosen->hurdle && other->link != chosen->link && other->link != WF_NONE &&
            !wf_is_among((wf_hurdles){others, count}, other->link))
            others[count++] = other->link;
    }
    if (count > 0)
        wf_say(inquiry, "; the same goes for %s", wf_link_name(inquiry, others[0]));
    if (count > 1)
        wf_say(inquiry, count == 2 ? " and %s" : ", %s and more", wf_link_name(inquiry, others[1]));
}

static const char *condition_text(const wf_world *world, const wf_encounter *encounter)
{
    return encounter->link != WF_NONE ? world->blueprint.links.items[encounter->link].condition
                                      : world->regions.items[encounter->region].condition_text;
}

static void word_condition(wf_inquiry *inquiry, const wf_encounter *encounter, const double *witness, wf_reason *reason)
{
    reason->cause = "requires";
    reason->condition = condition_text(inquiry->world, encounter);
    say_subject(inquiry, encounter);
    wf_say(inquiry, " needs ");
    wf_say_needs(inquiry, wf_number_of(encounter->hurdle), witness);
    say_others(inquiry, encounter);
}

static void word_wish(wf_inquiry *inquiry, const wf_encounter *encounter, wf_reason *reason)
{
    const wf_hurdle_type type = wf_type_of(encounter->hurdle);
    if (reason->link)
        say_subject(inquiry, encounter);
    if (type == WF_HURDLE_KIND || type == WF_HURDLE_ONLY_KINDS) {
        reason->cause = type == WF_HURDLE_KIND ? "avoid_kind" : "only_kinds";
        wf_say(inquiry, " is of kind %s, which %s", reason->kind,
               type == WF_HURDLE_KIND ? "the traveller avoids" : "is not among the traveller's only_kinds");
        say_others(inquiry, encounter);
    } else if (type == WF_HURDLE_LINK) {
        reason->cause = "avoid_link";
        wf_say(inquiry, " is a link that the traveller avoids");
    } else if (type == WF_HURDLE_ZONE) {
        reason->cause = "avoid_zone";
        reason->zone = inquiry->world->zones[wf_number_of(encounter->hurdle)].def->name;
        wf_say(inquiry, " has an end in zone %s, which the traveller avoids", reason->zone);
    } else {
        reason->cause = "avoid_region";
        reason->region = inquiry->world->regions.items[wf_number_of(encounter->hurdle)].name;
        wf_say(inquiry, "%s region %s, which the traveller avoids", reason->link ? " has an end in" : "the way crosses",
               reason->region);
    }
}

static void word_one_way(wf_inquiry *inquiry, const wf_encounter *encounter, wf_reason *reason)
{
    const wf_blueprint *blueprint = &inquiry->world->blueprint;
    const uint32_t number = wf_number_of(encounter->hurdle);
    reason->cause = "one_way";
    if (wf_type_of(encounter->hurdle) == WF_HURDLE_ONE_WAY_ROAD) {
        wf_say(inquiry, "the road from %s to %s is one-way, and would have to run backwards",
               blueprint->waypoints.items[blueprint->roads.items[number].from].name,
               blueprint->waypoints.items[blueprint->roads.items[number].to].name);
        return;
    }
    const wf_link_def *def = &blueprint->links.items[number];
    say_subject(inquiry, encounter);
    if (def->from.zone == WF_NONE || def->to.zone == WF_NONE) {
        wf_say(inquiry, " is one-way, and would have to be an %s too", def->to.zone == WF_NONE ? "exit" : "entrance");
        return;
    }
    wf_say(inquiry, " is one-way, and would have to run backwards");
    if (def->from.zone != def->to.zone)
        wf_say(inquiry, ", from %s to %s", blueprint->zones.items[def->to.zone].name,
               blueprint->zones.items[def->from.zone].name);
}

static wf_status give_encounter(wf_inquiry *inquiry, const wf_encounter *encounter, const double *witness)
{
    const wf_world *world = inquiry->world;
    const wf_hurdle_type type = wf_type_of(encounter->hurdle);
    wf_reason reason = {.region = encounter->region == WF_NONE ? NULL : world->regions.items[encounter->region].name,
                        .zone = encounter->zone == WF_NONE ? NULL : world->zones[encounter->zone].def->name};
    if (encounter->link != WF_NONE) {
        reason.link = wf_link_name(inquiry, encounter->link);
        reason.kind = wf_link_kind(inquiry, encounter->link);
    }
    if (type == WF_HURDLE_CONDITION) {
        word_condition(inquiry, encounter, witness, &reason);
    } else if (type <= WF_HURDLE_REGION) {
        word_wish(inquiry, encounter, &reason);
    } else if (type == WF_HURDLE_OBSTACLE) {
        reason.cause = "obstacle";
        wf_say(inquiry, "obstacles[%u] is in the way in %s", wf_number_of(encounter->hurdle), reason.zone);
    } else if (type == WF_HURDLE_EDIT) {
        wf_word_edit(inquiry, encounter, &reason);
    } else if (type == WF_HURDLE_TRIGGER) {
        reason.cause = "trigger";
        wf_say(inquiry, "the way through %s cannot get past %s without setting off its trigger", reason.zone,
               reason.link);
    } else if (type == WF_HURDLE_NOT_IN) {
        reason.cause = "not_in";
        wf_say(inquiry, "%s cannot be cast in %s, and no way leads out to where it can", reason.link,
               reason.region ? reason.region : reason.zone);
    } else {
        word_one_way(inquiry, encounter, &reason);
    }
    return wf_give_reason(inquiry, reason);
}

/* Of those with one hurdle it is the first, unless that is only grazed and a later one is not. */
static bool speaks_for_hurdle(const wf_inquiry *inquiry, size_t index)
{
    const wf_encounter *all = inquiry->encounters.items;
    for (size_t i = 0; i < inquiry->encounters.count; i++)
        if (all[i].hurdle == all[index].hurdle && (all[i].grazed == all[index].grazed ? i < index : all[index].grazed))
            return false;
    return true;
}

wf_status wf_give_encounters(wf_inquiry *inquiry, const wf_remedy *remedy)
{
    for (size_t i = 0; i < inquiry->encounters.count; i++) {
        const wf_encounter *encounter = &inquiry->encounters.items[i];
        if (!encounter->met && (!remedy || wf_is_among(remedy->supposition.gone, encounter->hurdle)) &&
            speaks_for_hurdle(inquiry, i))
            WF_TRY(give_encounter(inquiry, encounter, remedy ? remedy->supposition.values : NULL));
    }
    return WF_OK;
}

/* A condition that is met now, and reads an attribute that the remedy would change. */
static bool is_at_risk(const wf_inquiry *inquiry, const wf_encounter *encounter, wf_hurdles gone)
{
    for (size_t i = 0; encounter->met && i < gone.count; i++)
        if (wf_type_of(gone.items[i]) == WF_HURDLE_CONDITION &&
            wf_conditions_overlap(&inquiry->world->conditions, wf_number_of(gone.items[i]),
                                  wf_number_of(encounter->hurdle)))
            return true;
    return false;
}

wf_status wf_give_conflict(wf_inquiry *inquiry, const wf_remedy *remedy)
{
    wf_say(inquiry, "no attributes were found that meet all the conditions on this way at once");
    for (size_t i = 0; i < inquiry->encounters.count; i++) {
        const wf_encounter *encounter = &inquiry->encounters.items[i];
        if (!is_at_risk(inquiry, encounter, remedy->supposition.gone) || !speaks_for_hurdle(inquiry, i))
            continue;
        wf_say(inquiry, "; ");
        say_subject(inquiry, encounter);
        wf_say(inquiry, " needs %s", condition_text(inquiry->world, encounter));
    }
    return wf_give_reason(inquiry, (wf_reason){.cause = "conflict"});
}
