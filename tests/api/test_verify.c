/* Each rule of judging a track. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include <cmocka.h>

#include "tests/support/keep.h"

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
    {"waypoints.csv", "name,zone,x,y\na,sky,0,0\nb,sky,100,0\nc,sky,100,100\nd,isle,12,0\ne,isle,38,0\n"},
    {"roads.csv", "from,to,both_ways,speed\na,b,no,\nb,c,yes,\nd,e,yes,12\n"},
    {"links.csv", "name,kind,from_zone,from_x,from_y,to_zone,to_x,to_y,cost,requires,hub,from_z,to_z,not_in\n"
                  "ferry,boat,field,0,0,isle,0,0,30,,,,,\nrift,,field,39,0,isle,39,7,0,magic,,,,\n"
                  "ring-a,,field,10,7,,,,4.9,,ring,,,\nring-z,,field,10,7,,,,4.9,,ring,,,\n"
                  "ring-in,,field,10,7,,,,2,,ring,,,\nring-out,,,,,sky,0,0,3,,ring,,,\n"
                  "skip,,bog,3,6,bog,4,7,0,,,,,\ntrip,,bog,6,7,bog,7,6,0,,,,,\n"
                  "chute,,cave,0,0,cave,26,4,0,,,,,\nslide,,cave,0,7,bog,0,0,20,,,,,\n"
                  "steps,,house,14,0,house,17,1.5,0.9,,,8,8,\nrecall,,,,,bog,30,7,0,rune,,,,cave\n"}};

typedef struct court {
    void *folder;
    wf_world *world;
    wf_planner *planner;
    wf_verify_options options;
    wf_traveller traveller;
    wf_sample samples[20000];
    size_t count;
    const wf_verdict *verdict;
} court;

static court the;

static int open_court(void **state)
{
    (void)state;
    wf_error error;
    wf_test_make_folder(&the.folder);
    for (size_t i = 0; i < WF_COUNT_OF(FILES); i++)
        wf_test_write(the.folder, wf_test_join("source", FILES[i][0]).text, FILES[i][1]);
    const wf_test_path file = wf_test_join(the.folder, "world.db");
    if (wf_build(wf_test_join(the.folder, "source").text, file.text, NULL, &error) ||
        wf_world_open(file.text, NULL, &the.world, &error) || wf_planner_create(the.world, &the.planner, &error))
        fail_msg("%s", error.message);
    return 0;
}

static int close_court(void **state)
{
    (void)state;
    wf_planner_destroy(the.planner);
    wf_world_close(the.world);
    return wf_test_remove_folder(&the.folder);
}

static int clear_court(void **state)
{
    (void)state;
    the.traveller = (wf_traveller)WF_TRAVELLER_INIT;
    the.options = (wf_verify_options)WF_VERIFY_OPTIONS_INIT;
    the.options.traveller = &the.traveller;
    the.count = 0;
    return wf_planner_set_world(the.planner, the.world, NULL) != WF_OK;
}

static wf_sample *at(double time, const char *zone, double x, double y)
{
    wf_sample *sample = &the.samples[the.count++];
    *sample = (wf_sample)WF_SAMPLE_INIT;
    sample->time = time;
    sample->position = (wf_position){zone, 2, {x, y, 0}};
    return sample;
}

static void indoors(double time, double x, double height, double z)
{
    at(time, "house", 0, 0)->position = (wf_position){"house", 3, {x, height, z}};
}

static void hear(size_t first, size_t count, const wf_verify_options *options)
{
    wf_error error;
    if (wf_verify(the.planner, the.samples + first, count, options, &the.verdict, &error))
        fail_msg("%s", error.message);
}

/* Such as "too_fast 3", or "valid". It checks that a sample at a time gives the same, and begins a new track. */
static const char *ruling(void)
{
    static char text[64];
    char carry[1024], whole[1024];
    wf_verify_options options = the.options;
    size_t heard = 0;
    do {
        hear(heard++, 1, &options);
        options.carry = strcpy(carry, the.verdict->carry); // NOLINT(clang-analyzer-security.insecureAPI.strcpy)
    } while (heard < the.count && the.verdict->valid);
    (void)snprintf(whole, sizeof whole, "%s %zu", the.verdict->reason, heard - 1);
    hear(0, the.count, &the.options);
    assert_string_equal(the.verdict->carry, carry);
    (void)snprintf(text, sizeof text, "%s %zu", the.verdict->reason,
                   the.verdict->valid ? the.count - 1 : the.verdict->index);
    assert_string_equal(text, whole);
    the.count = 0;
    return the.verdict->valid ? "valid" : text;
}

#define expect(text, ...) assert_string_equal(((void)(__VA_ARGS__), ruling()), text)

/* Up and down a slanting line, rounded to cells. */
static void pace_about(double haste, double hertz, int count)
{
    for (int i = 0; i < count; i++) {
        const double along = fabs(fmod(4 * haste * i / hertz, 36) - 18);
        at(i / hertz, "field", round(0.96 * along), round(0.28 * along));
    }
}

static void a_wait_pays_for_the_quickest_entrance(void **state)
{
    (void)state;
    expect("valid", at(0, "field", 10, 7), at(5, "field", 10, 7), at(5, "sky", 0, 0));
}

static void a_road_is_joined_only_at_a_waypoint(void **state)
{
    (void)state;
    for (int y = 5; y > 0; y--)
        at(0.2 * (5 - y), "isle", 23, y);
    for (int x = 0; x < 13; x++)
        at(1 + x / 12.0, "isle", 23 + x, 0);
    assert_memory_equal(ruling(), "too_fast", strlen("too_fast"));
}

static void rounding_and_slack_do_not_add_up(void **state)
{
    (void)state;
    expect("valid", pace_about(1, 20, 20000));
    pace_about(1.5, 10, 600);
    assert_memory_equal(ruling(), "too_fast", 8);
    expect("too_fast 2", at(0, "field", 0, 3), at(100, "field", 0, 3), at(100.1, "field", 12, 3));
    assert_true(the.verdict->last_valid.at.x == 0 && the.verdict->last_valid.at.y == 3);
    expect("valid", at(0, "field", 0, 3), at(2, "field", 4, 3), at(2, "field", 6, 3), at(2, "field", 8, 3));
    expect("bad_time 1", at(5, "field", 0, 3), at(4.9, "field", 0, 3));
    expect("off_floor 0", at(0, "field", -3, 3));
    assert_null(the.verdict->last_valid.name);
}

static void walls_are_gone_round(void **state)
{
    (void)state;
    expect("valid", at(0, "field", 19, 0), at(3, "field", 21, 0));
    expect("too_fast 1", at(0, "field", 19, 0), at(0.5, "field", 21, 0));
    expect("valid", at(0, "field", 19, 0), at(0.3, "field", 20.3, 0), at(0.6, "field", 19, 0));
    expect("too_fast 2", at(0, "field", 19, 0), at(0.3, "field", 20.3, 0), at(0.6, "field", 21, 0));
    expect("valid", at(0, "field", 20.1, 0), at(0.3, "field", 19, 0));
    expect("no_way 1", at(0, "isle", 9, 3), at(60, "isle", 12, 3));
    the.traveller.attrs = (wf_value_list){&(wf_named_value){"key", 1}, 1};
    the.traveller.avoid_regions = (wf_name_list){(const char *[]){"gate"}, 1};
    expect("valid", at(0, "isle", 9, 3), at(1, "isle", 12, 3));
}

static void mounts_and_knocks_are_the_games_word(void **state)
{
    (void)state;
    expect("valid", at(0, "field", 0, 7), at(1, "field", 16, 7)->speed = 4, at(2, "field", 32, 7)->speed = 1);
    expect("too_fast 2", at(0, "field", 0, 7)->speed = 4, at(1, "field", 16, 7)->speed = 1, at(2, "field", 32, 7));
    expect("valid", at(0, "field", 0, 7), at(0, "isle", 30, 7)->forced = true);
    expect("off_floor 1", at(0, "field", 0, 7), at(0, "isle", 50, 7)->forced = true);
}

static void links_take_their_cost_and_their_conditions(void **state)
{
    (void)state;
    the.traveller.avoid_kinds = (wf_name_list){(const char *[]){"boat"}, 1};
    expect("valid", at(0, "field", 4, 0), at(32, "isle", 4, 0));
    expect("valid", at(0, "field", 0, 0), at(15, "field", 0, 0), at(29.9, "field", 0, 0), at(30, "isle", 0, 0));
    expect("too_fast 3", at(0, "field", 8, 0), at(30, "field", 8, 0), at(32, "field", 0, 0), at(33, "isle", 0, 0));
    expect("link_not_allowed 1", at(0, "field", 39, 0), at(1, "isle", 39, 7)->via = "rift");
    expect("no_way 1", at(0, "isle", 0, 0), at(99, "field", 0, 0));
    expect("too_fast 1", at(0, "field", 10, 7), at(2, "sky", 0, 0));
    the.options.declared_links = true;
    expect("link_not_allowed 1", at(0, "field", 10, 7), at(5, "sky", 0, 0));
    expect("valid", at(0, "field", 10, 7), at(5, "sky", 0, 0)->via = "ring-out");
    the.traveller.casts = (wf_cast_list){&(wf_cast){sizeof(wf_cast), "blink", NULL, {"isle", 2, {5, 5, 0}}, 8, 0}, 1};
    expect("valid", at(0, "field", 5, 5), at(8, "field", 5, 5), at(8, "isle", 5, 5)->via = "blink");
    expect("too_fast 1", at(0, "field", 5, 5), at(1, "isle", 5, 5)->via = "blink");
    the.traveller.casts.items = &(wf_cast){sizeof(wf_cast), "hop", NULL, {"field", 2, {0, 0, 0}}, 0, 0};
    the.options.declared_links = false; /* a free way to the ferry does not cancel the wait for it */
    expect("valid", at(0, "field", 1, 0), at(30, "field", 1, 0), at(30, "isle", 0, 0));
}

static void a_route_out_of_a_shut_region_may_cut_across_it(void **state)
{
    (void)state;
    expect("valid", at(0, "cave", 26, 4), at(1, "cave", 29, 4), at(2, "cave", 32, 4), at(3, "cave", 35, 4));
    expect("valid", at(0, "cave", 0, 0), at(1, "cave", 29, 4), at(2, "cave", 32, 4), at(3, "cave", 35, 4));
    expect("too_fast 1", at(0, "cave", 29, 4), at(2, "cave", 35, 4));
    expect("too_fast 2", at(0, "cave", 26, 4), at(1, "cave", 29, 4)->forced = true, at(3, "cave", 35, 4));
    for (int i = 0; i < 20; i++)
        at(i, "cave", i ? 29 : 26, i % 2 ? 6 : 2);
    expect("too_fast 21", at(20, "cave", 31, 4), at(21, "cave", 34, 4));
}

static void one_cast_may_lead_to_where_another_can_be_made(void **state)
{
    (void)state;
    the.traveller.attrs = (wf_value_list){&(wf_named_value){"rune", 1}, 1};
    expect("link_not_allowed 1", at(0, "cave", 10, 3), at(1, "bog", 30, 7));
    the.traveller.casts = (wf_cast_list){&(wf_cast){sizeof(wf_cast), "hop", NULL, {"isle", 2, {25, 5, 0}}, 0, 0}, 1};
    expect("valid", at(0, "cave", 10, 3), at(0.1, "bog", 30, 7));
}

static void slow_ground_beyond_a_link_does_not_pay_for_it(void **state)
{
    (void)state;
    expect("valid", at(0, "cave", 0, 7), at(20, "bog", 0, 0));
    expect("too_fast 1", at(0, "cave", 0, 7), at(1, "bog", 0, 0));
}

static void smoothing_leaves_a_slow_walker_no_debt(void **state)
{
    (void)state;
    for (int i = 0; i < 560; i++) {
        const double cells = round(0.45 + 0.05 * i / 4 / M_SQRT2);
        at(i / 4.0, "bog", cells, cells);
    }
    expect("valid", 0);
    for (int i = 0; i <= 100; i++)
        at(2 * i, "bog", 15 - 0.1 * i, 3);
    the.traveller.casts = (wf_cast_list){&(wf_cast){sizeof(wf_cast), "home", NULL, {"isle", 2, {5, 5, 0}}, 60, 0}, 1};
    expect("valid", at(259.5, "bog", 5, 3), at(260, "isle", 5, 5));
}

static void a_link_may_end_along_a_shut_door(void **state)
{
    (void)state;
    the.traveller.casts = (wf_cast_list){&(wf_cast){sizeof(wf_cast), "hop", NULL, {"isle", 2, {10, 7, 0}}, 1, 0}, 1};
    expect("valid", at(0, "isle", 11, 7), at(1.5, "isle", 10.5, 6)->via = "hop", at(2, "isle", 10.5, 5),
           at(3, "isle", 7, 5));
    expect("valid", at(0, "isle", 11, 7), at(1.5, "isle", 10.4, 6), at(2, "isle", 10.4, 5), at(3, "isle", 7, 5));
}

static void rounding_may_pass_a_thin_walls_end_on_the_wrong_side(void **state)
{
    (void)state;
    for (int i = 0; i < 20; i++)
        at(i / 4.0, "fence", 0, 0)->position =
            (wf_position){"fence", 3, {i < 3 ? 4.5 + i / 5.0 : 5 + i * i / 90.0, 0, 21.9 - i}};
    expect("valid", 0);
    for (int i = 0; i < 15; i++)
        at(i / 4.0, "fence", 0, 0)->position = (wf_position){"fence", 3, {i < 3 ? 4.5 : 5 + i * i / 90.0, 0, 15 - i}};
    assert_memory_equal(ruling(), "too_fast", strlen("too_fast"));
}

static void short_links_are_not_charged_as_walks(void **state)
{
    (void)state;
    for (int i = 0; i < 10; i++)
        at(2 * i, "bog", 2.1 + 0.1 * i, 6);
    at(18, "bog", 4, 7);
    for (int i = 1; i <= 20; i++)
        at(18 + 2 * i, "bog", 4 + 0.1 * i, 7);
    expect("valid", at(58, "bog", 7, 6));
}

static void a_link_to_just_above_the_floor_is_not_taken_for_a_jump(void **state)
{
    (void)state;
    indoors(0, 14, 0, 8);
    for (int i = 0; i < 12; i++)
        indoors(1 + i / 4.0, 17 + i, 1.5, 8);
    expect("valid", 0);
}

static void roads_have_their_own_speed_and_direction(void **state)
{
    (void)state;
    expect("valid", at(0, "sky", 0, 0), at(10, "sky", 40, 0.5), at(30, "sky", 100, 20));
    expect("too_fast 1", at(0, "sky", 90, 0), at(2, "sky", 100, 10));
    expect("off_floor 1", at(0, "sky", 0, 0), at(99, "sky", 50, 50));
    expect("no_way 1", at(0, "sky", 50, 0), at(99, "sky", 30, 0));
    the.options.seconds = 0; /* a fast road alongside takes no tolerance away */
    expect("valid", at(0, "isle", 30, 2), at(0, "isle", 30, 1));
    the.options.seconds = WF_UNSET;
    for (int i = 0; i <= 52; i++)
        at(i / 24.0, "isle", 12 + i / 2.0, 0);
    expect("valid", 0);
}

static void storeys_and_gaps_are_told_apart(void **state)
{
    (void)state;
    expect("valid", indoors(0, 2, 0, 2), indoors(0.5, 3, 1.9, 2), indoors(1, 4, 0, 2));
    expect("no_way 1", indoors(0, 2, 0, 2), indoors(9, 2, 3, 2));
    expect("valid", indoors(0, 2, 1.9, 2), indoors(1, 3, 0, 2));
    expect("off_floor 1", indoors(0, 14, 0, 2), indoors(1, 14, 3, 2));
    expect("too_fast 1", indoors(0, 9.9, 0, 0), indoors(0.2, 11.5, 0, 0));
    expect("valid", indoors(0, 8, 0, 5.25), indoors(2, 14, 0, 5.25));
    the.traveller.radius = 0.5;
    expect("no_way 1", indoors(0, 8, 0, 5.25), indoors(2, 14, 0, 5.25));
}

static void a_proposed_path_is_walked_as_given(void **state)
{
    (void)state;
    the.options.untimed = true;
    expect("valid", at(0, "field", 3, 4), at(0, "field", 0, 0), at(0, "isle", 0, 0), at(0, "isle", 8, 0));
    assert_float_equal(the.verdict->least_time, 1.25 + 30 + 2, 1e-4);
    expect("no_way 1", at(0, "field", 18, 0), at(0, "field", 22, 0));
    expect("no_way 1", at(0, "field", 5, 0), at(0, "isle", 0, 0));
    expect("valid", at(0, "sky", 0, 0), at(0, "sky", 100, 0), at(0, "sky", 100, 100));
    assert_float_equal(the.verdict->least_time, 50, 1e-4);
    expect("no_way 1", at(0, "sky", 0, 0), at(0, "sky", 100, 100));
}

static void any_damage_to_a_carry_is_an_error(void **state)
{
    (void)state;
    char carry[1024];
    expect("valid", at(0, "field", 0, 0), at(1, "field", 3, 2));
    const int length = snprintf(carry, sizeof carry, "%s", the.verdict->carry);
    the.options.carry = carry;
    for (int i = 0; i < length; i++) {
        const char kept = carry[i], wrong[] = {0, '!', kept == 'A' ? 'B' : 'A'};
        for (size_t k = 0; k < sizeof wrong; k++) {
            carry[i] = wrong[k];
            assert_int_equal(wf_verify(the.planner, NULL, 0, &the.options, &the.verdict, NULL), WF_BAD_REQUEST);
        }
        carry[i] = kept;
    }
    expect("bad_time 0", at(0.5, "field", 3, 2));
}

static void edit_and_turn(wf_keep *keep, wf_change change)
{
    wf_keep_edit(keep, change);
    wf_world *now = wf_live_snapshot(keep->live);
    assert_int_equal(wf_planner_set_world(the.planner, now, NULL), WF_OK);
    wf_world_close(now);
}

static void what_shut_behind_a_player_is_not_held_against_them(void **state)
{
    wf_keep *keep = *state;
    char carry[1024];
    clear_court(state);
    edit_and_turn(keep, wf_keep_instance("run"));
    expect("valid", at(0, "run/crypt1", 4, 0), at(1, "run/crypt2", 0, 0));
    expect("valid", at(0, "yard", 3, 2));
    (void)snprintf(carry, sizeof carry, "%s", the.verdict->carry);
    edit_and_turn(keep, wf_keep_change(WF_CLOSE_LINK, "door"));
    edit_and_turn(keep, wf_keep_cell(keep, WF_BLOCK, "rock", "yard", 4, 2));
    expect("no_way 1", at(0, "yard", 2, 2), at(4, "yard", 6, 2));
    expect("valid", at(0, "yard", 2, 2), at(4, "yard", 6, 2)->revision = 2);
    expect("link_not_allowed 1", at(0, "crypt1", 4, 0), at(1, "crypt2", 0, 0)->revision = 2);
    expect("valid", at(0, "crypt1", 4, 0), at(1, "crypt2", 0, 0)->revision = 1);
    expect("valid", at(0, "yard", 4, 2)->revision = 0, at(2, "yard", 6, 2));
    the.options.carry = carry;
    expect("valid", at(3, "yard", 6, 2));
    the.options.carry = NULL;
    the.options.seconds = 600;
    wf_keep_pass(keep, (int)(time(NULL) - 1700000000));
    edit_and_turn(keep, wf_keep_cell(keep, WF_BLOCK, "new", "crypt1", 2, 0));
    expect("valid", at(0, "crypt1", 0, 0), at(4, "crypt1", 4, 0));
    expect("no_way 1", at(0, "crypt1", 0, 0), at(4, "crypt1", 4, 0)->revision = wf_keep_revision(keep));
    expect("no_way 1", at(0, "yard", 2, 2), at(4, "yard", 6, 2));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(rounding_and_slack_do_not_add_up, clear_court),
        cmocka_unit_test_setup(a_wait_pays_for_the_quickest_entrance, clear_court),
        cmocka_unit_test_setup(a_road_is_joined_only_at_a_waypoint, clear_court),
        cmocka_unit_test_setup(walls_are_gone_round, clear_court),
        cmocka_unit_test_setup(mounts_and_knocks_are_the_games_word, clear_court),
        cmocka_unit_test_setup(links_take_their_cost_and_their_conditions, clear_court),
        cmocka_unit_test_setup(a_route_out_of_a_shut_region_may_cut_across_it, clear_court),
        cmocka_unit_test_setup(one_cast_may_lead_to_where_another_can_be_made, clear_court),
        cmocka_unit_test_setup(slow_ground_beyond_a_link_does_not_pay_for_it, clear_court),
        cmocka_unit_test_setup(a_link_to_just_above_the_floor_is_not_taken_for_a_jump, clear_court),
        cmocka_unit_test_setup(smoothing_leaves_a_slow_walker_no_debt, clear_court),
        cmocka_unit_test_setup(a_link_may_end_along_a_shut_door, clear_court),
        cmocka_unit_test_setup(rounding_may_pass_a_thin_walls_end_on_the_wrong_side, clear_court),
        cmocka_unit_test_setup(short_links_are_not_charged_as_walks, clear_court),
        cmocka_unit_test_setup(roads_have_their_own_speed_and_direction, clear_court),
        cmocka_unit_test_setup(storeys_and_gaps_are_told_apart, clear_court),
        cmocka_unit_test_setup(a_proposed_path_is_walked_as_given, clear_court),
        cmocka_unit_test_setup(any_damage_to_a_carry_is_an_error, clear_court),
        wf_test_in_keep(what_shut_behind_a_player_is_not_held_against_them),
    };
    return cmocka_run_group_tests(tests, open_court, close_court);
}
