/* Rows that say what another has said, or nothing at all. */
#include <string.h>

#include "hierarchy/check/audit.h"

/* One direction of a link, or a place. Two that are equal up to `row` are duplicates. */
typedef struct row_gist {
    wf_site ends[2];
    uint32_t junction, kind, condition;
    const char *text; /* a link's data, or a place's tags */
    uint32_t line, row;
    bool reversed;
} row_gist;
typedef WF_ARRAY(row_gist) row_gists;

static int compare_gists(const row_gist *a, const row_gist *b)
{
    int order = 0;
    for (int end = 0; end < 2; end++) {
        wf_order_by(&order, a->ends[end].zone, b->ends[end].zone);
        wf_order_by(&order, a->ends[end].at.x, b->ends[end].at.x);
        wf_order_by(&order, a->ends[end].at.y, b->ends[end].at.y);
        wf_order_by(&order, a->ends[end].at.z, b->ends[end].at.z);
    }
    wf_order_by(&order, a->junction, b->junction);
    wf_order_by(&order, a->kind, b->kind);
    wf_order_by(&order, a->condition, b->condition);
    return order ? order : strcmp(a->text ? a->text : "", b->text ? b->text : "");
}

static int by_gist_and_line(const void *left, const void *right)
{
    const row_gist *a = left, *b = right;
    int order = compare_gists(a, b);
    wf_order_by(&order, a->line - 1, b->line - 1); /* an edit's link has line 0, and comes last */
    wf_order_by(&order, a->row, b->row);
    return order;
}

typedef void repeat_fn(wf_audit *audit, const row_gist *first, const row_gist *repeat);

/* Each row is told of once, though both its directions may be repeats. It frees the gists. */
static void find_repeats(wf_audit *audit, row_gists *gists, size_t rows, repeat_fn *tell)
{
    bool *told = wf_allocate(bool, rows);
    if (gists->count > 0)
        qsort(gists->items, gists->count, sizeof(row_gist), by_gist_and_line);
    for (size_t first = 0, i = 1; wf_audit_had(audit, told != NULL) && i < gists->count; i++) {
        const row_gist *gist = &gists->items[i];
        if (compare_gists(&gists->items[first], gist) != 0) {
            first = i;
        } else if (!told[gist->row]) {
            told[gist->row] = true;
            tell(audit, &gists->items[first], gist);
        }
    }
    free(told);
    wf_array_free(gists);
}

static void tell_of_repeated_link(wf_audit *audit, const row_gist *first, const row_gist *repeat)
{
    const wf_link_def *links = audit->world->blueprint.links.items, *a = &links[first->row], *b = &links[repeat->row];
    if ((a->cost < b->cost && a->price > b->price) || (a->cost > b->cost && a->price < b->price))
        return; /* slow and cheap beside quick and dear is a choice */
    const bool mirrored = first->reversed != repeat->reversed;
    wf_flag(audit, WF_FLAW_duplicate_link, wf_blame_link(audit->world, repeat->row, 0), "%s %s %s%s; %s",
            wf_quote(b->name).text, mirrored ? "mirrors" : "repeats", wf_spell_row(a->name, a->cited).text,
            a->cost != b->cost     ? " at another cost"
            : a->price != b->price ? " at another price"
                                   : "",
            a->both_ways || b->both_ways ? "one row with both_ways is enough" : "remove one, or mend its ends");
}

static void tell_of_repeated_place(wf_audit *audit, const row_gist *first, const row_gist *repeat)
{
    const wf_culprit a = wf_blame_place(audit->world, first->row), b = wf_blame_place(audit->world, repeat->row);
    wf_flag(audit, WF_FLAW_duplicate_place, b, "%s has the position and tags of %s; remove one, or move it",
            wf_quote(b.name).text, wf_spell_row(a.name, a.cited).text);
}

static void add_link_gists(wf_audit *audit, row_gists *gists, uint32_t number)
{
    const wf_link_def *def = &audit->world->blueprint.links.items[number];
    const wf_link *link = &audit->world->links[number];
    if (def->from.zone == def->to.zone && wf_same_point(def->from.at, def->to.at)) {
        wf_flag(audit, WF_FLAW_goes_nowhere, wf_blame_link(audit->world, number, 0),
                "%s ends where it starts, at %s; mend one end", wf_quote(def->name).text,
                wf_spell_site(audit->world, def->to).text);
        return;
    }
    for (int reversed = 0; reversed <= def->both_ways; reversed++) {
        const row_gist gist = {{wf_link_site(def, reversed), wf_link_site(def, !reversed)},
                               link->junction,
                               link->kind,
                               link->condition,
                               def->data,
                               def->cited.line,
                               number,
                               reversed};
        wf_audit_had(audit, wf_array_push(gists, gist));
    }
}

void wf_check_duplicates(wf_audit *audit)
{
    const wf_blueprint *blueprint = &audit->world->blueprint;
    row_gists gists = {0};
    for (uint32_t i = 0; i < blueprint->links.count; i++)
        if (wf_is_authored_link(audit->world, i))
            add_link_gists(audit, &gists, i);
    find_repeats(audit, &gists, blueprint->links.count, tell_of_repeated_link);
    for (uint32_t i = 0; i < blueprint->places.count; i++) {
        const wf_place_def *place = &blueprint->places.items[i];
        const row_gist gist = {.ends = {place->site}, .text = place->tags, .line = place->cited.line, .row = i};
        if (!wf_is_instance_zone(audit->world, place->site.zone))
            wf_audit_had(audit, wf_array_push(&gists, gist));
    }
    find_repeats(audit, &gists, blueprint->places.count, tell_of_repeated_place);
}
