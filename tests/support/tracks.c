/* What becomes of a player's samples: the network delays them, and the server judges them. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/players.h"

#define LONGEST_DELAY 0.9

void wf_track_delay(wf_player *player, wf_lag lag)
{
    wf_stage *stage = player->stage;
    const double tick = wf_stage_between(stage, 0.05, LONGEST_DELAY), epoch = wf_chance(&stage->dice, 30) ? 1.7e9 : 0;
    double arrival = 0;
    for (wf_sample *sample = player->samples; sample < player->samples + player->count; sample++) {
        double delay = 0;
        if (lag == WF_LAG_LATE)
            delay = wf_stage_between(stage, 0, tick);
        else if (lag == WF_LAG_STALLS && wf_chance(&stage->dice, 10))
            delay = wf_stage_between(stage, 0.3, LONGEST_DELAY);
        arrival = fmax(arrival, lag == WF_LAG_TICKS ? ceil(sample->time / tick) * tick : sample->time + delay);
        sample->time = epoch + arrival;
    }
}

static wf_ruling judge_in_calls(wf_player *player, int longest_call)
{
    wf_stage *stage = player->stage;
    wf_verify_options options = WF_VERIFY_OPTIONS_INIT;
    options.traveller = &stage->traveller;
    options.declared_links = player->declares;
    options.distance = player->distance;
    char carry[4096];
    double least_time = 0;
    for (size_t done = 0, count; done < player->count; done += count) {
        count = longest_call ? (size_t)wf_roll(&stage->dice, 1, longest_call) : player->count;
        count = count < player->count - done ? count : player->count - done;
        const wf_verdict *verdict = NULL;
        wf_error error;
        if (wf_verify(stage->planner, player->samples + done, count, &options, &verdict, &error) != WF_OK)
            fail_msg("%s", error.message);
        if (!verdict->valid) {
            wf_ruling ruling = {.index = done + verdict->index, .last_valid = verdict->last_valid.at};
            (void)snprintf(ruling.reason, sizeof ruling.reason, "%s", verdict->reason);
            (void)snprintf(ruling.message, sizeof ruling.message, "%s", verdict->message);
            if (verdict->last_valid.name)
                (void)snprintf(ruling.zone, sizeof ruling.zone, "%s", verdict->last_valid.name);
            return ruling;
        }
        assert_in_range(snprintf(carry, sizeof carry, "%s", verdict->carry), 1, sizeof carry - 1);
        options.carry = carry;
        least_time = verdict->least_time;
    }
    return (wf_ruling){.valid = true, .least_time = least_time};
}

wf_ruling wf_track_judge(wf_player *player, bool split)
{
    const wf_ruling whole = judge_in_calls(player, 0);
    if (!split)
        return whole;
    const wf_ruling parts = judge_in_calls(player, wf_chance(&player->stage->dice, 30) ? 1 : 20);
    if (parts.valid != whole.valid || parts.index != whole.index || strcmp(parts.reason, whole.reason) != 0 ||
        strcmp(parts.zone, whole.zone) != 0 || parts.last_valid.x != whole.last_valid.x ||
        parts.last_valid.y != whole.last_valid.y || parts.last_valid.z != whole.last_valid.z ||
        parts.least_time != whole.least_time) {
        wf_track_print(player, &whole, whole.index);
        wf_track_print(player, &parts, parts.index);
        fail_msg("short calls do not rule as one long one does");
    }
    return whole;
}

void wf_track_print(const wf_player *player, const wf_ruling *ruling, size_t last)
{
    const wf_stage *stage = player->stage;
    const wf_plain_zone *zone = wf_stage_zone(stage, player->samples[last].position);
    printf("stage %d, seed %d: cell %g, speed %g x %g, diagonal %g, radius %g%s: ", (int)stage->def.kind,
           (int)stage->def.seed, stage->cell, zone->speed, fabs(stage->traveller.speed),
           zone->grid ? zone->grid->diagonal : 0, stage->plain.who.radius, player->declares ? ", declared" : "");
    if (ruling->valid)
        printf("all %zu samples pass, in at least %g s\n", player->count, ruling->least_time);
    else
        printf("%s at %zu: %s\n", ruling->reason, ruling->index, ruling->message);
    for (size_t i = last > 7 ? last - 7 : 0; i <= last; i++) {
        const wf_sample *sample = &player->samples[i];
        printf("  %zu: %.3f s, %s %.4f, %.4f, %.4f %s%s%s\n", i, sample->time - player->samples[0].time,
               sample->position.name, sample->position.at.x, sample->position.at.y, sample->position.at.z,
               sample->via ? sample->via : "", sample->forced ? " forced" : "", sample->speed > 0 ? " mounts" : "");
    }
}
