#include "api/refusals.h"

#include <inttypes.h>
#include <string.h>

#include "api/asking.h"
#include "api/sized.h"
#include "core/error.h"

/* The list that is in force: their own, or their nearest base's. Their bases have been checked. */
static wf_name_list links_avoided_by(const wf_world *world, const wf_traveller *who)
{
    while (!who->avoid_links.items && who->base)
        who = &world->blueprint.travellers.items[wf_names_find(&world->traveller_names, who->base)].traveller;
    return who->avoid_links;
}

static bool is_link_or_cast(const wf_planner *planner, const char *name)
{
    for (size_t i = 0; i < planner->profile.cast_count; i++)
        if (strcmp(planner->profile.casts[i].name, name) == 0)
            return true;
    return wf_names_find(&planner->world->link_names, name) != WF_NONE;
}

/* Asks again, now that the traveller's casts are known. */
static wf_status ask_without_refused(wf_planner *planner, const void *answer, wf_question question,
                                     const wf_route_options *options, wf_error *error)
{
    const wf_name_list refused = options->refused;
    for (size_t i = 0; i < refused.count; i++)
        if (!refused.items || !refused.items[i])
            return wf_fail(error, WF_BAD_REQUEST, "refused[%zu] has no name", i);
    wf_traveller who = WF_TRAVELLER_INIT;
    WF_TRY(wf_sized_read(&who, options->traveller, error));
    const wf_name_list own = links_avoided_by(planner->world, &who);
    const char **names = wf_allocate(const char *, own.count + refused.count);
    if (!names)
        return wf_fail_memory(error);
    size_t count = 0;
    for (; own.items && count < own.count; count++)
        names[count] = own.items[count];
    for (size_t i = 0; i < refused.count; i++)
        if (is_link_or_cast(planner, refused.items[i]))
            names[count++] = refused.items[i];
    who.avoid_links = (wf_name_list){names, count};
    const wf_status status = wf_begin_asking(planner, answer, question, &who, error);
    free((void *)names);
    return status;
}

wf_status wf_begin_asking_midway(wf_planner *planner, const void *answer, wf_question question,
                                 const wf_route_options *options, wf_error *error)
{
    if (options->spent < 0)
        return wf_fail(error, WF_BAD_REQUEST, "spent must be 0 or more, not %" PRId64, options->spent);
    WF_TRY(wf_begin_asking(planner, answer, question, options->traveller, error));
    if (options->refused.count > 0)
        WF_TRY(ask_without_refused(planner, answer, question, options, error));
    int64_t *budget = &planner->profile.budget;
    if (*budget != WF_NO_BUDGET)
        *budget = *budget > options->spent ? *budget - options->spent : 0;
    planner->asked.budget = *budget;
    return WF_OK;
}
