#include "service/net/tls.h"

#include <nng/nng.h>
#include <nng/supplemental/tls/tls.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "service/net/secrets.h"

static pthread_mutex_t trading = PTHREAD_MUTEX_INITIALIZER;

static wf_status read_pem(const char *file, const char *what, const char *label, char **text, wf_error *error)
{
    if (!file)
        return WF_OK;
    WF_TRY(wf_secret_read(file, what, text, error));
    if (!strstr(*text, label))
        return wf_fail(error, WF_BAD_REQUEST, "%s %s must be PEM, with a line that ends in %s", what, file, label);
    return WF_OK;
}

static int try_configuring(const wf_tls *tls)
{
    nng_tls_config *config;
    const int fault = wf_tls_configure(tls, NULL, &config);
    if (!fault)
        nng_tls_config_free(config);
    return fault;
}

wf_status wf_tls_read(const wf_tls_files *files, wf_tls *tls, wf_error *error)
{
    *tls = (wf_tls){0};
    if (!files->certificate != !files->key)
        return wf_fail(error, WF_BAD_REQUEST, "a TLS certificate and its key must be given together");
    WF_TRY(read_pem(files->ca, "the CA file", "CERTIFICATE-----", &tls->ca, error));
    WF_TRY(read_pem(files->certificate, "the certificate", "CERTIFICATE-----", &tls->certificate, error));
    WF_TRY(read_pem(files->key, "the key", "PRIVATE KEY-----", &tls->key, error));
    if (tls->key && (strstr(tls->key, "BEGIN ENCRYPTED") || strstr(tls->key, "4,ENCRYPTED")))
        return wf_fail(error, WF_BAD_REQUEST, "the key %s is encrypted; `openssl pkey` writes a copy that is not",
                       files->key);
    const int fault = tls->ca ? try_configuring(&(wf_tls){.ca = tls->ca}) : 0;
    if (fault == NNG_ENOTSUP)
        return wf_fail(error, WF_BAD_REQUEST, "the nng in use was built without TLS");
    if (fault)
        return wf_fail(error, WF_BAD_REQUEST, "the CA file %s is damaged, or is neither RSA nor ECDSA", files->ca);
    if (tls->key && try_configuring(tls))
        return wf_fail(error, WF_BAD_REQUEST,
                       "the certificate %s or the key %s is damaged, or is neither RSA nor ECDSA", files->certificate,
                       files->key);
    return WF_OK;
}

void wf_tls_free(wf_tls *tls)
{
    free(tls->ca);
    free(tls->certificate);
    free(tls->key);
    *tls = (wf_tls){0};
}

void wf_tls_trade(wf_tls *one, wf_tls *other)
{
    pthread_mutex_lock(&trading);
    const wf_tls first = *one;
    *one = *other;
    *other = first;
    pthread_mutex_unlock(&trading);
}

int wf_tls_configure(const wf_tls *tls, const char *server_name, nng_tls_config **config)
{
    int fault = nng_tls_config_alloc(config, server_name ? NNG_TLS_MODE_CLIENT : NNG_TLS_MODE_SERVER);
    if (fault)
        return fault;
    pthread_mutex_lock(&trading);
    fault =
        nng_tls_config_auth_mode(*config, server_name || tls->ca ? NNG_TLS_AUTH_MODE_REQUIRED : NNG_TLS_AUTH_MODE_NONE);
    /* For 1.3, Mbed TLS keeps all connections' keys in one table, which its usual builds do not lock. */
    if (!fault)
        fault = nng_tls_config_version(*config, NNG_TLS_1_2, NNG_TLS_1_2);
    if (!fault && server_name)
        fault = nng_tls_config_server_name(*config, server_name);
    if (!fault && tls->ca)
        fault = nng_tls_config_ca_chain(*config, tls->ca, NULL);
    if (!fault && tls->key)
        fault = nng_tls_config_own_cert(*config, tls->certificate, tls->key, NULL);
    pthread_mutex_unlock(&trading);
    if (fault)
        nng_tls_config_free(*config);
    return fault;
}

bool wf_tls_has_broken(nng_stream *stream)
{
    bool verified;
    nng_sockaddr peer;
    return nng_stream_get_bool(stream, NNG_OPT_TLS_VERIFIED, &verified) == 0 &&
           nng_stream_get_addr(stream, NNG_OPT_REMADDR, &peer) != 0;
}
