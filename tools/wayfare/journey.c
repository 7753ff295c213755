#include "tools/wayfare/journey.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/error.h"

wf_spot wf_spot_read(const char *zone, const json_t *point)
{
    wf_spot spot = {.zone = zone};
    size_t axes = json_array_size(point);
    if (axes == 2 || axes == 3)
        for (; spot.axes < axes; spot.axes++)
            spot.at[spot.axes] = json_number_value(json_array_get(point, spot.axes));
    return spot;
}

wf_spot wf_position_read(const json_t *position)
{
    return wf_spot_read(wf_text_at(position, "zone"), json_object_get(position, "at"));
}

static wf_step read_step(wf_journey *journey, const json_t *leg)
{
    wf_step step = {.cost = json_number_value(json_object_get(leg, "cost"))};
    if (strcmp(wf_text_at(leg, "type"), "walk") == 0) {
        step.points = json_object_get(leg, "points");
        step.from = wf_spot_read(wf_text_at(leg, "zone"), json_array_get(step.points, 0));
        step.to = wf_spot_read(step.from.zone, json_array_get(step.points, json_array_size(step.points) - 1));
        step.length = json_number_value(json_object_get(leg, "length"));
        step.on_road = json_is_true(json_object_get(leg, "road"));
        *(step.on_road ? &journey->on_roads : &journey->walked) += step.length;
        return step;
    }
    step.link = ++journey->links;
    step.from = wf_position_read(json_object_get(leg, "from"));
    step.to = wf_position_read(json_object_get(leg, "to"));
    step.name = wf_text_at(leg, "name");
    step.kind = wf_text_at(leg, "kind");
    step.entrance = wf_text_at(leg, "entrance");
    step.data = wf_text_at(leg, "data");
    step.price = json_integer_value(json_object_get(leg, "price"));
    return step;
}

static bool read_search(wf_step *walk, const json_t *cells)
{
    for (size_t i = 0; i < json_array_size(cells); i++) {
        const json_t *cell = json_array_get(cells, i);
        if (!wf_array_push(&walk->searched, ((wf_ground_point){wf_number_in(cell, 0), wf_number_in(cell, 1)})))
            return false;
    }
    return true;
}

static wf_status read_journey(wf_journey *journey, const json_t *reply, wf_error *error)
{
    const json_t *legs = json_object_get(reply, "legs");
    if (!json_is_array(legs))
        return wf_fail(error, WF_INTERNAL, "the reply has no legs");
    journey->cost = json_number_value(json_object_get(reply, "cost"));
    const json_t *time = json_object_get(reply, "time");
    journey->penalties = time ? journey->cost - json_number_value(time) : 0;
    journey->price = json_integer_value(json_object_get(reply, "price"));
    journey->optimal = json_object_get(reply, "optimal");
    journey->expanded = json_object_get(reply, "expanded");
    for (size_t i = 0; i < json_array_size(legs); i++) {
        wf_step step = read_step(journey, json_array_get(legs, i));
        if (!step.from.axes || !step.to.axes)
            return wf_fail(error, WF_INTERNAL, "leg %zu of the reply has no ends", i + 1);
        if (!wf_array_push(&journey->steps, step) ||
            !read_search(&journey->steps.items[i], json_object_get(json_array_get(legs, i), "searched")))
            return wf_fail_memory(error);
    }
    return WF_OK;
}

wf_words wf_say_position(const json_t *position)
{
    if (json_is_string(position))
        return wf_say_name(json_string_value(position));
    const wf_spot spot = wf_position_read(position);
    char text[2 * sizeof(wf_words)];
    (void)snprintf(text, sizeof text, "%s:%s", wf_say_name(spot.zone).text, wf_say_point(spot.at, spot.axes).text);
    return wf_say_name(text);
}

static wf_status find_landmark(wf_landmark *landmark, const json_t *position, wf_endpoint *endpoint, wf_error *error)
{
    landmark->label = wf_say_position(position);
    if (json_is_string(position)) {
        json_t *request = json_pack("{ss ss}", "op", "locate", "position", json_string_value(position));
        const wf_status status =
            request ? wf_endpoint_ask(endpoint, request, &landmark->reply, error) : wf_fail_memory(error);
        json_decref(request);
        WF_TRY(status);
        position = json_object_get(landmark->reply, "position");
    }
    landmark->spot = wf_position_read(position);
    return WF_OK;
}

wf_status wf_plan_add(wf_plan *plan, const json_t *route, wf_error *error)
{
    if (!wf_array_push(&plan->journeys, (wf_journey){.links = 0}))
        return wf_fail_memory(error);
    return read_journey(&plan->journeys.items[plan->journeys.count - 1], route, error);
}

wf_status wf_plan_read(wf_plan *plan, const wf_question *question, const json_t *reply, wf_error *error)
{
    const json_t *request = question->request, *via = json_object_get(request, "via");
    const json_t *goal = json_object_get(request, "to"), *others = json_object_get(reply, "alternatives");
    *plan =
        (wf_plan){.from = wf_say_position(json_object_get(request, "from")),
                  .goal.label = wf_say_position(goal ? goal : json_object_get(reply, "target")),
                  .obstacles = json_object_get(request, "obstacles"),
                  .terrains = json_object_get(json_object_get(request, "traveller"), "terrains"),
                  .styled = json_object_get(request, "algorithm") || strcmp(wf_text_at(request, "path"), "smooth") == 0,
                  .falls_short = json_is_false(json_object_get(reply, "reached"))};
    if (plan->falls_short)
        WF_TRY(find_landmark(&plan->goal, goal, question->endpoint, error));
    for (size_t i = 0; i < json_array_size(via); i++) {
        if (!wf_array_push(&plan->stops, (wf_landmark){.reply = NULL}))
            return wf_fail_memory(error);
        WF_TRY(find_landmark(&plan->stops.items[i], json_array_get(via, i), question->endpoint, error));
    }
    for (size_t i = 0; i <= json_array_size(others); i++)
        WF_TRY(wf_plan_add(plan, i ? json_array_get(others, i - 1) : reply, error));
    return WF_OK;
}

void wf_plan_free(wf_plan *plan)
{
    json_decref(plan->goal.reply);
    for (size_t i = 0; i < plan->stops.count; i++)
        json_decref(plan->stops.items[i].reply);
    for (size_t i = 0; i < plan->journeys.count; i++) {
        wf_journey *journey = &plan->journeys.items[i];
        for (size_t k = 0; k < journey->steps.count; k++)
            wf_array_free(&journey->steps.items[k].searched);
        wf_array_free(&journey->steps);
    }
    wf_array_free(&plan->stops);
    wf_array_free(&plan->journeys);
}

/* A leg ends at each stop, on the floor nearest to it. */
size_t wf_journey_find_stop(const wf_journey *journey, const wf_spot *stop, size_t done)
{
    double nearest = INFINITY;
    size_t found = done;
    for (size_t i = done; i <= journey->steps.count && journey->steps.count > 0; i++) {
        const wf_spot *end = i ? &journey->steps.items[i - 1].to : &journey->steps.items[0].from;
        double squared = 0;
        for (size_t axis = 0; axis < stop->axes; axis++)
            squared += pow(end->at[axis] - stop->at[axis], 2);
        if (squared < nearest && strcmp(end->zone, stop->zone) == 0) {
            nearest = squared;
            found = i;
        }
    }
    return found;
}

wf_words wf_plan_say_alternative(const wf_plan *plan, size_t index)
{
    wf_words words;
    const double more = fmax(0, plan->journeys.items[index].cost - plan->journeys.items[0].cost);
    (void)snprintf(words.text, sizeof words.text, "Alternative %zu, %.48s more", index, wf_say_duration(more).text);
    return words;
}

wf_words wf_plan_say_search(const wf_plan *plan, size_t index, const char *separator)
{
    const wf_journey *journey = &plan->journeys.items[index];
    wf_words words = {""};
    const bool proven = !json_is_false(journey->optimal);
    if (journey->expanded)
        (void)snprintf(words.text, sizeof words.text, "%.48s expanded%s%s",
                       wf_say_count((size_t)json_integer_value(journey->expanded), "node").text, separator,
                       proven ? "optimal" : "not proven optimal");
    return journey->expanded || proven || !plan->styled ? words : (wf_words){"not proven optimal"};
}

wf_words wf_journey_summary(const wf_journey *journey, const char *separator)
{
    char penalties[80] = "", walked[56] = "", roads[56] = "", price[40] = "";
    if (journey->penalties >= 0.05)
        (void)snprintf(penalties, sizeof penalties, " with %.48s of penalties",
                       wf_say_duration(journey->penalties).text);
    if (journey->walked > 0)
        (void)snprintf(walked, sizeof walked, "%s%.32s on foot", separator, wf_say_number(journey->walked, 1).text);
    if (journey->on_roads > 0)
        (void)snprintf(roads, sizeof roads, "%s%.32s by road", separator, wf_say_number(journey->on_roads, 1).text);
    if (journey->price)
        (void)snprintf(price, sizeof price, "%sprice %" PRId64, separator, journey->price);
    wf_words words;
    (void)snprintf(words.text, sizeof words.text, "%.48s%s%s%.16s%s%s%s", wf_say_duration(journey->cost).text,
                   penalties, separator, journey->links ? wf_say_count(journey->links, "link").text : "no links",
                   walked, roads, price);
    return words;
}
