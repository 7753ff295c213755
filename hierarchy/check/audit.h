/* What the checks of a world share: the list of flaws, and the words for their messages. */
#ifndef WF_CHECK_AUDIT_H
#define WF_CHECK_AUDIT_H

#include "core/error.h"
#include "core/text.h"
#include "hierarchy/check/codes.h"
#include "hierarchy/world/world.h"

typedef struct wf_audit {
    const wf_world *world;
    wf_arena text;
    WF_ARRAY(wf_flaw) flaws;
    bool failed; /* memory ran out; the checks go on, and the whole is refused at the end */
} wf_audit;

static inline bool wf_audit_had(wf_audit *audit, bool memory)
{
    audit->failed |= !memory;
    return memory;
}

/* The row that a flaw concerns. */
typedef struct wf_culprit {
    const char *table, *name;
    wf_citation cited;
    wf_site site; /* its zone is WF_NONE if there is nowhere to look */
} wf_culprit;

/* At that end, 0 or 1, or at the other if it has only one. */
wf_culprit wf_blame_link(const wf_world *world, uint32_t link, int end);
wf_culprit wf_blame_place(const wf_world *world, uint32_t place);
wf_culprit wf_blame_zone(const wf_world *world, uint32_t zone);

void wf_flag(wf_audit *audit, wf_flaw_kind kind, wf_culprit culprit, const char *format, ...) WF_PRINTF(4, 5);

typedef struct wf_clause {
    char text[320];
} wf_clause;

/* "town:10,4", as the command line takes it. */
wf_clause wf_spell_site(const wf_world *world, wf_site site);

/* `"ferry" (links.csv:12)`. */
wf_clause wf_spell_row(const char *name, wf_citation cited);

static inline wf_site wf_link_site(const wf_link_def *link, int end)
{
    return end ? link->to : link->from;
}

/* An instance repeats its templates' flaws, and has no entrance by design. */
static inline bool wf_is_instance_zone(const wf_world *world, uint32_t zone)
{
    return zone != WF_NONE && world->zones[zone].original != zone;
}

/* False for an instance's links, and for those that a navmesh brought with it: no row could mend them. */
bool wf_is_authored_link(const wf_world *world, uint32_t link);

/* Sets *order to -1, 0 or 1 unless an earlier key has settled it. */
static inline void wf_order_by(int *order, double a, double b)
{
    *order = *order ? *order : (a > b) - (a < b);
}

void wf_check_walls(wf_audit *audit);
void wf_check_swaps(wf_audit *audit);
void wf_check_columns(wf_audit *audit);
void wf_check_duplicates(wf_audit *audit);
void wf_check_warps(wf_audit *audit);
void wf_check_attributes(wf_audit *audit);
void wf_check_reach(wf_audit *audit);

/* Marks, by junction, the hubs that nobody can ride. */
void wf_check_hubs(wf_audit *audit, bool *broken);

#endif
