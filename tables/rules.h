/* What a row must satisfy beyond the range of each value, in a source and in a world file alike. */
#ifndef WF_TABLES_RULES_H
#define WF_TABLES_RULES_H

#include "hierarchy/world/condition.h"
#include "tables/schema.h"

typedef struct wf_rules {
    void (*complain)(void *context, uint32_t field, const char *message);
    void *context;
    bool out_of_memory;
    wf_conditions conditions;
    wf_names gates;                    /* regions with a condition */
    WF_ARRAY(const char *) gate_texts; /* what each requires */
} wf_rules;

/* Complains of all that is wrong with the row. Of the rows that it refers to, it asks only whether they are given. */
void wf_rules_check(wf_rules *rules, const wf_schema *schema, const void *row);

/* A zone that gives no snap has its default in cells. */
void wf_scale_default_snap(wf_zone_row *zone);

void wf_rules_free(wf_rules *rules);

bool wf_road_is_sound(const wf_blueprint *blueprint, const wf_road_def *road, wf_error *problem);

#endif
