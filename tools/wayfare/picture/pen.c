#include "tools/wayfare/picture/pen.h"

#include <string.h>

#include "core/text.h"

/* Returns the first character's length in bytes. One that XML forbids, or a control, becomes '?'. */
static size_t next_character(const char *text, uint32_t *code)
{
    size_t size = wf_utf8_decode(text, strnlen(text, 4), code);
    if (size == 0 || *code < 0x20 || (*code >= 0x7F && *code < 0xA0) || *code == 0xFFFE || *code == 0xFFFF)
        *code = '?';
    return size ? size : 1;
}

static void put_character(FILE *out, const char *bytes, size_t size, uint32_t code)
{
    if (code == '&' || code == '<' || code == '>')
        fputs(code == '&' ? "&amp;" : code == '<' ? "&lt;" : "&gt;", out);
    else
        fprintf(out, "%.*s", code == '?' ? 1 : (int)size, code == '?' ? "?" : bytes);
}

void wf_pen_escape(FILE *out, const char *text)
{
    while (*text) {
        uint32_t code;
        size_t size = next_character(text, &code);
        put_character(out, text, size, code);
        text += size;
    }
}

static double width_of(const wf_lettering *lettering, uint32_t code)
{
    double ems = 0.62;
    if (code >= 0x1100 || (code < 0x80 && strchr("mwMW@%", (int)code)))
        ems = 1;
    else if (code == 0xB7 || (code < 0x80 && strchr(" .,:;'-fijlrt", (int)code)))
        ems = 0.36;
    else if (code >= 'A' && code <= 'Z')
        ems = 0.7;
    return ems * lettering->size * (lettering->bold ? 1.14 : 1);
}

double wf_pen_measure(const wf_lettering *lettering, const char *text)
{
    double width = 0;
    while (*text) {
        uint32_t code;
        text += next_character(text, &code);
        width += width_of(lettering, code);
    }
    return width;
}

void wf_pen_write(FILE *out, const wf_lettering *lettering, wf_pixel at, double room, const char *text)
{
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"%g\" fill=\"%s\" text-anchor=\"%s\"%s>", at.x, at.y,
            lettering->size, lettering->colour, lettering->anchor, lettering->bold ? " font-weight=\"bold\"" : "");
    bool fits = wf_pen_measure(lettering, text) <= room;
    for (double used = lettering->size; *text;) {
        uint32_t code;
        size_t size = next_character(text, &code);
        used += width_of(lettering, code);
        if (!fits && used > room)
            break;
        put_character(out, text, size, code);
        text += size;
    }
    fputs(fits ? "</text>\n" : "\u2026</text>\n", out);
}

/* Rows overlap by a hair, or rounding would leave seams between them. */
void wf_pen_begin_squares(FILE *out, const char *name, wf_pixel corner, double side, double opacity)
{
    fprintf(out,
            "<g class=\"%s\" transform=\"translate(%.2f %.2f) scale(%.6g)\" opacity=\"%g\" fill=\"none\" "
            "stroke-width=\"1.02\" stroke-linecap=\"butt\" shape-rendering=\"crispEdges\">\n",
            name, corner.x, corner.y + side / 2, side, opacity);
}

/* A to Z, then AA to ZZ. */
static wf_words say_letters(size_t number)
{
    const size_t round = (number - 1) / 26;
    const char last = (char)('A' + (number - 1) % 26);
    return round ? (wf_words){{(char)('A' + (round - 1) % 26), last}} : (wf_words){{last}};
}

void wf_pen_symbol(FILE *out, wf_symbol symbol, size_t number, wf_pixel at)
{
    static const struct {
        const char *name, *fill, *rim, *glyph;
    } looks[] = {
        [WF_SYMBOL_START] = {"start", WF_INK_START, "#fff", "M-2.8-4.6 5 0-2.8 4.6z"},
        [WF_SYMBOL_GOAL] = {"goal", WF_INK_WALK, "#fff", "M-3.8-5.2h8.8l-2 3 2 3h-7.2v4.8h-1.6z"},
        [WF_SYMBOL_STOP] = {"stop", WF_INK_STOP, "#fff", NULL},
        [WF_SYMBOL_SHORT] = {"short", WF_INK_WALK, "#fff", "M-5.6-1.8h11.2v3.6h-11.2z"},
        [WF_SYMBOL_DEPARTURE] = {"departure", WF_INK_LINK, "#fff", NULL},
        [WF_SYMBOL_ARRIVAL] = {"arrival", "#fff", WF_INK_LINK, NULL},
        [WF_SYMBOL_PUT_BACK] = {"put-back", WF_INK_STOP, "#fff", "M-6 0-.5-5.2v3.3h6v3.8h-6v3.3z"},
        [WF_SYMBOL_OFFENCE] = {"offence", WF_INK_OFFENCE, "#fff", "M-5-3l2-2 3 3 3-3 2 2-3 3 3 3-2 2-3-3-3 3-2-2 3-3z"},
    };
    fprintf(out,
            "<g class=\"%s\" transform=\"translate(%.1f %.1f)\"><circle r=\"%d\" fill=\"%s\" stroke=\"%s\" "
            "stroke-width=\"1.6\"/>",
            looks[symbol].name, at.x, at.y, WF_SYMBOL_RADIUS, looks[symbol].fill, looks[symbol].rim);
    const wf_words label = symbol == WF_SYMBOL_STOP ? say_letters(number) : wf_say_number((double)number, 0);
    const size_t length = strlen(label.text);
    const double size = length == 1 ? 12 : length == 2 ? 10.5 : 7.5;
    if (looks[symbol].glyph)
        fprintf(out, "<path d=\"%s\" fill=\"#fff\"/>", looks[symbol].glyph);
    else
        fprintf(out,
                "<text y=\"%.1f\" font-size=\"%g\" font-weight=\"bold\" text-anchor=\"middle\" fill=\"%s\">%s</text>",
                size * 0.36, size, looks[symbol].rim, label.text);
    fputs("</g>\n", out);
}
