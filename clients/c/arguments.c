#include "clients/c/arguments.h"

#include <math.h>

#include "api/sized.h"
#include "core/error.h"
#include "service/ops/limits.h"
#include "service/ops/wording.h"

void wf_writer_complain(wf_writer *writer, const char *key, const char *complaint)
{
    if (writer->status == WF_OK)
        writer->status = wf_fail(writer->error, WF_BAD_REQUEST, "%s %s", key, complaint);
}

bool wf_writer_adopt(wf_writer *writer, void *ours, const void *theirs, size_t index)
{
    if (writer->status == WF_OK && theirs)
        writer->status = wf_sized_read(ours, (const char *)theirs + index * *(const size_t *)theirs, writer->error);
    return writer->status == WF_OK;
}

static size_t checked_count(wf_writer *writer, const char *key, const void *items, size_t count)
{
    if (count > 0 && !items)
        wf_writer_complain(writer, key, "has a count, but its items are missing");
    if (count > WF_MAX_VALUES && writer->status == WF_OK)
        writer->status = wf_fail(writer->error, WF_TOO_LARGE, "%s has %zu items; a request holds at most %d values",
                                 key, count, WF_MAX_VALUES);
    return items && writer->status == WF_OK ? count : 0;
}

size_t wf_write_list(wf_writer *writer, wf_open_map *map, const char *key, const void *items, size_t count)
{
    count = checked_count(writer, key, items, count);
    wf_pack_list(wf_pack_key(map, key), count);
    return count;
}

void wf_write_text(wf_open_map *map, const char *key, const char *text)
{
    if (text)
        wf_pack_text(wf_pack_key(map, key), text);
}

void wf_write_number(wf_open_map *map, const char *key, double number, double usual)
{
    if (number != usual)
        wf_pack_float(wf_pack_key(map, key), number);
}

void wf_write_switch(wf_open_map *map, const char *key, bool on)
{
    if (on)
        wf_pack_bool(wf_pack_key(map, key), true);
}

void wf_write_whole(wf_open_map *map, const char *key, uint64_t number)
{
    uint8_t *at = wf_pack_begin(wf_pack_key(map, key), WF_NUMBER_ROOM);
    if (at)
        wf_pack_end(map->packer,
                    number > INT64_MAX ? wf_put_tagged(at, 0xCF, number, 8) : wf_put_integer(at, (int64_t)number));
}

/* ---- Positions ---- */

static bool is_sound_position(wf_writer *writer, const char *key, const wf_position *position)
{
    const bool named = position && position->name;
    if (!named)
        wf_writer_complain(writer, key, "needs the name of a zone or a place");
    else if (position->axes == 1 || position->axes > 3)
        wf_writer_complain(writer, key, "must have 2 or 3 axes, or 0 for a place");
    return named && writer->status == WF_OK;
}

void wf_write_spot(wf_writer *writer, wf_open_map *map, const char *key, const wf_position *position)
{
    if (!is_sound_position(writer, key, position))
        return;
    if (position->axes == 0)
        wf_writer_complain(writer, key, "needs a zone and a point, not a place");
    wf_write_text(map, "zone", position->name);
    wf_pack_point(wf_pack_key(map, "at"), &position->at, position->axes);
}

static void write_position_value(wf_writer *writer, const char *key, const wf_position *position)
{
    if (is_sound_position(writer, key, position))
        wf_pack_position(&writer->packer, position);
}

void wf_write_position(wf_writer *writer, wf_open_map *map, const char *key, const wf_position *position)
{
    (void)wf_pack_key(map, key);
    write_position_value(writer, key, position);
}

void wf_write_positions(wf_writer *writer, const char *key, const wf_position *positions, size_t count)
{
    count = wf_write_list(writer, &writer->keys, key, positions, count);
    for (size_t i = 0; i < count; i++)
        write_position_value(writer, key, &positions[i]);
}

/* ---- Travellers ---- */

static void write_name(wf_writer *writer, const char *key, const char *name)
{
    if (name)
        wf_pack_text(&writer->packer, name);
    else
        wf_writer_complain(writer, key, "has a name that is NULL");
}

static void write_names(wf_writer *writer, wf_open_map *map, const char *key, wf_name_list names)
{
    if (!names.items && names.count == 0)
        return;
    const size_t count = wf_write_list(writer, map, key, (const void *)names.items, names.count);
    for (size_t i = 0; names.items && i < count; i++)
        write_name(writer, key, names.items[i]);
}

static void write_values(wf_writer *writer, wf_open_map *map, const char *key, wf_value_list values)
{
    const size_t count = checked_count(writer, key, values.items, values.count);
    if (count > 0)
        wf_pack_map(wf_pack_key(map, key), count);
    for (size_t i = 0; i < count; i++) {
        write_name(writer, key, values.items[i].name);
        if (values.items[i].value == INFINITY && strcmp(key, "terrains") == 0)
            wf_pack_nil(&writer->packer);
        else
            wf_pack_float(&writer->packer, values.items[i].value);
    }
}

static void write_casts(wf_writer *writer, wf_open_map *traveller, wf_cast_list casts)
{
    const size_t count = wf_write_list(writer, traveller, "casts", casts.items, casts.count);
    for (size_t i = 0; i < count; i++) {
        wf_cast cast = WF_CAST_INIT;
        (void)wf_writer_adopt(writer, &cast, casts.items, i);
        wf_open_map map = wf_pack_open_map(&writer->packer);
        wf_write_text(&map, "name", cast.name);
        wf_write_text(&map, "kind", cast.kind);
        wf_write_position(writer, &map, "to", &cast.to);
        wf_write_number(&map, "cost", cast.cost, 0);
        wf_pack_integer(wf_pack_key(&map, "price"), cast.price);
    }
}

void wf_write_traveller(wf_writer *writer, const wf_traveller *theirs)
{
    wf_traveller ours = WF_TRAVELLER_INIT;
    if (!theirs || !wf_writer_adopt(writer, &ours, theirs, 0))
        return;
    wf_open_map map = wf_pack_open_map(wf_pack_key(&writer->keys, "traveller"));
    wf_write_text(&map, "base", ours.base);
    wf_write_number(&map, "radius", ours.radius, WF_UNSET);
    wf_write_number(&map, "speed", ours.speed, WF_UNSET);
    wf_write_number(&map, "budget", ours.budget == INFINITY ? DBL_MAX : ours.budget, WF_UNSET);
    write_values(writer, &map, "attrs", ours.attrs);
    write_values(writer, &map, "penalties", ours.penalties);
    write_values(writer, &map, "speeds", ours.speeds);
    write_values(writer, &map, "terrains", ours.terrains);
    write_names(writer, &map, "only_kinds", ours.only_kinds);
    if (ours.casts.items || ours.casts.count)
        write_casts(writer, &map, ours.casts);
    wf_open_map avoid = wf_pack_open_map(wf_pack_key(&map, "avoid"));
    write_names(writer, &avoid, "kinds", ours.avoid_kinds);
    write_names(writer, &avoid, "links", ours.avoid_links);
    write_names(writer, &avoid, "zones", ours.avoid_zones);
    write_names(writer, &avoid, "regions", ours.avoid_regions);
}

/* ---- Options and changes ---- */

static bool adopt_outline(wf_writer *writer, const char *key, wf_outline *ours, const wf_outline *theirs, size_t index)
{
    if (!wf_writer_adopt(writer, ours, theirs, index))
        return false;
    (void)checked_count(writer, key, ours->corners, ours->corner_count);
    if (!(ours->radius >= 0 && ours->low <= ours->high))
        wf_writer_complain(writer, key, "needs a radius of 0 or more, and `low` no higher than `high`");
    ours->low = fmax(ours->low, -DBL_MAX);
    ours->high = fmin(ours->high, DBL_MAX);
    return writer->status == WF_OK;
}

static void write_obstacles(wf_writer *writer, const wf_outline *obstacles, size_t count)
{
    count = wf_write_list(writer, &writer->keys, "obstacles", obstacles, count);
    for (size_t i = 0; i < count; i++) {
        wf_outline outline = WF_OUTLINE_INIT;
        wf_open_map map = wf_pack_open_map(&writer->packer);
        if (adopt_outline(writer, "an obstacle", &outline, obstacles, i))
            wf_pack_outline(&map, &outline);
    }
}

void wf_write_route_options(wf_writer *writer, const wf_route_options *theirs, bool has_paths)
{
    wf_route_options ours = WF_ROUTE_OPTIONS_INIT;
    wf_open_map *keys = &writer->keys;
    (void)wf_writer_adopt(writer, &ours, theirs, 0);
    if ((unsigned)ours.path > WF_PATH_SMOOTH || (unsigned)ours.algorithm > WF_ALGORITHM_QUICK) {
        wf_writer_complain(writer, "path or algorithm", "is none of those in wayfare.h");
        return;
    }
    wf_write_text(keys, "path", has_paths && ours.path ? wf_path_words[ours.path] : NULL);
    wf_write_text(keys, "algorithm", ours.algorithm ? wf_algorithm_words[ours.algorithm] : NULL);
    wf_write_number(keys, "snap", ours.snap == INFINITY ? DBL_MAX : ours.snap, WF_ZONE_SNAP);
    wf_write_number(keys, "max_cost", ours.max_cost == INFINITY ? WF_UNSET : ours.max_cost, WF_UNSET);
    wf_write_number(keys, "within", ours.within, 0);
    wf_write_number(keys, "alternatives", ours.alternatives, 0);
    wf_write_switch(keys, "partial", ours.partial);
    wf_write_switch(keys, "show_search", ours.show_search && ours.algorithm > WF_ALGORITHM_EXACT);
    wf_write_traveller(writer, ours.traveller);
    wf_write_switch(keys, "timed", ours.timed);
    if (ours.spent)
        wf_pack_integer(wf_pack_key(keys, "spent"), ours.spent);
    if (ours.refused.count)
        write_names(writer, keys, "refused", ours.refused);
    if (ours.via_count)
        wf_write_positions(writer, "via", ours.via, ours.via_count);
    if (ours.obstacle_count)
        write_obstacles(writer, ours.obstacles, ours.obstacle_count);
}

/* wf_pack_given_change takes these for granted. */
static bool is_sound_change(wf_writer *writer, const wf_change *change)
{
    if ((unsigned)change->type > WF_REMOVE_INSTANCE)
        wf_writer_complain(writer, "a change's type", "is none of those in wayfare.h");
    if (wf_change_takes_shape(change->type) && !change->outline)
        wf_writer_complain(writer, "a block, a clear or a terrain", "needs an outline");
    if (!(change->lifetime >= 0 && change->cost >= 0 && change->price >= 0) ||
        !(change->trigger >= 0 || change->trigger == WF_UNSET))
        wf_writer_complain(writer, "a change's lifetime, cost, price and trigger", "must be 0 or more");
    if (change->from.name)
        (void)is_sound_position(writer, "a link's from", &change->from);
    if (change->to.name)
        (void)is_sound_position(writer, "a link's to", &change->to);
    const size_t zones = checked_count(writer, "zones", (const void *)change->zones.items, change->zones.count);
    for (size_t i = 0; i < zones; i++)
        if (!change->zones.items[i])
            wf_writer_complain(writer, "zones", "has a name that is NULL");
    return writer->status == WF_OK;
}

void wf_write_changes(wf_writer *writer, const wf_change *theirs, size_t count)
{
    count = wf_write_list(writer, &writer->keys, "changes", theirs, count);
    for (size_t i = 0; i < count; i++) {
        wf_change change = WF_CHANGE_INIT;
        wf_outline outline = WF_OUTLINE_INIT;
        if (!wf_writer_adopt(writer, &change, theirs, i) || !is_sound_change(writer, &change) ||
            !adopt_outline(writer, "a change's outline", &outline, change.outline, 0))
            return;
        change.outline = &outline;
        wf_pack_given_change(&writer->packer, &change);
    }
}
