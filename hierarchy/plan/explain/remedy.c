/* Looks for the fewest hurdles without which there is a trip.
 *
 * A proposal supposes every hurdle gone but a few, finds a trip that passes few, and weeds out those that it can do
 * without. Any other remedy must lack one of those left, so each of them is kept in turn for a further proposal. That
 * would find them all, but the problem is NP-hard, and so the proposals are counted. */
#include <math.h>
#include <string.h>

#include "hierarchy/plan/explain/inquiry.h"

enum { AMPLE_PROPOSALS = 16, MOST_PROPOSALS = 64 };

typedef struct hunt {
    wf_inquiry *inquiry;
    wf_hurdles agenda[MOST_PROPOSALS]; /* what each proposal keeps */
    size_t count;
    wf_remedy *best;
} hunt;

static void add(wf_hurdles *set, wf_hurdle hurdle)
{
    if (!wf_is_among(*set, hurdle))
        set->items[set->count++] = hurdle;
}

static wf_status schedule(hunt *work, wf_hurdles kept, wf_hurdle more)
{
    for (size_t i = 0; i < work->count; i++) {
        size_t shared = wf_is_among(work->agenda[i], more);
        for (size_t j = 0; j < kept.count; j++)
            shared += wf_is_among(work->agenda[i], kept.items[j]);
        if (shared == kept.count + 1 && shared == work->agenda[i].count)
            return WF_OK;
    }
    if (work->count == MOST_PROPOSALS || wf_is_among(kept, more))
        return WF_OK;
    wf_hurdle *items = wf_take(work->inquiry, wf_hurdle, kept.count + 1);
    if (!items)
        return WF_NO_MEMORY;
    for (size_t i = 0; i < kept.count; i++)
        items[i] = kept.items[i];
    items[kept.count] = more;
    work->agenda[work->count++] = (wf_hurdles){items, kept.count + 1};
    return WF_OK;
}

/* The hurdles of the last trip, and the limits that it might break. */
static wf_status gather(wf_inquiry *inquiry, wf_hurdles kept, wf_hurdles *gone)
{
    const wf_hurdle budget = wf_hurdle_is(WF_HURDLE_BUDGET, 0), cost = wf_hurdle_is(WF_HURDLE_MAX_COST, 0);
    *gone =
        (wf_hurdles){wf_take(inquiry, wf_hurdle, inquiry->encounters.count + inquiry->traveller.reweight_count + 3), 0};
    if (!gone->items)
        return WF_NO_MEMORY;
    for (size_t i = 0; i < inquiry->encounters.count; i++)
        if (!inquiry->encounters.items[i].met && !wf_is_among(kept, inquiry->encounters.items[i].hurdle))
            add(gone, inquiry->encounters.items[i].hurdle);
    if (inquiry->traveller.budget != WF_NO_BUDGET && !wf_is_among(kept, budget))
        add(gone, budget);
    if (inquiry->request->max_cost < INFINITY && !wf_is_among(kept, cost))
        add(gone, cost);
    for (size_t i = 0; i < inquiry->traveller.reweight_count; i++) {
        const wf_hurdle terrain = wf_hurdle_is(WF_HURDLE_TERRAIN, inquiry->traveller.reweights[i].terrain);
        if (inquiry->traveller.reweights[i].weight == INFINITY && !wf_is_among(kept, terrain))
            add(gone, terrain);
    }
    if (inquiry->traveller.radius > 0 && !wf_is_among(kept, wf_hurdle_is(WF_HURDLE_RADIUS, 0)))
        add(gone, wf_hurdle_is(WF_HURDLE_RADIUS, 0));
    return WF_OK;
}

static wf_status weed(wf_inquiry *inquiry, wf_supposition *supposition)
{
    wf_hurdles *gone = &supposition->gone;
    const size_t enough = inquiry->searches + WF_AMPLE_SEARCHES;
    for (size_t i = gone->count; i-- > 0 && gone->count > 1 && inquiry->searches < enough;) {
        const wf_hurdle doubted = gone->items[i];
        wf_outcome outcome;
        gone->items[i] = gone->items[--gone->count];
        WF_TRY(wf_try_supposing(inquiry, supposition, &outcome));
        if (!outcome.found)
            gone->items[gone->count++] = doubted;
    }
    return WF_OK;
}

/* The conditions of the last trip: those supposed gone, of which there are `*failed`, and then those already met. */
static wf_status list_conditions(wf_inquiry *inquiry, wf_hurdles gone, wf_hurdles *conditions, size_t *failed)
{
    *conditions = (wf_hurdles){wf_take(inquiry, wf_hurdle, gone.count + inquiry->encounters.count), 0};
    if (!conditions->items)
        return WF_NO_MEMORY;
    for (size_t i = 0; i < gone.count; i++)
        if (wf_type_of(gone.items[i]) == WF_HURDLE_CONDITION)
            add(conditions, gone.items[i]);
    *failed = conditions->count;
    for (size_t i = 0; i < inquiry->encounters.count; i++)
        if (inquiry->encounters.items[i].met)
            add(conditions, inquiry->encounters.items[i].hurdle);
    return WF_OK;
}

/* Looks for attributes that meet these conditions, and tries the remedy on someone who has them. */
static wf_status try_witness(wf_inquiry *inquiry, wf_hurdles conditions, wf_remedy *remedy)
{
    const wf_conditions *all = &inquiry->world->conditions;
    double *values = wf_take(inquiry, double, all->attributes.count);
    if (!values)
        return WF_NO_MEMORY;
    memcpy(values, inquiry->traveller.values, all->attributes.count * sizeof *values);
    if (!wf_find_witness(all, conditions, values))
        return WF_OK;
    wf_supposition real = remedy->supposition;
    wf_outcome outcome;
    real.values = values;
    WF_TRY(wf_try_supposing(inquiry, &real, &outcome));
    if (outcome.found)
        *remedy = (wf_remedy){true, false, real, outcome.cost};
    return WF_OK;
}

/* To meet one condition may be to fail another. If so, each of those already met is done without in its turn. */
static wf_status check_conditions(hunt *work, wf_remedy *remedy)
{
    wf_hurdles conditions;
    size_t failed;
    WF_TRY(list_conditions(work->inquiry, remedy->supposition.gone, &conditions, &failed));
    remedy->conflicting = failed > 0;
    if (remedy->conflicting)
        WF_TRY(try_witness(work->inquiry, conditions, remedy));
    if (remedy->conflicting && failed < conditions.count)
        WF_TRY(try_witness(work->inquiry, (wf_hurdles){conditions.items, failed}, remedy));
    for (size_t i = failed; remedy->conflicting && i < conditions.count; i++)
        WF_TRY(schedule(work, remedy->supposition.kept, conditions.items[i]));
    return WF_OK;
}

static bool is_better(const wf_remedy *a, const wf_remedy *b)
{
    if (!b->found || a->conflicting != b->conflicting)
        return !b->found || b->conflicting;
    if (a->supposition.gone.count != b->supposition.gone.count)
        return a->supposition.gone.count < b->supposition.gone.count;
    return a->cost < b->cost;
}

static wf_status propose(hunt *work, wf_hurdles kept)
{
    wf_inquiry *inquiry = work->inquiry;
    /* Surcharges would count against `max_cost`. */
    const bool steered = !wf_is_among(kept, wf_hurdle_is(WF_HURDLE_MAX_COST, 0));
    wf_remedy remedy = {.found = true, .supposition = {.kept = kept}};
    wf_outcome outcome;
    WF_TRY(wf_try_supposing(inquiry, &(wf_supposition){.sweeping = true, .steered = steered, .kept = kept}, &outcome));
    if (!outcome.found)
        return WF_OK;
    WF_TRY(gather(inquiry, kept, &remedy.supposition.gone));
    WF_TRY(weed(inquiry, &remedy.supposition));
    WF_TRY(wf_try_supposing(inquiry, &remedy.supposition, &outcome));
    if (!outcome.found)
        return work->best->found ? WF_OK : WF_INTERNAL;
    remedy.cost = outcome.cost;
    for (size_t i = 0; i < remedy.supposition.gone.count; i++)
        WF_TRY(schedule(work, kept, remedy.supposition.gone.items[i]));
    /* No witness could make it any better. */
    if (!is_better(&remedy, work->best))
        return WF_OK;
    WF_TRY(check_conditions(work, &remedy));
    if (is_better(&remedy, work->best))
        *work->best = remedy;
    return WF_OK;
}

static bool will_do(const wf_remedy *remedy)
{
    return remedy->found && !remedy->conflicting;
}

static wf_status hunt_within(wf_inquiry *inquiry, wf_hurdle_type scope, wf_remedy *remedy)
{
    hunt work = {.inquiry = inquiry, .count = 1, .best = remedy};
    const size_t enough = inquiry->effort + WF_AMPLE_SEARCHES;
    WF_TRY(wf_widen_scope(inquiry, scope));
    for (size_t i = 0; i < work.count && inquiry->effort < enough && (i < AMPLE_PROPOSALS || !will_do(remedy)); i++)
        WF_TRY(propose(&work, work.agenda[i]));
    return WF_OK;
}

/* Whoever set a limit should hear that it alone is in the way, before hearing of any shortcut. */
static wf_status try_limit(wf_inquiry *inquiry, wf_hurdle_type type, wf_remedy *remedy)
{
    const wf_supposition lifted = {.gone = {wf_take(inquiry, wf_hurdle, 1), 1}};
    wf_outcome outcome;
    if (!lifted.gone.items)
        return WF_NO_MEMORY;
    lifted.gone.items[0] = wf_hurdle_is(type, 0);
    WF_TRY(wf_try_supposing(inquiry, &lifted, &outcome));
    *remedy = (wf_remedy){outcome.found, false, lifted, outcome.cost};
    return WF_OK;
}

wf_status wf_find_remedy(wf_inquiry *inquiry, wf_remedy *remedy)
{
    static const wf_hurdle_type scopes[] = {WF_HURDLE_MAX_COST, WF_HURDLE_NOT_IN, WF_HURDLE_ONE_WAY_ROAD};
    *remedy = (wf_remedy){.found = false};
    if (inquiry->traveller.budget != WF_NO_BUDGET)
        WF_TRY(try_limit(inquiry, WF_HURDLE_BUDGET, remedy));
    if (!remedy->found && inquiry->request->max_cost < INFINITY)
        WF_TRY(try_limit(inquiry, WF_HURDLE_MAX_COST, remedy));
    for (size_t i = 0; i < WF_COUNT_OF(scopes) && !will_do(remedy); i++)
        WF_TRY(hunt_within(inquiry, scopes[i], remedy));
    return WF_OK;
}
