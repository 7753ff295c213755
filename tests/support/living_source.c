/* Writes the model of a living world as tables and maps. */
#include <png.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#include "tests/support/files.h"
#include "tests/support/living.h"

static FILE *begin_file(const char *folder, const char *name, const char *first_line)
{
    wf_test_write(folder, name, first_line);
    FILE *file = fopen(wf_test_join(folder, name).text, "a");
    assert_non_null(file);
    return file;
}

/* Two bits of each cell from `shift` on or, without one, the floor. */
static void write_layer(const wf_living *model, int zone, const char *folder, const char *word, int shift, FILE *table)
{
    const wf_plain_grid *map = &model->maps[zone % WF_LIVING_TEMPLATES];
    uint8_t pixels[WF_LIVING_SIDE * WF_LIVING_SIDE];
    for (int i = 0; i < map->width * map->height; i++) {
        const int cell = wf_living_cell(model, (wf_living_site){zone, i}, true);
        pixels[i] = (uint8_t)(shift ? cell >> shift & 3 : (cell & WF_PLAIN_FLOOR) * 255);
    }
    char name[32];
    (void)snprintf(name, sizeof name, "%s%d.png", word, zone);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)map->width,
                       .height = (png_uint_32)map->height,
                       .format = PNG_FORMAT_GRAY,
                       .flags = PNG_IMAGE_FLAG_FAST};
    assert_true(png_image_write_to_file(&image, wf_test_join(folder, name).text, 0, pixels, 0, NULL));
    (void)fputs(name, table);
}

static void write_grid(const wf_living *model, int zone, const char *folder, FILE *table)
{
    const wf_plain_grid *map = &model->maps[zone % WF_LIVING_TEMPLATES];
    bool has_terrain = map->weights != NULL;
    for (int i = 0; i < model->shape_count; i++)
        has_terrain |= model->shapes[i].zone == zone && model->shapes[i].type == WF_SET_TERRAIN;
    write_layer(model, zone, folder, "floor", 0, table);
    (void)fprintf(table, ",%d,%d,", map->origin_x, map->origin_y);
    (void)(map->diagonal > 0 ? fprintf(table, "%.17g,", map->diagonal) : fputs("none,", table));
    if (has_terrain)
        write_layer(model, zone, folder, "terrain", WF_PLAIN_TERRAIN_SHIFT, table);
    (void)fputs(",", table);
    if (map->has_heights)
        write_layer(model, zone, folder, "heights", WF_PLAIN_HEIGHT_SHIFT, table);
    (void)(map->has_heights ? fprintf(table, ",%d,%d\n", map->step_up, map->step_down) : fputs(",,\n", table));
}

static void write_square(FILE *file, double x, double z)
{
    (void)fprintf(file, "v %g 0 %g\nv %g 0 %g\nv %g 0 %g\nv %g 0 %g\nf -4 -3 -2 -1\n", x - 0.5, z - 0.5, x - 0.5,
                  z + 0.5, x + 0.5, z + 0.5, x + 0.5, z - 0.5);
}

static void write_squares(const wf_living *model, int zone, const char *folder, FILE *table)
{
    const wf_plain_grid *map = &model->maps[zone % WF_LIVING_TEMPLATES];
    char name[32];
    (void)snprintf(name, sizeof name, "mesh%d.obj", zone);
    FILE *file = begin_file(folder, name, "");
    write_square(file, map->origin_x - 20, map->origin_y); /* a mesh may not be empty */
    for (int i = 0; i < map->width * map->height; i++)
        if (wf_living_cell(model, (wf_living_site){zone, i}, true) & WF_PLAIN_FLOOR)
            write_square(file, wf_plain_centre(map, i).x, wf_plain_centre(map, i).y);
    assert_int_equal(fclose(file), 0);
    (void)fprintf(table, "%s,,,,,,,\n", name);
}

static void write_zones(const wf_living *model, const char *folder)
{
    FILE *zones = begin_file(folder, "zones.csv",
                             "name,speed,snap,file,origin_x,origin_y,diagonal,terrain,heights,step_up,step_down\n");
    FILE *regions = begin_file(folder, "regions.csv", "name,zone,min_x,max_x,requires\n");
    for (int zone = 0; zone < WF_LIVING_ZONES; zone++) {
        const int original = zone % WF_LIVING_TEMPLATES, x = model->maps[original].origin_x + model->gates[original];
        if (!model->exists[zone])
            continue;
        (void)fprintf(zones, "%s,%d,0,", wf_living_zone_name(zone).text, 1 + original);
        (wf_living_is_mesh(model, zone) ? write_squares : write_grid)(model, zone, folder, zones);
        if (model->gates[original] >= 0)
            (void)fprintf(regions, "gate%d,%s,%d,%d,key\n", zone, wf_living_zone_name(zone).text, x, x);
    }
    assert_int_equal(fclose(zones) | fclose(regions), 0);
}

static void write_end(const wf_living *model, wf_living_site site, FILE *file)
{
    if (site.zone < 0) {
        (void)fputs(",,,,", file);
        return;
    }
    const wf_point at = wf_living_point(model, site);
    (void)fprintf(file, "%s,%g,%g,%g,", wf_living_zone_name(site.zone).text, at.x, at.y, at.z);
}

static void write_links(const wf_living *model, const char *folder)
{
    FILE *file = begin_file(folder, "links.csv",
                            "from_zone,from_x,from_y,from_z,to_zone,to_x,to_y,to_z,"
                            "name,hub,both_ways,cost,price,requires,trigger,not_in\n");
    for (const wf_living_link *link = model->links; link < model->links + model->link_count; link++) {
        if ((link->closed && !link->trigger) || link->removed || wf_living_is_buried(model, link))
            continue;
        const char *condition = link->closed ? "never" : link->gated ? "key" : "";
        write_end(model, link->from, file);
        write_end(model, link->to, file);
        (void)fprintf(file, "%s,%s,%d,%d,%d,%s,%s,", link->name.text, link->hub.text, link->both_ways, link->cost,
                      link->price, condition, link->trigger ? "1" : "");
        for (int zone = link->not_in; zone >= 0 && zone < WF_LIVING_ZONES; zone += WF_LIVING_TEMPLATES)
            if (model->exists[zone])
                (void)fprintf(file, "%s%s", zone == link->not_in ? "" : ";", wf_living_zone_name(zone).text);
        (void)fputs("\n", file);
    }
    assert_int_equal(fclose(file), 0);
}

void wf_living_write(const wf_living *model, const char *folder)
{
    write_zones(model, folder);
    write_links(model, folder);
    wf_test_write(folder, "terrains.csv",
                  "name,id,weight\nterrain0,0,1\nterrain1,1,0.5\nterrain2,2,2\nterrain3,3,3.25\n");
    wf_test_write(folder, "travellers.json",
                  "{\"keyed\": {\"attrs\": {\"key\": 1}}, \"wide\": {\"base\": \"keyed\", \"radius\": 0.8}}");
}
