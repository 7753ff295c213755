/* Prometheus's text format. Names, help and labels are the program's own, so nothing needs escaping. */
#ifndef WF_WATCH_EXPOSITION_H
#define WF_WATCH_EXPOSITION_H

#include <stdio.h>

/* A name that ends in "_total" is a counter's, and any other a gauge's. Both return it. */
const char *wf_metric_begin(FILE *out, const char *name, const char *help);
const char *wf_metric_begin_histogram(FILE *out, const char *name, const char *help);

/* `labels` is what stands between the braces, or "". */
void wf_metric_sample(FILE *out, const char *name, const char *labels, double value);

/* A whole metric of one sample. */
void wf_metric_write(FILE *out, const char *name, const char *help, double value);

/* Memory, descriptors and CPU time, under the names that Prometheus's own clients use. */
void wf_process_metrics_write(FILE *out);

#endif
