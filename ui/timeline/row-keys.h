/* The keys that move the selection among a pane's rows and along them. */
#pragma once

#include "session/session.h"

#include <gdk/gdk.h>

/* A pane's rows as they are on screen. */
typedef struct {
    TlRows *rows;
    int selected; /* or -1 */
    int first_in_view;
    int rows_per_page;
} TlRowsInView;

/* FALSE if the key means nothing here. */
gboolean tl_rows_handle_key(TlSession *session, const TlRowsInView *view, guint key,
                            GdkModifierType modifiers);
