#include "data/import/cell.h"

#include <string.h>
#include <strings.h>

#include "core/error.h"
#include "core/text.h"
#include "data/import/unicode.h"

static wf_status parse_number(const char *text, wf_decimal_mark mark, double *value, wf_error *error)
{
    const wf_numeral numeral = wf_numeral_read(text);
    *value = numeral.value[numeral.valid[mark] ? mark : !mark];
    if (numeral.valid[mark] || numeral.valid[!mark])
        return WF_OK;
    bool separators = strpbrk(text, "0123456789") && strpbrk(text, ", '") && !text[strspn(text, "0123456789+-., '")];
    return wf_fail(error, WF_BAD_REQUEST, "%s is not a number%s", wf_quote(text).text,
                   separators ? "; write decimals with a point, and thousands with no separator" : "");
}

/* Spreadsheets write TRUE and FALSE in their own language. */
static wf_status parse_flag(const char *text, wf_decimal_mark mark, double *value, wf_error *error)
{
    static const char *const words[][2] = {{"no", "yes"},
                                           {"false", "true"},
                                           {"n", "y"},
                                           {"f", "t"},
                                           {"off", "on"},
                                           {"否", "是"},
                                           {"假", "真"},
                                           {"いいえ", "はい"},
                                           {"nein", "ja"},
                                           {"falsch", "wahr"},
                                           {"non", "oui"},
                                           {"faux", "vrai"},
                                           {"falso", "verdadero"},
                                           {"falso", "verdadeiro"},
                                           {"falso", "vero"},
                                           {"onwaar", "waar"},
                                           {"нет", "да"},
                                           {"ложь", "истина"}};
    if (parse_number(text, mark, value, NULL) == WF_OK && (*value == 0 || *value == 1))
        return WF_OK;
    const wf_folded given = wf_fold_title(text);
    for (size_t i = 0; i < WF_COUNT_OF(words); i++)
        for (int truth = 0; truth < 2; truth++)
            if (strcmp(given.text, words[i][truth]) == 0) {
                *value = truth;
                return WF_OK;
            }
    return wf_fail(error, WF_BAD_REQUEST, "%s is neither yes nor no", wf_quote(text).text);
}

/* Six digits with no # are refused, since 000080 is more likely navy than 80. */
static wf_status parse_number_or_colour(const wf_field *field, const char *text, void *row, wf_error *error)
{
    enum { DIGITS = 6 };
    const char *digits = text + (*text == '#' ? 1 : strncasecmp(text, "0x", 2) == 0 ? 2 : 0);
    const bool colour = strlen(digits) == DIGITS && strspn(digits, "0123456789abcdefABCDEF") == DIGITS;
    double value = 0;
    if (colour && digits > text) {
        WF_FIELD_IN(row, field, int64_t) = WF_COLOUR_ID + strtol(digits, NULL, 16);
        return WF_OK;
    }
    if (colour || parse_number(text, WF_DECIMAL_POINT, &value, NULL) != WF_OK)
        return wf_fail(error, WF_BAD_REQUEST, "%s is neither a number from %g to %g nor a colour such as #%s",
                       wf_quote(text).text, field->least, field->most, colour ? text : "336600");
    return wf_field_set_number(field, row, value, error);
}

wf_status wf_cell_parse(const wf_field *field, const char *text, wf_decimal_mark mark, void *row, wf_arena *arena,
                        wf_error *error)
{
    if (wf_field_is_text(field))
        return wf_field_set_text(field, row, text, strlen(text), arena, error);
    if (field->takes_colours)
        return parse_number_or_colour(field, text, row, error);
    if (field->word && strcasecmp(text, field->word) == 0) {
        WF_FIELD_IN(row, field, double) = field->word_value;
        return WF_OK;
    }
    double value = 0;
    if (field->word && (parse_number(text, mark, &value, NULL) != WF_OK || value < field->least || value > field->most))
        return wf_fail(error, WF_BAD_REQUEST, "%s is neither a number from %g to %g nor \"%s\"", wf_quote(text).text,
                       field->least, field->most, field->word);
    WF_TRY(field->type == WF_FIELD_FLAG ? parse_flag(text, mark, &value, error)
                                        : parse_number(text, mark, &value, error));
    return wf_field_set_number(field, row, value, error);
}
