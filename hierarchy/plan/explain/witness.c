/* Attributes that meet several conditions at once, by backtracking. An attribute is tried as it is, and then at and
 * beside whatever it is compared with. */
#include <math.h>

#include "hierarchy/plan/explain/inquiry.h"

enum { MOST_CHOSEN = 256, MOST_STEPS = 2000000 };

typedef struct puzzle {
    const wf_conditions *conditions;
    wf_hurdles wanted;
    double *values;
    uint32_t chosen[MOST_CHOSEN]; /* the attributes whose values are settled */
    size_t chosen_count, steps;
} puzzle;

uint32_t wf_condition_end(const wf_conditions *conditions, uint32_t condition)
{
    return condition + 1 < conditions->entries.count ? conditions->entries.items[condition + 1]
                                                     : (uint32_t)conditions->tests.count;
}

static double value_of(wf_operand operand, const double *values)
{
    return operand.attribute == WF_NONE ? operand.number : values[operand.attribute];
}

bool wf_test_passes(const wf_test *test, const double *values)
{
    const double left = value_of(test->left, values), right = value_of(test->right, values);
    return test->passes >> ((left >= right) + (left > right)) & 1;
}

static bool is_open(const puzzle *work, uint32_t attribute)
{
    for (size_t i = 0; i < work->chosen_count; i++)
        if (work->chosen[i] == attribute)
            return false;
    return attribute != WF_NONE;
}

static bool meet_from(puzzle *work, size_t condition, uint32_t at);

/* Tries an attribute at a step from each thing that it is compared with. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_CHOSEN
static bool try_beside(puzzle *work, size_t condition, uint32_t at, uint32_t attribute, double step)
{
    const wf_conditions *all = work->conditions;
    for (size_t i = 0; i < work->wanted.count; i++) {
        const uint32_t other = wf_number_of(work->wanted.items[i]), end = wf_condition_end(all, other);
        for (uint32_t j = all->entries.items[other]; j < end && ++work->steps < MOST_STEPS; j++) {
            const wf_test *test = &all->tests.items[j];
            if ((test->left.attribute == attribute) == (test->right.attribute == attribute))
                continue;
            const double bound = value_of(test->left.attribute == attribute ? test->right : test->left, work->values);
            work->values[attribute] = fabs(step) == 0.5 ? nextafter(bound, step * INFINITY) : bound + step;
            if (meet_from(work, condition, at))
                return true;
        }
    }
    return false;
}

static bool choose(puzzle *work, size_t condition, uint32_t at, uint32_t attribute) // NOLINT(misc-no-recursion)
{
    static const double steps[] = {0, 1, -1, 0.5, -0.5}; /* a half stands for the least step there is */
    const double had = work->values[attribute];
    if (work->chosen_count == MOST_CHOSEN)
        return false;
    work->chosen[work->chosen_count++] = attribute;
    if (meet_from(work, condition, at))
        return true;
    for (size_t i = 0; i < WF_COUNT_OF(steps); i++)
        if (try_beside(work, condition, at, attribute, steps[i]))
            return true;
    work->values[attribute] = had;
    work->chosen_count--;
    return false;
}

/* Goes on from test `at`, with the wanted conditions from `condition` still to come. */
static bool meet_from(puzzle *work, size_t condition, uint32_t at) // NOLINT(misc-no-recursion)
{
    while (at != WF_UNMET && (work->steps += 1 + work->chosen_count / 8) < MOST_STEPS) {
        if (at == WF_MET && condition == work->wanted.count)
            return true;
        if (at == WF_MET)
            at = work->conditions->entries.items[wf_number_of(work->wanted.items[condition++])];
        const wf_test *test = &work->conditions->tests.items[at];
        if (is_open(work, test->left.attribute))
            return choose(work, condition, at, test->left.attribute);
        if (is_open(work, test->right.attribute))
            return choose(work, condition, at, test->right.attribute);
        at = test->next[wf_test_passes(test, work->values)];
    }
    return false;
}

bool wf_conditions_overlap(const wf_conditions *all, uint32_t a, uint32_t b)
{
    for (uint32_t i = all->entries.items[a]; i < wf_condition_end(all, a); i++)
        for (uint32_t j = all->entries.items[b]; j < wf_condition_end(all, b); j++)
            if (wf_tests_share_attribute(&all->tests.items[i], &all->tests.items[j]))
                return true;
    return false;
}

/* Conditions are solved in groups that share no attribute, so that a dead end in one never undoes another. */
// NOLINTNEXTLINE(readability-non-const-parameter): written through the puzzle
bool wf_find_witness(const wf_conditions *conditions, wf_hurdles wanted, double *values)
{
    wf_hurdle group[MOST_CHOSEN];
    if (wanted.count > MOST_CHOSEN)
        return false;
    for (size_t i = 0; i < wanted.count; i++) {
        if (wf_condition_holds(conditions, wf_number_of(wanted.items[i]), values))
            continue;
        puzzle work = {.conditions = conditions, .wanted = {group, 1}, .values = values};
        group[0] = wanted.items[i];
        for (size_t member = 0; member < work.wanted.count; member++)
            for (size_t j = 0; j < wanted.count; j++)
                if (!wf_is_among(work.wanted, wanted.items[j]) &&
                    wf_conditions_overlap(conditions, wf_number_of(group[member]), wf_number_of(wanted.items[j])))
                    group[work.wanted.count++] = wanted.items[j];
        if (!meet_from(&work, 0, WF_MET))
            return false;
    }
    return true;
}
