#include "api/asking.h"

#include "api/sized.h"
#include "api/snap.h"
#include "core/error.h"
#include "core/text.h"

/* The casts are an array of structs whose size is the caller's, not ours. */
static wf_status read_casts(wf_traveller *traveller, wf_cast *room, wf_error *error)
{
    const char *given = (const char *)traveller->casts.items;
    if (!given)
        return WF_OK;
    if (traveller->casts.count > WF_MAX_OWN_CASTS)
        return wf_fail(error, WF_TOO_LARGE, "a traveller may have at most %u casts", WF_MAX_OWN_CASTS);
    for (size_t i = 0; i < traveller->casts.count; i++) {
        room[i] = (wf_cast)WF_CAST_INIT;
        WF_TRY(wf_sized_read(&room[i], given + i * traveller->casts.items->size, error));
    }
    traveller->casts.items = room;
    return WF_OK;
}

wf_status wf_begin_asking(wf_planner *planner, const void *answer, wf_question question, const wf_traveller *traveller,
                          wf_error *error)
{
    if (!planner || !answer)
        return wf_fail(error, WF_BAD_REQUEST, "a question needs a planner, and somewhere to put the answer");
    wf_traveller ours = WF_TRAVELLER_INIT;
    wf_cast casts[WF_MAX_OWN_CASTS];
    WF_TRY(wf_sized_read(&ours, traveller, error));
    WF_TRY(read_casts(&ours, casts, error));
    return wf_begin_question(planner, question, &ours, error);
}

wf_status wf_word_lookout(const wf_lookout *lookout, wf_error *error)
{
    if (lookout->failure == WF_DEADLINE)
        return wf_fail(error, WF_DEADLINE, "the question was interrupted");
    return wf_fail(error, WF_TOO_LARGE, "the search needs more than the %.9g MiB of memory that it is allowed",
                   (double)lookout->most_memory / (1 << 20));
}

wf_status wf_find_point(const wf_planner *planner, const wf_position *position, double snap, wf_halt *halt,
                        wf_error *error)
{
    WF_TRY(wf_check_snap(snap, error));
    halt->anywhere = false;
    WF_TRY(wf_world_locate(planner->held, position, snap, &halt->location, error));
    if (position && position->axes != 0 && wf_is_particular(&planner->profile))
        wf_find_footing(&planner->profile, position->at, snap, &halt->location);
    if (planner->profile.standing && wf_make_elbow_room(&planner->profile, &halt->location) != WF_OK)
        return wf_fail_memory(error);
    return WF_OK;
}

wf_status wf_find_zone_or_point(const wf_planner *planner, const wf_position *position, wf_halt *halt, wf_error *error)
{
    const wf_world *world = planner->world;
    if (!position || !position->name || position->axes != 0)
        return wf_find_point(planner, position, WF_ZONE_SNAP, halt, error);
    *halt = (wf_halt){{.zone = wf_names_find(&world->zone_names, position->name)}, true};
    if (halt->location.zone != WF_NONE)
        return WF_OK;
    if (wf_names_find(&world->place_names, position->name) != WF_NONE)
        return wf_find_point(planner, position, WF_ZONE_SNAP, halt, error);
    wf_suggester suggester;
    wf_suggest_begin(&suggester, position->name);
    wf_names_offer(&world->zone_names, &suggester);
    wf_names_offer(&world->place_names, &suggester);
    return wf_fail(error, WF_UNKNOWN_NAME, "there is no zone or place %s%s", wf_quote(position->name).text,
                   wf_suggest_hint(&suggester).text);
}
