#include "core/names.h"

#include "core/hash.h"

typedef struct wf_name_slot {
    const char *name;
    uint32_t hash, id;
} slot;

static void place(slot *slots, size_t capacity, slot entry)
{
    size_t at = entry.hash & (capacity - 1);
    while (slots[at].name)
        at = (at + 1) & (capacity - 1);
    slots[at] = entry;
}

bool wf_names_reserve(wf_names *names, size_t count)
{
    if (2 * count <= names->capacity)
        return true;
    size_t capacity = 16;
    while (capacity < 2 * count)
        capacity *= 2;
    slot *slots = wf_allocate(slot, capacity);
    if (!slots)
        return false;
    for (size_t i = 0; i < names->capacity; i++)
        if (names->slots[i].name)
            place(slots, capacity, names->slots[i]);
    free(names->slots);
    names->slots = slots;
    names->capacity = capacity;
    return true;
}

bool wf_names_add(wf_names *names, const char *name, uint32_t id)
{
    if (!wf_names_reserve(names, names->count + 1))
        return false;
    place(names->slots, names->capacity, (slot){name, (uint32_t)wf_hash_text(0, name), id});
    names->count++;
    return true;
}

uint32_t wf_names_find(const wf_names *names, const char *name)
{
    if (names->count == 0)
        return WF_NONE;
    uint32_t hash = (uint32_t)wf_hash_text(0, name);
    for (size_t at = hash & (names->capacity - 1); names->slots[at].name; at = (at + 1) & (names->capacity - 1))
        if (names->slots[at].hash == hash && strcmp(names->slots[at].name, name) == 0)
            return names->slots[at].id;
    return WF_NONE;
}

void wf_names_offer(const wf_names *names, wf_suggester *suggester)
{
    for (size_t i = 0; i < names->capacity; i++)
        if (names->slots[i].name)
            wf_suggest_offer(suggester, names->slots[i].name);
}

wf_hint wf_names_hint(const wf_names *names, const char *mistyped)
{
    wf_suggester suggester;
    wf_suggest_begin(&suggester, mistyped);
    wf_names_offer(names, &suggester);
    return wf_suggest_hint(&suggester);
}

void wf_names_free(wf_names *names)
{
    free(names->slots);
    *names = (wf_names){0};
}
