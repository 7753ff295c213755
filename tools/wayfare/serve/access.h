/* Who may reach a server: its TLS files, its admin token, and the groups of its ipc sockets. */
#ifndef WF_SERVE_ACCESS_H
#define WF_SERVE_ACCESS_H

#include "service/net/address.h"
#include "service/net/tls.h"
#include "service/ops/tokens.h"
#include "tools/wayfare/cli.h"

/* clang-format off */
#define WF_OPTIONS_ACCESS \
    {.name = "tls-cert", .value = "FILE", .help = "the certificate of every tls+tcp address, then its chain, in PEM"}, \
    {.name = "tls-key", .value = "FILE", .help = "that certificate's key"}, \
    {.name = "tls-client-ca", .value = "FILE", .help = "let in only clients with a certificate from one of these CAs"}, \
    {.name = "admin-token-file", .value = "FILE", .help = "requests to --admin must show one of this file's lines"}, \
    {.name = "ipc-group", .value = "GROUP", .help = "open the ipc sockets of --listen to this group"}, \
    {.name = "admin-ipc-group", .value = "GROUP", .help = "open the ipc socket of --admin to this group"}
/* clang-format on */

typedef struct wf_server_access {
    wf_tls_files tls_files;
    wf_tls tls;
    wf_listening public, admin;
    const char *token_file;
    wf_tokens *tokens; /* NULL without that file */
} wf_server_access;

/* Reads and judges it all, and opens no socket. The addresses must have been checked. Free it after a failure too. */
wf_status wf_server_access_read(const wf_arguments *arguments, wf_server_access *access, wf_error *error);

/* Reads the files again. Where one is now unfit, what it held before stays, with a warning. */
void wf_server_access_renew(wf_server_access *access);

void wf_server_access_free(wf_server_access *access);

#endif
