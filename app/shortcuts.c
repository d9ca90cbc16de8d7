#include "shortcuts.h"

#include <glib/gi18n.h>

static void append_property(GString *xml, const char *name, const char *value)
{
    g_autofree char *element =
        g_markup_printf_escaped("<property name='%s'>%s</property>", name, value);
    g_string_append(xml, element);
}

/* Before GTK 4.14, only a builder can fill a GtkShortcutsWindow. */
void tl_shortcuts_show(GtkWindow *parent, const TlCommand *commands, guint n_commands)
{
    g_autoptr(GString) xml =
        g_string_new("<interface><object class='GtkShortcutsWindow' id='window'>"
                     "<child><object class='GtkShortcutsSection'>");
    append_property(xml, "max-height", "12");
    for (const TlCommand *command = commands; command < commands + n_commands; command++) {
        if (!command->title)
            continue;
        if (!command->keys && command > commands)
            g_string_append(xml, "</object></child>");
        g_string_append_printf(xml, "<child><object class='GtkShortcuts%s'>",
                               command->keys ? "Shortcut" : "Group");
        append_property(xml, "title", _(command->title));
        if (command->keys) {
            append_property(xml, "accelerator", command->keys);
            g_string_append(xml, "</object></child>");
        }
    }
    g_string_append(xml, "</object></child></object></child></object></interface>");
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_string(xml->str, -1);
    GtkWindow *window = GTK_WINDOW(gtk_builder_get_object(builder, "window"));
    g_object_set(window, "transient-for", parent, "modal", TRUE, "destroy-with-parent", TRUE, NULL);
    gtk_window_present(window);
}
