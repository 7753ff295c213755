/* Sources, worlds and questions for the targets, in the scratch folder. */
#ifndef WF_FUZZ_WORLDS_H
#define WF_FUZZ_WORLDS_H

#include "service/ops/ops.h"
#include "tools/fuzz/fuzz.h"

#define WF_FUZZ_SOURCE "source"
#define WF_FUZZ_SAMPLE "sample.world"

/* A bundle is several files in one input, each after a line such as "== links.csv". */
typedef void wf_fuzz_file_fn(void *context, const char *name, const uint8_t *bytes, size_t size);
void wf_fuzz_split(const uint8_t *bundle, size_t size, wf_fuzz_file_fn *visit, void *context);

/* Writes into the source folder, unless the name is not a plain one. */
wf_fuzz_file_fn wf_fuzz_add_source_file;

/* Whether the source folder can be read. For some inputs it is then built and surveyed too. */
bool wf_fuzz_try_source(const uint8_t *input, size_t size);

/* The same, for a bundle of the whole source. */
bool wf_fuzz_try_bundle(const uint8_t *input, size_t size);

/* Whether the file opens. If so, it is asked about its zones and the trips between its places. */
bool wf_fuzz_survey(const char *world_file);

/* Builds WF_FUZZ_SAMPLE, which has one of everything. */
void wf_fuzz_build_sample(void);

/* Makes a copy of it, and returns the copy's name. */
const char *wf_fuzz_copy_sample(void);

typedef struct wf_fuzz_session {
    wf_host *host;
    wf_answerer *answerer;
} wf_fuzz_session;

/* False if the file does not open. */
bool wf_fuzz_open(const char *world_file, wf_role role, wf_fuzz_session *session);
void wf_fuzz_close(wf_fuzz_session *session);

/* Once it is set, a reply may say that the index is damaged. Any other `internal` but for memory is a failure. */
extern bool wf_fuzz_forges_indexes;

/* Each checks the reply's form. It is NULL unless it is `ok`; the caller releases it. */
struct json_t *wf_fuzz_ask_packed(const wf_fuzz_session *session, const uint8_t *request, size_t size);
struct json_t *wf_fuzz_ask(const wf_fuzz_session *session, struct json_t *request); /* which it releases */

/* Releases such a reply, and tells whether there was one. */
bool wf_fuzz_was_ok(struct json_t *reply);

#endif
