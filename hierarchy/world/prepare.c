/* Makes stored travellers ready: each gets a profile, and the network indexed at its own costs. */
#include "core/error.h"
#include "core/hash.h"
#include "core/text.h"
#include "hierarchy/world/cached.h"
#include "hierarchy/world/heritage.h"
#include "hierarchy/world/profile.h"
#include "hierarchy/world/stages.h"

/* Searching the network without an index is bearable, so less is spent on one than on a ground's. */
enum { SHARE_OF_ARCS = 4 };

void wf_network_index_release(wf_network_index *index)
{
    if (atomic_fetch_sub(&index->holders, 1) > 1)
        return;
    wf_index_destroy(index->index);
    free(index->rank_nodes);
    free(index);
}

static wf_status draw(const void *context, size_t most_arcs, uint32_t threads, wf_graph *graph)
{
    (void)most_arcs, (void)threads;
    const wf_profile *profile = context;
    const wf_network *network = &profile->world->network;
    graph->node_count = network->node_count;
    graph->busy_count = network->node_count - network->first_junction;
    for (uint32_t node = 0; node < network->node_count; node++)
        for (uint32_t i = network->first[WF_FORWARD][node]; i < network->first[WF_FORWARD][node + 1]; i++) {
            const wf_arc arc = {node, network->ways[WF_FORWARD][i].other,
                                wf_way_cost(profile, &network->ways[WF_FORWARD][i])};
            if (arc.cost < WF_NO_COST && !wf_array_push(&graph->arcs, arc))
                return WF_NO_MEMORY;
        }
    return WF_OK;
}

static uint64_t key_of(const wf_profile *profile)
{
    const wf_network *network = &profile->world->network;
    uint64_t key = wf_hash_add(wf_hash_text(0, "network"), network->first_junction);
    for (uint32_t node = 0; node < network->node_count; node++) {
        key = wf_hash_add(key, network->first[WF_FORWARD][node + 1]);
        for (uint32_t i = network->first[WF_FORWARD][node]; i < network->first[WF_FORWARD][node + 1]; i++)
            key = wf_hash_add(wf_hash_add(key, network->ways[WF_FORWARD][i].other),
                              wf_way_cost(profile, &network->ways[WF_FORWARD][i]));
    }
    return key;
}

static wf_network_index *find_index(const wf_world *world, uint64_t key)
{
    for (size_t i = 0; i < world->network_indexes.count; i++)
        if (world->network_indexes.items[i]->key == key)
            return world->network_indexes.items[i];
    return NULL;
}

/* The lenders and their siblings, one by one, whose networks are the size of this one's. NULL after the last. */
static const wf_world *next_lookalike(const wf_world *world, size_t *turn)
{
    const wf_network *own = &world->network;
    while (world->lending && *turn < (size_t)WF_LENDERS * (WF_MAX_SIZE_CLASSES + 1)) {
        const wf_world *root = world->lending->lenders[*turn % WF_LENDERS];
        const size_t member = (*turn)++ / WF_LENDERS;
        if (!root || member > root->siblings.count)
            continue;
        const wf_world *other = member ? root->siblings.items[member - 1] : root;
        if (other->network_indexes.count > 0 && other->network.node_count == own->node_count &&
            other->network.first[WF_FORWARD][own->node_count] == own->first[WF_FORWARD][own->node_count])
            return other;
    }
    return NULL;
}

static wf_network_index *borrow_index(wf_world *world, uint64_t key)
{
    size_t turn = 0;
    for (const wf_world *other; (other = next_lookalike(world, &turn)) != NULL;) {
        wf_network_index *index = find_index(other, key);
        if (index) {
            atomic_fetch_add(&index->holders, 1);
            return world->network_indexes.items[world->network_indexes.count++] = index;
        }
    }
    return NULL;
}

/* Travellers to whom every way costs the same share one. */
wf_status wf_index_network(wf_world *world, size_t number, const wf_make_options *options)
{
    /* Indexing would be as hopeless for the others as it was for the first. */
    if ((number > 0 || world != world->root) && !world->root->profile_indexes[0])
        return WF_OK;
    if (wf_is_in_haste(world) && !next_lookalike(world, &(size_t){0})) {
        world->unfinished = true;
        return WF_OK;
    }
    if (wf_is_cancelled(world))
        return WF_CONFLICT;
    wf_profile profile = world->root->profiles.items[number];
    profile.world = world;
    const uint32_t count = world->network.node_count;
    wf_index_recipe recipe = {key_of(&profile), count, options->most_arcs / SHARE_OF_ARCS, draw, &profile, {0}};
    wf_network_index *index = find_index(world, recipe.key);
    index = index ? index : borrow_index(world, recipe.key);
    if (!index && wf_is_in_haste(world)) {
        world->unfinished = true;
        return WF_OK;
    }
    if (!index) {
        index = calloc(1, sizeof *index);
        if (!index)
            return WF_NO_MEMORY;
        world->network_indexes.items[world->network_indexes.count++] = index;
        *index = (wf_network_index){recipe.key, NULL, wf_allocate(uint32_t, count), 1};
        if (world->lending)
            recipe.heritage = wf_network_heritage(world, world->lending->lenders[0], number);
        const wf_status status = index->rank_nodes ? wf_cached_index(&recipe, options, &index->index) : WF_NO_MEMORY;
        free(recipe.heritage.ranks);
        WF_TRY(status);
        for (uint32_t node = 0; index->index && node < count; node++)
            index->rank_nodes[index->index->rank[node]] = node;
    }
    world->profile_indexes[number] = index->index ? index : NULL;
    return WF_OK;
}

/* Takes over the room's memory, and leaves it new. */
static wf_status keep(wf_world *world, wf_profile profile, wf_profile *room, const wf_make_options *options)
{
    /* From here on many threads read it, so nothing may be left to work out. */
    for (uint32_t condition = 0; condition < world->conditions.entries.count; condition++)
        wf_profile_meets(&profile, condition);
    profile.number = (uint32_t)world->profiles.count;
    profile.memory = room->memory;
    profile.cast_memory = room->cast_memory;
    profile.reweight_memory = room->reweight_memory;
    world->profiles.items[world->profiles.count++] = profile;
    WF_TRY(wf_profile_create(room, world) ? wf_index_network(world, profile.number, options) : WF_NO_MEMORY);
    world->profiles.items[profile.number].index = world->profile_indexes[profile.number];
    return WF_OK;
}

/* `number` counts from nobody in particular. Only the first few are kept; the rest are only checked. */
static wf_status prepare(wf_world *world, size_t number, wf_profile *room, const wf_make_options *options,
                         wf_error *error)
{
    const wf_traveller_def *def = number ? &world->blueprint.travellers.items[number - 1] : NULL;
    wf_profile profile;
    wf_error cause;
    if (wf_profile_resolve(room, def ? &def->traveller : NULL, &profile, &cause) != WF_OK)
        return wf_fail(error, WF_BAD_WORLD, "traveller %s: %s", wf_quote(def ? def->name : "").text, cause.message);
    wf_status status = number <= WF_PREPARED_TRAVELLERS ? keep(world, profile, room, options) : WF_OK;
    if (status != WF_OK)
        return wf_fail(error, status, "the links could not be indexed (%s)", wf_status_name(status));
    status = def ? wf_enter_class(world, &profile, number, options) : WF_OK;
    if (status != WF_OK)
        return wf_fail(error, status, "the world could not be indexed for traveller %s (%s)", wf_quote(def->name).text,
                       wf_status_name(status));
    return WF_OK;
}

wf_status wf_prepare_travellers(wf_world *world, const wf_make_options *options, wf_error *error)
{
    const size_t count = world->blueprint.travellers.count;
    for (size_t i = 0; i < count; i++)
        WF_TRY(wf_enter_name(world, &world->traveller_names, "traveller", world->blueprint.travellers.items[i].name, i,
                             error));
    for (size_t i = 0; i < world->blueprint.terrains.count; i++)
        WF_TRY(
            wf_enter_name(world, &world->terrain_names, "terrain", world->blueprint.terrains.items[i].name, i, error));
    wf_profile room;
    const bool fits = wf_profile_create(&room, world) &&
                      wf_array_reserve(&world->profiles, WF_PREPARED_TRAVELLERS + 1) &&
                      wf_array_reserve(&world->network_indexes, WF_PREPARED_TRAVELLERS + 1);
    wf_status status = fits ? WF_OK : wf_fail_memory(error);
    for (size_t number = 0; status == WF_OK && number <= count; number++) {
        status = prepare(world, number, &room, options, error);
        if (options->progress.tell && count > 0 && number <= WF_PREPARED_TRAVELLERS)
            options->progress.tell(options->progress.context, "preparing travellers", number,
                                   count < WF_PREPARED_TRAVELLERS ? count : WF_PREPARED_TRAVELLERS);
    }
    wf_profile_free(&room);
    return status;
}
