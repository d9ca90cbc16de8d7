/* The base of the pages under the timeline. Each has a grid, whose rows can be copied and exported.
 *
 * Properties: "choice", the index of the table that is chosen; "has-content".
 * A subclass's template adds controls to the internal child "tools", which is shown beside the row
 * of tabs, and may fill the internal child "badge", which follows the tab's title. */
#pragma once

#include "export/export.h"
#include "report/report.h"
#include "views/grid.h"
#include "views/view.h"

/* One of the tables that a tab can show. */
typedef struct {
    const char *title;  /* untranslated; may be NULL if it is the only one */
    const char *report; /* its name */
    const char *sort;   /* the column that it is first sorted by, largest first; or NULL */
} TlTabChoice;

#define TL_TYPE_TAB (tl_tab_get_type())
G_DECLARE_DERIVABLE_TYPE(TlTab, tl_tab, TL, TAB, TlView)

struct _TlTabClass {
    TlViewClass parent_class;
    const char *id;    /* the widget name of its grid */
    const char *title; /* untranslated */
    const TlTabChoice *choices;
    guint n_choices;            /* 0 if its table does not come from a report */
    gboolean follows_selection; /* it covers only the selected range, and so does its export */

    /* Whether @trace has anything for the tab, which is hidden otherwise. It must not read the
     * store. If it is NULL, the tab is always there. */
    gboolean (*has_content)(const TlTrace *trace);
    /* Puts the selected rows on the clipboard, or all if none is selected. */
    void (*copy_selection)(TlTab *self);
    /* The filter box has new text, which may be empty. */
    void (*filter)(TlTab *self, const char *text);
    /* That text, narrowed to the rows with the same value as a cell of the page's table. */
    char *(*filter_for_cell)(TlTab *self, const char *text, guint index, guint column);
    /* Makes the tab's controls agree with @arguments, as far as it has any for them. May be NULL.
     */
    void (*take_arguments)(TlTab *self, const TlArguments *arguments);
    /* Selects and activates the row that is about the same as @row, or else the first, once the
     * table is up to date. May be NULL. */
    void (*go_to_row)(TlTab *self, const TlRow *row);
    /* These may be NULL. See the functions of the same names. */
    TlTable *(*copy_table)(TlTab *self);
    void (*fold_all)(TlTab *self, gboolean fold);
    const char *(*complete_query)(TlTab *self, TlQuery *query);
};

/* Translated. */
const char *tl_tab_get_title(TlTab *self);
gboolean tl_tab_follows_selection(TlTab *self);
TlGrid *tl_tab_get_grid(TlTab *self);
/* For whoever shows the tab to put beside its title. The tab does not contain them. */
GtkWidget *tl_tab_get_toolbar(TlTab *self);
GtkWidget *tl_tab_get_badge(TlTab *self);

/* Shows the tab until its trace is closed, whatever has_content says. */
void tl_tab_reveal(TlTab *self);
/* A has_content for a tab that appears only then. */
gboolean tl_tab_waits_to_be_revealed(const TlTrace *trace);

/* Puts @text in the filter box, and applies it at once. */
void tl_tab_set_filter(TlTab *self, const char *text);
void tl_tab_focus_filter(TlTab *self);
/* Narrows the filter by the cell that was last clicked. */
void tl_tab_filter_by_cell(TlTab *self);

guint tl_tab_get_choice(TlTab *self);
void tl_tab_set_choice(TlTab *self, guint choice);
/* The first choice that shows the report of that name, or -1. */
int tl_tab_find_choice(TlTab *self, const char *report);
/* The chosen report; NULL if the tab has no choices. */
const TlReport *tl_tab_get_report(TlTab *self);

/* Puts the whole table on the clipboard, or else the selected rows. */
void tl_tab_copy(TlTab *self, gboolean whole_table);
void tl_tab_fold_all(TlTab *self, gboolean fold);
/* The rows as shown. NULL if they are not all in memory; then run the report instead. */
TlTable *tl_tab_copy_table(TlTab *self);
/* Adds the tab's own settings to one of the session's queries. Returns NULL, or what the user must
 * do first. */
const char *tl_tab_complete_query(TlTab *self, TlQuery *query);
/* The order in which the report's rows are shown. */
TlOrder tl_tab_get_order(TlTab *self);
/* The menu of commands for a table. */
GMenu *tl_tab_menu_new(void);

/* The rest is for subclasses. */

/* Call it in constructed(). It names the grid, and gives it the menu. That begins with
 * @own_items, which may be NULL. */
void tl_tab_set_grid(TlTab *self, TlGrid *grid, GMenu *own_items);
/* Says in the toolbar which range the table covers: the selection as it is now. */
void tl_tab_show_range(TlTab *self);
/* Puts rows on the clipboard as tab-separated text. */
void tl_tab_put_on_clipboard(TlTab *self, const TlTable *table);
