#ifndef WF_IMPORT_SPELLINGS_H
#define WF_IMPORT_SPELLINGS_H

#include "data/import/findings.h"

/* Warns of kinds of link, and tags of places, that differ from another only in case, width or spacing. Nothing lists
 * these words, so whoever avoids "boat" would otherwise ride the one "Boat" unawares. */
void wf_check_spellings(const wf_blueprint *blueprint, wf_findings *findings);

#endif
