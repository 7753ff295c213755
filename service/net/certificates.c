#include "service/net/certificates.h"

#include <gnutls/x509.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "core/error.h"

enum { SECONDS_A_DAY = 86400 };

typedef struct validity {
    time_t from, until;
} validity;

static gnutls_datum_t datum_of(char *text)
{
    return (gnutls_datum_t){(unsigned char *)text, (unsigned)strlen(text)};
}

/* A chain holds while all of it does, and a list of authorities while any does. */
static bool read_validity(char *pem, bool is_chain, validity *whole)
{
    const gnutls_datum_t text = datum_of(pem);
    gnutls_x509_crt_t *list;
    unsigned count;
    if (gnutls_x509_crt_list_import2(&list, &count, &text, GNUTLS_X509_FMT_PEM, 0) < 0)
        return false;
    for (unsigned i = 0; i < count; i++) {
        const validity own = {gnutls_x509_crt_get_activation_time(list[i]),
                              gnutls_x509_crt_get_expiration_time(list[i])};
        if (i == 0 || (own.from > whole->from) == is_chain)
            whole->from = own.from;
        if (i == 0 || (own.until < whole->until) == is_chain)
            whole->until = own.until;
        gnutls_x509_crt_deinit(list[i]);
    }
    gnutls_free((void *)list);
    return count > 0;
}

static wf_status check_dates(const char *file, char *pem, bool is_chain, double *days_left, wf_error *error)
{
    validity valid = {0, 0};
    if (!read_validity(pem, is_chain, &valid))
        return wf_fail(error, WF_BAD_REQUEST, "the certificate %s is damaged", file);
    const time_t now = time(NULL);
    *days_left = fmin(*days_left, difftime(valid.until, now) / SECONDS_A_DAY);
    if (valid.from <= now && now <= valid.until)
        return WF_OK;
    const bool expired = now > valid.until;
    char date[32] = "";
    struct tm parts;
    if (gmtime_r(expired ? &valid.until : &valid.from, &parts))
        (void)strftime(date, sizeof date, "%Y-%m-%d %H:%M UTC", &parts);
    return wf_fail(error, WF_BAD_REQUEST, "the certificate %s %s %s", file,
                   expired ? "expired on" : "is not valid until", date);
}

static wf_status check_key_fits(const wf_tls_files *files, const wf_tls *tls, wf_error *error)
{
    const gnutls_datum_t certificate = datum_of(tls->certificate), key = datum_of(tls->key);
    gnutls_certificate_credentials_t pair;
    if (gnutls_certificate_allocate_credentials(&pair) < 0)
        return wf_fail_memory(error);
    const int fault = gnutls_certificate_set_x509_key_mem(pair, &certificate, &key, GNUTLS_X509_FMT_PEM);
    gnutls_certificate_free_credentials(pair);
    if (fault < 0)
        return wf_fail(error, WF_BAD_REQUEST, "the key %s does not belong to the first certificate in %s", files->key,
                       files->certificate);
    return WF_OK;
}

wf_status wf_certificates_check(const wf_tls_files *files, const wf_tls *tls, double *days_left, wf_error *error)
{
    *days_left = INFINITY;
    if (tls->ca)
        WF_TRY(check_dates(files->ca, tls->ca, false, days_left, error));
    if (!tls->key)
        return WF_OK;
    WF_TRY(check_dates(files->certificate, tls->certificate, true, days_left, error));
    return check_key_fits(files, tls, error);
}
