/* A request's `traveller`. */
#ifndef WF_OPS_TRAVELLER_H
#define WF_OPS_TRAVELLER_H

#include "service/ops/fields.h"

wf_reader wf_read_traveller; /* const wf_traveller * */
wf_reader wf_read_names;     /* wf_name_list */

#endif
