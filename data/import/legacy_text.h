/* Whether bytes look like words in one of the encodings that spreadsheets use in place of UTF-8. Nearly any bytes are
 * valid in both, so validity alone tells little. */
#ifndef WF_IMPORT_LEGACY_TEXT_H
#define WF_IMPORT_LEGACY_TEXT_H

#include "core/array.h"

/* For valid GB18030: most of its characters are everyday ones. */
bool wf_looks_chinese(const wf_bytes *text);

/* For valid Windows-1252: its accented letters stand among plain ones. */
bool wf_looks_western(const wf_bytes *text);

/* For valid UTF-8: it spells no likely word, and would be everyday Chinese in GB18030. */
bool wf_is_utf8_by_chance(const wf_bytes *text);

#endif
