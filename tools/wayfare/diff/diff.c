#include "tools/wayfare/diff/diff.h"

#include <string.h>

#include "core/names.h"
#include "tools/wayfare/map_file.h"
#include "tools/wayfare/pages.h"
#include "tools/wayfare/question.h"
#include "tools/wayfare/request.h"

enum { DEFAULT_WORST = 20 };

typedef struct world_diff {
    const wf_arguments *arguments;
    wf_diff_side sides[WF_SIDES];
    wf_diff_side *opening;
    wf_names edited_zones; /* whose floors an edit has touched, in either world */
    bool out_of_memory, differs;
    json_t *tables; /* holds the rows that pairs borrow */
    wf_row_pairs places;
    json_t *request, *report;
} world_diff;

static bool note_edited_zone(void *context, const wf_edit_record *record)
{
    world_diff *self = context;
    const wf_outline *outline = record->change->outline;
    self->opening->painted |= record->change->type == WF_SET_TERRAIN;
    if (outline && wf_names_find(&self->edited_zones, outline->zone) == WF_NONE)
        self->out_of_memory |= !wf_names_add(&self->edited_zones, outline->zone, 0);
    return true;
}

static wf_status open_side(world_diff *self, int number, wf_error *error)
{
    wf_diff_side *side = self->opening = &self->sides[number];
    side->path = wf_argument_text(self->arguments, self->arguments->command->operands[number].name);
    if (wf_is_url(side->path))
        return wf_fail(error, WF_BAD_REQUEST, "%s is a server; compare its world file, or a `wayfare backup` of it",
                       side->path);
    wf_world *world;
    WF_TRY(wf_is_source_folder(side->path) ? wf_source_folder_open(side->path, &world, error)
                                           : wf_cli_open_world(side->path, 0, false, &world, error));
    WF_TRY(wf_endpoint_adopt(world, &side->endpoint, error));
    side->world = world;
    wf_world_visit_edits(world, note_edited_zone, self);
    return self->out_of_memory ? wf_fail_memory(error) : wf_planner_create(world, &side->planner, error);
}

static wf_status fetch_rows(const world_diff *self, int side, const char *table, json_t **rows, wf_error *error)
{
    json_t *request = json_pack("{ss ss}", "op", "list", "table", table), *reply = NULL;
    wf_status status =
        request ? wf_ask_for_all_rows(self->sides[side].endpoint, request, &reply, error) : wf_fail_memory(error);
    *rows = json_object_get(reply, "rows");
    if (status == WF_OK && wf_reply_failure(reply))
        status = wf_fail(error, WF_INTERNAL, "%s: %s", self->sides[side].path, wf_reply_message(reply));
    if (status == WF_OK && json_array_append(self->tables, *rows) != 0)
        status = wf_fail_memory(error);
    json_decref(request);
    json_decref(reply);
    return status;
}

static wf_status find_floor_change(const world_diff *self, const wf_row_pair *pair, json_t **floor, wf_error *error)
{
    const char *const zones[] = {wf_text_at(pair->rows[WF_OLD], "name"), wf_text_at(pair->rows[WF_NEW], "name")};
    if (strcmp(wf_text_at(pair->rows[WF_OLD], "map_hash"), wf_text_at(pair->rows[WF_NEW], "map_hash")) == 0 &&
        wf_names_find(&self->edited_zones, zones[WF_OLD]) == WF_NONE &&
        wf_names_find(&self->edited_zones, zones[WF_NEW]) == WF_NONE)
        return WF_OK;
    return wf_compare_floors(self->sides, zones, floor, error);
}

static wf_status report_pair(const world_diff *self, const char *table, const wf_row_pair *pair, json_t *changes,
                             wf_error *error)
{
    json_t *was = pair->rows[WF_OLD], *is = pair->rows[WF_NEW], *columns = NULL, *floor = NULL;
    if (was && is && strcmp(table, "zones") == 0)
        WF_TRY(find_floor_change(self, pair, &floor, error));
    if (was && is && !(columns = wf_changed_columns(pair))) {
        json_decref(floor);
        return wf_fail_memory(error);
    }
    if (columns && json_array_size(columns) == 0 && !floor) {
        json_decref(columns);
        return WF_OK;
    }
    const char *sort = columns ? "changed" : is ? "added" : "removed";
    json_t *change =
        json_pack("{ss so* so* sO* sO*}", "change", sort, "columns", columns, "floor", floor, "old", was, "new", is);
    return json_array_append_new(changes, change) == 0 ? WF_OK : wf_fail_memory(error);
}

static wf_status compare_table(world_diff *self, const char *table, wf_error *error)
{
    json_t *rows[WF_SIDES];
    for (int side = 0; side < WF_SIDES; side++)
        WF_TRY(fetch_rows(self, side, table, &rows[side], error));
    json_t *changes = json_array();
    wf_row_pairs pairs = {0};
    wf_status status = json_object_set_new(self->report, table, changes) == 0 && wf_pair_rows(table, rows, &pairs)
                           ? WF_OK
                           : wf_fail_memory(error);
    for (size_t i = 0; status == WF_OK && i < pairs.count; i++)
        status = report_pair(self, table, &pairs.items[i], changes, error);
    self->differs |= status == WF_OK && json_array_size(changes) > 0;
    if (strcmp(table, "places") == 0)
        self->places = pairs;
    else
        wf_array_free(&pairs);
    return status;
}

static wf_status add_trips(world_diff *self, wf_error *error)
{
    /* Where no trip can differ, a survey with no starts still checks the traveller and the tag. */
    const bool needed = self->differs || self->edited_zones.count > 0;
    const wf_trip_survey survey = {.request = self->request,
                                   .tag = wf_argument_text(self->arguments, "tag"),
                                   .after = (size_t)wf_argument_number(self->arguments, "after", 0),
                                   .starts = needed ? (size_t)wf_argument_number(self->arguments, "starts", 1e9) : 0,
                                   .listed = (size_t)wf_argument_number(self->arguments, "worst", DEFAULT_WORST)};
    json_t *trips = NULL;
    wf_status status = wf_compare_trips(self->sides, &self->places, &survey, &trips, error);
    json_t *counts = json_object_get(trips, "counts");
    for (void *at = json_object_iter(counts); at; at = json_object_iter_next(counts, at))
        self->differs |= json_integer_value(json_object_iter_value(at)) > 0;
    if (status == WF_OK && self->differs && json_object_set(self->report, "trips", trips) != 0)
        status = wf_fail_memory(error);
    json_decref(trips);
    return status;
}

static wf_status compare_worlds(world_diff *self, wf_error *error)
{
    WF_TRY(wf_request_make(self->arguments, &self->request, error));
    self->tables = json_array();
    self->report = json_pack("{sb sb}", "ok", true, "same", true);
    if (!self->tables || !self->report || json_object_set_new(self->request, "op", json_string("matrix")) != 0)
        return wf_fail_memory(error);
    for (int side = 0; side < WF_SIDES; side++)
        WF_TRY(open_side(self, side, error));
    for (const char *const *table = wf_diff_tables; *table; table++)
        WF_TRY(compare_table(self, *table, error));
    WF_TRY(add_trips(self, error));
    if (json_object_set_new(self->report, "same", json_boolean(!self->differs)) != 0)
        return wf_fail_memory(error);
    if (wf_argument_text(self->arguments, "json"))
        return wf_cli_print_json(self->report, error);
    wf_print_diff(self->report);
    return WF_OK;
}

static int run(const wf_arguments *arguments)
{
    world_diff self = {.arguments = arguments};
    wf_error error;
    const wf_status status = compare_worlds(&self, &error);
    json_decref(self.report);
    json_decref(self.request);
    json_decref(self.tables);
    wf_array_free(&self.places);
    wf_names_free(&self.edited_zones);
    for (int side = 0; side < WF_SIDES; side++) {
        if (self.sides[side].planner)
            wf_planner_destroy(self.sides[side].planner);
        wf_endpoint_close(self.sides[side].endpoint);
    }
    if (status != WF_OK)
        return wf_cli_fail(arguments, status, "%s", error.message);
    return self.differs ? WF_EXIT_NO : WF_EXIT_OK;
}

const wf_command wf_command_diff = {
    .name = "diff",
    .summary = "say what changed between two worlds",
    .about = "Lists the zones, floors, links and other rows that differ, and the trips between places that became "
             "dearer or impossible. The order of rows counts for nothing. The exit status is 0 if nothing changed, "
             "and 1 if anything did.",
    .operands =
        {
            {.name = "OLD", .help = "a world file, or a source folder"},
            {.name = "NEW", .help = "likewise"},
        },
    .options =
        {
            {.name = "worst",
             .value = "N",
             .type = WF_VALUE_WHOLE,
             .most = WF_MOST_COMPARED_TRIPS,
             .help = "list this many impossible trips, and as many dearer ones (default: 20)"},
            {.name = "tag", .value = "TAG", .help = "compare trips only between the places with this tag"},
            {.name = "starts",
             .value = "N",
             .type = WF_VALUE_WHOLE,
             .least = 1,
             .most = 1e9,
             .help = "start from at most N places (default: as many as make a million trips)"},
            {.name = "after",
             .value = "N",
             .type = WF_VALUE_WHOLE,
             .most = 1e9,
             .help = "pass over the first N starts, to go on where a run left off"},
            WF_OPTION_JSON,
            WF_OPTIONS_TRAVELLER,
        },
    .examples = {"wayfare diff data/demo data/demo", "wayfare diff demo.world demo.world --traveller mage --json"},
    .run = run,
};
