#include "core/text.h"

#include <stdio.h>
#include <string.h>

size_t wf_utf8_decode(const char *text, size_t length, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (length == 0)
        return 0;
    if (bytes[0] < 0x80) {
        *code = bytes[0];
        return 1;
    }
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return 0;
    size_t size = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    if (size > length)
        return 0;
    uint32_t value = bytes[0] & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    if (value < least[size] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 0;
    *code = value;
    return size;
}

bool wf_utf8_valid(const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        uint32_t code;
        size_t size = wf_utf8_decode(text + at, length - at, &code);
        if (size == 0)
            return false;
        at += size;
    }
    return true;
}

/* The length of the first character, or 0 if a terminal or a log should not be given it. */
static size_t printable_size(const char *text, size_t length)
{
    uint32_t code = 0;
    size_t size = wf_utf8_decode(text, length, &code);
    return code < 0x20 || (code >= 0x7F && code < 0xA0) ? 0 : size;
}

void wf_text_mend(char *text)
{
    size_t length = strlen(text);
    for (size_t at = 0; at < length;) {
        size_t size = printable_size(text + at, length - at);
        if (size == 0)
            text[at++] = '?';
        at += size;
    }
}

wf_quoted wf_quote_bytes(const char *text, size_t length)
{
    wf_quoted quoted = {"\""};
    const size_t room = sizeof quoted.text - sizeof "\\xFF...\"";
    size_t used = 1, at = 0;
    while (at < length && used < room) {
        size_t size = printable_size(text + at, length - at);
        if (size == 0) {
            used += (size_t)snprintf(quoted.text + used, 5, "\\x%02X", (unsigned char)text[at++]);
            continue;
        }
        memcpy(quoted.text + used, text + at, size);
        used += size;
        at += size;
    }
    (void)snprintf(quoted.text + used, sizeof quoted.text - used, "%s\"", at < length ? "..." : "");
    return quoted;
}

wf_quoted wf_quote(const char *text)
{
    return wf_quote_bytes(text, strlen(text));
}
