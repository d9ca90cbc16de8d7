/* Not a GtkShortcutsWindow, which reorders its groups, hides most of them on further pages, and is
 * deprecated since GTK 4.18. */
#include "shortcuts-dialog.h"

#include "shortcuts.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { COLUMNS = 3 };

struct _TlShortcutsDialog {
    AdwWindow parent_instance;
    GtkBox *columns;
};

G_DEFINE_FINAL_TYPE(TlShortcutsDialog, tl_shortcuts_dialog, ADW_TYPE_WINDOW)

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

/* It goes to the column in which its middle would lie. */
static void add_group(Sheet *sheet, const char *title, guint n_lines)
{
    sheet->column = sheet->columns[(sheet->lines + 1 + n_lines / 2) * COLUMNS / sheet->total];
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

static void fill_columns(GtkBox *box)
{
    Sheet sheet = {.total = G_N_ELEMENTS(gestures) + 1};
    for (const TlShortcutGroup *group = tl_shortcut_groups; group->title; group++)
        sheet.total += group->count + 1;
    for (guint i = 0; i < COLUMNS; i++) {
        sheet.columns[i] = gtk_box_new(GTK_ORIENTATION_VERTICAL, 3);
        gtk_box_append(box, sheet.columns[i]);
    }
    add_group(&sheet, _("Pointer"), G_N_ELEMENTS(gestures));
    for (guint i = 0; i < G_N_ELEMENTS(gestures); i++)
        gtk_box_append(add_line(&sheet, _(gestures[i].title)),
                       tl_label_new(_(gestures[i].gesture), "key"));
    for (const TlShortcutGroup *group = tl_shortcut_groups; group->title; group++) {
        add_group(&sheet, _(group->title), group->count);
        for (guint i = 0; i < group->count; i++)
            add_keys(add_line(&sheet, _(group->shortcuts[i].title)), group->shortcuts[i].keys);
    }
}

static void tl_shortcuts_dialog_class_init(TlShortcutsDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(
        widget_class, "/org/threadline/Threadline/app/shortcuts-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, TlShortcutsDialog, columns);
}

static void tl_shortcuts_dialog_init(TlShortcutsDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    fill_columns(self->columns);
}

TlShortcutsDialog *tl_shortcuts_dialog_new(GtkWindow *parent)
{
    return g_object_new(TL_TYPE_SHORTCUTS_DIALOG, "transient-for", parent, NULL);
}
