#include "tools/bench/realm.h"

#include "tools/bench/output.h"

enum { MOST_CELLS = 150 * 150 };

wf_position wf_realm_position(wf_realm *realm, uint32_t zone)
{
    const wf_landscape *map = &realm->maps[zone % WF_REALM_MAPS];
    const uint32_t pixel = map->mainland.items[wf_dice_below(&realm->dice, (uint32_t)map->mainland.count)];
    const uint32_t x = pixel % (uint32_t)map->width, y = pixel / (uint32_t)map->width;
    return (wf_position){realm->names[zone].text, 2, {x, y, 0}};
}

wf_position wf_realm_anywhere(wf_realm *realm)
{
    return wf_realm_position(realm, wf_dice_below(&realm->dice, realm->zone_count));
}

static bool draw(wf_realm *realm)
{
    realm->names = wf_allocate(wf_zone_name, realm->zone_count);
    if (!realm->names)
        return false;
    for (uint32_t zone = 0; zone < realm->zone_count; zone++)
        (void)snprintf(realm->names[zone].text, sizeof realm->names->text, "zone%u", zone);
    for (wf_landscape *map = realm->maps; map < realm->maps + WF_REALM_MAPS && map < realm->maps + realm->zone_count;
         map++)
        do {
            wf_landscape_free(map);
            if (!wf_landscape_draw(&realm->dice, map))
                return false;
        } while (map->width * map->height > MOST_CELLS);
    return true;
}

static wf_status build(wf_realm *realm, const char *name, char *folder)
{
    wf_bench *bench = &realm->bench;
    if (!draw(realm))
        return wf_fail_memory(&bench->error);
    WF_TRY(wf_output_folder(bench->options.work, &bench->error));
    WF_TRY(wf_output_path(folder, bench->options.work, name, &bench->error));
    WF_TRY(wf_output_folder(folder, &bench->error));
    WF_TRY(wf_realm_write(realm, folder));
    bench->options.source = bench->options.work = folder;
    return wf_bench_need_file(bench);
}

wf_status wf_realm_measure(wf_bench *bench, const char *name, uint32_t zone_count, wf_realm_fn *measure)
{
    char folder[PATH_MAX];
    wf_realm realm = {.bench.options = bench->options, .zone_count = zone_count, .dice.seed = bench->options.seed};
    wf_status status = build(&realm, name, folder);
    if (status == WF_OK)
        status = measure(&realm);
    bench->error = realm.bench.error;
    wf_planner_destroy(realm.planner);
    wf_world_close(realm.world);
    for (int i = 0; i < WF_REALM_MAPS; i++)
        wf_landscape_free(&realm.maps[i]);
    free(realm.names);
    wf_bench_free(&realm.bench);
    return status;
}

wf_status wf_realm_open(wf_realm *realm)
{
    WF_TRY(wf_world_open(realm->bench.world_file, NULL, &realm->world, &realm->bench.error));
    wf_world_info info = WF_WORLD_INFO_INIT;
    wf_world_get_info(realm->world, &info);
    wf_bench_report("world", "%u zones, %u links", info.zones, info.links);
    return wf_planner_create(realm->world, &realm->planner, &realm->bench.error);
}
