#include "views/widgets.h"

#include "report/table.h"

#include <glib/gi18n.h>

void tl_widget_set_name(GtkWidget *widget, const char *name)
{
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void tl_widget_explain(GtkWidget *widget, const char *name)
{
    tl_widget_set_name(widget, name);
    gtk_widget_set_tooltip_text(widget, name);
}

GtkWidget *tl_icon_button_new(const char *icon, const char *name, const char *action)
{
    GtkWidget *button = gtk_button_new_from_icon_name(icon);
    tl_widget_explain(button, name);
    gtk_widget_add_css_class(button, "flat");
    gtk_widget_set_focus_on_click(button, FALSE);
    if (action)
        gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), action);
    return button;
}

void tl_menu_button_hide_tooltip_when_open(GtkWidget *button)
{
    /* The tooltip would cover the first item of the open menu. */
    g_object_bind_property(gtk_widget_get_first_child(button), "active", button, "has-tooltip",
                           G_BINDING_INVERT_BOOLEAN);
}

GtkWidget *tl_menu_button_new(const char *icon, const char *name, GMenu *menu)
{
    g_autoptr(GMenu) model = menu;
    GtkWidget *button = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", icon, "menu-model", model,
                                     "has-frame", FALSE, NULL);
    tl_widget_explain(button, name);
    tl_menu_button_hide_tooltip_when_open(button);
    return button;
}

GtkWidget *tl_label_new(const char *text, const char *css_class)
{
    GtkWidget *label = gtk_label_new(text);
    gtk_label_set_xalign(GTK_LABEL(label), 0);
    if (css_class)
        gtk_widget_add_css_class(label, css_class);
    return label;
}

void tl_label_wrap_anywhere(GtkWidget *label)
{
    /* An added hyphen would pass for part of a name or a command. */
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
    g_object_set(label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "yalign", 0.0F,
                 "attributes", attributes, NULL);
}

GtkWidget *tl_paragraph_new(const char *text, const char *css_class)
{
    GtkWidget *label = tl_label_new(text, css_class);
    tl_label_wrap_anywhere(label);
    return label;
}

GtkWidget *tl_box_new(GtkOrientation orientation, int spacing, const char *css_class, ...)
{
    GtkWidget *box = gtk_box_new(orientation, spacing);
    if (css_class)
        gtk_widget_add_css_class(box, css_class);
    va_list children;
    va_start(children, css_class);
    for (GtkWidget *child = NULL; (child = va_arg(children, GtkWidget *));)
        gtk_box_append(GTK_BOX(box), child);
    va_end(children);
    return box;
}

void tl_box_empty(GtkWidget *box)
{
    for (GtkWidget *child = NULL; (child = gtk_widget_get_first_child(box));)
        gtk_box_remove(GTK_BOX(box), child);
}

static void show_scrollbar_if_needed(GtkWidget *scrollbar, GtkAdjustment *scroll)
{
    /* This runs during layout, when showing or hiding a widget would ask for another. */
    gtk_widget_set_opacity(scrollbar,
                           gtk_adjustment_get_upper(scroll) > gtk_adjustment_get_page_size(scroll));
}

void tl_scrollbar_show_when_needed(GtkWidget *scrollbar)
{
    GtkAdjustment *scroll = gtk_scrollbar_get_adjustment(GTK_SCROLLBAR(scrollbar));
    g_signal_connect_object(scroll, "changed", G_CALLBACK(show_scrollbar_if_needed), scrollbar,
                            G_CONNECT_SWAPPED);
    show_scrollbar_if_needed(scrollbar, scroll);
}

GtkWidget *tl_scrollbar_new(GtkAdjustment *scroll)
{
    GtkWidget *scrollbar = gtk_scrollbar_new(GTK_ORIENTATION_VERTICAL, scroll);
    tl_scrollbar_show_when_needed(scrollbar);
    return scrollbar;
}

guint tl_signal_new(gpointer class, const char *name, GType parameter)
{
    return g_signal_new(name, G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                        G_TYPE_NONE, parameter != G_TYPE_NONE, parameter);
}

const TlPalette *tl_current_palette(void)
{
    return tl_palette(adw_style_manager_get_dark(adw_style_manager_get_default()));
}

void tl_widget_redraw_with_style(GtkWidget *widget)
{
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(gtk_widget_queue_draw), widget, G_CONNECT_SWAPPED);
}

const TlFont *tl_widget_get_font(gpointer widget)
{
    return tl_font_for_context(gtk_widget_get_pango_context(widget));
}

char *tl_count_text(guint64 count)
{
    GString *text = g_string_new(NULL);
    tl_append_cell(text, TL_COLUMN_COUNT, (TlCell){.number = (gint64)count});
    return g_string_free(text, FALSE);
}

GMenu *tl_menu_new(const TlMenuItem *items, guint n_items)
{
    GMenu *menu = g_menu_new();
    for (guint i = 0; i < n_items; i++) {
        g_autoptr(GMenu) section = g_menu_new();
        for (; i < n_items && items[i].label; i++) {
            g_autoptr(GMenuItem) item = g_menu_item_new(_(items[i].label), items[i].action);
            if (items[i].keys)
                g_menu_item_set_attribute(item, "accel", "s", items[i].keys);
            g_menu_append_item(section, item);
        }
        g_menu_append_section(menu, NULL, G_MENU_MODEL(section));
    }
    return menu;
}

void tl_menu_append_plain(GMenu *menu, const char *label, const char *action, GVariant *target)
{
    g_autoptr(GString) plain = g_string_new(label);
    g_string_replace(plain, "_", "__", 0);
    g_autoptr(GMenuItem) item = g_menu_item_new(plain->str, NULL);
    g_menu_item_set_action_and_target_value(item, action, target);
    g_menu_append_item(menu, item);
}

/* A tooltip would cover the menu. */
static void suspend_tooltip(GtkWidget *popover)
{
    GtkWidget *widget = gtk_widget_get_parent(popover);
    g_object_set_data(G_OBJECT(popover), "had-tooltip",
                      GINT_TO_POINTER(gtk_widget_get_has_tooltip(widget)));
    gtk_widget_set_has_tooltip(widget, FALSE);
    gtk_widget_trigger_tooltip_query(widget);
}

static void resume_tooltip(GtkWidget *popover)
{
    if (g_object_get_data(G_OBJECT(popover), "had-tooltip"))
        gtk_widget_set_has_tooltip(gtk_widget_get_parent(popover), TRUE);
}

static gboolean pop_up(gpointer popover)
{
    GtkWidget *widget = gtk_widget_get_parent(popover);
    if (widget && gtk_widget_get_mapped(widget))
        gtk_popover_popup(popover);
    return G_SOURCE_REMOVE;
}

static void open_context_menu(GtkWidget *widget, int x, int y)
{
    /* Made on first use: menus are the dearest part of building a window. */
    GtkWidget *popover = g_object_get_data(G_OBJECT(widget), "context-popover");
    if (!popover) {
        popover =
            gtk_popover_menu_new_from_model(g_object_get_data(G_OBJECT(widget), "context-menu"));
        g_object_set(popover, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);
        gtk_widget_set_parent(popover, widget);
        g_signal_connect_object(widget, "destroy", G_CALLBACK(gtk_widget_unparent), popover,
                                G_CONNECT_SWAPPED);
        g_signal_connect(popover, "map", G_CALLBACK(suspend_tooltip), NULL);
        g_signal_connect(popover, "unmap", G_CALLBACK(resume_tooltip), NULL);
        g_object_set_data(G_OBJECT(widget), "context-popover", popover);
    }
    gtk_popover_set_pointing_to(GTK_POPOVER(popover),
                                &(GdkRectangle){.x = x, .y = y, .width = 1, .height = 1});
    /* GTK adds the separators of a new or changed menu when it is idle. A menu that opened before
     * that would be too short for them. */
    g_idle_add_full(G_PRIORITY_HIGH_IDLE + 1, pop_up, g_object_ref(popover), g_object_unref);
}

static void on_secondary_release(GtkWidget *widget, int n_press, double x, double y)
{
    open_context_menu(widget, (int)x, (int)y);
}

static gboolean on_menu_key(GtkWidget *widget, GVariant *arguments, gpointer data)
{
    open_context_menu(widget, gtk_widget_get_width(widget) / 3, 0);
    return TRUE;
}

void tl_widget_add_context_menu(GtkWidget *widget, GMenu *menu)
{
    g_object_set_data_full(G_OBJECT(widget), "context-menu", menu, g_object_unref);
    GtkGestureSingle *click = tl_widget_listen(widget, gtk_gesture_click_new(), "released",
                                               G_CALLBACK(on_secondary_release), widget);
    gtk_gesture_single_set_button(click, GDK_BUTTON_SECONDARY);
    GtkEventController *keys = gtk_shortcut_controller_new();
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys),
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string("Menu|<Shift>F10"),
                         gtk_callback_action_new(on_menu_key, NULL, NULL)));
    gtk_widget_add_controller(widget, keys);
}

gpointer tl_widget_listen(GtkWidget *widget, gpointer controller, const char *signal,
                          GCallback handler, gpointer data)
{
    g_signal_connect_swapped(controller, signal, handler, data);
    gtk_widget_add_controller(widget, controller);
    return controller;
}

GdkModifierType tl_controller_modifiers(gpointer controller)
{
    return gtk_event_controller_get_current_event_state(controller) &
           (GDK_SHIFT_MASK | GDK_CONTROL_MASK | GDK_ALT_MASK);
}
