#include "service/fleet/stream.h"

#include <math.h>
#include <nats/nats.h>
#include <string.h>

#include "core/error.h"

/* A stream that is made here drops its oldest entries past this size, and in a cluster is kept on this many servers. */
enum { STREAM_BYTES = 256 * 1024 * 1024, STREAM_COPIES = 3 };

enum { HEADER_ROOM = 256 }; /* counts towards max_payload */
static const int64_t HEARTBEAT_NANOSECONDS = 5000000000;

struct wf_stream {
    const wf_stream_address *address;
    natsConnection *connection;
    jsCtx *jet;
    natsSubscription *reader;
    natsMsg *lent;
    double created;
    char subject[sizeof "wayfare.edits." + WF_MAX_STREAM_NAME];
};

static double seconds_of_stamp(int64_t nanoseconds)
{
    return (double)nanoseconds / 1e9;
}

/* Only JetStream's own refusals are quoted, since the library's words about a connection may hold its URL. */
static wf_status blame_nats(const wf_stream *self, natsStatus status, jsErrCode code, wf_error *error)
{
    const char *hosts = self->address->hosts;
    if (status == NATS_CONNECTION_AUTH_FAILED || status == NATS_NOT_PERMITTED)
        return wf_fail(error, WF_FORBIDDEN, "NATS at %s refuses this replica's credentials", hosts);
    if (code == JSStreamNotFoundErr)
        return wf_fail(error, WF_CONFLICT, "NATS at %s has no stream \"%s\"", hosts, self->address->name);
    if (status == NATS_NO_RESPONDERS)
        return wf_fail(error, WF_NO_CONNECTION, "NATS at %s has no JetStream, or no stream, to answer", hosts);
    if (status == NATS_SSL_ERROR || status == NATS_SECURE_CONNECTION_WANTED)
        return wf_fail(error, WF_NO_CONNECTION, "NATS at %s has no TLS certificate that is trusted for that name",
                       hosts);
    if (!code)
        return wf_fail(error, WF_NO_CONNECTION, "NATS at %s is away (%s)", hosts, natsStatus_GetText(status));
    const char *words = nats_GetLastError(NULL), *after_place = words ? strstr(words, "): ") : NULL;
    return wf_fail(error, WF_NO_CONNECTION, "NATS at %s refuses: %s (error %d)", hosts,
                   after_place ? after_place + 3 : natsStatus_GetText(status), (int)code);
}

/* The library would print these. Whatever matters also fails a call. */
static void ignore_nats_complaint(natsConnection *connection, natsSubscription *reader, natsStatus status, void *unused)
{
    (void)connection;
    (void)reader;
    (void)status;
    (void)unused;
}

static natsStatus set_credentials(natsOptions *options, const char *file, const wf_nats_credentials *credentials)
{
    if (credentials->signed_in_file)
        return natsOptions_SetUserCredentialsFromFiles(options, file, NULL);
    return credentials->password ? natsOptions_SetUserInfo(options, credentials->line, credentials->password)
                                 : natsOptions_SetToken(options, credentials->line);
}

static natsStatus set_nats_options(natsOptions *options, const wf_stream_address *address)
{
    const char *urls[WF_MAX_NATS_URLS];
    for (size_t i = 0; i < address->url_count; i++)
        urls[i] = address->urls[i];
    (void)natsOptions_SetAllowReconnect(options, false);
    (void)natsOptions_SetSendAsap(options, true);
    (void)natsOptions_SetTimeout(options, WF_STREAM_PATIENCE_MS);
    (void)natsOptions_SetWriteDeadline(options, WF_STREAM_PATIENCE_MS);
    (void)natsOptions_SetErrorHandler(options, ignore_nats_complaint, NULL);
    (void)natsOptions_SetName(options, "wayfare");
    const natsStatus status = natsOptions_SetServers(options, urls, (int)address->url_count);
    return status == NATS_OK && address->secure ? natsOptions_SetSecure(options, true) : status;
}

/* The credentials are read each time, so that they can be changed under a running replica. */
static wf_status dial_nats(wf_stream *self, wf_error *error)
{
    const char *file = self->address->credentials_file;
    wf_nats_credentials credentials;
    if (file && wf_nats_credentials_read(file, &credentials, error) != WF_OK)
        return WF_FORBIDDEN;
    natsOptions *options = NULL;
    natsStatus status = natsOptions_Create(&options);
    if (status == NATS_OK)
        status = set_nats_options(options, self->address);
    if (status == NATS_OK && file)
        status = set_credentials(options, file, &credentials);
    if (status == NATS_OK)
        status = natsConnection_Connect(&self->connection, options);
    natsOptions_Destroy(options);
    if (status == NATS_OK)
        status = natsConnection_JetStream(&self->jet, self->connection, &(jsOptions){.Wait = WF_STREAM_PATIENCE_MS});
    return status == NATS_OK ? WF_OK : blame_nats(self, status, 0, error);
}

static wf_status create_stream(wf_stream *self, wf_error *error)
{
    jsStreamConfig config;
    jsErrCode code = 0;
    (void)jsStreamConfig_Init(&config);
    config.Name = self->address->name;
    config.Subjects = (const char *[]){self->subject};
    config.SubjectsLen = 1;
    config.Storage = js_FileStorage;
    config.MaxBytes = STREAM_BYTES;
    config.Replicas = STREAM_COPIES;
    natsStatus status = js_AddStream(NULL, self->jet, &config, NULL, &code);
    if (code == JSStreamReplicasNotSupportedErr) {
        config.Replicas = 1;
        status = js_AddStream(NULL, self->jet, &config, NULL, &code);
    }
    return status == NATS_OK || code == JSStreamNameExistErr ? WF_OK : blame_nats(self, status, code, error);
}

static wf_status ask_for_span(wf_stream *self, wf_stream_span *span, wf_error *error)
{
    jsStreamInfo *info = NULL;
    jsErrCode code = 0;
    const natsStatus status = js_GetStreamInfo(&info, self->jet, self->address->name, NULL, &code);
    if (status != NATS_OK)
        return blame_nats(self, status, code, error);
    *span = (wf_stream_span){info->State.FirstSeq, info->State.LastSeq, seconds_of_stamp(info->Created)};
    const bool keeps = info->Config->Retention == js_LimitsPolicy;
    jsStreamInfo_Destroy(info);
    if (!keeps)
        return wf_fail(error, WF_BAD_REQUEST,
                       "the stream \"%s\" drops what has been read; its retention must be limits", self->address->name);
    return WF_OK;
}

static wf_status find_stream(wf_stream *self, bool creates, wf_error *error)
{
    wf_stream_span span = {0};
    WF_TRY(dial_nats(self, error));
    wf_status status = ask_for_span(self, &span, error);
    if (status == WF_CONFLICT && creates) {
        WF_TRY(create_stream(self, error));
        status = ask_for_span(self, &span, error);
        status = status == WF_CONFLICT ? WF_NO_CONNECTION : status; /* a cluster is still making it */
    }
    self->created = span.created;
    return status == WF_BAD_REQUEST ? WF_CONFLICT : status;
}

wf_status wf_stream_open(const wf_stream_address *address, bool creates, wf_stream **stream, wf_error *error)
{
    wf_stream *self = wf_allocate(wf_stream, 0);
    *stream = NULL;
    if (!self)
        return wf_fail_memory(error);
    self->address = address;
    (void)snprintf(self->subject, sizeof self->subject, "wayfare.edits.%s", address->name);
    const wf_status status = find_stream(self, creates, error);
    if (status == WF_OK)
        *stream = self;
    else
        wf_stream_close(self);
    return status;
}

/* The connection goes first, so that nothing waits for a server that is away. That drops idle consumers itself. */
void wf_stream_close(wf_stream *stream)
{
    if (!stream)
        return;
    natsMsg_Destroy(stream->lent);
    natsConnection_Close(stream->connection);
    natsSubscription_Destroy(stream->reader);
    jsCtx_Destroy(stream->jet);
    natsConnection_Destroy(stream->connection);
    free(stream);
}

void wf_streams_finish(void)
{
    (void)nats_CloseAndWait(WF_STREAM_PATIENCE_MS);
}

wf_status wf_stream_get_span(wf_stream *stream, wf_stream_span *span, wf_error *error)
{
    WF_TRY(ask_for_span(stream, span, error));
    if (span->created != stream->created)
        return wf_fail(error, WF_NO_CONNECTION, "the stream \"%s\" has been made anew", stream->address->name);
    return WF_OK;
}

/* Never with a message id. Once a cluster of NATS 2.9 has dropped a duplicate, a server that restarts stores some
 * entries twice, and its copy of the stream differs from the others' for good. */
wf_status wf_stream_append(wf_stream *stream, const wf_bytes *bytes, uint64_t *position, wf_error *error)
{
    const int64_t room = natsConnection_GetMaxPayload(stream->connection) - HEADER_ROOM;
    *position = 0;
    if (natsConnection_IsClosed(stream->connection))
        return blame_nats(stream, NATS_CONNECTION_CLOSED, 0, error);
    if ((int64_t)bytes->count > room)
        return wf_fail(error, WF_TOO_LARGE, "it takes %zu bytes, and the max_payload of NATS leaves room for %lld",
                       bytes->count, (long long)room);
    jsPubOptions options = {.MaxWait = WF_STREAM_PATIENCE_MS, .ExpectStream = stream->address->name};
    jsPubAck *receipt = NULL;
    jsErrCode code = 0;
    const natsStatus status =
        js_Publish(&receipt, stream->jet, stream->subject, bytes->items, (int)bytes->count, &options, &code);
    if (status != NATS_OK) {
        const wf_status blamed = blame_nats(stream, status, code, error);
        return code || status == NATS_NO_RESPONDERS ? blamed : WF_IN_DOUBT;
    }
    *position = receipt->Sequence;
    jsPubAck_Destroy(receipt);
    return WF_OK;
}

/* Not the library's ordered consumer, which would go on unnoticed in a stream that had been made anew. */
wf_status wf_stream_read_from(wf_stream *stream, uint64_t position, wf_error *error)
{
    jsSubOptions options;
    jsErrCode code = 0;
    (void)jsSubOptions_Init(&options);
    options.Stream = stream->address->name;
    options.Config.DeliverPolicy = js_DeliverByStartSequence;
    options.Config.OptStartSeq = position;
    options.Config.AckPolicy = js_AckNone;
    options.Config.FlowControl = true;
    options.Config.Heartbeat = HEARTBEAT_NANOSECONDS;
    natsStatus status = js_SubscribeSync(&stream->reader, stream->jet, stream->subject, NULL, &options, &code);
    if (status == NATS_OK) /* flow control is the bound */
        status = natsSubscription_SetPendingLimits(stream->reader, -1, -1);
    return status == NATS_OK ? WF_OK : blame_nats(stream, status, code, error);
}

wf_status wf_stream_read(wf_stream *stream, double seconds, wf_delivery *delivery, wf_error *error)
{
    natsMsg_Destroy(stream->lent);
    stream->lent = NULL;
    *delivery = (wf_delivery){0};
    jsMsgMetaData *about = NULL;
    natsStatus status = natsSubscription_NextMsg(&stream->lent, stream->reader, (int64_t)fmax(1, ceil(seconds * 1000)));
    if (status == NATS_TIMEOUT)
        return WF_OK;
    if (status == NATS_OK)
        status = natsMsg_GetMetaData(&about, stream->lent);
    if (status != NATS_OK)
        return blame_nats(stream, status, 0, error);
    *delivery =
        (wf_delivery){about->Sequence.Stream, about->NumPending, seconds_of_stamp(about->Timestamp),
                      (const uint8_t *)natsMsg_GetData(stream->lent), (size_t)natsMsg_GetDataLength(stream->lent)};
    jsMsgMetaData_Destroy(about);
    return WF_OK;
}
