/* links.csv, and names for the links that have none. */
#include <stdio.h>
#include <string.h>

#include "core/text.h"
#include "data/import/hubs.h"
#include "data/import/importer.h"
#include "data/import/tiled/marks.h"
#include "data/store/packing.h"

static const wf_table_def link_table = {.schema = &wf_schemas[WF_LINKS], .names_optional = true};

/* Its name is only a stem until the others are known. */
typedef struct unnamed_link {
    wf_link_def def;
    uint32_t line; /* 0 for one that a map provides */
} unnamed_link;
typedef WF_ARRAY(unnamed_link) unnamed_links;

enum { SUFFIX_ROOM = 16, SITE_ROOM = WF_MAX_NAME_BYTES + 96 };

static void write_site(char *text, const wf_blueprint *blueprint, wf_site site, const char *hub)
{
    if (site.zone == WF_NONE) {
        (void)snprintf(text, SITE_ROOM, "%s", *hub ? hub : "*");
        return;
    }
    int used =
        snprintf(text, SITE_ROOM, "%s:%.15g,%.15g", blueprint->zones.items[site.zone].name, site.at.x, site.at.y);
    if (wf_needs_z(blueprint->grounds.items[blueprint->zones.items[site.zone].ground]))
        (void)snprintf(text + used, (size_t)(SITE_ROOM - used), ",%.15g", site.at.z);
}

/* Such as "portal:town:10,4>cave:3,3"; a digest of that if it is too long. */
static const char *make_stem(wf_blueprint *blueprint, const wf_link_def *link)
{
    char from[SITE_ROOM], to[SITE_ROOM], stem[3 * SITE_ROOM];
    write_site(from, blueprint, link->from, link->hub);
    write_site(to, blueprint, link->to, link->hub);
    size_t length = (size_t)snprintf(stem, sizeof stem, "%s:%s>%s", link->kind, from, to);
    if (length > WF_MAX_NAME_BYTES - SUFFIX_ROOM) {
        wf_digest digest = wf_digest_of(stem, length, 0);
        length = (size_t)snprintf(stem, sizeof stem, "link:%s", digest.text);
    }
    return wf_arena_text(&blueprint->text, stem, length);
}

static int compare_content(const wf_link_def *a, const wf_link_def *b)
{
    const wf_schema *schema = link_table.schema;
    int order = 0;
    for (const wf_field *field = schema->fields; order == 0 && field < schema->fields + schema->field_count; field++) {
        if (wf_field_is_text(field)) {
            order = strcmp(WF_FIELD_OF(a, field, const char *), WF_FIELD_OF(b, field, const char *));
        } else if (!wf_field_is_index(field)) { /* the stem holds the zones' names */
            double left = wf_field_number(field, a), right = wf_field_number(field, b);
            order = (left > right) - (left < right);
        }
    }
    return order;
}

static int by_content(const void *left, const void *right)
{
    const unnamed_link *a = left, *b = right;
    int order = compare_content(&a->def, &b->def);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

/* Adds "#2", "#3" and so on to the stem until the name is free. `tried` counts the tries for this stem. */
static bool add_with_free_name(wf_blueprint *blueprint, wf_names *taken, const unnamed_link *link, uint32_t *tried)
{
    char name[WF_MAX_NAME_BYTES + 1];
    do {
        ++*tried;
        if (*tried == 1)
            (void)snprintf(name, sizeof name, "%s", link->def.name);
        else
            (void)snprintf(name, sizeof name, "%s#%u", link->def.name, *tried);
    } while (wf_names_find(taken, name) != WF_NONE);
    wf_link_def def = link->def;
    def.name = wf_arena_text(&blueprint->text, name, strlen(name));
    return def.name && wf_names_add(taken, def.name, link->line) && wf_array_push(&blueprint->links, def);
}

/* Links that share a stem are numbered by their content, never by their place in the table. */
static void add_unnamed(wf_blueprint *blueprint, wf_table *table, const unnamed_links *links)
{
    if (links->count > 0)
        qsort(links->items, links->count, sizeof *links->items, by_content);
    uint32_t tried = 0;
    for (size_t i = 0; i < links->count; i++) {
        const unnamed_link *link = &links->items[i];
        if (i == 0 || strcmp(link[-1].def.name, link->def.name) != 0)
            tried = 0;
        else if (link[-1].line > 0 && compare_content(&link[-1].def, &link->def) == 0)
            wf_report(table->findings, WF_REMARK, (wf_where){table->file, link->line, 0, NULL},
                      "the row repeats line %u", link[-1].line);
        if (!wf_had_memory(table->findings, add_with_free_name(blueprint, &table->names, link, &tried)))
            return;
    }
}

static uint32_t column(const char *name)
{
    return wf_schema_find(link_table.schema, name);
}

static void check_not_in(wf_importer *self, wf_table *table, const char *list)
{
    const wf_roll *regions = &self->rolls[WF_REGIONS], *zones = &self->rolls[WF_ZONES];
    char name[WF_MAX_NAME_BYTES + 2]; /* too long for a name, if it is cut short */
    for (const char *at = list; *at; at += *at == ';') {
        const size_t length = strcspn(at, ";");
        (void)snprintf(name, sizeof name, "%.*s", (int)length, at);
        at += length;
        const bool is_region = wf_names_find(&regions->names, name) != WF_NONE;
        if (is_region || wf_names_find(&zones->names, name) != WF_NONE) {
            wf_look_up_in_row(self, table, column("not_in"), is_region ? WF_REGIONS : WF_ZONES, name);
        } else if (!regions->incomplete && !zones->incomplete) {
            wf_suggester suggester;
            wf_suggest_begin(&suggester, name);
            if (wf_afford_hint(self, regions->names.count + zones->names.count)) {
                wf_names_offer(&regions->names, &suggester);
                wf_names_offer(&zones->names, &suggester);
            }
            wf_table_report(table, WF_BAD_ROW, column("not_in"), "there is no region or zone %s%s", wf_quote(name).text,
                            wf_suggest_hint(&suggester).text);
        }
    }
}

static bool is_zone_left_out(const wf_importer *self, const wf_table *table, const char *field)
{
    return wf_names_find(&self->rolls[WF_ZONES].names, wf_table_text(table, column(field))) == WF_LEFT_OUT;
}

/* A trigger bars walks, so its row can go only together with the floor that it lies on. */
static void keep_trigger(const wf_importer *self, wf_table *table, const wf_link_def *link)
{
    const uint32_t last = column("trigger_max_y");
    uint32_t trigger = column("trigger");
    while (table->shifted ? table->header.column_of[trigger] == WF_NONE : !*wf_table_text(table, trigger))
        if (++trigger > last)
            return;
    if (table->shifted || !is_zone_left_out(self, table, "from_zone") ||
        (link->both_ways && !is_zone_left_out(self, table, "to_zone")))
        wf_table_report(table, WF_FATAL, trigger,
                        "the row cannot be left out after all, since routes would then cross its trigger");
}

static void check_box_holds_start(const wf_importer *self, wf_table *table, const wf_link_def *link)
{
    if (table->bad || isnan(link->trigger_box[0]))
        return;
    const wf_blueprint *blueprint = &self->source->blueprint;
    if (!wf_trigger_box_holds_start(link, blueprint->grounds.items[blueprint->zones.items[link->from.zone].ground]->up))
        wf_table_report(table, WF_BAD_ROW, column("trigger_min_x"), "the link starts outside its trigger's rectangle");
}

static void read_row(wf_importer *self, wf_table *table, wf_hubs *hubs, unnamed_links *unnamed)
{
    wf_blueprint *blueprint = &self->source->blueprint;
    wf_any_def row;
    wf_table_parse(table, &row, &blueprint->text);
    if (wf_table_has(table, column("hub")))
        wf_apply_rules(self, table, &row);
    wf_had_memory(table->findings, wf_hubs_add(hubs, &row.link, wf_table_where(table, column("hub"))));
    wf_import_sites(self, table, &row);
    check_box_holds_start(self, table, &row.link);
    if (wf_table_has(table, column("not_in")))
        check_not_in(self, table, row.link.not_in);
    wf_enrol(self, WF_LINKS, row.name, table->bad ? WF_LEFT_OUT : (uint32_t)blueprint->links.count);
    if (table->bad) {
        if (table->findings->lenient)
            keep_trigger(self, table, &row.link);
    } else if (row.name) {
        wf_had_memory(table->findings, wf_array_push(&blueprint->links, row.link));
    } else {
        row.link.name = make_stem(blueprint, &row.link);
        wf_had_memory(table->findings, row.name && wf_array_push(unnamed, (unnamed_link){row.link, table->line}));
    }
}

static wf_point to_thousandths(wf_point at)
{
    return (wf_point){round(at.x * 1000) / 1000 + 0.0, round(at.y * 1000) / 1000 + 0.0,
                      round(at.z * 1000) / 1000 + 0.0};
}

static bool list_connections(const wf_importer *importer, unnamed_links *unnamed)
{
    for (size_t i = 0; i < importer->connections.count; i++) {
        wf_link_def link = importer->connections.items[i], rounded = link;
        rounded.from.at = to_thousandths(link.from.at);
        rounded.to.at = to_thousandths(link.to.at);
        if (!link.name)
            link.name = make_stem(&importer->source->blueprint, &rounded);
        if (!link.name || !wf_array_push(unnamed, (unnamed_link){link, 0}))
            return false;
    }
    return true;
}

void wf_import_links(wf_importer *importer, const char *file)
{
    wf_blueprint *blueprint = &importer->source->blueprint;
    wf_hubs hubs = {0};
    unnamed_links unnamed = {0};
    wf_table table = {.findings = &importer->findings, .ended = true};
    if (file)
        wf_table_open(&table, &link_table, &importer->folder, file, &importer->findings);
    while (wf_table_next(&table))
        read_row(importer, &table, &hubs, &unnamed);
    if (!table.incomplete)
        wf_hubs_report(&hubs, table.findings);
    wf_hubs_free(&hubs);
    wf_import_warps(importer);
    if (blueprint->links.count + unnamed.count + importer->connections.count > WF_MAX_LINKS)
        wf_report(table.findings, WF_FATAL, (wf_where){"", 0, 0, NULL},
                  "a world may have at most %u links, warps, off-mesh connections and jumps included", WF_MAX_LINKS);
    else if (wf_had_memory(table.findings, list_connections(importer, &unnamed)))
        add_unnamed(blueprint, &table, &unnamed);
    for (uint32_t i = 0; i < blueprint->links.count; i++)
        wf_enrol(importer, WF_LINKS, blueprint->links.items[i].name, i);
    importer->rolls[WF_LINKS].incomplete = table.incomplete;
    wf_array_free(&unnamed);
    wf_table_close(&table);
}
