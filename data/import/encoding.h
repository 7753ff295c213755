/* Turns a text file's bytes into UTF-8. */
#ifndef WF_IMPORT_ENCODING_H
#define WF_IMPORT_ENCODING_H

#include "data/import/findings.h"

/* WF_BAD_REQUEST unless the name is NULL or an encoding that this system can read. */
wf_status wf_encoding_check(const char *name, wf_error *error);

/* Leaves valid UTF-8 with no mark and no NUL, or reports why not and gives false. `stated` is the encoding of a file
 * that is not plainly Unicode; if it is NULL the bytes must tell, and what they told is reported. */
bool wf_decode_text(wf_bytes *bytes, const char *stated, const char *file, wf_findings *findings);

#endif
