/* A world from memory answers as the same world from files does, bit for bit. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>
#include <png.h>

#include "tests/support/files.h"
#include "tests/support/rounds.h"
#include "tests/support/sample_world.h"

static void write_picture(const char *folder, const char *name, uint32_t format, const void *pixels)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = WF_SAMPLE_WIDTH, .height = WF_SAMPLE_HEIGHT, .format = format};
    assert_true(png_image_write_to_file(&image, wf_test_join(folder, name).text, 0, pixels, 0, NULL));
}

static void write_pictures(const char *folder, const wf_sample_world *sample)
{
    uint8_t floor[WF_SAMPLE_CELLS], walls[WF_SAMPLE_CELLS][3] = {{0}};
    for (size_t i = 0; i < WF_SAMPLE_CELLS; i++) {
        floor[i] = sample->floor[i] ? 255 : 0;
        walls[i][0] = sample->walls[i] & WF_WALL_PLUS_X ? 255 : 0;
        walls[i][1] = sample->walls[i] & WF_WALL_PLUS_Y ? 255 : 0;
    }
    write_picture(folder, "floor.png", PNG_FORMAT_GRAY, floor);
    write_picture(folder, "walls.png", PNG_FORMAT_RGB, walls);
    write_picture(folder, "terrain.png", PNG_FORMAT_GRAY, sample->terrain);
    write_picture(folder, "heights.png", PNG_FORMAT_LINEAR_Y, sample->heights);
}

static FILE *begin_file(const char *folder, const char *name, const char *header)
{
    FILE *file = fopen(wf_test_join(folder, name).text, "w");
    assert_non_null(file);
    (void)fputs(header, file);
    return file;
}

static void write_mesh(const char *folder, const wf_navmesh_spec *mesh)
{
    FILE *file = begin_file(folder, "keep.json", "{\"vertices\": [");
    for (const wf_point *at = mesh->vertices; at < mesh->vertices + mesh->vertex_count; at++)
        (void)fprintf(file, "%s[%g, %g, %g]", at > mesh->vertices ? "," : "", at->x, at->y, at->z);
    (void)fputs("], \"indices\": [", file);
    for (const uint32_t *at = mesh->corners; at < mesh->corners + mesh->corner_count; at += 4)
        (void)fprintf(file, "%s[%u, %u, %u, %u]", at > mesh->corners ? "," : "", at[0], at[1], at[2], at[3]);
    (void)fputs("], \"areas\": [", file);
    for (size_t i = 0; i < mesh->polygon_count; i++)
        (void)fprintf(file, "%s%u", i ? "," : "", mesh->terrain[i]);
    (void)fputs("]}", file);
    assert_int_equal(fclose(file), 0);
}

static void put_number(FILE *file, double number)
{
    (void)(number == WF_UNSET ? fputs(",", file) : fprintf(file, ",%g", number));
}

static void put_position(FILE *file, wf_position position)
{
    if (!position.name)
        (void)fputs(",,,,", file);
    else if (position.axes == 2)
        (void)fprintf(file, ",%s,%g,%g,", position.name, position.at.x, position.at.y);
    else
        (void)fprintf(file, ",%s,%g,%g,%g", position.name, position.at.x, position.at.y, position.at.z);
}

static void put_link(FILE *file, const wf_link_spec *link)
{
    (void)fprintf(file, "\n%s,%s,%s,%s,%d,%g,%d", link->name, link->kind ? link->kind : "",
                  link->condition ? link->condition : "", link->not_in ? link->not_in : "", link->both_ways, link->cost,
                  (int)link->price);
    put_number(file, link->trigger);
    put_position(file, link->from);
    put_position(file, link->to);
}

static void write_rows(const char *folder, const wf_sample_world *sample)
{
    FILE *places = begin_file(folder, "places.csv", "name,tags,zone,x,y,z"),
         *waypoints = begin_file(folder, "waypoints.csv", "name,zone,x,y,z"),
         *roads = begin_file(folder, "roads.csv", "from,to,both_ways,speed,cost"),
         *links = begin_file(folder, "links.csv",
                             "name,kind,requires,not_in,both_ways,cost,price,trigger,"
                             "from_zone,from_x,from_y,from_z,to_zone,to_x,to_y,to_z");
    for (size_t i = 0; i < WF_SAMPLE_ROWS; i++) {
        (void)fprintf(places, "\n%s,%s", sample->places[i].name, sample->places[i].tags);
        put_position(places, sample->places[i].position);
        (void)fprintf(waypoints, "\n%s", sample->waypoints[i].name);
        put_position(waypoints, sample->waypoints[i].position);
        (void)fprintf(roads, "\n%s,%s,%d", sample->roads[i].from, sample->roads[i].to, sample->roads[i].both_ways);
        put_number(roads, sample->roads[i].speed);
        put_number(roads, sample->roads[i].cost);
        put_link(links, &sample->links[i]);
    }
    assert_int_equal(fclose(places) | fclose(waypoints) | fclose(roads) | fclose(links), 0);
}

static wf_world *build_from_files(const char *folder, const wf_sample_world *sample)
{
    const wf_test_path source = wf_test_join(folder, "source"), file = wf_test_join(folder, "world.db");
    wf_test_write(folder, "source/terrains.csv", "name,id,weight\nswamp,200,3\nroad,7,0.5\n");
    wf_test_write(source.text, "regions.csv",
                  "name,zone,requires,min_x,min_y,min_z,max_x,max_y,max_z\n"
                  "vault,plain,level >= 3,12,4,0,15,16,0\ncamp,plain,,0,0,0,9,9,0\n");
    FILE *zones = begin_file(
        source.text, "zones.csv",
        "name,file,speed,walls,terrain,heights,origin_x,origin_y,cell_size,height_scale,step_up,step_down,diagonal\n"
        "hills,floor.png,3,,terrain.png,heights.png,-8,100,2,0.5,0.5,1,\nkeep,keep.json,,,,,,,,,,,\nsea,,,,,,,,,,,,\n"
        "plain,floor.png,,walls.png,,,,,,,,");
    if (sample->plain.diagonal == 0)
        (void)fputs(",none", zones);
    else
        put_number(zones, sample->plain.diagonal);
    assert_int_equal(fclose(zones), 0);
    write_pictures(source.text, sample);
    write_mesh(source.text, &sample->mesh);
    write_rows(source.text, sample);
    wf_world *world = NULL;
    wf_error error;
    if (wf_build(source.text, file.text, NULL, &error) != WF_OK ||
        wf_world_open(file.text, NULL, &world, &error) != WF_OK)
        fail_msg("%s", error.message);
    return world;
}

static void seeded_worlds_give_the_same_routes_and_crowds(void **state)
{
    static wf_sample_world sample;
    for (uint64_t seed = 0; seed < (uint64_t)wf_rounds(15); seed++) {
        wf_sample_world_draw(&sample, seed);
        wf_world *worlds[2] = {build_from_files(*state, &sample), NULL};
        wf_sample_outcome outcomes[2] = {{0}};
        wf_error error;
        if (wf_sample_world_make(&sample, &worlds[1], &error) != WF_OK)
            fail_msg("%s", error.message);
        for (size_t i = 0; i < 2; i++) {
            if (wf_sample_world_try(&sample, worlds[i], &outcomes[i], &error) != WF_OK)
                fail_msg("%s", error.message);
            wf_world_close(worlds[i]);
        }
        assert_in_range(outcomes[0].found, 3 * WF_SAMPLE_ROWS, WF_SAMPLE_ROWS * WF_SAMPLE_ROWS);
        assert_int_equal(outcomes[1].routes, outcomes[0].routes);
        assert_int_equal(outcomes[1].crowd, outcomes[0].crowd);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {wf_test_in_folder(seeded_worlds_give_the_same_routes_and_crowds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
