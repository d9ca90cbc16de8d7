/* The controls that say whose calls to show, and of which event. */
#pragma once

#include "session/session.h"

#include <gtk/gtk.h>

typedef struct {
    GtkWidget *widget, *search;
    GtkWidget *jump; /* a button, for the owner to connect */
    gboolean frozen; /* while set, the scope does not follow the selected thread */

    /* Private. */
    TlSession *session;
    GtkWidget *scopes, *subject_label, *events, *by_process, *symbols;
    GPtrArray *event_names; /* interned; NULL stands for exact calls */
    guint32 subject;
    gboolean updating;
    void (*changed)(gpointer owner);
    gpointer owner;
} TlCallBar;

/* @changed is told when the controls ask for another profile. */
TlCallBar *tl_call_bar_new(TlSession *session, void (*changed)(gpointer owner), gpointer owner);
/* Narrows a query of the session's as the controls say; or returns what the user must do first. */
const char *tl_call_bar_complete_query(const TlCallBar *bar, TlQuery *query);
