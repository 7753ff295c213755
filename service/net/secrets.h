/* Reads the small text files that hold tokens, keys and certificates. */
#ifndef WF_NET_SECRETS_H
#define WF_NET_SECRETS_H

#include "service/ops/tokens.h"

/* `what` names it in errors, as in "the key". The caller frees the text. */
wf_status wf_secret_read(const char *file, const char *what, char **text, wf_error *error);

wf_status wf_secret_read_tokens(const char *file, wf_token_list *list, wf_error *error);

/* Whether every user of the machine may read or write it. */
bool wf_secret_is_exposed(const char *file);

#endif
