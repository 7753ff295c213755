#include "service/ops/options.h"

wf_status wf_read_path(const wf_field *field, void *into)
{
    static const char *const shapes[] = {
        [WF_PATH_TURNS] = "turns", [WF_PATH_CELLS] = "cells", [WF_PATH_ENDS] = "ends", "smooth", NULL};
    wf_choice path = {shapes, WF_PATH_ENDS + 1, 0};
    WF_TRY(wf_read_choice(field, &path));
    *(wf_path_shape *)into = (wf_path_shape)path.chosen;
    return WF_OK;
}

wf_status wf_read_algorithm(const wf_field *field, void *into)
{
    static const char *const algorithms[] = {[WF_ALGORITHM_AUTO] = "auto", [WF_ALGORITHM_EXACT] = "exact", NULL};
    wf_choice algorithm = {algorithms, WF_ALGORITHM_EXACT + 1, 0};
    WF_TRY(wf_read_choice(field, &algorithm));
    *(wf_algorithm *)into = (wf_algorithm)algorithm.chosen;
    return WF_OK;
}
