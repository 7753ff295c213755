#include "data/import/cell.h"

#include <string.h>
#include <strings.h>

#include "core/error.h"
#include "core/text.h"

static wf_status parse_number(const char *text, double *value, wf_error *error)
{
    char *end = NULL;
    *value = strtod(text, &end);
    /* strtod alone would take "nan", "inf" and hexadecimal. */
    if (end != text && *end == '\0' && text[strspn(text, "0123456789+-.eE")] == '\0')
        return WF_OK;
    bool separators = strpbrk(text, "0123456789") && strpbrk(text, ", '") && !text[strspn(text, "0123456789+-., '")];
    return wf_fail(error, WF_BAD_REQUEST, "%s is not a number%s", wf_quote(text).text,
                   separators ? "; write decimals with a point, and thousands with no separator" : "");
}

static wf_status parse_flag(const char *text, double *value, wf_error *error)
{
    static const char *const words[][2] = {{"no", "yes"}, {"false", "true"}, {"n", "y"}, {"f", "t"}, {"off", "on"}};
    for (size_t i = 0; i < WF_COUNT_OF(words); i++)
        for (int truth = 0; truth < 2; truth++)
            if (strcasecmp(text, words[i][truth]) == 0) {
                *value = truth;
                return WF_OK;
            }
    if (parse_number(text, value, NULL) == WF_OK && (*value == 0 || *value == 1))
        return WF_OK;
    return wf_fail(error, WF_BAD_REQUEST, "%s is neither yes nor no", wf_quote(text).text);
}

wf_status wf_cell_parse(const wf_field *field, const char *text, void *row, wf_arena *arena, wf_error *error)
{
    if (wf_field_is_text(field))
        return wf_field_set_text(field, row, text, strlen(text), arena, error);
    if (field->zero_word && strcasecmp(text, field->zero_word) == 0) {
        WF_FIELD_IN(row, field, double) = 0;
        return WF_OK;
    }
    double value = 0;
    if (field->zero_word && (parse_number(text, &value, NULL) != WF_OK || value < field->least || value > field->most))
        return wf_fail(error, WF_BAD_REQUEST, "%s is neither a number from %g to %g nor \"%s\"", wf_quote(text).text,
                       field->least, field->most, field->zero_word);
    WF_TRY(field->type == WF_FIELD_FLAG ? parse_flag(text, &value, error) : parse_number(text, &value, error));
    return wf_field_set_number(field, row, value, error);
}
