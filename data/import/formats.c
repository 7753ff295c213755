#include "data/import/formats.h"

#include <strings.h>

#include "data/import/folder.h"

static const wf_map_format formats[] = {
    {".png", "PNG", wf_read_png, false}, {".map", "Moving AI", wf_read_moving_ai, false},
    {".obj", "OBJ", NULL, false},        {".json", "JSON", NULL, true},
    {".bin", "Detour", NULL, true},      {".tmx", "Tiled", NULL, false},
    {".tmj", "Tiled", NULL, false},
};

const wf_map_format *wf_map_format_of(const char *file)
{
    for (size_t i = 0; i < WF_COUNT_OF(formats); i++)
        if (strcasecmp(wf_file_extension(file), formats[i].extension) == 0)
            return &formats[i];
    return NULL;
}
