#include "crowd/steering.h"

#include "core/jobs.h"
#include "crowd/field.h"
#include "crowd/space.h"
#include "crowd/steer/mind.h"

/* Starting a thread costs about as much as a few hundred decisions. */
enum { UNITS_A_JOB = 256, UNITS_A_THREAD = 768 };

wf_status wf_steering_make(wf_crowd *crowd)
{
    size_t slots = crowd->def.max_units;
    wf_steering *steering = crowd->steering = wf_crowd_scratch(crowd, 1, sizeof *steering);
    if (!steering)
        return WF_NO_MEMORY;
    steering->minds = wf_crowd_keep(crowd, slots, sizeof *steering->minds);
    steering->awake = wf_crowd_scratch(crowd, slots, sizeof *steering->awake);
    steering->decisions = wf_crowd_scratch(crowd, slots, sizeof *steering->decisions);
    do {
        wf_steering_desk *desk = &steering->desks[steering->threads++];
        desk->slots = wf_crowd_scratch(crowd, slots + 1, sizeof *desk->slots);
        desk->contacts = wf_crowd_scratch(crowd, slots + WF_WALLS_TO_SLIDE_ALONG, sizeof *desk->contacts);
        if (!desk->slots || !desk->contacts)
            return WF_NO_MEMORY;
    } while (steering->threads < crowd->def.threads && steering->threads < WF_MAX_STEERERS &&
             steering->threads < slots / UNITS_A_THREAD);
    return steering->minds && steering->awake && steering->decisions ? WF_OK : WF_NO_MEMORY;
}

void wf_steering_forget(wf_crowd *crowd, uint32_t slot)
{
    crowd->steering->minds[slot] = (wf_mind){.since = crowd->clock.tick, .headway = WF_ONE};
}

static wf_status decide_some(void *context, size_t job, uint32_t worker)
{
    const wf_crowd *crowd = context;
    const wf_steering *steering = crowd->steering;
    for (size_t i = job * UNITS_A_JOB; i < (job + 1) * UNITS_A_JOB && i < steering->count; i++)
        steering->decisions[i] = wf_decide_move(crowd, steering->awake[i], &steering->desks[worker]);
    return WF_OK;
}

static void decide_all(wf_crowd *crowd)
{
    const wf_steering *steering = crowd->steering;
    uint32_t worth = steering->count / UNITS_A_THREAD;
    wf_jobs jobs = {.run = decide_some,
                    .context = crowd,
                    .count = (steering->count + UNITS_A_JOB - 1) / UNITS_A_JOB,
                    .threads = worth < steering->threads ? worth : steering->threads};
    wf_jobs_run(&jobs);
}

void wf_steering_step(wf_crowd *crowd)
{
    wf_steering *steering = crowd->steering;
    steering->count = 0;
    for (uint32_t slot = 0; slot < crowd->clock.slot_count; slot++) {
        wf_unit *unit = &crowd->units[slot];
        if (wf_is_at_rest(unit))
            unit->velocity = (wf_vector){0, 0};
        else
            steering->awake[steering->count++] = slot;
    }
    if (steering->count == 0)
        return;
    decide_all(crowd);
    for (uint32_t i = 0; i < steering->count; i++)
        wf_carry_out(crowd, steering->awake[i], &steering->decisions[i]);
    for (uint32_t i = 0; i < steering->count; i++) {
        const wf_decision *decision = &steering->decisions[i];
        wf_field_note_unit(crowd, steering->awake[i]);
        if (decision->asked_count)
            wf_ask_for_way(crowd, steering->awake[i], decision);
        for (uint32_t k = 0; k < decision->asked_count; k++)
            if (!crowd->units[decision->asked[k]].has_goal)
                wf_field_note_unit(crowd, decision->asked[k]);
    }
    if (steering->count > crowd->clock.slot_count / 4)
        wf_space_rebuild(crowd);
    else
        for (uint32_t i = 0; i < steering->count; i++)
            wf_space_note_unit(crowd, steering->awake[i]);
}
