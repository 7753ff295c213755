#include "service/ops/shared.h"

static uint32_t slice_count(const msgpack_object_array *requests)
{
    return (requests->size + WF_SLICE_REQUESTS - 1) / WF_SLICE_REQUESTS;
}

bool wf_shared_batch_open(wf_shared_batch *batch, const wf_call *call, const msgpack_object_array *requests)
{
    *batch = (wf_shared_batch){.call = *call,
                               .message = *call->message,
                               .requests = requests,
                               .most_bytes = call->reply->limit,
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .helped = PTHREAD_COND_INITIALIZER,
                               .back = slice_count(requests),
                               .replies = wf_allocate(wf_bytes, slice_count(requests))};
    if (batch->replies)
        batch->message.helpers->offer(batch->message.helpers, batch);
    return batch->replies != NULL;
}

static void await_helpers(wf_shared_batch *batch)
{
    while (batch->helpers > 0)
        pthread_cond_wait(&batch->helped, &batch->lock);
}

const wf_bytes *wf_shared_batch_collect(wf_shared_batch *batch, uint32_t slice)
{
    pthread_mutex_lock(&batch->lock);
    if (slice < batch->back)
        batch->front = slice + 1;
    else
        await_helpers(batch);
    const wf_bytes *replies = batch->replies[slice].count ? &batch->replies[slice] : NULL;
    pthread_mutex_unlock(&batch->lock);
    return replies;
}

void wf_shared_batch_close(wf_shared_batch *batch)
{
    batch->message.helpers->offer(batch->message.helpers, NULL);
    batch->unwanted = true;
    pthread_mutex_lock(&batch->lock);
    await_helpers(batch);
    pthread_mutex_unlock(&batch->lock);
    for (uint32_t i = 0; i < slice_count(batch->requests); i++)
        wf_array_free(&batch->replies[i]);
    free(batch->replies);
    pthread_cond_destroy(&batch->helped);
    pthread_mutex_destroy(&batch->lock);
}

bool wf_shared_batch_claim(wf_shared_batch *batch, wf_slice *slice)
{
    pthread_mutex_lock(&batch->lock);
    const bool left = batch->front < batch->back && batch->bytes < batch->most_bytes;
    if (left) {
        *slice = (wf_slice){batch, --batch->back};
        batch->helpers++;
    }
    pthread_mutex_unlock(&batch->lock);
    return left;
}

static bool is_unwanted(void *context)
{
    const wf_shared_batch *batch = context;
    return batch->unwanted || (batch->message.abandoned && batch->message.abandoned(batch->message.asker));
}

static bool take_owners_world(const wf_shared_batch *batch, wf_call *call)
{
    wf_view *view = call->message->view;
    if (view->world != batch->call.world)
        view->world = wf_planner_set_world(view->planner, batch->call.world, NULL) == WF_OK ? batch->call.world : NULL;
    call->world = view->world;
    call->planner = view->planner;
    return view->world != NULL;
}

static bool answer_requests(wf_slice slice, wf_call *call)
{
    wf_shared_batch *batch = slice.batch;
    wf_delay delay;
    call->message->delay = batch->message.delay ? &delay : NULL;
    call->message->abandoned = is_unwanted;
    call->message->asker = batch;
    call->message->tally = batch->message.tally;
    call->batch = &batch->call;
    call->arrival = batch->call.arrival;
    bool going = take_owners_world(batch, call);
    const uint32_t first = slice.index * WF_SLICE_REQUESTS;
    for (uint32_t i = first; going && i < first + WF_SLICE_REQUESTS && i < batch->requests->size; i++) {
        call->place = i;
        wf_call_answer(call, &batch->requests->ptr[i]);
        going = call->reply->status == WF_OK && !call->message->put_off && !is_unwanted(batch);
    }
    call->message->delay = NULL;
    return going;
}

void wf_slice_answer(wf_slice slice, wf_call *call)
{
    wf_shared_batch *batch = slice.batch;
    wf_bytes kept = {0};
    const bool finished =
        answer_requests(slice, call) && wf_bytes_append(&kept, call->reply->bytes.items, call->reply->bytes.count);
    pthread_mutex_lock(&batch->lock);
    batch->replies[slice.index] = kept;
    batch->bytes += finished ? kept.count : batch->most_bytes; /* after a failure, more help would be wasted */
    batch->helpers--;
    pthread_cond_signal(&batch->helped);
    pthread_mutex_unlock(&batch->lock);
}
