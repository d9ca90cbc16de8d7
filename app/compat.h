/* All that differs between versions of GTK. */
#pragma once

#include <gtk/gtk.h>

/* Call before GTK starts. The user's GSK_RENDERER wins. */
void tl_choose_renderer(void);
/* Call once GTK has started. */
void tl_close_menus_with_their_widgets(void);

typedef enum { TL_CHOOSE_FOLDERS, TL_CHOOSE_FILES, TL_CHOOSE_FILE, TL_CHOOSE_NEW_FILE } TlChoose;

typedef struct {
    TlChoose what;
    const char *title;
    const char *name;    /* proposed for a new file */
    const char *pattern; /* of the names to list, or NULL */
    const char *option;  /* the label of a check box, or NULL */
    /* Not called if the user cancels, or if the parent goes first. */
    void (*chosen)(gpointer owner, const char *const *paths, gboolean option, gconstpointer data);
    gpointer owner;
    gconstpointer data;
} TlFileQuestion;

void tl_ask_for_files(GtkWindow *parent, TlFileQuestion question);

/* Call it once GTK has started. In GTK 4.8, Enter in a menu is a critical error if no widget has
 * the keyboard, as when the item that had it was just replaced. */
void tl_guard_menus(void);
