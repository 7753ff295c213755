#include "tests/support/living_edits.h"

#include <string.h>

/* Each maker gives false, with the model as it was, if there is nothing for it to do. */
typedef struct draw {
    wf_living *model;
    wf_dice *dice;
    wf_living_change *room;
    wf_change change;
} draw;

/* No source can say that: a link's ends must be on the floor. */
static bool buries_a_trigger(const wf_living *model)
{
    for (const wf_living_link *link = model->links; link < model->links + model->link_count; link++)
        if (link->trigger && wf_living_is_buried(model, link))
            return true;
    return false;
}

static bool add_shape(draw *d, wf_change_type type)
{
    wf_living *model = d->model;
    wf_living_site site = wf_living_any_site(model, d->dice);
    const bool on_mesh = wf_living_is_mesh(model, site.zone);
    if (model->shape_count == WF_LIVING_SHAPES || (on_mesh && type != WF_BLOCK))
        return false;
    const wf_point at = wf_plain_centre(&model->maps[site.zone % WF_LIVING_TEMPLATES], site.cell);
    wf_living_shape *shape = &d->room->shape;
    *shape =
        (wf_living_shape){.name = wf_living_named(0, "shape", (int)d->dice->rolls), .type = type, .zone = site.zone};
    shape->terrain = wf_roll(d->dice, 0, WF_PLAIN_TERRAINS - 1);
    wf_barrier *barrier = &shape->barrier;
    if (on_mesh) { /* whole squares, so that a source can say the same */
        barrier->min = (wf_point){at.x - 0.5, at.y - 0.5, 0};
        barrier->max.x = at.x + 0.5 + wf_roll(d->dice, 0, 2);
        barrier->max.y = at.y + 0.5 + wf_roll(d->dice, 0, 2);
    } else {
        const double size = wf_roll(d->dice, 1, type == WF_BLOCK ? 4 : 8);
        *barrier = wf_test_barrier(d->dice, (wf_point){at.x + 0.213, at.y - 0.171, 0}, size, &shape->corners);
    }
    model->shapes[model->shape_count++] = *shape;
    if (buries_a_trigger(model)) {
        model->shape_count--;
        return false;
    }
    d->room->words[0] = wf_living_zone_name(site.zone);
    d->room->words[1] = wf_living_named(0, "terrain", shape->terrain);
    d->room->outline = (wf_outline){sizeof(wf_outline),
                                    d->room->words[0].text,
                                    {barrier->min.x, barrier->min.y},
                                    {barrier->max.x, barrier->max.y},
                                    barrier->reach,
                                    -DBL_MAX,
                                    DBL_MAX,
                                    barrier->corners,
                                    barrier->corner_count};
    d->room->name = shape->name;
    d->change.type = type;
    d->change.outline = &d->room->outline;
    d->change.terrain = type == WF_SET_TERRAIN ? d->room->words[1].text : NULL;
    return true;
}

static bool has_added_end_in(const wf_living *model, int zone)
{
    for (const wf_living_link *link = model->links; link < model->links + model->link_count; link++)
        if (link->added && (link->from.zone == zone || link->to.zone == zone))
            return true;
    return false;
}

static bool take_shape_back(draw *d)
{
    wf_living *model = d->model;
    if (model->shape_count == 0)
        return false;
    wf_living_shape *shape = &model->shapes[wf_roll(d->dice, 0, model->shape_count - 1)];
    if (shape->type == WF_CLEAR && has_added_end_in(model, shape->zone))
        return false; /* the end may rest on it */
    d->room->name = shape->name;
    d->change.type = shape->type == WF_BLOCK ? WF_UNBLOCK : WF_RESTORE;
    memmove(shape, shape + 1, (size_t)(model->shapes + --model->shape_count - shape) * sizeof *shape);
    return true;
}

static wf_position end_of(const wf_living *model, wf_living_site site, wf_living_name *name)
{
    if (site.zone < 0)
        return (wf_position){0};
    *name = wf_living_zone_name(site.zone);
    return (wf_position){name->text, wf_living_is_mesh(model, site.zone) ? 3 : 2, wf_living_point(model, site)};
}

static bool add_any_link(draw *d)
{
    wf_living_link *link = &d->room->link;
    *link = wf_living_any_link(d->model, d->dice, 100 + (int)d->dice->rolls);
    link->added = true;
    d->model->links[d->model->link_count++] = *link;
    d->room->name = link->name;
    d->room->words[2] = wf_living_named(0, "zone", link->not_in);
    d->change.type = WF_ADD_LINK;
    d->change.from = end_of(d->model, link->from, &d->room->words[0]);
    d->change.to = end_of(d->model, link->to, &d->room->words[1]);
    d->change.not_in = link->not_in < 0 ? NULL : d->room->words[2].text;
    d->change.hub = link->hub.text;
    d->change.condition = link->gated ? "key" : NULL;
    d->change.trigger = link->trigger ? 1 : WF_UNSET;
    d->change.both_ways = link->both_ways;
    d->change.cost = link->cost;
    d->change.price = link->price;
    return true;
}

static bool alter_link(draw *d)
{
    wf_living_link *link = &d->model->links[wf_roll(d->dice, 0, d->model->link_count - 1)];
    if (link->removed && link->added)
        return false;
    d->room->name = link->name;
    if (link->removed || wf_chance(d->dice, 35)) {
        d->change.type = link->removed ? WF_ADD_LINK : WF_REMOVE_LINK;
        link->removed = !link->removed;
        link->closed = false;
    } else {
        link->closed = !link->closed && wf_chance(d->dice, 90);
        d->change.type = link->closed ? WF_CLOSE_LINK : WF_OPEN_LINK;
    }
    return true;
}

static bool alter_instance(draw *d)
{
    const int instance = wf_roll(d->dice, 1, WF_LIVING_INSTANCES), chosen = wf_roll(d->dice, 1, 7);
    bool *exists = &d->model->exists[(size_t)instance * WF_LIVING_TEMPLATES];
    d->room->name = wf_living_named(0, "run", instance);
    if (memchr(exists, true, WF_LIVING_TEMPLATES)) {
        if (wf_chance(d->dice, 50))
            return false;
        wf_living_remove_instance(d->model, instance);
        d->change.type = WF_REMOVE_INSTANCE;
        return true;
    }
    d->change.type = WF_ADD_INSTANCE;
    d->change.zones.items = d->room->zones;
    for (int i = 0; i < WF_LIVING_TEMPLATES; i++) {
        exists[i] = chosen >> i & 1;
        d->room->words[i] = wf_living_zone_name(i);
        if (exists[i])
            d->room->zones[d->change.zones.count++] = d->room->words[i].text;
    }
    wf_living_copy_links(d->model, instance);
    return true;
}

wf_change wf_living_any_change(wf_living *model, wf_dice *dice, wf_living_change *room)
{
    draw d = {model, dice, room, WF_CHANGE_INIT};
    d.change.name = room->name.text;
    for (bool made = false; !made;) {
        const int sort = wf_roll(dice, 0, 99);
        made = sort < 25   ? add_shape(&d, WF_BLOCK)
               : sort < 45 ? add_shape(&d, sort < 35 ? WF_CLEAR : WF_SET_TERRAIN)
               : sort < 57 ? take_shape_back(&d)
               : sort < 70 ? add_any_link(&d)
               : sort < 88 ? alter_link(&d)
                           : alter_instance(&d);
    }
    return d.change;
}
