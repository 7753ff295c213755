/* Taking back one carved block spoils the whole sibling. So what has a lifetime is never chosen, and a chosen one that
 * soon goes, as a door does, makes all wait for twice as long as it stood. */
#include "hierarchy/live/ripening.h"

#include <math.h>

#include "core/error.h"
#include "hierarchy/live/ledger.h"
#include "hierarchy/world/outline.h"

#define LONGEST_FICKLE_AGE 60.0 /* one that stood for longer was worth carving */
#define PATIENCE_HALF_LIFE 600.0

static double ripe_age(const wf_ripening *ripening, double now)
{
    return fmax(WF_LEAST_RIPE_AGE, ripening->patience * exp2(fmin(0, ripening->raised - now) / PATIENCE_HALF_LIFE));
}

static void note_loss(wf_ripening *ripening, const wf_sighting *lost, double edited)
{
    const double age = edited - lost->since;
    if (lost->chosen && age < LONGEST_FICKLE_AGE) {
        ripening->patience = fmax(ripe_age(ripening, edited), 2 * age);
        ripening->raised = edited;
    }
}

/* The names of the blocks, and of the links, whose lifetimes are running. */
static bool list_mortal(const wf_entries *entries, wf_names *mortal)
{
    for (size_t i = 0; i < entries->count; i++) {
        const wf_change *change = &entries->items[i]->change;
        wf_names *names = &mortal[change->type == WF_OPEN_LINK];
        if ((change->type == WF_UNBLOCK || change->type == WF_OPEN_LINK) &&
            wf_names_find(names, change->name) == WF_NONE && !wf_names_add(names, change->name, 0))
            return false;
    }
    return true;
}

static wf_status list_candidates(const wf_world *snapshot, const wf_make_options *options, wf_cuts *cuts)
{
    const wf_entries *entries = &snapshot->ledger->entries;
    wf_names mortal[2] = {{0}};
    bool fits = list_mortal(entries, mortal);
    for (size_t i = 0; fits && i < entries->count; i++) {
        const wf_change *change = &entries->items[i]->change;
        const bool closes = change->type == WF_CLOSE_LINK;
        if (entries->items[i]->due != 0 || (!closes && change->type != WF_BLOCK) ||
            wf_names_find(&mortal[closes], change->name) != WF_NONE)
            continue;
        wf_cut cut = {.serial = entries->items[i]->serial, .zone = WF_NONE};
        if (closes) {
            cut.link = wf_names_find(&snapshot->link_names, change->name);
        } else {
            cut.zone = wf_names_find(&snapshot->zone_names, change->outline->zone);
            cut.shape = wf_outline_shape(change->outline);
        }
        if (closes || wf_is_worth_carving(&snapshot->zones[cut.zone], options))
            fits = wf_array_push(cuts, cut);
    }
    wf_names_free(&mortal[0]);
    wf_names_free(&mortal[1]);
    return fits ? WF_OK : WF_NO_MEMORY;
}

/* Leaves one sighting for each candidate. */
static wf_status update_sightings(wf_ripening *ripening, const wf_cuts *candidates, double edited)
{
    const wf_sightings now = {wf_allocate(wf_sighting, candidates->count), candidates->count, candidates->count};
    if (!now.items)
        return WF_NO_MEMORY;
    for (size_t i = 0; i < now.count; i++)
        now.items[i] = (wf_sighting){candidates->items[i].serial, edited, false};
    for (size_t i = 0, at = 0; i < ripening->seen.count; i++) {
        const wf_sighting *old = &ripening->seen.items[i];
        while (at < now.count && now.items[at].serial < old->serial)
            at++;
        if (at < now.count && now.items[at].serial == old->serial)
            now.items[at] = *old;
        else
            note_loss(ripening, old, edited);
    }
    wf_array_free(&ripening->seen);
    ripening->seen = now;
    return WF_OK;
}

/* The zones with the oldest blocks take the places. */
static bool admit_zone(uint32_t *zones, size_t *count, uint32_t zone)
{
    for (size_t i = 0; i < *count; i++)
        if (zones[i] == zone)
            return true;
    if (*count == WF_MOST_CARVED_ZONES)
        return false;
    zones[(*count)++] = zone;
    return true;
}

static bool lacks_any(const wf_world *carved, const wf_cuts *cuts)
{
    size_t count = 0, found = 0;
    const uint64_t *serials = carved ? wf_carved_serials(carved, &count) : NULL;
    for (size_t i = 0; i < count && found < cuts->count; i++)
        found += serials[i] == cuts->items[found].serial;
    return found < cuts->count;
}

wf_status wf_ripen(wf_ripening *ripening, const wf_world *snapshot, double edited, double now,
                   const wf_make_options *options, wf_harvest *harvest)
{
    wf_cuts *cuts = &harvest->cuts;
    *harvest = (wf_harvest){.next = INFINITY};
    WF_TRY(list_candidates(snapshot, options, cuts));
    WF_TRY(update_sightings(ripening, cuts, edited));
    const double age = ripe_age(ripening, now);
    uint32_t zones[WF_MOST_CARVED_ZONES];
    size_t zone_count = 0, kept = 0;
    for (size_t i = 0; i < cuts->count; i++) {
        wf_sighting *own = &ripening->seen.items[i];
        const bool ripe = own->since + age <= now;
        own->chosen = ripe && (cuts->items[i].zone == WF_NONE || admit_zone(zones, &zone_count, cuts->items[i].zone));
        harvest->next = ripe ? harvest->next : fmin(harvest->next, own->since + age);
        if (own->chosen)
            cuts->items[kept++] = cuts->items[i];
    }
    for (size_t i = 0; zone_count == 0 && i < cuts->count; i++)
        ripening->seen.items[i].chosen = false;
    cuts->count = zone_count > 0 ? kept : 0;
    harvest->is_new = lacks_any(snapshot->carved, cuts);
    return WF_OK;
}
