#include "service/watch/exposition.h"

#include <dirent.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static const char *introduce_metric(FILE *out, const char *name, const char *help, const char *type)
{
    (void)fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
    return name;
}

const char *wf_metric_begin(FILE *out, const char *name, const char *help)
{
    const char *ending = strrchr(name, '_');
    return introduce_metric(out, name, help, ending && strcmp(ending, "_total") == 0 ? "counter" : "gauge");
}

const char *wf_metric_begin_histogram(FILE *out, const char *name, const char *help)
{
    return introduce_metric(out, name, help, "histogram");
}

void wf_metric_sample(FILE *out, const char *name, const char *labels, double value)
{
    (void)fprintf(out, "%s%s%s%s %.15g\n", name, *labels ? "{" : "", labels, *labels ? "}" : "", value);
}

void wf_metric_write(FILE *out, const char *name, const char *help, double value)
{
    wf_metric_sample(out, wf_metric_begin(out, name, help), "", value);
}

static void write_memory_metrics(FILE *out)
{
    char line[128], *rest;
    FILE *pages = fopen("/proc/self/statm", "re");
    if (!pages)
        return;
    if (fgets(line, sizeof line, pages)) {
        const double page = (double)sysconf(_SC_PAGESIZE), mapped = strtod(line, &rest);
        wf_metric_write(out, "process_virtual_memory_bytes", "Memory mapped.", mapped * page);
        wf_metric_write(out, "process_resident_memory_bytes", "Memory in use.", strtod(rest, NULL) * page);
    }
    (void)fclose(pages);
}

static void write_descriptor_metrics(FILE *out)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        wf_metric_write(out, "process_max_fds", "The limit of open descriptors.", (double)limit.rlim_cur);
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return;
    double count = -1; /* the folder's own */
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    (void)closedir(folder);
    wf_metric_write(out, "process_open_fds", "Open descriptors.", count);
}

void wf_process_metrics_write(FILE *out)
{
    wf_metric_write(out, "process_cpu_seconds_total", "User and system time.", (double)clock() / CLOCKS_PER_SEC);
    write_memory_metrics(out);
    write_descriptor_metrics(out);
}
