#include "tests/support/living.h"

#include <stdio.h>
#include <string.h>

#include "tests/support/plain_world.h"

wf_living_name wf_living_named(int instance, const char *word, int number)
{
    wf_living_name name;
    if (instance > 0)
        (void)snprintf(name.text, sizeof name.text, "run%d/%s%d", instance, word, number);
    else
        (void)snprintf(name.text, sizeof name.text, "%s%d", word, number);
    return name;
}

wf_living_name wf_living_zone_name(int zone)
{
    return wf_living_named(zone / WF_LIVING_TEMPLATES, "zone", zone % WF_LIVING_TEMPLATES);
}

bool wf_living_is_mesh(const wf_living *model, int zone)
{
    return model->has_mesh && zone % WF_LIVING_TEMPLATES == WF_LIVING_TEMPLATES - 1;
}

uint8_t wf_living_cell(const wf_living *model, wf_living_site site, bool with_blocks)
{
    const wf_plain_grid *map = &model->maps[site.zone % WF_LIVING_TEMPLATES];
    int cell = map->cells[site.cell] & ~(WF_PLAIN_WALL_X | WF_PLAIN_WALL_Y);
    bool blocked = false;
    for (const wf_living_shape *shape = model->shapes; shape < model->shapes + model->shape_count; shape++) {
        wf_barrier barrier = shape->barrier;
        barrier.corners = barrier.corner_count ? shape->corners.pairs : NULL;
        if (shape->zone != site.zone || wf_test_gap(&barrier, wf_plain_centre(map, site.cell)) > 0)
            continue;
        blocked |= with_blocks && shape->type == WF_BLOCK;
        if (shape->type == WF_CLEAR)
            cell |= WF_PLAIN_FLOOR;
        if (shape->type == WF_SET_TERRAIN)
            cell = (cell & ~(3 << WF_PLAIN_TERRAIN_SHIFT)) | shape->terrain << WF_PLAIN_TERRAIN_SHIFT;
    }
    return (uint8_t)(blocked ? cell & ~WF_PLAIN_FLOOR : cell);
}

bool wf_living_is_buried(const wf_living *model, const wf_living_link *link)
{
    return (link->from.zone >= 0 && !(wf_living_cell(model, link->from, true) & WF_PLAIN_FLOOR)) ||
           (link->to.zone >= 0 && !(wf_living_cell(model, link->to, true) & WF_PLAIN_FLOOR));
}

int wf_living_any_zone(const wf_living *model, wf_dice *dice)
{
    for (;;) {
        const int zone = wf_roll(dice, 0, WF_LIVING_ZONES - 1);
        if (model->exists[zone])
            return zone;
    }
}

wf_living_site wf_living_any_site(const wf_living *model, wf_dice *dice)
{
    wf_living_site site = {wf_living_any_zone(model, dice), 0};
    const wf_plain_grid *map = &model->maps[site.zone % WF_LIVING_TEMPLATES];
    do
        site.cell = wf_roll(dice, 0, map->width * map->height - 1);
    while (!(wf_living_cell(model, site, false) & WF_PLAIN_FLOOR));
    return site;
}

wf_point wf_living_point(const wf_living *model, wf_living_site site)
{
    const wf_point at = wf_plain_centre(&model->maps[site.zone % WF_LIVING_TEMPLATES], site.cell);
    return wf_living_is_mesh(model, site.zone) ? (wf_point){at.x, 0, at.y} : (wf_point){at.x, at.y, 0};
}

wf_living_link wf_living_any_link(const wf_living *model, wf_dice *dice, int number)
{
    wf_living_link link = {.name = wf_living_named(0, "link", number), .not_in = -1};
    link.from = wf_living_any_site(model, dice);
    link.to = wf_living_any_site(model, dice);
    link.both_ways = wf_chance(dice, 55);
    link.gated = wf_chance(dice, 15);
    link.cost = wf_roll(dice, 0, 6);
    link.price = wf_roll(dice, 0, 2);
    if (wf_chance(dice, 25)) {
        link.hub = wf_living_named(0, "hub", wf_roll(dice, 0, 1));
        (wf_chance(dice, 50) ? &link.from : &link.to)->zone = -1;
    } else if (wf_chance(dice, 10)) {
        link.from.zone = -1;
        link.both_ways = false;
        link.cost += 10;
        link.not_in = wf_roll(dice, -1, WF_LIVING_TEMPLATES - 1);
    } else {
        link.trigger = !model->has_mesh && wf_chance(dice, 8) && !wf_living_is_buried(model, &link);
    }
    return link;
}

void wf_living_random(wf_living *model, wf_dice *dice)
{
    *model = (wf_living){.has_mesh = wf_chance(dice, 35)};
    for (int zone = 0; zone < WF_LIVING_TEMPLATES; zone++) {
        const bool is_mesh = wf_living_is_mesh(model, zone);
        model->maps[zone] = wf_plain_grid_random(dice, is_mesh ? WF_LIVING_SIDE / 2 : WF_LIVING_SIDE);
        if (!is_mesh)
            wf_plain_grid_vary(&model->maps[zone], dice, wf_plain_weights);
        model->gates[zone] = !is_mesh && wf_chance(dice, 30) ? wf_roll(dice, 0, model->maps[zone].width - 1) : -1;
        model->exists[zone] = true;
    }
    model->built_count = wf_roll(dice, 4, 16);
    for (; model->link_count < model->built_count; model->link_count++)
        model->links[model->link_count] = wf_living_any_link(model, dice, model->link_count);
}

void wf_living_free(wf_living *model)
{
    for (int zone = 0; zone < WF_LIVING_TEMPLATES; zone++)
        free(model->maps[zone].cells);
}

static bool is_copied(const wf_living *model, int instance, wf_living_site site)
{
    return site.zone >= 0 && model->exists[instance * WF_LIVING_TEMPLATES + site.zone];
}

static bool can_enter_hub(const wf_living *model, int instance, const char *hub)
{
    for (const wf_living_link *row = model->links; *hub && row < model->links + model->built_count; row++)
        if (strcmp(row->hub.text, hub) == 0 &&
            (is_copied(model, instance, row->from) || (row->both_ways && is_copied(model, instance, row->to))))
            return true;
    return false;
}

void wf_living_copy_links(wf_living *model, int instance)
{
    for (int i = 0; i < model->built_count; i++) {
        const wf_living_link *link = &model->links[i];
        const bool at_hub = can_enter_hub(model, instance, link->hub.text);
        const bool out = link->from.zone < 0 ? at_hub : is_copied(model, instance, link->from);
        const bool back = link->both_ways && (link->to.zone < 0 ? at_hub : is_copied(model, instance, link->to));
        if (!out && !back)
            continue;
        wf_living_link copy = *link;
        copy.name = wf_living_named(instance, "link", i);
        copy.hub = at_hub ? wf_living_named(instance, "hub", link->hub.text[strlen("hub")] - '0') : link->hub;
        copy.from = out ? link->from : link->to;
        copy.to = out ? link->to : link->from;
        copy.from.zone += is_copied(model, instance, copy.from) ? instance * WF_LIVING_TEMPLATES : 0;
        copy.to.zone += is_copied(model, instance, copy.to) ? instance * WF_LIVING_TEMPLATES : 0;
        copy.both_ways = out && back;
        copy.closed = copy.removed = false;
        copy.instance = instance;
        model->links[model->link_count++] = copy;
    }
}

void wf_living_remove_instance(wf_living *model, int instance)
{
    int links = 0, shapes = 0;
    for (const wf_living_link *link = model->links; link < model->links + model->link_count; link++)
        if (link->instance != instance && link->from.zone / WF_LIVING_TEMPLATES != instance &&
            link->to.zone / WF_LIVING_TEMPLATES != instance)
            model->links[links++] = *link;
    for (int i = 0; i < model->shape_count; i++)
        if (model->shapes[i].zone / WF_LIVING_TEMPLATES != instance)
            model->shapes[shapes++] = model->shapes[i];
    model->link_count = links;
    model->shape_count = shapes;
    for (int i = 0; i < WF_LIVING_TEMPLATES; i++)
        model->exists[instance * WF_LIVING_TEMPLATES + i] = false;
}
