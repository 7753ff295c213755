/* regions.csv. A region with a hole would let travellers through, so it is kept whole or left out whole, and one
 * that requires something is never left out. */
#include <strings.h>

#include "core/barrier.h"
#include "core/text.h"
#include "data/import/importer.h"

static const wf_table_def region_table = {.schema = &wf_schemas[WF_REGIONS]};

typedef struct listed_row {
    wf_region_def def; /* its zone is WF_NONE if that is left out */
    wf_where where;
    bool bad;
} listed_row;

typedef struct reader {
    wf_importer *importer;
    wf_table table;
    WF_ARRAY(listed_row) rows;
    wf_names spoilt, gates; /* the regions that have a bad row, and those that may be gates */
} reader;

static uint32_t column(const char *name)
{
    return wf_schema_find(region_table.schema, name);
}

static void note(reader *self, wf_names *set, const char *name)
{
    if (name && wf_names_find(set, name) == WF_NONE)
        wf_had_memory(self->table.findings, wf_names_add(set, name, 0));
}

/* `low` and `high` are the ground's. A grid's cells have their centres half a grain inside those. */
static bool misses(double min, double max, double low, double high, double grain)
{
    if (grain == 0)
        return min > high || max < low;
    const double first = low + grain / 2, slack = WF_BARRIER_SLACK * grain;
    return first + grain * ceil((fmax(min - slack, first) - first) / grain) > fmin(max + slack, high);
}

static void check_against_ground(wf_table *table, const wf_region_def *region, const wf_listed_zone *zone)
{
    const wf_ground *ground = zone->ground;
    const wf_point min = region->min, max = region->max;
    if (ground->axes == 2 && (min.z > 0 || max.z < 0))
        wf_table_report(table, WF_BAD_ROW, column(min.z > 0 ? "min_z" : "max_z"),
                        "the zone %s is flat and lies at z = 0, so leave this empty",
                        wf_quote(zone->row.def.name).text);
    else if (misses(min.x, max.x, ground->min.x, ground->max.x, ground->grain) ||
             misses(min.y, max.y, ground->min.y, ground->max.y, ground->grain) ||
             (ground->axes == 3 && misses(min.z, max.z, ground->min.z, ground->max.z, 0)))
        wf_table_report(table, WF_REMARK, column("zone"), "the row holds %s of %s",
                        ground->grain > 0 ? "the centre of no cell" : "no part", wf_quote(zone->row.def.name).text);
}

static void read_row(reader *self)
{
    wf_table *table = &self->table;
    wf_any_def row;
    wf_table_parse(table, &row, &self->importer->source->blueprint.text);
    wf_apply_rules(self->importer, table, &row);
    const wf_listed_zone *zone =
        wf_table_has(table, column("zone")) ? wf_import_zone(self->importer, table, column("zone")) : NULL;
    if (zone && zone->ground && !table->bad)
        check_against_ground(table, &row.region, zone);
    row.region.zone = zone ? zone->id : WF_NONE;
    if (table->bad)
        note(self, &self->spoilt, row.name);
    if (table->shifted || *wf_table_text(table, column("requires")))
        note(self, &self->gates, row.name);
    const listed_row listed = {row.region, wf_table_where(table, WF_NAME_FIELD), table->bad};
    wf_had_memory(table->findings, wf_array_push(&self->rows, listed));
}

/* Such a row was meant to take the gate's condition, and would be a hole in it. */
static void warn_if_named_like_a_gate(reader *self, const listed_row *row)
{
    if (!wf_afford_hint(self->importer, self->gates.count))
        return;
    wf_suggester suggester;
    wf_suggest_begin(&suggester, row->def.name);
    wf_names_offer(&self->gates, &suggester);
    if (suggester.best && strcasecmp(suggester.best, row->def.name) == 0)
        wf_report(self->table.findings, WF_REMARK, row->where,
                  "case matters, so this is a region of its own, open to all%s", wf_suggest_hint(&suggester).text);
}

static void settle_row(reader *self, const listed_row *row)
{
    wf_findings *findings = self->table.findings;
    wf_blueprint *blueprint = &self->importer->source->blueprint;
    const char *name = row->def.name;
    if (row->bad) {
        if (findings->lenient && (!name || wf_names_find(&self->gates, name) != WF_NONE))
            wf_report(findings, WF_FATAL, row->where,
                      "the row cannot be left out after all, since that could open a gate");
    } else if (wf_names_find(&self->spoilt, name) != WF_NONE) {
        wf_report(findings, WF_ORPHANED, row->where, "another row of %s cannot be used", wf_quote(name).text);
    } else if (row->def.zone == WF_NONE) {
        wf_report(findings, WF_ORPHANED, row->where, "its zone cannot be used");
    } else {
        /* The row that gave the condition may be going with its zone. */
        const wf_rules *rules = &self->importer->rules;
        const uint32_t gate = wf_names_find(&rules->gates, name);
        wf_region_def def = row->def;
        def.condition = gate == WF_NONE ? "" : rules->gate_texts.items[gate];
        if (wf_names_find(&self->gates, name) == WF_NONE)
            warn_if_named_like_a_gate(self, row);
        wf_enrol(self->importer, WF_REGIONS, name, (uint32_t)blueprint->regions.count);
        wf_had_memory(findings, wf_array_push(&blueprint->regions, def));
    }
}

void wf_import_regions(wf_importer *importer, const char *file)
{
    if (!file)
        return;
    reader self = {.importer = importer};
    wf_table_open(&self.table, &region_table, &importer->folder, file, &importer->findings);
    while (wf_table_next(&self.table))
        read_row(&self);
    for (size_t i = 0; i < self.rows.count; i++)
        settle_row(&self, &self.rows.items[i]);
    for (size_t i = 0; i < self.rows.count; i++)
        wf_enrol(importer, WF_REGIONS, self.rows.items[i].def.name, WF_LEFT_OUT);
    importer->rolls[WF_REGIONS].incomplete = self.table.incomplete;
    wf_array_free(&self.rows);
    wf_names_free(&self.spoilt);
    wf_names_free(&self.gates);
    wf_table_close(&self.table);
}
