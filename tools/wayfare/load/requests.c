#include "tools/wayfare/load/requests.h"

#include <errno.h>
#include <string.h>

#include "core/chance.h"
#include "core/text.h"
#include "service/ops/json.h"

enum { POINTS = 2000, POINTS_A_BATCH = 100, ROUTES = 10000, STROLL = 30 };

static wf_status add_line(const wf_bytes *line, wf_bytes *packed, wf_script *script, wf_error *error)
{
    size_t blanks = 0;
    while (blanks < line->count && line->items[blanks] && strchr(" \t\r", line->items[blanks]))
        blanks++;
    if (blanks == line->count)
        return WF_OK;
    WF_TRY(wf_json_text_to_msgpack((const char *)line->items, line->count, packed, error));
    if (line->items[blanks] != '{')
        return wf_fail(error, WF_BAD_REQUEST, "a request must be a JSON object");
    return wf_script_add(script, packed, error);
}

static wf_status add_lines(FILE *in, const char *name, wf_script *script, wf_error *error)
{
    wf_bytes line = {0}, packed = {0};
    wf_error cause;
    wf_status status = WF_OK;
    size_t number = 0;
    while (status == WF_OK && !feof(in) && !ferror(in)) {
        number++;
        status = wf_cli_read_line(in, &line, &cause);
        if (status == WF_OK)
            status = add_line(&line, &packed, script, &cause);
    }
    wf_array_free(&line);
    wf_array_free(&packed);
    if (ferror(in))
        return wf_fail(error, WF_IO_ERROR, "cannot read %s: %s", name, strerror(errno));
    if (status != WF_OK)
        return wf_fail(error, status, "%s:%zu: %s", name, number, cause.message);
    return script->ends.count ? WF_OK : wf_fail(error, WF_BAD_REQUEST, "%s holds no request", name);
}

wf_status wf_script_read(const char *file, wf_script *script, wf_error *error)
{
    if (strcmp(file, "-") == 0)
        return add_lines(stdin, "standard input", script, error);
    FILE *in = fopen(file, "rb");
    if (!in)
        return wf_fail(error, WF_IO_ERROR, "cannot read %s: %s", file, strerror(errno));
    const wf_status status = add_lines(in, file, script, error);
    (void)fclose(in);
    return status;
}

typedef struct surveyor {
    wf_endpoint *endpoint;
    uint64_t chance;
    json_t *anchors, *points; /* lists of positions */
    wf_error *error;
} surveyor;

static json_t *any_of(surveyor *self, const json_t *list)
{
    return json_array_get(list, (size_t)(wf_chance_fraction(&self->chance) * (double)json_array_size(list)));
}

/* Takes the request over. The caller owns the list. */
static wf_status ask_for_list(surveyor *self, json_t *request, const char *key, json_t **list)
{
    json_t *reply = NULL;
    wf_status status =
        request ? wf_endpoint_ask(self->endpoint, request, &reply, self->error) : wf_fail_memory(self->error);
    *list = json_incref(json_object_get(reply, key));
    if (status == WF_OK && !*list) {
        const char *cause = json_string_value(json_object_get(json_object_get(reply, "error"), "message"));
        status = wf_fail(self->error, WF_BAD_REQUEST, "cannot make routes, so give --requests FILE: %s",
                         cause ? cause : "the server's reply makes no sense");
    }
    json_decref(request);
    json_decref(reply);
    return status;
}

static json_t *cell_of(const json_t *row, const char *prefix, const char *column)
{
    char key[16];
    (void)snprintf(key, sizeof key, "%s%s", prefix, column);
    return json_object_get(row, key);
}

/* A row that lacks the columns, such as a cast's start, adds nothing. */
static void add_anchor(surveyor *self, json_t *zone, const json_t *row, const char *prefix)
{
    (void)json_array_append_new(self->anchors, json_pack("{sO s[OOO*]}", "zone", zone, "at", cell_of(row, prefix, "x"),
                                                         cell_of(row, prefix, "y"), cell_of(row, prefix, "z")));
}

static wf_status add_anchors(surveyor *self, const char *table, const char *prefix)
{
    json_t *rows;
    WF_TRY(ask_for_list(self, json_pack("{ss ss}", "op", "list", "table", table), "rows", &rows));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        add_anchor(self, cell_of(row, prefix, "zone"), row, prefix);
    }
    json_decref(rows);
    return WF_OK;
}

/* For a world of bare maps: points anywhere in their bounds, which the server moves onto the floor. */
static wf_status scatter_anchors(surveyor *self)
{
    json_t *zones;
    WF_TRY(ask_for_list(self, json_pack("{ss ss}", "op", "list", "table", "zones"), "rows", &zones));
    for (int i = 0; i < POINTS; i++) {
        const json_t *zone = any_of(self, zones);
        json_t *at = json_array();
        for (int axis = 0; axis < 3 && axis < json_integer_value(json_object_get(zone, "axes")); axis++) {
            const char column[] = {"xyz"[axis], '\0'};
            const double low = json_number_value(cell_of(zone, "min_", column));
            const double high = json_number_value(cell_of(zone, "max_", column));
            (void)json_array_append_new(at, json_real(low + (high - low) * wf_chance_fraction(&self->chance)));
        }
        (void)json_array_append_new(self->anchors,
                                    json_pack("{sO so}", "zone", json_object_get(zone, "name"), "at", at));
    }
    json_decref(zones);
    return WF_OK;
}

static wf_status add_points(surveyor *self)
{
    json_t *requests = json_array(), *replies;
    for (int i = 0; i < POINTS_A_BATCH; i++) {
        json_t *anchor = any_of(self, self->anchors);
        (void)json_array_append_new(requests,
                                    json_pack("{ss sO si si sI}", "op", "random_point", "from", anchor, "within",
                                              STROLL, "snap", STROLL, "seed", (json_int_t)(self->chance >> 1)));
    }
    WF_TRY(ask_for_list(self, json_pack("{ss so}", "op", "batch", "requests", requests), "replies", &replies));
    for (size_t i = 0; i < json_array_size(replies); i++)
        (void)json_array_append(self->points, json_object_get(json_array_get(replies, i), "position"));
    json_decref(replies);
    return WF_OK;
}

static wf_status survey(surveyor *self)
{
    WF_TRY(add_anchors(self, "places", ""));
    WF_TRY(add_anchors(self, "links", "from_"));
    WF_TRY(add_anchors(self, "links", "to_"));
    WF_TRY(add_anchors(self, "waypoints", ""));
    if (json_array_size(self->anchors) < 2)
        WF_TRY(scatter_anchors(self));
    for (int i = 0; i < POINTS / POINTS_A_BATCH; i++)
        WF_TRY(add_points(self));
    if (json_array_size(self->points) == 0)
        return wf_fail(self->error, WF_OFF_MAP, "found no floor to make routes on, so give --requests FILE");
    return WF_OK;
}

wf_status wf_script_invent(wf_endpoint *endpoint, uint64_t seed, wf_script *script, wf_error *error)
{
    surveyor self = {endpoint, seed, json_array(), json_array(), error};
    wf_bytes packed = {0};
    wf_status status = self.anchors && self.points ? survey(&self) : wf_fail_memory(error);
    for (int i = 0; status == WF_OK && i < ROUTES; i++) {
        json_t *from = any_of(&self, self.points), *to = any_of(&self, self.points);
        json_t *request = json_pack("{ss sO sO}", "op", "route", "from", from, "to", to);
        status = request ? wf_json_to_msgpack(request, &packed, error) : wf_fail_memory(error);
        if (status == WF_OK)
            status = wf_script_add(script, &packed, error);
        json_decref(request);
    }
    wf_array_free(&packed);
    json_decref(self.anchors);
    json_decref(self.points);
    return status;
}
