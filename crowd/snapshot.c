/* A crowd as bytes. They are 32-bit words, the low byte first: a head, the clock, each piece of kept memory, and a
 * checksum. A piece is made of runs: how many zeros, how many words follow, and those words. */
#include "core/hash.h"
#include "crowd/roster.h"
#include "crowd/space.h"

enum { MAGIC = 0x52434657 /* "WFCR" */, WORD = 4 };
enum { AT_RULES = 1, AT_FLOOR = 2, AT_OPTIONS = 4, AT_CLOCK = 6, HEAD_WORDS = 8, CHECKSUM_WORDS = 2 };

/* All but the threads, which change nothing. */
static uint64_t hash_options(const wf_crowd *crowd)
{
    const wf_crowd_def *def = &crowd->def;
    const uint32_t options[] = {def->max_units, def->max_obstacles, (uint32_t)def->max_radius,
                                def->tick_hz,   def->search_steps,  def->reserves};
    uint64_t hash = 0;
    for (size_t i = 0; i < WF_COUNT_OF(options); i++)
        hash = wf_hash_add(hash, options[i]);
    return hash;
}

typedef struct word_writer {
    uint8_t *bytes;
    size_t room, size;
    uint64_t checksum;
} word_writer;

static void write_word(word_writer *writer, uint32_t word)
{
    if (writer->size + WORD <= writer->room) {
        for (size_t i = 0; i < WORD; i++)
            writer->bytes[writer->size + i] = (uint8_t)(word >> 8 * i);
        writer->checksum = wf_hash_add(writer->checksum, word);
    }
    writer->size += WORD;
}

static void write_halves(word_writer *writer, uint64_t whole)
{
    write_word(writer, (uint32_t)whole);
    write_word(writer, (uint32_t)(whole >> 32));
}

static void write_runs(word_writer *writer, const uint32_t *words, size_t count)
{
    for (size_t at = 0; at < count;) {
        const size_t limit = count - at > UINT32_MAX ? at + UINT32_MAX : count;
        size_t first = at;
        while (first < limit && !words[first])
            first++;
        /* A new run costs two words, so it takes three zeros to be worth one. */
        size_t end = first;
        while (end < limit && (end + 3 > limit || words[end] || words[end + 1] || words[end + 2]))
            end++;
        write_word(writer, (uint32_t)(first - at));
        write_word(writer, (uint32_t)(end - first));
        for (at = first; at < end; at++)
            write_word(writer, words[at]);
    }
}

size_t wf_crowd_save(const wf_crowd *crowd, uint8_t *bytes, size_t room)
{
    word_writer writer = {.room = room};
    writer.bytes = bytes;
    write_word(&writer, MAGIC);
    write_word(&writer, WF_CROWD_RULES);
    write_halves(&writer, crowd->roster->floor_hash);
    write_halves(&writer, hash_options(crowd));
    write_word(&writer, crowd->clock.tick);
    write_word(&writer, crowd->clock.slot_count);
    for (size_t i = 0; i < crowd->memory.count; i++)
        if (crowd->memory.items[i].kept)
            write_runs(&writer, crowd->memory.items[i].start, crowd->memory.items[i].size / WORD);
    write_halves(&writer, writer.checksum);
    return writer.size;
}

static uint32_t word_at(const uint8_t *bytes, size_t at)
{
    bytes += at * WORD;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static uint64_t halves_at(const uint8_t *bytes, size_t at)
{
    return word_at(bytes, at) | (uint64_t)word_at(bytes, at + 1) << 32;
}

/* Whether the runs up to word `end` fill the kept memory exactly. */
static bool read_runs(wf_crowd *crowd, const uint8_t *bytes, size_t end, bool store)
{
    size_t at = HEAD_WORDS;
    for (size_t i = 0; i < crowd->memory.count; i++) {
        uint32_t *words = crowd->memory.items[i].start;
        for (size_t left = crowd->memory.items[i].kept ? crowd->memory.items[i].size / WORD : 0; left > 0;) {
            if (end - at < 2)
                return false;
            const size_t zeros = word_at(bytes, at), given = word_at(bytes, at + 1);
            at += 2;
            if (zeros > left || given > left - zeros || given > end - at)
                return false;
            if (store) {
                memset(words, 0, zeros * WORD);
                for (size_t k = 0; k < given; k++)
                    words[zeros + k] = word_at(bytes, at + k);
            }
            at += given;
            words += zeros + given;
            left -= zeros + given;
        }
    }
    return at == end;
}

const char *wf_crowd_load(wf_crowd *crowd, const uint8_t *bytes, size_t size)
{
    if (size / WORD < HEAD_WORDS + CHECKSUM_WORDS || word_at(bytes, 0) != MAGIC)
        return "is not one of a crowd";
    const size_t end = size / WORD - CHECKSUM_WORDS;
    uint64_t checksum = 0;
    for (size_t at = 0; at < end; at++)
        checksum = wf_hash_add(checksum, word_at(bytes, at));
    if (size % WORD || checksum != halves_at(bytes, end))
        return "is damaged or cut short";
    if (word_at(bytes, AT_RULES) != WF_CROWD_RULES)
        return "was made under other rules";
    if (halves_at(bytes, AT_FLOOR) != crowd->roster->floor_hash)
        return "was made on another floor";
    if (halves_at(bytes, AT_OPTIONS) != hash_options(crowd))
        return "was made with other options";
    const wf_crowd_clock clock = {word_at(bytes, AT_CLOCK), word_at(bytes, AT_CLOCK + 1)};
    if (clock.slot_count > crowd->def.max_units || !read_runs(crowd, bytes, end, false))
        return "was made by another version";

    read_runs(crowd, bytes, end, true);
    crowd->clock = clock;
    memset(crowd->bearings, 0, crowd->def.max_units * sizeof *crowd->bearings);
    wf_roster_rebuild(crowd);
    wf_space_rebuild(crowd);
    wf_field_rebuild(crowd);
    return NULL;
}
