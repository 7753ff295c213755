/* The files by which a command and a server know each other. */
#ifndef WF_TOOLS_CREDENTIALS_H
#define WF_TOOLS_CREDENTIALS_H

#include "service/net/tls.h"
#include "tools/wayfare/cli.h"
#include "wayfare_client.h"

/* clang-format off */
#define WF_OPTIONS_TLS \
    {.name = "tls-ca", .value = "FILE", .help = "for tls+tcp: the CAs to trust (default: $WAYFARE_TLS_CA)"}, \
    {.name = "tls-cert", .value = "FILE", .help = "a certificate to show the server (default: $WAYFARE_TLS_CERT)"}, \
    {.name = "tls-key", .value = "FILE", .help = "that certificate's key (default: $WAYFARE_TLS_KEY)"}

/* Only commands for the admin address take it, so that a token in the environment goes nowhere else. */
#define WF_OPTION_TOKEN \
    {.name = "token-file", .value = "FILE", .help = "holds the admin token (default: $WAYFARE_TOKEN_FILE)"}
/* clang-format on */

/* Names in `options` the files that the command line or the environment gives for these servers. */
wf_status wf_cli_find_credentials(const wf_arguments *arguments, const char *const *urls, size_t count,
                                  wf_client_options *options, wf_error *error);

/* Reads and checks them, and warns of what will soon expire. Free it after a failure too. */
wf_status wf_cli_read_tls(const wf_tls_files *files, wf_tls *tls, wf_error *error);

void wf_cli_warn_if_exposed(const char *secret_file);

/* For an address to which a token will be sent. */
void wf_cli_warn_if_overheard(const char *url);

#endif
