/* The two questions, and the inquiry's memory. */
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "hierarchy/plan/explain/inquiry.h"

static void release(void *memory)
{
    wf_inquiry *inquiry = memory;
    wf_profile_free(&inquiry->room);
    wf_array_free(&inquiry->encounters);
    wf_array_free(&inquiry->boardings);
    wf_array_free(&inquiry->text);
    wf_array_free(&inquiry->reasons.list);
    wf_store_free(&inquiry->trip);
    wf_arena_free(&inquiry->arena);
    free(inquiry);
}

static wf_inquiry *begin(wf_planner *planner, const wf_route_request *request)
{
    wf_ground_scratch *own = &planner->extras[WF_EXTRA_EXPLAIN];
    wf_inquiry *inquiry = own->memory;
    if (!inquiry) {
        inquiry = calloc(1, sizeof *inquiry);
        *own = (wf_ground_scratch){inquiry, release};
        if (!inquiry || !wf_profile_create(&inquiry->room, planner->world->root)) {
            wf_ground_scratch_free(own);
            return NULL;
        }
    }
    wf_arena_reset(&inquiry->arena);
    inquiry->planner = planner;
    inquiry->world = planner->world->root;
    inquiry->supposed = *inquiry->world;
    inquiry->request = request;
    inquiry->traveller = planner->profile;
    wf_fit_profile(&inquiry->traveller, inquiry->world, planner->fits);
    inquiry->link = WF_NONE;
    inquiry->scope = WF_HURDLE_MAX_COST;
    inquiry->surcharges = NULL;
    inquiry->blocks = NULL;
    inquiry->lifted = NULL;
    inquiry->searches = inquiry->effort = inquiry->text.count = inquiry->reasons.list.count = 0;
    inquiry->ends_at_link = inquiry->owns_network = inquiry->out_of_room = false;
    planner->question.shape = WF_PATH_TURNS;
    return inquiry;
}

static wf_status finish(wf_inquiry *inquiry, wf_status status, const wf_explanation **explanation, wf_error *error)
{
    const wf_route_request *request = inquiry->request;
    inquiry->planner->world = inquiry->world;
    inquiry->planner->profile = inquiry->traveller;
    if (inquiry->owns_network)
        wf_network_free(&inquiry->supposed.network);
    if (inquiry->searches > WF_MOST_SEARCHES)
        return wf_fail(error, WF_TOO_LARGE, "this explanation takes more than %d searches", WF_MOST_SEARCHES);
    if (status != WF_OK)
        return wf_report_failure(inquiry->planner, status, request->halts, &request->halts[request->halt_count - 1],
                                 error);
    inquiry->reasons.explanation.reason_count = inquiry->reasons.list.count;
    *explanation = &inquiry->reasons.explanation;
    return WF_OK;
}

static void say_halt(wf_inquiry *inquiry, size_t number)
{
    const wf_route_request *request = inquiry->request;
    if (number == 0 || number + 1 == request->halt_count)
        wf_say(inquiry, "the area round the %s", number == 0 ? "start" : "goal");
    else
        wf_say(inquiry, "the area round stop %zu", number);
    wf_say(inquiry, " (in %s)", inquiry->world->zones[request->halts[number].location.zone].def->name);
}

static wf_status give_ledge(wf_inquiry *inquiry, size_t stage)
{
    const wf_zone *zone = &inquiry->world->zones[inquiry->request->halts[stage + 1].location.zone];
    wf_say(inquiry, "every way from ");
    say_halt(inquiry, stage);
    wf_say(inquiry, " to ");
    say_halt(inquiry, stage + 1);
    wf_say(inquiry, " meets a one-way ledge from the wrong side");
    return wf_give_reason(inquiry, (wf_reason){.cause = "ledge", .zone = zone->def->name});
}

/* The first stage that cannot be travelled even with every hurdle gone. */
static wf_status give_gap(wf_inquiry *inquiry)
{
    const wf_route_request *request = inquiry->request;
    size_t stage = 0;
    WF_TRY(wf_suppose(inquiry, &(wf_supposition){.sweeping = true}));
    for (wf_outcome outcome; stage + 2 < request->halt_count; stage++) {
        const wf_route_request part = {
            .halt_count = 2, .max_cost = INFINITY, .halts = {request->halts[stage], request->halts[stage + 1]}};
        WF_TRY(wf_try_request(inquiry, &part, WF_NO_BUDGET, &outcome));
        if (!outcome.found)
            break;
    }
    bool by_ledge;
    WF_TRY(wf_areas_connect(inquiry, &request->halts[stage].location, &request->halts[stage + 1].location, &by_ledge));
    if (by_ledge)
        return give_ledge(inquiry, stage);
    wf_say(inquiry, "nothing connects ");
    say_halt(inquiry, stage);
    wf_say(inquiry, " to ");
    say_halt(inquiry, stage + 1);
    const uint32_t zone = request->halts[stage + 1].location.zone, area = request->halts[stage + 1].location.spot.area;
    const wf_chart *chart = inquiry->world->zones[zone].chart;
    if (wf_chart_first_port(chart, area) == wf_chart_first_port(chart, area + 1))
        wf_say(inquiry, ", where no link or road ends");
    return wf_give_reason(inquiry, (wf_reason){.cause = "disconnected", .zone = inquiry->world->zones[zone].def->name});
}

static wf_status give_hurdles(wf_inquiry *inquiry)
{
    wf_remedy remedy;
    WF_TRY(wf_find_remedy(inquiry, &remedy));
    if (remedy.found)
        return wf_give_remedy(inquiry, &remedy);
    if (inquiry->link == WF_NONE)
        return give_gap(inquiry);
    wf_say(inquiry, "nothing connects the start to the goal by way of %s", wf_link_name(inquiry, inquiry->link));
    return wf_give_reason(inquiry, (wf_reason){.cause = "disconnected"});
}

static wf_status try_as_asked(wf_inquiry *inquiry, wf_outcome *outcome)
{
    return wf_try_supposing(inquiry, &(wf_supposition){.sweeping = false}, outcome);
}

wf_status wf_explain_route(wf_planner *planner, const wf_route_request *request, const wf_explanation **explanation,
                           wf_error *error)
{
    wf_inquiry *inquiry = begin(planner, request);
    wf_outcome outcome;
    if (!inquiry)
        return wf_fail_memory(error);
    const wf_status status = try_as_asked(inquiry, &outcome);
    return finish(inquiry, status != WF_OK || outcome.found ? status : give_hurdles(inquiry), explanation, error);
}

static wf_status give_verdict(wf_inquiry *inquiry, const char *cause, double amount)
{
    return wf_give_reason(inquiry, (wf_reason){.cause = cause,
                                               .link = wf_link_name(inquiry, inquiry->link),
                                               .kind = wf_link_kind(inquiry, inquiry->link),
                                               .amount = amount});
}

static bool last_trip_takes(const wf_inquiry *inquiry, const char *name)
{
    for (size_t i = 0; i < inquiry->trip.legs.count; i++)
        if (strcmp(inquiry->trip.legs.items[i].name, name) == 0 ||
            strcmp(inquiry->trip.legs.items[i].entrance, name) == 0)
            return true;
    return false;
}

static wf_status give_difference(wf_inquiry *inquiry, double best, double through)
{
    const char *name = wf_link_name(inquiry, inquiry->link);
    /* The same seconds, added up in another order, are still a tie. */
    const double more = through - best > 1e-6 + 1e-9 * best ? through - best : 0;
    if (more > 0)
        wf_say(inquiry, "the best route through %s would cost %.6g more: %.6g against %.6g", name, more, through, best);
    else
        wf_say(inquiry, "the best route through %s is just as good as the one chosen: both cost %.6g", name, best);
    return give_verdict(inquiry, "costlier", more);
}

/* Says on which side of the link the way is cut, unless only the limits stand in it. */
static wf_status give_side(wf_inquiry *inquiry)
{
    const char *name = wf_link_name(inquiry, inquiry->link);
    wf_outcome outcome;
    inquiry->limits = (wf_limits){WF_NO_BUDGET, INFINITY};
    WF_TRY(wf_try_trip(inquiry, &outcome));
    if (outcome.found)
        return WF_OK;
    inquiry->ends_at_link = true;
    WF_TRY(wf_try_trip(inquiry, &outcome));
    inquiry->ends_at_link = false;
    if (!outcome.found)
        wf_say(inquiry, "the traveller cannot get to where %s can be taken", name);
    else
        wf_say(inquiry, "the traveller cannot get on to the goal%s from where %s leads",
               inquiry->request->halt_count > 2 ? ", by every stop," : "", name);
    return give_verdict(inquiry, outcome.found ? "dead_end" : "out_of_reach", 0);
}

static wf_status give_why_not(wf_inquiry *inquiry, uint32_t link)
{
    wf_outcome best, through;
    WF_TRY(try_as_asked(inquiry, &best));
    inquiry->link = link;
    if (best.found && last_trip_takes(inquiry, wf_link_name(inquiry, link))) {
        wf_say(inquiry, "the best route does use %s", wf_link_name(inquiry, link));
        return give_verdict(inquiry, "used", 0);
    }
    inquiry->encounters.count = 0;
    wf_note_link(inquiry, link);
    WF_TRY(wf_give_encounters(inquiry, NULL));
    if (inquiry->reasons.list.count > 0)
        return WF_OK;
    WF_TRY(wf_try_trip(inquiry, &through));
    if (through.found)
        return give_difference(inquiry, best.found ? best.cost : through.cost, through.cost);
    WF_TRY(give_side(inquiry));
    return give_hurdles(inquiry);
}

static wf_status find_link(const wf_planner *planner, const char *name, uint32_t *link, wf_error *error)
{
    const wf_profile *who = &planner->profile;
    if (!name)
        return wf_fail(error, WF_BAD_REQUEST, "why_not needs the name of a link");
    *link = wf_names_find(&planner->world->link_names, name);
    for (size_t i = 0; *link == WF_NONE && i < who->cast_count; i++)
        if (strcmp(who->casts[i].name, name) == 0)
            *link = (uint32_t)(planner->world->blueprint.links.count + i);
    if (*link != WF_NONE)
        return WF_OK;
    wf_suggester suggester;
    wf_suggest_begin(&suggester, name);
    wf_names_offer(&planner->world->link_names, &suggester);
    for (size_t i = 0; i < who->cast_count; i++)
        wf_suggest_offer(&suggester, who->casts[i].name);
    return wf_fail(error, WF_UNKNOWN_NAME, "there is no link %s%s", wf_quote(name).text,
                   wf_suggest_hint(&suggester).text);
}

wf_status wf_explain_link(wf_planner *planner, const wf_route_request *request, const char *name,
                          const wf_explanation **explanation, wf_error *error)
{
    uint32_t link;
    WF_TRY(find_link(planner, name, &link, error));
    wf_inquiry *inquiry = begin(planner, request);
    return inquiry ? finish(inquiry, give_why_not(inquiry, link), explanation, error) : wf_fail_memory(error);
}
