#include "tests/support/court.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define OPEN_ROW "........................................\n"
#define SPLIT_ROW "....................@...................\n"

/* The field's wall ends at y = 5. The house has a ground floor, a gap half a unit wide to a second room, and a loft.
 * A low shelf juts out of the second room. */
static const char *const FILES[][2] = {
    {"field.map", "type octile\nheight 8\nwidth 40\nmap\n" SPLIT_ROW SPLIT_ROW SPLIT_ROW SPLIT_ROW SPLIT_ROW SPLIT_ROW
                      OPEN_ROW OPEN_ROW},
    {"house.obj",
     "v 0 0 0\nv 10 0 0\nv 10 0 5\nv 10 0 5.5\nv 10 0 10\nv 0 0 10\nf 6 5 4 3 2 1\n"
     "v 11 0 0\nv 21 0 0\nv 21 0 10\nv 11 0 10\nv 11 0 5.5\nv 11 0 5\nf 12 11 10 9 8 7\nf 3 4 11 12\n"
     "v 0 3 0\nv 10 3 0\nv 10 3 10\nv 0 3 10\nf 16 15 14 13\n"
     "v 16 1.5 0\nv 18 1.5 0\nv 18 1.5 10\nv 16 1.5 10\nv 30 1.5 0\nv 30 1.5 10\nf 20 19 18 17\nf 19 22 21 18\n"},
    {"fence.obj",
     "v 0 0 0\nv 5 0 0\nv 5 0 20\nv 5 0 25\nv 0 0 25\nv 5.05 0 0\nv 10 0 0\nv 10 0 25\nv 5.05 0 25\nv 5.05 0 20\n"
     "f 5 4 3 2 1\nf 10 9 8 7 6\nf 3 4 9 10\n"},
    {"zones.csv", "name,file,speed\nfield,field.map,4\nisle,field.map,4\nhouse,house.obj,4\nsky,,4\nfence,fence.obj,"
                  "4\ncave,field.map,"
                  "4\nbog,field.map,0.05\n"},
    {"regions.csv", "name,zone,min_x,max_x,requires,min_y,max_y\ngate,isle,10,10,key,,\n"
                    "vault,cave,26,26,key,0,4\nvault,cave,26,32,key,0,0\nvault,cave,32,32,key,0,7\n"},
    {"waypoints.csv",
     "name,zone,x,y\na,sky,0,0\nb,sky,100,0\nc,sky,100,100\nd,isle,12,0\ne,isle,38,0\nf,isle,36,7\ng,isle,22,7\n"},
    {"roads.csv", "from,to,both_ways,speed\na,b,no,\nb,c,yes,\nd,e,yes,12\nf,g,no,12\n"},
    {"links.csv", "name,kind,from_zone,from_x,from_y,to_zone,to_x,to_y,cost,requires,hub,from_z,to_z,not_in\n"
                  "ferry,boat,field,0,0,isle,0,0,30,,,,,\nrift,,field,39,0,isle,39,7,0,magic,,,,\n"
                  "ring-a,,field,10,7,,,,4.9,,ring,,,\nring-z,,field,10,7,,,,4.9,,ring,,,\n"
                  "ring-in,,field,10,7,,,,2,,ring,,,\nring-out,,,,,sky,0,0,3,,ring,,,\n"
                  "skip,,bog,3,6,bog,4,7,0,,,,,\ntrip,,bog,6,7,bog,7,6,0,,,,,\n"
                  "chute,,cave,0,0,cave,26,4,0,,,,,\nslide,,cave,0,7,bog,0,0,20,,,,,\n"
                  "steps,,house,14,0,house,17,1.5,0.9,,,8,8,\nrecall,,,,,bog,30,7,0,rune,,,,cave\n"}};

wf_courtroom wf_court;

int wf_open_court(void **state)
{
    (void)state;
    return wf_open_court_of(FILES, WF_COUNT_OF(FILES));
}

int wf_open_court_of(const char *const files[][2], size_t count)
{
    wf_error error;
    wf_test_make_folder(&wf_court.folder);
    for (size_t i = 0; i < count; i++)
        wf_test_write(wf_court.folder, wf_test_join("source", files[i][0]).text, files[i][1]);
    const wf_test_path file = wf_test_join(wf_court.folder, "world.db");
    if (wf_build(wf_test_join(wf_court.folder, "source").text, file.text, NULL, &error) ||
        wf_world_open(file.text, NULL, &wf_court.world, &error) ||
        wf_planner_create(wf_court.world, &wf_court.planner, &error))
        fail_msg("%s", error.message);
    return 0;
}

int wf_close_court(void **state)
{
    (void)state;
    wf_planner_destroy(wf_court.planner);
    wf_world_close(wf_court.world);
    return wf_test_remove_folder(&wf_court.folder);
}

int wf_clear_court(void **state)
{
    (void)state;
    wf_court.traveller = (wf_traveller)WF_TRAVELLER_INIT;
    wf_court.options = (wf_verify_options)WF_VERIFY_OPTIONS_INIT;
    wf_court.options.traveller = &wf_court.traveller;
    wf_court.count = 0;
    return wf_planner_set_world(wf_court.planner, wf_court.world, NULL) != WF_OK;
}

wf_sample *wf_sighted(double time, const char *zone, double x, double y)
{
    wf_sample *sample = &wf_court.samples[wf_court.count++];
    *sample = (wf_sample)WF_SAMPLE_INIT;
    sample->time = time;
    sample->position = (wf_position){zone, 2, {x, y, 0}};
    return sample;
}

void wf_sighted_indoors(double time, double x, double height, double z)
{
    wf_sighted(time, "house", 0, 0)->position = (wf_position){"house", 3, {x, height, z}};
}

static void hear_samples(size_t first, size_t count, const wf_verify_options *options)
{
    wf_error error;
    if (wf_verify(wf_court.planner, wf_court.samples + first, count, options, &wf_court.verdict, &error))
        fail_msg("%s", error.message);
}

const char *wf_court_ruling(void)
{
    static char text[64];
    char carry[1024], whole[1024];
    wf_verify_options options = wf_court.options;
    size_t heard = 0;
    do {
        hear_samples(heard++, 1, &options);
        options.carry = strcpy(carry, wf_court.verdict->carry); // NOLINT(clang-analyzer-security.insecureAPI.strcpy)
    } while (heard < wf_court.count && wf_court.verdict->valid);
    (void)snprintf(whole, sizeof whole, "%s %zu", wf_court.verdict->reason, heard - 1);
    hear_samples(0, wf_court.count, &wf_court.options);
    assert_string_equal(wf_court.verdict->carry, carry);
    (void)snprintf(text, sizeof text, "%s %zu", wf_court.verdict->reason,
                   wf_court.verdict->valid ? wf_court.count - 1 : wf_court.verdict->index);
    assert_string_equal(text, whole);
    wf_court.count = 0;
    return wf_court.verdict->valid ? "valid" : text;
}

void wf_lay_mud(const char *zone, int left, int right, int top, int bottom)
{
    static wf_keep keep;
    keep.file = wf_test_join(wf_court.folder, "world.db");
    wf_keep_restart(&keep, 0);
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++) {
            char name[64];
            (void)snprintf(name, sizeof name, "%s-%d-%d", zone, x, y);
            wf_keep_edit(&keep, wf_keep_cell(&keep, WF_SET_TERRAIN, name, zone, x, y));
        }
    wf_world *now = wf_live_snapshot(keep.live);
    assert_int_equal(wf_planner_set_world(wf_court.planner, now, NULL), WF_OK);
    wf_world_close(now);
    wf_live_close(keep.live);
    keep.live = NULL;
}
