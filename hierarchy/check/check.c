/* Runs every check of a world, and hands out the flaws in order. */
#include <string.h>

#include "hierarchy/check/audit.h"

static bool opens_with(const char *text, const char *opening)
{
    return strncmp(text, opening, strlen(opening)) == 0;
}

/* Those checks say more, and see edits too. */
static bool has_own_check(const wf_diagnostic *said)
{
    return (opens_with(said->message, "the hub ") && strstr(said->message, "nobody can ride it")) ||
           (opens_with(said->message, "the row repeats line") && strstr(said->file, "links")) ||
           (opens_with(said->message, "(") && strstr(said->message, ", and moves to (")) ||
           (opens_with(said->message, "the warp ") && strstr(said->message, ", and that end moves to ("));
}

static void pass_on_build_warnings(wf_audit *audit)
{
    const wf_blueprint *blueprint = &audit->world->blueprint;
    for (size_t i = 0; i < blueprint->warning_count; i++) {
        const wf_diagnostic *said = &blueprint->warnings[i];
        if (has_own_check(said))
            continue;
        const wf_culprit row = {"", "", {said->file, said->line}, {.zone = WF_NONE}};
        wf_flag(audit, opens_with(said->message, "left out: ") ? WF_FLAW_left_out : WF_FLAW_build_warning, row,
                "%s%s%s", said->header, *said->header ? ": " : "", said->message);
    }
}

static int by_file_and_line(const void *left, const void *right)
{
    const wf_flaw *a = left, *b = right;
    int order = strcmp(a->file, b->file);
    wf_order_by(&order, a->line, b->line);
    wf_order_by(&order, b->severity, a->severity);
    order = order ? order : strcmp(a->code, b->code);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : strcmp(a->message, b->message);
}

wf_status wf_world_check(const wf_world *world, wf_flaw_fn *visit, void *context, wf_error *error)
{
    if (!world || !visit)
        return wf_fail(error, WF_BAD_REQUEST, "a check needs a world, and a function to call");
    wf_audit audit = {.world = world};
    pass_on_build_warnings(&audit);
    wf_check_walls(&audit);
    wf_check_swaps(&audit);
    wf_check_columns(&audit);
    wf_check_duplicates(&audit);
    wf_check_warps(&audit);
    wf_check_attributes(&audit);
    wf_check_reach(&audit);
    if (audit.flaws.count > 0)
        qsort(audit.flaws.items, audit.flaws.count, sizeof(wf_flaw), by_file_and_line);
    for (size_t i = 0; !audit.failed && i < audit.flaws.count; i++)
        if (!visit(context, &audit.flaws.items[i]))
            break;
    wf_array_free(&audit.flaws);
    wf_arena_free(&audit.text);
    return audit.failed ? wf_fail_memory(error) : WF_OK;
}
