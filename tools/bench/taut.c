#include "tools/bench/taut.h"

#include <math.h>

#include "core/heap.h"

enum { KEYS_A_CELL = 1 << 16 };

/* Pixel (x, y) is the square from (x, y) to (x + 1, y + 1). A corner is numbered as the pixel that it begins. */
typedef struct site {
    int run_first, run_end; /* the row's floor that holds this pixel, or else is the next */
    int next_corner;        /* the first x from here on; the width if there is none */
    uint32_t round;
    bool settled;
    double length;
} site;

struct wf_taut {
    const wf_landscape *map;
    site *sites;
    wf_heap heap;
    uint32_t round;
    bool failed;
    double x, y, length; /* of the point being looked from */
    double goal_x, goal_y, best;
};

static bool is_wall(const wf_landscape *map, int x, int y)
{
    return x < 0 || y < 0 || map->pixels[y * map->width + x] == WF_PIXEL_WALL;
}

static site *site_at(const wf_taut *taut, int x, int y)
{
    return &taut->sites[y * taut->map->width + x];
}

static void survey_row(wf_taut *taut, int y)
{
    const wf_landscape *map = taut->map;
    site next = {.run_first = map->width, .run_end = map->width, .next_corner = map->width};
    for (int x = map->width - 1; x >= 0; x--) {
        if (!is_wall(map, x, y) && x < next.run_first) {
            next.run_end = x + 1;
            for (next.run_first = x; !is_wall(map, next.run_first - 1, y);)
                next.run_first--;
        }
        if (is_wall(map, x, y) + is_wall(map, x - 1, y) + is_wall(map, x, y - 1) + is_wall(map, x - 1, y - 1) == 1)
            next.next_corner = x;
        *site_at(taut, x, y) = next;
    }
}

wf_taut *wf_taut_create(const wf_landscape *map)
{
    wf_taut *taut = wf_allocate(wf_taut, 1);
    site *sites = wf_allocate(site, map->width * map->height);
    if (!taut || !sites) {
        free(taut);
        free(sites);
        return NULL;
    }
    *taut = (wf_taut){.map = map, .sites = sites};
    for (int y = 0; y < map->height; y++)
        survey_row(taut, y);
    return taut;
}

void wf_taut_destroy(wf_taut *taut)
{
    if (!taut)
        return;
    wf_array_free(&taut->heap);
    free(taut->sites);
    free(taut);
}

static double distance(double dx, double dy)
{
    return sqrt(dx * dx + dy * dy);
}

static void offer_corners(wf_taut *taut, int y, double low, double high)
{
    const int width = taut->map->width;
    for (int x = (int)ceil(low - 1e-9); y < taut->map->height && x < width; x++) {
        x = site_at(taut, x, y)->next_corner;
        if (x == width || x > high + 1e-9)
            return;
        site *corner = site_at(taut, x, y);
        const double length = taut->length + distance(x - taut->x, y - taut->y);
        if (corner->round == taut->round && corner->length <= length + 1e-9)
            continue;
        corner->round = taut->round;
        corner->length = length;
        corner->settled = false;
        const double bound = length + distance(taut->goal_x - x, taut->goal_y - y);
        const wf_open entry = {{(wf_cost)(bound * KEYS_A_CELL), 0}, (uint32_t)(y * width + x)};
        taut->failed |= !wf_heap_push(&taut->heap, entry);
    }
}

/* Follows the rays whose x changes by `low` to `high` a row, from where they enter row `y`. */
static void look(wf_taut *taut, int y, int sign, double low, double high) /* NOLINT(misc-no-recursion): once a row */
{
    if (y < 0 || y >= taut->map->height)
        return;
    const double far = (y + (sign > 0) - taut->y) * sign, near = fmax(far - 1, 0);
    const double left = near > 0 ? taut->x + low * near : taut->x, right = near > 0 ? taut->x + high * near : taut->x;
    for (int x = (int)fmax(left - 0.25, 0); x < taut->map->width;) {
        const site *run = site_at(taut, x, y);
        if (run->run_first > right || run->run_first == run->run_end)
            return;
        x = run->run_end;
        const double first = run->run_first - taut->x, end = run->run_end - taut->x;
        double least = near > 0 ? fmax(low, first / near) : low, most = near > 0 ? fmin(high, end / near) : high;
        if (least >= most)
            continue;
        const double dx = taut->goal_x - taut->x, dy = fabs(taut->goal_y - taut->y);
        if (y == (int)taut->goal_y && dx > first && dx < end && (near == 0 || (dx / dy >= least && dx / dy <= most)))
            taut->best = fmin(taut->best, taut->length + distance(dx, dy));
        if (near == 0 && far == 1)
            offer_corners(taut, (int)taut->y, run->run_first, run->run_end);
        least = fmax(least, first / far);
        most = fmin(most, end / far);
        if (least < most) {
            offer_corners(taut, y + (sign > 0), taut->x + least * far, taut->x + most * far);
            look(taut, y + sign, sign, least, most);
        }
    }
}

static void look_from(wf_taut *taut, double x, double y, double length)
{
    taut->x = x;
    taut->y = y;
    taut->length = length;
    look(taut, (int)floor(y), 1, -INFINITY, INFINITY);
    look(taut, (int)ceil(y) - 1, -1, -INFINITY, INFINITY);
}

double wf_taut_length(wf_taut *taut, uint32_t from, uint32_t to)
{
    const div_t start = div((int)from, taut->map->width), goal = div((int)to, taut->map->width);
    taut->round++;
    taut->heap.count = 0;
    taut->goal_x = goal.rem + 0.5;
    taut->goal_y = goal.quot + 0.5;
    taut->best = INFINITY;
    look_from(taut, start.rem + 0.5, start.quot + 0.5, 0);
    while (taut->heap.count > 0 && (double)taut->heap.items[0].key.major < taut->best * KEYS_A_CELL) {
        const div_t at = div((int)wf_heap_pop(&taut->heap).node, taut->map->width);
        site *corner = site_at(taut, at.rem, at.quot);
        if (!corner->settled) {
            corner->settled = true;
            look_from(taut, at.rem, at.quot, corner->length);
        }
    }
    return taut->failed ? NAN : taut->best;
}
