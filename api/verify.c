/* Whether a track was possible. */
#include <math.h>
#include <time.h>

#include "api/asking.h"
#include "api/sized.h"
#include "core/error.h"
#include "hierarchy/live/ledger.h"
#include "hierarchy/plan/track/track.h"

static const double DEFAULT_SECONDS = 1;

static wf_status check_tolerance(const char *name, double value, wf_error *error)
{
    if (value == WF_UNSET || (value >= 0 && value <= WF_MAX_TOLERANCE))
        return WF_OK;
    return wf_fail(error, WF_BAD_REQUEST, "the tolerance's %s must be from 0 to %g, not %g", name, WF_MAX_TOLERANCE,
                   value);
}

/* The last revision whose changes are all at least this old. */
static uint64_t settled_revision(const wf_world *world, double seconds)
{
    uint64_t revision = world->revision;
    struct timespec clock;
    if (!world->standing || !world->ledger || seconds == 0 || clock_gettime(CLOCK_REALTIME, &clock) != 0)
        return revision;
    const double since = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec - seconds;
    const wf_entries *entries = &world->ledger->entries;
    for (size_t i = entries->count; i-- > 0 && entries->items[i]->made > since;)
        revision = entries->items[i]->revision - 1;
    return revision;
}

static wf_status check_sample(const wf_sample *sample, bool untimed, wf_error *error)
{
    const wf_point at = sample->position.at;
    if (!untimed && !(fabs(sample->time) <= WF_MAX_TRACK_TIME))
        return wf_fail(error, WF_BAD_REQUEST, "a time must be a number within %g of 0", WF_MAX_TRACK_TIME);
    if (sample->position.axes != 0 && !(fabs(at.x) <= WF_MAX_COORDINATE && fabs(at.y) <= WF_MAX_COORDINATE &&
                                        (sample->position.axes == 2 || fabs(at.z) <= WF_MAX_COORDINATE)))
        return wf_fail(error, WF_BAD_REQUEST, "each coordinate must be a number within %g of 0", WF_MAX_COORDINATE);
    if (sample->speed != WF_UNSET && !(sample->speed >= WF_MIN_PACE && sample->speed <= WF_MAX_PACE))
        return wf_fail(error, WF_BAD_REQUEST, "speed must be from %g to %g, not %g", WF_MIN_PACE, WF_MAX_PACE,
                       sample->speed);
    return WF_OK;
}

static wf_status take_sample(wf_judge *judge, const wf_sample *given, bool untimed, const char **reason,
                             wf_error *error)
{
    wf_sample copy;
    if (given->size != sizeof copy) {
        copy = (wf_sample)WF_SAMPLE_INIT;
        WF_TRY(wf_sized_read(&copy, given, error));
        given = &copy;
    }
    WF_TRY(check_sample(given, untimed, error));
    return wf_judge_sample(judge, given, reason, error);
}

static wf_status ask_verdict(wf_planner *planner, const wf_sample *samples, size_t count,
                             const wf_verify_options *options, const wf_verdict **verdict, wf_error *error)
{
    wf_verify_options ours = WF_VERIFY_OPTIONS_INIT;
    WF_TRY(wf_sized_read(&ours, options, error));
    WF_TRY(wf_begin_asking(planner, (const void *)verdict, (wf_question){.by = WF_BY_COST, .shape = WF_PATH_ENDS},
                           ours.traveller, error));
    if (count > 0 && !samples)
        return wf_fail(error, WF_BAD_REQUEST, "the track's samples are missing");
    if (count > WF_MAX_SAMPLES)
        return wf_fail(error, WF_TOO_LARGE, "a track may have at most %u samples in one call", WF_MAX_SAMPLES);
    WF_TRY(check_tolerance("seconds", ours.seconds, error));
    WF_TRY(check_tolerance("distance", ours.distance, error));
    WF_TRY(check_tolerance("height", ours.height, error));
    const double seconds = ours.seconds == WF_UNSET ? DEFAULT_SECONDS : ours.seconds;
    const wf_track_rules rules = {seconds,      ours.distance,
                                  ours.height,  ours.declared_links,
                                  ours.untimed, settled_revision(planner->held, ours.untimed ? 0 : seconds)};
    wf_judge *judge;
    WF_TRY(wf_judge_begin(planner, &rules, ours.carry, &judge, error));
    const char *reason = NULL;
    size_t done = 0;
    for (; done < count && !reason; done++) {
        /* They lie as far apart as the caller's struct is long. */
        const wf_sample *sample = (const void *)((const char *)samples + done * samples->size);
        wf_error cause;
        const wf_status status = take_sample(judge, sample, ours.untimed, &reason, &cause);
        if (status != WF_OK)
            return wf_fail(error, status, "track[%zu]: %s", done, cause.message);
    }
    return wf_judge_finish(judge, done - 1, verdict, error);
}

wf_status wf_verify(wf_planner *planner, const wf_sample *samples, size_t count, const wf_verify_options *options,
                    const wf_verdict **verdict, wf_error *error)
{
    return wf_end_asking(planner, ask_verdict(planner, samples, count, options, verdict, error), error);
}
