#include "tools/bench/generate.h"

#include <math.h>
#include <stdio.h>

#include "core/error.h"
#include "tools/bench/landscape.h"
#include "tools/bench/output.h"

enum { DOORS = 16 }; /* the cells of a zone at which links may end */

typedef struct zone_doors {
    uint32_t x[DOORS], y[DOORS];
} zone_doors;

typedef struct generator {
    const char *folder;
    wf_dice dice;
    uint32_t zone_count, link_count;
    zone_doors *doors;
    wf_error *error;
} generator;

typedef wf_status file_writer(generator *world, FILE *file);

static wf_status write_file(generator *world, const char *name, file_writer *write)
{
    FILE *file = NULL;
    WF_TRY(wf_output_open(world->folder, name, &file, world->error));
    return wf_output_close(file, name, write(world, file), world->error);
}

static void choose_doors(wf_dice *dice, const wf_landscape *map, zone_doors *doors)
{
    for (int i = 0; i < DOORS; i++) {
        uint32_t pixel = map->mainland.items[wf_dice_below(dice, (uint32_t)map->mainland.count)];
        doors->x[i] = pixel % (uint32_t)map->width;
        doors->y[i] = pixel / (uint32_t)map->width;
    }
}

static wf_status write_zones(generator *world, FILE *file)
{
    (void)fputs("name,file,speed\n", file);
    for (uint32_t zone = 0; zone < world->zone_count; zone++) {
        char name[32];
        (void)snprintf(name, sizeof name, "zone%u.png", zone);
        (void)fprintf(file, "zone%u,%s,%d\n", zone, name, wf_dice_between(&world->dice, 4, 8));
        wf_landscape map;
        bool drawn = wf_landscape_draw(&world->dice, &map);
        wf_status status = drawn ? wf_output_map(world->folder, name, &map, world->error) : WF_NO_MEMORY;
        if (status == WF_OK)
            choose_doors(&world->dice, &map, &world->doors[zone]);
        wf_landscape_free(&map);
        if (!drawn)
            return wf_fail_memory(world->error);
        WF_TRY(status);
    }
    return WF_OK;
}

typedef struct link_style {
    const char *kind;
    bool both_ways;
    int least_cost, most_cost, most_price;
} link_style;

static void write_link(generator *world, FILE *file, const link_style *style, uint32_t from, uint32_t to)
{
    uint32_t out = wf_dice_below(&world->dice, DOORS);
    uint32_t in = (out + 1 + wf_dice_below(&world->dice, DOORS - 1)) % DOORS;
    int cost = wf_dice_between(&world->dice, style->least_cost, style->most_cost);
    int price = wf_dice_between(&world->dice, 0, style->most_price);
    (void)fprintf(file, "link%u,%s,zone%u,%u,%u,zone%u,%u,%u,%s,%d,%d\n", world->link_count++, style->kind, from,
                  world->doors[from].x[out], world->doors[from].y[out], to, world->doors[to].x[in],
                  world->doors[to].y[in], style->both_ways ? "yes" : "no", cost, price);
}

/* Zones lie in a square, each with a portal to the one before it, the one above it, or both. */
static wf_status write_links(generator *world, FILE *file)
{
    static const link_style portal = {"portal", true, 0, 2, 0}, ladder = {"ladder", true, 1, 5, 0},
                            boat = {"boat", true, 30, 120, 500}, teleport = {"teleport", false, 5, 20, 2000};
    (void)fputs("name,kind,from_zone,from_x,from_y,to_zone,to_x,to_y,both_ways,cost,price\n", file);
    wf_dice *dice = &world->dice;
    uint32_t side = (uint32_t)ceil(sqrt(world->zone_count));
    for (uint32_t zone = 0; zone < world->zone_count; zone++) {
        bool sideways = zone % side > 0 && (zone < side || wf_dice_chance(dice, 70));
        if (sideways)
            write_link(world, file, &portal, zone, zone - 1);
        if (zone >= side && (!sideways || wf_dice_chance(dice, 50)))
            write_link(world, file, &portal, zone, zone - side);
        if (wf_dice_chance(dice, 30))
            write_link(world, file, &ladder, zone, zone);
        if (wf_dice_chance(dice, 5))
            write_link(world, file, &boat, zone, wf_dice_below(dice, world->zone_count));
        if (wf_dice_chance(dice, 15))
            write_link(world, file, &teleport, zone, wf_dice_below(dice, world->zone_count));
    }
    return WF_OK;
}

wf_status wf_generate_source(const char *folder, uint32_t seed, uint32_t zone_count, wf_error *error)
{
    generator world = {folder, {seed, 0}, zone_count, 0, wf_allocate(zone_doors, zone_count), error};
    if (!world.doors)
        return wf_fail_memory(error);
    wf_status status = write_file(&world, "zones.csv", write_zones);
    if (status == WF_OK)
        status = write_file(&world, "links.csv", write_links);
    free(world.doors);
    return status;
}
