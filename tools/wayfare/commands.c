#include "tools/wayfare/cli.h"

const wf_command *const wf_commands[] = {
    &wf_command_build,  &wf_command_check,   &wf_command_info,     &wf_command_list,         &wf_command_diff,
    &wf_command_route,  &wf_command_chain,   &wf_command_nearest,  &wf_command_matrix,       &wf_command_reach,
    &wf_command_locate, &wf_command_raycast, &wf_command_slide,    &wf_command_random_point, &wf_command_compare,
    &wf_command_verify, &wf_command_export,  &wf_command_simulate, &wf_command_call,         &wf_command_serve,
    &wf_command_view,   &wf_command_edit,    &wf_command_edits,    &wf_command_recheck,      &wf_command_reload,
    &wf_command_backup, &wf_command_load,
};

const size_t wf_command_count = WF_COUNT_OF(wf_commands);
