/* Turns a traveller, and those it builds on, into a profile. */
#include "hierarchy/world/profile.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/text.h"

/* A traveller and its bases, the most particular first. */
typedef struct lineage {
    const wf_traveller *layers[WF_MAX_BASES + 1];
    size_t count;
    size_t unresolved;       /* how many layers come before one that the world has ready */
    const wf_profile *ready; /* that one, or nobody in particular; NULL while that is being made */
} lineage;

static size_t words_for(size_t bits)
{
    return bits / 64 + 1;
}

bool wf_profile_create(wf_profile *room, const wf_world *world)
{
    const size_t kinds = world->kind_names.count, zones = world->blueprint.zones.count;
    const size_t numbers = world->conditions.attributes.count + kinds + zones;
    const size_t set_words[] = {words_for(world->blueprint.links.count), words_for(zones),
                                words_for(world->regions.count), words_for(kinds), words_for(kinds)};
    size_t words = 0;
    for (size_t i = 0; i < WF_COUNT_OF(set_words); i++)
        words += set_words[i];
    *room = (wf_profile){.world = world, .speed = 1, .budget = WF_NO_BUDGET, .even_pace = true};
    room->memory_size = numbers * sizeof(double) + words * sizeof(uint64_t) + world->conditions.entries.count;
    room->memory = calloc(1, room->memory_size);
    room->cast_memory = wf_allocate(wf_own_cast, WF_MAX_OWN_CASTS);
    room->reweight_memory = wf_allocate(wf_reweight, world->blueprint.terrains.count);
    if (!room->memory || !room->cast_memory || !room->reweight_memory)
        return false;
    room->values = room->memory;
    room->penalties = room->values + world->conditions.attributes.count;
    room->speeds = room->penalties + kinds;
    room->avoided_links = (void *)(room->speeds + zones);
    room->avoided_zones = room->avoided_links + set_words[0];
    room->avoided_regions = room->avoided_zones + set_words[1];
    room->avoided_kinds = room->avoided_regions + set_words[2];
    room->unlisted_kinds = room->avoided_kinds + set_words[3];
    room->verdicts = (void *)(room->unlisted_kinds + set_words[4]);
    return true;
}

void wf_profile_free(wf_profile *room)
{
    free(room->memory);
    free(room->cast_memory);
    free(room->reweight_memory);
}

static wf_status trace_lineage(const wf_world *world, const wf_traveller *traveller, lineage *line, wf_error *error)
{
    *line = (lineage){.count = 0};
    while (traveller) {
        if (line->count > WF_MAX_BASES)
            return wf_fail(error, WF_BAD_REQUEST, "a traveller's bases go round in a circle, or more than %d deep",
                           WF_MAX_BASES);
        line->layers[line->count++] = traveller;
        line->unresolved += !line->ready;
        uint32_t base = WF_NONE;
        if (traveller->base)
            WF_TRY(wf_find_name(&world->traveller_names, "traveller", traveller->base, &base, error));
        if (!line->ready && base != WF_NONE && base + 1 < world->profiles.count)
            line->ready = &world->profiles.items[base + 1];
        traveller = base == WF_NONE ? NULL : &world->blueprint.travellers.items[base].traveller;
    }
    if (!line->ready && world->profiles.count > 0)
        line->ready = &world->profiles.items[0];
    return WF_OK;
}

static bool changes_costs(const wf_traveller *who)
{
    return who->speed != WF_UNSET || who->attrs.count || who->penalties.count || who->speeds.count ||
           who->avoid_kinds.items || who->avoid_links.items || who->avoid_zones.items || who->avoid_regions.items ||
           who->only_kinds.items;
}

static wf_status check_range(const char *what, const char *name, double value, double least, double most,
                             wf_error *error)
{
    if (value >= least && value <= most)
        return WF_OK;
    return wf_fail(error, WF_BAD_REQUEST, "%s%s must be from %g to %g, not %g", what, name ? wf_quote(name).text : "",
                   least, most, value);
}

static wf_status apply_numbers(wf_profile *profile, const wf_traveller *who, wf_error *error)
{
    if (who->radius != WF_UNSET)
        WF_TRY(check_range("radius", NULL, profile->radius = who->radius, 0, WF_MAX_RADIUS, error));
    if (who->speed != WF_UNSET)
        WF_TRY(check_range("speed", NULL, profile->speed = who->speed, WF_MIN_PACE, WF_MAX_PACE, error));
    if (who->budget != WF_UNSET) {
        if (!(who->budget >= 0))
            return wf_fail(error, WF_BAD_REQUEST, "budget must be 0 or more, not %g", who->budget);
        profile->budget = who->budget < 0x1p62 ? (int64_t)who->budget : WF_NO_BUDGET;
    }
    return WF_OK;
}

typedef struct value_rule {
    const wf_names *names;
    const char *what, *strict; /* `strict` is the kind of thing, if a name that the world lacks is an error */
    double least, most;
} value_rule;

static wf_status apply_values(const wf_value_list *list, const value_rule *rule, double *values, wf_error *error)
{
    for (size_t i = 0; list->items && i < list->count; i++) {
        const wf_named_value *item = &list->items[i];
        uint32_t id = item->name ? wf_names_find(rule->names, item->name) : WF_NONE;
        if (id == WF_NONE && (rule->strict || !item->name))
            WF_TRY(wf_find_name(rule->names, rule->strict ? rule->strict : "value", item->name, &id, error));
        WF_TRY(check_range(rule->what, item->name, item->value, rule->least, rule->most, error));
        if (id != WF_NONE)
            values[id] = item->value;
    }
    return WF_OK;
}

static wf_status apply_terrains(wf_profile *room, const wf_value_list *list, wf_profile *profile, wf_error *error)
{
    const wf_world *world = room->world;
    for (size_t i = 0; list->items && i < list->count; i++) {
        const wf_named_value *item = &list->items[i];
        uint32_t number;
        WF_TRY(wf_find_name(&world->terrain_names, "terrain", item->name, &number, error));
        if (item->value != INFINITY)
            WF_TRY(check_range("the weight of terrain ", item->name, item->value, WF_MIN_WEIGHT, WF_MAX_WEIGHT, error));
        const wf_terrain_def *def = &world->blueprint.terrains.items[number];
        size_t kept = 0;
        for (size_t k = 0; k < profile->reweight_count; k++)
            if (profile->reweights[k].terrain != def->id)
                room->reweight_memory[kept++] = profile->reweights[k];
        if (item->value != def->weight)
            room->reweight_memory[kept++] = (wf_reweight){(uint32_t)def->id, item->value};
        profile->reweights = room->reweight_memory;
        profile->reweight_count = kept;
    }
    return WF_OK;
}

static const wf_cast_list *casts_of(const lineage *line)
{
    for (size_t i = 0; i < line->count; i++)
        if (line->layers[i]->casts.items)
            return &line->layers[i]->casts;
    return NULL;
}

static bool names_own_cast(const lineage *line, const char *name)
{
    for (size_t layer = 0; name && layer < line->count; layer++)
        for (size_t i = 0;
             line->layers[layer]->casts.items && i < line->layers[layer]->casts.count && i < WF_MAX_OWN_CASTS; i++)
            if (line->layers[layer]->casts.items[i].name && strcmp(line->layers[layer]->casts.items[i].name, name) == 0)
                return true;
    return false;
}

typedef struct set_rule {
    const wf_names *names;
    const char *strict;
    const lineage *own_casts; /* whose names pass too */
    bool inverse;             /* the set holds all that the list does not */
    const wf_copies *copies;  /* which join the set with their original; may be NULL */
} set_rule;

static wf_status apply_set(const wf_name_list *list, const set_rule *rule, uint64_t *set, wf_error *error)
{
    if (!list->items)
        return WF_OK;
    const size_t words = words_for(rule->names->count);
    memset(set, 0, words * sizeof *set);
    for (size_t i = 0; i < list->count; i++) {
        const char *name = list->items[i];
        uint32_t id = name ? wf_names_find(rule->names, name) : WF_NONE;
        const bool was_built = wf_add_copies(rule->copies, name, set);
        if (id != WF_NONE)
            wf_bitset_add(set, id);
        else if (!name || (rule->strict && !was_built && !(rule->own_casts && names_own_cast(rule->own_casts, name))))
            WF_TRY(wf_find_name(rule->names, rule->strict ? rule->strict : "kind", name, &id, error));
    }
    for (size_t i = 0; rule->inverse && i < words; i++)
        set[i] = ~set[i];
    return WF_OK;
}

/* Attributes and kinds are the game's own words, and it has many that this world never mentions. */
static wf_status apply_lists(wf_profile *profile, const lineage *line, const wf_traveller *who, wf_error *error)
{
    const wf_world *world = profile->world;
    if (who->attrs.count > 0)
        memset(profile->verdicts, 0, world->conditions.entries.count);
    WF_TRY(apply_values(&who->attrs,
                        &(value_rule){&world->conditions.attribute_names, "the attribute ", NULL, -1e308, 1e308},
                        profile->values, error));
    WF_TRY(apply_values(&who->penalties,
                        &(value_rule){&world->kind_names, "the penalty for ", NULL, 0, WF_MAX_LINK_COST},
                        profile->penalties, error));
    WF_TRY(apply_values(&who->speeds,
                        &(value_rule){&world->zone_names, "the speed in ", "zone", WF_MIN_PACE, WF_MAX_PACE},
                        profile->speeds, error));
    WF_TRY(apply_set(&who->avoid_kinds, &(set_rule){.names = &world->kind_names}, profile->avoided_kinds, error));
    WF_TRY(apply_set(&who->only_kinds, &(set_rule){.names = &world->kind_names, .inverse = true},
                     profile->unlisted_kinds, error));
    WF_TRY(apply_set(&who->avoid_links, &(set_rule){&world->link_names, "link", line, false, &world->link_copies},
                     profile->avoided_links, error));
    WF_TRY(apply_set(&who->avoid_zones,
                     &(set_rule){.names = &world->zone_names, .strict = "zone", .copies = &world->zone_copies},
                     profile->avoided_zones, error));
    WF_TRY(apply_set(&who->avoid_regions,
                     &(set_rule){.names = &world->region_names, .strict = "region", .copies = &world->region_copies},
                     profile->avoided_regions, error));
    profile->even_pace &= profile->speed == 1 && who->speeds.count == 0;
    profile->avoids_zones = who->avoid_zones.items ? who->avoid_zones.count > 0 : profile->avoids_zones;
    profile->avoids_regions = who->avoid_regions.items ? who->avoid_regions.count > 0 : profile->avoids_regions;
    return WF_OK;
}

/* Whether the list that counts, of those at this offset in a traveller, has the name; `otherwise` if none is given. */
static bool is_listed(const lineage *line, size_t offset, const char *name, bool otherwise)
{
    for (size_t layer = 0; layer < line->count; layer++) {
        const wf_name_list *list = (const void *)((const char *)line->layers[layer] + offset);
        for (size_t i = 0; list->items && i < list->count; i++)
            if (strcmp(list->items[i], name) == 0)
                return true;
        if (list->items)
            return false;
    }
    return otherwise;
}

static double penalty_for(const lineage *line, const char *kind)
{
    for (size_t layer = 0; layer < line->count; layer++) {
        const wf_value_list *list = &line->layers[layer]->penalties;
        for (size_t i = list->items ? list->count : 0; i-- > 0;)
            if (strcmp(list->items[i].name, kind) == 0)
                return list->items[i].value;
    }
    return 0;
}

/* The world has no numbers for an own cast's name and kind, so these go by the text. */
static wf_status resolve_cast(const wf_world *world, const lineage *line, const wf_cast *cast, wf_own_cast *own,
                              wf_error *error)
{
    if (!cast->name || !*cast->name)
        return wf_fail(error, WF_BAD_REQUEST, "a cast needs a name");
    WF_TRY(check_range("the cost of cast ", cast->name, cast->cost, 0, WF_MAX_LINK_COST, error));
    WF_TRY(check_range("the price of cast ", cast->name, (double)cast->price, 0, (double)WF_MAX_LINK_PRICE, error));
    const char *kind = cast->kind ? cast->kind : "cast";
    *own = (wf_own_cast){
        .name = cast->name, .kind = kind, .cost = cast->cost, .penalty = penalty_for(line, kind), .price = cast->price};
    own->hindrances =
        (uint32_t)is_listed(line, offsetof(wf_traveller, avoid_kinds), kind, false) << WF_HINDERED_BY_KIND |
        (uint32_t)!is_listed(line, offsetof(wf_traveller, only_kinds), kind, true) << WF_HINDERED_BY_ONLY_KINDS |
        (uint32_t)is_listed(line, offsetof(wf_traveller, avoid_links), cast->name, false) << WF_HINDERED_BY_LINK;
    own->hindrance = own->hindrances ? (wf_hindrance)wf_lowest_bit(own->hindrances) : WF_UNHINDERED;
    wf_error cause;
    const wf_status status = wf_world_locate(world, &cast->to, WF_ZONE_SNAP, &own->to, &cause);
    return status == WF_OK ? WF_OK : wf_fail(error, status, "cast %s: %s", wf_quote(cast->name).text, cause.message);
}

static wf_status resolve_casts(wf_profile *room, const lineage *line, wf_profile *profile, wf_error *error)
{
    const wf_cast_list *casts = casts_of(line);
    profile->casts = room->cast_memory;
    profile->cast_count = casts ? casts->count : 0;
    if (profile->cast_count > WF_MAX_OWN_CASTS)
        return wf_fail(error, WF_TOO_LARGE, "a traveller may have at most %u casts", WF_MAX_OWN_CASTS);
    for (size_t i = 0; casts && i < casts->count; i++)
        WF_TRY(resolve_cast(room->world, line, &casts->items[i], &room->cast_memory[i], error));
    return WF_OK;
}

wf_status wf_profile_resolve(wf_profile *room, const wf_traveller *traveller, wf_profile *profile, wf_error *error)
{
    lineage line;
    WF_TRY(trace_lineage(room->world, traveller, &line, error));
    *profile = line.ready ? *line.ready : *room;
    for (size_t layer = line.unresolved; layer-- > 0;) {
        const wf_traveller *who = line.layers[layer];
        WF_TRY(apply_numbers(profile, who, error));
        WF_TRY(apply_terrains(room, &who->terrains, profile, error));
        if (!changes_costs(who))
            continue;
        if (profile->values != room->values) {
            const wf_profile base = *profile;
            memcpy(room->memory, base.values, room->memory_size);
            *profile = *room;
            profile->radius = base.radius;
            profile->reweights = base.reweights;
            profile->reweight_count = base.reweight_count;
            profile->speed = base.speed;
            profile->budget = base.budget;
            profile->even_pace = base.even_pace;
            profile->avoids_zones = base.avoids_zones;
            profile->avoids_regions = base.avoids_regions;
        }
        WF_TRY(apply_lists(profile, &line, who, error));
    }
    return resolve_casts(room, &line, profile, error);
}
