#include "tools/wayfare/journey.h"

#include <inttypes.h>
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

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

wf_spot wf_position_read(const json_t *position)
{
    return wf_spot_read(text_of(position, "zone"), json_object_get(position, "at"));
}

static wf_step read_step(wf_journey *journey, const json_t *leg)
{
    wf_step step = {.cost = json_number_value(json_object_get(leg, "cost"))};
    if (strcmp(text_of(leg, "type"), "walk") == 0) {
        step.points = json_object_get(leg, "points");
        step.from = wf_spot_read(text_of(leg, "zone"), json_array_get(step.points, 0));
        step.to = wf_spot_read(step.from.zone, json_array_get(step.points, json_array_size(step.points) - 1));
        step.length = json_number_value(json_object_get(leg, "length"));
        journey->walked += step.length;
        return step;
    }
    step.link = ++journey->links;
    step.from = wf_position_read(json_object_get(leg, "from"));
    step.to = wf_position_read(json_object_get(leg, "to"));
    step.name = text_of(leg, "name");
    step.kind = text_of(leg, "kind");
    step.data = text_of(leg, "data");
    step.price = json_integer_value(json_object_get(leg, "price"));
    return step;
}

wf_status wf_journey_read(wf_journey *journey, const json_t *reply, wf_error *error)
{
    const json_t *legs = json_object_get(reply, "legs");
    if (!json_is_array(legs))
        return wf_fail(error, WF_INTERNAL, "the reply has no legs");
    journey->cost = json_number_value(json_object_get(reply, "cost"));
    journey->price = json_integer_value(json_object_get(reply, "price"));
    for (size_t i = 0; i < json_array_size(legs); i++) {
        wf_step step = read_step(journey, json_array_get(legs, i));
        if (!step.from.axes || !step.to.axes)
            return wf_fail(error, WF_INTERNAL, "leg %zu of the reply has no ends", i + 1);
        if (!wf_array_push(&journey->steps, step))
            return wf_fail_memory(error);
    }
    return WF_OK;
}

wf_words wf_journey_summary(const wf_journey *journey, const char *separator)
{
    char walked[64] = "", price[64] = "";
    if (journey->walked > 0)
        (void)snprintf(walked, sizeof walked, "%s%.32s on foot", separator, wf_say_number(journey->walked, 1).text);
    if (journey->price)
        (void)snprintf(price, sizeof price, "%sprice %" PRId64, separator, journey->price);
    wf_words words;
    (void)snprintf(words.text, sizeof words.text, "%.48s%s%.48s%s%s", wf_say_duration(journey->cost).text, separator,
                   journey->links ? wf_say_count(journey->links, "link").text : "no links", walked, price);
    return words;
}
