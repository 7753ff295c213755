#include "data/import/bake/scale.h"

#include <math.h>

#include "core/error.h"

#define LEAST_SIZE 1e-4
#define MOST_SIZE 1e6

enum { CELLS_A_RADIUS = 3, FEWEST_CELLS_A_HEIGHT = 8, MOST_CELLS_A_HEIGHT = 32, MOST_DEGREES = 85 };

/* Sizes that divide evenly on paper must do so here. */
static double round_up(double ratio)
{
    return ceil(ratio - 1e-6);
}

static wf_status check_range(const char *name, double value, double least, double most, wf_error *error)
{
    if (value >= least && value <= most)
        return WF_OK;
    return wf_fail(error, WF_BAD_SOURCE, "%s must be from %g to %.0f, not %g", name, least, most, value);
}

static wf_status check(const wf_bake_settings *settings, wf_error *error)
{
    WF_TRY(check_range("agent_radius", settings->radius, 0, MOST_SIZE, error));
    WF_TRY(check_range("agent_height", settings->height, LEAST_SIZE, MOST_SIZE, error));
    WF_TRY(check_range("agent_step", settings->step, 0, MOST_SIZE, error));
    WF_TRY(check_range("agent_slope", settings->slope, 0, MOST_DEGREES, error));
    WF_TRY(check_range("jump_down", settings->drop, 0, MOST_SIZE, error));
    WF_TRY(check_range("bake_cell", settings->cell, 0, MOST_SIZE, error));
    if (settings->step >= settings->height)
        return wf_fail(error, WF_BAD_SOURCE, "agent_step (%g) must be less than agent_height (%g)", settings->step,
                       settings->height);
    if (settings->drop > 0 && settings->drop <= settings->step)
        return wf_fail(error, WF_BAD_SOURCE, "jump_down (%g) must be more than agent_step (%g), which is walked",
                       settings->drop, settings->step);
    if (settings->cell > settings->height)
        return wf_fail(error, WF_BAD_SOURCE, "bake_cell (%g) must be no more than agent_height (%g)", settings->cell,
                       settings->height);
    return WF_OK;
}

/* Recast takes ground for a cliff where it rises by more than a step over two cells. */
static double choose_cell(const wf_bake_settings *settings, double gradient)
{
    double cell = settings->height / FEWEST_CELLS_A_HEIGHT;
    if (settings->radius > 0)
        cell = fmin(cell, settings->radius / CELLS_A_RADIUS);
    if (settings->step > 0 && gradient > 0)
        cell = fmin(cell, settings->step / (2 * gradient));
    cell = fmax(cell, settings->height / MOST_CELLS_A_HEIGHT);
    return settings->radius > cell ? settings->radius / round_up(settings->radius / cell) : cell;
}

wf_status wf_bake_scale_choose(const wf_bake_settings *settings, wf_bake_scale *scale, wf_error *error)
{
    WF_TRY(check(settings, error));
    double gradient = tan(settings->slope * M_PI / 180);
    double cell = settings->cell > 0 ? settings->cell : choose_cell(settings, gradient);
    double notch = cell / WF_NOTCHES_A_CELL;
    double radius = round_up(settings->radius / cell), height = round_up(settings->height / notch);
    if (radius > WF_RECAST_MOST_RADIUS || height > WF_RECAST_MOST_HEADROOM)
        return wf_fail(error, WF_TOO_LARGE,
                       "cells of %g are too fine for an agent of this size; set bake_cell to %.3g or more", cell,
                       1.01 * fmax(settings->radius / WF_RECAST_MOST_RADIUS,
                                   settings->height * WF_NOTCHES_A_CELL / WF_RECAST_MOST_HEADROOM));
    double step = fmin(round_up(settings->step / notch), height - 1);
    /* The margin lets a tile see the walls beyond its border that are near enough to matter. */
    wf_recast_agent agent = {(int)radius, (int)radius + 3, (int)height, (int)step};
    *scale = (wf_bake_scale){*settings, agent, notch, gradient, step / (2 * WF_NOTCHES_A_CELL)};
    scale->settings.cell = cell;
    return WF_OK;
}
