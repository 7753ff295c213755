#include "service/ops/options.h"

#include "service/ops/wording.h"

wf_status wf_read_path(const wf_field *field, void *into)
{
    wf_choice path = {wf_path_words, 0};
    WF_TRY(wf_read_choice(field, &path));
    *(wf_path_shape *)into = (wf_path_shape)path.chosen;
    return WF_OK;
}

wf_status wf_read_algorithm(const wf_field *field, void *into)
{
    wf_choice algorithm = {wf_algorithm_words, 0};
    WF_TRY(wf_read_choice(field, &algorithm));
    *(wf_algorithm *)into = (wf_algorithm)algorithm.chosen;
    return WF_OK;
}
