#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "grid/bitmaps.h"

static void drops_and_thin_walls_come_back_as_walls(void **state)
{
    (void)state;
    const uint16_t heights[] = {0, 0, 9, 0, 0, 0, 0, 0, 0, 0};
    const wf_grid_def def = {.width = 5,
                             .height = 2,
                             .floor = (const uint8_t[]){0x1F, 0x0F},
                             .walls_x = (const uint8_t[]){0, 0x01},
                             .heights = heights,
                             .height_scale = 1,
                             .step_up = 1,
                             .step_down = INFINITY};
    wf_ground *ground;
    uint8_t floor[2] = {0}, walls_x[2] = {0}, walls_y[2] = {0};
    assert_int_equal(wf_grid_create(&def, &ground), WF_OK);
    assert_int_equal(wf_grid_get_bitmaps(ground, &(wf_walker){0}, floor, walls_x, walls_y), WF_OK);
    assert_memory_equal(floor, def.floor, 2);
    assert_memory_equal(walls_x, "\x06\x01", 2);
    assert_memory_equal(walls_y, "\x04", 2);
    wf_ground_destroy(ground);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(drops_and_thin_walls_come_back_as_walls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
