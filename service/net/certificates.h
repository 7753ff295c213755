/* Finds what nng would let pass until every handshake failed. */
#ifndef WF_NET_CERTIFICATES_H
#define WF_NET_CERTIFICATES_H

#include "service/net/tls.h"

/* Fails unless the key is the certificate's, and the certificate's chain and some CA are valid today.
 * `days_left` is how long that will hold. */
wf_status wf_certificates_check(const wf_tls_files *files, const wf_tls *tls, double *days_left, wf_error *error);

#endif
