#include "tools/wayfare/tracks/log.h"

#include <errno.h>
#include <string.h>

#include "data/import/table.h"

enum { TIME, ZONE, X, Y, Z, SPEED, VIA, FORCED, REVISION, PLAYER, COLUMN_COUNT };
enum { MOST_MISTAKES = 100 };

typedef union log_row {
    wf_any_def any;
    struct log_cells {
        wf_logged sample;
        const char *player;
    } cells;
} log_row;

/* clang-format off */
#define COLUMN(title, sort, member, ...) \
    {.name = (title), .type = WF_FIELD_##sort, .offset = offsetof(struct log_cells, member), .absent = NAN, .fallback = __VA_ARGS__}
#define AXIS(title, axis, usual) COLUMN(title, NUMBER, sample.at[axis], usual, .least = -WF_MAX_COORDINATE, .most = WF_MAX_COORDINATE)

static const wf_field columns[COLUMN_COUNT] = {
    [TIME] = COLUMN("t", NUMBER, sample.time, NULL, .least = -1e12, .most = 1e12),
    [ZONE] = COLUMN("zone", NAME, sample.zone, NULL),
    [X] = AXIS("x", 0, NULL),
    [Y] = AXIS("y", 1, NULL),
    [Z] = AXIS("z", 2, ""),
    [SPEED] = COLUMN("speed", NUMBER, sample.speed, "", .least = 1e-3, .most = 1e3),
    [VIA] = COLUMN("via", NAME, sample.via, ""),
    [FORCED] = COLUMN("forced", FLAG, sample.forced, "0", .most = 1),
    [REVISION] = COLUMN("revision", NUMBER, sample.revision, "", .most = 9e15),
    [PLAYER] = COLUMN("player", NAME, player, ""),
};
/* clang-format on */
_Static_assert(sizeof(log_row) == sizeof(wf_any_def), "a table's reader clears only so much of a row");

/* What the world says of a zone that the log names. */
typedef struct known_zone {
    const char *name;
    size_t least_axes, most_axes; /* 0 if there is no such zone */
} known_zone;

typedef struct log_reader {
    wf_track_log *log;
    wf_endpoint *endpoint;
    wf_table table;
    wf_findings findings;
    wf_names zone_numbers, track_numbers;
    WF_ARRAY(known_zone) zones;
    wf_arena row_text;
    bool untimed;
} log_reader;

static wf_status read_whole_log(const char *file, bool piped, wf_bytes *bytes, wf_error *error)
{
    FILE *in = piped ? stdin : fopen(file, "rb");
    if (!in)
        return wf_fail(error, WF_IO_ERROR, "cannot read %s: %s", file, strerror(errno));
    char piece[1 << 16];
    wf_status status = wf_array_reserve(bytes, 1) ? WF_OK : wf_fail_memory(error);
    while (status == WF_OK && !feof(in)) {
        if (!wf_bytes_append(bytes, piece, fread(piece, 1, sizeof piece, in)))
            status = wf_fail_memory(error);
        else if (ferror(in))
            status = wf_fail(error, WF_IO_ERROR, "cannot read %s: %s", file, strerror(errno));
        else if (bytes->count > WF_MAX_SOURCE_FILE_BYTES)
            status = wf_fail(error, WF_TOO_LARGE, "%s is larger than %d MiB; split it by player", file,
                             WF_MAX_SOURCE_FILE_BYTES >> 20);
    }
    (void)fclose(in);
    return status;
}

/* An unknown zone is reported where it first comes up. */
static wf_status learn_zone_axes(log_reader *reader, known_zone *zone, wf_error *error)
{
    json_t *reply = NULL,
           *request = json_pack("{ss ss s[iiii]}", "op", "floor", "zone", zone->name, "rect", 0, 0, 0, 0);
    wf_status status = request ? wf_endpoint_ask(reader->endpoint, request, &reply, error) : wf_fail_memory(error);
    json_decref(request);
    WF_TRY(status);
    const char *failure = wf_reply_failure(reply);
    if (failure && strcmp(failure, "unknown_name") != 0)
        status = wf_fail(error, WF_INTERNAL, "%s", wf_reply_message(reply));
    else if (failure)
        wf_table_report(&reader->table, WF_BAD_ROW, ZONE, "%s", wf_reply_message(reply));
    zone->most_axes = (size_t)json_integer_value(json_object_get(reply, "axes"));
    zone->least_axes = strcmp(wf_text_at(reply, "kind"), "grid") == 0 ? 2 : zone->most_axes;
    json_decref(reply);
    return status;
}

static const char *keep_name(const log_reader *reader, const char *name)
{
    return *name ? wf_arena_text(&reader->log->names, name, strlen(name)) : "";
}

static wf_status settle_zone(log_reader *reader, wf_logged *sample, wf_error *error)
{
    uint32_t number = wf_names_find(&reader->zone_numbers, sample->zone);
    if (number == WF_NONE) {
        known_zone zone = {keep_name(reader, sample->zone), 0, 0};
        number = (uint32_t)reader->zones.count;
        if (!zone.name)
            return wf_fail_memory(error);
        WF_TRY(learn_zone_axes(reader, &zone, error));
        if (!wf_array_push(&reader->zones, zone) || !wf_names_add(&reader->zone_numbers, zone.name, number))
            return wf_fail_memory(error);
    }
    const known_zone *zone = &reader->zones.items[number];
    sample->zone = zone->name;
    if (zone->most_axes == 2) /* a log of several zones has one z for all */
        sample->at[2] = NAN;
    else if (zone->least_axes == 3 && isnan(sample->at[2]) && wf_table_has(&reader->table, Z))
        wf_table_report(&reader->table, WF_BAD_ROW, Z, "a sample in this zone needs a z as well as x and y");
    return WF_OK;
}

static bool add_to_track(log_reader *reader, const char *player, wf_logged sample)
{
    wf_track_log *log = reader->log;
    uint32_t number = wf_names_find(&reader->track_numbers, player);
    if (number == WF_NONE) {
        const wf_track track = {.player = keep_name(reader, player)};
        number = (uint32_t)log->tracks.count;
        if (!track.player || !wf_array_push(&log->tracks, track) ||
            !wf_names_add(&reader->track_numbers, track.player, number))
            return false;
    }
    sample.via = keep_name(reader, sample.via);
    return sample.via && wf_array_push(&log->tracks.items[number].samples, sample);
}

static wf_status read_log_row(log_reader *reader, wf_error *error)
{
    wf_table *table = &reader->table;
    log_row row;
    wf_arena_reset(&reader->row_text);
    wf_table_parse(table, &row.any, &reader->row_text);
    wf_logged *sample = &row.cells.sample;
    sample->line = table->line;
    sample->time = reader->untimed ? NAN : sample->time;
    if (wf_table_has(table, ZONE))
        WF_TRY(settle_zone(reader, sample, error));
    if (!isnan(sample->revision) && sample->revision != floor(sample->revision))
        wf_table_report(table, WF_BAD_ROW, REVISION, "%g is not a whole number", sample->revision);
    if (reader->log->has_players && wf_table_has(table, PLAYER) && !*row.cells.player)
        wf_table_report(table, WF_BAD_ROW, PLAYER, "the cell is empty, and needs a value");
    return table->bad || add_to_track(reader, row.cells.player, *sample) ? WF_OK : wf_fail_memory(error);
}

static wf_status read_log_rows(log_reader *reader, wf_error *error)
{
    const wf_header *header = &reader->table.header;
    reader->log->has_players = header->columns.count > 0 && header->column_of[PLAYER] != WF_NONE;
    if (header->missing >> TIME & 1)
        wf_report(&reader->findings, WF_ASIDE, wf_whole_file(reader->log->file),
                  "times are in seconds, under the title \"t\"; a proposed path, which has none, needs --untimed");
    while (reader->findings.errors < MOST_MISTAKES && wf_table_next(&reader->table))
        WF_TRY(read_log_row(reader, error));
    if (reader->findings.errors >= MOST_MISTAKES)
        wf_report(&reader->findings, WF_ASIDE, (wf_where){reader->log->file, reader->table.line + 1, 0, NULL},
                  "too many mistakes; the rest was not read");
    return WF_OK;
}

wf_status wf_track_log_read(wf_track_log *log, const wf_question *question, wf_error *error)
{
    const char *file = wf_argument_text(question->arguments, "TRACK");
    const bool piped = strcmp(file, "-") == 0;
    *log = (wf_track_log){.file = piped ? "standard input" : file};
    log_reader reader = {
        .log = log, .endpoint = question->endpoint, .untimed = wf_argument_text(question->arguments, "untimed")};
    wf_field fields[COLUMN_COUNT];
    memcpy(fields, columns, sizeof fields);
    fields[TIME].fallback = reader.untimed ? "" : NULL;
    const wf_schema schema = {"samples", fields, COLUMN_COUNT, UINT32_MAX, .naming = WF_NO_NAMES};
    const wf_table_def def = {.schema = &schema, .shared = true};
    reader.table = (wf_table){.def = &def, .file = log->file, .findings = &reader.findings};
    wf_status status = read_whole_log(log->file, piped, &reader.table.bytes, error);
    if (status == WF_OK) {
        wf_table_begin(&reader.table);
        status = read_log_rows(&reader, error);
    }
    wf_reporter reporter;
    wf_reporter_begin(&reporter);
    const bool in_reply = reader.findings.errors > 0 && wf_argument_text(question->arguments, "json");
    if (status == WF_OK)
        status = wf_findings_deliver(&reader.findings, log->file, in_reply ? NULL : wf_reporter_diagnostic, &reporter,
                                     error);
    wf_table_close(&reader.table);
    wf_findings_free(&reader.findings);
    wf_names_free(&reader.zone_numbers);
    wf_names_free(&reader.track_numbers);
    wf_array_free(&reader.zones);
    wf_arena_free(&reader.row_text);
    if (status == WF_OK && log->tracks.count == 0)
        return wf_fail(error, WF_BAD_REQUEST, "%s has no samples", log->file);
    return status == WF_BAD_SOURCE ? WF_BAD_REQUEST : status;
}

void wf_track_log_free(wf_track_log *log)
{
    for (size_t i = 0; i < log->tracks.count; i++)
        wf_array_free(&log->tracks.items[i].samples);
    wf_array_free(&log->tracks);
    wf_arena_free(&log->names);
}
