/* The targets whose inputs are bundles of a source's text files, and conditions. */
#include <iconv.h>

#include "hierarchy/world/condition.h"
#include "tools/fuzz/worlds.h"

static wf_bytes bundle_in_encoding(const char *encoding, const char *table)
{
    char converted[256], *in = (char *)table, *out = converted;
    size_t left = strlen(table), room = sizeof converted;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    WF_FUZZ_EXPECT((intptr_t)converter != -1 && iconv(converter, &in, &left, &out, &room) == 0);
    (void)iconv_close(converter);
    wf_bytes bundle = {0};
    wf_fuzz_add_text(&bundle, "== a.map\ntype octile\nheight 1\nwidth 2\nmap\n..\n== places.csv\n");
    wf_fuzz_add(&bundle, converted, sizeof converted - room);
    return bundle;
}

static void sow_tables(wf_fuzz_inputs *seeds)
{
    static const char chinese[] = "name,zone,x,y\r\n长安城门,a,0,0\r\n客栈,a,1,0\r\n";
    wf_fuzz_sow_file(seeds, "tables");
    wf_fuzz_sow(seeds, bundle_in_encoding("UTF-16", chinese));
    wf_fuzz_sow(seeds, bundle_in_encoding("GB18030", chinese));
    wf_fuzz_sow(seeds, bundle_in_encoding("WINDOWS-1252", "name;zone;x;y\rcafé du port;a;0,25;0\r"));
}

const wf_fuzz_target wf_fuzz_tables = {"tables", sow_tables, wf_fuzz_try_bundle, 120, false};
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
