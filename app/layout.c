#include "layout.h"

#include "settings.h"

#define USUAL_TABS_PART 0.29

static int paned_length(GtkWidget *paned)
{
    return gtk_widget_get_size(paned, gtk_orientable_get_orientation(GTK_ORIENTABLE(paned)));
}

/* A paned's position counts from its start, so the end child's size needs the whole to be known. */
static gboolean place_dividers(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
    TlWindow *window = data;
    int width = paned_length(window->inspector_paned), height = paned_length(window->tabs_paned);
    if (width <= 0 || height <= 0)
        return G_SOURCE_CONTINUE;
    if (!window->tabs_height)
        window->tabs_height = (int)(height * USUAL_TABS_PART);
    window->tabs_height_shown =
        MAX(window->tabs_height, (int)(height * tl_tabs_room(window->tabs)));
    gtk_paned_set_position(GTK_PANED(window->inspector_paned), width - window->inspector_width);
    gtk_paned_set_position(GTK_PANED(window->tabs_paned), height - window->tabs_height_shown);
    window->placing = 0;
    return G_SOURCE_REMOVE;
}

static void remember_end_size(GtkWidget *paned, int *size)
{
    if (gtk_widget_get_mapped(gtk_paned_get_end_child(GTK_PANED(paned))))
        *size = paned_length(paned) - gtk_paned_get_position(GTK_PANED(paned));
}

void tl_layout_note_dividers(TlWindow *window)
{
    if (window->placing)
        return;
    remember_end_size(window->inspector_paned, &window->inspector_width);
    int shown = window->tabs_height_shown;
    remember_end_size(window->tabs_paned, &window->tabs_height_shown);
    if (window->tabs_height_shown != shown)
        window->tabs_height = window->tabs_height_shown;
}

static void restore_dividers(TlWindow *window)
{
    if (!window->placing)
        window->placing =
            gtk_widget_add_tick_callback(window->inspector_paned, place_dividers, window, NULL);
}

static void on_tab_changed(TlWindow *window)
{
    if (!gtk_widget_get_mapped(window->tabs->widget))
        return;
    tl_layout_note_dividers(window);
    restore_dividers(window);
}

static GtkWidget *paned_new(GtkOrientation orientation, GtkWidget *start, GtkWidget *end)
{
    return g_object_new(GTK_TYPE_PANED, "orientation", orientation, "start-child", start,
                        "end-child", end, "resize-end-child", FALSE, "shrink-start-child", FALSE,
                        "shrink-end-child", FALSE, "wide-handle", TRUE, "vexpand", TRUE, NULL);
}

GtkWidget *tl_layout_panes_new(TlWindow *window)
{
    GtkWidget *tabs = window->tabs->widget;
    window->tabs_paned = paned_new(GTK_ORIENTATION_VERTICAL, GTK_WIDGET(window->timeline), tabs);
    window->inspector_paned =
        paned_new(GTK_ORIENTATION_HORIZONTAL, window->tabs_paned, window->inspector);
    g_signal_connect_swapped(tabs, "map", G_CALLBACK(restore_dividers), window);
    g_signal_connect_swapped(tabs, "notify::page", G_CALLBACK(on_tab_changed), window);
    g_signal_connect_swapped(window->inspector, "map", G_CALLBACK(restore_dividers), window);
    return window->inspector_paned;
}

void tl_layout_restore(TlWindow *window)
{
    g_autoptr(GSettings) settings = tl_settings_new();
    TlSession *session = window->session;
    g_object_set(window->widget, "default-width", g_settings_get_int(settings, "width"),
                 "default-height", g_settings_get_int(settings, "height"), "maximized",
                 g_settings_get_boolean(settings, "maximized"), NULL);
    window->inspector_width = g_settings_get_int(settings, "inspector-width");
    window->tabs_height = g_settings_get_int(settings, "tables-height");
    gtk_widget_set_visible(window->inspector, g_settings_get_boolean(settings, "inspector-shown"));
    gtk_widget_set_visible(window->tabs->widget, g_settings_get_boolean(settings, "tables-shown"));
    g_object_set(session->look, "clock", g_settings_get_enum(settings, "clock"), "color-by-cpu",
                 g_settings_get_boolean(settings, "color-by-cpu"), "arrows",
                 g_settings_get_boolean(settings, "arrows"), NULL);
    g_object_set(session->rows, "order", g_settings_get_enum(settings, "row-order"), "flat",
                 g_settings_get_boolean(settings, "flat-rows"), NULL);
}

/* GSettings warns of a value out of range, and a window manager may impose any size. */
static void save_size(GSettings *settings, const char *name, int size)
{
    g_autoptr(GSettingsSchema) schema = NULL;
    g_object_get(settings, "settings-schema", &schema, NULL);
    g_autoptr(GSettingsSchemaKey) key = g_settings_schema_get_key(schema, name);
    g_autoptr(GVariant) value = g_variant_ref_sink(g_variant_new_int32(size));
    if (g_settings_schema_key_range_check(key, value))
        g_settings_set_value(settings, name, value);
}

void tl_layout_save(TlWindow *window)
{
    g_autoptr(GSettings) settings = tl_settings_new();
    const TlSession *session = window->session;
    int width = 0, height = 0;
    gtk_window_get_default_size(window->widget, &width, &height);
    tl_layout_note_dividers(window);
    g_settings_delay(settings);
    save_size(settings, "width", width);
    save_size(settings, "height", height);
    save_size(settings, "inspector-width", window->inspector_width);
    save_size(settings, "tables-height", window->tabs_height);
    g_settings_set_boolean(settings, "maximized", gtk_window_is_maximized(window->widget));
    g_settings_set_boolean(settings, "inspector-shown", gtk_widget_get_visible(window->inspector));
    g_settings_set_boolean(settings, "tables-shown", gtk_widget_get_visible(window->tabs->widget));
    g_settings_set_enum(settings, "clock", tl_look_get_clock(session->look));
    g_settings_set_boolean(settings, "color-by-cpu", tl_look_get_color_by_cpu(session->look));
    g_settings_set_boolean(settings, "arrows", tl_look_get_arrows(session->look));
    g_settings_set_enum(settings, "row-order", tl_row_settings_get_order(session->rows));
    g_settings_set_boolean(settings, "flat-rows", tl_row_settings_get_flat(session->rows));
    g_settings_apply(settings);
}
