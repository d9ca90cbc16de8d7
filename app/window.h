/* A window: one session, and the views on it. */
#pragma once

#include "timeline/timeline.h"
#include "views/search-bar.h"
#include "views/tabs.h"

#include <adwaita.h>

typedef struct {
    GtkWindow *widget;
    TlSession *session;
    TlTimeline *timeline;
    TlTabs *tabs;
    TlSearchBar *search;
    GtkWidget *inspector, *toasts;

    /* Private. */
    GtkWidget *pages, *tabs_paned, *inspector_paned;
    int tabs_height, inspector_width; /* as remembered; a height of 0 goes by the window's */
    int tabs_height_shown;            /* more than that while a tab needs room */
    guint placing;
} TlWindow;

/* Shows a window on @paths, or on the start page if that is NULL. Takes what @options holds, if
 * given. It lasts as long as its widget. */
TlWindow *tl_window_new(GtkApplication *application, const char *const *paths, TlOptions *options);
