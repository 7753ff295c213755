/* Requests under way: sending them, sending them again, and ending them. */
#include <stdio.h>
#include <string.h>

#include "clients/c/client.h"
#include "core/error.h"
#include "core/text.h"
#include "service/ops/clock.h"

static const uint32_t ID_MARK = 0x80000000U; /* the protocol wants it */
static const double BUSY_REST = 0.1;
enum { FIRST_ID_ROOM = 64, LONGEST_BUSY_REPLY = 4096 };

static wf_request **slot_of_id(const wf_client *client, uint32_t id)
{
    return &client->by_id[id & (client->id_room - 1)];
}

static bool widen_ids(wf_client *client)
{
    const size_t room = client->id_room ? 2 * client->id_room : FIRST_ID_ROOM;
    wf_request **wider = wf_allocate(wf_request *, room);
    if (!wider)
        return false;
    for (size_t i = 0; i < client->id_room; i++)
        if (client->by_id[i])
            wider[client->by_id[i]->id & (room - 1)] = client->by_id[i];
    free((void *)client->by_id);
    client->by_id = wider;
    client->id_room = room;
    return true;
}

/* Ids only count up, so a late reply finds nobody. */
static bool give_id(wf_request *request)
{
    wf_client *client = request->client;
    if (2 * client->under_way >= client->id_room && !widen_ids(client))
        return false;
    do
        request->id = ++client->last_id | ID_MARK;
    while (*slot_of_id(client, request->id));
    *slot_of_id(client, request->id) = request;
    client->under_way++;
    return true;
}

void wf_dispatch_move(wf_request *request, wf_request_stage stage)
{
    wf_client *client = request->client;
    if (client && request->id) {
        /* A silent peer is dropped once nobody waits for it. */
        for (size_t i = 0; i < client->peer_count; i++)
            if (client->peers[i].silent && (request->holders & client->peers[i].bit))
                client->review_at = 0;
        *slot_of_id(client, request->id) = NULL;
        client->under_way--;
        request->id = 0;
    }
    if (client) {
        TAILQ_REMOVE(&client->stages[request->stage], request, neighbours);
        TAILQ_INSERT_TAIL(&client->stages[stage], request, neighbours);
    }
    request->stage = stage;
}

void wf_dispatch_finish(wf_request *request)
{
    wf_dispatch_move(request, WF_REQUEST_FINISHED);
    wf_array_free(&request->message);
    wf_batch_leave(request);
    if (request->members.count) {
        wf_batch_share_out(request);
        wf_request_close(request);
    }
}

static void fail_unreached(wf_request *request)
{
    const wf_client *client = request->client;
    char *message = request->reply.error.message;
    const size_t room = sizeof request->reply.error.message;
    size_t used = 0;
    for (size_t i = 0; i < client->peer_count && used < room; i++)
        used += (size_t)snprintf(message + used, room - used, "%s%s", i ? "; " : "", client->peers[i].failure.message);
    wf_text_mend(message);
    request->reply.status = WF_NO_CONNECTION;
    wf_dispatch_finish(request);
}

static void fail_late(wf_request *request)
{
    const wf_client *client = request->client;
    const wf_request *sent = request->carrier ? request->carrier : request;
    const wf_peer *culprit = sent->holders ? sent->last_sent_to : NULL;
    for (wf_peer *peer = client->peers; peer < client->peers + client->peer_count; peer++) {
        peer->abandoned |= peer->silent && (sent->holders & peer->bit);
        if (!culprit && wf_channel_is_ready(peer->connection))
            culprit = peer;
    }
    if (!culprit) {
        fail_unreached(request);
        return;
    }
    request->reply.status = wf_fail(&request->reply.error, WF_TIMEOUT, "no reply from %s within %g s",
                                    wf_quote(culprit->url).text, request->timeout);
    wf_dispatch_finish(request);
}

/* A silent server may only be slow, so it keeps the question, and the first reply wins. */
static void place_request(wf_request *request, uint64_t silent, double now)
{
    if (request->holders && (request->resending != WF_RESEND_FREELY || (request->holders & ~silent)))
        return;
    wf_peer *peer = wf_peer_choose(request->client, request, now);
    if (peer && !(request->holders && peer->silent))
        wf_peer_send(peer, request, now);
}

void wf_dispatch_send(wf_request *request)
{
    wf_client *client = request->client;
    wf_dispatch_move(request, WF_REQUEST_UNDER_WAY);
    if (!give_id(request)) {
        request->reply.status = wf_fail_memory(&request->reply.error);
        wf_dispatch_finish(request);
        return;
    }
    client->review_at = fmin(client->review_at, request->began + request->timeout);
    place_request(request, 0, wf_clock_seconds());
}

/* Whether a request that this peer was too busy for has another to turn to. */
static bool turns_elsewhere(wf_request *request, wf_peer *peer)
{
    const double now = wf_clock_seconds();
    peer->busy_until = now + BUSY_REST;
    request->holders &= ~peer->bit;
    request->refusers |= peer->bit;
    place_request(request, 0, now);
    if (request->holders)
        peer->client->review_at = now;
    return request->holders != 0;
}

/* These refusals say that this try changed nothing, but not what became of an earlier one. */
static void doubt_refusal(wf_reply *reply)
{
    wf_error refusal;
    const wf_status status = wf_reply_status(reply, &refusal);
    if (status != WF_BUSY && status != WF_IO_ERROR && status != WF_DEADLINE)
        return;
    wf_reply_free(reply);
    reply->status = wf_fail(&reply->error, WF_IN_DOUBT,
                            "the edit may have been made by an earlier try; the last got: %s", refusal.message);
}

void wf_dispatch_take_reply(void *context, uint32_t id, const uint8_t *bytes, size_t size)
{
    wf_peer *peer = context;
    peer->owed -= peer->owed > 0;
    wf_request *request = peer->client->id_room ? *slot_of_id(peer->client, id) : NULL;
    if (!request || request->id != id || !(request->holders & peer->bit))
        return;
    wf_reply_fill(&request->reply, bytes, size);
    const bool may_be_busy = size <= LONGEST_BUSY_REPLY && memmem(bytes, size, "busy", strlen("busy"));
    if (may_be_busy && wf_reply_status(&request->reply, NULL) == WF_BUSY && turns_elsewhere(request, peer)) {
        wf_reply_free(&request->reply);
        return;
    }
    if (request->unanswered && request->resending == WF_RESEND_IF_LOST)
        doubt_refusal(&request->reply);
    wf_dispatch_finish(request);
}

/* Finishing one request can finish others, so these walks go by the table of ids, which stays put meanwhile. */
void wf_dispatch_lose(const wf_peer *peer)
{
    for (size_t i = 0; i < peer->client->id_room; i++) {
        wf_request *request = peer->client->by_id[i];
        if (!request || !(request->holders & peer->bit))
            continue;
        request->holders &= ~peer->bit;
        request->refusers = 0;
        request->unanswered = true;
        if (request->resending != WF_RESEND_NEVER)
            continue;
        request->reply.status =
            wf_fail(&request->reply.error, WF_NO_CONNECTION,
                    "%s; the request may have been carried out, so it was not sent again", peer->failure.message);
        wf_dispatch_finish(request);
    }
}

static void end_hopeless(wf_client *client, double now)
{
    for (size_t i = 0; i < client->id_room; i++) {
        wf_request *request = client->by_id[i];
        if (!request)
            continue;
        /* A batch lasts as long as its most patient member, and goes with the last. */
        for (size_t k = 0; client->by_id[i] && k < request->members.count; k++) {
            wf_request *member = request->members.items[k];
            if (member && now >= member->began + member->timeout)
                fail_late(member);
            else if (member)
                client->review_at = fmin(client->review_at, member->began + member->timeout);
        }
        if (!client->by_id[i])
            continue;
        if (now >= request->began + request->timeout)
            fail_late(request);
        else if (client->options.fail_fast && wf_peers_failed_since(client, request->began))
            fail_unreached(request);
        else
            client->review_at = fmin(client->review_at, request->began + request->timeout);
    }
}

static void review_requests(wf_client *client, double now)
{
    uint64_t silent = 0, needed = 0;
    client->review_at = INFINITY;
    end_hopeless(client, now);
    for (size_t i = 0; i < client->peer_count; i++)
        silent |= client->peers[i].silent ? client->peers[i].bit : 0;
    for (wf_request *request = TAILQ_FIRST(&client->stages[WF_REQUEST_UNDER_WAY]); request;
         request = TAILQ_NEXT(request, neighbours)) {
        if (request->id)
            place_request(request, silent, now);
        needed |= request->holders;
    }
    /* A frozen server sends no greeting, so a new connection is ready only once it has thawed. */
    for (wf_peer *peer = client->peers; peer < client->peers + client->peer_count; peer++) {
        if (peer->silent && !(needed & peer->bit)) {
            wf_error_set(&peer->failure, "no reply from %s any longer", wf_quote(peer->url).text);
            wf_peer_drop(peer, now);
        }
    }
}

static double tend_peers(wf_client *client, double now)
{
    double due = INFINITY;
    for (size_t i = 0; i < client->peer_count; i++)
        due = fmin(due, wf_peer_tend(&client->peers[i], now));
    return due;
}

double wf_dispatch_tend(wf_client *client)
{
    const double now = wf_clock_seconds(), due = tend_peers(client, now);
    if (now < client->review_at)
        return fmin(due, client->review_at);
    review_requests(client, now);
    return now; /* what it sent has changed what is due */
}
