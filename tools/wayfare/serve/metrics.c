/* The page of metrics. docs/monitoring.md lists them. */
#include "service/watch/exposition.h"
#include "service/watch/log.h"
#include "service/watch/tally.h"
#include "service/watch/vitals.h"
#include "tools/wayfare/serve/watching.h"

static void write_socket_metrics(wf_watched *watched, FILE *out)
{
    static const char *const sockets[] = {"socket=\"public\"", "socket=\"admin\"", "socket=\"http\""};
    static const struct {
        const char *name, *help;
    } metrics[] = {
        {"wayfare_queue_depth", "Messages that wait for a worker."},
        {"wayfare_requests_in_flight", "Messages accepted and not yet answered."},
        {"wayfare_connections", "Open connections."},
        {"wayfare_buffered_bytes", "Held in requests and replies."},
        {"wayfare_refused_total", "Messages answered busy without being read."},
        {"wayfare_connections_refused_total", "Connections closed for being too many."},
        {"wayfare_connections_stalled_total", "Connections closed for being too slow."},
    };
    wf_server *const public = watched->public, *const admin = watched->admin;
    wf_http *const http = watched->http;
    const bool open[] = {public, admin, http};
    const wf_server_load none = {0},
                         loads[] = {public ? wf_server_get_load(public) : none,
                                    admin ? wf_server_get_load(admin) : none, http ? wf_http_get_load(http) : none};
    for (size_t metric = 0; metric < WF_COUNT_OF(metrics); metric++) {
        const char *name = wf_metric_begin(out, metrics[metric].name, metrics[metric].help);
        for (size_t i = 0; i < WF_COUNT_OF(sockets); i++) {
            const wf_server_load *load = &loads[i];
            const uint64_t values[] = {load->queued,  load->in_hand,     load->connections, load->held_bytes,
                                       load->refused, load->turned_away, load->cut_off};
            if (open[i])
                wf_metric_sample(out, name, sockets[i], (double)values[metric]);
        }
    }
}

static void write_world_metrics(wf_host *host, FILE *out)
{
    const wf_host_survey survey = wf_host_take_survey(host);
    char labels[sizeof survey.hash + 16];
    (void)snprintf(labels, sizeof labels, "hash=\"%s\"", survey.hash);
    wf_metric_sample(out, wf_metric_begin(out, "wayfare_world_info", "The hash of the world's source."), labels, 1);
    wf_metric_write(out, "wayfare_world_zones", "Zones in the world.", survey.info.zones);
    wf_metric_write(out, "wayfare_revision", "The world's revision.", (double)survey.info.revision);
    wf_metric_write(out, "wayfare_changes_in_force", "Changes that edits have left in force.", (double)survey.changes);
    wf_repair_info repair = WF_REPAIR_INFO_INIT;
    if (wf_host_live(host))
        wf_live_get_repair_info(wf_host_live(host), &repair);
    wf_metric_write(out, "wayfare_index_repair_pending", "1 while a repair waits to begin.", repair.pending);
    wf_metric_write(out, "wayfare_index_repair_running", "1 while indexes are being repaired.", repair.running);
    wf_metric_write(out, "wayfare_index_repairs_total", "Repairs that have ended.", (double)repair.count);
    wf_metric_write(out, "wayfare_index_repair_seconds_total", "The time that they took.", repair.seconds);
}

static void write_fleet_metrics(FILE *out)
{
    wf_metric_write(out, "wayfare_fleet_connected", "1 while it follows the stream.", wf_vitals.fleet_connected);
    wf_metric_write(out, "wayfare_fleet_position", "The last entry applied.", (double)wf_vitals.fleet_position);
    wf_metric_write(out, "wayfare_fleet_lag_entries", "Entries known of, and not applied.",
                    (double)wf_vitals.fleet_behind);
    wf_metric_write(out, "wayfare_fleet_forks_total", "Entries from a replica with another history.",
                    (double)wf_vitals.fleet_forks);
}

static void write_server_metrics(const wf_watched *watched, FILE *out)
{
    char labels[128];
    (void)snprintf(labels, sizeof labels, "version=\"%s\",nng=\"%s\"", wf_version(), wf_nng_version());
    wf_metric_sample(out, wf_metric_begin(out, "wayfare_build_info", "The program's versions."), labels, 1);
    wf_metric_write(out, "wayfare_ready", "1 while /readyz says so.", !wf_vitals_why_unready());
    wf_metric_write(out, "wayfare_threads", "The value of --threads.", watched->threads);
    const char *reloads = wf_metric_begin(out, "wayfare_reloads_total", "Reloads asked of this server.");
    wf_metric_sample(out, reloads, "result=\"ok\"", (double)wf_vitals.reloads);
    wf_metric_sample(out, reloads, "result=\"failed\"", (double)wf_vitals.failed_reloads);
    wf_metric_write(out, "wayfare_log_lines_dropped_total", "Lines left out of the log.", (double)wf_log_lost());
    wf_metric_write(out, "process_start_time_seconds", "In seconds since 1970.", watched->started);
    wf_process_metrics_write(out);
}

void wf_watched_write_metrics(void *context, FILE *out)
{
    wf_watched *watched = context;
    wf_tallies_write(out);
    write_socket_metrics(watched, out);
    if (watched->host)
        write_world_metrics(watched->host, out);
    if (watched->is_replica)
        write_fleet_metrics(out);
    write_server_metrics(watched, out);
}
