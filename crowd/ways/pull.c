/* Pulls a trail of cells taut. */
#include "crowd/ways/wayfinding.h"

/* In cells. It bounds the work for one corner. */
enum { LONGEST_LEG = 128 };

bool wf_pull_corner(const wf_crowd *crowd, const wf_wave *wave, wf_lane *lane)
{
    wf_square trail[LONGEST_LEG + 1] = {lane->corners[lane->count - 1]};
    uint32_t length = 0, unhindered = 0;
    for (wf_square square = trail[0]; length < LONGEST_LEG && wf_trail_advance(wave, &square);) {
        unhindered += unhindered == length && !wf_trail_is_hindered(wave, square);
        trail[++length] = square;
    }
    const wf_vector from = wf_square_point(lane->seeker.size, trail[0]);
    if (!length || (lane->found && wf_seeker_sees(crowd, &lane->seeker, from, lane->seeker.aim)))
        return false;

    /* A trail that pushes through standing units is pulled straight only where it does. */
    wf_seeker seeker = lane->seeker;
    if (!unhindered) {
        seeker.minds_standing = false;
        while (unhindered < length && wf_trail_is_hindered(wave, trail[unhindered + 1]))
            unhindered++;
    }
    uint32_t seen = 1, hidden = unhindered + 1;
    while (seen + 1 < hidden) {
        const uint32_t half = (seen + hidden) / 2, tried = 2 * seen < half ? 2 * seen : half;
        if (wf_seeker_sees(crowd, &seeker, from, wf_square_point(seeker.size, trail[tried])))
            seen = tried;
        else
            hidden = tried;
    }
    lane->corners[lane->count++] = trail[seen];
    return true;
}
