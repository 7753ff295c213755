/* The files of tools/viewer/, which the Makefile compiles in. */
#ifndef WF_TOOLS_VIEWER_H
#define WF_TOOLS_VIEWER_H

#include "service/net/http/http.h"

extern const wf_http_file wf_viewer_files[];

#endif
