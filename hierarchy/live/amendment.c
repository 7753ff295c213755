#include "hierarchy/live/amendment.h"

#include "core/error.h"

wf_subject wf_subject_of(wf_change_type type)
{
    static const wf_subject subjects[] = {
        [WF_BLOCK] = WF_SUBJECT_BLOCK,
        [WF_UNBLOCK] = WF_SUBJECT_BLOCK,
        [WF_CLEAR] = WF_SUBJECT_REWORK,
        [WF_SET_TERRAIN] = WF_SUBJECT_REWORK,
        [WF_RESTORE] = WF_SUBJECT_REWORK,
        [WF_CLOSE_LINK] = WF_SUBJECT_CLOSURE,
        [WF_OPEN_LINK] = WF_SUBJECT_CLOSURE,
        [WF_ADD_LINK] = WF_SUBJECT_LINK,
        [WF_REMOVE_LINK] = WF_SUBJECT_LINK,
        [WF_ADD_INSTANCE] = WF_SUBJECT_INSTANCE,
        [WF_REMOVE_INSTANCE] = WF_SUBJECT_INSTANCE,
    };
    return subjects[type];
}

static wf_role role_of(const wf_entry *entry)
{
    return entry->due != 0 ? WF_ROLE_DUE : entry->change.type == WF_REMOVE_LINK ? WF_ROLE_REMOVED : WF_ROLE_MADE;
}

bool wf_amendment_begin(wf_amendment *amendment, const wf_world *built, const wf_ledger *before, bool keep_entries)
{
    wf_ledger *after = wf_ledger_make();
    *amendment = (wf_amendment){.built = built, .before = before, .after = after};
    if (!after || !wf_array_reserve(&after->entries, before->entries.count + 2))
        return false;
    after->revision = before->revision + 1;
    after->next_serial = before->next_serial;
    after->remade = before->remade;
    after->narrowed = before->narrowed;
    after->widened = before->widened;
    for (size_t i = 0; keep_entries && i < before->entries.count; i++)
        after->entries.items[after->entries.count++] = wf_entry_hold(before->entries.items[i]);
    return true;
}

wf_status wf_amendment_finish(wf_amendment *amendment, wf_ledger **after, wf_error *error)
{
    wf_entries *entries = &amendment->after->entries;
    size_t kept = 0;
    for (size_t i = 0; i < entries->count; i++)
        if (entries->items[i])
            entries->items[kept++] = entries->items[i];
    entries->count = kept;
    if (amendment->out_of_memory)
        return wf_fail_memory(error);
    if (kept > WF_MAX_ENTRIES && kept > amendment->before->entries.count)
        return wf_fail(error, WF_TOO_LARGE, "at most %d changes and lifetimes may be in force at once", WF_MAX_ENTRIES);
    *after = wf_ledger_hold(amendment->after);
    return WF_OK;
}

void wf_amendment_end(wf_amendment *amendment)
{
    wf_ledger_release(amendment->after);
    wf_entries_release(&amendment->dropped);
    for (int subject = 0; subject < WF_SUBJECT_COUNT; subject++)
        wf_names_free(&amendment->names[subject]);
    wf_array_free(&amendment->things);
    for (size_t i = 0; amendment->mentions && i < WF_MENTION_GROUPS; i++)
        wf_array_free(&amendment->mentions[i]);
    free(amendment->mentions);
    wf_arena_free(&amendment->arena);
}

static void list_entry(wf_amendment *amendment, size_t number)
{
    const wf_entry *entry = amendment->after->entries.items[number];
    wf_names *names = &amendment->names[wf_subject_of(entry->change.type)];
    uint32_t thing = wf_names_find(names, entry->change.name);
    if (thing == WF_NONE) {
        thing = (uint32_t)amendment->things.count;
        if (!wf_array_push(&amendment->things, (wf_thing){{WF_NONE, WF_NONE, WF_NONE}}) ||
            !wf_names_add(names, entry->change.name, thing)) {
            amendment->out_of_memory = true;
            return;
        }
    }
    amendment->things.items[thing].entries[role_of(entry)] = (uint32_t)number;
}

static wf_entry **slot_of(wf_amendment *amendment, wf_subject subject, const char *name, wf_role role)
{
    const wf_entries *entries = &amendment->after->entries;
    for (size_t i = 0; !amendment->listed[subject] && i < entries->count; i++)
        if (entries->items[i] && wf_subject_of(entries->items[i]->change.type) == subject)
            list_entry(amendment, i);
    amendment->listed[subject] = true;
    const uint32_t thing = wf_names_find(&amendment->names[subject], name);
    const uint32_t number = thing == WF_NONE ? WF_NONE : amendment->things.items[thing].entries[role];
    return number == WF_NONE || !entries->items[number] ? NULL : &entries->items[number];
}

const wf_entry *wf_amendment_find(wf_amendment *amendment, wf_subject subject, const char *name, wf_role role)
{
    wf_entry **slot = slot_of(amendment, subject, name, role);
    return slot ? *slot : NULL;
}

/* Where an entry may work either way, as new terrain or a trigger does, it counts as both. */
static void note_effect(wf_ledger *ledger, const wf_entry *entry, bool put)
{
    const wf_change_type type = entry->change.type;
    const bool shuts = type == WF_BLOCK || type == WF_CLOSE_LINK;
    const bool adds = type == WF_ADD_INSTANCE || (type == WF_ADD_LINK && entry->change.trigger < 0);
    if (entry->due != 0)
        return;
    if (!shuts)
        ledger->remade = ledger->revision;
    if (!(put ? adds : shuts))
        ledger->narrowed = ledger->revision;
    /* No way leads into an instance until a link is added. */
    if (!(put ? shuts : adds) && type != WF_ADD_INSTANCE)
        ledger->widened = ledger->revision;
}

const wf_entry *wf_amendment_drop(wf_amendment *amendment, wf_subject subject, const char *name, wf_role role)
{
    wf_entry **slot = slot_of(amendment, subject, name, role), *entry = slot ? *slot : NULL;
    if (!entry)
        return NULL;
    note_effect(amendment->after, entry, false);
    if (wf_array_push(&amendment->dropped, entry))
        *slot = NULL;
    else
        amendment->out_of_memory = true;
    return entry;
}

void wf_amendment_put(wf_amendment *amendment, wf_entry *entry)
{
    if (entry)
        wf_amendment_drop(amendment, wf_subject_of(entry->change.type), entry->change.name, role_of(entry));
    if (!entry || !wf_ledger_append(amendment->after, entry)) {
        amendment->out_of_memory = true;
        return;
    }
    note_effect(amendment->after, entry, true);
    list_entry(amendment, amendment->after->entries.count - 1);
}

void wf_amendment_offer(const wf_amendment *amendment, wf_subject subject, wf_suggester *suggester)
{
    for (size_t i = 0; i < amendment->after->entries.count; i++) {
        const wf_entry *entry = amendment->after->entries.items[i];
        if (entry && wf_subject_of(entry->change.type) == subject && role_of(entry) == WF_ROLE_MADE)
            wf_suggest_offer(suggester, entry->change.name);
    }
}
