#include "tests/support/keep.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define EPOCH 1.7e9

static double read_keep_clock(void *context)
{
    return EPOCH + atomic_load(&((wf_keep *)context)->seconds);
}

static void count_warning(void *context, const wf_diagnostic *diagnostic)
{
    atomic_fetch_add(&((wf_keep *)context)->warnings, diagnostic->severity == WF_WARNING);
}

void wf_keep_restart(wf_keep *keep, int seconds)
{
    const wf_open_options options = {sizeof options, count_warning, NULL, keep, 1, false};
    wf_live_close(keep->live);
    atomic_fetch_add(&keep->seconds, seconds);
    if (wf_live_open_by(keep->file.text, &options, (wf_wall_clock){read_keep_clock, keep}, &keep->live, &keep->error))
        fail_msg("%s", keep->error.message);
}

void wf_keep_pass(wf_keep *keep, int seconds)
{
    atomic_fetch_add(&keep->seconds, seconds);
    wf_live_settle(keep->live);
}

void wf_keep_carve_everywhere(wf_keep *keep)
{
    wf_live_settle(keep->live);
    keep->live->making.least_carved = 1;
}

int wf_keep_begin(void **state)
{
    static const char *const files[][2] = {
        {"yard.map", "type octile\nheight 3\nwidth 9\nmap\n....@....\n....@....\n.........\n"},
        {"crypt.map", "type octile\nheight 1\nwidth 5\nmap\n.....\n"},
        {"zones.csv", "name,file,diagonal,snap\nyard,yard.map,none,0.4\ncrypt1,crypt.map,none,0.4\n"
                      "crypt2,crypt.map,none,0.4\n"},
        {"terrains.csv", "name,id,weight\nmud,7,3\n"},
        {"places.csv", "name,zone,x,y\nwest,yard,0,0\neast,yard,8,0\nporch,crypt1,0,0\ntomb,crypt2,4,0\n"},
        {"links.csv", "name,from_zone,from_x,from_y,to_zone,to_x,to_y,cost\nstairs,yard,8,0,crypt1,0,0,1\n"
                      "door,crypt1,4,0,crypt2,0,0,1\nexit,crypt2,4,0,yard,0,0,20\n"}};
    wf_keep *keep = wf_allocate(wf_keep, 0);
    assert_non_null(keep);
    *state = keep;
    wf_test_make_folder(&keep->folder);
    keep->source = wf_test_join(keep->folder, "source");
    keep->file = wf_test_join(keep->folder, "keep.db");
    for (size_t i = 0; i < WF_COUNT_OF(files); i++)
        wf_test_write(keep->folder, wf_test_join("source", files[i][0]).text, files[i][1]);
    if (wf_build(keep->source.text, keep->file.text, NULL, &keep->error) != WF_OK)
        fail_msg("%s", keep->error.message);
    wf_keep_restart(keep, 0);
    return 0;
}

int wf_keep_end(void **state)
{
    wf_keep *keep = *state;
    wf_live_close(keep->live);
    const int result = wf_test_remove_folder(&keep->folder);
    free(keep);
    return result;
}

wf_change wf_keep_change(wf_change_type type, const char *name)
{
    wf_change change = WF_CHANGE_INIT;
    change.type = type;
    change.name = name;
    return change;
}

wf_change wf_keep_cell(wf_keep *keep, wf_change_type type, const char *name, const char *zone, double x, double y)
{
    wf_outline *outline = &keep->outlines[keep->outline_count++ % WF_COUNT_OF(keep->outlines)];
    wf_change change = wf_keep_change(type, name);
    *outline = (wf_outline){sizeof *outline, zone, {x, y}, {x, y}, 0, -DBL_MAX, DBL_MAX, NULL, 0};
    change.outline = outline;
    change.terrain = "mud";
    return change;
}

wf_change wf_keep_link(const char *name, const char *from, const char *to)
{
    wf_change change = wf_keep_change(WF_ADD_LINK, name);
    change.from.name = from;
    change.to.name = to;
    change.cost = 1;
    return change;
}

wf_change wf_keep_instance(const char *name)
{
    static const char *const crypts[] = {"crypt1", "crypt2"};
    wf_change change = wf_keep_change(WF_ADD_INSTANCE, name);
    change.zones = (wf_name_list){crypts, WF_COUNT_OF(crypts)};
    return change;
}

wf_change wf_keep_timed(wf_change change, double lifetime)
{
    change.lifetime = lifetime;
    return change;
}

wf_status wf_keep_edit_all(wf_keep *keep, const wf_change *changes, size_t count)
{
    const wf_edit_options options = {sizeof options, NULL, false};
    return wf_live_edit(keep->live, changes, count, &options, NULL, &keep->error);
}

int wf_keep_cost_in(const wf_world *world, const char *from, const char *to)
{
    wf_planner *planner = NULL;
    const wf_trip *trip;
    wf_status status = wf_planner_create(world, &planner, NULL);
    if (status == WF_OK)
        status = wf_route(planner, &(wf_position){.name = from}, &(wf_position){.name = to}, NULL, &trip, NULL);
    const int cost = status == WF_OK ? (int)lround(trip->cost) : -(int)status;
    wf_planner_destroy(planner);
    return cost;
}

int wf_keep_cost(wf_keep *keep, const char *from, const char *to)
{
    wf_world *world = wf_live_snapshot(keep->live);
    const int cost = wf_keep_cost_in(world, from, to);
    wf_world_close(world);
    return cost;
}

uint64_t wf_keep_revision(wf_keep *keep)
{
    wf_world *world = wf_live_snapshot(keep->live);
    wf_world_info info = WF_WORLD_INFO_INIT;
    wf_world_get_info(world, &info);
    wf_world_close(world);
    return info.revision;
}

bool wf_keep_note(void *context, const wf_edit_record *record)
{
    static const char *const verbs[] = {"block", "unblock", "clear",  "terrain", "restore", "close",
                                        "open",  "link",    "unlink", "copy",    "uncopy"};
    wf_keep *keep = context;
    char expiry[32] = "";
    if (record->expires != 0)
        (void)snprintf(expiry, sizeof expiry, "@%g", record->expires - EPOCH);
    const size_t used = strlen(keep->listing);
    (void)snprintf(keep->listing + used, sizeof keep->listing - used, "%s %s%s%s%s, ", verbs[record->change->type],
                   record->change->name, expiry, *record->problem ? ": " : "", record->problem);
    return true;
}

const char *wf_keep_list(wf_keep *keep)
{
    wf_world *world = wf_live_snapshot(keep->live);
    keep->listing[0] = '\0';
    wf_world_visit_edits(world, wf_keep_note, keep);
    wf_world_close(world);
    return keep->listing;
}
