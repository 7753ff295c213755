#include "data/import/numeral.h"

#include <string.h>

#include "core/text.h"
#include "data/import/unicode.h"
#include "tables/decimal.h"

enum { LONGEST_NUMERAL = 400, GROUP = 3 };

static const char DIGITS[] = "0123456789";

/* False if it cannot be a number. */
static bool narrow_numeral(const char *text, char *narrow)
{
    size_t used = 0;
    for (size_t left = strlen(text), size; left > 0; text += size, left -= size) {
        uint32_t code = 0;
        size = wf_utf8_decode(text, left, &code);
        code = wf_narrow_character(code);
        if (size == 0 || code >= 0x80 || used + 1 == LONGEST_NUMERAL)
            return false;
        narrow[used++] = (char)code;
    }
    narrow[used] = '\0';
    return true;
}

/* Separators count only between whole groups of three digits, and all of one kind. */
static bool read_with_mark(const char *text, char mark, double *value)
{
    const size_t sign = *text == '-' || *text == '+', leading = strspn(text + sign, DIGITS);
    const char *rest = text + sign + leading, separator = *rest;
    if (leading == 0 || leading > GROUP || text[sign] == '0' || !separator || separator == mark ||
        !strchr("., '", separator))
        return wf_decimal_parse(text, strlen(text), mark, value);
    char plain[LONGEST_NUMERAL];
    size_t used = sign + leading;
    memcpy(plain, text, used);
    for (; *rest == separator && strspn(rest + 1, DIGITS) == GROUP; rest += 1 + GROUP, used += GROUP)
        memcpy(plain + used, rest + 1, GROUP);
    memcpy(plain + used, rest, strlen(rest) + 1);
    return (!*rest || *rest == mark) && wf_decimal_parse(plain, strlen(plain), mark, value);
}

wf_numeral wf_numeral_read(const char *text)
{
    wf_numeral numeral = {0};
    char narrow[LONGEST_NUMERAL];
    if (narrow_numeral(text, narrow))
        for (wf_decimal_mark mark = 0; mark < WF_DECIMAL_MARKS; mark++)
            numeral.valid[mark] = read_with_mark(narrow, ".,"[mark], &numeral.value[mark]);
    return numeral;
}
