/* Writes out the parts of a condition that a traveller fails. The parts are read back from its tests' jumps, which
 * have already worked every `not` into the comparisons. */
#include "hierarchy/plan/explain/inquiry.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4, MOST_NAMED = 12 };

/* A run of tests that is left only for one of two places. */
typedef struct part {
    uint32_t first, end;
    uint32_t next[2]; /* on failing and on holding */
} part;

typedef struct writer {
    wf_inquiry *inquiry;
    const wf_test *tests;
    const double *witness;
    uint32_t named[MOST_NAMED]; /* the attributes mentioned */
    size_t named_count;
} writer;

static bool holds(const writer *w, part p, const double *values)
{
    uint32_t at = p.first;
    while (at < p.end)
        at = w->tests[at].next[wf_test_passes(&w->tests[at], values)];
    return at == p.next[true];
}

/* The first term of an `and`, or of an `or`: all of `whole` if it is no such thing. */
static part first_term(const writer *w, part whole, bool is_and)
{
    uint32_t farthest = 0;
    for (uint32_t at = whole.first; at + 1 < whole.end; at++) {
        for (int outcome = 0; outcome < 2; outcome++)
            if (w->tests[at].next[outcome] != whole.next[!is_and] && w->tests[at].next[outcome] > farthest)
                farthest = w->tests[at].next[outcome];
        if (farthest == at + 1) {
            whole.end = whole.next[is_and] = at + 1;
            break;
        }
    }
    return whole;
}

static void say_operand(writer *w, wf_operand operand)
{
    if (operand.attribute == WF_NONE) {
        wf_say(w->inquiry, "%.15g", operand.number);
        return;
    }
    wf_say(w->inquiry, "%s", w->inquiry->world->conditions.attributes.items[operand.attribute]);
    if (w->named_count < MOST_NAMED && !wf_is_among((wf_hurdles){w->named, w->named_count}, operand.attribute))
        w->named[w->named_count++] = operand.attribute;
}

static void say_test(writer *w, part p)
{
    static const char *const signs[8] = {"", "<", "==", "<=", ">", "!=", ">=", ""};
    const wf_test *test = &w->tests[p.first];
    const uint32_t passes = test->next[true] == p.next[true] ? test->passes : ~test->passes & 7;
    const bool bare = test->passes == (LESS | GREATER) && test->right.attribute == WF_NONE && test->right.number == 0;
    if (bare && passes == EQUAL)
        wf_say(w->inquiry, "not ");
    say_operand(w, test->left);
    if (bare)
        return;
    wf_say(w->inquiry, " %s ", signs[passes]);
    say_operand(w, test->right);
}

static bool is_wanted(const writer *w, part term)
{
    return !holds(w, term, w->inquiry->traveller.values) && (!w->witness || holds(w, term, w->witness));
}

/* `in_series` if it stands beside other terms. */
static void say_part(writer *w, part whole, bool in_series) // NOLINT(misc-no-recursion): a condition's depth is limited
{
    if (whole.first + 1 == whole.end) {
        say_test(w, whole);
        return;
    }
    const bool is_and = first_term(w, whole, true).end < whole.end;
    size_t count = 0, said = 0;
    for (part rest = whole; rest.first < rest.end; rest.first = first_term(w, rest, is_and).end)
        count += is_wanted(w, first_term(w, rest, is_and));
    wf_say(w->inquiry, "%s", in_series && count > 1 ? "(" : "");
    for (part rest = whole; rest.first < rest.end; rest.first = first_term(w, rest, is_and).end) {
        if (!is_wanted(w, first_term(w, rest, is_and)))
            continue;
        wf_say(w->inquiry, "%s", said++ == 0 ? "" : is_and ? " and " : " or ");
        say_part(w, first_term(w, rest, is_and), in_series || count > 1);
    }
    wf_say(w->inquiry, "%s", in_series && count > 1 ? ")" : "");
}

static bool is_entangled(const wf_inquiry *inquiry, part whole)
{
    const wf_conditions *all = &inquiry->world->conditions;
    for (size_t i = 0; i < inquiry->encounters.count; i++) {
        const wf_hurdle other = inquiry->encounters.items[i].hurdle;
        if (wf_type_of(other) != WF_HURDLE_CONDITION)
            continue;
        for (uint32_t a = all->entries.items[wf_number_of(other)]; a < wf_condition_end(all, wf_number_of(other)); a++)
            for (uint32_t b = whole.first; b < whole.end; b++)
                if (a != b && wf_tests_share_attribute(&all->tests.items[a], &all->tests.items[b]))
                    return true;
    }
    return false;
}

void wf_say_needs(wf_inquiry *inquiry, uint32_t condition, const double *witness)
{
    const wf_conditions *all = &inquiry->world->conditions;
    const part whole = {all->entries.items[condition], wf_condition_end(all, condition), {WF_UNMET, WF_MET}};
    writer w = {inquiry, all->tests.items, witness && is_entangled(inquiry, whole) ? witness : NULL, {0}, 0};
    say_part(&w, whole, false);
    for (size_t i = 0; i < w.named_count; i++)
        wf_say(inquiry, "%s%s is %.15g",
               i == 0                  ? ", but "
               : i + 1 < w.named_count ? ", "
                                       : " and ",
               all->attributes.items[w.named[i]], inquiry->traveller.values[w.named[i]]);
}
