/* A track as a journey, so that it is drawn as a route is. */
#include "tools/wayfare/tracks/draw.h"

#include <math.h>
#include <string.h>

#include "tools/wayfare/picture/picture.h"

/* More would hide the offence, so only the end of a long track is drawn. */
enum { MOST_SAMPLES_DRAWN = 600, MOST_JUMPS_DRAWN = 8 };

wf_spot wf_logged_spot(const wf_logged *sample)
{
    const bool flat = isnan(sample->at[2]);
    return (wf_spot){sample->zone, {sample->at[0], sample->at[1], flat ? 0 : sample->at[2]}, flat ? 2 : 3};
}

json_t *wf_spot_point(const wf_spot *spot)
{
    const double *at = spot->at;
    return spot->axes == 2 ? json_pack("[ff]", at[0], at[1]) : json_pack("[fff]", at[0], at[1], at[2]);
}

static bool is_jump(const wf_logged *sample)
{
    return *sample->via || sample->forced || strcmp(sample->zone, sample[-1].zone) != 0;
}

static double seconds_between(const wf_logged *from, const wf_logged *to)
{
    return isnan(from->time) ? 0 : to->time - from->time;
}

static bool add_jump_step(wf_journey *journey, const wf_logged *to)
{
    const char *kind = to->forced ? "forced" : *to->via ? to->via : "link";
    const wf_step step = {.link = ++journey->links,
                          .from = wf_logged_spot(to - 1),
                          .to = wf_logged_spot(to),
                          .cost = seconds_between(to - 1, to),
                          .kind = kind,
                          .entrance = ""};
    return wf_array_push(&journey->steps, step);
}

/* `walks` owns the points. */
static bool add_walk_step(wf_journey *journey, json_t *walks, const wf_logged *first, const wf_logged *last)
{
    json_t *points = json_array();
    bool added = json_array_append_new(walks, points) == 0;
    for (const wf_logged *sample = first; added && sample <= last; sample++) {
        const wf_spot spot = wf_logged_spot(sample);
        added = json_array_append_new(points, wf_spot_point(&spot)) == 0;
    }
    const wf_step step = {.from = wf_logged_spot(first),
                          .to = wf_logged_spot(last),
                          .cost = seconds_between(first, last),
                          .points = points};
    return added && wf_array_push(&journey->steps, step);
}

static bool retrace(wf_journey *journey, json_t *walks, const wf_logged *first, const wf_logged *last)
{
    for (const wf_logged *end = first; end <= last; end++) {
        if (end < last && !is_jump(end + 1))
            continue;
        if (!add_walk_step(journey, walks, first, end) || (end < last && !add_jump_step(journey, end + 1)))
            return false;
        first = end + 1;
    }
    return true;
}

static void title_track(wf_plan *plan, const wf_track *track, const json_t *verdict, const wf_logged *first)
{
    wf_check *check = &plan->check;
    char outcome[96] = "valid", part[64] = "";
    if (plan->goal.spot.axes)
        (void)snprintf(outcome, sizeof outcome, "%.32s at line %" JSON_INTEGER_FORMAT, wf_text_at(verdict, "reason"),
                       json_integer_value(json_object_get(verdict, "line")));
    if (first > track->samples.items)
        (void)snprintf(part, sizeof part, " (drawn from line %u)", (unsigned)first->line);
    (void)snprintf(check->title.text, sizeof check->title.text, "%.128s: %s%s",
                   *track->player ? wf_say_name(track->player).text : "Track", outcome, part);
    check->summary = plan->goal.spot.axes ? wf_say_name(wf_text_at(verdict, "message"))
                                          : wf_say_count(track->samples.count, "sample");
}

wf_status wf_track_draw(const wf_question *question, const wf_track *track, const json_t *verdict, wf_error *error)
{
    const char *file = wf_argument_text(question->arguments, "svg");
    if (!file)
        return WF_OK;
    const json_t *index = json_object_get(verdict, "index");
    const size_t sound = index ? (size_t)json_integer_value(index) : track->samples.count;
    const wf_logged *const samples = track->samples.items, *last = samples + (sound ? sound - 1 : 0), *first = last;
    for (size_t jumps = 0; first > samples && last - first < MOST_SAMPLES_DRAWN; first--)
        if ((jumps += is_jump(first)) > MOST_JUMPS_DRAWN)
            break;
    wf_plan plan = {.terrains = json_object_get(json_object_get(question->request, "traveller"), "terrains"),
                    .check = {.is_track = true, .put_back = wf_position_read(json_object_get(verdict, "last_valid"))}};
    if (index)
        plan.goal.spot = wf_logged_spot(&samples[sound]);
    title_track(&plan, track, verdict, first);
    json_t *walks = json_array();
    const bool made = walks && wf_array_push(&plan.journeys, (wf_journey){.links = 0}) &&
                      retrace(plan.journeys.items, walks, first, last);
    const wf_status status = made ? wf_picture_save(file, &plan, question->endpoint, error) : wf_fail_memory(error);
    wf_plan_free(&plan);
    json_decref(walks);
    return status;
}
