/* A page under the timeline: a table, with what it takes to export and copy it. */
#pragma once

#include "report/report.h"
#include "session/session.h"
#include "views/grid.h"

typedef struct TlTab TlTab;
struct TlTab {
    GtkWidget *widget;
    GtkWidget *tools; /* shown beside the tabs */
    TlGrid *grid;
    const TlReport *report; /* the one shown, or NULL if the table comes from elsewhere */
    /* A copy of @count rows as shown. NULL if the table is not all in memory: run the report. */
    TlTable *(*copy_rows)(TlTab *tab, guint64 first, guint64 count);
    void (*copy_selection)(TlTab *tab);
    /* NULL unless it can be a tree. */
    void (*fold_all)(TlTab *tab, gboolean fold);
    /* Adds the tab's own settings to a query of the session's, or returns what the user must do
     * first. May be NULL. */
    const char *(*complete_query)(TlTab *tab, TlQuery *query);
    GtkWidget *focus;           /* what takes the keyboard if the grid is hidden, or NULL */
    GtkWidget *badge;           /* shown after the title, or NULL */
    GtkWidget *chooser;         /* the drop-down list of its reports, or NULL */
    gboolean follows_selection; /* its export covers only the selected range */
    gboolean lists_hits;        /* its rows are those that pass the search's filter */
    TlSession *session;
};

typedef struct {
    const char *title;  /* untranslated */
    const char *report; /* its name */
    const char *sort;   /* the column that it is first sorted by, largest first; or NULL */
} TlTabChoice;

enum { TL_MAX_TAB_CHOICES = 9 };

typedef struct TlTabKind TlTabKind;
struct TlTabKind {
    const char *id;    /* the name of its table's widget */
    const char *title; /* untranslated */
    TlTab *(*create)(TlSession *session, const TlTabKind *kind);
    TlTabChoice choices[TL_MAX_TAB_CHOICES + 1]; /* up to the first without a report */
    gboolean follows_selection;
    double room; /* the least part of the window's height at which it is of use */
};

/* Runs the chosen report, and shows it in a TlTableView. */
TlTab *tl_report_tab_new(TlSession *session, const TlTabKind *kind);
TlTab *tl_event_tab_new(TlSession *session, const TlTabKind *kind);
TlTab *tl_call_tab_new(TlSession *session, const TlTabKind *kind);
TlTab *tl_lock_tab_new(TlSession *session, const TlTabKind *kind);
TlTab *tl_mark_tab_new(TlSession *session, const TlTabKind *kind);
TlTab *tl_channel_tab_new(TlSession *session, const TlTabKind *kind);
TlTab *tl_health_tab_new(TlSession *session, const TlTabKind *kind);

TlGrid *tl_tab_grid_new(TlSession *session, const char *id, const char *title);
void tl_tab_grab_focus(TlTab *tab);
/* Puts rows on the clipboard as tab-separated text. */
void tl_tab_copy_table(TlTab *tab, const TlTable *table);
/* The context menu of a table. */
GMenu *tl_tab_menu_new(void);
