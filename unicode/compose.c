#include "unicode/compose.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "core/text.h"

bool wf_is_all_ascii(const char *text)
{
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}

const char *wf_keep_if_changed(const char *text, char *changed, wf_arena *arena)
{
    const char *kept = !changed                     ? NULL
                       : strcmp(changed, text) == 0 ? text
                                                    : wf_arena_text(arena, changed, strlen(changed));
    free(changed);
    return kept;
}

/* Ordering accents takes time by the square of their number, and no script piles up so many. */
static bool has_pile_of_accents(const char *text)
{
    enum { MOST = 30 };
    uint32_t code = 0, pile = 0;
    for (size_t left = strlen(text), size; pile <= MOST && left > 0 && (size = wf_utf8_decode(text, left, &code));
         text += size, left -= size)
        pile = utf8proc_category((utf8proc_int32_t)code) == UTF8PROC_CATEGORY_MN ||
                       utf8proc_get_property((utf8proc_int32_t)code)->combining_class
                   ? pile + 1
                   : 0;
    return pile > MOST;
}

static const char *normalise(const char *text, utf8proc_uint8_t *(*form)(const utf8proc_uint8_t *), wf_arena *arena)
{
    if (wf_is_all_ascii(text) || !wf_utf8_valid(text, strlen(text)) || has_pile_of_accents(text))
        return text;
    return wf_keep_if_changed(text, (char *)form((const utf8proc_uint8_t *)text), arena);
}

/* Composed Latin and everyday Chinese, which join with nothing, spare a request the allocator. */
static bool is_plainly_composed(const char *text)
{
    uint32_t code = 0;
    size_t left = strlen(text);
    for (size_t size; left > 0 && (size = wf_utf8_decode(text, left, &code)); text += size, left -= size)
        if (code >= 0x300 && (code < 0x4E00 || code > 0x9FFF))
            return false;
    return true;
}

const char *wf_compose(const char *text, wf_arena *arena)
{
    return is_plainly_composed(text) ? text : normalise(text, utf8proc_NFC, arena);
}

const char *wf_decompose(const char *text, wf_arena *arena)
{
    return normalise(text, utf8proc_NFD, arena);
}
