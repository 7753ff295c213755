/* Prints the hashes of seeded battles, which every build must agree on. Fails if a second thread or a restore changes
 * one. It needs only crowd/ and core/, so that it cross-compiles. No expression rolls the dice twice, since compilers
 * would choose the order. */
#include <inttypes.h>
#include <stdio.h>

#include "crowd/roster.h"
#include "tests/support/dice.h"

enum { WIDEST = 128, TICK_HZ = 15, TEAMS = 4, MOST_BLOCKS = 6, CHECKPOINTS = 3 };

typedef struct battle {
    const char *name;
    int side;
    uint32_t units, ticks;
    uint32_t restores_every; /* in ticks */
} battle;

/* Only the host is large enough for the crowd to think a second thread worth starting. */
static const battle BATTLES[] = {
    {"skirmish", 32, 60, 240, 1}, {"melee", 56, 250, 120, 7}, {"host", WIDEST, 2000, 12, 5}};

static void require(bool holds, const battle *plan, const char *otherwise)
{
    if (holds)
        return;
    (void)fprintf(stderr, "%s: %s\n", plan->name, otherwise);
    exit(1);
}

static wf_vector somewhere(wf_dice *dice, const battle *plan)
{
    const wf_fixed x = wf_roll(dice, 0, plan->side * WF_ONE);
    return (wf_vector){x, wf_roll(dice, 0, plan->side * WF_ONE)};
}

/* Among scattered rocks and thin walls. */
static wf_crowd *make_empty(const battle *plan, bool reserves, uint32_t threads)
{
    uint8_t floor[WIDEST * WIDEST / 8] = {0}, walls_x[sizeof floor] = {0}, walls_y[sizeof floor] = {0};
    wf_dice dice = {1, 0};
    for (int cell = 0; cell < plan->side * plan->side; cell++) {
        const int kind = wf_roll(&dice, 0, 199);
        floor[cell / 8] |= (uint8_t)((kind > 3) << cell % 8);
        walls_x[cell / 8] |= (uint8_t)((kind == 4) << cell % 8);
        walls_y[cell / 8] |= (uint8_t)((kind == 5) << cell % 8);
    }
    const wf_crowd_def def = {.width = (uint32_t)plan->side,
                              .height = (uint32_t)plan->side,
                              .floor = floor,
                              .walls_x = walls_x,
                              .walls_y = walls_y,
                              .max_units = plan->units + 16,
                              .max_obstacles = MOST_BLOCKS,
                              .max_radius = 2 * WF_ONE,
                              .tick_hz = TICK_HZ,
                              .search_steps = 8 * plan->units,
                              .reserves = reserves,
                              .threads = threads};
    wf_crowd *crowd = NULL;
    require(wf_crowd_make(&def, &crowd) == WF_OK, plan, "out of memory");
    return crowd;
}

/* Half go to their team's rallying point, so that flow fields are shared. */
static void send(wf_crowd *crowd, const battle *plan, wf_dice *dice, uint32_t slot)
{
    wf_dice rally = {crowd->units[slot].team, 0};
    wf_roster_move(crowd, slot, somewhere(wf_chance(dice, 50) ? &rally : dice, plan));
}

static void try_to_spawn(wf_crowd *crowd, const battle *plan, wf_dice *dice)
{
    wf_unit model = {.at = somewhere(dice, plan)};
    const wf_fixed widest = wf_chance(dice, 10) ? 3 * WF_ONE / 2 : 3 * WF_ONE / 5;
    model.radius = wf_roll(dice, WF_ONE / 4, widest);
    model.pace = wf_roll(dice, 2 * WF_ONE, 7 * WF_ONE) / TICK_HZ;
    model.team = (uint32_t)wf_roll(dice, 0, TEAMS - 1);
    model.ignored_teams[0] = wf_chance(dice, 10);
    model.ignored_ids[0] = wf_chance(dice, 5) ? crowd->roster->books->last_unit_id : 0;
    uint32_t slot = 0;
    if (wf_roster_add(crowd, &model, &slot) == WF_OK)
        send(crowd, plan, dice, slot);
}

static void change_terrain(wf_crowd *crowd, const battle *plan, wf_dice *dice)
{
    const uint32_t standing = crowd->roster->block_ids[wf_roll(dice, 0, MOST_BLOCKS - 1)];
    if (standing) {
        wf_crowd_drop(crowd, standing);
        return;
    }
    wf_crowd_obstacle block = {.min = somewhere(dice, plan), .reach = WF_ONE};
    block.max = block.min;
    *(wf_chance(dice, 50) ? &block.max.x : &block.max.y) += 5 * WF_ONE;
    uint32_t id = 0;
    (void)wf_crowd_raise(crowd, &block, &id);
}

/* Some are refused, and that must be the same everywhere too. */
static void give_orders(wf_crowd *crowd, const battle *plan)
{
    wf_dice dice = {100 + crowd->clock.tick, 0};
    while (crowd->roster->books->last_unit_id < plan->units)
        try_to_spawn(crowd, plan, &dice);
    if (wf_chance(&dice, 20))
        try_to_spawn(crowd, plan, &dice);
    if (crowd->clock.tick % 8 == 3)
        change_terrain(crowd, plan, &dice);
    const uint32_t slot = (uint32_t)wf_roll(&dice, 0, (int)crowd->clock.slot_count - 1);
    if (crowd->units[slot].gait == WF_GAIT_NONE)
        return;
    if (wf_chance(&dice, 70))
        send(crowd, plan, &dice, slot);
    else if (wf_chance(&dice, 50))
        wf_roster_stop(crowd, slot);
    else
        wf_roster_remove(crowd, slot);
}

/* Into a new crowd, which has nothing left over to lean on. */
static wf_crowd *restored(wf_crowd *old, const battle *plan)
{
    wf_crowd *fresh = make_empty(plan, old->def.reserves, old->def.threads);
    const size_t size = wf_crowd_save(old, NULL, 0);
    uint8_t *bytes = malloc(size);
    require(bytes != NULL, plan, "out of memory");
    wf_crowd_save(old, bytes, size);
    const char *refusal = wf_crowd_load(fresh, bytes, size);
    require(!refusal, plan, refusal);
    free(bytes);
    wf_crowd_free(old);
    return fresh;
}

static void fight(const battle *plan, bool reserves)
{
    wf_crowd *plain = make_empty(plan, reserves, 1), *other = make_empty(plan, reserves, 2);
    for (uint32_t tick = 1; tick <= plan->ticks; tick++) {
        give_orders(plain, plan);
        give_orders(other, plan);
        if (tick % plan->restores_every == 0)
            other = restored(other, plan);
        wf_crowd_tick(plain);
        wf_crowd_tick(other);
        if (wf_crowd_hash(other) != wf_crowd_hash(plain)) {
            (void)fprintf(stderr, "%s mode, tick %" PRIu32 " of ", reserves ? "reserve" : "steer", tick);
            require(false, plan, "the hash differs with two threads and restores");
        }
        if (tick % (plan->ticks / CHECKPOINTS) == 0)
            printf("%s %s %" PRIu32 " %016" PRIx64 "\n", plan->name, reserves ? "reserve" : "steer", tick,
                   wf_crowd_hash(plain));
    }
    wf_crowd_free(plain);
    wf_crowd_free(other);
}

int main(void)
{
    printf("rules %d\n", WF_CROWD_RULES);
    for (size_t i = 0; i < sizeof BATTLES / sizeof *BATTLES; i++) {
        fight(&BATTLES[i], false);
        fight(&BATTLES[i], true);
    }
    return 0;
}
