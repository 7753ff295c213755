#include "tools/load/tally.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/array.h"

void wf_spread_add(wf_spread *spread, double seconds)
{
    int doublings;
    const double fraction = frexp(fmax(seconds * 1e6, 1), &doublings);
    const size_t bucket = (size_t)(doublings - 1) * WF_SPREAD_STEPS + (size_t)((2 * fraction - 1) * WF_SPREAD_STEPS);
    spread->buckets[bucket < WF_COUNT_OF(spread->buckets) ? bucket : WF_COUNT_OF(spread->buckets) - 1]++;
    spread->count++;
    spread->longest = fmax(spread->longest, seconds);
}

double wf_spread_rank(const wf_spread *spread, double share)
{
    const double wanted = ceil(share * (double)spread->count);
    uint64_t passed = 0;
    for (int bucket = 0; bucket < WF_SPREAD_STEPS * WF_SPREAD_DOUBLINGS; bucket++) {
        passed += spread->buckets[bucket];
        if ((double)passed < wanted)
            continue;
        const double top = ldexp(1 + (bucket % WF_SPREAD_STEPS + 1.0) / WF_SPREAD_STEPS, bucket / WF_SPREAD_STEPS);
        return fmin(top * 1e-6, spread->longest);
    }
    return spread->longest;
}

static const char SUCCESS[] = "\242ok\303", FAILURE[] = "\242ok\302\245error", CODE[] = "\244code";

static bool begins_with(const uint8_t *at, const uint8_t *end, const char *text)
{
    return (size_t)(end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

/* Where a failure's keys begin `at`, its code's head, and otherwise NULL. No UTF-8 text can pass for these bytes. */
static const uint8_t *code_of_failure(const uint8_t *at, const uint8_t *end)
{
    if (!begins_with(at, end, FAILURE))
        return NULL;
    at += strlen(FAILURE);
    if (at == end || *at >> 4 != 8 || !begins_with(at + 1, end, CODE))
        return NULL;
    at += 1 + strlen(CODE);
    return at < end && *at >> 5 == 5 && (*at & 31) < end - at ? at : NULL;
}

bool wf_tally_is_busy(const uint8_t *reply, size_t size)
{
    const uint8_t *code = size ? code_of_failure(reply + 1, reply + size) : NULL;
    return code && begins_with(code, reply + size, "\244busy");
}

/* The last place is for all that find no room. */
static void count_named(wf_load_tally *tally, const char *name, uint64_t count)
{
    size_t i = 0;
    while (i < tally->code_count && i < WF_MOST_TALLIED_CODES - 1 && strcmp(tally->codes[i].name, name) != 0)
        i++;
    if (i == tally->code_count) {
        (void)snprintf(tally->codes[i].name, sizeof tally->codes[i].name, "%s",
                       i == WF_MOST_TALLIED_CODES - 1 ? "other" : name);
        tally->code_count++;
    }
    tally->codes[i].count += count;
}

static void count_code(wf_load_tally *tally, const uint8_t *code, uint64_t count)
{
    char name[sizeof tally->codes->name] = "";
    for (size_t i = 0; i < (*code & 31U) && i < sizeof name - 1; i++)
        name[i] = (char)(code[1 + i] > ' ' && code[1 + i] < 127 ? code[1 + i] : '?');
    count_named(tally, name, count);
}

void wf_tally_errors(wf_load_tally *tally, const uint8_t *reply, size_t size, uint32_t batch)
{
    const uint8_t *end = reply + size, *at = size ? reply + 1 : end, *code = code_of_failure(at, end);
    if (code) {
        count_code(tally, code, batch ? batch : 1);
        return;
    }
    if (!begins_with(at, end, SUCCESS)) {
        count_named(tally, "malformed", batch ? batch : 1);
        return;
    }
    for (; batch && (at = memmem(at, (size_t)(end - at), FAILURE, strlen(FAILURE))); at++)
        if ((code = code_of_failure(at, end)))
            count_code(tally, code, 1);
}
