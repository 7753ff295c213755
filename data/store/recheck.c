#include "data/store/recheck.h"

#include "core/error.h"
#include "data/store/traveller.h"

/* Only the first failure is kept. */
typedef struct traveller_check {
    const char *file, *row;
    wf_status status;
    wf_error *error;
} traveller_check;

static void refuse_traveller(void *context, const void *at, const char *message)
{
    (void)at;
    traveller_check *self = context;
    const wf_schema *schema = &wf_schemas[WF_TRAVELLERS];
    if (self->status == WF_OK)
        self->status =
            wf_fail_in_row(self->file, schema, self->row, wf_schema_find(schema, "definition"), message, self->error);
}

/* The names in it are looked up when the world is made. */
static wf_status add_traveller(const char *file, wf_blueprint *blueprint, wf_traveller_row *row, wf_error *error)
{
    traveller_check self = {.file = file, .row = row->name, .error = error};
    wf_traveller_reader reader = {.arena = &blueprint->text, .context = &self, .complain = refuse_traveller};
    json_error_t why;
    json_t *definition = json_loads(row->definition, WF_TRAVELLER_JSON_FLAGS, &why);
    if (!definition) {
        wf_error problem;
        wf_error_set(&problem, "the JSON is broken at character %d: %s", why.column, why.text);
        refuse_traveller(&self, NULL, problem.message);
        return json_error_code(&why) == json_error_out_of_memory ? wf_fail_memory(error) : self.status;
    }
    const wf_traveller_def def = {row->name, wf_traveller_read(&reader, NULL, definition), row->cited};
    if (!reader.out_of_memory && self.status == WF_OK) {
        row->definition = wf_traveller_write(definition, &blueprint->text);
        reader.out_of_memory = !row->definition || !wf_array_push(&blueprint->travellers, def);
    }
    json_decref(definition);
    return reader.out_of_memory ? wf_fail_memory(error) : self.status;
}

wf_status wf_check_stored(const char *file, wf_source *source, wf_error *error)
{
    WF_TRY(wf_check_coherence(file, source, error));
    for (size_t i = 0; i < source->travellers.count; i++)
        WF_TRY(add_traveller(file, &source->blueprint, &source->travellers.items[i], error));
    return WF_OK;
}
