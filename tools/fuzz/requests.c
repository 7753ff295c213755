/* What clients and the command line ask of the sample world. No input can name a file to write or a server to dial. */
#include <unistd.h>

#include "service/net/http/guard.h"
#include "service/ops/json.h"
#include "tools/fuzz/worlds.h"
#include "tools/wayfare/request.h"
#include "tools/wayfare/tracks/log.h"

static wf_fuzz_session sample;

static void open_sample(void)
{
    wf_fuzz_build_sample();
    WF_FUZZ_EXPECT(wf_fuzz_open(WF_FUZZ_SAMPLE, WF_ROLE_READER, &sample));
}

static void sow_requests(wf_fuzz_inputs *seeds)
{
    open_sample();
    wf_fuzz_sow_file(seeds, "requests");
}

static void sow_scenes(wf_fuzz_inputs *seeds)
{
    open_sample();
    wf_fuzz_sow_file(seeds, "scenes");
}

static void sow_packed(wf_fuzz_inputs *seeds)
{
    sow_requests(seeds);
    wf_fuzz_sow_file(seeds, "scenes");
    for (wf_bytes *seed = seeds->items; seed < seeds->items + seeds->count; seed++) {
        wf_bytes packed = {0};
        WF_FUZZ_TRY(wf_json_text_to_msgpack((const char *)seed->items, seed->count, &packed, &wf_fuzz_error));
        free(seed->items);
        *seed = packed;
    }
}

static bool try_packed(const uint8_t *input, size_t size)
{
    return wf_fuzz_was_ok(wf_fuzz_ask_packed(&sample, input, size));
}

static bool try_json(const uint8_t *input, size_t size)
{
    wf_bytes packed = {0};
    const bool accepted =
        wf_fuzz_accepted(wf_json_text_to_msgpack((const char *)input, size, &packed, &wf_fuzz_error)) &&
        try_packed(packed.items, packed.count);
    wf_array_free(&packed);
    return accepted;
}

const wf_fuzz_target wf_fuzz_msgpack = {"msgpack", sow_packed, try_packed, 5000, true};
const wf_fuzz_target wf_fuzz_json = {"json", sow_requests, try_json, 4000, false};
const wf_fuzz_target wf_fuzz_scenes = {"scenes", sow_scenes, try_json, 200, false};

static void sow_edits(wf_fuzz_inputs *seeds)
{
    wf_fuzz_build_sample();
    wf_fuzz_sow_file(seeds, "edits");
}

/* What was stored must open again. */
static bool try_edit(const uint8_t *input, size_t size)
{
    json_t *request = json_loadb((const char *)input, size, 0, NULL);
    if (json_object_set_new(request, "op", json_string("edit")) != 0) {
        json_decref(request);
        return false;
    }
    const char *file = wf_fuzz_copy_sample();
    wf_fuzz_session session;
    WF_FUZZ_EXPECT(wf_fuzz_open(file, WF_ROLE_ADMIN, &session));
    const bool made = wf_fuzz_was_ok(wf_fuzz_ask(&session, request));
    wf_fuzz_close(&session);
    WF_FUZZ_EXPECT(!made || wf_fuzz_survey(file));
    return made;
}

const wf_fuzz_target wf_fuzz_edits = {"edits", sow_edits, try_edit, 40, false};

/* ---- A track's carry. An input is what its base 64 holds, less the checksum. ---- */

static const char CARRY_VERSION[] = "w1.";
static const char CARRY_DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

static json_t *verify_steps(const char *zone, double time, const char *carry)
{
    json_t *track = json_array();
    for (int i = 1; i <= 2; i++) {
        json_t *at = json_pack(strcmp(zone, "yard") == 0 ? "[iii]" : "[ii]", i, 0, 1);
        json_array_append_new(track, json_pack("{sfssso}", "t", time + i, "zone", zone, "at", at));
    }
    return wf_fuzz_ask(&sample, json_pack("{ssss?so}", "op", "verify", "carry", carry, "track", track));
}

static void sow_carries(wf_fuzz_inputs *seeds)
{
    open_sample();
    static const char *const zones[] = {"town", "moor", "yard"};
    for (size_t i = 0; i < WF_COUNT_OF(zones); i++) {
        json_t *reply = verify_steps(zones[i], 0, NULL);
        const char *text = json_string_value(json_object_get(reply, "carry"));
        WF_FUZZ_EXPECT(text);
        wf_bytes seed = {0};
        uint32_t bits = 0, count = 0;
        for (text += strlen(CARRY_VERSION); *text; text++) {
            bits |= (uint32_t)(strchr(CARRY_DIGITS, *text) - CARRY_DIGITS) << count;
            for (count += 6; count >= 8; count -= 8, bits >>= 8)
                wf_fuzz_add_little(&seed, bits, 1);
        }
        seed.count -= sizeof(uint64_t);
        wf_fuzz_sow(seeds, seed);
        json_decref(reply);
    }
}

static bool try_carry(const uint8_t *input, size_t size)
{
    wf_bytes sealed = {0}, text = {0};
    wf_fuzz_add(&sealed, input, size);
    wf_fuzz_add_little(&sealed, wf_fuzz_hash_words(size, input, size, 8), 8);
    wf_fuzz_add_little(&sealed, 0, 1);
    wf_fuzz_add_text(&text, CARRY_VERSION);
    for (size_t bit = 0; bit < 8 * (sealed.count - 1); bit += 6)
        wf_fuzz_add(&text, &CARRY_DIGITS[(sealed.items[bit / 8] | sealed.items[bit / 8 + 1] << 8) >> bit % 8 & 63], 1);
    wf_fuzz_add_little(&text, 0, 1);
    const char *zone = size >= 4 && memcmp(input + size - 4, "yard", 4) == 0   ? "yard"
                       : size >= 4 && memcmp(input + size - 4, "moor", 4) == 0 ? "moor"
                                                                               : "town";
    const bool accepted = wf_fuzz_was_ok(verify_steps(zone, 2, (const char *)text.items));
    wf_array_free(&sealed);
    wf_array_free(&text);
    return accepted;
}

const wf_fuzz_target wf_fuzz_carry = {"carry", sow_carries, try_carry, 3000, true};

/* ---- A command's words, with spaces between. They are made into a request, but the command is not run. ---- */

static void sow_command_lines(wf_fuzz_inputs *seeds)
{
    static const char positions[] = "inn\n# a remark\ntown:3,1\n", traveller[] = "{\"budget\": 5}";
    open_sample();
    wf_fuzz_write("positions", positions, strlen(positions));
    wf_fuzz_write("traveller", traveller, strlen(traveller));
    wf_fuzz_sow_file(seeds, "command-line");
}

static bool try_words(int count, char **words)
{
    static const wf_command *const commands[] = {&wf_command_route,  &wf_command_chain,   &wf_command_nearest,
                                                 &wf_command_matrix, &wf_command_reach,   &wf_command_locate,
                                                 &wf_command_slide,  &wf_command_raycast, &wf_command_random_point};
    size_t i = 0;
    WF_FUZZ_EXPECT(words[0]);
    while (i < WF_COUNT_OF(commands) && strcmp(commands[i]->name, words[0]) != 0)
        i++;
    if (i == WF_COUNT_OF(commands))
        return false;
    wf_arguments arguments;
    json_t *request = NULL;
    optind = 0; /* getopt would go on from where it stopped */
    const bool accepted = wf_fuzz_accepted(wf_arguments_parse(&arguments, commands[i], count, words, &wf_fuzz_error)) &&
                          !arguments.help && wf_fuzz_accepted(wf_request_make(&arguments, &request, &wf_fuzz_error));
    if (accepted)
        json_decref(wf_fuzz_ask(&sample, json_incref(request)));
    json_decref(request);
    wf_array_free(&arguments.given);
    return accepted;
}

/* With no slash, any file that it reads is in the scratch folder. */
static bool try_command_line(const uint8_t *input, size_t size)
{
    char *text = wf_fuzz_text(input, size), *rest = text, *words[64] = {0};
    int count = 0;
    while (rest && count < (int)WF_COUNT_OF(words) - 1)
        words[count++] = strsep(&rest, " ");
    const bool accepted = !memchr(input, '/', size) && try_words(count, words);
    free(text);
    return accepted;
}

const wf_fuzz_target wf_fuzz_command_line = {"command-line", sow_command_lines, try_command_line, 3000, false};

/* ---- A log of movement ---- */

static wf_arguments verify_arguments;
static wf_question verify_question = {.arguments = &verify_arguments};

static void sow_tracks(wf_fuzz_inputs *seeds)
{
    static char *words[] = {"verify", WF_FUZZ_SAMPLE, "log.csv"};
    wf_fuzz_build_sample();
    WF_FUZZ_TRY(wf_arguments_parse(&verify_arguments, &wf_command_verify, WF_COUNT_OF(words), words, &wf_fuzz_error));
    WF_FUZZ_TRY(wf_endpoint_open(&verify_arguments, &verify_question.endpoint, &wf_fuzz_error));
    wf_fuzz_sow_file(seeds, "tracks");
}

static bool try_track_log(const uint8_t *input, size_t size)
{
    wf_track_log log;
    wf_fuzz_write("log.csv", input, size);
    const bool accepted = wf_fuzz_accepted(wf_track_log_read(&log, &verify_question, &wf_fuzz_error));
    wf_track_log_free(&log);
    return accepted;
}

const wf_fuzz_target wf_fuzz_tracks = {"tracks", sow_tracks, try_track_log, 300, false};

/* ---- The values of Host, Origin, Content-Type and Accept-Encoding, a line each ---- */

static bool try_headers(const uint8_t *input, size_t size)
{
    char *text = wf_fuzz_text(input, size), *rest = text, *values[4];
    for (size_t i = 0; i < WF_COUNT_OF(values); i++)
        values[i] = rest ? strdup(strsep(&rest, "\n")) : NULL;
    const wf_http_caller caller = {.host = values[0], .origin = values[1]};
    const bool admitted =
        wf_fuzz_accepted(wf_http_admit(&caller, "127.0.0.1", (const char *[]){"maps.example", NULL}, &wf_fuzz_error));
    const bool is_json = wf_http_is_json(values[2]);
    (void)wf_http_takes_gzip(values[3]);
    for (size_t i = 0; i < WF_COUNT_OF(values); i++)
        free(values[i]);
    free(text);
    return admitted && is_json;
}

const wf_fuzz_target wf_fuzz_http_headers = {"http-headers", NULL, try_headers, 3000, false};
