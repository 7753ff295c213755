#include "core/suggest.h"

#include <stdio.h>
#include <string.h>

#include "core/text.h"

/* Returns the number of characters, or -1 if there are too many. */
static int fold(const char *text, uint32_t *codes)
{
    size_t left = strlen(text);
    int count = 0;
    while (left > 0) {
        if (count == WF_SUGGEST_MAX_CHARACTERS)
            return -1;
        uint32_t code = '?';
        size_t size = wf_utf8_decode(text, left, &code);
        size += size == 0;
        codes[count++] = code >= 'A' && code <= 'Z' ? code + ('a' - 'A') : code;
        text += size;
        left -= size;
    }
    return count;
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours; `limit` if it is that many or more. */
static int edit_distance(const uint32_t *a, int a_length, const uint32_t *b, int b_length, int limit)
{
    int rows[3][WF_SUGGEST_MAX_CHARACTERS + 1] = {{0}};
    for (int j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (int i = 1; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        int lowest = row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
            lowest = least(lowest, row[j]);
        }
        if (lowest >= limit)
            return limit;
    }
    return rows[a_length % 3][b_length];
}

void wf_suggest_begin(wf_suggester *suggester, const char *mistyped)
{
    suggester->length = fold(mistyped, suggester->wanted);
    suggester->best = NULL;
    int slips = suggester->length < 2 ? 0 : suggester->length < 6 ? 1 : suggester->length < 12 ? 2 : 3;
    suggester->distance = slips + 1;
}

void wf_suggest_offer(wf_suggester *suggester, const char *candidate)
{
    uint32_t codes[WF_SUGGEST_MAX_CHARACTERS];
    if (suggester->length <= 0)
        return;
    int length = fold(candidate, codes);
    if (length < 0 || length - suggester->length >= suggester->distance ||
        suggester->length - length >= suggester->distance)
        return;
    int distance = edit_distance(suggester->wanted, suggester->length, codes, length, suggester->distance);
    if (distance < suggester->distance) {
        suggester->distance = distance;
        suggester->best = candidate;
    }
}

wf_hint wf_suggest_hint(const wf_suggester *suggester)
{
    wf_hint hint = {""};
    if (suggester->best)
        (void)snprintf(hint.text, sizeof hint.text, "; did you mean %s?", wf_quote(suggester->best).text);
    return hint;
}
