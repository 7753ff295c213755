#include "hierarchy/follow/itinerary.h"

#include <string.h>

#include "core/error.h"
#include "core/segment.h"

enum { TEXTS_OF_A_LEG = 6 };

static void list_texts(wf_leg *leg, const char **texts[TEXTS_OF_A_LEG])
{
    texts[0] = &leg->from.name;
    texts[1] = &leg->to.name;
    texts[2] = &leg->name;
    texts[3] = &leg->kind;
    texts[4] = &leg->data;
    texts[5] = &leg->entrance;
}

static bool is_timed(const wf_leg *leg)
{
    if (!(leg->time >= 0 && isfinite(leg->time)))
        return false;
    if (leg->type != WF_LEG_WALK)
        return true;
    if (leg->point_count < 2 || !leg->times || leg->times[0] != 0)
        return false;
    for (size_t i = 1; i < leg->point_count; i++)
        if (!(leg->times[i] >= leg->times[i - 1]))
            return false;
    return leg->times[leg->point_count - 1] == leg->time;
}

static size_t text_size_of(wf_leg leg)
{
    const char **texts[TEXTS_OF_A_LEG];
    list_texts(&leg, texts);
    size_t size = 0;
    for (int i = 0; i < TEXTS_OF_A_LEG; i++)
        size += (*texts[i] ? strlen(*texts[i]) : 0) + 1;
    return size;
}

static char *copy_texts(wf_leg *leg, char *room)
{
    const char **texts[TEXTS_OF_A_LEG];
    list_texts(leg, texts);
    for (int i = 0; i < TEXTS_OF_A_LEG; i++) {
        const char *text = *texts[i] ? *texts[i] : "";
        const size_t size = strlen(text) + 1;
        *texts[i] = memcpy(room, text, size);
        room += size;
    }
    return room;
}

/* Takes a point's room and two numbers for each point. */
static wf_point *copy_walk(wf_itinerary_leg *own, wf_point *points, double **numbers)
{
    const size_t count = own->leg.point_count;
    double *distances = *numbers + count;
    own->leg.points = memcpy(points, own->leg.points, count * sizeof *points);
    own->leg.times = memcpy(*numbers, own->leg.times, count * sizeof **numbers);
    own->distances = distances;
    distances[0] = 0;
    for (size_t i = 1; i < count; i++)
        distances[i] = distances[i - 1] + wf_points_apart(points[i - 1], points[i]);
    *numbers += 2 * count;
    return points + count;
}

static void add_up_later_legs(wf_itinerary *itinerary)
{
    double time = 0, distance = 0;
    for (size_t i = itinerary->leg_count; i-- > 0;) {
        wf_itinerary_leg *own = &itinerary->legs[i];
        own->time_after = time;
        own->distance_after = distance;
        time += own->leg.time;
        distance += own->distances ? own->distances[own->leg.point_count - 1] : 0;
    }
}

wf_status wf_itinerary_copy(wf_itinerary *itinerary, const wf_trip *trip, wf_error *error)
{
    size_t point_count = 0, text_size = 0, longest = 0;
    for (size_t i = 0; i < trip->leg_count; i++) {
        const wf_leg *leg = wf_trip_leg(trip, i);
        if (!is_timed(leg))
            return wf_fail(error, WF_BAD_REQUEST, "leg %zu has no times: ask with the question's own options", i);
        const size_t size = text_size_of(*leg);
        point_count += leg->type == WF_LEG_WALK ? leg->point_count : 0;
        text_size += size;
        longest = size > longest ? size : longest;
    }
    wf_itinerary_leg *legs =
        malloc(trip->leg_count * sizeof *legs + point_count * (sizeof(wf_point) + 2 * sizeof(double)) + text_size + 1);
    if (!legs)
        return wf_fail_memory(error);
    wf_point *points = (wf_point *)(void *)(legs + trip->leg_count);
    double *numbers = (double *)(void *)(points + point_count);
    char *text = (char *)(numbers + 2 * point_count);
    for (size_t i = 0; i < trip->leg_count; i++) {
        legs[i] = (wf_itinerary_leg){.leg = *wf_trip_leg(trip, i)};
        legs[i].leg.searched = NULL;
        legs[i].leg.searched_count = 0;
        text = copy_texts(&legs[i].leg, text);
        if (legs[i].leg.type == WF_LEG_WALK)
            points = copy_walk(&legs[i], points, &numbers);
    }
    *itinerary =
        (wf_itinerary){.legs = legs, .leg_count = trip->leg_count, .longest_name = longest, .reached = trip->reached};
    add_up_later_legs(itinerary);
    return WF_OK;
}

void wf_itinerary_clear(wf_itinerary *itinerary)
{
    free(itinerary->legs);
    *itinerary = (wf_itinerary){.legs = NULL};
}

static double share_of_stretch(const wf_itinerary *itinerary)
{
    const double *times = itinerary->legs[itinerary->leg].leg.times + itinerary->point;
    return times[1] > times[0] ? (itinerary->clock - times[0]) / (times[1] - times[0]) : 1;
}

wf_point wf_itinerary_point(const wf_itinerary *itinerary)
{
    const wf_point *points = itinerary->legs[itinerary->leg].leg.points + itinerary->point;
    return wf_point_between(points[0], points[1], share_of_stretch(itinerary));
}

double wf_itinerary_distance(const wf_itinerary *itinerary)
{
    const double *distances = itinerary->legs[itinerary->leg].distances + itinerary->point;
    return distances[0] + (distances[1] - distances[0]) * share_of_stretch(itinerary);
}

double wf_itinerary_speed(const wf_itinerary *itinerary)
{
    const wf_itinerary_leg *own = &itinerary->legs[itinerary->leg];
    const double *times = own->leg.times + itinerary->point, *distances = own->distances + itinerary->point;
    return times[1] > times[0] ? (distances[1] - distances[0]) / (times[1] - times[0]) : 0;
}

void wf_itinerary_seek(wf_itinerary *itinerary, size_t point, double share)
{
    const double *times = itinerary->legs[itinerary->leg].leg.times + point;
    itinerary->point = point;
    itinerary->clock = share >= 1 ? times[1] : times[0] + (times[1] - times[0]) * share;
}

double wf_itinerary_seek_nearest(wf_itinerary *itinerary, wf_point point, double window)
{
    const wf_itinerary_leg *own = &itinerary->legs[itinerary->leg];
    const wf_point *points = own->leg.points;
    const double here = wf_itinerary_distance(itinerary);
    size_t at = itinerary->point;
    while (at > 0 && own->distances[at] > here - window)
        at--;
    double least = INFINITY;
    for (; at + 1 < own->leg.point_count && own->distances[at] <= here + window; at++) {
        const double share = wf_nearest_share(points[at], points[at + 1], point);
        const double off = wf_points_apart(wf_point_between(points[at], points[at + 1], share), point);
        if (off < least) {
            least = off;
            wf_itinerary_seek(itinerary, at, share);
        }
    }
    return least;
}

double wf_itinerary_walk(wf_itinerary *itinerary, double seconds)
{
    const wf_leg *walk = &itinerary->legs[itinerary->leg].leg;
    const double reached = itinerary->clock + seconds;
    itinerary->clock = fmin(reached, walk->time);
    while (itinerary->point + 2 < walk->point_count && walk->times[itinerary->point + 1] <= itinerary->clock)
        itinerary->point++;
    return reached - itinerary->clock;
}
