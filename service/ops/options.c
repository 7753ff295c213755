#include "service/ops/options.h"

wf_status wf_read_path(const wf_field *field, void *into)
{
    static const char *const shapes[] = {[WF_PATH_TURNS] = "turns",
                                         [WF_PATH_CELLS] = "cells",
                                         [WF_PATH_ENDS] = "ends",
                                         [WF_PATH_SMOOTH] = "smooth",
                                         NULL};
    wf_choice path = {shapes, 0};
    WF_TRY(wf_read_choice(field, &path));
    *(wf_path_shape *)into = (wf_path_shape)path.chosen;
    return WF_OK;
}

wf_status wf_read_algorithm(const wf_field *field, void *into)
{
    static const char *const algorithms[] = {
        [WF_ALGORITHM_AUTO] = "auto",
        [WF_ALGORITHM_EXACT] = "exact",
        [WF_ALGORITHM_DFS] = "dfs",
        [WF_ALGORITHM_BFS] = "bfs",
        [WF_ALGORITHM_DIJKSTRA] = "dijkstra",
        [WF_ALGORITHM_GREEDY] = "greedy",
        [WF_ALGORITHM_ASTAR] = "astar",
        [WF_ALGORITHM_BSTAR] = "bstar",
        [WF_ALGORITHM_JPS] = "jps",
        [WF_ALGORITHM_QUICK] = "quick",
        NULL,
    };
    wf_choice algorithm = {algorithms, 0};
    WF_TRY(wf_read_choice(field, &algorithm));
    *(wf_algorithm *)into = (wf_algorithm)algorithm.chosen;
    return WF_OK;
}
