#include "data/import/legacy_text.h"

static uint8_t byte_or_space(const wf_bytes *text, size_t at)
{
    return at < text->count ? text->items[at] : ' ';
}

static bool is_small_letter(uint8_t byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 0xE0 && byte != 0xF7) || byte == 0x9A || byte == 0x9C ||
           byte == 0x9E;
}

static bool is_capital_letter(uint8_t byte)
{
    return (byte >= 'A' && byte <= 'Z') || (byte >= 0xC0 && byte < 0xDF && byte != 0xD7) || byte == 0x8A ||
           byte == 0x8C || byte == 0x8E || byte == 0x9F;
}

static bool is_western_letter(uint8_t byte)
{
    return is_small_letter(byte) || is_capital_letter(byte) || byte == 0xDF; /* ß goes with either case */
}

static bool is_plain_letter(uint8_t byte)
{
    return byte < 0x80 && is_western_letter(byte);
}

/* Punctuation, or one of the 3,755 commonest characters. */
static bool is_everyday_chinese(uint8_t lead, uint8_t trail)
{
    return trail >= 0xA1 && (lead == 0xA1 || lead == 0xA3 || (lead >= 0xB0 && lead <= 0xD7));
}

bool wf_looks_chinese(const wf_bytes *text)
{
    enum { LAST_HANGUL_LEAD = 0xC8, TOO_MANY_FOR_CHANCE = 24 };
    size_t all = 0, everyday = 0, beyond_hangul = 0;
    for (size_t at = 0; at < text->count; at++) {
        const uint8_t lead = text->items[at];
        if (lead < 0x80)
            continue;
        const uint8_t trail = byte_or_space(text, ++at);
        const bool four_bytes = trail <= '9'; /* which no other encoding has */
        at += four_bytes ? 2 : 0;
        all++;
        everyday += four_bytes || is_everyday_chinese(lead, trail);
        beyond_hangul += four_bytes || lead > LAST_HANGUL_LEAD;
    }
    /* Korean has the same bytes as the first half of everyday Chinese. */
    return 2 * everyday > all && (beyond_hangul > 0 || all < TOO_MANY_FOR_CHANCE);
}

/* Quotes, dashes and spaces that may touch an accented letter. */
static bool is_western_punctuation(uint8_t byte)
{
    return byte == 0x84 || byte == 0x85 || (byte >= 0x91 && byte <= 0x97) || byte == 0xA0 || byte == 0xA1 ||
           byte == 0xAB || byte == 0xBB || byte == 0xBF || byte == 0x80;
}

/* The bytes from `start` to `end` are beyond ASCII, and their neighbours are not. */
static bool is_western_run(const wf_bytes *text, size_t start, size_t end)
{
    enum { LONGEST = 3 };
    const uint8_t before = byte_or_space(text, start - 1), after = byte_or_space(text, end);
    if (end - start == 1) /* but a sign inside a word is a letter of some other alphabet */
        return is_western_letter(text->items[start]) || is_western_punctuation(text->items[start]) ||
               text->items[start] == 0xB4 || text->items[start] == 0xB7 || !is_plain_letter(before) ||
               !is_plain_letter(after);
    if (end - start > LONGEST)
        return false;
    for (size_t at = start; at < end; at++) {
        const uint8_t byte = text->items[at];
        if (!is_western_letter(byte) && !is_western_punctuation(byte))
            return false;
        if (is_capital_letter(byte) && is_small_letter(byte_or_space(text, at - 1)))
            return false;
    }
    return is_plain_letter(before) || is_plain_letter(after) || text->items[start] == 0xA0 ||
           text->items[end - 1] == 0xA0;
}

bool wf_looks_western(const wf_bytes *text)
{
    size_t runs = 0, odd = 0;
    for (size_t at = 0; at < text->count; at++) {
        const size_t start = at;
        while (byte_or_space(text, at) >= 0x80)
            at++;
        runs += at > start;
        odd += at > start && !is_western_run(text, start, at);
    }
    return 10 * odd <= runs;
}

bool wf_is_utf8_by_chance(const wf_bytes *text)
{
    bool unlikely = false;
    for (size_t at = 0; at < text->count; at++) {
        const uint8_t lead = text->items[at];
        if (lead < 0x80)
            continue;
        if (!is_everyday_chinese(lead, byte_or_space(text, at + 1)) || is_plain_letter(byte_or_space(text, at - 1)) ||
            is_plain_letter(byte_or_space(text, at + 2)))
            return false;
        /* Rare Latin letters, phonetic signs and accents, and the like beyond Cyrillic, with no word round them. */
        unlikely |= (lead >= 0xC4 && lead <= 0xCD) || lead == 0xD3 || lead == 0xD4 || lead == 0xD6;
        at++;
    }
    return unlikely;
}
