/* Opens the demo world for a fragment of the manual, which a frame calls from `example`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wayfare.h>

static wf_status example(wf_world *world, wf_planner *planner, wf_error *error);

int main(void)
{
    wf_world *world = NULL;
    wf_planner *planner = NULL;
    wf_error error = {""};
    wf_status status = wf_world_open("build/demo.db", NULL, &world, &error);
    if (status == WF_OK)
        status = wf_planner_create(world, &planner, &error);
    if (status == WF_OK)
        status = example(world, planner, &error);
    if (status != WF_OK)
        puts(error.message);
    wf_planner_destroy(planner);
    wf_world_close(world);
    return status != WF_OK;
}
