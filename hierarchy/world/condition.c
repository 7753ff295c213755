#include "hierarchy/world/condition.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/text.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4 };

typedef enum token_type { END, NAME, NUMBER, COMPARISON, NOT, AND, OR, OPEN, CLOSE, STRAY } token_type;

typedef struct parser {
    wf_conditions *conditions;
    const char *text, *at; /* `at` is the token in hand */
    size_t length;
    token_type type;
    double number;
    uint32_t passes;
    int depth;
    wf_error *error;
} parser;

/* The jumps of a part that are still to be aimed: for failing and for passing, a chain through the `next` fields.
 * A jump is twice its test's number, plus its outcome. */
typedef struct loose_ends {
    uint32_t first[2], last[2];
} loose_ends;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The bytes of a name's next character, or 0. Signs and spaces from outside ASCII are not letters: they are far more
 * likely to be a word processor's version of an operator. */
static size_t name_character(const char *at)
{
    uint32_t code = 0;
    size_t size = wf_utf8_decode(at, *at ? strlen(at) : 0, &code);
    if (code < 0x80)
        return code == '_' || code == '.' || is_digit((char)code) || ((code | 32) >= 'a' && (code | 32) <= 'z');
    const bool sign = code < 0xC0 || (code >= 0x2000 && code < 0x2C00 && code != 0x200C && code != 0x200D) ||
                      (code >= 0x3000 && code < 0x3005) || (code >= 0x3008 && code < 0x3021) ||
                      (code >= 0xFE30 && code < 0xFE70) || (code >= 0xFEFF && code < 0xFF66);
    return sign ? 0 : size;
}

/* By hand, because strtod follows the locale. Returns the length, or 0. */
static size_t read_number(const char *text, double *number)
{
    const char *at = text + (*text == '-' || *text == '+');
    double digits = 0;
    int decimals = 0, exponent = 0;
    if (!is_digit(at[*at == '.']))
        return 0;
    for (; is_digit(*at); at++)
        digits = 10 * digits + (*at - '0');
    for (at += *at == '.'; is_digit(*at); at++, decimals++)
        digits = 10 * digits + (*at - '0');
    if ((*at | 32) == 'e' && is_digit(at[1 + (at[1] == '-' || at[1] == '+')])) {
        const int sign = at[1] == '-' ? -1 : 1;
        for (at += 1 + !is_digit(at[1]); is_digit(*at) && abs(exponent) < 1000; at++)
            exponent = 10 * exponent + sign * (*at - '0');
    }
    exponent -= decimals;
    *number = (*text == '-' ? -1 : 1) * (exponent < 0 ? digits / pow(10, -exponent) : digits * pow(10, exponent));
    return isfinite(*number) && !name_character(at) ? (size_t)(at - text) : 0;
}

static bool is_word(const parser *p, const char *word)
{
    for (size_t i = 0; i < p->length; i++)
        if ((p->at[i] | 32) != word[i])
            return false;
    return word[p->length] == '\0';
}

static void advance(parser *p)
{
    p->at += p->length;
    p->at += strspn(p->at, " \t\r\n");
    const char c = *p->at;
    p->length = read_number(p->at, &p->number);
    p->type = p->length ? NUMBER : END;
    if (p->length || !c)
        return;
    for (size_t size; (size = name_character(p->at + p->length));)
        p->length += size;
    if (p->length) {
        p->type = is_digit(c) || c == '.' ? STRAY
                  : is_word(p, "not")     ? NOT
                  : is_word(p, "and")     ? AND
                  : is_word(p, "or")      ? OR
                                          : NAME;
    } else if (c == '<' || c == '>' || ((c == '=' || c == '!') && p->at[1] == '=')) {
        p->type = COMPARISON;
        p->length = 1 + (p->at[1] == '=');
        p->passes = c == '!' ? LESS | GREATER
                             : (c == '<'   ? LESS
                                : c == '>' ? GREATER
                                           : 0) |
                                   (p->length == 2 ? EQUAL : 0);
    } else {
        p->type = c == '(' ? OPEN : c == ')' ? CLOSE : STRAY;
        for (p->length = 1; (p->at[p->length] & 0xC0) == 0x80;)
            p->length++;
    }
}

/* What to type in place of the stray character in hand. */
static const char *stray_hint(const parser *p)
{
    enum { WIDE_SHIFT = 0xFEE0 };
    uint32_t code = 0;
    (void)wf_utf8_decode(p->at, p->length, &code);
    if (code > ' ' + WIDE_SHIFT && code <= '~' + WIDE_SHIFT)
        return ", which is full-width; type it in ASCII";
    return code == '='      ? "; write =="
           : code == '&'    ? "; write and"
           : code == '|'    ? "; write or"
           : code == '!'    ? "; write not"
           : code == 0x2265 ? "; write >="
           : code == 0x2264 ? "; write <="
           : code == 0x2260 ? "; write !="
           : code >= 0x80   ? "; only ASCII signs and spaces are understood"
                            : "";
}

static wf_status fail_here(const parser *p, const char *expected)
{
    unsigned position = 1;
    for (const char *at = p->text; at < p->at; at++)
        position += (*at & 0xC0) != 0x80;
    if (p->type == END)
        return wf_fail(p->error, WF_BAD_REQUEST, "expected %s at character %u, but the condition ends there", expected,
                       position);
    const char *hint = p->type == STRAY                     ? stray_hint(p)
                       : p->type == NAME && (*p->at & 0x80) ? "; the operators are English words"
                                                            : "";
    return wf_fail(p->error, WF_BAD_REQUEST, "expected %s at character %u, but found %s%s", expected, position,
                   wf_quote_bytes(p->at, p->length).text, hint);
}

static wf_status parse_operand(parser *p, wf_operand *operand)
{
    wf_conditions *all = p->conditions;
    *operand = (wf_operand){WF_NONE, p->number};
    if (p->type != NAME && p->type != NUMBER)
        return fail_here(p, "a name or a number");
    if (p->type == NAME) {
        const char *name = wf_arena_text(&all->text, p->at, p->length);
        if (!name)
            return wf_fail_memory(p->error);
        operand->attribute = wf_names_find(&all->attribute_names, name);
        if (operand->attribute == WF_NONE) {
            operand->attribute = (uint32_t)all->attributes.count;
            if (!wf_array_push(&all->attributes, name) ||
                !wf_names_add(&all->attribute_names, name, operand->attribute))
                return wf_fail_memory(p->error);
        }
    }
    advance(p);
    return WF_OK;
}

static uint32_t *jump_at(const parser *p, uint32_t jump)
{
    return &p->conditions->tests.items[jump / 2].next[jump % 2];
}

static void aim(const parser *p, uint32_t chain, uint32_t target)
{
    while (chain != WF_NONE) {
        uint32_t *jump = jump_at(p, chain);
        chain = *jump;
        *jump = target;
    }
}

/* After `left`, the part `right` was tried on this outcome. The other outcome of either settles both. */
static loose_ends combine(const parser *p, loose_ends left, loose_ends right, int outcome)
{
    *jump_at(p, left.last[!outcome]) = right.first[!outcome];
    right.first[!outcome] = left.first[!outcome];
    return right;
}

/* A bare operand, a comparison, or a run of them such as `10 <= level < 20`. */
static wf_status parse_comparison(parser *p, loose_ends *ends)
{
    wf_test test = {.right = {WF_NONE, 0}, .passes = LESS | GREATER, .next = {WF_NONE, WF_NONE}};
    WF_TRY(parse_operand(p, &test.left));
    for (bool first = true; first || p->type == COMPARISON; first = false, test.left = test.right) {
        if (p->type == COMPARISON) {
            test.passes = p->passes;
            advance(p);
            WF_TRY(parse_operand(p, &test.right));
        }
        const uint32_t number = (uint32_t)p->conditions->tests.count;
        if (!wf_array_push(&p->conditions->tests, test))
            return wf_fail_memory(p->error);
        const loose_ends own = {{2 * number, 2 * number + 1}, {2 * number, 2 * number + 1}};
        if (!first)
            aim(p, ends->first[true], number);
        *ends = first ? own : combine(p, *ends, own, true);
    }
    return WF_OK;
}

static wf_status parse_series(parser *p, token_type joiner, loose_ends *ends);

static wf_status parse_factor(parser *p, loose_ends *ends) // NOLINT(misc-no-recursion): the depth is limited
{
    bool negated = false;
    for (; p->type == NOT; advance(p))
        negated = !negated;
    if (p->type != OPEN) {
        WF_TRY(parse_comparison(p, ends));
    } else {
        if (++p->depth > WF_MAX_CONDITION_DEPTH)
            return fail_here(p, "no deeper brackets");
        advance(p);
        WF_TRY(parse_series(p, OR, ends));
        if (p->type != CLOSE)
            return fail_here(p, "\"and\", \"or\" or \")\"");
        p->depth--;
        advance(p);
    }
    if (negated)
        *ends = (loose_ends){{ends->first[1], ends->first[0]}, {ends->last[1], ends->last[0]}};
    return WF_OK;
}

static wf_status parse_series(parser *p, token_type joiner, loose_ends *ends) // NOLINT(misc-no-recursion)
{
    const int goes_on = joiner == AND;
    for (bool first = true; first || p->type == joiner; first = false) {
        if (!first) {
            aim(p, ends->first[goes_on], (uint32_t)p->conditions->tests.count);
            advance(p);
        }
        loose_ends part = {{0}, {0}};
        WF_TRY(joiner == OR ? parse_series(p, AND, &part) : parse_factor(p, &part));
        *ends = first ? part : combine(p, *ends, part, goes_on);
    }
    return WF_OK;
}

wf_status wf_condition_compile(wf_conditions *conditions, const char *text, uint32_t *id, wf_error *error)
{
    *id = text ? wf_names_find(&conditions->texts, text) : WF_NONE;
    if (!text || *id != WF_NONE)
        return WF_OK;
    if (strlen(text) > WF_MAX_CONDITION_BYTES)
        return wf_fail(error, WF_BAD_REQUEST, "a condition may have at most %u bytes", WF_MAX_CONDITION_BYTES);
    parser p = {.conditions = conditions, .text = text, .at = text, .error = error};
    advance(&p);
    if (p.type == END)
        return WF_OK;
    const uint32_t entry = (uint32_t)conditions->tests.count;
    loose_ends ends = {{0}, {0}};
    WF_TRY(parse_series(&p, OR, &ends));
    if (p.type != END)
        return fail_here(&p, "\"and\", \"or\" or the end");
    aim(&p, ends.first[true], WF_MET);
    aim(&p, ends.first[false], WF_UNMET);
    const char *kept = wf_arena_text(&conditions->text, text, strlen(text));
    *id = (uint32_t)conditions->entries.count;
    if (!kept || !wf_array_push(&conditions->entries, entry) || !wf_names_add(&conditions->texts, kept, *id))
        return wf_fail_memory(error);
    return WF_OK;
}

void wf_conditions_free(wf_conditions *conditions)
{
    wf_names_free(&conditions->texts);
    wf_names_free(&conditions->attribute_names);
    wf_array_free(&conditions->attributes);
    wf_array_free(&conditions->tests);
    wf_array_free(&conditions->entries);
    wf_arena_free(&conditions->text);
}

bool wf_condition_holds(const wf_conditions *conditions, uint32_t id, const double *values)
{
    uint32_t at = conditions->entries.items[id];
    while (at < WF_MET) {
        const wf_test *test = &conditions->tests.items[at];
        const double left = test->left.attribute == WF_NONE ? test->left.number : values[test->left.attribute];
        const double right = test->right.attribute == WF_NONE ? test->right.number : values[test->right.attribute];
        at = test->next[(test->passes & (left < right ? LESS : left > right ? GREATER : EQUAL)) != 0];
    }
    return at == WF_MET;
}
