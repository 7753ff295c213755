/* The secrets of which a request to the admin address must show one. Any thread may use them. */
#ifndef WF_OPS_TOKENS_H
#define WF_OPS_TOKENS_H

#include <msgpack.h>

#include "wayfare.h"

enum { WF_SHORTEST_TOKEN = 16, WF_LONGEST_TOKEN = 256, WF_MAX_TOKENS = 16 };

/* Each is padded with zeros, so that comparing takes the same time whatever it holds. */
typedef struct wf_token_list {
    size_t count;
    char texts[WF_MAX_TOKENS][WF_LONGEST_TOKEN + 1];
} wf_token_list;

/* A token on each line, but for blank ones and those that begin with #. No error quotes the text. */
wf_status wf_token_list_parse(const char *text, const char *file, wf_token_list *list, wf_error *error);

typedef struct wf_tokens wf_tokens;

/* It admits nobody until it is set. NULL if memory runs out. */
wf_tokens *wf_tokens_create(void);
void wf_tokens_destroy(wf_tokens *tokens);
void wf_tokens_set(wf_tokens *tokens, const wf_token_list *list);

/* Takes the key `token` out of a request, so that nothing further on can repeat it. Nil if there is none. */
msgpack_object wf_token_take(msgpack_object *request);

bool wf_tokens_admit(wf_tokens *tokens, const msgpack_object *shown);

#endif
