#include "service/net/backlog.h"

#include <math.h>

/* Each request served takes one off, so strain lasts while more than one in nine is refused. */
enum { STRAIN_OF_A_REFUSAL = 8, MOST_STRAIN = 1024 };

static const double CALM_SECONDS = 0.5;    /* without a refusal, which also end strain */
static const double GROWTH_SECONDS = 0.01; /* after a new peak, in which a pile counts as growing */
static const double SWEEP_SECONDS = 0.0002;

static void join_ring(wf_backlog *backlog, wf_sender *sender)
{
    if (!backlog->turn)
        backlog->turn = sender->previous = sender;
    sender->next = backlog->turn;
    sender->previous = backlog->turn->previous;
    sender->previous->next = sender->next->previous = sender;
    backlog->senders++;
}

static void leave_ring(wf_backlog *backlog, wf_sender *sender)
{
    sender->previous->next = sender->next;
    sender->next->previous = sender->previous;
    if (backlog->turn == sender)
        backlog->turn = sender->next == sender ? NULL : sender->next;
    backlog->senders--;
}

static wf_letter *unlink_letter(wf_backlog *backlog, wf_sender *sender, wf_letter *letter)
{
    *(letter->older ? &letter->older->newer : &sender->oldest) = letter->newer;
    *(letter->newer ? &letter->newer->older : &sender->newest) = letter->older;
    letter->older = letter->newer = NULL;
    backlog->count--;
    if (--sender->count == 0) {
        leave_ring(backlog, sender);
        sender->peak = 0;
    }
    return letter;
}

static void turn_down(wf_backlog *backlog, wf_sender *sender, wf_letter *letter, wf_letter **refused)
{
    letter->refusal = WF_REFUSAL_LOAD;
    wf_letter_push(refused, unlink_letter(backlog, sender, letter));
}

/* Slow requests arrive slowly, so every span of time here stretches with them. */
static double stretched(const wf_backlog *backlog, double seconds, size_t requests)
{
    return fmax(seconds, (double)requests * backlog->pace);
}

static bool is_growing(const wf_backlog *backlog, const wf_sender *sender, double now)
{
    return now - sender->peaked_at < stretched(backlog, GROWTH_SECONDS, 16 * backlog->senders);
}

static bool is_strained(const wf_backlog *backlog, const wf_sender *sender, double now)
{
    return sender->strain > 0 && now - sender->refused_at < stretched(backlog, CALM_SECONDS, 16 * backlog->senders);
}

static void add_strain(wf_sender *sender, uint32_t more, double now)
{
    sender->strain = sender->strain + more < MOST_STRAIN ? sender->strain + more : MOST_STRAIN;
    sender->refused_at = now;
}

static double a_moment(const wf_backlog *backlog)
{
    return stretched(backlog, backlog->bounds->overload_seconds, 2);
}

static void expire_sender(wf_backlog *backlog, wf_sender *sender, double now, wf_letter **refused)
{
    const double longest = backlog->bounds->wait_seconds;
    while (!backlog->in_order && sender->oldest) {
        const double waited = now - sender->oldest->queued;
        const bool strained = is_strained(backlog, sender, now);
        /* One that merely waits behind its own client's burst will be reached, so it is let wait. */
        const bool outgrown = sender->peaked_at - sender->oldest->queued > longest / 2;
        const bool overdue = waited > longest && (outgrown || now - sender->served_at > longest);
        if (!overdue && !(strained && waited > a_moment(backlog)))
            return;
        if (strained || outgrown)
            add_strain(sender, STRAIN_OF_A_REFUSAL, now);
        turn_down(backlog, sender, sender->oldest, refused);
    }
}

void wf_backlog_expire(wf_backlog *backlog, double now, wf_letter **refused)
{
    backlog->swept_at = now;
    wf_sender *sender = backlog->turn;
    for (size_t left = backlog->senders; left > 0; left--) {
        wf_sender *next = sender->next;
        expire_sender(backlog, sender, now, refused);
        sender = next;
    }
}

/* Strains all who hold at least half of an even share, and gives the one who holds most. */
static wf_sender *blame(wf_backlog *backlog, double now)
{
    wf_sender *sender = backlog->turn, *greediest = sender->previous;
    for (size_t left = backlog->senders; left > 0; left--, sender = sender->next) {
        if (2 * sender->count * backlog->senders >= backlog->count)
            add_strain(sender, MOST_STRAIN, now);
        if (sender->count > greediest->count)
            greediest = sender;
    }
    return greediest;
}

void wf_backlog_add(wf_backlog *backlog, wf_letter *letter, double now, wf_letter **refused)
{
    wf_sender *sender = &letter->senders[letter->lane];
    letter->queued = now;
    letter->newer = NULL;
    letter->older = sender->newest;
    *(sender->newest ? &sender->newest->newer : &sender->oldest) = letter;
    sender->newest = letter;
    if (sender->count++ == 0)
        join_ring(backlog, sender);
    if (sender->count > sender->peak) {
        sender->peak = sender->count;
        sender->peaked_at = now;
    }
    if (++backlog->count > backlog->bounds->queued) {
        wf_sender *greediest = blame(backlog, now);
        turn_down(backlog, greediest, greediest->newest, refused);
    }
    if (now - backlog->swept_at >= SWEEP_SECONDS)
        wf_backlog_expire(backlog, now, refused);
}

static wf_letter *take_from(wf_backlog *backlog, wf_sender *sender, double now)
{
    const bool hurried = is_strained(backlog, sender, now) ||
                         (is_growing(backlog, sender, now) && now - sender->oldest->queued > a_moment(backlog));
    sender->served_at = now;
    sender->strain -= sender->strain > 0;
    return unlink_letter(backlog, sender, hurried && !backlog->in_order ? sender->newest : sender->oldest);
}

wf_letter *wf_backlog_take(wf_backlog *backlog, double now, wf_letter **refused)
{
    for (size_t left = backlog->senders; left > 0 && backlog->turn; left--) {
        wf_sender *sender = backlog->turn;
        backlog->turn = sender->next;
        expire_sender(backlog, sender, now, refused);
        if (sender->oldest && !sender->paused)
            return take_from(backlog, sender, now);
    }
    return NULL;
}

void wf_backlog_withdraw(wf_backlog *backlog, wf_sender *sender, wf_letter **refused)
{
    while (sender->oldest)
        turn_down(backlog, sender, sender->oldest, refused);
}

/* One that took far longer than the rest was most likely kept from its core, so it counts for little. */
void wf_backlog_note_work(wf_backlog *backlog, double seconds)
{
    backlog->pace += (fmin(seconds, 4 * a_moment(backlog)) - backlog->pace) / 16;
}
