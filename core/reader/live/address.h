/* The address of a live LTTng session: net://RELAY[:PORT]/host/HOST/SESSION. */
#pragma once

#include <glib.h>

typedef struct {
    char *relay;          /* with its port, if one is given */
    char *host, *session; /* NULL if the address names only the relay */
} TlLiveAddress;

gboolean tl_is_live_address(const char *path);
/* Clear @address even after an error, which is a TL_ERROR_USAGE. */
gboolean tl_live_address_parse(const char *text, TlLiveAddress *address, GError **error);
char *tl_live_address_of(const char *relay, const char *host, const char *session);
void tl_live_address_clear(TlLiveAddress *address);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlLiveAddress, tl_live_address_clear)
