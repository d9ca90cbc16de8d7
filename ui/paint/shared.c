#include "paint/shared.h"

TlShared *tl_shared_new(gpointer value, GDestroyNotify free)
{
    TlShared *shared = g_atomic_rc_box_new(TlShared);
    *shared = (TlShared){value, free};
    return shared;
}

TlShared *tl_shared_ref(TlShared *shared)
{
    return shared ? g_atomic_rc_box_acquire(shared) : NULL;
}

static void free_value(gpointer data)
{
    TlShared *shared = data;
    shared->free(shared->value);
}

void tl_shared_unref(TlShared *shared)
{
    if (shared)
        g_atomic_rc_box_release_full(shared, free_value);
}
