/* The targets whose inputs are bundles of a source's text files, and conditions. */
#include "hierarchy/world/condition.h"
#include "tools/fuzz/worlds.h"

const wf_fuzz_target wf_fuzz_tables = {"tables", NULL, wf_fuzz_try_bundle, 120, false};
const wf_fuzz_target wf_fuzz_travellers = {"travellers", NULL, wf_fuzz_try_bundle, 120, false};
const wf_fuzz_target wf_fuzz_moving_ai = {"moving-ai", NULL, wf_fuzz_try_bundle, 400, false};
const wf_fuzz_target wf_fuzz_obj = {"obj", NULL, wf_fuzz_try_bundle, 200, false};
const wf_fuzz_target wf_fuzz_mesh_json = {"mesh-json", NULL, wf_fuzz_try_bundle, 400, false};

static bool try_condition(const uint8_t *input, size_t size)
{
    char *text = wf_fuzz_text(input, size);
    wf_conditions conditions = {0};
    uint32_t id;
    const bool compiled = wf_fuzz_accepted(wf_condition_compile(&conditions, text, &id, &wf_fuzz_error));
    double *values = wf_allocate(double, conditions.attributes.count);
    WF_FUZZ_EXPECT(values);
    for (size_t i = 0; compiled && id != WF_NONE && i < conditions.attributes.count && i < 8; i++) {
        values[i] = input[i % size];
        (void)wf_condition_holds(&conditions, id, values);
    }
    free(values);
    wf_conditions_free(&conditions);
    free(text);
    return compiled;
}

const wf_fuzz_target wf_fuzz_conditions = {"conditions", NULL, try_condition, 5000, false};
