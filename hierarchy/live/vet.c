#include "hierarchy/live/vet.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/text.h"
#include "hierarchy/live/tidy.h"

static const char *const subject_words[] = {"block", "clear or change of terrain", "closed link", "link", "instance"};

static wf_status fail_taken(const wf_change *change, wf_error *error)
{
    return wf_fail(error, WF_CONFLICT, "the name %s is in use by another %s", wf_quote(change->name).text,
                   subject_words[wf_subject_of(change->type)]);
}

static bool is_made(wf_amendment *amendment, const wf_change *change)
{
    return wf_amendment_find(amendment, wf_subject_of(change->type), change->name, WF_ROLE_MADE) != NULL;
}

static wf_status need_made(wf_amendment *amendment, const wf_change *change, wf_error *error)
{
    if (is_made(amendment, change))
        return WF_OK;
    const wf_subject subject = wf_subject_of(change->type);
    wf_suggester suggester;
    wf_suggest_begin(&suggester, change->name);
    wf_amendment_offer(amendment, subject, &suggester);
    return wf_fail(error, WF_UNKNOWN_NAME, "there is no %s %s%s", subject_words[subject], wf_quote(change->name).text,
                   wf_suggest_hint(&suggester).text);
}

static wf_status need(wf_amendment *amendment, wf_noun noun, const char *name, wf_meaning *meaning, wf_error *error)
{
    *meaning = wf_meaning_of(amendment, noun, name);
    return meaning->id != WF_NONE ? WF_OK : wf_fail_unknown(amendment, noun, name, error);
}

static bool link_exists(wf_amendment *amendment, const char *name)
{
    return wf_amendment_find(amendment, WF_SUBJECT_LINK, name, WF_ROLE_MADE) ||
           (wf_meaning_of(amendment, WF_NOUN_LINK, name).id != WF_NONE &&
            !wf_amendment_find(amendment, WF_SUBJECT_LINK, name, WF_ROLE_REMOVED));
}

static wf_status vet_shape(wf_amendment *amendment, wf_change *change, wf_error *error)
{
    wf_meaning zone;
    uint32_t terrain;
    WF_TRY(need(amendment, WF_NOUN_ZONE, change->outline->zone, &zone, error));
    const wf_ground_kind *kind = amendment->built->zones[zone.id].ground->kind;
    if (change->type == WF_CLEAR && kind->id != WF_KIND_GRID)
        return wf_fail(error, WF_BAD_REQUEST, "only a grid can be cleared, and zone %s is a %s",
                       wf_quote(change->outline->zone).text, kind->name);
    if (change->type == WF_SET_TERRAIN)
        WF_TRY(wf_find_name(&amendment->built->terrain_names, "terrain", change->terrain, &terrain, error));
    if (is_made(amendment, change))
        return fail_taken(change, error);
    wf_outline *outline = wf_arena_take(&amendment->arena, sizeof *outline);
    if (!outline)
        return wf_fail_memory(error);
    *outline = *change->outline;
    outline->low = fmin(fmax(outline->low, -WF_OPEN_HEIGHT), WF_OPEN_HEIGHT);
    outline->high = fmin(fmax(outline->high, -WF_OPEN_HEIGHT), WF_OPEN_HEIGHT);
    change->outline = outline;
    return WF_OK;
}

static bool clears_zone(const wf_ledger *ledger, const char *zone)
{
    for (size_t i = 0; i < ledger->entries.count; i++) {
        const wf_entry *entry = ledger->entries.items[i];
        if (entry && entry->change.type == WF_CLEAR && entry->change.outline && entry->change.outline->zone &&
            strcmp(entry->change.outline->zone, zone) == 0)
            return true;
    }
    return false;
}

static wf_status vet_end(wf_amendment *amendment, wf_position *end, wf_error *error)
{
    const wf_world *built = amendment->built;
    wf_meaning meaning;
    if (!end->name)
        return WF_OK;
    WF_TRY(need(amendment, end->axes == 0 ? WF_NOUN_PLACE : WF_NOUN_ZONE, end->name, &meaning, error));
    if (end->axes == 0) {
        const wf_site site = built->blueprint.places.items[meaning.id].site;
        *end = wf_zone_position(&built->zones[site.zone], site.at);
        end->name = wf_name_within(amendment, meaning.instance, end->name);
        return WF_OK;
    }
    const wf_position original = {built->zones[meaning.id].def->name, end->axes, end->at};
    wf_location location;
    const wf_status status = wf_world_locate(built, &original, WF_ZONE_SNAP, &location, error);
    /* A stored link may rest on a clear that came after it. */
    if (status == WF_OFF_MAP && (clears_zone(amendment->after, end->name) || clears_zone(amendment->before, end->name)))
        return WF_OK;
    return status;
}

static wf_status vet_not_in(wf_amendment *amendment, const char *list, wf_error *error)
{
    for (const char *at = list; *at; at += *at == ';') {
        const size_t length = strcspn(at, ";");
        const char *name = wf_arena_text(&amendment->arena, at, length);
        wf_meaning region;
        if (!name)
            return wf_fail_memory(error);
        if (wf_meaning_of(amendment, WF_NOUN_ZONE, name).id == WF_NONE)
            WF_TRY(need(amendment, WF_NOUN_REGION, name, &region, error));
        at += length;
    }
    return WF_OK;
}

static wf_status vet_link(wf_amendment *amendment, wf_change *link, wf_error *error)
{
    if (link_exists(amendment, link->name))
        return fail_taken(link, error);
    if (wf_change_puts_back(link))
        return wf_amendment_find(amendment, WF_SUBJECT_LINK, link->name, WF_ROLE_REMOVED)
                   ? WF_OK
                   : wf_fail(error, WF_BAD_REQUEST, "the link has no ends, and none of its name has been removed");
    WF_TRY(vet_end(amendment, &link->from, error));
    WF_TRY(vet_end(amendment, &link->to, error));
    return vet_not_in(amendment, link->not_in, error);
}

static wf_status vet_template(wf_amendment *amendment, const wf_change *instance, const char *name, wf_names *seen,
                              wf_error *error)
{
    wf_meaning zone;
    WF_TRY(need(amendment, WF_NOUN_ZONE, name, &zone, error));
    if (zone.instance)
        return wf_fail(error, WF_BAD_REQUEST, "zone %s is itself a copy, and cannot be copied", wf_quote(name).text);
    if (wf_names_find(seen, name) != WF_NONE)
        return wf_fail(error, WF_BAD_REQUEST, "zone %s is listed twice", wf_quote(name).text);
    const char *copy = wf_name_within(amendment, &(wf_entry){.change = *instance}, name);
    if (wf_names_find(&amendment->built->zone_names, copy) != WF_NONE)
        return wf_fail(error, WF_CONFLICT, "the world has a zone %s of its own", wf_quote(copy).text);
    return wf_names_add(seen, name, zone.id) ? WF_OK : wf_fail_memory(error);
}

static wf_status vet_instance(wf_amendment *amendment, const wf_change *instance, wf_error *error)
{
    wf_names seen = {0};
    wf_status status = is_made(amendment, instance) ? fail_taken(instance, error) : WF_OK;
    for (size_t i = 0; status == WF_OK && i < instance->zones.count; i++)
        status = vet_template(amendment, instance, instance->zones.items[i], &seen, error);
    wf_names_free(&seen);
    return status;
}

wf_status wf_change_vet(wf_amendment *amendment, const wf_change *given, wf_change *vetted, wf_error *error)
{
    WF_TRY(wf_change_tidy(given, &amendment->arena, vetted, error));
    switch (vetted->type) {
    case WF_BLOCK:
    case WF_CLEAR:
    case WF_SET_TERRAIN:
        return vet_shape(amendment, vetted, error);
    case WF_ADD_LINK:
        return vet_link(amendment, vetted, error);
    case WF_ADD_INSTANCE:
        return vet_instance(amendment, vetted, error);
    case WF_CLOSE_LINK:
    case WF_OPEN_LINK:
    case WF_REMOVE_LINK:
        return link_exists(amendment, vetted->name) ? WF_OK
                                                    : wf_fail_unknown(amendment, WF_NOUN_LINK, vetted->name, error);
    default:
        return need_made(amendment, vetted, error);
    }
}
