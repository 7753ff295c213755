#include "core/error.h"
#include "data/store/draft.h"

static wf_status back_up(wf_database *world, wf_draft *draft, const char *copy_file, wf_error *error)
{
    WF_TRY(wf_draft_begin(draft, copy_file, error));
    if (draft->old.device == world->device && draft->old.inode == world->inode)
        return wf_fail(error, WF_BAD_REQUEST, "%s is the world itself; a backup needs another file", copy_file);
    WF_TRY(wf_draft_fill(draft, world, error));
    wf_database_close(world);
    WF_TRY(wf_draft_claim(draft, error));
    if (draft->served)
        return wf_fail(error, WF_CONFLICT, "%s is being served; it was not replaced", copy_file);
    return wf_draft_publish(draft, error);
}

wf_status wf_backup(const char *world_file, const char *copy_file, wf_error *error)
{
    if (!world_file || !*world_file || !copy_file || !*copy_file)
        return wf_fail(error, WF_BAD_REQUEST, "a backup needs a world file and a file to copy it to");
    wf_database world;
    wf_draft draft = {.descriptor = -1};
    wf_status status = wf_database_open(&world, world_file, error);
    if (status == WF_OK)
        status = back_up(&world, &draft, copy_file, error);
    wf_draft_end(&draft);
    wf_database_close(&world);
    return status;
}
