/* Turns an entry of the stream into a change of the world. One that cannot be applied is never passed over. */
#include <inttypes.h>
#include <stdio.h>

#include "core/error.h"
#include "service/fleet/member.h"
#include "service/ops/pages.h"

wf_status wf_fleet_describe_origin(wf_fleet *fleet, char origin[WF_ORIGIN_ROOM], wf_error *error)
{
    uint64_t fingerprint;
    WF_TRY(wf_live_fingerprint(fleet->live, &fingerprint, error));
    wf_world_info info = WF_WORLD_INFO_INIT;
    wf_world *world = wf_live_snapshot(fleet->live);
    wf_world_get_info(world, &info);
    (void)snprintf(origin, WF_ORIGIN_ROOM, "world %s at revision %" PRIu64 " (fingerprint %016" PRIx64 ")", info.hash,
                   info.revision, fingerprint);
    wf_world_close(world);
    return WF_OK;
}

static wf_status match_origin(wf_fleet *fleet, const wf_notice *first, wf_error *error)
{
    char origin[WF_ORIGIN_ROOM];
    WF_TRY(wf_fleet_describe_origin(fleet, origin, error));
    if (first->kind != WF_NOTICE_BEGIN)
        return wf_fail(error, WF_CONFLICT, "the stream \"%s\" was not begun by a replica", fleet->address.name);
    if (strcmp(first->origin, origin) != 0)
        return wf_fail(error, WF_CONFLICT,
                       "the stream \"%s\" began from %s, but this file holds %s; start from a backup of one of its "
                       "replicas, or give this world another --stream",
                       fleet->address.name, first->origin, origin);
    return WF_OK;
}

static wf_petition *take_petition(wf_fleet *fleet, uint64_t ticket)
{
    pthread_mutex_lock(&fleet->guard);
    wf_petition *petition = fleet->petitions;
    while (petition && petition->notice->ticket != ticket)
        petition = petition->next;
    if (petition)
        petition->in_hand = true;
    pthread_mutex_unlock(&fleet->guard);
    return petition;
}

static void return_petition(wf_fleet *fleet, wf_petition *petition, bool answered)
{
    pthread_mutex_lock(&fleet->guard);
    petition->in_hand = false;
    petition->answered = answered;
    pthread_cond_broadcast(&fleet->moved);
    pthread_mutex_unlock(&fleet->guard);
}

/* Only the sender's replica syncs its file. The others can have the entry from the stream again. */
static wf_status apply_notice(wf_fleet *fleet, wf_notice *notice, wf_error *error)
{
    wf_log_entry *entry = &notice->entry;
    wf_petition *petition = take_petition(fleet, notice->ticket);
    entry->durable = petition && petition->notice->entry.durable;
    if (petition) {
        entry->dropped = petition->notice->entry.dropped;
        entry->context = petition->notice->entry.context;
    }
    wf_error cause;
    const wf_status status = wf_live_apply(fleet->live, entry, petition ? &petition->outcome : NULL, &cause);
    if (petition)
        return_petition(fleet, petition, status == WF_OK);
    if (entry->world_hash)
        wf_return_free_pages();
    if (status != WF_OK && entry->world_hash)
        return wf_fail(error, WF_IO_ERROR, "entry %" PRIu64 " reloads the world %s: %s", entry->position,
                       entry->world_hash, cause.message);
    if (status != WF_OK)
        return wf_fail(error, WF_IO_ERROR, "entry %" PRIu64 " cannot be applied: %s", entry->position, cause.message);
    return WF_OK;
}

static void tell_of_notice(wf_fleet *fleet, const wf_notice *notice)
{
    const wf_log_entry *entry = &notice->entry;
    wf_error news;
    if (notice->kind == WF_NOTICE_FOREIGN)
        wf_error_set(&news, "passed over entry %" PRIu64 ", which no replica wrote", entry->position);
    else if (notice->kind == WF_NOTICE_RELOAD)
        wf_error_set(&news, "applied entry %" PRIu64 ", a reload of the world %s", entry->position, entry->world_hash);
    else
        return;
    fleet->observer.on_news(notice->kind == WF_NOTICE_FOREIGN, news.message);
}

wf_landmark wf_fleet_last_seen(wf_fleet *fleet)
{
    wf_log_info log = WF_LOG_INFO_INIT;
    wf_live_get_log_info(fleet->live, &log);
    return (wf_landmark){log.position, log.time};
}

/* The servers of a cluster can come to hold different entries. There is no telling which replica was given the wrong
 * ones, so none stops. */
static void look_for_fork(wf_fleet *fleet, const wf_notice *notice)
{
    const wf_landmark theirs = notice->seen, ours = fleet->trail[theirs.position % WF_TRAIL_ROOM];
    if (theirs.position == 0 || ours.position != theirs.position || ours.time == theirs.time)
        return;
    wf_error news;
    wf_error_set(&news,
                 "the sender of entry %" PRIu64 " had another entry %" PRIu64 " than this replica: the servers of NATS "
                 "disagree, so the replicas' worlds may differ",
                 notice->entry.position, theirs.position);
    fleet->observer.on_news(true, news.message);
    pthread_mutex_lock(&fleet->guard);
    fleet->state.forks++;
    pthread_mutex_unlock(&fleet->guard);
}

wf_status wf_fleet_apply(wf_fleet *fleet, const wf_delivery *delivery, wf_error *error)
{
    wf_notice notice;
    wf_error cause;
    const wf_landmark before = wf_fleet_last_seen(fleet);
    fleet->trail[before.position % WF_TRAIL_ROOM] = before;
    wf_status status = wf_notice_read(delivery->bytes, delivery->size, &notice, &cause);
    notice.entry.position = delivery->position;
    notice.entry.time = delivery->time;
    if (status == WF_NO_MEMORY)
        status = wf_fail_memory(error);
    else if (status != WF_OK)
        status = wf_fail(error, WF_CONFLICT, "this version cannot read entry %" PRIu64 " of the stream \"%s\": %s",
                         delivery->position, fleet->address.name, cause.message);
    if (status == WF_OK && delivery->position == 1)
        status = match_origin(fleet, &notice, error);
    if (status == WF_OK)
        status = apply_notice(fleet, &notice, error);
    if (status == WF_OK) {
        tell_of_notice(fleet, &notice);
        look_for_fork(fleet, &notice);
    }
    wf_notice_free(&notice);
    return status;
}
