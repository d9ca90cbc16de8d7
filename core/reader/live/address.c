#include "reader/live/address.h"

#include "base/error.h"

#include <glib/gi18n.h>

#define SCHEME "net://"

gboolean tl_is_live_address(const char *path)
{
    return g_str_has_prefix(path, SCHEME);
}

gboolean tl_live_address_parse(const char *text, TlLiveAddress *address, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text + strlen(SCHEME), "/", 4);
    guint count = g_strv_length(parts);
    gboolean only_relay = count == 1 || (count == 2 && !*parts[1]);
    if (count == 0 || !*parts[0] ||
        !(only_relay || (count == 4 && g_str_equal(parts[1], "host") && *parts[3])))
        return tl_fail(error, TL_ERROR_USAGE, _("%s is not net://RELAY[:PORT]/host/HOST/SESSION"),
                       text);
    *address = (TlLiveAddress){.relay = g_strdup(parts[0]),
                               .host = only_relay ? NULL : g_strdup(parts[2]),
                               .session = only_relay ? NULL : g_strdup(parts[3])};
    return TRUE;
}

char *tl_live_address_of(const char *relay, const char *host, const char *session)
{
    return g_strconcat(SCHEME, relay, "/host/", host, "/", session, NULL);
}

void tl_live_address_clear(TlLiveAddress *address)
{
    g_free(address->relay);
    g_free(address->host);
    g_free(address->session);
}
