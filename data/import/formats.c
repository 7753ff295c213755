#include "data/import/formats.h"

#include <strings.h>

#include "data/import/folder.h"

static const wf_map_format formats[] = {
    {".png", "PNG", wf_read_png, WF_SYNTAX_NONE, false},
    {".map", "Moving AI", wf_read_moving_ai, WF_SYNTAX_NONE, false},
    {".obj", "OBJ", NULL, WF_SYNTAX_OBJ, false},
    {".json", "JSON", NULL, WF_SYNTAX_JSON, true},
    {".bin", "Detour", NULL, WF_SYNTAX_DETOUR, true},
    {".navmesh", "Detour", NULL, WF_SYNTAX_DETOUR, false},
    {".bytes", "Detour", NULL, WF_SYNTAX_DETOUR, true},
    {".tmx", "Tiled", NULL, WF_SYNTAX_NONE, false},
    {".tmj", "Tiled", NULL, WF_SYNTAX_NONE, false},
};

const wf_map_format *wf_map_format_of(const char *file)
{
    for (size_t i = 0; i < WF_COUNT_OF(formats); i++)
        if (strcasecmp(wf_file_extension(file), formats[i].extension) == 0)
            return &formats[i];
    return NULL;
}
