/* Responses, each with the headers that keep it from other sites. */
#ifndef WF_HTTP_RESPONSE_H
#define WF_HTTP_RESPONSE_H

#include <microhttpd.h>

#include "service/net/http/http.h"
#include "service/net/http/job.h"

enum MHD_Result wf_http_send_file(struct MHD_Connection *connection, const wf_http_file *file);

/* The job must last until the request is over. `allowed` names the methods, where another was refused; else NULL. */
enum MHD_Result wf_http_send_reply(struct MHD_Connection *connection, const wf_http_job *job, const char *allowed);

#endif
