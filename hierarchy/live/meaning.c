/* Looks names up without remaking the world, so that each change of an edit can build on the last at no cost. */
#include <stdio.h>
#include <string.h>

#include "core/error.h"
#include "core/text.h"
#include "hierarchy/live/amendment.h"

static const wf_names *names_of(const wf_world *built, wf_noun noun)
{
    const wf_names *const names[] = {&built->zone_names, &built->place_names, &built->region_names, &built->link_names};
    return names[noun];
}

static bool copies_zone(const wf_world *built, const wf_entry *instance, uint32_t zone)
{
    for (size_t i = 0; zone != WF_NONE && i < instance->change.zones.count; i++)
        if (strcmp(instance->change.zones.items[i], built->zones[zone].def->name) == 0)
            return true;
    return false;
}

static bool begins_inside(const wf_world *built, const wf_entry *instance, const wf_link_def *link)
{
    return copies_zone(built, instance, link->from.zone) ||
           (link->both_ways && copies_zone(built, instance, link->to.zone));
}

/* Foretells what remake_instances.c will copy. A hub that can be entered from inside is copied with all of its exits.
 */
static bool copies_link(const wf_world *built, const wf_entry *instance, uint32_t id)
{
    const wf_link_def *links = built->blueprint.links.items;
    if (begins_inside(built, instance, &links[id]))
        return true;
    const bool is_exit = links[id].hub && *links[id].hub && (links[id].both_ways || links[id].from.zone == WF_NONE);
    for (size_t i = 0; is_exit && i < built->blueprint.links.count; i++)
        if (built->links[i].junction == built->links[id].junction && begins_inside(built, instance, &links[i]))
            return true;
    return false;
}

static bool copies(const wf_world *built, const wf_entry *instance, wf_noun noun, uint32_t id)
{
    if (noun == WF_NOUN_ZONE || noun == WF_NOUN_PLACE)
        return copies_zone(built, instance, noun == WF_NOUN_ZONE ? id : built->places[id].zone);
    if (noun == WF_NOUN_LINK)
        return copies_link(built, instance, id);
    for (size_t i = 0; i < built->blueprint.regions.count; i++)
        if (built->patches[i].region == id && copies_zone(built, instance, built->patches[i].zone))
            return true;
    return false;
}

/* The instance that a name begins with, if any. */
static const wf_entry *instance_before(wf_amendment *amendment, const char *name)
{
    char prefix[WF_MAX_NAME_BYTES + 1];
    const size_t length = strcspn(name, "/");
    if (!name[length] || length >= sizeof prefix)
        return NULL;
    memcpy(prefix, name, length);
    prefix[length] = '\0';
    return wf_amendment_find(amendment, WF_SUBJECT_INSTANCE, prefix, WF_ROLE_MADE);
}

wf_meaning wf_meaning_of(wf_amendment *amendment, wf_noun noun, const char *name)
{
    const wf_names *names = names_of(amendment->built, noun);
    const wf_meaning original = {wf_names_find(names, name), NULL};
    const wf_entry *instance = original.id == WF_NONE ? instance_before(amendment, name) : NULL;
    if (!instance)
        return original;
    const uint32_t id = wf_names_find(names, strchr(name, '/') + 1);
    return id != WF_NONE && copies(amendment->built, instance, noun, id) ? (wf_meaning){id, instance} : original;
}

const char *wf_name_within(wf_amendment *amendment, const wf_entry *instance, const char *name)
{
    if (!instance)
        return name;
    const size_t size = strlen(instance->change.name) + strlen(name) + 2;
    char *joined = wf_arena_take(&amendment->arena, size);
    if (joined)
        (void)snprintf(joined, size, "%s/%s", instance->change.name, name);
    amendment->out_of_memory |= !joined;
    return joined ? joined : name;
}

/* The original that is nearest to what follows the instance's name, if the instance has a copy of it. */
static void offer_copy(wf_amendment *amendment, wf_noun noun, const char *name, wf_suggester *suggester)
{
    const wf_entry *instance = instance_before(amendment, name);
    if (!instance)
        return;
    wf_suggester within;
    wf_suggest_begin(&within, strchr(name, '/') + 1);
    if (noun != WF_NOUN_ZONE)
        wf_names_offer(names_of(amendment->built, noun), &within);
    for (size_t i = 0; noun == WF_NOUN_ZONE && i < instance->change.zones.count; i++)
        wf_suggest_offer(&within, instance->change.zones.items[i]);
    const char *copy = within.best ? wf_name_within(amendment, instance, within.best) : NULL;
    if (copy && wf_meaning_of(amendment, noun, copy).id != WF_NONE)
        wf_suggest_offer(suggester, copy);
}

wf_status wf_fail_unknown(wf_amendment *amendment, wf_noun noun, const char *name, wf_error *error)
{
    static const char *const words[] = {"zone", "place", "region or zone", "link"};
    if (noun == WF_NOUN_PLACE && wf_meaning_of(amendment, WF_NOUN_ZONE, name).id != WF_NONE)
        return wf_fail(error, WF_UNKNOWN_NAME, "%s is a zone, not a place: give a point in it", wf_quote(name).text);
    if (noun == WF_NOUN_LINK && wf_amendment_find(amendment, WF_SUBJECT_LINK, name, WF_ROLE_REMOVED))
        return wf_fail(error, WF_UNKNOWN_NAME, "link %s has been removed", wf_quote(name).text);
    wf_suggester suggester;
    wf_suggest_begin(&suggester, name);
    offer_copy(amendment, noun, name, &suggester);
    wf_names_offer(names_of(amendment->built, noun), &suggester);
    if (noun == WF_NOUN_LINK)
        wf_amendment_offer(amendment, WF_SUBJECT_LINK, &suggester);
    if (noun == WF_NOUN_REGION)
        wf_names_offer(&amendment->built->zone_names, &suggester);
    return wf_fail(error, WF_UNKNOWN_NAME, "there is no %s %s%s", words[noun], wf_quote(name).text,
                   wf_suggest_hint(&suggester).text);
}
