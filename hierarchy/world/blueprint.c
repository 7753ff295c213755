#include "hierarchy/world/blueprint.h"

void wf_blueprint_free(wf_blueprint *blueprint)
{
    for (size_t i = 0; i < blueprint->grounds.count; i++)
        wf_ground_destroy(blueprint->grounds.items[i]);
    wf_array_free(&blueprint->grounds);
    wf_array_free(&blueprint->zones);
    wf_array_free(&blueprint->links);
    wf_array_free(&blueprint->places);
    wf_array_free(&blueprint->regions);
    wf_array_free(&blueprint->waypoints);
    wf_array_free(&blueprint->roads);
    wf_array_free(&blueprint->travellers);
    wf_array_free(&blueprint->terrains);
    wf_arena_free(&blueprint->text);
    *blueprint = (wf_blueprint){0};
}
