/* A tracker as text: a version, then in URL-safe base 64 its fields, its alibis, its zone's name and a checksum.
 * Numbers keep every bit, so that a track is judged alike however it is split. The checksum is against accidents, not
 * forgery. */
#include <string.h>

#include "core/hash.h"
#include "hierarchy/plan/track/judge.h"

static const char VERSION[] = "w1.";
static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
/* Of each digit, plus 1. */
static const uint8_t VALUES[256] = {
    ['A'] = 1,  ['B'] = 2,  ['C'] = 3,  ['D'] = 4,  ['E'] = 5,  ['F'] = 6,  ['G'] = 7,  ['H'] = 8,
    ['I'] = 9,  ['J'] = 10, ['K'] = 11, ['L'] = 12, ['M'] = 13, ['N'] = 14, ['O'] = 15, ['P'] = 16,
    ['Q'] = 17, ['R'] = 18, ['S'] = 19, ['T'] = 20, ['U'] = 21, ['V'] = 22, ['W'] = 23, ['X'] = 24,
    ['Y'] = 25, ['Z'] = 26, ['a'] = 27, ['b'] = 28, ['c'] = 29, ['d'] = 30, ['e'] = 31, ['f'] = 32,
    ['g'] = 33, ['h'] = 34, ['i'] = 35, ['j'] = 36, ['k'] = 37, ['l'] = 38, ['m'] = 39, ['n'] = 40,
    ['o'] = 41, ['p'] = 42, ['q'] = 43, ['r'] = 44, ['s'] = 45, ['t'] = 46, ['u'] = 47, ['v'] = 48,
    ['w'] = 49, ['x'] = 50, ['y'] = 51, ['z'] = 52, ['0'] = 53, ['1'] = 54, ['2'] = 55, ['3'] = 56,
    ['4'] = 57, ['5'] = 58, ['6'] = 59, ['7'] = 60, ['8'] = 61, ['9'] = 62, ['-'] = 63, ['_'] = 64};

enum { GROUNDED = 1, AFOOT = 2, HAS_REFUGE = 4, AN_ALIBI = 8 }; /* the flags, and above them a count */
enum { NUMBER_COUNT = 31, COORDINATE_COUNT = 19, CHECKSUM_SIZE = 8, ALIBI_SIZE = 4 + 4 * 8 };
enum { MASK_SIZE = 4, LEAST_SIZE = 1 + 4 + 8 + MASK_SIZE + CHECKSUM_SIZE };
enum {
    LONGEST_NAME = 4 * WF_MAX_NAME_BYTES,
    MOST_SIZE = LEAST_SIZE + 8 * NUMBER_COUNT + WF_MOST_ALIBIS * ALIBI_SIZE + LONGEST_NAME
};

typedef struct packet {
    uint8_t bytes[MOST_SIZE + 3]; /* base 64 goes by threes */
    size_t size, at;
} packet;

typedef struct tracker_numbers {
    double *items[NUMBER_COUNT];
} tracker_numbers;

/* Coordinates first, and an axis at a time, since a number that repeats the one before is left out. */
static tracker_numbers numbers_of(wf_tracker *t)
{
    return (tracker_numbers){
        {&t->refuge.z,   &t->refuge.y,   &t->refuge.x,  &t->lift,       &t->spot.at.z,   &t->at.z,       &t->rest.z,
         &t->trail[0].z, &t->trail[1].z, &t->spot.at.y, &t->at.y,       &t->rest.y,      &t->trail[0].y, &t->trail[1].y,
         &t->spot.at.x,  &t->at.x,       &t->rest.x,    &t->trail[0].x, &t->trail[1].x,  &t->time,       &t->speed,
         &t->bank,       &t->pace,       &t->waited[0], &t->waited[1],  &t->left_refuge, &t->least_time, &t->calm,
         &t->spilt,      &t->bearing,    &t->exact}};
}

/* Spelt out, so that the compiler makes one move of it. */
static inline void put_word(packet *p, uint64_t word, size_t size)
{
    const uint8_t bytes[] = {(uint8_t)word,         (uint8_t)(word >> 8),  (uint8_t)(word >> 16),
                             (uint8_t)(word >> 24), (uint8_t)(word >> 32), (uint8_t)(word >> 40),
                             (uint8_t)(word >> 48), (uint8_t)(word >> 56)};
    memcpy(p->bytes + p->size, bytes, size);
    p->size += size;
}

/* Past the end it reads zeros, and leaves `at` beyond `size`. */
static inline uint64_t take_word(packet *p, size_t size)
{
    uint8_t b[8] = {0};
    if (p->at + size <= p->size)
        memcpy(b, p->bytes + p->at, size);
    else if (p->at < p->size)
        memcpy(b, p->bytes + p->at, p->size - p->at);
    p->at += size;
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 | (uint64_t)b[4] << 32 |
           (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 | (uint64_t)b[7] << 56;
}

static uint64_t checksum_of(packet *p)
{
    uint64_t hash = p->size;
    for (p->at = 0; p->at < p->size;)
        hash = wf_hash_add(hash, take_word(p, 8));
    p->at = 0;
    return hash;
}

static void pack_alibi(packet *p, const wf_alibi *alibi)
{
    const double numbers[] = {alibi->spot.at.x, alibi->spot.at.y, alibi->spot.at.z, alibi->bank};
    put_word(p, alibi->spot.piece, 4);
    for (size_t i = 0; i < WF_COUNT_OF(numbers); i++) {
        uint64_t word;
        memcpy(&word, &numbers[i], sizeof word);
        put_word(p, word, 8);
    }
}

static void pack_tracker(packet *p, wf_tracker tracker, const wf_alibis *alibis, const char *zone)
{
    const tracker_numbers numbers = numbers_of(&tracker);
    uint64_t words[NUMBER_COUNT + 1] = {0}, mask = 0;
    for (int i = 0; i < NUMBER_COUNT; i++) {
        memcpy(&words[i + 1], numbers.items[i], sizeof *words);
        mask |= (uint64_t)(words[i + 1] != words[i]) << i;
    }
    put_word(p,
             (tracker.grounded ? GROUNDED : 0U) | alibis->count * AN_ALIBI | (tracker.afoot ? AFOOT : 0U) |
                 (tracker.has_refuge ? HAS_REFUGE : 0U),
             1);
    put_word(p, tracker.spot.piece, 4);
    put_word(p, tracker.revision, 8);
    put_word(p, mask, MASK_SIZE);
    for (int i = 0; i < NUMBER_COUNT; i++)
        if (mask >> i & 1)
            put_word(p, words[i + 1], 8);
    for (uint32_t i = 0; i < alibis->count; i++)
        pack_alibi(p, &alibis->items[i]);
    for (size_t i = 0; zone[i] && i < LONGEST_NAME; i++)
        put_word(p, (uint8_t)zone[i], 1);
    put_word(p, checksum_of(p), CHECKSUM_SIZE);
}

bool wf_write_carry(const wf_world *world, const wf_tracker *tracker, const wf_alibis *alibis, wf_bytes *text)
{
    packet p;
    p.size = 0;
    pack_tracker(&p, *tracker, alibis, tracker->zone == WF_NONE ? "" : world->zones[tracker->zone].def->name);
    if (!wf_array_reserve(text, sizeof VERSION + 2 * p.size))
        return false;
    memcpy(text->items, VERSION, text->count = sizeof VERSION - 1);
    p.bytes[p.size] = p.bytes[p.size + 1] = 0;
    uint8_t *digit = text->items + text->count;
    for (const uint8_t *byte = p.bytes; byte < p.bytes + p.size; byte += 3, digit += 4) {
        const uint32_t bits = byte[0] | (uint32_t)byte[1] << 8 | (uint32_t)byte[2] << 16;
        digit[0] = (uint8_t)DIGITS[bits & 63];
        digit[1] = (uint8_t)DIGITS[bits >> 6 & 63];
        digit[2] = (uint8_t)DIGITS[bits >> 12 & 63];
        digit[3] = (uint8_t)DIGITS[bits >> 18];
    }
    text->count += (8 * p.size + 5) / 6;
    text->items[text->count++] = 0;
    return true;
}

/* Four digits' 24 bits. Higher bits are set if one is no digit. */
static inline uint32_t value_of_digits(const char *text)
{
    const unsigned char *c = (const unsigned char *)text;
    return (VALUES[c[0]] - 1U) | (VALUES[c[1]] - 1U) << 6 | (VALUES[c[2]] - 1U) << 12 | (VALUES[c[3]] - 1U) << 18;
}

static bool decode_digits(const char *text, packet *p)
{
    const size_t length = strnlen(text, 2 * (size_t)MOST_SIZE), odd = length % 4;
    p->size = 6 * length / 8;
    if (p->size < LEAST_SIZE || p->size > MOST_SIZE || odd == 1)
        return false;
    char tail[] = "AAAA";
    memcpy(tail, text + length - odd, odd);
    uint32_t bits = 0, all = 0;
    uint8_t *byte = p->bytes;
    for (size_t i = 0; i <= length; i += 4, byte += 3) {
        all |= bits = value_of_digits(i + 4 <= length ? text + i : tail);
        byte[0] = (uint8_t)bits;
        byte[1] = (uint8_t)(bits >> 8);
        byte[2] = (uint8_t)(bits >> 16);
    }
    return all >> 24 == 0 && bits >> 8 * (p->size % 3) == 0;
}

/* Leaves the checksum off. */
static bool decode_packet(const char *text, packet *p)
{
    if (strncmp(text, VERSION, sizeof VERSION - 1) != 0 || !decode_digits(text + sizeof VERSION - 1, p))
        return false;
    p->at = p->size - CHECKSUM_SIZE;
    const uint64_t checksum = take_word(p, CHECKSUM_SIZE);
    p->size -= CHECKSUM_SIZE;
    return checksum == checksum_of(p);
}

static bool unpack_alibis(packet *p, uint64_t count, wf_alibis *alibis)
{
    for (alibis->count = 0; alibis->count < count && alibis->count < WF_MOST_ALIBIS;) {
        wf_alibi *alibi = &alibis->items[alibis->count++];
        double *numbers[] = {&alibi->spot.at.x, &alibi->spot.at.y, &alibi->spot.at.z, &alibi->bank};
        alibi->spot.piece = (uint32_t)take_word(p, 4);
        for (size_t i = 0; i < WF_COUNT_OF(numbers); i++) {
            const uint64_t word = take_word(p, 8);
            memcpy(numbers[i], &word, sizeof word);
            if (!(fabs(*numbers[i]) <= (numbers[i] == &alibi->bank ? 1e30 : 2 * WF_MAX_COORDINATE)))
                return false;
        }
    }
    return alibis->count == count;
}

static bool unpack_tracker(packet *p, wf_tracker *t, wf_alibis *alibis)
{
    const uint64_t flags = take_word(p, 1);
    *t = (wf_tracker){
        .zone = WF_NONE, .grounded = flags & GROUNDED, .afoot = flags & AFOOT, .has_refuge = flags & HAS_REFUGE};
    t->spot.piece = (uint32_t)take_word(p, 4);
    t->revision = take_word(p, 8);
    const uint64_t mask = take_word(p, MASK_SIZE);
    const tracker_numbers numbers = numbers_of(t);
    uint64_t word = 0;
    for (int i = 0; i < NUMBER_COUNT; i++) {
        word = mask >> i & 1 ? take_word(p, 8) : word;
        memcpy(numbers.items[i], &word, sizeof word);
        if (!(fabs(*numbers.items[i]) <= (i < COORDINATE_COUNT ? 2 * WF_MAX_COORDINATE : 1e30)))
            return false;
    }
    return unpack_alibis(p, flags / AN_ALIBI, alibis) && p->at <= p->size && mask >> NUMBER_COUNT == 0 &&
           fabs(t->time) <= WF_MAX_TRACK_TIME && t->bank <= WF_MAX_TOLERANCE && fabs(t->calm) <= 2 && t->pace >= 0 &&
           t->exact >= 0 && t->exact <= 1 && t->spilt >= 0 && t->waited[0] >= 0 && t->waited[1] >= 0 &&
           t->least_time >= 0 && (t->speed == WF_UNSET || (t->speed >= WF_MIN_PACE && t->speed <= WF_MAX_PACE)) &&
           !memchr(p->bytes + p->at, 0, p->size - p->at);
}

wf_status wf_read_carry(const wf_world *world, const char *text, wf_tracker *tracker, wf_alibis *alibis,
                        wf_error *error)
{
    packet p;
    if (!decode_packet(text, &p) || !unpack_tracker(&p, tracker, alibis))
        return wf_fail(error, WF_BAD_REQUEST,
                       "the carry is garbled, or of another version: pass it on as it was given");
    p.bytes[p.size] = 0;
    wf_error cause;
    if (p.at < p.size && wf_world_find_zone(world, (const char *)p.bytes + p.at, &tracker->zone, &cause) != WF_OK)
        return wf_fail(error, WF_UNKNOWN_NAME, "the carry is of a zone that is gone: %s", cause.message);
    return WF_OK;
}
