#include "tools/fuzz/mutate.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

#define PICK(dice, list) ((list)[wf_dice_below(dice, WF_COUNT_OF(list))])

static const char *const NUMBERS[] = {"0",
                                      "-0",
                                      "1",
                                      "-1",
                                      "0.5",
                                      "0.001",
                                      "1e-9",
                                      "5e-324",
                                      "63",
                                      "64",
                                      "255",
                                      "256",
                                      "1024",
                                      "65535",
                                      "65536",
                                      "1e6",
                                      "-1e6",
                                      "1e7",
                                      "1e9",
                                      "2147483647",
                                      "2147483648",
                                      "-2147483649",
                                      "4294967295",
                                      "4294967296",
                                      "9007199254740993",
                                      "9223372036854775807",
                                      "-9223372036854775808",
                                      "18446744073709551616",
                                      "1e38",
                                      "1e308",
                                      "-1e308",
                                      "1e999"};

static const char *const SCRAPS[] = {"",
                                     "null",
                                     "true",
                                     "[]",
                                     "{}",
                                     "\"\"",
                                     "[[]]",
                                     "nan",
                                     "inf",
                                     "\"",
                                     "'",
                                     ",",
                                     ";",
                                     "\t",
                                     ":",
                                     "=",
                                     "/",
                                     "..",
                                     "#",
                                     " ",
                                     "\n",
                                     "\r",
                                     "(",
                                     ")",
                                     "[",
                                     "]",
                                     "{",
                                     "}",
                                     "<",
                                     ">",
                                     "&",
                                     "&#x110000;",
                                     "\\",
                                     "\\u0000",
                                     "\\ud800",
                                     "%s%n",
                                     "1,5",
                                     "\xEF\xBB\xBF",
                                     "\xFF\xFE",
                                     "\xC3",
                                     "\xED\xA0\x80",
                                     "\xF0\x9F\x97\xBA",
                                     "e\xCC\x81",
                                     "等级",
                                     "，",
                                     "\xE3\x80\x80"};

static const uint32_t WORDS[] = {0,      1,      2,      3,       7,          0x7F,       0x80,       0xFF,      0x100,
                                 0x7FFF, 0x8000, 0xFFFF, 0x10000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFE, 0xFFFFFFFF};

static const double REALS[] = {0, -1, 0.5, 3, 1e-30, 1e6, -1e6, 1e9, FLT_MAX, INFINITY, -INFINITY, NAN};

typedef struct stretch {
    size_t at, size;
} stretch;

static size_t below(wf_dice *dice, size_t bound)
{
    return wf_dice_below(dice, (uint32_t)bound);
}

/* Mostly short. */
static stretch any_stretch(wf_dice *dice, const wf_bytes *bytes)
{
    const size_t at = below(dice, bytes->count);
    const size_t size = 1 + below(dice, (size_t)1 << below(dice, 8));
    return (stretch){at, size < bytes->count - at ? size : bytes->count - at};
}

static int in_number(int c)
{
    return isdigit(c) || c == '.' || c == '-';
}

static int in_word(int c)
{
    return isalnum(c) || c == '_' || c >= 0x80;
}

static int in_line(int c)
{
    return c != '\n';
}

/* A whole run of such characters; empty if there is none further on. */
static stretch any_run(wf_dice *dice, const wf_bytes *bytes, int (*belongs)(int))
{
    size_t first = below(dice, bytes->count);
    while (first < bytes->count && !belongs(bytes->items[first]))
        first++;
    size_t end = first;
    while (first > 0 && belongs(bytes->items[first - 1]))
        first--;
    while (end < bytes->count && belongs(bytes->items[end]))
        end++;
    return (stretch){first, end - first};
}

/* The new bytes may be the input's own. The input is never left empty or too long. */
static void replace_stretch(wf_bytes *input, stretch old, const void *bytes, size_t size, size_t times)
{
    const size_t total = input->count - old.size + size * times;
    if (total == 0 || total > WF_FUZZ_MAX_INPUT)
        return;
    wf_bytes changed = {0};
    wf_fuzz_add(&changed, input->items, old.at);
    for (size_t i = 0; i < times; i++)
        wf_fuzz_add(&changed, bytes, size);
    wf_fuzz_add(&changed, input->items + old.at + old.size, input->count - old.at - old.size);
    free(input->items);
    *input = changed;
}

static void replace_with_text(wf_bytes *input, stretch old, const char *text)
{
    replace_stretch(input, old, text, strlen(text), 1);
}

/* Half the time at a multiple of its size, counted from the end since some inputs begin with a selector. */
static void overwrite(wf_dice *dice, wf_bytes *input, const void *bytes, size_t size)
{
    if (size > input->count)
        return;
    size_t back = below(dice, input->count - size + 1);
    back -= wf_dice_chance(dice, 50) ? back % size : 0;
    memmove(input->items + input->count - size - back, bytes, size);
}

static void change_in_place(wf_dice *dice, wf_bytes *input)
{
    uint8_t *byte = &input->items[below(dice, input->count)];
    const uint32_t word = PICK(dice, WORDS);
    const double real = PICK(dice, REALS);
    const stretch own = any_stretch(dice, input);
    switch (below(dice, 7)) {
    case 0:
        *byte ^= (uint8_t)(1U << below(dice, 8));
        break;
    case 1:
        *byte = (uint8_t)below(dice, 256);
        break;
    case 2:
        *byte = (uint8_t)(*byte + wf_dice_between(dice, -3, 3));
        break;
    case 3:
        overwrite(dice, input, &word, (size_t)1 << below(dice, 3));
        break;
    case 4:
        overwrite(dice, input, &real, sizeof real);
        break;
    case 5:
        overwrite(dice, input, &(float){(float)real}, sizeof(float));
        break;
    default:
        overwrite(dice, input, input->items + own.at, own.size);
    }
}

static void change_length(wf_dice *dice, wf_bytes *input, const wf_bytes *donor)
{
    const stretch own = any_stretch(dice, input), given = any_stretch(dice, donor);
    switch (below(dice, 5)) {
    case 0:
        replace_with_text(input, own, "");
        break;
    case 1:
        input->count = own.at + 1;
        break;
    case 2:
        replace_stretch(input, own, input->items + own.at, own.size, (size_t)2 << below(dice, 10));
        break;
    case 3:
        replace_with_text(input, (stretch){own.at, 0}, PICK(dice, SCRAPS));
        break;
    default:
        replace_stretch(input, own, donor->items + given.at, given.size, 1);
    }
}

static void change_number(wf_dice *dice, wf_bytes *input)
{
    const stretch number = any_run(dice, input, in_number);
    char small[16];
    (void)snprintf(small, sizeof small, "%g", wf_dice_between(dice, -4, 48) / 4.0);
    if (wf_dice_chance(dice, 50))
        small[strcspn(small, ".")] = '\0';
    replace_with_text(input, number, wf_dice_chance(dice, 50) ? small : PICK(dice, NUMBERS));
}

static void change_words(wf_dice *dice, wf_bytes *input, const wf_bytes *donor)
{
    int (*const kind)(int) = wf_dice_chance(dice, 70) ? in_word : in_line;
    const stretch own = any_run(dice, input, kind), given = any_run(dice, donor, kind);
    const size_t choice = below(dice, 6);
    if (choice == 0)
        replace_with_text(input, own, PICK(dice, SCRAPS));
    else if (choice == 1 && own.at > 0) /* dropped or repeated, with the mark before it */
        replace_stretch(input, (stretch){own.at - 1, own.size + 1}, input->items + own.at - 1, own.size + 1,
                        below(dice, 4));
    else
        replace_stretch(input, own, donor->items + given.at, given.size, 1);
}

void wf_fuzz_mutate(wf_dice *dice, wf_bytes *input, const wf_bytes *donor, bool binary)
{
    do {
        const size_t roll = below(dice, 100);
        if (roll < 15)
            change_length(dice, input, donor);
        else if (binary || roll < 25)
            change_in_place(dice, input);
        else if (roll < 65)
            change_number(dice, input);
        else
            change_words(dice, input, donor);
    } while (wf_dice_chance(dice, 40));
}
