/* Shorthands for building widgets, each with its accessible name. */
#pragma once

#include "paint/text.h"

#include <adwaita.h>

/* The resource made from ui/views/NAME.ui. */
#define TL_VIEW_TEMPLATE(name) "/org/threadline/Threadline/views/" name ".ui"

void tl_widget_set_name(GtkWidget *widget, const char *name);
/* Sets the accessible name and the tooltip. */
void tl_widget_explain(GtkWidget *widget, const char *name);
GtkWidget *tl_icon_button_new(const char *icon, const char *name, const char *action);
/* Takes @menu. */
GtkWidget *tl_menu_button_new(const char *icon, const char *name, GMenu *menu);
void tl_menu_button_hide_tooltip_when_open(GtkWidget *button);
/* A vertical one, which shows only while there is more than a page. */
GtkWidget *tl_scrollbar_new(GtkAdjustment *scroll);
void tl_scrollbar_show_when_needed(GtkWidget *scrollbar);
/* Plain text, aligned to the start. */
GtkWidget *tl_label_new(const char *text, const char *css_class);
/* The same, wrapping at any width. */
GtkWidget *tl_paragraph_new(const char *text, const char *css_class);
void tl_label_wrap_anywhere(GtkWidget *label);
/* The children end with NULL. */
GtkWidget *tl_box_new(GtkOrientation orientation, int spacing, const char *css_class,
                      ...) G_GNUC_NULL_TERMINATED;
void tl_box_empty(GtkWidget *box);

/* A signal that returns nothing, with one parameter or with G_TYPE_NONE. */
guint tl_signal_new(gpointer class, const char *name, GType parameter);

/* The colours of the desktop's light or dark style. */
const TlPalette *tl_current_palette(void);
/* Redraws @widget whenever that style changes. */
void tl_widget_redraw_with_style(GtkWidget *widget);
/* The font for text that is painted in @widget. GTK allocates the widget again when it changes. */
const TlFont *tl_widget_get_font(gpointer widget);
/* With its digits in groups, as in a table. */
char *tl_count_text(guint64 count);

/* An entry without a label begins a new section. */
typedef struct {
    const char *label; /* untranslated */
    const char *action;
    const char *keys; /* shown beside it, or NULL */
} TlMenuItem;

GMenu *tl_menu_new(const TlMenuItem *items, guint n_items);
/* For a label from a trace or a user, in which an underscore is no mnemonic. */
void tl_menu_append_plain(GMenu *menu, const char *label, const char *action, GVariant *target);
/* Takes @menu, and opens it on the secondary button, the Menu key and Shift+F10. */
void tl_widget_add_context_menu(GtkWidget *widget, GMenu *menu);

/* Adds @controller to @widget, and returns it. The handler gets @data first and @controller last.
 */
gpointer tl_widget_listen(GtkWidget *widget, gpointer controller, const char *signal,
                          GCallback handler, gpointer data);
GdkModifierType tl_controller_modifiers(gpointer controller);
