/* Decoding a traveller into a request's scratch memory. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>

#include "service/ops/pack.h"
#include "service/ops/traveller.h"
#include "service/ops/unpack.h"

enum { ATTRIBUTES = 1000 };

/* Returns whether the block was too small. */
static bool decode_with_block(size_t size)
{
    wf_packer packer = {.limit = SIZE_MAX};
    char name[64];
    wf_pack_map(&packer, 1);
    wf_pack_text(&packer, "attrs");
    wf_pack_map(&packer, ATTRIBUTES);
    for (int i = 0; i < ATTRIBUTES; i++) {
        (void)snprintf(name, sizeof name, "%0*d", i % 40, i);
        wf_pack_text(&packer, name);
        wf_pack_integer(&packer, i - 1);
    }
    msgpack_zone *zone = msgpack_zone_new(1024);
    msgpack_object value;
    assert_int_equal(wf_unpack(packer.bytes.items, packer.bytes.count, SIZE_MAX, zone, &value, NULL), WF_OK);
    wf_scratch scratch = {.block = malloc(size), .size = size};
    const wf_traveller *traveller = NULL;
    assert_int_equal(wf_read_traveller(&(wf_field){.value = &value, .scratch = &scratch}, (void *)&traveller), WF_OK);
    assert_int_equal(traveller->attrs.count, ATTRIBUTES);
    for (int i = 0; i < ATTRIBUTES; i++) {
        (void)snprintf(name, sizeof name, "%0*d", i % 40, i);
        assert_string_equal(traveller->attrs.items[i].name, name);
        assert_true(traveller->attrs.items[i].value == i - 1);
    }
    const bool overflowed = scratch.overflow.newest != NULL;
    wf_arena_free(&scratch.overflow);
    free(scratch.block);
    msgpack_zone_free(zone);
    wf_array_free(&packer.bytes);
    return overflowed;
}

static void many_attributes_need_no_allocator(void **state)
{
    (void)state;
    assert_false(decode_with_block(1 << 16));
}

static void what_does_not_fit_the_block_is_still_whole(void **state)
{
    (void)state;
    assert_true(decode_with_block(1 << 8));
    assert_true(decode_with_block(1 << 15));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_attributes_need_no_allocator),
        cmocka_unit_test(what_does_not_fit_the_block_is_still_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
