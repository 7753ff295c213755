#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/hash.h"
#include "crowd/fixed.h"

static void check_root(uint64_t square)
{
    const uint64_t root = wf_square_root(square);
    if (root * root > square || square - root * root > 2 * root)
        fail_msg("the root of %llu is not %llu", (unsigned long long)square, (unsigned long long)root);
}

static void roots_are_exact(void **state)
{
    (void)state;
    check_root(UINT64_MAX);
    for (uint64_t i = 0; i < 300000; i++) {
        const uint64_t any = wf_hash_add(1, i) >> i % 64, root = any >> 32;
        check_root(i);
        check_root(any);
        check_root(root * root);
        check_root(root * root - 1);
        check_root(i % 257 << i / 257 % 57);
        check_root((i % 257 << i / 257 % 57) - 1);
    }
}

static void directions_are_the_nearest_there_are(void **state)
{
    (void)state;
    for (uint32_t angle = 0; angle < 2 * WF_TURN; angle++) {
        assert_int_equal(wf_direction(angle).x, lround(WF_ONE * cos(angle * 2 * M_PI / WF_TURN)));
        assert_int_equal(wf_direction(angle).y, lround(WF_ONE * sin(angle * 2 * M_PI / WF_TURN)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(roots_are_exact),
                                       cmocka_unit_test(directions_are_the_nearest_there_are)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
