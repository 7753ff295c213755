#include "service/net/cipher.h"

#include <errno.h>
#include <stdio.h>

#include "core/error.h"

wf_status wf_cipher_keys_read(const wf_tls_files *files, wf_cipher_keys *keys, wf_error *error)
{
    if (gnutls_certificate_allocate_credentials(&keys->credentials) < 0)
        return wf_fail_memory(error);
    const char *file = files->ca;
    int fault = gnutls_certificate_set_x509_trust_file(keys->credentials, file, GNUTLS_X509_FMT_PEM);
    if (fault >= 0 && files->key) {
        file = files->certificate;
        fault = gnutls_certificate_set_x509_key_file(keys->credentials, file, files->key, GNUTLS_X509_FMT_PEM);
    }
    return fault < 0 ? wf_fail(error, WF_BAD_REQUEST, "cannot use %s: %s", file, gnutls_strerror(fault)) : WF_OK;
}

void wf_cipher_keys_free(wf_cipher_keys *keys)
{
    if (keys->credentials)
        gnutls_certificate_free_credentials(keys->credentials);
}

bool wf_cipher_begin(wf_cipher *cipher, const wf_cipher_keys *keys, const char *host, int socket)
{
    gnutls_session_t session;
    if (gnutls_init(&session, GNUTLS_CLIENT | GNUTLS_NONBLOCK | GNUTLS_NO_SIGNAL) < 0)
        return false;
    *cipher = (wf_cipher){.session = session};
    (void)snprintf(cipher->host.url, sizeof cipher->host.url, "%s", host);
    gnutls_session_set_verify_cert(session, cipher->host.url, 0);
    gnutls_transport_set_int(session, socket);
    return gnutls_set_default_priority(session) == 0 &&
           gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, keys->credentials) == 0;
}

void wf_cipher_end(wf_cipher *cipher)
{
    if (cipher->session)
        gnutls_deinit(cipher->session);
    *cipher = (wf_cipher){0};
}

static ssize_t fail_as_a_socket(wf_cipher *cipher, ssize_t fault)
{
    const bool fatal = gnutls_error_is_fatal((int)fault);
    if (fatal)
        (void)snprintf(cipher->problem, sizeof cipher->problem, "%s failed: %s",
                       cipher->shaken ? "TLS" : "the TLS handshake", gnutls_strerror((int)fault));
    errno = fatal ? EPROTO : EAGAIN;
    return -1;
}

static int shake_hands(wf_cipher *cipher)
{
    const int fault = cipher->shaken ? 0 : gnutls_handshake(cipher->session);
    cipher->shaken = fault == 0;
    cipher->awaits_server = fault != 0 && gnutls_record_get_direction(cipher->session) == 0;
    return fault;
}

ssize_t wf_cipher_send(wf_cipher *cipher, const uint8_t *bytes, size_t size)
{
    ssize_t sent = 0, step = shake_hands(cipher);
    while (step >= 0 && (size_t)sent < size) {
        step = gnutls_record_send(cipher->session, bytes + sent, size - (size_t)sent);
        sent += step > 0 ? step : 0;
    }
    return sent > 0 ? sent : fail_as_a_socket(cipher, step);
}

ssize_t wf_cipher_receive(wf_cipher *cipher, uint8_t *bytes, size_t room)
{
    enum { LARGEST_RECORD = 16 << 10 };
    ssize_t got = 0, step = shake_hands(cipher);
    if (step < 0)
        return fail_as_a_socket(cipher, step);
    do {
        step = gnutls_record_recv(cipher->session, bytes + got, room - (size_t)got);
        got += step > 0 ? step : 0;
    } while (step > 0 && room - (size_t)got >= LARGEST_RECORD);
    return got > 0 || step == 0 ? got : fail_as_a_socket(cipher, step);
}
