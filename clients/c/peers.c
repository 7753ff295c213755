/* Keeping each server connected, judging it, and choosing among them. */
#include <math.h>

#include "clients/c/client.h"
#include "core/error.h"
#include "core/text.h"

static const double SHORTEST_PAUSE = 0.02, LONGEST_PAUSE = 0.5, LONGEST_DIAL = 10;

void wf_peer_drop(wf_peer *peer, double now)
{
    wf_channel_close(peer->connection);
    peer->connection = NULL;
    peer->owed = 0;
    peer->silent = peer->abandoned = false;
    peer->failed_at = now;
    peer->pause = fmin(fmax(2 * peer->pause, SHORTEST_PAUSE), LONGEST_PAUSE);
    peer->dial_at = now + peer->pause;
    peer->client->review_at = now;
}

static void dial_peer(wf_peer *peer, double now)
{
    wf_client *client = peer->client;
    if (wf_channel_open(peer->url, &client->identity, &client->bell, &peer->connection, &peer->failure) != WF_OK) {
        wf_peer_drop(peer, now);
        return;
    }
    peer->dial_at = now + LONGEST_DIAL;
}

static void blame_missing_greeting(wf_peer *peer)
{
    wf_error_set(&peer->failure, "no reply from %s, not even a greeting", wf_quote(peer->url).text);
}

static void listen_to_peer(wf_peer *peer, double now)
{
    const bool was_ready = wf_channel_is_ready(peer->connection);
    bool heard;
    if (wf_channel_collect(peer->connection, wf_dispatch_take_reply, peer, &heard, &peer->failure) != WF_OK) {
        wf_peer_drop(peer, now);
        wf_dispatch_lose(peer);
    } else if (!wf_channel_is_ready(peer->connection)) {
        if (peer->failed_at < 0 || now >= peer->dial_at)
            blame_missing_greeting(peer);
        if (now >= peer->dial_at)
            wf_peer_drop(peer, now);
    } else if (heard) {
        if (!was_ready || peer->silent)
            peer->client->review_at = now;
        if (was_ready)
            peer->pause = 0;
        peer->heard_at = now;
        peer->silent = peer->abandoned = false;
    }
}

double wf_peer_tend(wf_peer *peer, double now)
{
    if (!peer->connection && now >= peer->dial_at)
        dial_peer(peer, now);
    if (peer->connection)
        listen_to_peer(peer, now);
    if (!wf_channel_is_ready(peer->connection))
        return peer->dial_at;
    if (peer->owed == 0 || peer->silent)
        return INFINITY;
    const double silent_at = peer->heard_at + peer->client->options.patience;
    if (now < silent_at)
        return silent_at;
    peer->silent = true;
    peer->client->review_at = now;
    return INFINITY;
}

static int trouble_of(const wf_peer *peer, double now)
{
    return 2 * peer->silent + (now < peer->busy_until);
}

/* Questions go to whoever owes least, in turn. The rest keep to the first URL that works, and so keep their order. */
wf_peer *wf_peer_choose(wf_client *client, const wf_request *request, double now)
{
    const bool balanced = request->resending == WF_RESEND_FREELY;
    wf_peer *best = NULL;
    for (size_t i = 0; i < client->peer_count; i++) {
        wf_peer *peer = &client->peers[(i + (balanced ? client->turn : 0)) % client->peer_count];
        if (!wf_channel_is_ready(peer->connection) || peer->abandoned ||
            ((request->holders | request->refusers) & peer->bit))
            continue;
        const int worse = best ? trouble_of(peer, now) - trouble_of(best, now) : -1;
        if (worse < 0 || (worse == 0 && balanced && peer->owed < best->owed))
            best = peer;
    }
    return best;
}

void wf_peer_send(wf_peer *peer, wf_request *request, double now)
{
    if (peer->owed++ == 0)
        peer->heard_at = now;
    peer->client->turn = (size_t)(peer - peer->client->peers) + 1;
    request->holders |= peer->bit;
    request->last_sent_to = peer;
    wf_channel_send(peer->connection, request->id, &request->message);
}

bool wf_peers_failed_since(const wf_client *client, double time)
{
    for (size_t i = 0; i < client->peer_count; i++)
        if (wf_channel_is_ready(client->peers[i].connection) || client->peers[i].failed_at <= time)
            return false;
    return true;
}
