#include "hierarchy/live/apply.h"

#include <string.h>

#include "hierarchy/live/tidy.h"
#include "hierarchy/live/vet.h"

wf_change_type wf_change_inverse(wf_change_type type)
{
    static const wf_change_type inverses[] = {
        [WF_BLOCK] = WF_UNBLOCK,
        [WF_UNBLOCK] = WF_BLOCK,
        [WF_CLEAR] = WF_RESTORE,
        [WF_SET_TERRAIN] = WF_RESTORE,
        [WF_RESTORE] = WF_CLEAR,
        [WF_CLOSE_LINK] = WF_OPEN_LINK,
        [WF_OPEN_LINK] = WF_CLOSE_LINK,
        [WF_ADD_LINK] = WF_REMOVE_LINK,
        [WF_REMOVE_LINK] = WF_ADD_LINK,
        [WF_ADD_INSTANCE] = WF_REMOVE_INSTANCE,
        [WF_REMOVE_INSTANCE] = WF_ADD_INSTANCE,
    };
    return inverses[type];
}

static void enter(wf_amendment *amendment, const wf_change *change, double due)
{
    const wf_ledger *ledger = amendment->after;
    wf_entry *entry = wf_entry_make(change, ledger->next_serial, ledger->revision, due);
    if (entry)
        entry->made = amendment->time;
    wf_amendment_put(amendment, entry);
}

/* With no lifetime, it never falls due. */
static void schedule(wf_amendment *amendment, wf_change undoing, double lifetime)
{
    undoing.lifetime = 0;
    if (lifetime > 0)
        enter(amendment, &undoing, amendment->time + lifetime);
}

/* Tidied, as it would be once read back from a file, so that a restart changes nothing of what is logged. */
static void schedule_inverse(wf_amendment *amendment, const wf_change *change)
{
    wf_change inverse = WF_CHANGE_INIT, tidy;
    if (change->lifetime <= 0)
        return;
    inverse.type = wf_change_inverse(change->type);
    inverse.name = change->name;
    const wf_status status = wf_change_tidy(&inverse, &amendment->arena, &tidy, NULL);
    amendment->out_of_memory |= status == WF_NO_MEMORY;
    schedule(amendment, status == WF_OK ? tidy : inverse, change->lifetime);
}

/* A lifetime's entry directly follows the one that it takes back. */
static void make(wf_amendment *amendment, const wf_change *change)
{
    wf_amendment_drop(amendment, wf_subject_of(change->type), change->name, WF_ROLE_DUE);
    enter(amendment, change, 0);
    schedule_inverse(amendment, change);
}

static void unmake(wf_amendment *amendment, const wf_change *change)
{
    const wf_subject subject = wf_subject_of(change->type);
    wf_amendment_drop(amendment, subject, change->name, WF_ROLE_DUE);
    const wf_entry *made = wf_amendment_drop(amendment, subject, change->name, WF_ROLE_MADE);
    if (made)
        schedule(amendment, made->change, change->lifetime);
}

/* Takes a thing away with what it rests on. If that is only for a time, it comes back as it would have been once its
 * own lifetime was over. */
static void take_along(wf_amendment *amendment, wf_subject subject, const char *name, double lifetime)
{
    const wf_entry *due = wf_amendment_drop(amendment, subject, name, WF_ROLE_DUE);
    const wf_entry *made = wf_amendment_drop(amendment, subject, name, WF_ROLE_MADE);
    const wf_entry *lasting = !due ? made : made ? NULL : due;
    if (lasting)
        schedule(amendment, lasting->change, lifetime);
}

/* Closing a closed link, or opening an open one, changes nothing but a lifetime that is running. */
static void swing(wf_amendment *amendment, const wf_change *change)
{
    const bool closed = wf_amendment_find(amendment, WF_SUBJECT_CLOSURE, change->name, WF_ROLE_MADE);
    const bool timed = wf_amendment_find(amendment, WF_SUBJECT_CLOSURE, change->name, WF_ROLE_DUE);
    if (closed == (change->type == WF_CLOSE_LINK) && !timed)
        return;
    if (change->type == WF_CLOSE_LINK) {
        make(amendment, change);
        return;
    }
    wf_amendment_drop(amendment, WF_SUBJECT_CLOSURE, change->name, WF_ROLE_DUE);
    wf_amendment_drop(amendment, WF_SUBJECT_CLOSURE, change->name, WF_ROLE_MADE);
    schedule_inverse(amendment, change);
}

static void add_link(wf_amendment *amendment, const wf_change *link)
{
    take_along(amendment, WF_SUBJECT_CLOSURE, link->name, 0);
    if (!wf_change_puts_back(link)) {
        make(amendment, link);
        return;
    }
    wf_amendment_drop(amendment, WF_SUBJECT_LINK, link->name, WF_ROLE_DUE);
    wf_amendment_drop(amendment, WF_SUBJECT_LINK, link->name, WF_ROLE_REMOVED);
    schedule_inverse(amendment, link);
}

static void remove_link(wf_amendment *amendment, const wf_change *change)
{
    if (wf_amendment_find(amendment, WF_SUBJECT_LINK, change->name, WF_ROLE_MADE))
        unmake(amendment, change);
    else
        make(amendment, change);
    take_along(amendment, WF_SUBJECT_CLOSURE, change->name, change->lifetime);
}

/* Whether the first `length` bytes of a name mean something that the instance has, or had. */
static bool is_within(wf_amendment *amendment, const char *instance, wf_noun noun, const char *name, size_t length)
{
    const size_t prefix = strlen(instance);
    if (length <= prefix || name[prefix] != '/' || memcmp(name, instance, prefix) != 0)
        return false;
    const char *whole = wf_arena_text(&amendment->arena, name, length);
    amendment->out_of_memory |= !whole;
    if (!whole)
        return false;
    const bool is_zone = noun == WF_NOUN_REGION && wf_meaning_of(amendment, WF_NOUN_ZONE, whole).id != WF_NONE;
    return !is_zone && wf_meaning_of(amendment, noun, whole).id == WF_NONE;
}

static bool zone_is_within(wf_amendment *amendment, const char *instance, const char *zone)
{
    return zone && is_within(amendment, instance, WF_NOUN_ZONE, zone, strlen(zone));
}

static bool rests_on(wf_amendment *amendment, const char *instance, const wf_change *change)
{
    if (change->outline)
        return zone_is_within(amendment, instance, change->outline->zone);
    for (const char *at = change->not_in; at && *at; at += strcspn(at, ";"), at += *at == ';')
        if (is_within(amendment, instance, WF_NOUN_REGION, at, strcspn(at, ";")))
            return true;
    if (change->from.name || change->to.name)
        return zone_is_within(amendment, instance, change->from.name) ||
               zone_is_within(amendment, instance, change->to.name);
    if (change->type != WF_CLOSE_LINK && change->type != WF_REMOVE_LINK && change->type != WF_ADD_LINK)
        return false;
    if (!is_within(amendment, instance, WF_NOUN_LINK, change->name, strlen(change->name)))
        return false;
    /* An added link may have a name like a copy's. It goes or stays by its ends, and its closure with it. */
    return !wf_amendment_find(amendment, WF_SUBJECT_LINK, change->name, WF_ROLE_MADE);
}

static void take_removal_along(wf_amendment *amendment, const wf_entry *removal, double lifetime)
{
    const char *name = removal->change.name;
    wf_amendment_drop(amendment, WF_SUBJECT_LINK, name, WF_ROLE_REMOVED);
    if (!wf_amendment_find(amendment, WF_SUBJECT_LINK, name, WF_ROLE_MADE) &&
        !wf_amendment_drop(amendment, WF_SUBJECT_LINK, name, WF_ROLE_DUE))
        schedule(amendment, removal->change, lifetime);
}

/* The instance is already gone, so the names that it gave mean nothing. */
static void sweep_after(wf_amendment *amendment, const char *instance, double lifetime)
{
    const wf_ids suspects = wf_amendment_mentions(amendment, instance);
    for (size_t i = 0; i < suspects.count; i++) {
        const wf_entry *entry = amendment->after->entries.items[suspects.items[i]];
        if (!entry)
            continue;
        const wf_change *change = &entry->change;
        if (change->type == WF_REMOVE_LINK && entry->due == 0) {
            if (is_within(amendment, instance, WF_NOUN_LINK, change->name, strlen(change->name)))
                take_removal_along(amendment, entry, lifetime);
        } else if (rests_on(amendment, instance, change)) {
            take_along(amendment, wf_subject_of(change->type), change->name, lifetime);
            if (change->type == WF_ADD_LINK)
                take_along(amendment, WF_SUBJECT_CLOSURE, change->name, lifetime);
        }
    }
}

wf_status wf_change_apply(wf_amendment *amendment, const wf_change *given, wf_error *error)
{
    wf_change change;
    const wf_status status = wf_change_vet(amendment, given, &change, error);
    if (status != WF_OK)
        return status;
    switch (change.type) {
    case WF_BLOCK:
    case WF_CLEAR:
    case WF_SET_TERRAIN:
        make(amendment, &change);
        break;
    case WF_UNBLOCK:
    case WF_RESTORE:
        unmake(amendment, &change);
        break;
    case WF_CLOSE_LINK:
    case WF_OPEN_LINK:
        swing(amendment, &change);
        break;
    case WF_ADD_LINK:
        add_link(amendment, &change);
        break;
    case WF_REMOVE_LINK:
        remove_link(amendment, &change);
        break;
    case WF_ADD_INSTANCE:
        /* What was to come back with an earlier one of this name does not come back to this. */
        if (wf_amendment_find(amendment, WF_SUBJECT_INSTANCE, change.name, WF_ROLE_DUE))
            sweep_after(amendment, change.name, 0);
        make(amendment, &change);
        break;
    case WF_REMOVE_INSTANCE:
        unmake(amendment, &change);
        sweep_after(amendment, change.name, change.lifetime);
        break;
    }
    return WF_OK;
}
