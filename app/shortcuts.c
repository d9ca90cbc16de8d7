#include "shortcuts.h"

#include <glib/gi18n.h>

static const TlShortcut zoom_keys[] = {
    {N_("Zoom in"), "w plus", "win.zoom-in"},
    {N_("Zoom out"), "s minus", "win.zoom-out"},
    {N_("Pan left"), "a", "win.pan-left"},
    {N_("Pan right"), "d", "win.pan-right"},
    {N_("Fit the selection"), "f z", "win.fit-selection"},
    {N_("Show the whole trace"), "<Control>0", "win.fit-all"},
    {N_("Go to a time"), "<Control>g", "win.go-to"},
    {N_("Earlier view"), "<Alt>Left", "win.back"},
    {N_("Later view"), "<Alt>Right", "win.forward"},
};

static const TlShortcut select_keys[] = {
    {N_("Previous or next row"), "Up Down", NULL},
    {N_("Previous or next state"), "Left Right", NULL},
    {N_("Follow the CPU from thread to thread"), "<Shift>Right", NULL},
    {N_("Next span of the same name"), "j", "win.next-span"},
    {N_("Previous span of the same name"), "k", "win.previous-span"},
    {N_("Select the range of the state or span"), "Return", NULL},
    {N_("Begin or end a range here"), "x", "win.range-end"},
    {N_("Select all that is in view"), "<Control>a", "win.select-visible"},
    {N_("Go to the waker"), "bracketleft", "win.waker"},
    {N_("Go to the next wakee"), "bracketright", "win.wakee"},
    {N_("Why was it waiting?"), "y", "win.wait-chain"},
    {N_("Copy the time"), "t", "win.copy-time"},
    {N_("Clear"), "Escape", "win.clear"},
};

static const TlShortcut search_keys[] = {
    {N_("Search events"), "slash <Control>f", "win.search"},
    {N_("Next hit"), "n F3", "win.next-hit"},
    {N_("Previous hit"), "<Shift>n <Shift>F3", "win.previous-hit"},
    {N_("Find the thread’s events"), "e", "win.search-thread"},
    {N_("Add a mark"), "m", "win.mark"},
    {N_("Previous mark"), "comma", "win.previous-mark"},
    {N_("Next mark"), "period", "win.next-mark"},
};

static const TlShortcut row_keys[] = {
    {N_("Filter the rows"), "<Control>l", "win.filter-rows"},
    {N_("Fold or unfold"), "space", NULL},
    {N_("Pin the thread or counter"), "p", "win.pin"},
    {N_("Only this process and descendants"), "o", "win.only-process"},
    {N_("All processes"), "<Shift>o", "win.all-processes"},
    {N_("Colour by CPU"), "c", "win.color-by-cpu"},
};

static const TlShortcut table_keys[] = {
    {N_("Go to a tab"), "<Alt>1...9", NULL},
    {N_("Go to the threads"), "<Alt>0", "win.focus-threads"},
    {N_("Go to the CPUs"), "<Alt>c", "win.focus-cpus"},
    {N_("Go to the findings"), "<Alt>f", "win.findings"},
    {N_("Filter the table"), "<Control><Shift>f", "win.filter-table"},
    {N_("Sort by the next column"), "<Control>Right", NULL},
    {N_("Reverse the order"), "<Control>Down", NULL},
    {N_("Go to a function’s longest call or next sample"), "l", NULL},
    {N_("Go to its previous sample"), "<Shift>l", NULL},
    {N_("Unfold all"), "asterisk", "win.unfold-table"},
    {N_("Copy rows"), "<Control>c", "win.copy"},
    {N_("Copy the table"), "<Control><Shift>c", "win.copy-table"},
};

static const TlShortcut file_keys[] = {
    {N_("Open a folder"), "<Control>o", "win.open"},
    {N_("Open a file or archive"), "<Control><Shift>o", "win.open-file"},
    {N_("Export the table"), "<Control>e", "win.export::csv"},
    {N_("Export the timeline"), "<Control><Shift>e", "win.export::png"},
    {N_("Export a report"), "<Control>r", "win.export::report"},
    {N_("Export the marks"), "<Control>s", "win.export::marks"},
    {N_("Show the findings and the inspector"), "F9", "win.inspector"},
    {N_("Show the tables"), "<Control>F9", "win.tables"},
    {N_("New window"), "<Control>n", "app.new-window"},
    {N_("Close the window"), "<Control>w", "win.close"},
    {N_("Quit"), "<Control>q", "app.quit"},
};

static const TlShortcut unlisted_keys[] = {
    {NULL, "equal KP_Add <Control>plus <Control>equal", "win.zoom-in"},
    {NULL, "KP_Subtract <Control>minus", "win.zoom-out"},
    {NULL, "<Control>question question", "win.shortcuts"},
};

const TlShortcutGroup tl_shortcut_groups[] = {
    {N_("Zoom and Pan"), zoom_keys, G_N_ELEMENTS(zoom_keys)},
    {N_("Select"), select_keys, G_N_ELEMENTS(select_keys)},
    {N_("Search and Mark"), search_keys, G_N_ELEMENTS(search_keys)},
    {N_("Rows"), row_keys, G_N_ELEMENTS(row_keys)},
    {N_("Tables"), table_keys, G_N_ELEMENTS(table_keys)},
    {N_("Files and Windows"), file_keys, G_N_ELEMENTS(file_keys)},
    {0},
};

static void add_keys(GtkEventController *controller, const char *keys, const char *detailed_action)
{
    g_autofree char *trigger = g_strdelimit(g_strdup(keys), " ", '|');
    g_autofree char *name = NULL;
    g_autoptr(GVariant) target = NULL;
    g_action_parse_detailed_name(detailed_action, &name, &target, NULL);
    GtkShortcut *shortcut =
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string(trigger), gtk_named_action_new(name));
    gtk_shortcut_set_arguments(shortcut, target);
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(controller), shortcut);
}

static void add_shortcuts(GtkEventController *controller, const TlShortcut *shortcuts, guint count)
{
    for (guint i = 0; i < count; i++)
        if (shortcuts[i].action)
            add_keys(controller, shortcuts[i].keys, shortcuts[i].action);
}

/* Not the application's accelerators, which would take letters before an entry sees them. */
GtkEventController *tl_shortcut_controller_new(void)
{
    GtkEventController *controller = gtk_shortcut_controller_new();
    for (const TlShortcutGroup *group = tl_shortcut_groups; group->title; group++)
        add_shortcuts(controller, group->shortcuts, group->count);
    add_shortcuts(controller, unlisted_keys, G_N_ELEMENTS(unlisted_keys));
    for (int tab = 0; tab < 9; tab++) {
        g_autofree char *key = g_strdup_printf("<Alt>%d", tab + 1);
        g_autofree char *action = g_strdup_printf("win.tab(%d)", tab);
        add_keys(controller, key, action);
    }
    return controller;
}
