/* Hard scenes for a crowd's steering, and a plain check of the rule that nothing overlaps. */
#ifndef WF_TESTS_DRILLS_H
#define WF_TESTS_DRILLS_H

#include "crowd/crowd.h"
#include "tests/support/dice.h"

enum { WF_DRILL_HZ = 15 };

typedef struct wf_drill {
    wf_crowd crowd;
    wf_dice dice;
    int side;
    uint8_t *floor;
    bool *shut; /* by cell: rock, or under a raised wall */
    wf_vector *before;
} wf_drill;

/* In this order: an open square, its rock, the crowd, its units. */
wf_drill *wf_drill_open(int side, uint64_t seed);
void wf_drill_rock(wf_drill *drill, int x, int y, int width, int height);
void wf_drill_start(wf_drill *drill, uint32_t max_units, uint32_t threads);
/* NULL if it does not fit there. */
wf_unit *wf_drill_add(wf_drill *drill, double x, double y, double radius, double speed);
void wf_drill_send(wf_drill *drill, wf_unit *unit, double x, double y);
void wf_drill_close(wf_drill *drill);

/* Raises or drops the one wall. False, with nothing done, if a unit is in its way. */
bool wf_drill_wall(wf_drill *drill, int x, int y, int width, int height, bool raised);

void wf_drill_step(wf_drill *drill);
/* What was wrong at any moment of the last tick, or NULL. */
const char *wf_drill_fault(const wf_drill *drill);
/* How many units are not at rest. */
uint32_t wf_drill_astir(const wf_drill *drill);
double wf_drill_miss(const wf_unit *unit);

wf_drill *wf_drill_circle(uint64_t seed, int rings, int each, uint32_t threads);
wf_drill *wf_drill_blocks(uint64_t seed, int ranks, int files, uint32_t threads);
/* Two columns that cross at right angles. */
wf_drill *wf_drill_crossroads(uint64_t seed, int ranks, int files);
/* Two groups, each bound for the other's side of a wall. */
wf_drill *wf_drill_doorway(uint64_t seed, int each, int width, int length, double radius);
/* Two groups through a tunnel one cell wide, with two bends. */
wf_drill *wf_drill_tunnel(uint64_t seed, int each, double radius);
wf_drill *wf_drill_boulders(uint64_t seed, int units);
wf_drill *wf_drill_rally(uint64_t seed, int units);

#endif
