/* The same targets for libFuzzer, in place of main.c. The variables WF_FUZZ_TARGET and WF_FUZZ_SCRATCH name the target
 * and its folder, and the seeds are written to `seeds` there. */
#include <stdio.h>

#include "tools/fuzz/fuzz.h"

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size);

static const wf_fuzz_target *chosen;

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer sets the type. */
int LLVMFuzzerInitialize(int *count, char ***words)
{
    (void)count;
    (void)words;
    const char *name = getenv("WF_FUZZ_TARGET"), *scratch = getenv("WF_FUZZ_SCRATCH");
    chosen = name ? wf_fuzz_find(name) : NULL;
    if (!chosen || !scratch) {
        (void)fputs("fuzz: libFuzzer takes one known target, as in make fuzz ENGINE=libfuzzer ONLY=tables\n", stderr);
        exit(2);
    }
    wf_fuzz_inputs seeds = wf_fuzz_prepare(chosen, scratch);
    wf_fuzz_clear_folder("seeds");
    for (size_t i = 0; i < seeds.count; i++) {
        char file[32];
        (void)snprintf(file, sizeof file, "seeds/%zu", i);
        wf_fuzz_write(file, seeds.items[i].items, seeds.items[i].count);
    }
    wf_fuzz_inputs_free(&seeds);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
    if (size > 0 && size <= WF_FUZZ_MAX_INPUT)
        (void)chosen->run(input, size);
    return 0;
}
