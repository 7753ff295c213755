/* Bytes become the same letters however they are cut up, and bad ones cost no memory. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "service/net/intake.h"
#include "service/ops/heft.h"
#include "tests/support/dice.h"
#include "tests/support/rounds.h"

typedef struct line {
    wf_inbox inbox;
    wf_intake intake;
    wf_bytes bytes;
    WF_ARRAY(wf_letter *) letters;
} line;

static void open_line(line *self, bool ipc, size_t memory)
{
    *self = (line){.intake = {.inbox = &self->inbox, .ipc = ipc}};
    wf_inbox_begin(&self->inbox, &(wf_server_bounds){.held_bytes = memory}, false);
    assert_true(wf_bytes_append(&self->bytes, "\0SP\0\0\x30\0\0", WF_GREETING_BYTES));
}

static void close_line(line *self)
{
    for (size_t i = 0; i < self->letters.count; i++) {
        self->inbox.held_bytes -= self->letters.items[i]->room;
        free(self->letters.items[i]);
    }
    wf_intake_end(&self->intake);
    assert_int_equal(self->inbox.held_bytes, 0);
    wf_array_free(&self->letters);
    wf_array_free(&self->bytes);
    wf_inbox_end(&self->inbox);
}

static void add_byte(line *self, uint64_t byte)
{
    assert_true(wf_array_push(&self->bytes, (uint8_t)byte));
}

static void add_head(line *self, uint64_t length)
{
    if (self->intake.ipc)
        add_byte(self, WF_IPC_MARK);
    for (int shift = 56; shift >= 0; shift -= 8)
        add_byte(self, length >> shift);
}

/* Gives where its ids begin. */
static size_t add_message(line *self, size_t ids, size_t size)
{
    add_head(self, 4 * ids + size);
    const size_t start = self->bytes.count;
    for (size_t i = 0; i < 4 * ids + size; i++)
        add_byte(self, i < 4 * ids ? i | (i == 4 * (ids - 1) ? 0x80 : 0) : (start + i) % 251);
    return start;
}

static bool feed(line *self, wf_dice *dice)
{
    bool sound = true;
    for (size_t at = 0, count; sound && at < self->bytes.count; at += count) {
        uint8_t *room = wf_intake_room(&self->intake, &count);
        const size_t piece = (size_t)wf_roll(dice, 1, 1 << wf_roll(dice, 0, 18)), left = self->bytes.count - at;
        count = piece < count ? piece : count;
        count = left < count ? left : count;
        memcpy(room, self->bytes.items + at, count);
        wf_letter *chain;
        sound = wf_intake_advance(&self->intake, count, &chain);
        for (; chain; chain = chain->newer)
            assert_true(wf_array_push(&self->letters, chain));
    }
    return sound;
}

static void any_cutting_gives_the_same_letters(void **state)
{
    (void)state;
    enum { MESSAGES = 12 };
    size_t refused = 0;
    for (uint64_t seed = 0; seed < (uint64_t)wf_rounds(60); seed++) {
        wf_dice dice = {seed, 0};
        line self;
        const bool short_of_memory = seed % 3 == 0;
        open_line(&self, seed % 2, short_of_memory ? 100000 : SIZE_MAX);
        size_t starts[MESSAGES], ids[MESSAGES], sizes[MESSAGES];
        for (size_t i = 0; i < MESSAGES; i++) {
            ids[i] = (size_t)wf_roll(&dice, 1, 16);
            sizes[i] = (size_t)wf_roll(&dice, 0, 1 << wf_roll(&dice, 0, 19));
            starts[i] = add_message(&self, ids[i], sizes[i]);
        }
        assert_true(feed(&self, &dice) && wf_intake_is_at_rest(&self.intake));
        assert_int_equal(self.letters.count, MESSAGES);
        for (size_t i = 0; i < MESSAGES; i++) {
            const wf_letter *letter = self.letters.items[i];
            assert_true(!letter->refusal || (short_of_memory && sizes[i] > 4000));
            refused += letter->refusal == WF_REFUSAL_MEMORY;
            assert_int_equal(letter->id_size, 4 * ids[i]);
            assert_int_equal(letter->size, letter->refusal ? 0 : sizes[i]);
            assert_memory_equal(letter->data, self.bytes.items + starts[i], letter->id_size + letter->size);
        }
        close_line(&self);
    }
    assert_true(refused > 0);
}

static void a_claim_takes_little_memory(void **state)
{
    (void)state;
    line self;
    open_line(&self, false, SIZE_MAX);
    add_head(&self, WF_MAX_RECEIVED_BYTES);
    add_byte(&self, 0x80);
    assert_true(feed(&self, &(wf_dice){0}));
    assert_false(wf_intake_is_at_rest(&self.intake));
    assert_in_range(self.inbox.held_bytes, 1, 65536);
    close_line(&self);
}

static void bad_framing_ends_the_connection(void **state)
{
    (void)state;
    static const uint64_t lengths[] = {0, 3, WF_MAX_RECEIVED_BYTES + 65, UINT64_MAX};
    for (size_t flaw = 0; flaw < 4 + WF_COUNT_OF(lengths); flaw++) {
        line self;
        open_line(&self, true, SIZE_MAX);
        const size_t start = add_message(&self, flaw == 0 ? 17 : 1, 3);
        const size_t spoiled[] = {start, 5, WF_GREETING_BYTES, start}; /* none; the protocol; the mark; the id */
        if (flaw < 4)
            self.bytes.items[spoiled[flaw]] = 0;
        else
            add_head(&self, lengths[flaw - 4]);
        assert_false(feed(&self, &(wf_dice){flaw, 0}));
        assert_int_equal(self.letters.count, flaw >= 4);
        close_line(&self);
    }
}

#define LOOKS_LENGTHY(text) wf_looks_lengthy((const uint8_t *)(text), sizeof(text) - 1)

static void long_work_is_known_by_its_operations(void **state)
{
    (void)state;
    assert_false(LOOKS_LENGTHY(""));
    assert_false(LOOKS_LENGTHY("\x81\xA2op"));
    assert_false(LOOKS_LENGTHY("\x81\xA2op\xA6matri"));
    assert_false(LOOKS_LENGTHY("\x82\xA2op\xA5route\xA2to\xA6matrix"));
    assert_true(LOOKS_LENGTHY("\x82\xA2to\x90\xA2op\xA6matrix"));
    wf_bytes batch = {0};
    for (size_t requests = 0; requests < 20; requests++) {
        assert_true(wf_bytes_append(&batch, "\x81\xA2op\xA4info", 9));
        assert_int_equal(wf_looks_lengthy(batch.items, batch.count), requests > 16);
    }
    wf_array_free(&batch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_cutting_gives_the_same_letters),
        cmocka_unit_test(a_claim_takes_little_memory),
        cmocka_unit_test(bad_framing_ends_the_connection),
        cmocka_unit_test(long_work_is_known_by_its_operations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
