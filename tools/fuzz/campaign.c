#include "tools/fuzz/campaign.h"

#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#include "tools/fuzz/mutate.h"

enum {
    MOST_CPU_SECONDS = 20, /* for one input */
    MOST_SECONDS = 600,    /* likewise, which only a deadlock reaches */
    KEPT_MUTANTS = 64
};

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the sanitizers' own. */
size_t __sanitizer_get_current_allocated_bytes(void);
int __lsan_do_recoverable_leak_check(void);
/* NOLINTEND(*-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* Shared with the parent. */
typedef struct scoreboard {
    uint64_t tried, accepted;
    double seconds;
    size_t size;
    uint8_t input[WF_FUZZ_MAX_INPUT];
} scoreboard;

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static bool run_and_weigh(const wf_fuzz_target *target, const uint8_t *input, size_t size, bool *grew)
{
    (void)ftruncate(STDERR_FILENO, 0);
    (void)setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = MOST_CPU_SECONDS}, NULL);
    (void)alarm(MOST_SECONDS);
    const size_t before = __sanitizer_get_current_allocated_bytes();
    const bool accepted = target->run(input, size);
    *grew = __sanitizer_get_current_allocated_bytes() > before;
    return accepted;
}

/* A search for leaks is slow, so it is made only if an input keeps memory twice running. */
static bool try_input(const wf_fuzz_target *target, const wf_bytes *input, scoreboard *board)
{
    WF_FUZZ_EXPECT(input->count > 0 && input->count <= WF_FUZZ_MAX_INPUT);
    memcpy(board->input, input->items, board->size = input->count);
    uint8_t *exact = malloc(input->count); /* so that a read past its end is caught */
    WF_FUZZ_EXPECT(exact);
    memcpy(exact, input->items, input->count);
    bool grew;
    const bool accepted = run_and_weigh(target, exact, input->count, &grew);
    if (grew)
        (void)run_and_weigh(target, exact, input->count, &grew);
    if (grew && __lsan_do_recoverable_leak_check())
        _exit(EXIT_FAILURE);
    free(exact);
    return accepted;
}

/* Accepted mutants are bred from in turn, which piles changes up behind a parser's checks. */
static void breed(const wf_fuzz_target *target, const wf_fuzz_plan *plan, const wf_fuzz_inputs *seeds,
                  scoreboard *board)
{
    wf_bytes kept[KEPT_MUTANTS] = {0};
    wf_dice dice = {XXH3_64bits_withSeed(target->name, strlen(target->name), plan->seed), 0};
    const uint64_t runs = plan->runs ? plan->runs : target->runs;
    for (; plan->seconds > 0 ? cpu_seconds() < plan->seconds : board->tried < runs; board->tried++) {
        wf_bytes input = {0}, *slot = &kept[wf_dice_below(&dice, KEPT_MUTANTS)];
        const wf_bytes *parent = &seeds->items[wf_dice_below(&dice, (uint32_t)seeds->count)];
        const wf_bytes *donor = &seeds->items[wf_dice_below(&dice, (uint32_t)seeds->count)];
        if (slot->count && wf_dice_chance(&dice, 70))
            parent = slot;
        wf_fuzz_add(&input, parent->items, parent->count);
        wf_fuzz_mutate(&dice, &input, wf_dice_chance(&dice, 50) ? parent : donor, target->binary);
        if (try_input(target, &input, board)) {
            board->accepted++;
            free(slot->items);
            *slot = input;
        } else {
            free(input.items);
        }
    }
    for (size_t i = 0; i < KEPT_MUTANTS; i++)
        free(kept[i].items);
}

static _Noreturn void be_child(const wf_fuzz_target *target, const wf_fuzz_plan *plan, const char *scratch, int log,
                               scoreboard *board)
{
    const int nowhere = open("/dev/null", O_RDWR);
    WF_FUZZ_EXPECT(dup2(log, STDERR_FILENO) >= 0 && dup2(nowhere, STDOUT_FILENO) >= 0 &&
                   dup2(nowhere, STDIN_FILENO) >= 0);
    const wf_bytes replayed = plan->replay ? wf_fuzz_read(plan->replay) : (wf_bytes){0};
    const wf_fuzz_inputs seeds = wf_fuzz_prepare(target, scratch);
    if (plan->replay) {
        board->accepted = try_input(target, &replayed, board);
        board->tried = 1;
    } else {
        for (size_t i = 0; i < seeds.count; i++)
            if (!try_input(target, &seeds.items[i], board))
                wf_fuzz_abort("seed %zu is refused, so the target would never get far", i + 1);
        breed(target, plan, &seeds, board);
    }
    board->seconds = cpu_seconds();
    _exit(EXIT_SUCCESS);
}

static void report_failure(const wf_fuzz_target *target, const wf_fuzz_plan *plan, int status, FILE *log,
                           const scoreboard *board)
{
    rewind(log);
    for (int c; (c = getc(log)) != EOF;)
        putchar(c);
    const bool slow = WIFSIGNALED(status) && (WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM);
    printf("  FAIL  %-13s %s after %" PRIu64 " inputs of seed %" PRIu64 "\n", target->name,
           slow ? "it hung" : "it failed", board->tried, plan->seed);
    if (board->size == 0 || plan->replay)
        return;
    char file[PATH_MAX];
    (void)snprintf(file, sizeof file, "%s/%s-%08x", plan->folder, target->name, XXH32(board->input, board->size, 0));
    wf_fuzz_write(file, board->input, board->size);
    printf("        to try it again: make fuzz ONLY=%s REPLAY=%s\n", target->name, file);
}

static int remove_scratch_file(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts;
    (void)kind;
    (void)walk;
    return remove(path);
}

bool wf_fuzz_campaign(const wf_fuzz_target *target, const wf_fuzz_plan *plan)
{
    char in_memory[] = "/dev/shm/wayfare-fuzz-XXXXXX", on_disk[] = "/tmp/wayfare-fuzz-XXXXXX";
    const char *scratch = mkdtemp(in_memory) ? in_memory : mkdtemp(on_disk); /* syncs are slow on a disk */
    scoreboard *board = mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    FILE *log = tmpfile();
    WF_FUZZ_EXPECT(scratch && board != MAP_FAILED && log && fcntl(fileno(log), F_SETFL, O_APPEND) == 0);
    (void)fflush(stdout);
    const pid_t child = fork();
    if (child == 0)
        be_child(target, plan, scratch, fileno(log), board);
    int status;
    WF_FUZZ_EXPECT(child > 0 && waitpid(child, &status, 0) == child);
    if (status == 0)
        printf("  ok    %-13s %8" PRIu64 " inputs, %3.0f%% accepted, %.1f s\n", target->name, board->tried,
               board->tried ? 100.0 * (double)board->accepted / (double)board->tried : 0, board->seconds);
    else
        report_failure(target, plan, status, log, board);
    (void)nftw(scratch, remove_scratch_file, 8, FTW_DEPTH | FTW_PHYS);
    (void)fclose(log);
    (void)munmap(board, sizeof *board);
    return status == 0;
}
