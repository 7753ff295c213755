#include "data/import/importer.h"

#include "core/text.h"
#include "data/import/typed_text.h"

static const char *const row_words[WF_TABLE_COUNT] = {
    [WF_ZONES] = "zone",     [WF_LINKS] = "link",         [WF_PLACES] = "place",        [WF_TERRAINS] = "terrain",
    [WF_REGIONS] = "region", [WF_WAYPOINTS] = "waypoint", [WF_TRAVELLERS] = "traveller"};

void wf_enrol(wf_importer *importer, wf_table_id table, const char *name, uint32_t index)
{
    wf_names *names = &importer->rolls[table].names;
    if (name && wf_names_find(names, name) == WF_NONE)
        wf_had_memory(&importer->findings, wf_names_add(names, name, index));
}

uint32_t wf_look_up(wf_importer *importer, wf_table_id table, const char *name, wf_gravity *verdict, wf_error *problem)
{
    const wf_roll *roll = &importer->rolls[table];
    const uint32_t index = wf_names_find(&roll->names, name);
    if (index < WF_LEFT_OUT)
        return index;
    *verdict = index == WF_LEFT_OUT || roll->incomplete ? WF_ORPHANED : WF_BAD_ROW;
    if (*verdict == WF_ORPHANED)
        wf_error_set(problem, "its %s %s cannot be used", row_words[table], wf_quote(name).text);
    else
        wf_error_set(problem, "there is no %s %s%s%s", row_words[table], wf_quote(name).text,
                     wf_afford_hint(importer, roll->names.count) ? wf_names_hint(&roll->names, name).text : "",
                     wf_date_hint(name));
    return WF_NONE;
}

uint32_t wf_look_up_in_row(wf_importer *importer, wf_table *table, uint32_t field, wf_table_id named, const char *name)
{
    wf_gravity verdict = WF_BAD_ROW;
    wf_error problem;
    const uint32_t index = wf_look_up(importer, named, name, &verdict, &problem);
    if (index == WF_NONE && (verdict != WF_ORPHANED || !table->bad))
        wf_table_report(table, verdict, field, "%s", problem.message);
    return index;
}

static void complain(void *context, uint32_t field, const char *message)
{
    wf_table *table = context;
    if (wf_table_has(table, field))
        wf_table_report(table, WF_BAD_ROW, field, "%s", message);
}

void wf_apply_rules(wf_importer *importer, wf_table *table, const wf_any_def *row)
{
    if (table->shifted || table->header.missing)
        return;
    importer->rules.complain = complain;
    importer->rules.context = table;
    wf_rules_check(&importer->rules, table->def->schema, row);
    wf_had_memory(&importer->findings, !importer->rules.out_of_memory);
}
