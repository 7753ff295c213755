#include "service/fleet/stream_address.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/text.h"

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

static size_t nats_scheme_length(const char *url)
{
    return strncmp(url, "nats://", 7) == 0 ? 7 : strncmp(url, "tls://", 6) == 0 ? 6 : 0;
}

static bool is_host_and_port(const char *text)
{
    const char *end = *text == '[' ? text + 1 + strspn(text + 1, "0123456789abcdefABCDEF:.")
                                   : text + strspn(text, LETTERS_AND_DIGITS "._-");
    if (end == text || (*text == '[' && *end++ != ']'))
        return false;
    if (*end != ':')
        return *end == '\0';
    const unsigned long port = strtoul(end + 1, NULL, 10);
    return end[1 + strspn(end + 1, "0123456789")] == '\0' && port >= 1 && port <= UINT16_MAX;
}

static wf_status add_nats_url(wf_stream_address *address, const char *text, size_t length, wf_error *error)
{
    if (address->url_count == WF_MAX_NATS_URLS || length >= WF_NATS_URL_ROOM)
        return wf_fail(error, WF_BAD_REQUEST, "--edits takes at most %d URLs, each of under %d bytes", WF_MAX_NATS_URLS,
                       WF_NATS_URL_ROOM);
    char *url = address->urls[address->url_count++];
    (void)snprintf(url, WF_NATS_URL_ROOM, "%.*s", (int)length, text);
    const size_t scheme = nats_scheme_length(url), used = strlen(address->hosts);
    const char *at = strrchr(url, '@'), *host = at ? at + 1 : url + scheme;
    if (!scheme || !is_host_and_port(host))
        return wf_fail(error, WF_BAD_REQUEST, "URL %zu of --edits must be nats://HOST:PORT or tls://HOST:PORT",
                       address->url_count);
    address->secure |= *url == 't';
    (void)snprintf(address->hosts + used, sizeof address->hosts - used, "%s%s", used ? ", " : "", host);
    return WF_OK;
}

/* A password may hold a comma, so only one that a URL follows parts two. */
wf_status wf_stream_address_add(wf_stream_address *address, const char *urls, wf_error *error)
{
    for (const char *comma = urls; (comma = strchr(comma, ',')); comma++) {
        if (nats_scheme_length(comma + 1)) {
            WF_TRY(add_nats_url(address, urls, (size_t)(comma - urls), error));
            urls = comma + 1;
        }
    }
    return add_nats_url(address, urls, strlen(urls), error);
}

wf_status wf_stream_address_check(const wf_stream_address *address, wf_error *error)
{
    const size_t length = strspn(address->name, LETTERS_AND_DIGITS "_-");
    if (length == 0 || length > WF_MAX_STREAM_NAME || address->name[length])
        return wf_fail(error, WF_BAD_REQUEST, "a stream's name is 1 to %d letters, digits, - and _, unlike %s",
                       WF_MAX_STREAM_NAME, wf_quote(address->name).text);
    wf_nats_credentials credentials;
    return address->credentials_file ? wf_nats_credentials_read(address->credentials_file, &credentials, error) : WF_OK;
}

wf_status wf_nats_credentials_read(const char *file, wf_nats_credentials *credentials, wf_error *error)
{
    char *line = credentials->line;
    FILE *input = fopen(file, "re");
    if (!input)
        return wf_fail(error, WF_IO_ERROR, "cannot read the NATS credentials in %s: %s", file, strerror(errno));
    if (!fgets(line, sizeof credentials->line, input))
        *line = '\0';
    (void)fclose(input);
    const size_t length = strcspn(line, "\r\n");
    if (length == 0 || length + 1 == sizeof credentials->line)
        return wf_fail(error, WF_BAD_REQUEST,
                       "%s must be a NATS .creds file, or begin with a line of USER:PASSWORD or a token", file);
    line[length] = '\0';
    credentials->signed_in_file = strncmp(line, "---", 3) == 0;
    char *colon = strchr(line, ':');
    credentials->password = colon ? colon + 1 : NULL;
    if (colon)
        *colon = '\0';
    return WF_OK;
}
