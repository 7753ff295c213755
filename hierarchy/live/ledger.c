#include "hierarchy/live/ledger.h"

#include <string.h>

static size_t text_size(const char *text)
{
    return text ? strlen(text) + 1 : 0;
}

static void *copy_to(char **room, const void *bytes, size_t size)
{
    if (size == 0)
        return NULL;
    void *copy = memcpy(*room, bytes, size);
    *room += size;
    return copy;
}

/* One allocation holds it all, the most strictly aligned parts first. */
wf_entry *wf_entry_make(const wf_change *change, uint64_t serial, uint64_t revision, double due)
{
    wf_change own = *change;
    wf_outline outline = change->outline ? *change->outline : (wf_outline){0};
    const char **const texts[] = {&own.name, &own.terrain,   &own.from.name, &own.to.name, &own.kind,
                                  &own.data, &own.condition, &own.hub,       &own.not_in,  &outline.zone};
    const size_t outline_size = change->outline ? sizeof outline : 0;
    const size_t corners_size = outline.corners ? 2 * outline.corner_count * sizeof(double) : 0;
    const size_t zone_count = own.zones.items ? own.zones.count : 0;
    size_t size = sizeof(wf_entry) + outline_size + corners_size + zone_count * sizeof(char *);
    for (size_t i = 0; i < WF_COUNT_OF(texts); i++)
        size += text_size(*texts[i]);
    for (size_t i = 0; i < zone_count; i++)
        size += text_size(own.zones.items[i]);
    wf_entry *entry = malloc(size);
    if (!entry)
        return NULL;
    char *room = (char *)(entry + 1);
    wf_outline *own_outline = copy_to(&room, &outline, outline_size);
    outline.corners = copy_to(&room, outline.corners, corners_size);
    const char **zones = (const char **)copy_to(&room, (const void *)own.zones.items, zone_count * sizeof(char *));
    for (size_t i = 0; i < zone_count; i++)
        zones[i] = copy_to(&room, zones[i], text_size(zones[i]));
    for (size_t i = 0; i < WF_COUNT_OF(texts); i++)
        *texts[i] = copy_to(&room, *texts[i], text_size(*texts[i]));
    if (own_outline)
        *own_outline = outline;
    own.outline = own_outline;
    own.zones = (wf_name_list){zones, zone_count};
    *entry = (wf_entry){own, serial, revision, due, 0, 1};
    return entry;
}

wf_entry *wf_entry_hold(wf_entry *entry)
{
    atomic_fetch_add_explicit(&entry->holders, 1, memory_order_relaxed);
    return entry;
}

void wf_entry_release(wf_entry *entry)
{
    if (entry && atomic_fetch_sub_explicit(&entry->holders, 1, memory_order_acq_rel) == 1)
        free(entry);
}

void wf_entries_release(wf_entries *entries)
{
    for (size_t i = 0; i < entries->count; i++)
        wf_entry_release(entries->items[i]);
    wf_array_free(entries);
}

wf_ledger *wf_ledger_make(void)
{
    wf_ledger *ledger = malloc(sizeof *ledger);
    if (ledger)
        *ledger = (wf_ledger){.next_serial = 1, .holders = 1};
    return ledger;
}

bool wf_ledger_append(wf_ledger *ledger, wf_entry *entry)
{
    if (!entry || !wf_array_push(&ledger->entries, entry)) {
        wf_entry_release(entry);
        return false;
    }
    if (ledger->next_serial <= entry->serial)
        ledger->next_serial = entry->serial + 1;
    return true;
}

wf_ledger *wf_ledger_hold(wf_ledger *ledger)
{
    atomic_fetch_add_explicit(&ledger->holders, 1, memory_order_relaxed);
    return ledger;
}

void wf_ledger_release(wf_ledger *ledger)
{
    if (!ledger || atomic_fetch_sub_explicit(&ledger->holders, 1, memory_order_acq_rel) > 1)
        return;
    wf_entries_release(&ledger->entries);
    free(ledger);
}
