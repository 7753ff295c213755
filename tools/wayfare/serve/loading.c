/* Loads a server's world, and loads it again when it is told to. */
#include <inttypes.h>
#include <unistd.h>

#include "core/text.h"
#include "service/ops/changes.h"
#include "service/ops/clock.h"
#include "service/watch/log.h"
#include "tools/wayfare/map_file.h"
#include "tools/wayfare/serve/service.h"
#include "tools/wayfare/serve/signals.h"
#include "tools/wayfare/served.h"

static wf_host_kind kind_of_host(const wf_service *self)
{
    return self->stream.url_count ? WF_HOST_REPLICA : self->admin_url ? WF_HOST_EDITOR : WF_HOST_READER;
}

/* A build leaves a new file at the path, so this follows each load. */
void wf_service_move_mark(wf_service *self, bool serving)
{
    const int old = self->mark;
    self->mark =
        serving && kind_of_host(self) == WF_HOST_READER && !self->from_source ? wf_mark_served(self->file) : -1;
    if (old >= 0)
        (void)close(old);
}

static bool log_dropped(void *context, const wf_edit_record *record)
{
    (void)context;
    wf_cli_warn("%s %s no longer applies: %s", wf_change_verb(record->change->type),
                wf_quote(record->change->name).text, record->problem);
    return true;
}

static wf_status load_source(wf_service *self, wf_error *error)
{
    wf_world *world;
    WF_TRY(wf_source_folder_open(self->file, &world, error));
    if (!self->host)
        return wf_host_adopt(world, &self->host, error);
    wf_host_replace(self->host, world);
    return WF_OK;
}

wf_status wf_service_load(wf_service *self, wf_error *error)
{
    wf_service_move_mark(self, true);
    self->loaded = wf_clock_date();
    if (self->from_source)
        WF_TRY(load_source(self, error));
    else
        WF_TRY(wf_cli_open_host(self->file, kind_of_host(self), self->threads, false, &self->reporter, &self->host,
                                error));
    return WF_OK;
}

void wf_service_reload_until_ended(wf_service *self)
{
    for (wf_summons why; (why = wf_signals_await(wf_host_next_expiry(self->host, self->loaded))) != WF_SUMMONS_END;) {
        if (why == WF_SUMMONS_RELOAD) {
            wf_server_access_renew(&self->access);
            wf_server_renew_tls(self->public);
            wf_server_renew_tls(self->admin);
        }
        wf_error error;
        uint64_t revision = 0;
        self->loaded = wf_clock_date();
        const wf_status status = self->from_source
                                     ? load_source(self, &error)
                                     : wf_host_reload(self->host, NULL, log_dropped, NULL, &revision, &error);
        if (status != WF_OK) {
            wf_log(WF_LOG_WARNING, "reload_failed", NULL, "the old world is still served: %s", error.message);
            continue;
        }
        wf_service_move_mark(self, true);
        wf_log(WF_LOG_INFO, "reload", json_pack("{sI}", "revision", (json_int_t)revision),
               "reloaded at revision %" PRIu64 "%s", revision,
               why == WF_SUMMONS_TIME ? ", as a lifetime has ended" : "");
    }
}
