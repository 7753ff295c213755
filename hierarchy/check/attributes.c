/* Attribute names that one row alone uses, and that are a slip of the finger away from another. A missing attribute is
 * 0, so nothing else would ever complain. */
#include <string.h>

#include "hierarchy/check/audit.h"

enum { MOST_NAME_PAIRS = 2000000 };

typedef struct attribute_use {
    const char *name;
    uint32_t rows;
    wf_culprit last; /* row that uses it */
} attribute_use;

typedef struct attribute_census {
    wf_audit *audit;
    wf_names names;
    WF_ARRAY(attribute_use) uses;
} attribute_census;

static void count_attribute(attribute_census *census, const char *name, wf_culprit row)
{
    uint32_t id = wf_names_find(&census->names, name);
    if (id >= census->uses.count) {
        id = (uint32_t)census->uses.count;
        if (!wf_audit_had(census->audit, wf_array_push(&census->uses, (attribute_use){.name = name}) &&
                                             wf_names_add(&census->names, name, id)))
            return;
    }
    attribute_use *use = &census->uses.items[id];
    use->rows += use->last.name != row.name;
    use->last = row;
}

static void count_condition(attribute_census *census, uint32_t condition, wf_culprit row)
{
    const wf_conditions *all = &census->audit->world->conditions;
    if (condition == WF_NONE)
        return;
    const size_t end = condition + 1 < all->entries.count ? all->entries.items[condition + 1] : all->tests.count;
    for (size_t i = all->entries.items[condition]; i < end; i++)
        for (int side = 0; side < 2; side++) {
            const uint32_t attribute = (side ? all->tests.items[i].right : all->tests.items[i].left).attribute;
            if (attribute != WF_NONE)
                count_attribute(census, all->attributes.items[attribute], row);
        }
}

static void take_census(attribute_census *census)
{
    const wf_world *world = census->audit->world;
    const wf_blueprint *blueprint = &world->blueprint;
    for (uint32_t i = 0; i < blueprint->links.count; i++)
        if (wf_is_authored_link(world, i))
            count_condition(census, world->links[i].condition, wf_blame_link(world, i, 0));
    for (size_t i = 0; i < blueprint->regions.count; i++) {
        const wf_region_def *def = &blueprint->regions.items[i];
        const wf_region *region = &world->regions.items[wf_names_find(&world->region_names, def->name)];
        if (def->condition && *def->condition && !wf_is_instance_zone(world, def->zone))
            count_condition(census, region->condition,
                            (wf_culprit){"regions", region->name, def->cited, {.zone = WF_NONE}});
    }
    for (size_t i = 0; i < blueprint->travellers.count; i++) {
        const wf_traveller_def *def = &blueprint->travellers.items[i];
        for (size_t j = 0; j < def->traveller.attrs.count; j++)
            count_attribute(census, def->traveller.attrs.items[j].name,
                            (wf_culprit){"travellers", def->name, def->cited, {.zone = WF_NONE}});
    }
}

/* As key1 and key2 are, quest_i and quest_ii, or door_a and door_b: they differ only in a number or a last letter. */
static bool are_of_a_series(const char *a, const char *b)
{
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    if ((a[same] >= '0' && a[same] <= '9') || (b[same] >= '0' && b[same] <= '9'))
        return true;
    while (same > 0 && a[same - 1] != '_' && a[same - 1] != '.')
        same--;
    const size_t lengths[2] = {strcspn(a + same, "_."), strcspn(b + same, "_.")};
    return same > 0 && ((lengths[0] == 1 && lengths[1] == 1) ||
                        (strspn(a + same, "ivx") == lengths[0] && strspn(b + same, "ivx") == lengths[1]));
}

/* Stricter than a hint, which is given only once something is known to be wrong. */
static bool is_close_enough(const wf_suggester *suggester, const attribute_use *lone, const attribute_use *other)
{
    if (suggester->distance == 0)
        return true;
    if (suggester->length < 4) /* words in ideographs are short, and so need more company */
        return (unsigned char)*lone->name >= 0xE0 && other->rows >= 3;
    return suggester->distance == 1 || (suggester->distance == 2 && suggester->length >= 12 && other->rows >= 2);
}

/* Of two names that are each used once, the later is blamed. */
static void check_lone_attribute(const attribute_census *census, const attribute_use *lone)
{
    wf_suggester suggester;
    wf_suggest_begin(&suggester, lone->name);
    for (size_t i = 0; i < census->uses.count; i++) {
        const attribute_use *other = &census->uses.items[i];
        if ((other->rows > 1 || (other < lone && other->last.name != lone->last.name)) &&
            !are_of_a_series(lone->name, other->name))
            wf_suggest_offer(&suggester, other->name);
    }
    if (!suggester.best)
        return;
    const attribute_use *other = &census->uses.items[wf_names_find(&census->names, suggester.best)];
    if (is_close_enough(&suggester, lone, other))
        wf_flag(census->audit, WF_FLAW_similar_attribute, lone->last,
                "only %s uses the attribute %s; did you mean %s, as in %s?", wf_quote(lone->last.name).text,
                wf_quote(lone->name).text, wf_quote(other->name).text,
                wf_spell_row(other->last.name, other->last.cited).text);
}

void wf_check_attributes(wf_audit *audit)
{
    attribute_census census = {.audit = audit};
    take_census(&census);
    for (size_t i = 0, pairs = 0; !audit->failed && i < census.uses.count && pairs < MOST_NAME_PAIRS; i++)
        if (census.uses.items[i].rows == 1) {
            check_lone_attribute(&census, &census.uses.items[i]);
            pairs += census.uses.count;
        }
    wf_names_free(&census.names);
    wf_array_free(&census.uses);
}
