/* A ledger while it is being changed, and what names mean in it. */
#ifndef WF_LIVE_AMENDMENT_H
#define WF_LIVE_AMENDMENT_H

#include "hierarchy/live/ledger.h"
#include "hierarchy/world/world.h"

enum { WF_MAX_ENTRIES = 500000, WF_MENTION_GROUPS = 1024 };

/* Each has names of its own. */
typedef enum wf_subject {
    WF_SUBJECT_BLOCK,
    WF_SUBJECT_REWORK,
    WF_SUBJECT_CLOSURE,
    WF_SUBJECT_LINK,
    WF_SUBJECT_INSTANCE,
    WF_SUBJECT_COUNT
} wf_subject;

wf_subject wf_subject_of(wf_change_type type);

/* What one name of one subject may have at once. Only a link is ever removed, and another may then take its name. */
typedef enum wf_role { WF_ROLE_MADE, WF_ROLE_REMOVED, WF_ROLE_DUE, WF_ROLE_COUNT } wf_role;

typedef struct wf_thing {
    uint32_t entries[WF_ROLE_COUNT];
} wf_thing;

typedef struct wf_amendment {
    const wf_world *built;
    const wf_ledger *before;
    wf_ledger *after;   /* NULL where an entry has been dropped */
    wf_entries dropped; /* kept to the end, so that no name dangles */
    wf_names names[WF_SUBJECT_COUNT];
    bool listed[WF_SUBJECT_COUNT]; /* a subject's names are gathered when first needed */
    WF_ARRAY(wf_thing) things;
    wf_ids *mentions; /* entries, grouped by the hash of what stands before a slash in their names */
    size_t mentioned; /* how many entries that covers */
    wf_arena arena;
    double time;
    bool out_of_memory; /* sticks, and fails wf_amendment_finish */
} wf_amendment;

/* At the next revision; with all of the entries, or with none. End it even if this fails. */
bool wf_amendment_begin(wf_amendment *amendment, const wf_world *built, const wf_ledger *before, bool keep_entries);
wf_status wf_amendment_finish(wf_amendment *amendment, wf_ledger **after, wf_error *error);
void wf_amendment_end(wf_amendment *amendment);

/* NULL for none. */
const wf_entry *wf_amendment_find(wf_amendment *amendment, wf_subject subject, const char *name, wf_role role);

/* Takes the entry over, in place of any that has its name and role. NULL means that memory ran out. */
void wf_amendment_put(wf_amendment *amendment, wf_entry *entry);

/* Gives the entry that it dropped, or NULL. */
const wf_entry *wf_amendment_drop(wf_amendment *amendment, wf_subject subject, const char *name, wf_role role);

/* Offers the names of those that are in force. */
void wf_amendment_offer(const wf_amendment *amendment, wf_subject subject, wf_suggester *suggester);

/* The numbers, in rising order, of every entry that names a part of this instance, among some others. They hold until
 * the next call. */
wf_ids wf_amendment_mentions(wf_amendment *amendment, const char *instance);

/* A name of the built world's, or of an instance's copy. */
typedef struct wf_meaning {
    uint32_t id;              /* in the built world; WF_NONE if the name means nothing */
    const wf_entry *instance; /* NULL for the original */
} wf_meaning;

typedef enum wf_noun { WF_NOUN_ZONE, WF_NOUN_PLACE, WF_NOUN_REGION, WF_NOUN_LINK } wf_noun;

/* It knows nothing of links that have been added or removed. */
wf_meaning wf_meaning_of(wf_amendment *amendment, wf_noun noun, const char *name);

/* WF_UNKNOWN_NAME, with a suggestion. */
wf_status wf_fail_unknown(wf_amendment *amendment, wf_noun noun, const char *name, wf_error *error);

/* "instance/name", in the arena; the name itself without an instance, or when memory runs out. */
const char *wf_name_within(wf_amendment *amendment, const wf_entry *instance, const char *name);

#endif
