/* A diff's report, for a person. */
#include <string.h>

#include "tools/wayfare/diff/diff.h"
#include "tools/wayfare/export/writers.h"
#include "tools/wayfare/question.h"
#include "tools/wayfare/words.h"

enum { MOST_RENAMES = 5 }; /* a series that has shifted renames thousands */

const char *const wf_diff_tables[] = {"zones", "links",    "places",     "regions", "waypoints",
                                      "roads", "terrains", "travellers", NULL};

static size_t count_at(const json_t *object, const char *key)
{
    return (size_t)json_number_value(json_object_get(object, key));
}

static void print_value(const json_t *value)
{
    if (json_is_string(value))
        wf_print_text(stdout, json_string_value(value));
    else if (json_is_integer(value))
        printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        fputs(wf_exact_digits(json_real_value(value)).text, stdout);
    else
        fputs(!value ? "(empty)" : json_is_true(value) ? "yes" : "no", stdout);
}

static const json_t *prefixed(const json_t *row, const char *prefix, const char *column)
{
    char key[16];
    (void)snprintf(key, sizeof key, "%s%s", prefix, column);
    return json_object_get(row, key);
}

static void print_site(const json_t *row, const char *prefix)
{
    static const char *const axes[] = {"x", "y", "z"};
    const json_t *zone = prefixed(row, prefix, "zone"), *hub = json_object_get(row, "hub");
    if (!zone)
        fputs(hub ? "hub " : "anywhere", stdout);
    if (zone || hub)
        print_value(zone ? zone : hub);
    for (size_t i = 0; i < WF_COUNT_OF(axes) && prefixed(row, prefix, axes[i]); i++) {
        putchar(i ? ',' : ':');
        print_value(prefixed(row, prefix, axes[i]));
    }
}

/* Its name, where it lies, and where it is written. */
static void print_row(char sign, const char *table, const json_t *row, const char *age)
{
    const bool is_road = strcmp(table, "roads") == 0;
    const char *joint = json_is_true(json_object_get(row, "both_ways")) ? " <> " : " > ";
    const json_t *source = json_object_get(row, "source");
    printf("  %c ", sign);
    print_value(json_object_get(row, is_road ? "from" : "name"));
    if (is_road) {
        fputs(joint, stdout);
        print_value(json_object_get(row, "to"));
    } else if (strcmp(table, "links") == 0) {
        fputs("  ", stdout);
        print_site(row, "from_");
        fputs(joint, stdout);
        print_site(row, "to_");
    } else if (json_object_get(row, "zone")) {
        fputs("  ", stdout);
        print_site(row, "");
    }
    printf("  (%s%s", age, source ? wf_say_name(wf_text_at(source, "file")).text : "edit");
    if (count_at(source, "line"))
        printf(":%zu", count_at(source, "line"));
    puts(")");
}

static void print_floor(const json_t *floor)
{
    static const char *const sorts[][2] = {
        {"opened", "opened"}, {"closed", "closed"}, {"altered", "changed in terrain, height or thin walls"}};
    const bool in_cells = strcmp(wf_text_at(floor, "unit"), "cells") == 0;
    const char *joint = "      floor: ";
    for (size_t i = 0; i < WF_COUNT_OF(sorts); i++) {
        const double amount = json_number_value(json_object_get(floor, sorts[i][0]));
        if (amount == 0)
            continue;
        printf("%s%s%s %s", joint, in_cells ? "" : "an area of about ",
               (in_cells ? wf_say_count((size_t)amount, "cell") : wf_say_number(amount, 2)).text, sorts[i][1]);
        joint = ", ";
    }
    puts(*joint == ',' ? "" : "      floor: slivers changed");
    const json_t *boxes = json_object_get(floor, "boxes");
    for (size_t i = 0; i < json_array_size(boxes); i++) {
        const json_t *box = json_array_get(boxes, i);
        const double low[] = {wf_number_in(box, 0), wf_number_in(box, 1)};
        const double high[] = {wf_number_in(box, 2), wf_number_in(box, 3)};
        if (low[0] == high[0] && low[1] == high[1])
            printf("        at %s\n", wf_say_point(low, 2).text);
        else
            printf("        between %s and %s\n", wf_say_point(low, 2).text, wf_say_point(high, 2).text);
    }
}

static void print_changed(const char *table, const json_t *change)
{
    const json_t *was = json_object_get(change, "old"), *is = json_object_get(change, "new");
    const json_t *columns = json_object_get(change, "columns"), *floor = json_object_get(change, "floor");
    print_row('~', table, is, "");
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const char *column = json_string_value(json_array_get(columns, i));
        if (strcmp(column, "map_hash") == 0) {
            fputs(floor ? "" : "      floor: the map has changed, but covers the same ground\n", stdout);
            continue;
        }
        printf("      %s: ", column);
        print_value(json_object_get(was, column));
        fputs(" -> ", stdout);
        print_value(json_object_get(is, column));
        putchar('\n');
    }
    if (floor)
        print_floor(floor);
}

static bool is_only_renamed(const json_t *change)
{
    const json_t *columns = json_object_get(change, "columns");
    return json_array_size(columns) == 1 && strcmp(json_string_value(json_array_get(columns, 0)), "name") == 0 &&
           !json_object_get(change, "floor");
}

static void print_heading(const char *table, const json_t *changes)
{
    static const char *const sorts[] = {"added", "removed", "changed"};
    const char *joint = ":";
    printf("%c%s", table[0] - 'a' + 'A', table + 1);
    for (size_t sort = 0; sort < WF_COUNT_OF(sorts); sort++) {
        size_t count = 0;
        for (size_t i = 0; i < json_array_size(changes); i++)
            count += strcmp(wf_text_at(json_array_get(changes, i), "change"), sorts[sort]) == 0;
        if (count > 0) {
            printf("%s %zu %s", joint, count, sorts[sort]);
            joint = ",";
        }
    }
    putchar('\n');
}

static void print_renames(const json_t *changes)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        if (is_only_renamed(change) && ++count <= MOST_RENAMES)
            printf("  ~ %s is now named %s\n", wf_say_name(wf_text_at(json_object_get(change, "old"), "name")).text,
                   wf_say_name(wf_text_at(json_object_get(change, "new"), "name")).text);
    }
    if (count > MOST_RENAMES)
        printf("  and %zu more with only a new name; --json lists them\n", count - MOST_RENAMES);
}

static void print_table_changes(const char *table, const json_t *changes)
{
    print_heading(table, changes);
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        const json_t *was = json_object_get(change, "old"), *is = json_object_get(change, "new");
        if (!was || !is)
            print_row(is ? '+' : '-', table, is ? is : was, is ? "" : "was ");
        else if (!is_only_renamed(change))
            print_changed(table, change);
    }
    print_renames(changes);
    putchar('\n');
}

static void print_worse_trips(const json_t *trips, const char *sort, const char *heading)
{
    const json_t *list = json_object_get(trips, sort);
    const size_t count = count_at(json_object_get(trips, "counts"), sort);
    if (json_array_size(list) > 0)
        printf("  %s\n", heading);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *trip = json_array_get(list, i), *is = json_object_get(trip, "new");
        const double was = json_number_value(json_object_get(trip, "old"));
        printf("    %s > %s: %s -> ", wf_say_name(wf_text_at(trip, "from")).text,
               wf_say_name(wf_text_at(trip, "to")).text, wf_say_duration(was).text);
        if (json_is_null(is))
            puts("no way");
        else
            printf("%s (+%s s)\n", wf_say_duration(json_number_value(is)).text,
                   wf_say_number(json_number_value(is) - was, json_number_value(is) - was < 0.1 ? 3 : 1).text);
    }
    if (json_array_size(list) > 0 && count > json_array_size(list))
        printf("    and %zu more; raise --worst to see them\n", count - json_array_size(list));
}

static void print_trips(const json_t *trips)
{
    const json_t *counts = json_object_get(trips, "counts"), *cut_off = json_object_get(trips, "cut_off");
    if (count_at(trips, "places") < 2) {
        printf("Trips: none were compared, since the worlds have %s in common; list some in places.csv\n",
               count_at(trips, "places") ? "only one place" : "no places");
        return;
    }
    printf("Trips: of %zu between %zu places, %zu became impossible, %zu dearer, %zu cheaper and %zu possible\n",
           count_at(trips, "compared"), count_at(trips, "places"), count_at(counts, "impossible"),
           count_at(counts, "dearer"), count_at(counts, "cheaper"), count_at(counts, "possible"));
    for (size_t i = 0; i < json_array_size(cut_off); i++) {
        const json_t *end = json_array_get(cut_off, i);
        const char *way = json_object_get(end, "to") ? "to" : "from";
        printf("%s    %zu %s %s\n", i ? "" : "  What the impossible trips share:\n", count_at(end, "trips"), way,
               wf_say_name(wf_text_at(end, way)).text);
    }
    print_worse_trips(trips, "impossible", "Impossible, the shortest first:");
    print_worse_trips(trips, "dearer", "Dearer, the worst first:");
    if (json_object_get(trips, "next"))
        printf("  Trips from %s are still to be compared: go on with --after %zu, or choose places with --tag\n",
               wf_say_count(count_at(trips, "places") - count_at(trips, "next"), "place").text,
               count_at(trips, "next"));
}

void wf_print_diff(json_t *report)
{
    if (json_is_true(json_object_get(report, "same"))) {
        puts("No changes");
        return;
    }
    for (const char *const *table = wf_diff_tables; *table; table++)
        if (json_array_size(json_object_get(report, *table)) > 0)
            print_table_changes(*table, json_object_get(report, *table));
    print_trips(json_object_get(report, "trips"));
}
