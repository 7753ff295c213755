#include "data/import/unicode.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "core/text.h"

uint32_t wf_narrow_character(uint32_t code)
{
    if (code < 0x80)
        return code;
    if (code >= 0xFF01 && code <= 0xFF5E)
        return code - 0xFF01 + '!';
    if (utf8proc_category((utf8proc_int32_t)code) == UTF8PROC_CATEGORY_ZS)
        return ' ';
    return code == 0x2212 ? '-' : code == 0x3002 ? '.' : code == 0x2019 ? '\'' : code;
}

static const char *comparison_for(uint32_t code)
{
    return code == 0x2265 || code == 0x2267   ? ">="
           : code == 0x2264 || code == 0x2266 ? "<="
           : code == 0x2260                   ? "!="
                                              : NULL;
}

/* A wide digit or letter inside a name is left for the parser to point out: a traveller may spell it either way. */
const char *wf_narrow_condition(const char *text, wf_arena *arena)
{
    if (wf_is_all_ascii(text))
        return text;
    size_t left = strlen(text), used = 0;
    char *narrow = malloc(left + 1);
    bool in_name = false;
    uint32_t code = 0;
    for (size_t at = 0, size; narrow && left > 0 && (size = wf_utf8_decode(text + at, left, &code));
         at += size, left -= size) {
        const uint32_t plain = wf_narrow_character(code);
        const char *comparison = comparison_for(code);
        const bool sign = comparison || (plain < 0x80 && strchr(" \t\r\n()<>=!&|+-", (int)plain));
        const bool numeric = plain < 0x80 && strchr("0123456789.", (int)plain);
        in_name = !sign && (in_name || !numeric);
        const char single = (char)plain;
        const size_t length = comparison ? 2 : in_name ? size : 1;
        memcpy(narrow + used, comparison ? comparison : in_name ? text + at : &single, length);
        used += length;
    }
    if (narrow)
        narrow[used] = '\0';
    return wf_keep_if_changed(text, narrow, arena);
}

const char *wf_narrow_list(const char *text, wf_arena *arena)
{
    static const char wide[] = "；";
    if (!strstr(text, wide))
        return text;
    char *narrow = wf_arena_text(arena, text, strlen(text)), *out = narrow;
    for (; narrow && *text; out++) {
        const bool found = strncmp(text, wide, sizeof wide - 1) == 0;
        *out = (char)(found ? ';' : *text);
        text += found ? sizeof wide - 1 : 1;
    }
    if (narrow)
        *out = '\0';
    return narrow;
}

wf_folded wf_fold_title(const char *title)
{
    enum { LONGEST_CHARACTER = 4 };
    wf_folded result = {""};
    uint32_t code = 0;
    for (size_t used = 0, size; *title && used + LONGEST_CHARACTER < sizeof result.text &&
                                (size = wf_utf8_decode(title, strnlen(title, LONGEST_CHARACTER), &code));
         title += size) {
        const utf8proc_int32_t small = utf8proc_tolower((utf8proc_int32_t)wf_narrow_character(code));
        if (small < 0x80 ? !strchr(" _-.\t\r\n", small) : utf8proc_category(small) != UTF8PROC_CATEGORY_CF)
            used += (size_t)utf8proc_encode_char(small, (utf8proc_uint8_t *)result.text + used);
    }
    return result;
}
