#include "hierarchy/check/audit.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define SEVERITY_OF(code, severity) severity,

static const char *const flaw_words[] = {WF_FLAW_KINDS(WF_FLAW_WORD)};
static const wf_severity flaw_severities[] = {WF_FLAW_KINDS(SEVERITY_OF)};

wf_culprit wf_blame_link(const wf_world *world, uint32_t link, int end)
{
    const wf_link_def *def = &world->blueprint.links.items[link];
    return (wf_culprit){"links", def->name, def->cited,
                        wf_link_site(def, wf_link_site(def, end).zone == WF_NONE ? !end : end)};
}

wf_culprit wf_blame_place(const wf_world *world, uint32_t place)
{
    const wf_place_def *def = &world->blueprint.places.items[place];
    return (wf_culprit){"places", def->name, def->cited, def->site};
}

wf_culprit wf_blame_zone(const wf_world *world, uint32_t zone)
{
    const wf_zone_def *def = &world->blueprint.zones.items[zone];
    return (wf_culprit){"zones", def->name, def->cited, {.zone = WF_NONE}};
}

void wf_flag(wf_audit *audit, wf_flaw_kind kind, wf_culprit culprit, const char *format, ...)
{
    char message[2048];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(message, sizeof message, format, values);
    va_end(values);
    wf_text_mend(message);
    wf_flaw flaw = {.severity = flaw_severities[kind],
                    .code = flaw_words[kind],
                    .message = wf_arena_text(&audit->text, message, strlen(message)),
                    .table = culprit.table,
                    .name = culprit.name,
                    .file = culprit.cited.file ? culprit.cited.file : "",
                    .line = culprit.cited.line};
    if (culprit.site.zone != WF_NONE)
        flaw.position = wf_zone_position(&audit->world->zones[culprit.site.zone], culprit.site.at);
    wf_audit_had(audit, flaw.message && wf_array_push(&audit->flaws, flaw));
}

wf_clause wf_spell_site(const wf_world *world, wf_site site)
{
    const wf_zone *zone = &world->zones[site.zone];
    const bool has_z = zone->ground->axes == 3 && zone->ground->kind->id != WF_KIND_GRID;
    wf_clause clause;
    const int used =
        snprintf(clause.text, sizeof clause.text, "%.200s:%.7g,%.7g", zone->def->name, site.at.x, site.at.y);
    if (has_z)
        (void)snprintf(clause.text + used, sizeof clause.text - (size_t)used, ",%.7g", site.at.z);
    return clause;
}

wf_clause wf_spell_row(const char *name, wf_citation cited)
{
    wf_clause clause;
    if (cited.file && *cited.file && cited.line)
        (void)snprintf(clause.text, sizeof clause.text, "%s (%.160s:%u)", wf_quote(name).text, cited.file, cited.line);
    else
        (void)snprintf(clause.text, sizeof clause.text, "%s", wf_quote(name).text);
    return clause;
}

bool wf_is_authored_link(const wf_world *world, uint32_t link)
{
    const wf_link_def *def = &world->blueprint.links.items[link];
    if (wf_is_instance_zone(world, def->from.zone) || wf_is_instance_zone(world, def->to.zone))
        return false;
    if (def->from.zone == WF_NONE || world->zones[def->from.zone].ground->kind->id != WF_KIND_NAVMESH)
        return true;
    const wf_citation own = def->cited, zones = world->zones[def->from.zone].def->cited;
    return !(own.file && *own.file && zones.file && own.line == zones.line && strcmp(own.file, zones.file) == 0);
}
