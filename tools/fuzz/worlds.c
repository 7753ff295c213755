#include "tools/fuzz/worlds.h"

#include <stdio.h>
#include <xxhash.h>

#include "data/import/import.h"
#include "service/ops/json.h"
#include "tools/fuzz/pictures.h"

enum { LONGEST_FILE_NAME = 60, BUILD_ONE_IN = 8, SURVEYED_ROWS = 6 };

bool wf_fuzz_forges_indexes;

void wf_fuzz_split(const uint8_t *bundle, size_t size, wf_fuzz_file_fn *visit, void *context)
{
    const uint8_t *end = bundle + size;
    for (const uint8_t *at = memmem(bundle, size, "== ", 3); at;) {
        const uint8_t *line_end = memchr(at, '\n', (size_t)(end - at));
        if (!line_end)
            return;
        const uint8_t *next = memmem(line_end, (size_t)(end - line_end), "\n== ", 4);
        next = next ? next + 1 : NULL;
        char *name = wf_fuzz_text(at + 3, (size_t)(line_end - at - 3));
        visit(context, name, line_end + 1, (size_t)((next ? next : end) - line_end - 1));
        free(name);
        at = next;
    }
}

void wf_fuzz_add_source_file(void *context, const char *name, const uint8_t *bytes, size_t size)
{
    (void)context;
    char path[sizeof WF_FUZZ_SOURCE + LONGEST_FILE_NAME + 1];
    if (name[0] && name[0] != '.' && !strchr(name, '/') &&
        snprintf(path, sizeof path, WF_FUZZ_SOURCE "/%s", name) < (int)sizeof path)
        wf_fuzz_write(path, bytes, size);
}

static void check_diagnostic(void *context, const wf_diagnostic *said)
{
    (void)context;
    fprintf(stderr, "%s:%u: %s\n", said->file, (unsigned)said->line, said->message);
    WF_FUZZ_EXPECT(said->message[0] && !strchr(said->message, '\n'));
}

static wf_build_options quiet_build(bool lenient)
{
    wf_build_options options = WF_BUILD_OPTIONS_INIT;
    options.on_diagnostic = check_diagnostic;
    options.threads = 1;
    options.lenient = lenient;
    return options;
}

static wf_status import_source(const wf_build_options *options)
{
    wf_source source = {0};
    const wf_status status = wf_import(WF_FUZZ_SOURCE, options, &source, &wf_fuzz_error);
    wf_source_free(&source);
    return status;
}

bool wf_fuzz_try_source(const uint8_t *input, size_t size)
{
    const uint64_t lot = XXH3_64bits(input, size);
    const wf_build_options options = quiet_build(lot % 3 == 0);
    if (!wf_fuzz_accepted(import_source(&options)))
        return false;
    if (lot % BUILD_ONE_IN != 0)
        return true;
    wf_fuzz_clear_folder("built");
    const wf_status status = wf_build(WF_FUZZ_SOURCE, "built/world", &options, &wf_fuzz_error);
    if (status == WF_NO_MEMORY || status == WF_TOO_LARGE)
        return false;
    WF_FUZZ_TRY(status); /* any other mistake should have been told with its line */
    return wf_fuzz_survey("built/world");
}

bool wf_fuzz_try_bundle(const uint8_t *input, size_t size)
{
    wf_fuzz_clear_folder(WF_FUZZ_SOURCE);
    wf_fuzz_split(input, size, wf_fuzz_add_source_file, NULL);
    return wf_fuzz_try_source(input, size);
}

bool wf_fuzz_open(const char *world_file, wf_role role, wf_fuzz_session *session)
{
    wf_open_options options = WF_OPEN_OPTIONS_INIT;
    options.threads = 1;
    *session = (wf_fuzz_session){0};
    if (!wf_fuzz_accepted(wf_host_open(world_file, role == WF_ROLE_ADMIN ? WF_HOST_EDITOR : WF_HOST_READER, &options,
                                       &session->host, &wf_fuzz_error)))
        return false;
    if (wf_fuzz_accepted(wf_answerer_create(session->host, role, &session->answerer, &wf_fuzz_error)))
        return true;
    wf_host_close(session->host);
    return false;
}

void wf_fuzz_close(wf_fuzz_session *session)
{
    wf_answerer_destroy(session->answerer);
    wf_host_close(session->host);
}

/* A scene may rightly play for minutes, so one whose ticks take more than a byte is passed over. */
static bool is_long_scene(const uint8_t *request, size_t size)
{
    const uint8_t *end = request + size;
    for (const uint8_t *at = request; (at = memmem(at, (size_t)(end - at), "ticks", 5)) && at + 5 < end; at++)
        if (at[5] >= 0xCA && at[5] <= 0xD3)
            return true;
    return false;
}

json_t *wf_fuzz_ask_packed(const wf_fuzz_session *session, const uint8_t *request, size_t size)
{
    if (is_long_scene(request, size))
        return NULL;
    const wf_bytes *packed = wf_answer(session->answerer, request, size);
    json_t *reply;
    WF_FUZZ_TRY(wf_msgpack_to_json(packed->items, packed->count, &reply, &wf_fuzz_error));
    if (json_is_true(json_object_get(reply, "ok")))
        return reply;
    const char *code, *message;
    WF_FUZZ_EXPECT(json_unpack(reply, "{s{ssss}}", "error", "code", &code, "message", &message) == 0);
    fprintf(stderr, "%s: %s\n", code, message);
    WF_FUZZ_EXPECT(strcmp(code, "internal") != 0 || strstr(message, "memory") ||
                   (wf_fuzz_forges_indexes && strstr(message, "index is damaged")));
    json_decref(reply);
    return NULL;
}

json_t *wf_fuzz_ask(const wf_fuzz_session *session, json_t *request)
{
    wf_bytes packed = {0};
    WF_FUZZ_EXPECT(request);
    WF_FUZZ_TRY(wf_json_to_msgpack(request, &packed, &wf_fuzz_error));
    json_decref(request);
    json_t *reply = wf_fuzz_ask_packed(session, packed.items, packed.count);
    wf_array_free(&packed);
    return reply;
}

bool wf_fuzz_was_ok(json_t *reply)
{
    json_decref(reply);
    return reply != NULL;
}

static json_t *ask_rows(const wf_fuzz_session *session, const char *table)
{
    return wf_fuzz_ask(session, json_pack("{sssssi}", "op", "list", "table", table, "limit", SURVEYED_ROWS));
}

/* NULL past the last. */
static json_t *name_in_row(const json_t *listed, size_t row)
{
    return json_object_get(json_array_get(json_object_get(listed, "rows"), row), "name");
}

bool wf_fuzz_survey(const char *world_file)
{
    wf_fuzz_session session;
    if (!wf_fuzz_open(world_file, WF_ROLE_READER, &session))
        return false;
    json_t *zones = ask_rows(&session, "zones"), *places = ask_rows(&session, "places");
    json_t *travellers = ask_rows(&session, "travellers"), *name;
    json_decref(ask_rows(&session, "links"));
    json_decref(wf_fuzz_ask(&session, json_pack("{ss}", "op", "check")));
    json_decref(wf_fuzz_ask(&session, json_pack("{ss}", "op", "edits")));
    for (size_t i = 0; (name = name_in_row(zones, i)); i++)
        json_decref(wf_fuzz_ask(&session, json_pack("{sssO}", "op", "floor", "zone", name)));
    for (size_t i = 1; (name = name_in_row(places, i)); i++)
        json_decref(wf_fuzz_ask(&session, json_pack("{sssOsOsO?}", "op", "route", "from", name_in_row(places, i - 1),
                                                    "to", name, "traveller", name_in_row(travellers, i - 1))));
    json_decref(zones);
    json_decref(places);
    json_decref(travellers);
    wf_fuzz_close(&session);
    return true;
}

void wf_fuzz_build_sample(void)
{
    static const uint8_t slope[] = {10, 6, 0, 3, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 1, 1};
    wf_bytes bundle = wf_fuzz_read_project("tools/fuzz/seeds/sample.txt");
    wf_bytes picture = wf_fuzz_draw_png(slope, sizeof slope);
    wf_fuzz_clear_folder(WF_FUZZ_SOURCE);
    wf_fuzz_split(bundle.items, bundle.count, wf_fuzz_add_source_file, NULL);
    wf_fuzz_add_source_file(NULL, "slope.png", picture.items, picture.count);
    const wf_build_options options = quiet_build(false);
    WF_FUZZ_TRY(wf_build(WF_FUZZ_SOURCE, WF_FUZZ_SAMPLE, &options, &wf_fuzz_error));
    wf_array_free(&bundle);
    wf_array_free(&picture);
}

const char *wf_fuzz_copy_sample(void)
{
    wf_bytes bytes = wf_fuzz_read(WF_FUZZ_SAMPLE);
    wf_fuzz_clear_folder("copy");
    wf_fuzz_write("copy/world", bytes.items, bytes.count);
    wf_array_free(&bytes);
    return "copy/world";
}
