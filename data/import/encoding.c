#include "data/import/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "core/text.h"
#include "data/import/legacy_text.h"

#define WAY_OUT "save the file as UTF-8, or name its encoding with build --encoding"

typedef struct text_file {
    wf_bytes *bytes;
    const char *name;
    wf_findings *findings;
} text_file;

/* One attempt to read the file. If it fails, `text` has what came before the fault. */
typedef struct decoded_text {
    wf_bytes text;
    bool whole;
} decoded_text;

static bool open_converter(const char *encoding, iconv_t *converter)
{
    *converter = iconv_open("UTF-8", encoding);
    return (intptr_t)*converter != -1;
}

wf_status wf_encoding_check(const char *name, wf_error *error)
{
    iconv_t converter;
    if (!name)
        return WF_OK;
    /* To iconv, no name means the locale's, and "//IGNORE" drops what it cannot read. */
    if (!*name || strchr(name, '/') || !open_converter(name, &converter))
        return wf_fail(error, WF_BAD_REQUEST,
                       "unknown encoding %s; name one such as gb18030, windows-1252, big5 or shift_jis",
                       wf_quote(name).text);
    iconv_close(converter);
    return WF_OK;
}

static decoded_text decode_as(const text_file *file, const char *encoding)
{
    decoded_text result = {0};
    wf_bytes *text = &result.text;
    iconv_t converter;
    if (!open_converter(encoding, &converter))
        return result;
    char *in = (char *)file->bytes->items;
    size_t left = file->bytes->count;
    bool more = true;
    while (more && wf_had_memory(file->findings, wf_array_reserve(text, text->count + left + 64))) {
        char *out = (char *)text->items + text->count;
        size_t room = text->capacity - text->count;
        result.whole = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
        more = !result.whole && errno == E2BIG;
        text->count = text->capacity - room;
    }
    iconv_close(converter);
    return result;
}

static wf_where line_at(const text_file *file, const wf_bytes *text, size_t offset)
{
    uint32_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text->items[i] == '\r' || (text->items[i] == '\n' && (i == 0 || text->items[i - 1] != '\r'));
    return (wf_where){file->name, line, 0, NULL};
}

static size_t first_beyond_ascii(const wf_bytes *text)
{
    size_t at = 0;
    while (at < text->count && text->items[at] < 0x80)
        at++;
    return at;
}

/* The first cell that is not all ASCII, by which a reader can tell whether the encoding is right. */
static wf_quoted sample_of(const wf_bytes *text)
{
    enum { REACH = 24 };
    static const char stops[] = ",;\t\r\n\"";
    const size_t first = first_beyond_ascii(text);
    size_t start = first, end = first;
    while (start > 0 && first - start < REACH && !strchr(stops, text->items[start - 1]))
        start--;
    while (end < text->count && !strchr(stops, text->items[end]) &&
           (end - first < REACH || (text->items[end] & 0xC0) == 0x80))
        end++;
    return wf_quote_bytes(end > start ? (const char *)text->items + start : "", end - start);
}

static void drop_mark(wf_bytes *text)
{
    while (text->count >= 3 && memcmp(text->items, "\xEF\xBB\xBF", 3) == 0)
        memmove(text->items, text->items + 3, text->count -= 3);
}

static bool is_free_of_nul(const text_file *file)
{
    const wf_bytes *text = file->bytes;
    const uint8_t *nul = text->count ? memchr(text->items, 0, text->count) : NULL;
    if (nul)
        wf_report(file->findings, WF_FATAL, line_at(file, text, (size_t)(nul - text->items)),
                  "the file holds NUL bytes, so it is damaged or is not text");
    return !nul;
}

static bool convert_from(const text_file *file, const char *encoding)
{
    decoded_text result = decode_as(file, encoding);
    wf_array_free(file->bytes);
    *file->bytes = result.text;
    if (!result.whole) {
        wf_report(file->findings, WF_FATAL, line_at(file, file->bytes, file->bytes->count),
                  "the file was read as %s, but this line is not; it is damaged, or mixes encodings", encoding);
        return false;
    }
    drop_mark(file->bytes);
    return is_free_of_nul(file);
}

/* By its mark or, for UTF-16, by the zero that comes with each ASCII character. NULL if there is neither. */
static const char *evident_encoding(const wf_bytes *bytes)
{
    static const struct {
        const char *mark, *encoding;
        size_t size;
    } marks[] = {{"\xEF\xBB\xBF", "UTF-8", 3}, {"\xFF\xFE\0\0", "UTF-32LE", 4}, {"\0\0\xFE\xFF", "UTF-32BE", 4},
                 {"\xFF\xFE", "UTF-16LE", 2},  {"\xFE\xFF", "UTF-16BE", 2},     {"\x84\x31\x95\x33", "GB18030", 4}};
    for (size_t i = 0; i < WF_COUNT_OF(marks); i++)
        if (bytes->count >= marks[i].size && memcmp(bytes->items, marks[i].mark, marks[i].size) == 0)
            return marks[i].encoding;
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < bytes->count; i++)
        zeros[i % 2] += bytes->items[i] == 0;
    for (int odd = 0; odd < 2; odd++)
        if (zeros[odd] > bytes->count / 16 && zeros[odd] > 4 * zeros[!odd])
            return odd ? "UTF-16LE" : "UTF-16BE";
    return NULL;
}

/* UTF-8 with a few bytes pasted in from elsewhere, which any other encoding would garble from end to end. */
static bool is_mostly_utf8(const wf_bytes *bytes)
{
    size_t sound = 0, stray = 0;
    for (size_t at = 0; at < bytes->count;) {
        uint32_t code;
        const size_t size = wf_utf8_decode((const char *)bytes->items + at, bytes->count - at, &code);
        sound += size > 2 || (size == 2 && code < 0x100) ? size : 0;
        stray += size == 0;
        at += size ? size : 1;
    }
    return sound >= 2 * stray;
}

static bool convert_by_evidence(const text_file *file)
{
    decoded_text chinese = decode_as(file, "GB18030"), western = decode_as(file, "WINDOWS-1252");
    const bool is_chinese = chinese.whole && wf_looks_chinese(file->bytes);
    const bool is_western = western.whole && wf_looks_western(file->bytes);
    const wf_where where = line_at(file, file->bytes, first_beyond_ascii(file->bytes));
    if (is_chinese != is_western) {
        wf_bytes *chosen = is_chinese ? &chinese.text : &western.text, old = *file->bytes;
        wf_report(file->findings, WF_ASIDE, where, "read as %s, which gives %s; if that is wrong, " WAY_OUT,
                  is_chinese ? "GB18030" : "Windows-1252", sample_of(chosen).text);
        *file->bytes = *chosen;
        *chosen = old;
    } else if (chinese.whole && western.whole) {
        wf_report(file->findings, WF_FATAL, where,
                  "the encoding cannot be told: this is %s in GB18030 and %s in Windows-1252; " WAY_OUT,
                  sample_of(&chinese.text).text, sample_of(&western.text).text);
    } else {
        wf_report(file->findings, WF_FATAL, where,
                  "the encoding cannot be told: %s is not UTF-8, and the file looks like neither GB18030 nor "
                  "Windows-1252; " WAY_OUT,
                  sample_of(file->bytes).text);
    }
    wf_array_free(&chinese.text);
    wf_array_free(&western.text);
    return is_chinese != is_western;
}

static void warn_of_lookalike(const text_file *file)
{
    decoded_text chinese = decode_as(file, "GB18030");
    wf_report(file->findings, WF_REMARK, line_at(file, file->bytes, first_beyond_ascii(file->bytes)),
              "read as UTF-8, which gives %s, but in GB18030 this is %s; say which with build --encoding",
              sample_of(file->bytes).text, sample_of(&chinese.text).text);
    wf_array_free(&chinese.text);
}

bool wf_decode_text(wf_bytes *bytes, const char *stated, const char *file, wf_findings *findings)
{
    const text_file self = {bytes, file, findings};
    const char *evident = evident_encoding(bytes);
    if (evident)
        return convert_from(&self, evident);
    if (!is_free_of_nul(&self))
        return false;
    if (!wf_utf8_valid((const char *)bytes->items, bytes->count)) {
        if (stated || is_mostly_utf8(bytes))
            return convert_from(&self, stated ? stated : "UTF-8");
        return convert_by_evidence(&self);
    }
    if (!wf_is_utf8_by_chance(bytes))
        return true;
    if (stated)
        return convert_from(&self, stated);
    warn_of_lookalike(&self);
    return true;
}
