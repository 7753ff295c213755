/* The bytes of a connection, before any request is decoded. An input is a byte of settings, and then those bytes. */
#include "service/net/intake.h"
#include "service/ops/heft.h"
#include "tools/fuzz/fuzz.h"

/* The settings' other bits give the size of the pieces in which the bytes arrive. */
enum { IS_IPC = 1, IS_SHORT_OF_MEMORY = 2, PIECE_SHIFT = 2 };

static void add_framed(wf_bytes *stream, bool ipc, size_t proxies, size_t padding)
{
    static const char request[] = "\x81\xA2op\xA6matrix";
    const uint64_t length = 4 * (proxies + 1) + strlen(request) + padding;
    wf_fuzz_add_little(stream, WF_IPC_MARK, ipc);
    for (int shift = 56; shift >= 0; shift -= 8)
        wf_fuzz_add_little(stream, length >> shift, 1);
    for (size_t i = 0; i <= proxies; i++)
        wf_fuzz_add_little(stream, i < proxies ? 1 : 0x80, 4);
    wf_fuzz_add_text(stream, request);
    for (size_t i = 0; i < padding; i++)
        wf_fuzz_add_little(stream, 0, 1);
}

static void sow_streams(wf_fuzz_inputs *seeds)
{
    static const size_t paddings[] = {0, 5000, 70000};
    for (size_t i = 0; i < 4 * WF_COUNT_OF(paddings); i++) {
        wf_bytes seed = {0};
        wf_fuzz_add_little(&seed, i % 4 | (5 * i) << PIECE_SHIFT, 1);
        wf_fuzz_add(&seed, "\0SP\0\0\x30\0\0", WF_GREETING_BYTES);
        add_framed(&seed, i & IS_IPC, 0, 0);
        add_framed(&seed, i & IS_IPC, i, paddings[i / 4]);
        add_framed(&seed, i & IS_IPC, 0, 0);
        wf_fuzz_sow(seeds, seed);
    }
}

static void note_letters(wf_inbox *inbox, wf_letter *chain, wf_bytes *notes)
{
    for (wf_letter *letter; (letter = chain); free(letter)) {
        chain = letter->newer;
        WF_FUZZ_EXPECT(letter->id_size + letter->size <= letter->room);
        wf_fuzz_add(notes, letter->data, letter->id_size + letter->size);
        wf_fuzz_add_little(notes, wf_looks_lengthy(letter->data + letter->id_size, letter->size), 1);
        inbox->held_bytes -= letter->room;
    }
}

/* Whether the stream is sound, and ends between messages. All the memory that was claimed must come back. */
static bool take_in(const uint8_t *input, size_t size, size_t piece, wf_bytes *notes)
{
    wf_inbox inbox;
    wf_inbox_begin(&inbox, &(wf_server_bounds){.held_bytes = input[0] & IS_SHORT_OF_MEMORY ? 100 : 1 << 20}, false);
    wf_intake intake = {.inbox = &inbox, .ipc = input[0] & IS_IPC};
    bool sound = true;
    for (size_t at = 1, count; sound && at < size; at += count) {
        uint8_t *room = wf_intake_room(&intake, &count);
        count = count < piece ? count : piece;
        count = count < size - at ? count : size - at;
        memcpy(room, input + at, count);
        wf_letter *chain;
        sound = wf_intake_advance(&intake, count, &chain);
        note_letters(&inbox, chain, notes);
    }
    sound = sound && wf_intake_is_at_rest(&intake);
    wf_intake_end(&intake);
    WF_FUZZ_EXPECT(inbox.held_bytes == 0);
    wf_inbox_end(&inbox);
    return sound;
}

/* How the bytes are cut up must change nothing. */
static bool try_stream(const uint8_t *input, size_t size)
{
    wf_bytes whole = {0}, cut = {0};
    const size_t step = input[0] >> PIECE_SHIFT;
    const bool sound = take_in(input, size, size, &whole);
    WF_FUZZ_EXPECT(take_in(input, size, 1 + step * step, &cut) == sound && cut.count == whole.count);
    WF_FUZZ_EXPECT(!cut.count || memcmp(cut.items, whole.items, cut.count) == 0);
    wf_array_free(&whole);
    wf_array_free(&cut);
    return sound;
}

const wf_fuzz_target wf_fuzz_framing = {"framing", sow_streams, try_stream, 2000, true};
