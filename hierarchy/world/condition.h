/* Conditions such as `magic >= 25 and (law_rune or staff) and not outlaw`, compiled into tests that jump to each other.
 */
#ifndef WF_WORLD_CONDITION_H
#define WF_WORLD_CONDITION_H

#include "core/arena.h"
#include "core/names.h"
#include "wayfare.h"

#define WF_MAX_CONDITION_BYTES 16384U
#define WF_MAX_CONDITION_DEPTH 64

/* Where a test may jump to, besides another test. */
#define WF_MET (WF_NONE - 1)
#define WF_UNMET WF_NONE

typedef struct wf_operand {
    uint32_t attribute; /* WF_NONE for the number */
    double number;
} wf_operand;

typedef struct wf_test {
    wf_operand left, right;
    uint32_t passes;  /* a bit each for less, equal and greater */
    uint32_t next[2]; /* on failing and on passing */
} wf_test;

/* All of a world's conditions. A zeroed set is empty and ready. */
typedef struct wf_conditions {
    wf_arena text;
    wf_names texts, attribute_names;
    WF_ARRAY(const char *) attributes;
    WF_ARRAY(wf_test) tests;
    wf_ids entries; /* each condition's first test */
} wf_conditions;

/* Equal texts get one id; NULL and blank ones get WF_NONE. A bad one gives WF_BAD_REQUEST, and a message that names
 * the character, counted from 1, at which it goes wrong. */
wf_status wf_condition_compile(wf_conditions *conditions, const char *text, uint32_t *id, wf_error *error);
void wf_conditions_free(wf_conditions *conditions);

/* `values` has one for each attribute. */
bool wf_condition_holds(const wf_conditions *conditions, uint32_t id, const double *values);

#endif
