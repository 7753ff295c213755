#include "tools/wayfare/serve/access.h"

#include <grp.h>
#include <string.h>

#include "core/text.h"
#include "service/net/secrets.h"
#include "tools/wayfare/credentials.h"

enum { MOST_GROUP_DIGITS = 9 };

static bool has_address(const wf_arguments *arguments, const char *option, bool (*is_wanted)(const char *url))
{
    const char *url;
    for (size_t i = 0; (url = wf_argument_nth(arguments, option, i)); i++)
        if (is_wanted(url))
            return true;
    return false;
}

static bool is_ipc_address(const char *url)
{
    return wf_address_ipc_path(url) != NULL;
}

static wf_status read_server_tls(const wf_arguments *arguments, wf_server_access *access, wf_error *error)
{
    const wf_tls_files files = {wf_argument_text(arguments, "tls-client-ca"), wf_argument_text(arguments, "tls-cert"),
                                wf_argument_text(arguments, "tls-key")};
    if (!has_address(arguments, "listen", wf_address_is_tls) && !has_address(arguments, "admin", wf_address_is_tls)) {
        if (files.ca || files.certificate || files.key)
            return wf_fail(error, WF_BAD_REQUEST, "the --tls options guard only tls+tcp:// addresses; there is none");
        return WF_OK;
    }
    if (!files.certificate || !files.key)
        return wf_fail(error, WF_BAD_REQUEST, "a tls+tcp:// address needs --tls-cert and --tls-key");
    access->tls_files = files;
    return wf_cli_read_tls(&files, &access->tls, error);
}

static wf_status read_ipc_group(const wf_arguments *arguments, const char *option, const char *address_option,
                                wf_listening *how, wf_error *error)
{
    const char *name = wf_argument_text(arguments, option);
    if (!name)
        return WF_OK;
    if (!has_address(arguments, address_option, is_ipc_address))
        return wf_fail(error, WF_BAD_REQUEST, "--%s needs --%s ipc://PATH", option, address_option);
    const struct group *known = getgrnam(name);
    const size_t digits = strspn(name, "0123456789");
    if (!known && (digits == 0 || digits > MOST_GROUP_DIGITS || name[digits]))
        return wf_fail(error, WF_BAD_REQUEST, "--%s: this machine has no group %s", option, wf_quote(name).text);
    how->has_group = true;
    how->group = known ? known->gr_gid : (gid_t)strtoul(name, NULL, 10);
    return WF_OK;
}

static wf_status load_tokens(wf_server_access *access, wf_error *error)
{
    wf_token_list list;
    WF_TRY(wf_secret_read_tokens(access->token_file, &list, error));
    wf_cli_warn_if_exposed(access->token_file);
    wf_tokens_set(access->tokens, &list);
    return WF_OK;
}

static wf_status guard_admin_address(const char *url, wf_server_access *access, wf_error *error)
{
    if (!access->token_file && url && !wf_address_is_local(url))
        return wf_fail(error, WF_BAD_REQUEST,
                       "--admin needs --admin-token-file unless it is on loopback or ipc, since whoever reaches %s "
                       "could change the world",
                       wf_quote(url).text);
    if (!access->token_file)
        return WF_OK;
    if (!url)
        return wf_fail(error, WF_BAD_REQUEST, "--admin-token-file needs --admin");
    wf_cli_warn_if_overheard(url);
    access->tokens = wf_tokens_create();
    return access->tokens ? load_tokens(access, error) : wf_fail_memory(error);
}

wf_status wf_server_access_read(const wf_arguments *arguments, wf_server_access *access, wf_error *error)
{
    *access = (wf_server_access){.public.tls = &access->tls,
                                 .admin.tls = &access->tls,
                                 .token_file = wf_argument_text(arguments, "admin-token-file")};
    WF_TRY(guard_admin_address(wf_argument_text(arguments, "admin"), access, error));
    WF_TRY(read_ipc_group(arguments, "ipc-group", "listen", &access->public, error));
    WF_TRY(read_ipc_group(arguments, "admin-ipc-group", "admin", &access->admin, error));
    return read_server_tls(arguments, access, error);
}

void wf_server_access_renew(wf_server_access *access)
{
    wf_error error;
    if (access->tokens && load_tokens(access, &error) != WF_OK)
        wf_cli_warn("the old tokens still hold: %s", error.message);
    if (!access->tls_files.key)
        return;
    wf_tls fresh;
    if (wf_cli_read_tls(&access->tls_files, &fresh, &error) == WF_OK)
        wf_tls_trade(&access->tls, &fresh);
    else
        wf_cli_warn("the old certificates still hold: %s", error.message);
    wf_tls_free(&fresh);
}

void wf_server_access_free(wf_server_access *access)
{
    wf_tls_free(&access->tls);
    wf_tokens_destroy(access->tokens);
}
