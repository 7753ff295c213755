#include "tools/wayfare/serve/replica.h"

#include "service/fleet/fleet.h"
#include "service/watch/log.h"
#include "service/watch/vitals.h"

wf_status wf_replica_read_arguments(const wf_arguments *arguments, wf_stream_address *address, wf_error *error)
{
    const char *urls, *name = wf_argument_text(arguments, "stream");
    *address = (wf_stream_address){.name = name ? name : "wayfare",
                                   .credentials_file = wf_argument_text(arguments, "nats-credentials")};
    for (size_t i = 0; (urls = wf_argument_nth(arguments, "edits", i)); i++)
        WF_TRY(wf_stream_address_add(address, urls, error));
    if (address->url_count == 0 && (name || address->credentials_file))
        return wf_fail(error, WF_BAD_REQUEST, "--%s needs --edits", name ? "stream" : "nats-credentials");
    return wf_stream_address_check(address, error);
}

static void show_fleet_state(const wf_fleet_state *state)
{
    wf_vitals.fleet_connected = state->connected;
    wf_vitals.fleet_out_of_step = !state->in_step;
    wf_vitals.fleet_position = state->position;
    wf_vitals.fleet_behind = state->behind;
    wf_vitals.fleet_forks = state->forks;
}

static void log_fleet_news(bool bad, const char *message)
{
    wf_log(bad ? WF_LOG_WARNING : WF_LOG_INFO, "fleet", NULL, "%s", message);
}

wf_status wf_replica_join(wf_host *host, const wf_stream_address *address, wf_error *error)
{
    if (address->url_count == 0)
        return WF_OK;
    (void)wf_vitals_enter(WF_PHASE_CATCHING_UP);
    wf_fleet *fleet;
    WF_TRY(wf_fleet_join(wf_host_live(host), address, (wf_fleet_observer){show_fleet_state, log_fleet_news}, &fleet,
                         error));
    wf_host_enlist(host, fleet);
    return WF_OK;
}
