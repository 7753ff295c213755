/* A realm's source. Its zones lie in a square, and all but one link in a hundred stay in a zone or lead to the next. */
#include <math.h>

#include "tools/bench/output.h"
#include "tools/bench/realm.h"

enum { HUBS = 3, MOST_CASTS = 40, NOWHERE = -1 };

typedef struct link_row {
    const char *kind;
    int64_t from, to; /* zones, or NOWHERE */
    bool both_ways, conditional;
    int least_cost, most_price;
    const char *hub;
} link_row;

static void write_end(wf_realm *realm, FILE *file, int64_t zone)
{
    if (zone == NOWHERE) {
        (void)fputs(",,,", file);
        return;
    }
    const wf_position end = wf_realm_position(realm, (uint32_t)zone);
    (void)fprintf(file, ",%s,%g,%g", end.name, end.at.x, end.at.y);
}

static void write_link(wf_realm *realm, FILE *file, uint32_t number, link_row row)
{
    const int cost = wf_dice_between(&realm->dice, row.least_cost, 3 * row.least_cost);
    const int price = wf_dice_between(&realm->dice, row.most_price / 4, row.most_price);
    const int level = wf_dice_between(&realm->dice, 2, 99);
    (void)fprintf(file, "link%u,%s", number, row.kind);
    write_end(realm, file, row.from);
    write_end(realm, file, row.to);
    (void)fprintf(file, ",%s,%s,%d,%d,", row.hub ? row.hub : "", row.both_ways ? "yes" : "no", cost, price);
    if (row.conditional)
        (void)fprintf(file, level % 3 ? "level >= %d" : "magic >= %d or level > 95", level);
    (void)fputc('\n', file);
}

/* The first two of a zone's links are open to all, so that everyone can go everywhere. */
static link_row near_link(wf_realm *realm, uint32_t zone, uint32_t slot)
{
    const uint32_t side = (uint32_t)ceil(sqrt(realm->zone_count));
    const uint32_t beside = zone % side ? zone - 1 : zone, above = zone >= side ? zone - side : zone;
    const uint32_t to = slot >= 6 ? zone : slot % 2 ? above : beside;
    const bool conditional = slot >= 2 && wf_dice_chance(&realm->dice, 30);
    return (link_row){to == zone ? "ladder" : "portal", zone, to, slot < 8, conditional, 1, slot == 5 ? 20 : 0, NULL};
}

static link_row far_link(wf_realm *realm, uint32_t zone, uint32_t number)
{
    static const char *const hubs[HUBS] = {"stones", "gliders", "ships"};
    const uint32_t to = wf_dice_below(&realm->dice, realm->zone_count);
    const bool conditional = wf_dice_chance(&realm->dice, 50);
    if (number % 2 == 0 && number / 2 < MOST_CASTS)
        return (link_row){"spell", NOWHERE, to, false, true, 10, 400, NULL};
    if (number % 4 == 1)
        return (link_row){"ride", zone, NOWHERE, true, conditional, 3, 100, hubs[number / 4 % HUBS]};
    return (link_row){"teleport", zone, to, false, conditional, 5, 300, NULL};
}

static void write_links(wf_realm *realm, FILE *file)
{
    (void)fputs("name,kind,from_zone,from_x,from_y,to_zone,to_x,to_y,hub,both_ways,cost,price,requires\n", file);
    for (uint32_t i = 0; i < realm->zone_count * WF_REALM_LINKS_A_ZONE; i++) {
        const uint32_t zone = i / WF_REALM_LINKS_A_ZONE;
        write_link(realm, file, i,
                   i % 100 == 99 ? far_link(realm, wf_dice_below(&realm->dice, realm->zone_count), i / 100)
                                 : near_link(realm, zone, i % WF_REALM_LINKS_A_ZONE));
    }
}

static void write_zones(wf_realm *realm, FILE *file)
{
    (void)fputs("name,file,speed\n", file);
    for (uint32_t zone = 0; zone < realm->zone_count; zone++)
        (void)fprintf(file, "%s,map%u.png,%d\n", realm->names[zone].text, zone % WF_REALM_MAPS,
                      wf_dice_between(&realm->dice, 4, 8));
}

static void write_places(wf_realm *realm, FILE *file)
{
    (void)fputs("name,zone,x,y,tags\n", file);
    for (int i = 0; i < WF_REALM_BANKS; i++) {
        (void)fprintf(file, "bank%d", i);
        write_end(realm, file, wf_dice_below(&realm->dice, realm->zone_count));
        (void)fputs(",bank\n", file);
    }
}

static void write_travellers(wf_realm *realm, FILE *file)
{
    (void)realm;
    (void)fputs("{\"veteran\": {\"attrs\": {\"level\": 70, \"magic\": 50}}}\n", file);
}

wf_status wf_realm_write(wf_realm *realm, const char *folder)
{
    static const struct {
        const char *name;
        void (*write)(wf_realm *realm, FILE *file);
    } tables[] = {{"zones.csv", write_zones},
                  {"links.csv", write_links},
                  {"places.csv", write_places},
                  {"travellers.json", write_travellers}};
    wf_error *error = &realm->bench.error;
    for (uint32_t i = 0; i < WF_REALM_MAPS && i < realm->zone_count; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "map%u.png", i);
        WF_TRY(wf_output_map(folder, name, &realm->maps[i], error));
    }
    for (size_t i = 0; i < WF_COUNT_OF(tables); i++) {
        FILE *file = NULL;
        WF_TRY(wf_output_open(folder, tables[i].name, &file, error));
        tables[i].write(realm, file);
        WF_TRY(wf_output_close(file, tables[i].name, WF_OK, error));
    }
    return WF_OK;
}
