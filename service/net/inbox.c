#include "service/net/inbox.h"

#include "service/ops/clock.h"
#include "service/ops/heft.h"

static const double HELD_UP_SECONDS = 0.05;

void wf_inbox_begin(wf_inbox *inbox, const wf_server_bounds *bounds, bool in_order)
{
    *inbox = (wf_inbox){.bounds = *bounds, .in_order = in_order, .lock = PTHREAD_MUTEX_INITIALIZER};
    for (int lane = 0; lane < WF_LANE_COUNT; lane++) {
        inbox->filled[lane] = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
        inbox->lanes[lane] = (wf_backlog){.bounds = &inbox->bounds, .in_order = in_order};
    }
}

void wf_inbox_end(wf_inbox *inbox)
{
    for (int lane = 0; lane < WF_LANE_COUNT; lane++)
        pthread_cond_destroy(&inbox->filled[lane]);
    pthread_mutex_destroy(&inbox->lock);
}

static void wake(wf_inbox *inbox, wf_lane lane, size_t letters)
{
    if (letters == 1)
        pthread_cond_signal(&inbox->filled[lane]);
    else if (letters > 1)
        pthread_cond_broadcast(&inbox->filled[lane]);
}

/* Nothing in a route's request tells that its search will be long. */
static bool is_quick_lane_held_up(const wf_inbox *inbox, double now)
{
    return !inbox->in_order && inbox->lanes[WF_LANE_QUICK].count > 0 && inbox->idle[WF_LANE_QUICK] == 0 &&
           now - inbox->began_at[WF_LANE_QUICK] > HELD_UP_SECONDS;
}

void wf_inbox_post(wf_inbox *inbox, wf_letter *chain, wf_letter **refused)
{
    const double now = wf_clock_seconds();
    for (wf_letter *letter = chain; letter; letter = letter->newer) {
        letter->arrival = now;
        if (!inbox->in_order && !letter->refusal && wf_looks_lengthy(letter->data + letter->id_size, letter->size))
            letter->lane = WF_LANE_LONG;
        inbox->in_hand++;
    }
    size_t added[WF_LANE_COUNT] = {0};
    pthread_mutex_lock(&inbox->lock);
    for (wf_letter *letter; (letter = chain);) {
        chain = letter->newer;
        if (inbox->refusing)
            letter->refusal = WF_REFUSAL_STOPPING;
        if (letter->refusal) {
            wf_letter_push(refused, letter);
            continue;
        }
        added[letter->lane]++;
        wf_backlog_add(&inbox->lanes[letter->lane], letter, now, refused);
    }
    if (is_quick_lane_held_up(inbox, now))
        added[WF_LANE_LONG] += added[WF_LANE_QUICK];
    pthread_mutex_unlock(&inbox->lock);
    for (wf_lane lane = 0; lane < WF_LANE_COUNT; lane++)
        wake(inbox, lane, added[lane]);
}

void wf_inbox_put_back(wf_inbox *inbox, wf_letter *letter, wf_letter **refused)
{
    const wf_lane lane = letter->lane;
    pthread_mutex_lock(&inbox->lock);
    wf_backlog_add(&inbox->lanes[lane], letter, wf_clock_seconds(), refused);
    pthread_mutex_unlock(&inbox->lock);
    wake(inbox, lane, 1);
}

static bool find_errand(wf_inbox *inbox, wf_lane lane, wf_errand *errand)
{
    const double now = wf_clock_seconds();
    errand->letter = wf_backlog_take(&inbox->lanes[lane], now, &errand->refused);
    if (!errand->letter && lane == WF_LANE_LONG && is_quick_lane_held_up(inbox, now))
        errand->letter = wf_backlog_take(&inbox->lanes[WF_LANE_QUICK], now, &errand->refused);
    if (errand->letter || errand->refused) {
        inbox->began_at[lane] = now;
        return true;
    }
    for (const wf_batch_offer *offer = inbox->offers; offer && lane == WF_LANE_LONG; offer = offer->next)
        if (wf_shared_batch_claim(offer->batch, &errand->slice))
            return true;
    return false;
}

bool wf_inbox_take(wf_inbox *inbox, wf_lane lane, double worked, wf_errand *errand)
{
    *errand = (wf_errand){0};
    pthread_mutex_lock(&inbox->lock);
    if (worked > 0)
        wf_backlog_note_work(&inbox->lanes[lane], worked);
    inbox->idle[lane]++;
    while (!inbox->stopped && !find_errand(inbox, lane, errand))
        pthread_cond_wait(&inbox->filled[lane], &inbox->lock);
    inbox->idle[lane]--;
    const bool stopped = inbox->stopped;
    pthread_mutex_unlock(&inbox->lock);
    return !stopped;
}

void wf_inbox_offer(wf_inbox *inbox, wf_batch_offer *offer, wf_shared_batch *batch)
{
    pthread_mutex_lock(&inbox->lock);
    wf_batch_offer **link = &inbox->offers;
    while (*link && *link != offer)
        link = &(*link)->next;
    *link = batch ? offer : offer->next;
    *offer = (wf_batch_offer){.batch = batch};
    pthread_mutex_unlock(&inbox->lock);
    if (batch)
        pthread_cond_broadcast(&inbox->filled[WF_LANE_LONG]);
}

void wf_inbox_expire(wf_inbox *inbox, wf_letter **refused)
{
    pthread_mutex_lock(&inbox->lock);
    const double now = wf_clock_seconds();
    for (int lane = 0; lane < WF_LANE_COUNT; lane++)
        wf_backlog_expire(&inbox->lanes[lane], now, refused);
    if (is_quick_lane_held_up(inbox, now))
        wake(inbox, WF_LANE_LONG, inbox->lanes[WF_LANE_QUICK].count);
    pthread_mutex_unlock(&inbox->lock);
}

void wf_inbox_withdraw(wf_inbox *inbox, wf_sender *senders, wf_letter **refused)
{
    pthread_mutex_lock(&inbox->lock);
    for (int lane = 0; lane < WF_LANE_COUNT; lane++)
        wf_backlog_withdraw(&inbox->lanes[lane], &senders[lane], refused);
    pthread_mutex_unlock(&inbox->lock);
}

void wf_inbox_pause(wf_inbox *inbox, wf_sender *senders, bool paused)
{
    pthread_mutex_lock(&inbox->lock);
    for (wf_lane lane = 0; lane < WF_LANE_COUNT; lane++) {
        senders[lane].paused = paused;
        wake(inbox, lane, paused ? 0 : senders[lane].count);
    }
    pthread_mutex_unlock(&inbox->lock);
}

bool wf_inbox_claim(wf_inbox *inbox, size_t bytes, wf_claim claim)
{
    const size_t kept_for_replies = claim == WF_CLAIM_REQUEST ? inbox->bounds.held_bytes / 4 : 0;
    if (atomic_fetch_add(&inbox->held_bytes, bytes) + bytes <= inbox->bounds.held_bytes - kept_for_replies)
        return true;
    inbox->crowded = true;
    if (claim != WF_CLAIM_ANYWAY)
        inbox->held_bytes -= bytes;
    return claim == WF_CLAIM_ANYWAY;
}

size_t wf_inbox_depth(wf_inbox *inbox)
{
    pthread_mutex_lock(&inbox->lock);
    const size_t depth = inbox->lanes[WF_LANE_QUICK].count + inbox->lanes[WF_LANE_LONG].count;
    pthread_mutex_unlock(&inbox->lock);
    return depth;
}

void wf_inbox_refuse_more(wf_inbox *inbox)
{
    pthread_mutex_lock(&inbox->lock);
    inbox->refusing = true;
    pthread_mutex_unlock(&inbox->lock);
}

void wf_inbox_stop(wf_inbox *inbox)
{
    pthread_mutex_lock(&inbox->lock);
    inbox->refusing = inbox->stopped = true;
    for (int lane = 0; lane < WF_LANE_COUNT; lane++)
        pthread_cond_broadcast(&inbox->filled[lane]);
    pthread_mutex_unlock(&inbox->lock);
}
