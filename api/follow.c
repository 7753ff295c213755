/* Orders to a trip follower, and the answers that a planner gives it. */
#include <math.h>
#include <string.h>

#include "api/route_request.h"
#include "api/sized.h"
#include "core/error.h"
#include "hierarchy/follow/follower.h"

static wf_status check_follower_position(const wf_follower *follower, const wf_position *position, wf_error *error)
{
    if (!follower || !position || !position->name)
        return wf_fail(error, WF_BAD_REQUEST, "this needs a follower, and a position with a name");
    if (position->axes == 0)
        return WF_OK;
    if (position->axes != 2 && position->axes != 3)
        return wf_fail(error, WF_BAD_REQUEST, "a position has 2 or 3 axes, or 0 for a place, not %u", position->axes);
    const wf_point at = position->at;
    if (!(fabs(at.x) <= WF_MAX_COORDINATE && fabs(at.y) <= WF_MAX_COORDINATE &&
          (position->axes == 2 || fabs(at.z) <= WF_MAX_COORDINATE)))
        return wf_fail(error, WF_BAD_REQUEST, "each coordinate must be a number within %g of 0", WF_MAX_COORDINATE);
    return WF_OK;
}

wf_status wf_follower_create(const wf_position *position, const wf_follower_options *options, wf_follower **follower,
                             wf_error *error)
{
    wf_follower_options chosen = WF_FOLLOWER_OPTIONS_INIT;
    WF_TRY(wf_sized_read(&chosen, options, error));
    if (!follower)
        return wf_fail(error, WF_BAD_REQUEST, "a follower needs somewhere to be put");
    *follower = NULL;
    if (!(chosen.tolerance > 0 && isfinite(chosen.tolerance) && chosen.retry_seconds > 0))
        return wf_fail(error, WF_BAD_REQUEST, "tolerance and retry_seconds must be more than 0, not %g and %g",
                       chosen.tolerance, chosen.retry_seconds);
    wf_follower *made = calloc(1, sizeof *made);
    if (!made)
        return wf_fail_memory(error);
    made->options = chosen;
    const wf_status status = wf_follower_place(made, position, error);
    if (status == WF_OK)
        *follower = made;
    else
        wf_follower_destroy(made);
    return status;
}

static void forget_refusals(wf_follower *follower)
{
    while (follower->refused.count > 0)
        free(follower->refused.items[--follower->refused.count]);
}

void wf_follower_destroy(wf_follower *follower)
{
    if (!follower)
        return;
    forget_refusals(follower);
    wf_itinerary_clear(&follower->itinerary);
    wf_array_free(&follower->zone);
    wf_array_free(&follower->goal_name);
    free((void *)follower->refused.items);
    wf_array_free(&follower->outlines);
    wf_array_free(&follower->outline_points);
    free(follower);
}

/* None of these would mean the same when planned again from halfway. */
static wf_status check_wishes(const wf_route_options *wishes, wf_error *error)
{
    WF_TRY(wf_check_route_options(wishes, error));
    if (wishes->via_count || wishes->alternatives || wishes->path == WF_PATH_ENDS)
        return wf_fail(error, WF_BAD_REQUEST, "a follower takes no %s",
                       wishes->via_count      ? "via: send it to each stop in turn"
                       : wishes->alternatives ? "alternatives"
                                              : "path of ends alone");
    for (size_t i = 0; wishes->obstacles && i < wishes->obstacle_count; i++) {
        wf_outline obstacle = WF_OUTLINE_INIT;
        WF_TRY(wf_sized_read(&obstacle, (const char *)wishes->obstacles + i * wishes->obstacles->size, error));
        if (!obstacle.zone)
            return wf_fail(error, WF_BAD_REQUEST, "a follower changes zones, so obstacle %zu must name its own", i);
    }
    for (size_t i = 0; i < wishes->refused.count; i++)
        if (!wishes->refused.items || !wishes->refused.items[i])
            return wf_fail(error, WF_BAD_REQUEST, "refused[%zu] has no name", i);
    return wishes->spent >= 0 ? WF_OK : wf_fail(error, WF_BAD_REQUEST, "spent must be 0 or more");
}

static char *copy_of_name(const char *name)
{
    const size_t size = strlen(name) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, name, size) : NULL;
}

/* The list begins with those that the caller gave. */
static bool add_refusal(wf_follower *follower, const char *link)
{
    wf_name_list *list = &follower->wishes.refused;
    const bool has_room = wf_array_reserve(&follower->refused, list->count + 1);
    if (follower->refused.count > 0)
        list->items = (const char *const *)follower->refused.items;
    if (!has_room)
        return false;
    for (size_t i = follower->refused.count; i <= list->count; i++) {
        follower->refused.items[i] = copy_of_name(i < list->count ? list->items[i] : link);
        if (!follower->refused.items[i]) {
            while (i-- > follower->refused.count)
                free(follower->refused.items[i]);
            return false;
        }
    }
    follower->refused.count = ++list->count;
    list->items = (const char *const *)follower->refused.items;
    return true;
}

wf_status wf_follower_go(wf_follower *follower, const wf_position *to, const wf_route_options *options, wf_error *error)
{
    wf_route_options wishes = WF_ROUTE_OPTIONS_INIT;
    wf_traveller traveller = WF_TRAVELLER_INIT;
    WF_TRY(check_follower_position(follower, to, error));
    WF_TRY(wf_sized_read(&wishes, options, error));
    WF_TRY(wf_sized_read(&traveller, wishes.traveller, error));
    WF_TRY(check_wishes(&wishes, error));
    const size_t size = strlen(to->name) + 1;
    if (!wf_array_reserve(&follower->goal_name, size))
        return wf_fail_memory(error);
    follower->goal = (wf_position){memmove(follower->goal_name.items, to->name, size), to->axes, to->at};
    forget_refusals(follower);
    follower->traveller = traveller;
    follower->wishes = wishes;
    follower->wishes.traveller = wishes.traveller ? &follower->traveller : NULL;
    follower->wishes.timed = true;
    follower->wishes.show_search = false;
    follower->status = WF_OK;
    follower->failures = 0;
    follower->wants_route = true;
    if (follower->state != WF_FOLLOWER_AT_LINK) /* a ride is finished first */
        wf_follower_plan_again(follower, false);
    return WF_OK;
}

void wf_follower_stop(wf_follower *follower)
{
    if (follower)
        wf_follower_halt(follower, false);
}

wf_status wf_follower_place(wf_follower *follower, const wf_position *position, wf_error *error)
{
    WF_TRY(check_follower_position(follower, position, error));
    return wf_follower_put(follower, position) ? WF_OK : wf_fail_memory(error);
}

wf_status wf_follower_end_link(wf_follower *follower, bool taken, wf_error *error)
{
    if (!follower || follower->state != WF_FOLLOWER_AT_LINK)
        return wf_fail(error, follower ? WF_CONFLICT : WF_BAD_REQUEST, "the follower is not at a link");
    if (taken) {
        wf_follower_cross_link(follower);
        wf_follower_move(follower, 0);
        return WF_OK;
    }
    if (!add_refusal(follower, wf_leg_in_hand(&follower->itinerary)->name))
        return wf_fail_memory(error);
    wf_follower_plan_again(follower, false);
    return WF_OK;
}

void wf_follower_notice(wf_follower *follower, uint64_t revision)
{
    if (follower && revision > follower->heard)
        follower->heard = revision;
}

const wf_follower_question *wf_follower_ask(wf_follower *follower)
{
    return follower ? wf_follower_next_question(follower) : NULL;
}

wf_status wf_follower_tell(wf_follower *follower, const wf_follower_answer *answer, wf_error *error)
{
    wf_follower_answer given = WF_FOLLOWER_ANSWER_INIT;
    if (!follower || !answer)
        return wf_fail(error, WF_BAD_REQUEST, "this needs a follower and an answer");
    WF_TRY(wf_sized_read(&given, answer, error));
    return wf_follower_take_answer(follower, &given, error);
}

/* Only a plan's failure is the caller's concern: any other leads to a plan. */
static wf_status answer_by_planner(wf_follower *follower, const wf_follower_question *question, wf_planner *planner,
                                   wf_error *error)
{
    wf_recheck_verdict verdict = WF_RECHECK_VERDICT_INIT;
    wf_stop stop = WF_STOP_INIT;
    wf_follower_answer answer = {sizeof answer, question->id, WF_OK, NULL, &verdict, false};
    const wf_ask_type type = question->type;
    if (type == WF_ASK_ROUTE)
        answer.status = wf_route(planner, &question->from, &question->to, question->options, &answer.trip, error);
    else if (type == WF_ASK_RECHECK)
        answer.status = wf_recheck(planner, question->legs, question->leg_count, question->revision,
                                   question->options->traveller, &verdict, NULL);
    else
        answer.status = wf_raycast(planner, &question->from, &question->to, NULL, &stop, NULL);
    answer.reached = stop.reached;
    WF_TRY(wf_follower_take_answer(follower, &answer, error));
    return type == WF_ASK_ROUTE ? answer.status : WF_OK;
}

wf_status wf_follower_advance(wf_follower *follower, wf_planner *planner, double seconds, wf_error *error)
{
    if (!follower || (planner && !planner->held))
        return wf_fail(error, WF_BAD_REQUEST, "this needs a follower, and a planner needs a world");
    if (!(seconds >= 0 && isfinite(seconds)))
        return wf_fail(error, WF_BAD_REQUEST, "seconds must be 0 or more, not %g", seconds);
    follower->rest = fmax(0, follower->rest - seconds);
    if (!planner) {
        wf_follower_move(follower, seconds);
        return WF_OK;
    }
    wf_follower_notice(follower, planner->held->revision);
    const wf_follower_question *question = wf_follower_next_question(follower);
    do {
        for (; question; question = wf_follower_next_question(follower))
            WF_TRY(answer_by_planner(follower, question, planner, error));
        seconds = wf_follower_move(follower, seconds);
        question = wf_follower_next_question(follower);
    } while (question);
    return WF_OK;
}
