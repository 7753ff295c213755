#include "tools/bench/output.h"

#include <errno.h>
#include <limits.h>
#include <png.h>
#include <string.h>
#include <sys/stat.h>

#include "core/error.h"
#include "core/text.h"

wf_status wf_output_path(char *path, const char *folder, const char *name, wf_error *error)
{
    if (snprintf(path, PATH_MAX, "%s%s%s", folder, *name ? "/" : "", name) >= PATH_MAX)
        return wf_fail(error, WF_BAD_REQUEST, "the path %s is too long", wf_quote(folder).text);
    return WF_OK;
}

wf_status wf_output_folder(const char *path, wf_error *error)
{
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        return wf_fail(error, WF_IO_ERROR, "cannot make %s: %s", wf_quote(path).text, strerror(errno));
    return WF_OK;
}

wf_status wf_output_open(const char *folder, const char *name, FILE **file, wf_error *error)
{
    char path[PATH_MAX];
    WF_TRY(wf_output_path(path, folder, name, error));
    *file = fopen(path, "wb");
    return *file ? WF_OK : wf_fail(error, WF_IO_ERROR, "cannot write %s: %s", path, strerror(errno));
}

wf_status wf_output_close(FILE *file, const char *name, wf_status status, wf_error *error)
{
    bool whole = !ferror(file);
    if ((fclose(file) == 0 && whole) || status != WF_OK)
        return status;
    return wf_fail(error, WF_IO_ERROR, "cannot write %s: %s", name, strerror(errno));
}

wf_status wf_output_map(const char *folder, const char *name, const wf_landscape *map, wf_error *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (uint32_t)map->width,
                       .height = (uint32_t)map->height,
                       .format = PNG_FORMAT_GRAY,
                       .flags = PNG_IMAGE_FLAG_FAST};
    FILE *file = NULL;
    WF_TRY(wf_output_open(folder, name, &file, error));
    wf_status status = WF_OK;
    if (!png_image_write_to_stdio(&image, file, 0, map->pixels, 0, NULL))
        status = wf_fail(error, WF_IO_ERROR, "cannot write a map into %s: %s", folder, image.message);
    return wf_output_close(file, name, status, error);
}
