#include "tools/wayfare/request.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "service/ops/limits.h"

/* How many decimal numbers, split by commas, the text is; 0 if it is anything else, or more than `most`. */
static size_t read_numbers(const char *text, double *at, size_t most)
{
    if (text[strspn(text, "0123456789+-.eE, ")])
        return 0;
    for (size_t axis = 0; axis < most; axis++) {
        char *end;
        at[axis] = strtod(text, &end);
        if (end == text || !isfinite(at[axis]) || (*end && *end != ','))
            return 0;
        if (!*end)
            return axis + 1;
        text = end + 1;
    }
    return 0;
}

/* Names may hold colons themselves, so only the last one counts, and only before a whole point. */
static json_t *pack_position(const char *text)
{
    const char *colon = strrchr(text, ':');
    double at[3];
    size_t axes = colon ? read_numbers(colon + 1, at, 3) : 0;
    if (axes < 2)
        return json_string(text);
    json_t *point = axes == 2 ? json_pack("[ff]", at[0], at[1]) : json_pack("[fff]", at[0], at[1], at[2]);
    return json_pack("{ss% so}", "zone", text, (size_t)(colon - text), "at", point);
}

wf_status wf_request_place_point(json_t *request, const char *key, const char *zone, wf_error *error)
{
    const char *text = json_string_value(json_object_get(request, key));
    double at[2];
    if (!text || read_numbers(text, at, 2) < 2 ||
        json_object_set_new(request, key, json_pack("{ss s[ff]}", "zone", zone, "at", at[0], at[1])) == 0)
        return WF_OK;
    return wf_fail(error, WF_BAD_REQUEST, "%s is not valid UTF-8", wf_quote(zone).text);
}

bool wf_is_slipped_point(const char *text)
{
    const char *colon = strrchr(text, ':');
    double at[3];
    return colon ? read_numbers(colon + 1, at, 3) < 2 : strchr(text, ',') != NULL;
}

static json_t *pack_value(const wf_argument *argument)
{
    switch (argument->parameter->type) {
    case WF_VALUE_POSITION:
        return pack_position(argument->text);
    case WF_VALUE_NUMBER:
        return json_real(argument->number);
    case WF_VALUE_WHOLE:
        return json_integer((json_int_t)argument->number);
    default:
        return *argument->text ? json_string(argument->text) : json_true();
    }
}

/* ---- Files ---- */

static const char STANDARD_INPUT[] = "standard input";

static wf_status read_all(FILE *in, const char *file, wf_bytes *text, wf_error *error)
{
    char piece[1 << 16];
    while (!feof(in) && !ferror(in)) {
        if (!wf_bytes_append(text, piece, fread(piece, 1, sizeof piece, in)))
            return wf_fail_memory(error);
        if (text->count > WF_MAX_REQUEST_BYTES)
            return wf_fail(error, WF_TOO_LARGE, "%s is longer than %d bytes", file, WF_MAX_REQUEST_BYTES);
    }
    return ferror(in) ? wf_fail(error, WF_IO_ERROR, "cannot read %s: %s", file, strerror(errno)) : WF_OK;
}

/* Gives UTF-8 that ends in NUL, without a byte order mark. Free `bytes` either way. */
static wf_status read_text_file(const char *file, wf_bytes *bytes, char **text, wf_error *error)
{
    FILE *in = file == STANDARD_INPUT ? stdin : fopen(file, "rb");
    if (!in)
        return wf_fail(error, WF_IO_ERROR, "cannot read %s: %s", file, strerror(errno));
    const wf_status status = read_all(in, file, bytes, error);
    (void)fclose(in);
    WF_TRY(status);
    if (!wf_array_push(bytes, 0))
        return wf_fail_memory(error);
    *text = (char *)bytes->items;
    if (strlen(*text) != bytes->count - 1 || !wf_utf8_valid(*text, bytes->count - 1))
        return wf_fail(error, WF_BAD_REQUEST, "%s is not UTF-8 text; save it in that encoding", file);
    *text += strncmp(*text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return WF_OK;
}

static char *trim(char *text)
{
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t", text[length - 1]))
        text[--length] = '\0';
    return text + strspn(text, " \t");
}

static wf_status add_position_file(json_t *list, const char *file, wf_error *error)
{
    wf_bytes bytes = {0};
    char *text = NULL, *rest = NULL;
    const size_t before = json_array_size(list);
    wf_status status = read_text_file(file, &bytes, &text, error);
    for (char *line; status == WF_OK && (line = strtok_r(text, "\r\n", &rest)); text = NULL) {
        line = trim(line);
        if (*line && json_array_append_new(list, pack_position(line)) != 0)
            status = wf_fail_memory(error);
    }
    wf_array_free(&bytes);
    WF_TRY(status);
    return json_array_size(list) > before ? WF_OK : wf_fail(error, WF_BAD_REQUEST, "%s lists no positions", file);
}

static wf_status parse_json(const char *source, const char *text, json_t **value, wf_error *error)
{
    json_error_t slip;
    *value = json_loads(text, JSON_REJECT_DUPLICATES, &slip);
    if (!*value)
        return wf_fail(error, WF_BAD_REQUEST, "%s is not JSON: at line %d, column %d: %s", source, slip.line,
                       slip.column, slip.text);
    return WF_OK;
}

wf_status wf_read_json_file(const char *file, json_t **value, wf_error *error)
{
    const char *source = file && strcmp(file, "-") != 0 ? file : STANDARD_INPUT;
    wf_bytes bytes = {0};
    char *text = NULL;
    wf_status status = read_text_file(source, &bytes, &text, error);
    if (status == WF_OK)
        status = parse_json(source, text, value, error);
    wf_array_free(&bytes);
    return status;
}

/* ---- The traveller ---- */

static wf_status parse_object(const char *source, const char *text, json_t **object, wf_error *error)
{
    WF_TRY(parse_json(source, text, object, error));
    if (json_is_object(*object))
        return WF_OK;
    json_decref(*object);
    return wf_fail(error, WF_BAD_REQUEST, "%s must hold one JSON object, such as {\"budget\": 100}", source);
}

/* Always a map, so that other options can add to it. */
static wf_status read_traveller(const char *typed, json_t **traveller, wf_error *error)
{
    if (typed[strspn(typed, " \t\r\n")] == '{')
        return parse_object("--traveller", typed, traveller, error);
    if (*typed != '@') {
        *traveller = json_pack("{ss}", "base", typed);
        return *traveller ? WF_OK : wf_fail_memory(error);
    }
    wf_bytes bytes = {0};
    char *text = NULL;
    wf_status status = read_text_file(typed + 1, &bytes, &text, error);
    if (status == WF_OK)
        status = parse_object(typed + 1, text, traveller, error);
    wf_array_free(&bytes);
    return status;
}

/* ---- Shapes ---- */

wf_status wf_read_typed_shape(const char *option, const char *typed, json_t **shape, wf_error *error)
{
    if (typed[strspn(typed, " \t\r\n")] == '{')
        return parse_object(option, typed, shape, error);
    const char *colon = strrchr(typed, ':');
    double at[4];
    const size_t count = read_numbers(colon ? colon + 1 : typed, at, 4);
    if (count < 3)
        return wf_fail(error, WF_BAD_REQUEST,
                       "%s takes [zone:]x,y,radius, [zone:]min_x,min_y,max_x,max_y or a JSON object, not %s", option,
                       wf_quote(typed).text);
    *shape = count == 3 ? json_pack("{s[ff] sf}", "at", at[0], at[1], "radius", at[2])
                        : json_pack("{s[ffff]}", "rect", at[0], at[1], at[2], at[3]);
    if (*shape && (!colon || json_object_set_new(*shape, "zone", json_stringn(typed, (size_t)(colon - typed))) == 0))
        return WF_OK;
    json_decref(*shape);
    return wf_fail_memory(error);
}

/* ---- Filling keys ---- */

/* Moves to the map or list under a key, which is made if it is absent. Only a traveller's JSON can have put anything
 * else there. */
static wf_status descend(json_t **holder, const char *key, size_t length, bool list, wf_error *error)
{
    json_t *inner = json_object_getn(*holder, key, length);
    const bool empty =
        (json_is_array(inner) || json_is_object(inner)) && !json_array_size(inner) && !json_object_size(inner);
    if (!inner || json_is_null(inner) || empty) {
        inner = list ? json_array() : json_object();
        if (json_object_setn_new(*holder, key, length, inner) != 0)
            return wf_fail_memory(error);
    }
    *holder = inner;
    if (json_typeof(inner) == (list ? JSON_ARRAY : JSON_OBJECT))
        return WF_OK;
    return wf_fail(error, WF_BAD_REQUEST, "the traveller's \"%.*s\" must be a %s", (int)length, key,
                   list ? "list" : "map");
}

static wf_status find_holder(json_t **holder, const char *path, wf_error *error)
{
    while (path && *path) {
        const size_t length = strcspn(path, ".");
        WF_TRY(descend(holder, path, length, false, error));
        path += length + (path[length] == '.');
    }
    return WF_OK;
}

/* A parameter that repeats fills a list, or with pairs a map. */
static wf_status fill_key(json_t *holder, const wf_argument *argument, wf_error *error)
{
    const wf_parameter *parameter = argument->parameter;
    const bool pair = argument->name_length > 0;
    WF_TRY(find_holder(&holder, parameter->within, error));
    if (parameter->repeats)
        WF_TRY(descend(&holder, parameter->key, strlen(parameter->key), !pair, error));
    if (parameter->type == WF_VALUE_POSITION_FILE)
        return add_position_file(holder, argument->text, error);
    if (!wf_utf8_valid(argument->text, strlen(argument->text)))
        return wf_fail(error, WF_BAD_REQUEST, "%s is not valid UTF-8", wf_quote(argument->text).text);
    json_t *value = NULL;
    if (parameter->type == WF_VALUE_TRAVELLER)
        WF_TRY(read_traveller(argument->text, &value, error));
    else if (parameter->type == WF_VALUE_SHAPE)
        WF_TRY(wf_read_typed_shape("--obstacle", argument->text, &value, error));
    else if (pair)
        value = isinf(argument->number) ? json_null() : json_real(argument->number);
    else
        value = pack_value(argument);
    const int failed = pair                 ? json_object_setn_new(holder, argument->text, argument->name_length, value)
                       : parameter->repeats ? json_array_append_new(holder, value)
                                            : json_object_set_new(holder, parameter->key, value);
    return failed ? wf_fail_memory(error) : WF_OK;
}

wf_status wf_request_make(const wf_arguments *arguments, json_t **request, wf_error *error)
{
    *request = json_pack("{ss}", "op", arguments->command->name);
    if (!*request)
        return wf_fail_memory(error);
    /* The traveller goes first, so that the options that amend it may stand on either side. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < arguments->given.count; i++) {
            const wf_argument *argument = &arguments->given.items[i];
            if (argument->parameter->key && (argument->parameter->type == WF_VALUE_TRAVELLER) == (pass == 0))
                WF_TRY(fill_key(*request, argument, error));
        }
    }
    return WF_OK;
}
