#include "tools/bench/ask.h"
#include "tools/bench/output.h"

static wf_status write_source(wf_bench *bench, const char *folder)
{
    wf_dice dice = {bench->options.seed, 0};
    wf_landscape map;
    const int side = (int)bench->options.side;
    const wf_status status = wf_landscape_draw_as(&dice, WF_LANDSCAPE_FIELD, side, side, &map)
                                 ? wf_output_map(folder, "field.png", &map, &bench->error)
                                 : wf_fail_memory(&bench->error);
    wf_landscape_free(&map);
    WF_TRY(status);
    FILE *file = NULL;
    WF_TRY(wf_output_open(folder, "zones.csv", &file, &bench->error));
    (void)fputs("name,file\nfield,field.png\n", file);
    return wf_output_close(file, "zones.csv", WF_OK, &bench->error);
}

static wf_status run(wf_bench *bench)
{
    char folder[PATH_MAX];
    WF_TRY(wf_output_folder(bench->options.work, &bench->error));
    WF_TRY(wf_output_path(folder, bench->options.work, "large-grid", &bench->error));
    WF_TRY(wf_output_folder(folder, &bench->error));
    WF_TRY(write_source(bench, folder));
    printf("  a field of %u by %u cells\n", bench->options.side, bench->options.side);
    wf_bench own = {.options = bench->options};
    own.options.work = own.options.source = folder;
    wf_bench_shrink();
    wf_status status = wf_bench_need_server(&own);
    if (status == WF_OK)
        status = wf_bench_report_one_zone(&own);
    bench->error = own.error;
    wf_bench_free(&own);
    return status;
}

const wf_bench_section wf_bench_large = {"large", "a very large grid", run, true};
