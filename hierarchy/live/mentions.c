/* Finds the entries that may rest on an instance, so that an edit that removes thousands reads the ledger once. */
#include <string.h>

#include "core/hash.h"
#include "hierarchy/live/amendment.h"

static wf_ids *group_for(const wf_amendment *amendment, const char *name, size_t length)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = hash * 31 + (uint8_t)name[i];
    return &amendment->mentions[wf_hash_add(0, hash) % WF_MENTION_GROUPS];
}

static void note_mention(wf_amendment *amendment, const char *name, uint32_t entry)
{
    const char *slash = name ? strchr(name, '/') : NULL;
    wf_ids *group = slash ? group_for(amendment, name, (size_t)(slash - name)) : NULL;
    if (group && (group->count == 0 || group->items[group->count - 1] != entry) && !wf_array_push(group, entry))
        amendment->out_of_memory = true;
}

static void note_mentions(wf_amendment *amendment, const wf_change *change, uint32_t entry)
{
    note_mention(amendment, change->name, entry);
    note_mention(amendment, change->outline ? change->outline->zone : NULL, entry);
    note_mention(amendment, change->from.name, entry);
    note_mention(amendment, change->to.name, entry);
    for (const char *at = change->not_in; at && *at; at += strcspn(at, ";"), at += *at == ';')
        note_mention(amendment, at, entry);
}

wf_ids wf_amendment_mentions(wf_amendment *amendment, const char *instance)
{
    const wf_entries *entries = &amendment->after->entries;
    if (!amendment->mentions)
        amendment->mentions = wf_allocate(wf_ids, WF_MENTION_GROUPS);
    if (!amendment->mentions) {
        amendment->out_of_memory = true;
        return (wf_ids){0};
    }
    for (; amendment->mentioned < entries->count; amendment->mentioned++)
        if (entries->items[amendment->mentioned])
            note_mentions(amendment, &entries->items[amendment->mentioned]->change, (uint32_t)amendment->mentioned);
    return *group_for(amendment, instance, strlen(instance));
}
