#include "data/import/formats.h"

#include <strings.h>

#include "data/import/folder.h"
#include "data/import/mesh/read.h"
#include "data/import/tiled/tiled.h"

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

const wf_map_format *wf_map_format_in(const char *file, const wf_bytes *content)
{
    const wf_map_format *format = wf_map_format_of(file);
    const bool is_tiled =
        format && format->syntax == WF_SYNTAX_JSON && wf_is_tiled_json(content) && !wf_is_navmesh(content);
    return is_tiled ? wf_map_format_of(".tmj") : format;
}
