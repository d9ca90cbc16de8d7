/* The bar for the filter: completion, a live count, next and previous, and saved filters. */
#pragma once

#include "session/session.h"

#include <gtk/gtk.h>

typedef struct {
    GtkWidget *widget, *entry;

    /* Private. */
    TlSession *session;
    GtkWidget *status, *spinner, *words, *saved, *saved_button;
    GtkWidget *resting_focus;
    GPtrArray *completions;
    gsize word_start;
    guint timer;
} TlSearchBar;

/* @resting_focus gets the keyboard when the bar closes. */
TlSearchBar *tl_search_bar_new(TlSession *session, GtkWidget *resting_focus);
void tl_search_bar_open(TlSearchBar *bar);
/* Also ends the search. */
void tl_search_bar_close(TlSearchBar *bar);
