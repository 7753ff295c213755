#include "data/import/bake/bins.h"

enum { MOST_ENTRIES = 200 * 1000 * 1000 };

/* Both ends are included. */
typedef struct block {
    uint32_t left, right, bottom, top;
} block;

static uint32_t square_of(double offset, double side, uint32_t count)
{
    double square = offset / side;
    return square <= 0 ? 0 : square >= count ? count - 1 : (uint32_t)square;
}

static block block_of(const wf_bins *bins, wf_box box)
{
    return (block){square_of(box.min.x - bins->origin.x, bins->side, bins->columns),
                   square_of(box.max.x - bins->origin.x, bins->side, bins->columns),
                   square_of(box.min.y - bins->origin.y, bins->side, bins->rows),
                   square_of(box.max.y - bins->origin.y, bins->side, bins->rows)};
}

static size_t count_entries(const wf_bins *bins, uint32_t count, wf_box_fn *box_of, const void *context)
{
    size_t entries = 0;
    for (uint32_t item = 0; item < count; item++) {
        block under = block_of(bins, box_of(context, item));
        entries += (size_t)(under.right - under.left + 1) * (under.top - under.bottom + 1);
    }
    return entries;
}

wf_status wf_bins_fill(wf_bins *bins, wf_box bounds, double side, uint32_t count, wf_box_fn *box_of,
                       const void *context)
{
    *bins = (wf_bins){.origin = bounds.min,
                      .side = side,
                      .columns = (uint32_t)((bounds.max.x - bounds.min.x) / side) + 1,
                      .rows = (uint32_t)((bounds.max.y - bounds.min.y) / side) + 1};
    size_t entries = count_entries(bins, count, box_of, context), squares = (size_t)bins->columns * bins->rows;
    if (entries > MOST_ENTRIES)
        return WF_TOO_LARGE;
    bins->first = wf_allocate(uint32_t, squares + 1);
    bins->items = wf_allocate(uint32_t, entries);
    if (!bins->first || !bins->items)
        return WF_NO_MEMORY;
    for (uint32_t item = 0; item < count; item++) {
        block under = block_of(bins, box_of(context, item));
        for (size_t row = under.bottom; row <= under.top; row++)
            for (size_t column = under.left; column <= under.right; column++)
                bins->first[row * bins->columns + column]++;
    }
    for (size_t square = 0; square < squares; square++)
        bins->first[square + 1] += bins->first[square];
    for (uint32_t item = count; item-- > 0;) {
        block under = block_of(bins, box_of(context, item));
        for (size_t row = under.bottom; row <= under.top; row++)
            for (size_t column = under.left; column <= under.right; column++)
                bins->items[--bins->first[row * bins->columns + column]] = item;
    }
    return WF_OK;
}

void wf_bins_free(wf_bins *bins)
{
    free(bins->first);
    free(bins->items);
    *bins = (wf_bins){0};
}

static wf_bin bin_of(const wf_bins *bins, size_t column, size_t row)
{
    const uint32_t *first = &bins->first[row * bins->columns + column];
    return (wf_bin){bins->items + first[0], first[1] - first[0]};
}

wf_bin wf_bins_at(const wf_bins *bins, wf_point at)
{
    block under = block_of(bins, (wf_box){at, at});
    return bin_of(bins, under.left, under.bottom);
}

static int compare_ids(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

bool wf_bins_gather(const wf_bins *bins, wf_box box, wf_ids *found)
{
    block under = block_of(bins, box);
    found->count = 0;
    for (size_t row = under.bottom; row <= under.top; row++)
        for (size_t column = under.left; column <= under.right; column++) {
            wf_bin bin = bin_of(bins, column, row);
            for (uint32_t i = 0; i < bin.count; i++)
                if (!wf_array_push(found, bin.items[i]))
                    return false;
        }
    if (found->count == 0)
        return true;
    qsort(found->items, found->count, sizeof *found->items, compare_ids);
    size_t kept = 1;
    for (size_t i = 1; i < found->count; i++)
        if (found->items[i] != found->items[kept - 1])
            found->items[kept++] = found->items[i];
    found->count = kept;
    return true;
}
