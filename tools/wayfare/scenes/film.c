#include "tools/wayfare/scenes/film.h"

#include <inttypes.h>
#include <math.h>

#include "tools/wayfare/picture/legend.h"

enum { MOST_CAST = 2500, MOST_SPOTS = 300000, MOST_FRAMES = 2000, MAP_HEIGHT = 720, BAR_HEIGHT = 4 };

static const double MARGIN_IN_RADII = 8;
static const double PAUSE_SECONDS = 1; /* before it begins again */
static const double LONGEST_SECONDS = 120;

static const char *const team_inks[] = {"#1f6fd0", "#e4502e", "#5b3fc4", "#1d9a5b",
                                        "#e09a00", "#00a3b4", "#d0509c", "#55606b"};

wf_status wf_film_begin(wf_film *film, const wf_scene *scene, wf_error *error)
{
    *film = (wf_film){.scene = scene, .stride = scene->unit_count ? (scene->unit_count - 1) / MOST_CAST + 1 : 1};
    film->cast = (scene->unit_count + film->stride - 1) / film->stride;
    const size_t frames = film->cast * MOST_FRAMES > MOST_SPOTS ? MOST_SPOTS / film->cast : MOST_FRAMES;
    film->every = scene->ticks / frames + 1;
    film->spots = wf_allocate(wf_point, (frames + 2) * film->cast);
    return film->spots ? WF_OK : wf_fail_memory(error);
}

void wf_film_add_frame(wf_film *film, const wf_scene_frame *frame)
{
    const size_t number = (frame->tick + film->every - 1) / film->every; /* a later tick replaces one in between */
    for (size_t i = 0; i < film->cast; i++)
        film->spots[number * film->cast + i] = frame->at[i * film->stride];
    film->frames = number + 1;
    film->ticks = frame->tick;
}

/* What the animation's parts share. The page's clock counts in frames, a pause included. */
typedef struct reel {
    FILE *out;
    const wf_film *film;
    const wf_panel *panel;
    size_t steps;
    double seconds, haste;
} reel;

static double share_of_reel(const reel *show, uint64_t tick)
{
    return (double)tick / (double)show->film->every / (double)show->steps;
}

static void end_animation(const reel *show)
{
    fprintf(show->out, "\" dur=\"%.3fs\" repeatCount=\"indefinite\"/>", show->seconds);
}

/* `until` is past the film's last tick for what stays. */
static void show_between(const reel *show, uint64_t from, uint64_t until)
{
    const bool stays = until >= show->film->ticks;
    fprintf(show->out,
            "<animate attributeName=\"visibility\" calcMode=\"discrete\" values=\"hidden;visible;%s\" "
            "keyTimes=\"0;%.6f;%.6f",
            stays ? "visible" : "hidden", share_of_reel(show, from), stays ? 1 : share_of_reel(show, until));
    end_animation(show);
}

static wf_pixel place_on_film(const reel *show, double x, double y)
{
    return wf_panel_project(show->panel, &(wf_spot){show->panel->zone, {x, y, 0}, 2});
}

/* The cells in view whose centres it holds, row by row. */
static void trace_block_cells(const reel *show, const wf_outline *block)
{
    const wf_panel *panel = show->panel;
    const json_t *corner = json_object_get(panel->floor, "min");
    const double cell = panel->cell_size, left = wf_number_in(corner, 0), top = wf_number_in(corner, 1);
    const double across = panel->width / 2 / panel->scale + cell, down = panel->height / 2 / panel->scale + cell;
    const double radius = block->radius, rows_a_pixel = ceil(1 / (cell * panel->scale));
    const double first = ceil((fmax(block->min[1] - radius, panel->centre[1] - down) - top) / cell - 0.5);
    const double last = floor((fmin(block->max[1] + radius, panel->centre[1] + down) - top) / cell - 0.5);
    for (int i = 0; first + i * rows_a_pixel <= last; i++) {
        const double row = first + i * rows_a_pixel, y = top + (row + 0.5) * cell;
        const double off = fmax(0, fmax(block->min[1] - y, y - block->max[1]));
        const double reach = sqrt(fmax(0, radius * radius - off * off));
        const double from = ceil((fmax(block->min[0] - reach, panel->centre[0] - across) - left) / cell - 0.5);
        const double to = floor((fmin(block->max[0] + reach, panel->centre[0] + across) - left) / cell - 0.5) + 1;
        const wf_pixel a = place_on_film(show, left + from * cell, top + row * cell);
        const wf_pixel b = place_on_film(show, left + to * cell, top + (row + rows_a_pixel) * cell);
        if (from < to)
            fprintf(show->out, "M%.1f %.1fH%.1fV%.1fH%.1fz", a.x, a.y, b.x, b.y, a.x);
    }
}

static void film_blocks(const reel *show)
{
    const wf_scene *scene = show->film->scene;
    for (const wf_scene_order *order = scene->orders; order < scene->orders + scene->order_count; order++) {
        if (order->verb != WF_ORDER_BLOCK || order->tick >= show->film->ticks)
            continue;
        fputs("<path class=\"obstacle\" fill=\"#8c1d40\" visibility=\"hidden\" d=\"", show->out);
        trace_block_cells(show, order->outline);
        fputs("\">", show->out);
        show_between(show, order->tick, order->partner == WF_NONE ? UINT64_MAX : scene->orders[order->partner].tick);
        fputs("</path>\n", show->out);
    }
}

static void film_unit(const reel *show, size_t member)
{
    const wf_film *film = show->film;
    const wf_point *spots = film->spots + member;
    size_t first = 0, end = film->frames;
    while (first < end && isnan(spots[first * film->cast].x))
        first++;
    while (first < end && isnan(spots[(end - 1) * film->cast].x))
        end--;
    if (first == end)
        return;
    const wf_unit_def *def = &film->scene->units[member * film->stride].def;
    const wf_pixel start = place_on_film(show, spots[first * film->cast].x, spots[first * film->cast].y);
    fprintf(show->out,
            "<circle class=\"unit\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"%s\"%s><title>unit %zu</title>", start.x,
            start.y, fmax(0.8, def->radius * show->panel->scale), team_inks[def->team % WF_COUNT_OF(team_inks)],
            first ? " visibility=\"hidden\"" : "", member * film->stride);
    if (first > 0 || end < film->frames)
        show_between(show, first * film->every, end < film->frames ? (end - 1) * film->every : UINT64_MAX);
    fputs("<animateTransform attributeName=\"transform\" type=\"translate\" values=\"", show->out);
    for (size_t step = 0; step <= show->steps; step++) {
        const wf_point *spot = &spots[(step < first ? first : step < end ? step : end - 1) * film->cast];
        const wf_pixel at = place_on_film(show, spot->x, spot->y);
        fprintf(show->out, "%s%g %g", step ? ";" : "", round(10 * (at.x - start.x)) / 10,
                round(10 * (at.y - start.y)) / 10);
    }
    end_animation(show);
    fputs("</circle>\n", show->out);
}

static void film_action(const reel *show)
{
    const wf_panel *panel = show->panel;
    fprintf(show->out, "<g transform=\"translate(%.0f %.0f)\" clip-path=\"url(#view%zu)\">\n", panel->left, panel->top,
            panel->number);
    if (panel->floor)
        film_blocks(show);
    for (size_t i = 0; i < show->film->cast; i++)
        film_unit(show, i);
    fprintf(show->out,
            "</g>\n<rect class=\"clock\" x=\"%.0f\" y=\"%.0f\" width=\"0\" height=\"%d\" fill=\"" WF_INK_FAINT "\">"
            "<animate attributeName=\"width\" values=\"0;%.0f;%.0f\" keyTimes=\"0;%.6f;1",
            panel->left, panel->top + panel->height + BAR_HEIGHT, BAR_HEIGHT, panel->width, panel->width,
            share_of_reel(show, show->film->ticks));
    end_animation(show);
    fputs("</rect>\n", show->out);
}

/* Frames the view round all that happens, as if that were a walk from one corner to the other. */
static wf_status frame_film(const wf_film *film, wf_panel *panel, wf_endpoint *endpoint, wf_error *error)
{
    wf_step span = {.from = {panel->zone, {NAN, NAN, 0}, 2}, .to = {panel->zone, {NAN, NAN, 0}, 2}};
    for (const wf_point *spot = film->spots; spot < film->spots + film->frames * film->cast; spot++) {
        span.from = (wf_spot){panel->zone, {fmin(span.from.at[0], spot->x), fmin(span.from.at[1], spot->y), 0}, 2};
        span.to = (wf_spot){panel->zone, {fmax(span.to.at[0], spot->x), fmax(span.to.at[1], spot->y), 0}, 2};
    }
    if (isnan(span.from.at[0]))
        return wf_fail(error, WF_BAD_REQUEST, "no unit is on the field, so there is nothing to draw");
    double margin = 0;
    for (size_t i = 0; i < film->scene->unit_count; i++)
        margin = fmax(margin, MARGIN_IN_RADII * film->scene->units[i].def.radius);
    for (int axis = 0; axis < 2; axis++) {
        span.from.at[axis] -= margin;
        span.to.at[axis] += margin;
    }
    return wf_panel_frame(panel, &(wf_journey){.steps = {&span, 1, 1}}, endpoint, error);
}

static void head_film(const reel *show, const json_t *reply)
{
    const wf_film *film = show->film;
    char summary[4 * sizeof(wf_words)], thinned[64] = "", hurried[64] = "";
    if (film->stride > 1)
        (void)snprintf(thinned, sizeof thinned, " (one in %zu is drawn)", film->stride);
    if (show->haste > 1)
        (void)snprintf(hurried, sizeof hurried, ", shown %.0f times as fast", show->haste);
    (void)snprintf(summary, sizeof summary, "%s%s" WF_DOT "%" JSON_INTEGER_FORMAT " arrived" WF_DOT "%s%s",
                   wf_say_count(film->scene->unit_count, "unit").text, thinned,
                   json_integer_value(json_object_get(reply, "arrived")),
                   wf_say_duration((double)film->ticks / film->scene->options.tick_hz).text, hurried);
    wf_page_heading(show->out, 0, 24, wf_say_name(film->scene->zone).text, summary);
}

static void list_teams(const wf_scene *scene, wf_legend *legend)
{
    uint64_t teams = 0;
    for (size_t i = 0; i < scene->unit_count; i++)
        teams |= (uint64_t)1 << scene->units[i].def.team;
    for (unsigned team = 0; teams; team++, teams >>= 1) {
        wf_swatch swatch = {.colour = team_inks[team % WF_COUNT_OF(team_inks)]};
        (void)snprintf(swatch.meaning.text, sizeof swatch.meaning.text, "team %u", team);
        if (teams & 1)
            wf_legend_add_terrain(legend, &swatch);
    }
    for (size_t i = 0; i < scene->order_count; i++)
        if (scene->orders[i].verb == WF_ORDER_BLOCK) {
            wf_legend_add_terrain(legend, &(wf_swatch){"#8c1d40", {"raised by an order"}});
            return;
        }
}

wf_status wf_film_save(const wf_film *film, const char *file, const wf_question *question, wf_error *error)
{
    const wf_plan plan = {.falls_short = false};
    wf_legend legend = {.links = false};
    wf_panel panel = {.plan = &plan, .legend = &legend, .zone = film->scene->zone, .number = 1, .close_up = true};
    panel.left = WF_MARGIN;
    panel.top = WF_HEADING_HEIGHT;
    panel.width = WF_PAGE_WIDTH - 2 * WF_MARGIN;
    panel.height = MAP_HEIGHT;
    wf_page page;
    WF_TRY(wf_page_begin(&page, error));
    const double tick_hz = film->scene->options.tick_hz;
    reel show = {page.out, film, &panel, .haste = fmax(1, ceil((double)film->ticks / tick_hz / LONGEST_SECONDS))};
    const double frame_seconds = (double)film->every / tick_hz / show.haste;
    show.steps = film->frames - 1 + (size_t)fmin(ceil(PAUSE_SECONDS / frame_seconds), (double)film->frames);
    show.seconds = (double)show.steps * frame_seconds;
    head_film(&show, question->reply);
    list_teams(film->scene, &legend);
    wf_status status = frame_film(film, &panel, question->endpoint, error);
    if (status == WF_OK)
        status = wf_panel_draw(page.out, &panel, &(wf_journey){.links = 0}, error);
    if (status == WF_OK) {
        film_action(&show);
        page.height = panel.top + panel.height + WF_GAP;
        wf_legend_draw(&page, &legend, NULL);
    }
    wf_panel_release(&panel);
    return wf_page_end(&page, status, file, film->scene->zone, error);
}
