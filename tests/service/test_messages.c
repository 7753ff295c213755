/* The packer and the scanner, each against msgpack-c. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/hash.h"
#include "service/ops/limits.h"
#include "service/ops/pack.h"
#include "service/ops/unpack.h"

/* Ours, and msgpack-c's to compare it with. */
typedef struct packers {
    wf_packer ours;
    msgpack_sbuffer buffer;
    msgpack_packer reference;
} packers;

static void begin(packers *both)
{
    both->ours = (wf_packer){.limit = SIZE_MAX};
    msgpack_sbuffer_init(&both->buffer);
    msgpack_packer_init(&both->reference, &both->buffer, msgpack_sbuffer_write);
}

static void end_alike(packers *both)
{
    assert_int_equal(both->ours.status, WF_OK);
    assert_int_equal(both->ours.bytes.count, both->buffer.size);
    assert_memory_equal(both->ours.bytes.items, both->buffer.data, both->buffer.size);
    wf_array_free(&both->ours.bytes);
    msgpack_sbuffer_destroy(&both->buffer);
}

static void integers_take_the_fewest_bytes(void **state)
{
    (void)state;
    packers both;
    begin(&both);
    for (int bit = 0; bit < 64; bit++) {
        for (uint64_t step = 0; step < 3; step++) {
            uint64_t near = ((uint64_t)1 << bit) + step - 1;
            wf_pack_integer(&both.ours, (int64_t)near);
            wf_pack_integer(&both.ours, (int64_t)(0 - near));
            msgpack_pack_int64(&both.reference, (int64_t)near);
            msgpack_pack_int64(&both.reference, (int64_t)(0 - near));
        }
    }
    end_alike(&both);
}

static void heads_change_form_at_the_right_sizes(void **state)
{
    (void)state;
    static const size_t sizes[] = {0, 1, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 255, 256, 65535, 65536};
    static const char text[65536] = "0123456789abcdefghijklmnopqrstuvwxyz";
    packers both;
    begin(&both);
    for (size_t i = 0; i < WF_COUNT_OF(sizes); i++) {
        wf_pack_map(&both.ours, sizes[i]);
        wf_pack_list(&both.ours, sizes[i]);
        wf_pack_sized_text(&both.ours, text, sizes[i]);
        msgpack_pack_map(&both.reference, sizes[i]);
        msgpack_pack_array(&both.reference, sizes[i]);
        msgpack_pack_str(&both.reference, sizes[i]);
        msgpack_pack_str_body(&both.reference, text, sizes[i]);
    }
    end_alike(&both);
}

static void pack_plainly(msgpack_packer *reference, const wf_point *point, uint32_t axes)
{
    const double values[] = {point->x, point->y, point->z};
    msgpack_pack_array(reference, axes);
    for (uint32_t axis = 0; axis < axes; axis++) {
        if (axes == 2 && values[axis] == floor(values[axis]) && fabs(values[axis]) <= 0x1p53)
            msgpack_pack_int64(reference, (int64_t)values[axis]);
        else
            msgpack_pack_double(reference, values[axis]);
    }
}

/* The value at a random spot in a list of points whose other coordinates have random sizes. */
static void pack_point_both_ways(packers *both, double value)
{
    wf_point points[5];
    uint64_t dice = wf_hash_number(both->buffer.size, value);
    size_t count = 1 + dice % 5, special = (dice >> 8) % count;
    uint32_t axes = dice >> 16 & 7 ? 2 : 3;
    for (size_t i = 0; i < count; i++) {
        dice = wf_hash_add(dice, i);
        points[i] = (wf_point){(double)(dice % 400), (double)((dice >> 16) % 400), value};
    }
    *(dice >> 63 ? &points[special].x : &points[special].y) = value;
    wf_pack_point(&both->ours, &points[special], axes);
    wf_pack_points(&both->ours, points, count, axes);
    pack_plainly(&both->reference, &points[special], axes);
    msgpack_pack_array(&both->reference, count);
    for (size_t i = 0; i < count; i++)
        pack_plainly(&both->reference, &points[i], axes);
}

static void only_whole_flat_coordinates_become_integers(void **state)
{
    (void)state;
    static const double odd[] = {-0.0, 1e-300, -1e-300, -0.25, 0x1p32, 0x1p52, -0x1p52, 0x1p53, 0x1p54, -1e300, 1e300};
    packers both;
    begin(&both);
    for (size_t i = 0; i < WF_COUNT_OF(odd); i++)
        pack_point_both_ways(&both, odd[i]);
    for (int whole = -33000; whole < 66000; whole++) {
        pack_point_both_ways(&both, whole);
        pack_point_both_ways(&both, whole + 0.5);
        pack_point_both_ways(&both, nextafter(whole, whole % 2 ? INFINITY : -INFINITY));
    }
    end_alike(&both);
}

static void a_packer_stops_past_its_limit_until_rewound(void **state)
{
    (void)state;
    wf_packer packer = {.limit = 18};
    wf_pack_float(&packer, 1);
    wf_pack_float(&packer, 2);
    assert_int_equal(packer.status, WF_OK);
    for (int i = 0; i < 100; i++)
        wf_pack_nil(&packer);
    assert_int_equal(packer.status, WF_TOO_LARGE);
    assert_int_equal(packer.bytes.count, 19);
    wf_pack_rewind(&packer, 9);
    wf_pack_nil(&packer);
    assert_int_equal(packer.status, WF_OK);
    assert_int_equal(packer.bytes.count, 10);
    wf_array_free(&packer.bytes);
}

static wf_status unpack(const uint8_t *bytes, size_t size, size_t most_values)
{
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    msgpack_object value;
    assert_non_null(zone);
    wf_status status = wf_unpack(bytes, size, most_values, zone, &value, NULL);
    msgpack_zone_free(zone);
    return status;
}

static bool msgpack_c_accepts(const uint8_t *bytes, size_t size)
{
    msgpack_unpacked value;
    size_t used = 0;
    msgpack_unpacked_init(&value);
    bool accepted = msgpack_unpack_next(&value, (const char *)bytes, size, &used) == MSGPACK_UNPACK_SUCCESS;
    msgpack_unpacked_destroy(&value);
    return accepted && used == size;
}

/* Every tag, with small counts after it and cut at every length. */
static void the_scan_accepts_just_what_msgpack_c_does(void **state)
{
    (void)state;
    size_t accepted = 0;
    for (unsigned tag = 0; tag < 256; tag++) {
        for (size_t count_at = 1; count_at <= 4; count_at *= 2) {
            uint8_t bytes[40] = {(uint8_t)tag};
            if (count_at == 4 || (tag != 0xDD && tag != 0xDF)) /* msgpack-c would reserve gigabytes */
                bytes[count_at] = (uint8_t)(wf_hash_add(tag, count_at) % 8);
            for (size_t size = 0; size <= sizeof bytes; size++) {
                bool sound = msgpack_c_accepts(bytes, size);
                assert_int_equal(unpack(bytes, size, SIZE_MAX), sound ? WF_OK : WF_BAD_REQUEST);
                accepted += sound;
            }
        }
    }
    assert_true(accepted >= 255);
}

static void counts_are_not_believed(void **state)
{
    (void)state;
    assert_int_equal(unpack((const uint8_t *)"\xDD\xFF\xFF\xFF\xFF", 5, SIZE_MAX), WF_BAD_REQUEST);
    assert_int_equal(unpack((const uint8_t *)"\xDF\x80\0\0\0", 5, SIZE_MAX), WF_BAD_REQUEST);
    assert_int_equal(unpack((const uint8_t *)"\x93\1\2\3", 4, 4), WF_OK);
    assert_int_equal(unpack((const uint8_t *)"\x93\1\2\3", 4, 3), WF_TOO_LARGE);
}

static void nesting_is_limited(void **state)
{
    (void)state;
    uint8_t lists[WF_MAX_NESTING + 2] = {0};
    memset(lists, 0x91, WF_MAX_NESTING + 1);
    assert_int_equal(unpack(lists + 1, sizeof lists - 1, SIZE_MAX), WF_OK);
    assert_int_equal(unpack(lists, sizeof lists, SIZE_MAX), WF_TOO_LARGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_take_the_fewest_bytes),
        cmocka_unit_test(heads_change_form_at_the_right_sizes),
        cmocka_unit_test(only_whole_flat_coordinates_become_integers),
        cmocka_unit_test(a_packer_stops_past_its_limit_until_rewound),
        cmocka_unit_test(the_scan_accepts_just_what_msgpack_c_does),
        cmocka_unit_test(counts_are_not_believed),
        cmocka_unit_test(nesting_is_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
