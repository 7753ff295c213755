#include "service/ops/tokens.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"

struct wf_tokens {
    pthread_mutex_t lock;
    wf_token_list list;
};

static wf_status add_token(wf_token_list *list, const char *text, size_t length, const char *file, size_t line,
                           wf_error *error)
{
    for (size_t i = 0; i < length; i++)
        if (text[i] <= ' ' || text[i] > '~')
            return wf_fail(error, WF_BAD_REQUEST, "%s:%zu: a token must be printable ASCII without spaces", file, line);
    if (length < WF_SHORTEST_TOKEN || length > WF_LONGEST_TOKEN)
        return wf_fail(error, WF_BAD_REQUEST,
                       "%s:%zu: a token must have %d to %d characters; `openssl rand -hex 32` makes one", file, line,
                       WF_SHORTEST_TOKEN, WF_LONGEST_TOKEN);
    if (list->count == WF_MAX_TOKENS)
        return wf_fail(error, WF_TOO_LARGE, "%s:%zu: a file holds at most %d tokens", file, line, WF_MAX_TOKENS);
    memcpy(list->texts[list->count++], text, length);
    return WF_OK;
}

wf_status wf_token_list_parse(const char *text, const char *file, wf_token_list *list, wf_error *error)
{
    memset(list, 0, sizeof *list);
    for (size_t line = 1; *text; line++) {
        text += strspn(text, " \t\r");
        const char *end = text + strcspn(text, "\n"), *last = end;
        while (last > text && strchr(" \t\r", last[-1]))
            last--;
        if (last > text && *text != '#')
            WF_TRY(add_token(list, text, (size_t)(last - text), file, line, error));
        text = *end ? end + 1 : end;
    }
    if (list->count == 0)
        return wf_fail(error, WF_BAD_REQUEST, "%s holds no token; `openssl rand -hex 32` makes one", file);
    return WF_OK;
}

wf_tokens *wf_tokens_create(void)
{
    wf_tokens *tokens = malloc(sizeof *tokens);
    if (tokens)
        *tokens = (wf_tokens){.lock = PTHREAD_MUTEX_INITIALIZER};
    return tokens;
}

void wf_tokens_destroy(wf_tokens *tokens)
{
    free(tokens);
}

void wf_tokens_set(wf_tokens *tokens, const wf_token_list *list)
{
    pthread_mutex_lock(&tokens->lock);
    tokens->list = *list;
    pthread_mutex_unlock(&tokens->lock);
}

msgpack_object wf_token_take(msgpack_object *request)
{
    static const char name[] = "token";
    msgpack_object_map *map = &request->via.map;
    for (uint32_t i = 0; request->type == MSGPACK_OBJECT_MAP && i < map->size; i++) {
        const msgpack_object_kv *pair = &map->ptr[i];
        if (pair->key.type == MSGPACK_OBJECT_STR && pair->key.via.str.size == sizeof name - 1 &&
            memcmp(pair->key.via.str.ptr, name, sizeof name - 1) == 0) {
            const msgpack_object token = pair->val;
            memmove(map->ptr + i, pair + 1, (--map->size - i) * sizeof *pair);
            return token;
        }
    }
    return (msgpack_object){.type = MSGPACK_OBJECT_NIL};
}

/* Looks at every byte, and `volatile` keeps the compiler from stopping at the first that differs. */
static bool is_same_token(const char *one, const char *other)
{
    volatile unsigned difference = 0;
    for (size_t i = 0; i < WF_LONGEST_TOKEN; i++)
        difference |= (unsigned char)(one[i] ^ other[i]);
    return difference == 0;
}

bool wf_tokens_admit(wf_tokens *tokens, const msgpack_object *shown)
{
    const msgpack_object_str *text = &shown->via.str;
    if (shown->type != MSGPACK_OBJECT_STR || text->size < WF_SHORTEST_TOKEN || text->size > WF_LONGEST_TOKEN ||
        memchr(text->ptr, 0, text->size))
        return false;
    char padded[WF_LONGEST_TOKEN] = {0};
    memcpy(padded, text->ptr, text->size);
    unsigned matches = 0;
    pthread_mutex_lock(&tokens->lock);
    for (size_t i = 0; i < tokens->list.count; i++)
        matches += is_same_token(padded, tokens->list.texts[i]);
    pthread_mutex_unlock(&tokens->lock);
    return matches > 0;
}
