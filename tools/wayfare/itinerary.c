/* A journey as text: a heading for each stay in a zone, and a line for each leg. Users' names come last in
 * their lines, so the columns hold in any script. */
#include "tools/wayfare/journey.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { TIME_WIDTH = 13, INDENT = TIME_WIDTH + 2, PAGE_WIDTH = 80 };

static wf_words say_spot(const wf_spot *spot)
{
    return wf_say_point(spot->at, spot->axes);
}

static void print_points(const json_t *points)
{
    int column = 0;
    for (size_t i = 0; i < json_array_size(points); i++) {
        wf_spot spot = wf_spot_read("", json_array_get(points, i));
        wf_words point = say_spot(&spot);
        if (i == 0 || column + 1 + (int)strlen(point.text) > PAGE_WIDTH)
            column = printf("%s%*s", i ? "\n" : "", INDENT + 2, "");
        column += printf(" %s", point.text);
    }
    putchar('\n');
}

static void print_walk(const wf_step *walk, bool with_points)
{
    printf("%s %s from %s to %s\n", walk->on_road ? "road" : "walk", wf_say_number(walk->length, 1).text,
           say_spot(&walk->from).text, say_spot(&walk->to).text);
    if (with_points)
        print_points(walk->points);
}

static void print_link(const wf_step *link, bool walked_there)
{
    printf("%zu. %s%s", link->link, wf_say_name(link->kind).text, *link->entrance ? " hub" : "");
    if (!walked_there)
        printf(" from %s", say_spot(&link->from).text);
    printf(" to %s:%s", wf_say_name(link->to.zone).text, say_spot(&link->to).text);
    if (link->price)
        printf(", price %" PRId64, link->price);
    printf("  [%s%s%s]\n", wf_say_name(link->entrance).text, *link->entrance ? " -> " : "",
           wf_say_name(link->name).text);
    if (*link->data)
        printf("%*s%s\n", INDENT + 3, "", wf_say_name(link->data).text);
}

/* Those not yet made that the journey makes after `done` steps. Returns how many have then been made. */
static size_t print_stops(const wf_plan *plan, const wf_journey *journey, size_t made, size_t done)
{
    for (; made < plan->stops.count; made++) {
        const wf_landmark *stop = &plan->stops.items[made];
        if (wf_journey_find_stop(journey, &stop->spot, done) != done)
            break;
        printf("%*sstop at %s\n", INDENT, "", stop->label.text);
    }
    return made;
}

static void print_steps(const wf_plan *plan, const wf_journey *journey, bool with_points)
{
    size_t stops_made = 0;
    for (size_t i = 0; i < journey->steps.count; i++) {
        const wf_step *step = &journey->steps.items[i], *before = i ? step - 1 : NULL;
        if (!before || strcmp(before->from.zone, step->from.zone) != 0)
            printf("\n%s\n", wf_say_name(step->from.zone).text);
        stops_made = print_stops(plan, journey, stops_made, i);
        printf("%*s  ", TIME_WIDTH, wf_say_duration(step->cost).text);
        if (step->link)
            print_link(step, before && !before->link);
        else
            print_walk(step, with_points);
    }
    print_stops(plan, journey, stops_made, journey->steps.count);
}

static void print_shortfall(const wf_plan *plan, const json_t *reasons)
{
    const wf_journey *best = &plan->journeys.items[0];
    printf("\nThis does not reach %s. ", plan->goal.label.text);
    if (best->steps.count == 0) {
        puts("The start is as near as it gets.");
    } else {
        const wf_spot *end = &best->steps.items[best->steps.count - 1].to;
        printf("It ends as near as it can, at %s:%s.\n", wf_say_name(end->zone).text, say_spot(end).text);
    }
    wf_print_reasons(stdout, reasons);
}

static void print_plan(const wf_plan *plan, const wf_question *question)
{
    const char *path = wf_argument_text(question->arguments, "path");
    printf("From %s", plan->from.text);
    for (size_t i = 0; i < plan->stops.count; i++)
        printf("%s %s", i ? " and" : " via", plan->stops.items[i].label.text);
    printf(" %s %s\n", plan->falls_short ? "towards" : "to", plan->goal.label.text);
    for (size_t i = 0; i < plan->journeys.count; i++) {
        if (i > 0)
            printf("\n%s\n", wf_plan_say_alternative(plan, i).text);
        puts(wf_journey_summary(&plan->journeys.items[i], ", ").text);
        const wf_words search = wf_plan_say_search(plan, i, ", ");
        if (*search.text)
            puts(search.text);
        print_steps(plan, &plan->journeys.items[i], path && strcmp(path, "ends") != 0);
    }
    if (plan->journeys.count == 1 && wf_argument_number(question->arguments, "alternatives", 0) > 0)
        puts("\nThere is no alternative.");
    if (plan->falls_short)
        print_shortfall(plan, json_object_get(question->reply, "reasons"));
    wf_print_why_not(stdout, question);
}

wf_status wf_show_itinerary(const wf_question *question, wf_error *error)
{
    wf_plan plan;
    const wf_status status = wf_plan_read(&plan, question, question->reply, error);
    if (status == WF_OK)
        print_plan(&plan, question);
    wf_plan_free(&plan);
    return status;
}
