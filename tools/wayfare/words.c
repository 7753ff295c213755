#include "tools/wayfare/words.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/array.h"
#include "core/text.h"

wf_words wf_say_number(double number, int decimals)
{
    wf_words words;
    if (!(fabs(number) < 1e15)) {
        (void)snprintf(words.text, sizeof words.text, "%g", number);
        return words;
    }
    int length = snprintf(words.text, sizeof words.text, "%.*f", decimals, number);
    while (decimals > 0 && words.text[length - 1] == '0')
        length--;
    length -= words.text[length - 1] == '.';
    words.text[length] = '\0';
    return strcmp(words.text, "-0") == 0 ? (wf_words){"0"} : words;
}

wf_words wf_say_duration(double seconds)
{
    wf_words words;
    double whole = round(seconds), minutes = round(seconds / 60);
    if (seconds < 59.95)
        (void)snprintf(words.text, sizeof words.text, "%.1f s", seconds);
    else if (whole < 3600)
        (void)snprintf(words.text, sizeof words.text, "%.0f min %02.0f s", floor(whole / 60), fmod(whole, 60));
    else
        (void)snprintf(words.text, sizeof words.text, "%.15g h %02.0f min", floor(minutes / 60), fmod(minutes, 60));
    return words;
}

wf_words wf_say_count(size_t count, const char *noun)
{
    wf_words words;
    (void)snprintf(words.text, sizeof words.text, "%zu %s%s", count, noun, count == 1 ? "" : "s");
    return words;
}

wf_words wf_say_point(const double *at, size_t axes)
{
    wf_words words;
    (void)snprintf(words.text, sizeof words.text, "%.32s,%.32s%s%.32s", wf_say_number(at[0], 3).text,
                   wf_say_number(at[1], 3).text, axes > 2 ? "," : "", axes > 2 ? wf_say_number(at[2], 3).text : "");
    return words;
}

wf_words wf_say_name(const char *name)
{
    wf_words words;
    size_t length = strlen(name), kept = length < sizeof words.text ? length : sizeof words.text - sizeof "...";
    while (kept > 0 && ((unsigned char)name[kept] & 0xC0) == 0x80) /* inside a character */
        kept--;
    (void)snprintf(words.text, sizeof words.text, "%.*s%s", (int)kept, name, kept < length ? "..." : "");
    wf_text_mend(words.text);
    return words;
}

/* A byte that is not valid UTF-8 counts as a control character. */
static size_t next_character(const char *text, uint32_t *code)
{
    const size_t size = wf_utf8_decode(text, strnlen(text, 4), code);
    *code = size ? *code : 0;
    return size ? size : 1;
}

void wf_print_text(FILE *out, const char *text)
{
    while (*text) {
        uint32_t code;
        char character[5];
        const size_t size = next_character(text, &code);
        (void)snprintf(character, sizeof character, "%.*s", (int)size, text);
        wf_text_mend(character);
        fputs(character, out);
        text += size;
    }
}

/* By Unicode's main blocks, since the user's locale may not be installed. */
int wf_text_width(const char *text)
{
    static const uint32_t wide[][2] = {{0x1100, 0x115F}, {0x2E80, 0xA4CF},   {0xAC00, 0xD7A3},  {0xF900, 0xFAFF},
                                       {0xFF01, 0xFF60}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD}};
    int width = 0;
    while (*text) {
        uint32_t code;
        text += next_character(text, &code);
        width += code < 0x300 || code > 0x36F; /* those between are accents on the letter before */
        for (size_t i = 0; i < WF_COUNT_OF(wide); i++)
            width += code >= wide[i][0] && code <= wide[i][1];
    }
    return width;
}
