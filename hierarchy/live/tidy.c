#include "hierarchy/live/tidy.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/text.h"
#include "hierarchy/world/blueprint.h"
#include "hierarchy/world/condition.h"

static wf_status check_text(const char *field, const char *text, size_t most_bytes, wf_error *error)
{
    const size_t length = strnlen(text, most_bytes + 1);
    if (length > most_bytes)
        return wf_fail(error, WF_TOO_LARGE, "%s may have at most %zu bytes", field, most_bytes);
    return wf_utf8_valid(text, length) ? WF_OK : wf_fail(error, WF_BAD_REQUEST, "%s is not valid UTF-8", field);
}

static wf_status check_name(const char *field, const char *name, wf_error *error)
{
    if (!name || !*name)
        return wf_fail(error, WF_BAD_REQUEST, "%s is missing", field);
    return check_text(field, name, WF_MAX_NAME_BYTES, error);
}

static wf_status check_range(const char *field, double value, double least, double most, wf_error *error)
{
    if (value >= least && value <= most)
        return WF_OK;
    return wf_fail(error, WF_BAD_REQUEST, "%s must be from %g to %g, not %g", field, least, most, value);
}

static wf_status check_coordinate(double value, wf_error *error)
{
    return check_range("a coordinate", value, -WF_MAX_COORDINATE, WF_MAX_COORDINATE, error);
}

/* 1 or -1 if every corner lies to that side of every edge, or on it; otherwise 0. */
static int winding_of(const double *corners, size_t count)
{
    bool left = false, right = false;
    for (size_t i = 0; i < count; i++) {
        const double *from = &corners[2 * i], *to = &corners[2 * ((i + 1) % count)];
        for (const double *other = corners; other < corners + 2 * count; other += 2) {
            const double ahead = (to[0] - from[0]) * (other[1] - from[1]),
                         aside = (to[1] - from[1]) * (other[0] - from[0]);
            const double rounding = 1e-9 * (fabs(ahead) + fabs(aside));
            left |= ahead - aside > rounding;
            right |= aside - ahead > rounding;
        }
    }
    return (int)left - (int)right;
}

wf_status wf_tidy_polygon(wf_outline *outline, wf_arena *arena, wf_error *error)
{
    const double *given = outline->corners;
    const size_t count = outline->corner_count;
    if (!given || count < 3 || count > WF_BARRIER_MAX_CORNERS)
        return wf_fail(error, count > WF_BARRIER_MAX_CORNERS ? WF_TOO_LARGE : WF_BAD_REQUEST,
                       "a polygon has from 3 to %d corners, not %zu", WF_BARRIER_MAX_CORNERS, given ? count : 0);
    for (size_t i = 0; i < 2 * count; i++)
        WF_TRY(check_coordinate(given[i], error));
    const int winding = winding_of(given, count);
    if (winding == 0)
        return wf_fail(error, WF_BAD_REQUEST, "the polygon must be convex, with some area and its corners in order");
    double *corners = wf_arena_take(arena, 2 * count * sizeof *corners);
    if (!corners)
        return wf_fail_memory(error);
    outline->corners = corners;
    outline->corner_count = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t number = winding > 0 ? i : count - 1 - i;
        const double *corner = &given[2 * number], *next = &given[2 * ((number + 1) % count)];
        if (corner[0] == next[0] && corner[1] == next[1])
            continue;
        for (size_t axis = 0; axis < 2; axis++) {
            corners[2 * outline->corner_count + axis] = corner[axis];
            outline->min[axis] = outline->corner_count ? fmin(outline->min[axis], corner[axis]) : corner[axis];
            outline->max[axis] = outline->corner_count ? fmax(outline->max[axis], corner[axis]) : corner[axis];
        }
        outline->corner_count++;
    }
    return WF_OK;
}

static wf_status tidy_outline(const wf_outline *given, wf_arena *arena, wf_change *tidy, wf_error *error)
{
    if (!given)
        return wf_fail(error, WF_BAD_REQUEST, "its shape is missing");
    wf_outline *outline = wf_arena_take(arena, sizeof *outline);
    if (!outline)
        return wf_fail_memory(error);
    *outline = *given;
    tidy->outline = outline;
    if (!outline->zone)
        return wf_fail(error, WF_BAD_REQUEST, "zone is missing");
    if (outline->corners || outline->corner_count > 0)
        WF_TRY(wf_tidy_polygon(outline, arena, error));
    for (int axis = 0; axis < 2; axis++) {
        WF_TRY(check_coordinate(outline->min[axis], error));
        WF_TRY(check_coordinate(outline->max[axis], error));
        if (outline->min[axis] > outline->max[axis])
            return wf_fail(error, WF_BAD_REQUEST, "its least corner has %g where its greatest has only %g",
                           outline->min[axis], outline->max[axis]);
    }
    if (!(outline->low <= outline->high))
        return wf_fail(error, WF_BAD_REQUEST, "its heights must run from low to high, not from %g to %g", outline->low,
                       outline->high);
    return check_range("radius", outline->radius, 0, WF_MAX_COORDINATE, error);
}

static wf_status tidy_end(const wf_position *given, wf_position *end, wf_error *error)
{
    if (!given->name)
        return WF_OK;
    if (given->axes == 1 || given->axes > 3)
        return wf_fail(error, WF_BAD_REQUEST, "a point has 2 or 3 coordinates, not %u", given->axes);
    *end = (wf_position){given->name, given->axes, {0, 0, 0}};
    if (given->axes > 0)
        end->at = (wf_point){given->at.x, given->at.y, given->axes == 3 ? given->at.z : 0};
    WF_TRY(check_coordinate(end->at.x, error));
    WF_TRY(check_coordinate(end->at.y, error));
    return check_coordinate(end->at.z, error);
}

static const char *trim_list(const char *list, wf_arena *arena)
{
    char *trimmed = wf_arena_take(arena, strlen(list) + 1), *end = trimmed;
    for (const char *at = list; trimmed && *at; at += *at == ';') {
        at += strspn(at, " \t");
        const size_t whole = strcspn(at, ";");
        size_t length = whole;
        while (length > 0 && strchr(" \t", at[length - 1]))
            length--;
        if (length > 0 && end > trimmed)
            *end++ = ';';
        memcpy(end, at, length);
        end += length;
        at += whole;
    }
    return trimmed;
}

static wf_status check_condition(const char *text, wf_error *error)
{
    wf_conditions conditions = {0};
    wf_error cause;
    uint32_t id;
    WF_TRY(check_text("requires", text, WF_MAX_CONDITION_BYTES, error));
    const wf_status status = wf_condition_compile(&conditions, text, &id, &cause);
    wf_conditions_free(&conditions);
    return status == WF_OK ? WF_OK : wf_fail(error, status, "requires: %s", cause.message);
}

/* NULL if its ends suit what it is. */
static const char *fault_in_ends(const wf_change *link)
{
    const bool from = link->from.name, to = link->to.name, hub = *link->hub, cast = !hub && !from;
    const bool bare =
        strcmp(link->kind, "portal") == 0 && !*link->data && !*link->condition && link->cost == 0 && link->price == 0;
    if (hub && from == to)
        return "a hub's row has one end: from for an entrance, or to for an exit";
    if (!hub && !to && (from || !bare))
        return "the link leads nowhere: give it to, or a hub if it is an entrance";
    if (cast && link->both_ways)
        return "a link with no start is cast from anywhere, and cannot go both ways";
    if (*link->not_in && !(cast && to))
        return "not_in is for casts, which have no from and no hub";
    if (link->trigger >= 0 && !from && !(hub && link->both_ways))
        return "a trigger lies round the link's start, and this one has no from";
    if (link->has_trigger_box && link->both_ways)
        return "a trigger_box lies at one end, so the way back must be a link of its own";
    return NULL;
}

static wf_status tidy_link(const wf_change *given, wf_arena *arena, wf_change *link, wf_error *error)
{
    link->kind = given->kind && *given->kind ? given->kind : "portal";
    link->data = given->data ? given->data : "";
    link->condition = given->condition ? given->condition : "";
    link->hub = given->hub ? given->hub : "";
    link->not_in = given->not_in ? given->not_in : "";
    link->cost = given->cost;
    link->trigger = given->has_trigger_box && given->trigger == WF_UNSET ? 0 : given->trigger;
    link->has_trigger_box = given->has_trigger_box;
    for (size_t i = 0; given->has_trigger_box && i < WF_COUNT_OF(link->trigger_box); i++) {
        link->trigger_box[i] = given->trigger_box[i];
        WF_TRY(check_range("trigger_box", link->trigger_box[i], -WF_MAX_COORDINATE, WF_MAX_COORDINATE, error));
    }
    link->price = given->price;
    link->both_ways = given->both_ways;
    WF_TRY(tidy_end(&given->from, &link->from, error));
    WF_TRY(tidy_end(&given->to, &link->to, error));
    WF_TRY(check_name("kind", link->kind, error));
    WF_TRY(check_text("data", link->data, WF_MAX_DATA_BYTES, error));
    WF_TRY(check_text("hub", link->hub, WF_MAX_NAME_BYTES, error));
    WF_TRY(check_text("not_in", link->not_in, WF_MAX_DATA_BYTES, error));
    WF_TRY(check_condition(link->condition, error));
    WF_TRY(check_range("cost", link->cost, 0, WF_MAX_LINK_COST, error));
    WF_TRY(check_range("price", (double)link->price, 0, (double)WF_MAX_LINK_PRICE, error));
    if (link->trigger != WF_UNSET)
        WF_TRY(check_range("trigger", link->trigger, 0, WF_MAX_TRIGGER, error));
    link->not_in = trim_list(link->not_in, arena);
    if (!link->not_in)
        return wf_fail_memory(error);
    const char *fault = fault_in_ends(link);
    return fault ? wf_fail(error, WF_BAD_REQUEST, "%s", fault) : WF_OK;
}

static wf_status check_instance(const wf_change *instance, wf_error *error)
{
    if (strpbrk(instance->name, "/;"))
        return wf_fail(error, WF_BAD_REQUEST, "an instance's name cannot hold \"/\" or \";\"");
    if (!instance->zones.items || instance->zones.count == 0)
        return wf_fail(error, WF_BAD_REQUEST, "an instance needs at least one zone to copy");
    if (instance->zones.count > WF_MAX_TEMPLATES)
        return wf_fail(error, WF_TOO_LARGE, "an instance may have at most %d zones, not %zu", WF_MAX_TEMPLATES,
                       instance->zones.count);
    for (size_t i = 0; i < instance->zones.count; i++)
        WF_TRY(check_name("a zone's name", instance->zones.items[i], error));
    return WF_OK;
}

wf_status wf_change_tidy(const wf_change *given, wf_arena *arena, wf_change *tidy, wf_error *error)
{
    *tidy = (wf_change)WF_CHANGE_INIT;
    if ((unsigned)given->type > WF_REMOVE_INSTANCE)
        return wf_fail(error, WF_BAD_REQUEST, "there is no type of change %d", (int)given->type);
    /* An instance's link is named after both. */
    const bool names_link = given->type >= WF_CLOSE_LINK && given->type <= WF_REMOVE_LINK;
    if (names_link && given->name && *given->name && (given->type != WF_ADD_LINK || wf_change_puts_back(given)))
        WF_TRY(check_text("name", given->name, 2 * WF_MAX_NAME_BYTES + 1, error));
    else
        WF_TRY(check_name("name", given->name, error));
    WF_TRY(check_range("lifetime", given->lifetime, 0, WF_MAX_LIFETIME, error));
    tidy->type = given->type;
    tidy->name = given->name;
    tidy->lifetime = given->lifetime;
    switch (given->type) {
    case WF_SET_TERRAIN:
        tidy->terrain = given->terrain;
        WF_TRY(check_name("terrain", given->terrain, error));
        return tidy_outline(given->outline, arena, tidy, error);
    case WF_BLOCK:
    case WF_CLEAR:
        return tidy_outline(given->outline, arena, tidy, error);
    case WF_ADD_LINK:
        return tidy_link(given, arena, tidy, error);
    case WF_ADD_INSTANCE:
        tidy->zones = given->zones;
        return check_instance(tidy, error);
    default:
        return WF_OK;
    }
}

wf_status wf_change_blame(size_t number, const char *name, wf_status status, const wf_error *cause, wf_error *error)
{
    if (!name || !*name)
        return wf_fail(error, status, "changes[%zu]: %s", number, cause->message);
    return wf_fail(error, status, "changes[%zu] (%s): %s", number, wf_quote(name).text, cause->message);
}
