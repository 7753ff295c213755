#include "service/ops/wording.h"

const char *const wf_path_words[] = {
    [WF_PATH_TURNS] = "turns", [WF_PATH_CELLS] = "cells", [WF_PATH_ENDS] = "ends", [WF_PATH_SMOOTH] = "smooth", NULL};

const char *const wf_algorithm_words[] = {
    [WF_ALGORITHM_AUTO] = "auto",
    [WF_ALGORITHM_EXACT] = "exact",
    [WF_ALGORITHM_DFS] = "dfs",
    [WF_ALGORITHM_BFS] = "bfs",
    [WF_ALGORITHM_DIJKSTRA] = "dijkstra",
    [WF_ALGORITHM_GREEDY] = "greedy",
    [WF_ALGORITHM_ASTAR] = "astar",
    [WF_ALGORITHM_BSTAR] = "bstar",
    [WF_ALGORITHM_JPS] = "jps",
    [WF_ALGORITHM_QUICK] = "quick",
    NULL,
};

const char *const wf_measure_words[] = {[WF_BY_HOPS] = "hops", [WF_BY_COST] = "cost", [WF_BY_PRICE] = "price", NULL};

const char *const wf_change_words[] = {[WF_BLOCK] = "block",
                                       [WF_UNBLOCK] = "unblock",
                                       [WF_CLEAR] = "clear",
                                       [WF_SET_TERRAIN] = "set_terrain",
                                       [WF_RESTORE] = "restore",
                                       [WF_CLOSE_LINK] = "close_link",
                                       [WF_OPEN_LINK] = "open_link",
                                       [WF_ADD_LINK] = "add_link",
                                       [WF_REMOVE_LINK] = "remove_link",
                                       [WF_ADD_INSTANCE] = "add_instance",
                                       [WF_REMOVE_INSTANCE] = "remove_instance",
                                       NULL};

bool wf_change_takes_shape(wf_change_type type)
{
    return type == WF_BLOCK || type == WF_CLEAR || type == WF_SET_TERRAIN;
}

void wf_pack_position(wf_packer *packer, const wf_position *position)
{
    if (position->axes == 0) {
        wf_pack_text(packer, position->name);
        return;
    }
    wf_pack_map(packer, 2);
    wf_pack_text(packer, "zone");
    wf_pack_text(packer, position->name);
    wf_pack_text(packer, "at");
    wf_pack_point(packer, &position->at, position->axes);
}

static void pack_floats(wf_packer *packer, const double *numbers, size_t count)
{
    wf_pack_list(packer, count);
    for (size_t i = 0; i < count; i++)
        wf_pack_float(packer, numbers[i]);
}

void wf_pack_outline(wf_open_map *map, const wf_outline *outline)
{
    const double *min = outline->min, *max = outline->max;
    if (outline->zone)
        wf_pack_text(wf_pack_key(map, "zone"), outline->zone);
    if (outline->corner_count) {
        wf_pack_list(wf_pack_key(map, "polygon"), outline->corner_count);
        for (size_t i = 0; i < outline->corner_count; i++)
            pack_floats(map->packer, outline->corners + 2 * i, 2);
    } else if (outline->radius > 0 && min[0] == max[0] && min[1] == max[1]) {
        pack_floats(wf_pack_key(map, "at"), min, 2);
    } else {
        pack_floats(wf_pack_key(map, "rect"), (double[]){min[0], min[1], max[0], max[1]}, 4);
    }
    if (outline->radius > 0)
        wf_pack_float(wf_pack_key(map, "radius"), outline->radius);
    if (outline->low > -DBL_MAX || outline->high < DBL_MAX)
        pack_floats(wf_pack_key(map, "heights"), (double[]){outline->low, outline->high}, 2);
}

static void add_text(wf_open_map *map, const char *key, const char *text)
{
    if (text && *text)
        wf_pack_text(wf_pack_key(map, key), text);
}

static void add_link_end(wf_open_map *map, const char *key, const wf_position *end)
{
    if (end->name && *end->name)
        wf_pack_position(wf_pack_key(map, key), end);
}

static void add_link_columns(wf_open_map *map, const wf_change *change)
{
    add_link_end(map, "from", &change->from);
    add_link_end(map, "to", &change->to);
    add_text(map, "kind", change->kind);
    add_text(map, "hub", change->hub);
    if (change->both_ways)
        wf_pack_bool(wf_pack_key(map, "both_ways"), true);
    if (change->cost > 0)
        wf_pack_float(wf_pack_key(map, "cost"), change->cost);
    if (change->price > 0)
        wf_pack_integer(wf_pack_key(map, "price"), change->price);
    add_text(map, "requires", change->condition);
    add_text(map, "not_in", change->not_in);
    if (change->trigger >= 0)
        wf_pack_float(wf_pack_key(map, "trigger"), change->trigger);
    if (change->has_trigger_box) {
        wf_packer *box = wf_pack_key(map, "trigger_box");
        wf_pack_list(box, WF_COUNT_OF(change->trigger_box));
        for (size_t i = 0; i < WF_COUNT_OF(change->trigger_box); i++)
            wf_pack_float(box, change->trigger_box[i]);
    }
    add_text(map, "data", change->data);
}

void wf_pack_given_change(wf_packer *packer, const wf_change *change)
{
    wf_open_map map = wf_pack_open_map(packer);
    add_text(&map, "do", wf_change_words[change->type]);
    add_text(&map, "name", change->name);
    if (wf_change_takes_shape(change->type))
        wf_pack_outline(&map, change->outline);
    if (change->type == WF_SET_TERRAIN)
        add_text(&map, "terrain", change->terrain);
    if (change->type == WF_ADD_LINK)
        add_link_columns(&map, change);
    if (change->type == WF_ADD_INSTANCE) {
        wf_pack_list(wf_pack_key(&map, "of"), change->zones.count);
        for (size_t i = 0; i < change->zones.count; i++)
            wf_pack_text(packer, change->zones.items[i]);
    }
    if (change->lifetime > 0)
        wf_pack_float(wf_pack_key(&map, "lifetime"), change->lifetime);
}
