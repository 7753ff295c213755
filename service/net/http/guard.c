#include "service/net/http/guard.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/text.h"

typedef struct host_name {
    char text[256];
} host_name;

/* Empty unless it is HOST or HOST:PORT. */
static host_name without_port(const char *authority)
{
    host_name name = {""};
    const char *bracket = authority[0] == '[' ? strchr(authority, ']') : NULL;
    const size_t length = bracket ? (size_t)(bracket - authority) + 1 : strcspn(authority, ":");
    const char *rest = authority + length;
    if (length < sizeof name.text && (!*rest || (*rest == ':' && !rest[1 + strspn(rest + 1, "0123456789")])))
        memcpy(name.text, authority, length);
    return name;
}

static bool is_ip_address(const char *text)
{
    uint8_t number[sizeof(struct in6_addr)];
    char inner[INET6_ADDRSTRLEN] = "";
    const size_t length = strlen(text);
    if (length > 2 && length - 2 < sizeof inner && text[0] == '[' && text[length - 1] == ']')
        memcpy(inner, text + 1, length - 2);
    return inet_pton(AF_INET, text, number) == 1 || inet_pton(AF_INET6, inner, number) == 1;
}

bool wf_http_is_host_name(const char *text)
{
    const size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._");
    return (length > 0 && length < sizeof(host_name) && !text[length]) || is_ip_address(text);
}

static bool is_vouched_for(const char *name, const char *const *names)
{
    for (; *names; names++)
        if (strcasecmp(name, *names) == 0)
            return true;
    return false;
}

/* A stranger's name can be pointed at this machine, which makes their page and this port one origin. A number cannot.
 */
static bool is_own_host(const char *host, const char *own, const char *const *names)
{
    const host_name name = without_port(host);
    return is_ip_address(name.text) || strcasecmp(name.text, "localhost") == 0 || strcasecmp(name.text, own) == 0 ||
           is_vouched_for(name.text, names);
}

/* A proxy may have put its own Host in place of the browser's. */
static bool is_own_origin(const wf_http_caller *caller, const char *const *names)
{
    if (strncmp(caller->origin, "http://", 7) != 0 && strncmp(caller->origin, "https://", 8) != 0)
        return false;
    const char *authority = strchr(caller->origin, '/') + 2;
    return (caller->host && strcasecmp(authority, caller->host) == 0) ||
           is_vouched_for(without_port(authority).text, names);
}

static bool says(const char *header, const char *word)
{
    return header && strcmp(header, word) == 0;
}

bool wf_http_may_be_browser(const wf_http_caller *caller, const char *agent, const char *language, const char *referrer)
{
    return caller->origin || caller->site || language || referrer || (agent && strstr(agent, "Mozilla"));
}

wf_status wf_http_admit(const wf_http_caller *caller, const char *own, const char *const *names, wf_error *error)
{
    if (caller->host && !caller->by_any_name && !is_own_host(caller->host, own, names))
        return wf_fail(error, WF_BAD_REQUEST, "this server is not known as %s; if it should be, give it --http-host",
                       wf_quote(caller->host).text);
    if (caller->origin && !is_own_origin(caller, names))
        return wf_fail(error, WF_BAD_REQUEST,
                       "pages of %s may not use this server; if that is its proxy, name it with --http-host",
                       wf_quote(caller->origin).text);
    const bool follows_link = caller->reads && says(caller->destination, "document");
    if (caller->site && !says(caller->site, "same-origin") && !says(caller->site, "none") && !follows_link)
        return wf_fail(error, WF_BAD_REQUEST, "other sites' pages may not use this server");
    return WF_OK;
}

/* What follows the word and any blanks; NULL unless the text begins with it. */
static const char *after_word(const char *text, const char *word)
{
    text += strspn(text, " \t");
    if (strncasecmp(text, word, strlen(word)) != 0)
        return NULL;
    text += strlen(word);
    return text + strspn(text, " \t");
}

bool wf_http_is_json(const char *content_type)
{
    const char *rest = content_type ? after_word(content_type, "application/json") : NULL;
    return rest && (!*rest || *rest == ';');
}

bool wf_http_takes_gzip(const char *encodings)
{
    for (const char *each = encodings; each; each = strchr(each, ',')) {
        each += *each == ',';
        const char *rest = after_word(each, "gzip");
        if (rest && (!*rest || *rest == ','))
            return true;
        if (rest && *rest == ';') {
            const char *quality = after_word(rest + 1, "q=");
            return quality && strtod(quality, NULL) > 0;
        }
    }
    return false;
}
