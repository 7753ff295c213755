#include "tools/wayfare/credentials.h"

#include <string.h>

#include "core/text.h"
#include "service/net/address.h"
#include "service/net/certificates.h"
#include "service/net/secrets.h"

enum { DAYS_OF_NOTICE = 14 };

void wf_cli_warn_if_exposed(const char *secret_file)
{
    if (wf_secret_is_exposed(secret_file))
        wf_cli_warn("%s is open to every user of this machine; close it with chmod o-rw", secret_file);
}

void wf_cli_warn_if_overheard(const char *url)
{
    if (!wf_address_is_tls(url) && !wf_address_is_local(url))
        wf_cli_warn("the token crosses the network in the clear to %s; use tls+tcp://", wf_quote(url).text);
}

wf_status wf_cli_read_tls(const wf_tls_files *files, wf_tls *tls, wf_error *error)
{
    double days_left;
    WF_TRY(wf_tls_read(files, tls, error));
    WF_TRY(wf_certificates_check(files, tls, &days_left, error));
    if (files->key)
        wf_cli_warn_if_exposed(files->key);
    if (days_left < DAYS_OF_NOTICE)
        wf_cli_warn("a certificate in %s%s%s expires in %.1f days", files->key ? files->certificate : "",
                    files->key && files->ca ? " or " : "", files->ca ? files->ca : "", days_left);
    return WF_OK;
}

static const char *file_named_by(const wf_arguments *arguments, const char *option, const char *variable)
{
    for (const wf_parameter *each = arguments->command->options; each->name; each++) {
        if (strcmp(each->name, option) == 0) {
            const char *given = wf_argument_text(arguments, option), *file = given ? given : getenv(variable);
            return file && *file ? file : NULL;
        }
    }
    return NULL;
}

static wf_status find_tls_files(const wf_arguments *arguments, wf_client_options *options, wf_error *error)
{
    options->tls_ca_file = file_named_by(arguments, "tls-ca", "WAYFARE_TLS_CA");
    options->tls_cert_file = file_named_by(arguments, "tls-cert", "WAYFARE_TLS_CERT");
    options->tls_key_file = file_named_by(arguments, "tls-key", "WAYFARE_TLS_KEY");
    if (!options->tls_ca_file)
        return wf_fail(error, WF_BAD_REQUEST, "a tls+tcp:// address needs --tls-ca FILE, or WAYFARE_TLS_CA");
    wf_tls tls;
    const wf_tls_files files = {options->tls_ca_file, options->tls_cert_file, options->tls_key_file};
    const wf_status status = wf_cli_read_tls(&files, &tls, error);
    wf_tls_free(&tls);
    return status;
}

wf_status wf_cli_find_credentials(const wf_arguments *arguments, const char *const *urls, size_t count,
                                  wf_client_options *options, wf_error *error)
{
    options->token_file = file_named_by(arguments, "token-file", "WAYFARE_TOKEN_FILE");
    bool any_tls = false;
    for (size_t i = 0; i < count; i++) {
        WF_TRY(wf_address_check(urls[i], error));
        any_tls |= wf_address_is_tls(urls[i]);
        if (options->token_file)
            wf_cli_warn_if_overheard(urls[i]);
    }
    if (options->token_file)
        wf_cli_warn_if_exposed(options->token_file);
    if (!any_tls && (wf_argument_text(arguments, "tls-ca") || wf_argument_text(arguments, "tls-cert")))
        return wf_fail(error, WF_BAD_REQUEST, "the --tls options guard only tls+tcp:// addresses; there is none");
    return any_tls ? find_tls_files(arguments, options, error) : WF_OK;
}
