/* Lets several threads hold a value that no longer changes. The last to let go frees it. */
#pragma once

#include <glib.h>

typedef struct {
    gpointer value;
    GDestroyNotify free;
} TlShared;

TlShared *tl_shared_new(gpointer value, GDestroyNotify free);
/* Both take NULL. */
TlShared *tl_shared_ref(TlShared *shared);
void tl_shared_unref(TlShared *shared);
