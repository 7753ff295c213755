#include "hierarchy/live/snapshot.h"

#include <string.h>

#include "core/error.h"
#include "core/hash.h"
#include "hierarchy/world/carved.h"
#include "hierarchy/world/outline.h"

enum { NAME_GROUPS = 128 };

typedef struct snapshot_memory {
    wf_world world;
    wf_standing standing;
    wf_world *under;
    uint64_t unrecorded[NAME_GROUPS]; /* names share these by their hash, so that it takes no more with age */
} snapshot_memory;

typedef struct placed_block {
    uint32_t zone;
    const wf_entry *entry;
} placed_block;

typedef WF_ARRAY(placed_block) placed_blocks;

static void destroy_snapshot(wf_world *world)
{
    snapshot_memory *own = (snapshot_memory *)world;
    for (size_t i = 0; i < own->standing.zones.count; i++)
        wf_block_tree_release(own->standing.zones.items[i].tree);
    wf_array_free(&own->standing.zones);
    free(own->standing.closed_links);
    wf_ledger_release(world->ledger);
    wf_world_close(world->carved);
    wf_world_close(own->under);
    free(own);
}

static wf_status read_entry(snapshot_memory *own, const wf_entry *entry, placed_blocks *blocks, wf_error *error)
{
    const wf_world *world = own->under;
    uint32_t number;
    if (entry->due == 0 && entry->change.type == WF_BLOCK) {
        WF_TRY(wf_world_find_zone(world, entry->change.outline->zone, &number, error));
        return wf_array_push(blocks, ((placed_block){number, entry})) ? WF_OK : wf_fail_memory(error);
    }
    if (entry->due != 0 || entry->change.type != WF_CLOSE_LINK)
        return WF_OK;
    WF_TRY(wf_find_name(&world->link_names, "link", entry->change.name, &number, error));
    if (!own->standing.closed_links)
        own->standing.closed_links = calloc(world->blueprint.links.count / 64 + 1, sizeof(uint64_t));
    if (!own->standing.closed_links)
        return wf_fail_memory(error);
    wf_bitset_add(own->standing.closed_links, number);
    return WF_OK;
}

static int compare_placed(const void *first, const void *second)
{
    const placed_block *a = first, *b = second;
    return a->zone != b->zone ? (a->zone < b->zone ? -1 : 1)
                              : (a->entry->serial > b->entry->serial) - (a->entry->serial < b->entry->serial);
}

/* The earlier snapshot's tree for these very entries, or NULL. Serials only rise, so a zone that has as many blocks as
 * it had, and none made since, has the same ones. */
static wf_block_tree *tree_to_share(const wf_world *earlier, const placed_block *blocks, uint32_t count)
{
    if (!earlier || !earlier->standing || blocks[count - 1].entry->serial >= earlier->ledger->next_serial)
        return NULL;
    const uint32_t zone = wf_names_find(&earlier->zone_names, blocks->entry->change.outline->zone);
    const wf_blocked_zone *before = wf_standing_in(earlier->standing, zone);
    return before && before->tree->count == count ? wf_block_tree_hold(before->tree) : NULL;
}

static wf_block_tree *plant_tree(const placed_block *blocks, uint32_t count)
{
    wf_standing_block *all = wf_allocate(wf_standing_block, count);
    for (uint32_t i = 0; all && i < count; i++)
        all[i] = (wf_standing_block){wf_outline_shape(blocks[i].entry->change.outline), blocks[i].entry->change.name,
                                     blocks[i].entry->revision};
    wf_block_tree *tree = all ? wf_block_tree_make(all, count) : NULL;
    free(all);
    return tree;
}

static bool stand_blocks(wf_standing *standing, const wf_world *earlier, placed_blocks *blocks)
{
    if (blocks->count > 1)
        qsort(blocks->items, blocks->count, sizeof *blocks->items, compare_placed);
    standing->block_count = (uint32_t)blocks->count;
    for (uint32_t first = 0, end = 0; first < blocks->count; first = end) {
        const placed_block *own = &blocks->items[first];
        while (end < blocks->count && blocks->items[end].zone == own->zone)
            end++;
        wf_block_tree *tree = tree_to_share(earlier, own, end - first);
        tree = tree ? tree : plant_tree(own, end - first);
        if (!tree || !wf_array_push(&standing->zones, ((wf_blocked_zone){own->zone, first, tree}))) {
            wf_block_tree_release(tree);
            return false;
        }
    }
    return true;
}

static size_t group_of(const char *name)
{
    return wf_hash_text(0, name) % NAME_GROUPS;
}

uint64_t wf_snapshot_unrecorded(const wf_world *snapshot, const char *name)
{
    return ((const snapshot_memory *)snapshot)->unrecorded[group_of(name)];
}

static void note_unrecorded(snapshot_memory *own, const wf_world *earlier)
{
    const wf_ledger *now = own->world.ledger, *then = earlier ? earlier->ledger : NULL;
    for (size_t i = 0; i < NAME_GROUPS; i++)
        own->unrecorded[i] = then ? ((const snapshot_memory *)earlier)->unrecorded[i] : now->remade;
    for (size_t i = 0, kept = 0; then && now->remade > then->revision && i < then->entries.count; i++) {
        const wf_entry *entry = then->entries.items[i];
        const wf_change_type type = entry->change.type;
        while (kept < now->entries.count && now->entries.items[kept]->serial < entry->serial)
            kept++;
        if (entry->due != 0 || (kept < now->entries.count && now->entries.items[kept]->serial == entry->serial))
            continue;
        if (type == WF_CLEAR || type == WF_SET_TERRAIN || type == WF_REMOVE_LINK)
            own->unrecorded[group_of(type == WF_REMOVE_LINK ? entry->change.name : entry->change.outline->zone)] =
                now->remade;
    }
}

bool wf_snapshot_take_carved(wf_world *snapshot, const wf_world *carved)
{
    const wf_entries *entries = &snapshot->ledger->entries;
    size_t count, found = 0;
    const uint64_t *serials = wf_carved_serials(carved, &count);
    for (size_t i = 0; i < entries->count && found < count; i++)
        found += entries->items[i]->serial == serials[found];
    if (found < count || carved->root != snapshot->root)
        return false;
    wf_world_close(snapshot->carved);
    snapshot->carved = wf_world_hold(carved);
    return true;
}

wf_status wf_snapshot_follow(const wf_world *earlier, const wf_world *world, wf_ledger *ledger, wf_world **snapshot,
                             const wf_entry **culprit, wf_error *error)
{
    snapshot_memory *own = calloc(1, sizeof *own);
    if (!own)
        return wf_fail_memory(error);
    own->under = wf_world_hold(world->root);
    own->world = *own->under;
    own->world.ledger = wf_ledger_hold(ledger);
    own->world.revision = ledger->revision;
    note_unrecorded(own, earlier);
    placed_blocks blocks = {0};
    wf_status status = WF_OK;
    for (size_t i = 0; status == WF_OK && i < ledger->entries.count; i++) {
        status = read_entry(own, ledger->entries.items[i], &blocks, error);
        if (status == WF_UNKNOWN_NAME && culprit)
            *culprit = ledger->entries.items[i];
    }
    if (status == WF_OK &&
        (!stand_blocks(&own->standing, earlier, &blocks) || !wf_world_count_holders(&own->world, destroy_snapshot)))
        status = wf_fail_memory(error);
    wf_array_free(&blocks);
    if (status != WF_OK) {
        destroy_snapshot(&own->world);
        return status;
    }
    own->world.standing = own->standing.block_count > 0 || own->standing.closed_links ? &own->standing : NULL;
    if (earlier && earlier->carved)
        (void)wf_snapshot_take_carved(&own->world, earlier->carved);
    *snapshot = &own->world;
    return WF_OK;
}

wf_status wf_snapshot_make(const wf_world *world, wf_ledger *ledger, wf_world **snapshot, const wf_entry **culprit,
                           wf_error *error)
{
    return wf_snapshot_follow(NULL, world, ledger, snapshot, culprit, error);
}
