/* Not a GtkShortcutsWindow, which reorders its groups, hides most of them on further pages, and is
 * deprecated since GTK 4.18. */
#include "shortcuts.h"

#include "views/widgets.h"

#include <adwaita.h>
#include <glib/gi18n.h>

enum { COLUMNS = 3, WIDTH = 1120, HEIGHT = 660 };

static const struct {
    const char *title, *gesture;
} gestures[] = {
    {N_("Zoom at the pointer"), N_("Ctrl+Wheel")},
    {N_("Pan"), N_("Shift+Wheel")},
    {N_("Pan and scroll"), N_("Middle drag")},
    {N_("Select a range"), N_("Drag")},
    {N_("Select up to here"), N_("Shift+Click")},
    {N_("Select a state’s range"), N_("Double click")},
};

typedef struct {
    GtkWidget *columns[COLUMNS];
    guint lines, total; /* so far, and in the end */
    GtkWidget *column;
} Sheet;

static void add_group(Sheet *sheet, const char *title)
{
    enum { SLACK = 4 }; /* a group that begins near a column's end goes to the next */
    sheet->column =
        sheet->columns[MIN((sheet->lines + SLACK) * COLUMNS / sheet->total, COLUMNS - 1)];
    gtk_box_append(GTK_BOX(sheet->column), tl_label_new(title, "heading"));
    sheet->lines++;
}

/* Returns the box that takes its keys. */
static GtkBox *add_line(Sheet *sheet, const char *title)
{
    GtkWidget *label = tl_label_new(title, NULL);
    gtk_widget_set_hexpand(label, TRUE);
    GtkWidget *line = tl_box_new(GTK_ORIENTATION_HORIZONTAL, 4, NULL, label, NULL);
    gtk_box_append(GTK_BOX(sheet->column), line);
    sheet->lines++;
    return GTK_BOX(line);
}

static void add_keys(GtkBox *line, const char *keys)
{
    g_auto(GStrv) alternatives = g_strsplit(keys, " ", -1);
    for (char **alternative = alternatives; *alternative; alternative++) {
        g_auto(GStrv) ends = g_strsplit(*alternative, "...", 2);
        guint key = 0;
        GdkModifierType modifiers = 0;
        gtk_accelerator_parse(ends[0], &key, &modifiers);
        g_autofree char *first = gtk_accelerator_get_label(key, modifiers);
        g_autofree char *text = g_strjoin("…", first, ends[1], NULL);
        gtk_box_append(line, tl_label_new(text, "key"));
    }
}

static GtkWidget *sheet_new(const TlCommand *commands, guint n_commands)
{
    Sheet sheet = {.total = G_N_ELEMENTS(gestures) + 1};
    for (guint i = 0; i < n_commands; i++)
        sheet.total += commands[i].title != NULL;
    GtkWidget *box = tl_box_new(GTK_ORIENTATION_HORIZONTAL, 36, "shortcuts", NULL);
    for (guint i = 0; i < COLUMNS; i++) {
        sheet.columns[i] = gtk_box_new(GTK_ORIENTATION_VERTICAL, 3);
        gtk_box_append(GTK_BOX(box), sheet.columns[i]);
    }
    add_group(&sheet, _("Pointer"));
    for (guint i = 0; i < G_N_ELEMENTS(gestures); i++)
        gtk_box_append(add_line(&sheet, _(gestures[i].title)),
                       tl_label_new(_(gestures[i].gesture), "key"));
    for (const TlCommand *command = commands; command < commands + n_commands; command++) {
        if (command->title && command->keys)
            add_keys(add_line(&sheet, _(command->title)), command->keys);
        else if (command->title)
            add_group(&sheet, _(command->title));
    }
    return box;
}

void tl_shortcuts_show(GtkWindow *parent, const TlCommand *commands, guint n_commands)
{
    GtkWidget *scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "vexpand", TRUE, "child",
                                       sheet_new(commands, n_commands), NULL);
    GtkWidget *window = g_object_new(
        ADW_TYPE_WINDOW, "title", _("Keyboard Shortcuts"), "transient-for", parent, "modal", TRUE,
        "destroy-with-parent", TRUE, "default-width", WIDTH, "default-height", HEIGHT, "content",
        tl_box_new(GTK_ORIENTATION_VERTICAL, 0, NULL, adw_header_bar_new(), scroller, NULL), NULL);
    GtkEventController *keys = gtk_shortcut_controller_new();
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(keys),
                                         gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                                                          gtk_named_action_new("window.close")));
    gtk_widget_add_controller(window, keys);
    gtk_window_present(GTK_WINDOW(window));
}
