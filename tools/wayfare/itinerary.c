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
    printf("walk %s from %s to %s\n", wf_say_number(walk->length, 1).text, say_spot(&walk->from).text,
           say_spot(&walk->to).text);
    if (with_points)
        print_points(walk->points);
}

static void print_link(const wf_step *link, bool walked_there)
{
    printf("%zu. %s", link->link, wf_say_name(link->kind).text);
    if (!walked_there)
        printf(" from %s", say_spot(&link->from).text);
    printf(" to %s:%s", wf_say_name(link->to.zone).text, say_spot(&link->to).text);
    if (link->price)
        printf(", price %" PRId64, link->price);
    printf("  [%s]\n", wf_say_name(link->name).text);
    if (*link->data)
        printf("%*s%s\n", INDENT + 3, "", wf_say_name(link->data).text);
}

void wf_print_itinerary(const wf_journey *journey, bool with_points)
{
    printf("From %s to %s\n%s\n", wf_say_name(journey->from).text, wf_say_name(journey->to).text,
           wf_journey_summary(journey, ", ").text);
    for (size_t i = 0; i < journey->steps.count; i++) {
        const wf_step *step = &journey->steps.items[i], *before = i ? step - 1 : NULL;
        if (!before || strcmp(before->from.zone, step->from.zone) != 0)
            printf("\n%s\n", wf_say_name(step->from.zone).text);
        printf("%*s  ", TIME_WIDTH, wf_say_duration(step->cost).text);
        if (step->link)
            print_link(step, before && !before->link);
        else
            print_walk(step, with_points);
    }
}
