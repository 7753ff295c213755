#include "tools/wayfare/picture/relief.h"

#include <math.h>

#include "tools/wayfare/picture/pen.h"

/* In pixels. */
enum {
    LEAST_RISE = 2,  /* floor that rises less, were it seen from the side, is level */
    SMALL_PIECE = 8, /* below this a piece is one shade, with no outline */
    SHADOW_WIDTH = 6,
    WALK_STEP = 2, /* how often a walk is looked at */
    KEY_BAR = 44,
};

static const wf_lettering KEY_LETTERING = {10, "#fff", "start", false};

typedef struct ink {
    char text[64];
} ink;

static bool is_level(const wf_panel *panel, const wf_storeys *storeys)
{
    return !((storeys->highest - storeys->lowest) * panel->scale >= LEAST_RISE);
}

static ink shade(const wf_storeys *storeys, double height)
{
    static const double low[3] = {132, 172, 160}, high[3] = {255, 243, 208};
    const double share = fmin(fmax((height - storeys->lowest) / (storeys->highest - storeys->lowest), 0), 1);
    unsigned colour = 0;
    for (int i = 0; i < 3; i++)
        colour = colour << 8 | (unsigned)lround(low[i] + (high[i] - low[i]) * share);
    ink mixed;
    (void)snprintf(mixed.text, sizeof mixed.text, "#%06x", colour);
    return mixed;
}

static void put_pixel(FILE *out, char command, wf_pixel at)
{
    fprintf(out, "%c%s %s", command, wf_say_number(at.x, 1).text, wf_say_number(at.y, 1).text);
}

static ink define_gradient(FILE *out, const wf_panel *panel, const wf_storeys *storeys, size_t number, wf_corner from,
                           wf_corner to)
{
    fprintf(out,
            "<linearGradient id=\"slope%zu-%zu\" gradientUnits=\"userSpaceOnUse\" x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" "
            "y2=\"%.1f\"><stop stop-color=\"%s\"/><stop offset=\"1\" stop-color=\"%s\"/></linearGradient>\n",
            panel->number, number, from.at.x, from.at.y, to.at.x, to.at.y, shade(storeys, from.height).text,
            shade(storeys, to.height).text);
    ink reference;
    (void)snprintf(reference.text, sizeof reference.text, "url(#slope%zu-%zu)", panel->number, number);
    return reference;
}

/* The way uphill on the plane that fits the piece, of length 1; or 0 if it is level. */
static wf_pixel uphill(const wf_piece *piece)
{
    wf_pixel way = {0, 0};
    for (size_t i = 0; i < piece->count; i++) {
        const wf_corner *a = &piece->corners[i], *b = &piece->corners[(i + 1) % piece->count];
        const double height = a->height + b->height - 2 * piece->corners[0].height;
        way = (wf_pixel){way.x + (b->at.y - a->at.y) * height, way.y - (b->at.x - a->at.x) * height};
    }
    const double length = hypot(way.x, way.y);
    return length > 0 ? (wf_pixel){way.x / length, way.y / length} : way;
}

static bool is_small(const wf_piece *piece)
{
    return fmax(piece->max.x - piece->min.x, piece->max.y - piece->min.y) < SMALL_PIECE;
}

static ink choose_fill(FILE *out, const wf_panel *panel, const wf_storeys *storeys, const wf_piece *piece)
{
    if (is_level(panel, storeys))
        return (ink){WF_INK_FLOOR};
    wf_corner foot = piece->corners[0], top = foot;
    for (size_t i = 1; i < piece->count; i++) {
        foot = piece->corners[i].height < foot.height ? piece->corners[i] : foot;
        top = piece->corners[i].height > top.height ? piece->corners[i] : top;
    }
    const wf_pixel way = uphill(piece);
    const double run = (top.at.x - foot.at.x) * way.x + (top.at.y - foot.at.y) * way.y;
    if (is_small(piece) || run < 1 || top.height - foot.height < (storeys->highest - storeys->lowest) / 32)
        return shade(storeys, (foot.height + top.height) / 2);
    top.at = (wf_pixel){foot.at.x + way.x * run, foot.at.y + way.y * run};
    return define_gradient(out, panel, storeys, (size_t)(piece - storeys->pieces), foot, top);
}

/* Each wall as a line or, with some `width`, as a band on its outer side. Nothing if there is no wall. */
static void draw_walls(FILE *out, const wf_piece *piece, double width, const char *style)
{
    bool begun = false;
    for (size_t i = 0; i < piece->count; i++) {
        const wf_pixel a = piece->corners[i].at, b = piece->corners[(i + 1) % piece->count].at;
        const double length = hypot(b.x - a.x, b.y - a.y);
        if (!piece->corners[i].walled || length == 0)
            continue;
        if (!begun)
            fprintf(out, "<path %s d=\"", style);
        begun = true;
        put_pixel(out, 'M', a);
        put_pixel(out, ' ', b);
        if (width > 0) {
            const wf_pixel outward = {(b.y - a.y) * width / length, (a.x - b.x) * width / length};
            put_pixel(out, ' ', (wf_pixel){b.x + outward.x, b.y + outward.y});
            put_pixel(out, ' ', (wf_pixel){a.x + outward.x, a.y + outward.y});
        }
    }
    if (begun)
        fputs("\"/>\n", out);
}

/* An upper storey casts a shadow. */
static void draw_piece(FILE *out, const wf_panel *panel, const wf_storeys *storeys, const wf_piece *piece)
{
    const ink fill = choose_fill(out, panel, storeys, piece);
    for (int layer = 1; piece->raised && layer <= 2; layer++)
        draw_walls(out, piece, SHADOW_WIDTH * layer / 2.0, "stroke=\"none\" opacity=\"0.25\"");
    fprintf(out, "<path fill=\"%s\" ", fill.text);
    if (piece->raised)
        fputs("class=\"raised\" ", out);
    if (is_small(piece))
        fprintf(out, "stroke=\"%s\" stroke-opacity=\"1\" ", fill.text);
    fputs("d=\"", out);
    for (size_t i = 0; i < piece->count; i++)
        put_pixel(out, i ? ' ' : 'M', piece->corners[i].at);
    fputs("z\"/>\n", out);
    if (piece->raised)
        draw_walls(out, piece, 0, "stroke-width=\"1.4\" stroke-opacity=\"1\"");
    else if (!is_small(piece))
        draw_walls(out, piece, 0, "stroke-opacity=\"1\"");
}

void wf_relief_draw_floor(FILE *out, const wf_panel *panel, const wf_storeys *storeys)
{
    fputs("<g class=\"mesh\" fill=\"" WF_INK_BLOCKED "\" stroke=\"" WF_INK_BLOCKED
          "\" stroke-width=\"0.6\" stroke-opacity=\"0.08\">\n",
          out);
    for (size_t i = 0; i < storeys->count; i++)
        draw_piece(out, panel, storeys, &storeys->pieces[i]);
    for (size_t i = 0; i < storeys->count;
         i++) /* hidden walls show through, or a walk among them would make no sense */
        if (storeys->pieces[i].covered)
            draw_walls(out, &storeys->pieces[i], 0,
                       "stroke-width=\"1\" stroke-opacity=\"0.3\" stroke-dasharray=\"2 3\"");
    fputs("</g>\n", out);
}

/* Returns whether the pen went down. With no `out`, it only looks. */
static bool trace_stretches(FILE *out, const wf_panel *panel, const wf_storeys *storeys, const json_t *points,
                            bool hidden)
{
    bool down = false, ever = false;
    for (size_t i = 1; i < json_array_size(points); i++) {
        const wf_corner a = wf_corner_read(panel, json_array_get(points, i - 1));
        const wf_corner b = wf_corner_read(panel, json_array_get(points, i));
        const int steps = (int)ceil(fmin(hypot(b.at.x - a.at.x, b.at.y - a.at.y) / WALK_STEP, panel->width));
        for (int step = 0; step < steps; step++) {
            const bool wanted = wf_storeys_hide(storeys, wf_corner_between(a, b, (step + 0.5) / steps)) == hidden;
            if (wanted != down && out)
                put_pixel(out, wanted ? 'M' : ' ', wf_corner_between(a, b, (double)step / steps).at);
            down = wanted;
            ever |= down;
        }
        if (down && out)
            put_pixel(out, ' ', b.at);
    }
    return ever;
}

bool wf_relief_draw_walk(FILE *out, const wf_panel *panel, const wf_storeys *storeys, const json_t *points, bool hidden)
{
    if (!trace_stretches(NULL, panel, storeys, points, hidden))
        return false;
    if (!hidden) {
        fputs("<path " WF_STYLE_HALO " d=\"", out);
        trace_stretches(out, panel, storeys, points, hidden);
        fputs("\"/>\n", out);
    }
    fprintf(out, "<path %s d=\"", hidden ? "class=\"under\" " WF_STYLE_UNDER : "class=\"walk\" " WF_STYLE_WALK);
    trace_stretches(out, panel, storeys, points, hidden);
    fputs("\"/>\n", out);
    return true;
}

static wf_words say_height(const wf_storeys *storeys, const char *before, double height)
{
    const double rise = storeys->highest - storeys->lowest;
    wf_words words;
    (void)snprintf(words.text, sizeof words.text, "%s%.32s", before,
                   wf_say_number(height, rise < 1     ? 3
                                         : rise < 100 ? 1
                                                      : 0)
                       .text);
    return words;
}

double wf_relief_key_width(const wf_panel *panel, const wf_storeys *storeys)
{
    if (is_level(panel, storeys))
        return 0;
    return wf_pen_measure(&KEY_LETTERING, say_height(storeys, "height ", storeys->lowest).text) + KEY_BAR +
           wf_pen_measure(&KEY_LETTERING, say_height(storeys, "", storeys->highest).text) + 20;
}

void wf_relief_draw_key(FILE *out, const wf_panel *panel, const wf_storeys *storeys, wf_pixel at)
{
    if (is_level(panel, storeys))
        return;
    const wf_words lowest = say_height(storeys, "height ", storeys->lowest);
    const double left = at.x + wf_pen_measure(&KEY_LETTERING, lowest.text) + 10;
    const ink fill =
        define_gradient(out, panel, storeys, storeys->count, (wf_corner){{left, 0}, storeys->lowest, false},
                        (wf_corner){{left + KEY_BAR, 0}, storeys->highest, false});
    wf_pen_write(out, &KEY_LETTERING, (wf_pixel){at.x + 6, at.y + 3.5}, INFINITY, lowest.text);
    fprintf(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%d\" height=\"8\" fill=\"%s\"/>\n", left, at.y - 4, KEY_BAR,
            fill.text);
    wf_pen_write(out, &KEY_LETTERING, (wf_pixel){left + KEY_BAR + 4, at.y + 3.5}, INFINITY,
                 say_height(storeys, "", storeys->highest).text);
}
