#include "tests/support/plain_grid.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void paint_blocks(wf_plain_grid *grid, wf_dice *dice, int count, int largest, bool round)
{
    for (; count > 0; count--) {
        int cx = wf_roll(dice, 0, grid->width - 1), cy = wf_roll(dice, 0, grid->height - 1);
        int rx = wf_roll(dice, 0, largest), ry = round ? rx : wf_roll(dice, 0, largest / (rx + 1));
        for (int y = 0; y < grid->height; y++)
            for (int x = 0; x < grid->width; x++)
                if (round       ? (x - cx) * (x - cx) + (y - cy) * (y - cy) <= rx * rx
                    : count % 2 ? abs(x - cx) <= rx && abs(y - cy) <= ry
                                : abs(x - cx) <= ry && abs(y - cy) <= rx)
                    grid->cells[y * grid->width + x] = 0;
    }
}

static void add_thin_walls(wf_plain_grid *grid, wf_dice *dice)
{
    const int cells = grid->width * grid->height;
    for (int count = wf_roll(dice, 0, cells / 20 + 1); count > 0; count--) {
        const bool upright = wf_chance(dice, 50);
        int cell = wf_roll(dice, 0, cells - 1);
        for (int length = wf_roll(dice, 1, 9); length > 0 && cell < cells; length--, cell += upright ? grid->width : 1)
            grid->cells[cell] |= upright ? WF_PLAIN_WALL_X : WF_PLAIN_WALL_Y;
    }
}

wf_plain_grid wf_plain_grid_random(wf_dice *dice, int longest_side)
{
    static const double diagonals[] = {1, 1.1, 1.5, 1.9876, 2, 0};
    wf_plain_grid grid = {.diagonal = sqrt(2)};
    grid.width = wf_roll(dice, 1, longest_side);
    grid.height = wf_roll(dice, 1, longest_side);
    const int cells = grid.width * grid.height, style = wf_roll(dice, 0, 4);
    const int noise = style == 0 ? wf_roll(dice, 1, 45) : style == 1 ? 1 : 0;
    grid.cells = wf_allocate(uint8_t, cells);
    for (int cell = 0; cell < cells; cell++)
        grid.cells[cell] = !wf_chance(dice, noise);
    if (style == 2 || style == 3)
        paint_blocks(&grid, dice, wf_roll(dice, 1, 30), longest_side / (style == 2 ? 3 : 9), style == 3);
    grid.cells[wf_roll(dice, 0, cells - 1)] = WF_PLAIN_FLOOR;
    if (wf_chance(dice, 35))
        add_thin_walls(&grid, dice);
    if (wf_chance(dice, 35))
        grid.diagonal = diagonals[wf_roll(dice, 0, WF_COUNT_OF(diagonals) - 1)];
    if (wf_chance(dice, 35)) {
        grid.origin_x = wf_roll(dice, -500, 500);
        grid.origin_y = wf_roll(dice, -500, 500);
    }
    return grid;
}

static void paint_patches(wf_plain_grid *grid, wf_dice *dice, int shift)
{
    for (int count = wf_roll(dice, 1, 8); count > 0; count--) {
        const int cx = wf_roll(dice, 0, grid->width - 1), cy = wf_roll(dice, 0, grid->height - 1);
        const int rx = wf_roll(dice, 0, grid->width / 2), ry = wf_roll(dice, 0, grid->height / 2);
        const int value = wf_roll(dice, 1, 3);
        for (int cell = 0; cell < grid->width * grid->height; cell++)
            if (abs(cell % grid->width - cx) <= rx && abs(cell / grid->width - cy) <= ry)
                grid->cells[cell] = (uint8_t)((grid->cells[cell] & ~(3 << shift)) | value << shift);
    }
}

void wf_plain_grid_vary(wf_plain_grid *grid, wf_dice *dice, const double *weights)
{
    grid->weights = wf_chance(dice, 70) ? weights : NULL;
    grid->has_heights = wf_chance(dice, 40);
    grid->step_up = wf_roll(dice, 0, 2);
    grid->step_down = wf_roll(dice, 1, 3);
    if (grid->weights)
        paint_patches(grid, dice, WF_PLAIN_TERRAIN_SHIFT);
    if (grid->has_heights)
        paint_patches(grid, dice, WF_PLAIN_HEIGHT_SHIFT);
}

static int height_of(const wf_plain_grid *grid, int cell)
{
    return grid->cells[cell] >> WF_PLAIN_HEIGHT_SHIFT & 3;
}

double wf_plain_weight(const wf_plain_grid *grid, int cell)
{
    return grid->weights ? grid->weights[grid->cells[cell] >> WF_PLAIN_TERRAIN_SHIFT & 3] : 1;
}

wf_ground *wf_plain_grid_ground(const wf_plain_grid *grid)
{
    uint8_t *terrain = wf_allocate(uint8_t, grid->width * grid->height);
    uint16_t *heights = wf_allocate(uint16_t, grid->width * grid->height);
    wf_reweight terrains[WF_PLAIN_TERRAINS];
    for (int cell = 0; cell < grid->width * grid->height; cell++) {
        terrain[cell] = grid->cells[cell] >> WF_PLAIN_TERRAIN_SHIFT & 3;
        heights[cell] = (uint16_t)height_of(grid, cell);
    }
    for (uint32_t i = 0; i < WF_PLAIN_TERRAINS; i++)
        terrains[i] = (wf_reweight){i, grid->weights ? grid->weights[i] : 1};
    wf_ground *ground =
        wf_plain_grid_ground_with(grid, (wf_grid_def){.terrain = grid->weights ? terrain : NULL,
                                                      .terrains = terrains,
                                                      .terrain_count = grid->weights ? WF_PLAIN_TERRAINS : 0,
                                                      .heights = grid->has_heights ? heights : NULL,
                                                      .height_scale = 0.125,
                                                      .step_up = grid->step_up / 8.0,
                                                      .step_down = grid->step_down / 8.0});
    free(terrain);
    free(heights);
    return ground;
}

wf_ground *wf_plain_grid_ground_with(const wf_plain_grid *grid, wf_grid_def def)
{
    const size_t stride = wf_bitmap_stride((uint32_t)grid->width), size = stride * (size_t)grid->height;
    uint8_t *bits = wf_allocate(uint8_t, 3 * size);
    for (size_t plane = 0; plane < 3; plane++)
        for (int y = 0; y < grid->height; y++)
            for (int x = 0; x < grid->width; x++)
                bits[plane * size + (size_t)y * stride + (size_t)x / 8] |=
                    (uint8_t)((grid->cells[y * grid->width + x] >> plane & 1) << x % 8);
    def.width = (uint32_t)grid->width;
    def.height = (uint32_t)grid->height;
    def.floor = bits;
    def.walls_x = bits + size;
    def.walls_y = bits + 2 * size;
    def.origin_x = grid->origin_x;
    def.origin_y = grid->origin_y;
    def.diagonal = grid->diagonal;
    def.four_way = grid->diagonal == 0;
    wf_ground *ground = NULL;
    assert_int_equal(wf_grid_create(&def, &ground), WF_OK);
    free(bits);
    return ground;
}

int wf_plain_random_floor(const wf_plain_grid *grid, wf_dice *dice)
{
    int cell = wf_roll(dice, 0, grid->width * grid->height - 1);
    while (!(grid->cells[cell] & WF_PLAIN_FLOOR))
        cell = (cell + 1) % (grid->width * grid->height);
    return cell;
}

wf_point wf_plain_centre(const wf_plain_grid *grid, int cell)
{
    const int x = cell % grid->width, y = cell / grid->width;
    return (wf_point){grid->origin_x + x, grid->origin_y + y, height_of(grid, cell) / 8.0};
}

static bool is_floor(const wf_plain_grid *grid, int x, int y)
{
    return x >= 0 && y >= 0 && x < grid->width && y < grid->height && grid->cells[y * grid->width + x] & WF_PLAIN_FLOOR;
}

int wf_plain_cell(const wf_plain_grid *grid, wf_point centre)
{
    const int x = (int)centre.x - grid->origin_x, y = (int)centre.y - grid->origin_y;
    assert_true(centre.x == floor(centre.x) && centre.y == floor(centre.y) && is_floor(grid, x, y));
    assert_true(centre.z == height_of(grid, y * grid->width + x) / 8.0);
    return y * grid->width + x;
}

static inline bool side_is_open(const wf_plain_grid *grid, int x, int y, int dx, int dy)
{
    if (!is_floor(grid, x, y) || !is_floor(grid, x + dx, y + dy))
        return false;
    const int cell = y * grid->width + x;
    const int rise = grid->has_heights ? height_of(grid, cell + dy * grid->width + dx) - height_of(grid, cell) : 0;
    return rise <= grid->step_up && -rise <= grid->step_down &&
           !(grid->cells[(y - (dy < 0)) * grid->width + x - (dx < 0)] & (dx ? WF_PLAIN_WALL_X : WF_PLAIN_WALL_Y));
}

double wf_plain_step(const wf_plain_grid *grid, int cell, int dx, int dy)
{
    const int x = cell % grid->width, y = cell / grid->width;
    if (!dx || !dy)
        return (dx || dy) && side_is_open(grid, x, y, dx, dy);
    return grid->diagonal * (side_is_open(grid, x, y, dx, 0) && side_is_open(grid, x + dx, y, 0, dy) &&
                             side_is_open(grid, x, y, 0, dy) && side_is_open(grid, x, y + dy, dx, 0));
}

static double step_effort(const wf_plain_grid *grid, int cell, int dx, int dy)
{
    const double length = wf_plain_step(grid, cell, dx, dy);
    return length > 0 ? length * (wf_plain_weight(grid, cell) + wf_plain_weight(grid, cell + dy * grid->width + dx)) / 2
                      : 0;
}

double wf_plain_walk_effort(const wf_plain_grid *grid, const wf_point *points, size_t count)
{
    double effort = 0;
    for (size_t i = 1; i < count; i++) {
        const wf_point a = points[i - 1], b = points[i];
        const int dx = (b.x > a.x) - (b.x < a.x), dy = (b.y > a.y) - (b.y < a.y), last = wf_plain_cell(grid, b);
        for (int cell = wf_plain_cell(grid, a); cell != last; cell += dy * grid->width + dx)
            effort += step_effort(grid, cell, dx, dy);
    }
    return effort;
}

/* Between two boxes, each given as its low x and y and then its high ones. */
static double gap_between(const double *a, const double *b)
{
    const double x = fmax(0, fmax(a[0] - b[2], b[0] - a[2])), y = fmax(0, fmax(a[1] - b[3], b[1] - a[3]));
    return sqrt(x * x + y * y);
}

static bool is_walled(const wf_plain_grid *grid, int x, int y, int dx, int dy)
{
    return !side_is_open(grid, x, y, dx, dy) && !side_is_open(grid, x + dx, y + dy, -dx, -dy);
}

bool wf_plain_has_room(const wf_plain_grid *grid, int cell, int dx, int dy, double radius)
{
    const int x0 = cell % grid->width, y0 = cell / grid->width, reach = (int)radius + 1;
    const double swept[4] = {x0, y0, x0 + dx, y0 + dy};
    for (int y = y0 - reach; y <= y0 + dy + reach && radius > 0.5; y++)
        for (int x = x0 - reach; x <= x0 + dx + reach; x++) {
            const bool blocked = !is_floor(grid, x, y);
            if ((blocked && gap_between(swept, (double[]){x - 0.5, y - 0.5, x + 0.5, y + 0.5}) < radius) ||
                (is_walled(grid, x, y, 1, 0) &&
                 gap_between(swept, (double[]){x + 0.5, y - 0.5, x + 0.5, y + 0.5}) < radius) ||
                (is_walled(grid, x, y, 0, 1) &&
                 gap_between(swept, (double[]){x - 0.5, y + 0.5, x + 0.5, y + 0.5}) < radius))
                return false;
        }
    return true;
}

double wf_plain_replay(const wf_plain_grid *grid, const wf_point *points, size_t count, wf_path_shape shape)
{
    double length = 0;
    int cell = wf_plain_cell(grid, points[0]), heading = 0;
    for (size_t i = 1; i < count; i++) {
        const int dx = (int)(points[i].x - points[i - 1].x), dy = (int)(points[i].y - points[i - 1].y);
        const int steps = abs(dx) > abs(dy) ? abs(dx) : abs(dy), sx = (dx > 0) - (dx < 0), sy = (dy > 0) - (dy < 0);
        assert_true(steps > 0 && sx * steps == dx && sy * steps == dy);
        assert_true(shape == WF_PATH_CELLS ? steps == 1 : 3 * sx + sy != heading);
        heading = 3 * sx + sy;
        for (int step = 0; step < steps; step++, cell += sy * grid->width + sx) {
            assert_true(wf_plain_step(grid, cell, sx, sy) > 0);
            length += wf_plain_step(grid, cell, sx, sy);
        }
        assert_int_equal(cell, wf_plain_cell(grid, points[i]));
    }
    return length;
}

typedef struct wf_plain_entry {
    double cost;
    int node;
} entry;

wf_plain_search wf_plain_search_begin(size_t node_count)
{
    wf_plain_search search = {.costs = wf_allocate(double, node_count)};
    for (size_t node = 0; node < node_count; node++)
        search.costs[node] = INFINITY;
    return search;
}

void wf_plain_search_offer(wf_plain_search *search, int node, double cost)
{
    if (cost >= search->costs[node])
        return;
    search->costs[node] = cost;
    if (!wf_array_reserve(&search->heap, search->heap.count + 1))
        abort();
    size_t at = search->heap.count++;
    for (; at > 0 && cost < search->heap.items[(at - 1) / 2].cost; at = (at - 1) / 2)
        search->heap.items[at] = search->heap.items[(at - 1) / 2];
    search->heap.items[at] = (entry){cost, node};
}

int wf_plain_search_pop(wf_plain_search *search)
{
    while (search->heap.count > 0) {
        entry *heap = search->heap.items;
        const entry top = heap[0], last = heap[--search->heap.count];
        size_t at = 0;
        for (size_t child; (child = 2 * at + 1) < search->heap.count; at = child) {
            child += child + 1 < search->heap.count && heap[child + 1].cost < heap[child].cost;
            if (heap[child].cost >= last.cost)
                break;
            heap[at] = heap[child];
        }
        heap[at] = last;
        if (top.cost == search->costs[top.node])
            return top.node;
    }
    return -1;
}

void wf_plain_search_free(wf_plain_search *search)
{
    free(search->costs);
    wf_array_free(&search->heap);
}

wf_spot wf_plain_spot(const wf_plain_grid *grid, const wf_ground *ground, int cell)
{
    wf_spot spot;
    assert_true(ground->kind->locate(ground, wf_plain_centre(grid, cell), 0, &spot));
    return spot;
}

wf_plain_search wf_plain_flood(const wf_plain_grid *grid, int start)
{
    wf_plain_search search = wf_plain_search_begin((size_t)grid->width * (size_t)grid->height);
    wf_plain_search_offer(&search, start, 0);
    for (int cell; (cell = wf_plain_search_pop(&search)) >= 0;)
        for (int way = 0; way < 9; way++) {
            const int dx = way % 3 - 1, dy = way / 3 - 1, next = cell + dy * grid->width + dx;
            if (next < 0 || next >= grid->width * grid->height || search.costs[next] <= search.costs[cell])
                continue;
            const double effort = step_effort(grid, cell, dx, dy);
            if (effort > 0)
                wf_plain_search_offer(&search, next, search.costs[cell] + effort);
        }
    return search;
}

void wf_plain_random_shapes(const wf_plain_grid *grid, wf_dice *dice, wf_barrier *shapes, size_t count)
{
    for (wf_barrier *shape = shapes; shape < shapes + count; shape++) {
        const int largest = wf_chance(dice, 15) ? 2 * grid->width : 8, style = wf_roll(dice, 0, 19);
        wf_point low = {grid->origin_x + wf_roll(dice, -6, 2 * grid->width + 2) / 2.0, 0, -INFINITY};
        low.y = grid->origin_y + wf_roll(dice, -6, 2 * grid->height + 2) / 2.0;
        *shape = (wf_barrier){low, {low.x, low.y, INFINITY}, 0, NULL, 0};
        if (style < 8)
            shape->reach = wf_roll(dice, 0, 2 * largest) / 4.0;
        if (style >= 6) {
            shape->max.x += wf_roll(dice, 0, style % 2 ? largest : 2) / 2.0;
            shape->max.y += wf_roll(dice, 0, style % 3 ? largest : 2) / 2.0;
        }
        double *const bounds[] = {&shape->min.x, &shape->max.x, &shape->min.y, &shape->max.y};
        for (int i = 0; i < 4 && style >= 17; i++)
            if (wf_chance(dice, 45))
                *bounds[i] = i % 2 ? INFINITY : -INFINITY;
        if (wf_chance(dice, 5))
            shape->min.z = 1;
    }
}

wf_plain_grid wf_plain_grid_without(const wf_plain_grid *grid, const wf_barrier *barriers, size_t count)
{
    wf_plain_grid rest = *grid;
    rest.cells = wf_allocate(uint8_t, grid->width * grid->height);
    for (int cell = 0; cell < grid->width * grid->height; cell++) {
        rest.cells[cell] = grid->cells[cell];
        for (size_t i = 0; i < count; i++)
            if (wf_barrier_holds(&barriers[i], wf_plain_centre(grid, cell)))
                rest.cells[cell] = 0;
    }
    return rest;
}
