/* The fuzzer that needs no instrumentation but the sanitizers'. `make fuzz` runs it; see docs/building.md. */
#include <stdio.h>

#include "tools/fuzz/campaign.h"

static bool read_count(const char *text, uint64_t *count)
{
    char *end;
    *count = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end;
}

static bool read_setting(const char *word, wf_fuzz_plan *plan)
{
    const char *value = strchr(word, '=') + 1;
    uint64_t seconds;
    if (strncmp(word, "seed=", 5) == 0)
        return read_count(value, &plan->seed);
    if (strncmp(word, "runs=", 5) == 0)
        return read_count(value, &plan->runs);
    if (strncmp(word, "seconds=", 8) == 0 && read_count(value, &seconds))
        plan->seconds = (double)seconds;
    else if (strncmp(word, "replay=", 7) == 0)
        plan->replay = value;
    else if (strncmp(word, "folder=", 7) == 0)
        plan->folder = value;
    else
        return false;
    return true;
}

static int refuse_usage(const char *word, const char *why)
{
    fprintf(stderr, "fuzz: %s %s. The targets are:", word, why);
    for (const wf_fuzz_target *const *each = wf_fuzz_targets; *each; each++)
        fprintf(stderr, " %s", (*each)->name);
    fputc('\n', stderr);
    return 2;
}

/* Settings, as in seed=3, come before the names of any targets. */
int main(int count, char **words)
{
    wf_fuzz_plan plan = {.seed = 1, .folder = "."};
    int first = 1, passed = 0, failed = 0;
    for (; first < count && strchr(words[first], '='); first++)
        if (!read_setting(words[first], &plan))
            return refuse_usage(words[first], "is not a setting with a whole number");
    for (int i = first; i < count; i++)
        if (!wf_fuzz_find(words[i]))
            return refuse_usage(words[i], "is not a target");
    if (plan.replay && count - first != 1)
        return refuse_usage(plan.replay, "needs one target");
    for (int i = 0; first < count ? first + i < count : wf_fuzz_targets[i] != NULL; i++) {
        if (wf_fuzz_campaign(first < count ? wf_fuzz_find(words[first + i]) : wf_fuzz_targets[i], &plan))
            passed++;
        else
            failed++;
    }
    printf("%d passed, %d failed\n", passed, failed);
    return failed != 0;
}
