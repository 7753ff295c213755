/* The operation that gives a grid's terrain, heights and cliffs, for drawing. Cliffs are found by trying the step, so
 * the picture cannot disagree with the routes. */
#include <math.h>

#include "core/text.h"
#include "service/ops/cover.h"
#include "service/ops/limits.h"
#include "service/ops/surface.h"

enum { CLOSED_ONWARD = 1, CLOSED_BACK = 2 };

typedef struct cell {
    bool floor;
    int64_t terrain;
    double height;
} cell;

typedef struct cliff {
    uint32_t sample[2], axis, closed;
} cliff;

/* Every `stride`th cell of a part of a grid, along both axes. */
typedef struct survey {
    wf_call *call;
    wf_zone_info zone;
    double first[2]; /* the first sample's centre */
    uint32_t count[2], stride;
    WF_ARRAY(wf_floor_point) terrains; /* a point on each */
    WF_ARRAY(cliff) cliffs;
    size_t runs;
    bool cover;
} survey;

static void choose_samples(survey *view, const double *rect, uint64_t most)
{
    const double size = view->zone.cell_size, low[2] = {view->zone.min.x, view->zone.min.y};
    const double high[2] = {view->zone.max.x, view->zone.max.y};
    double cells[2];
    for (int axis = 0; axis < 2; axis++) {
        const double all = round((high[axis] - low[axis]) / size);
        const double begin = rect ? fmin(all, fmax(0, floor((rect[axis] - low[axis]) / size))) : 0;
        const double end = rect ? fmin(all, floor((rect[axis + 2] - low[axis]) / size) + 1) : all;
        view->first[axis] = low[axis] + (begin + 0.5) * size;
        cells[axis] = fmax(0, end - begin);
    }
    view->stride = (uint32_t)fmax(1, ceil(fmax(cells[0], cells[1]) / (double)most));
    for (int axis = 0; axis < 2; axis++)
        view->count[axis] = (uint32_t)ceil(cells[axis] / view->stride);
}

/* `more` cells along `axis` from a sample. */
static wf_position centre_of(const survey *view, const uint32_t *sample, uint32_t axis, uint32_t more)
{
    double at[2];
    for (uint32_t i = 0; i < 2; i++)
        at[i] = view->first[i] + (sample[i] * view->stride + (i == axis ? more : 0)) * view->zone.cell_size;
    return (wf_position){view->zone.name, 2, {at[0], at[1], 0}};
}

static const wf_surface_options ON_THE_SPOT = {sizeof ON_THE_SPOT, 0};

static bool find_floor(const survey *view, wf_position at, wf_floor_point *point)
{
    *point = (wf_floor_point)WF_FLOOR_POINT_INIT;
    return wf_locate(view->call->planner, &at, &ON_THE_SPOT, point, NULL) == WF_OK;
}

static bool is_closed(const survey *view, wf_position from, wf_position to)
{
    wf_stop stop = WF_STOP_INIT;
    return wf_raycast(view->call->planner, &from, &to, &ON_THE_SPOT, &stop, NULL) == WF_OK && stop.blocked;
}

/* Among the steps from a sample to the next. */
static bool note_cliff(survey *view, cliff edge)
{
    for (uint32_t step = 0; step < view->stride; step++) {
        wf_floor_point here, next;
        if (find_floor(view, centre_of(view, edge.sample, edge.axis, step), &here) &&
            find_floor(view, centre_of(view, edge.sample, edge.axis, step + 1), &next) && here.height != next.height)
            edge.closed |= (is_closed(view, here.position, next.position) ? CLOSED_ONWARD : 0U) |
                           (is_closed(view, next.position, here.position) ? CLOSED_BACK : 0U);
    }
    return !edge.closed || wf_array_push(&view->cliffs, edge);
}

static bool note_terrain(survey *view, const wf_floor_point *point)
{
    for (size_t i = 0; i < view->terrains.count; i++)
        if (view->terrains.items[i].terrain_id == point->terrain_id)
            return true;
    return point->terrain_id == WF_NO_TERRAIN || wf_array_push(&view->terrains, *point);
}

/* Thin walls are looked for only where every cell is sampled: farther off they would be a blur. */
static bool note_edge(survey *view, const cell *a, const cell *b, cliff edge)
{
    if (!a->floor || !b->floor)
        return true;
    if (a->height != b->height)
        return note_cliff(view, edge);
    edge.closed = CLOSED_ONWARD | CLOSED_BACK;
    return view->stride > 1 ||
           !is_closed(view, centre_of(view, edge.sample, edge.axis, 0), centre_of(view, edge.sample, edge.axis, 1)) ||
           wf_array_push(&view->cliffs, edge);
}

/* `cells` holds the row above, and is left holding this one. */
static bool read_row(survey *view, uint32_t row, cell *cells)
{
    for (uint32_t column = 0; column < view->count[0]; column++) {
        wf_floor_point point;
        const bool floor = find_floor(view, centre_of(view, (uint32_t[]){column, row}, 0, 0), &point);
        const cell here = {floor, point.terrain_id, point.height};
        if ((floor && !note_terrain(view, &point)) ||
            (column && !note_edge(view, &here, &cells[column - 1], (cliff){{column - 1, row}, 0, 0})) ||
            (row && !note_edge(view, &here, &cells[column], (cliff){{column, row - 1}, 1, 0})))
            return false;
        cells[column] = here;
    }
    return true;
}

static void pack_integers(wf_packer *reply, const uint32_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        wf_pack_integer(reply, numbers[i]);
}

static void pack_runs(survey *view, uint32_t row, const cell *cells)
{
    wf_packer *reply = view->call->reply;
    for (uint32_t begin = 0, end = 1; begin < view->count[0]; begin = end++) {
        const cell *run = &cells[begin];
        if (!run->floor)
            continue;
        while (end < view->count[0] && cells[end].floor && cells[end].terrain == run->terrain &&
               cells[end].height == run->height)
            end++;
        wf_pack_list(reply, 5);
        pack_integers(reply, (uint32_t[]){begin, row, end - begin}, 3);
        if (run->terrain == WF_NO_TERRAIN)
            wf_pack_nil(reply);
        else
            wf_pack_integer(reply, run->terrain);
        wf_pack_float(reply, run->height);
        view->runs++;
    }
}

static wf_status pack_survey_cover(const survey *view)
{
    const wf_squares squares = {view->zone.name,
                                {view->first[0], view->first[1]},
                                view->zone.cell_size,
                                {view->count[0], view->count[1]},
                                view->stride};
    wf_pack_text(view->call->reply, "cover");
    return wf_pack_cover(view->call, &squares);
}

static wf_status pack_survey(survey *view)
{
    wf_packer *reply = view->call->reply;
    cell *cells = wf_scratch_take(view->call->scratch, (view->count[0] + 1) * sizeof *cells);
    if (!cells)
        return wf_fail_memory(view->call->error);
    wf_call_succeed(view->call, view->cover ? 6 : 5);
    wf_pack_text(reply, "first");
    wf_pack_point(reply, &(wf_point){view->first[0], view->first[1], 0}, 2);
    wf_pack_text(reply, "spacing");
    wf_pack_float(reply, view->stride * view->zone.cell_size);
    wf_pack_text(reply, "runs");
    const size_t mark = wf_pack_open_list(reply);
    for (uint32_t row = 0; row < view->count[1]; row++) {
        WF_TRY(wf_call_check_deadline(view->call));
        if (!read_row(view, row, cells))
            return wf_fail_memory(view->call->error);
        pack_runs(view, row, cells);
    }
    wf_pack_close_list(reply, mark, view->runs);
    wf_pack_text(reply, "terrains");
    wf_pack_list(reply, view->terrains.count);
    for (size_t i = 0; i < view->terrains.count; i++)
        wf_pack_terrain(reply, &view->terrains.items[i]);
    wf_pack_text(reply, "cliffs");
    wf_pack_list(reply, view->cliffs.count);
    for (size_t i = 0; i < view->cliffs.count; i++) {
        const cliff *edge = &view->cliffs.items[i];
        wf_pack_list(reply, 4);
        pack_integers(reply, (uint32_t[]){edge->sample[0], edge->sample[1], edge->axis, edge->closed}, 4);
    }
    return view->cover ? pack_survey_cover(view) : WF_OK;
}

static wf_status read_samples(const wf_field *field, void *into)
{
    WF_TRY(wf_read_whole(field, into));
    const uint64_t samples = *(uint64_t *)into;
    return samples >= 1 && samples <= WF_MAX_SAMPLES ? WF_OK
                                                     : wf_field_fail(field, "must be from 1 to %d", WF_MAX_SAMPLES);
}

wf_status wf_op_cells(wf_call *call)
{
    const char *zone = NULL;
    const double *rect = NULL;
    uint64_t samples = WF_MAX_SAMPLES;
    survey view = {.call = call, .zone = WF_ZONE_INFO_INIT};
    const wf_key keys[] = {WF_REQUIRED("zone", wf_read_name, &zone), WF_OPTIONAL("rect", wf_read_rect, &rect),
                           WF_OPTIONAL("samples", read_samples, &samples),
                           WF_OPTIONAL("cover", wf_read_switch, &view.cover)};
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    WF_TRY(wf_zone_get_info(call->world, zone, &view.zone, call->error));
    if (view.zone.cell_size == 0)
        return wf_fail(call->error, WF_BAD_REQUEST, "zone %s is a %s; only a grid has cells", wf_quote(zone).text,
                       view.zone.kind);
    choose_samples(&view, rect, samples);
    const wf_status status = pack_survey(&view);
    wf_array_free(&view.terrains);
    wf_array_free(&view.cliffs);
    return status;
}
