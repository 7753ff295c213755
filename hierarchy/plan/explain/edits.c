/* Closed links and standing blocks as hurdles. Blocks are numbered after the world's links. */
#include "hierarchy/plan/explain/inquiry.h"

typedef struct block_noting {
    wf_inquiry *inquiry;
    const wf_blocked_zone *zone;
    uint32_t link;
    const wf_point *at; /* in ground axes: only blocks that keep the traveller from this point; or NULL */
} block_noting;

static bool shape_holds_end(void *context, const wf_barrier *shape)
{
    return wf_barrier_holds(shape, *((const block_noting *)context)->at);
}

static bool note_block(void *context, uint32_t index)
{
    block_noting *noting = context;
    wf_inquiry *inquiry = noting->inquiry;
    const uint32_t zone = noting->zone->zone;
    const size_t number = inquiry->world->blueprint.links.count + noting->zone->first + index;
    if (!noting->at || wf_find_block_shape(inquiry->world->zones[zone].ground, &noting->zone->tree->blocks[index].shape,
                                           inquiry->traveller.radius, shape_holds_end, noting))
        wf_note(inquiry,
                (wf_encounter){wf_hurdle_is(WF_HURDLE_EDIT, number), noting->link, WF_NONE, zone, false, false});
    return false;
}

static void note_blocks_along(block_noting noting, uint32_t zone, wf_point from, wf_point to)
{
    const wf_ground *ground = noting.inquiry->world->zones[zone].ground;
    noting.zone = wf_standing_in(noting.inquiry->traveller.standing, zone);
    if (noting.zone)
        wf_block_tree_find(noting.zone->tree, wf_to_ground_axes(from, ground->up), wf_to_ground_axes(to, ground->up),
                           noting.inquiry->traveller.radius + 2 * ground->grain, note_block, &noting);
}

void wf_note_blocks_near(wf_inquiry *inquiry, const wf_leg *leg, uint32_t zone)
{
    for (size_t i = 1; i < leg->point_count; i++)
        note_blocks_along((block_noting){inquiry, NULL, WF_NONE, NULL}, zone, leg->points[i - 1], leg->points[i]);
}

static void note_blocks_on_end(wf_inquiry *inquiry, uint32_t link, wf_location end)
{
    const wf_point at = wf_to_ground_axes(end.spot.at, inquiry->world->zones[end.zone].ground->up);
    note_blocks_along((block_noting){inquiry, NULL, link, &at}, end.zone, end.spot.at, end.spot.at);
}

void wf_note_link_edits(wf_inquiry *inquiry, uint32_t link)
{
    const wf_own_cast *cast = wf_own_cast_of(inquiry, link);
    if (!inquiry->traveller.standing)
        return;
    if (cast)
        note_blocks_on_end(inquiry, link, cast->to);
    else if (wf_link_is_closed(inquiry->traveller.standing, link))
        wf_note(inquiry, (wf_encounter){wf_hurdle_is(WF_HURDLE_EDIT, link), link, WF_NONE, WF_NONE, false, false});
    for (int end = 0; end < 2 && !cast; end++)
        if (inquiry->world->links[link].ends[end].zone != WF_NONE)
            note_blocks_on_end(inquiry, link, wf_port_location(inquiry->world, inquiry->world->links[link].ends[end]));
}

void wf_word_edit(wf_inquiry *inquiry, const wf_encounter *encounter, wf_reason *reason)
{
    const size_t links = inquiry->world->blueprint.links.count, number = wf_number_of(encounter->hurdle);
    if (number < links) {
        reason->cause = "closed";
        wf_say(inquiry, "%s is closed", reason->link);
        return;
    }
    const wf_blocked_zone *zone = wf_standing_in(inquiry->traveller.standing, encounter->zone);
    reason->cause = "block";
    reason->block = zone->tree->blocks[number - links - zone->first].name;
    if (reason->link)
        wf_say(inquiry, "block %s stands on an end of %s, in %s", reason->block, reason->link, reason->zone);
    else
        wf_say(inquiry, "block %s is in the way in %s", reason->block, reason->zone);
}
