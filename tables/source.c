#include "tables/source.h"

void wf_source_free(wf_source *source)
{
    wf_blueprint_free(&source->blueprint);
    wf_maps_free(&source->maps);
    wf_array_free(&source->zones);
    wf_array_free(&source->travellers);
}
