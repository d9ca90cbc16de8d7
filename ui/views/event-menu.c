#include "views/event-menu.h"

#include "counters/plot.h"
#include "store/log.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { MAX_FIELDS = 24 };

typedef struct {
    TlSession *session;
    GMenu *menu; /* which owns this */
    guint64 event;
    TlJob job;
} Follower;

typedef struct {
    TlTrace *trace;
    guint64 event;
    const TlClass *class;
} Lookup;

/* For the action "win.plot": the name and text of a rule. */
static GVariant *plot_target_new(const TlClass *class, const TlField *field)
{
    g_autofree char *name = g_strdup_printf("%s.%s", tl_class_short_name(class), field->name);
    g_autofree char *rule = tl_plot_rule_new(class->name, field->name);
    return g_variant_new("(ss)", name, rule);
}

static void find_class(gpointer data, GCancellable *cancellable)
{
    Lookup *lookup = data;
    g_auto(TlLogReader) reader = {.trace = lookup->trace};
    const TlEvent *event = tl_log_event(&reader, lookup->event);
    lookup->class = event ? tl_trace_class(lookup->trace, event->class_id) : NULL;
}

static int count_items(GMenu *menu)
{
    return g_menu_model_get_n_items(G_MENU_MODEL(menu));
}

static void fill_menu(gpointer owner, gpointer data)
{
    GMenu *menu = ((Follower *)owner)->menu;
    const TlClass *class = ((Lookup *)data)->class;
    g_autoptr(GMenu) plots = g_menu_new();
    g_autoptr(GMenu) columns = g_menu_new();
    /* The event's own fields come before those that every event has. */
    for (int context = FALSE; context <= TRUE; context++)
        for (guint i = 0; class && i < class->n_fields; i++) {
            const TlField *field = &class->fields[i];
            if (!field->context != !context || field->bulky)
                continue;
            if (count_items(columns) < MAX_FIELDS)
                tl_menu_append_plain(columns, field->name, "win.event-column",
                                     g_variant_new_string(field->name));
            if (tl_field_is_number(field) && count_items(plots) < MAX_FIELDS)
                tl_menu_append_plain(plots, field->name, "win.plot", plot_target_new(class, field));
        }
    g_menu_remove_all(menu);
    g_menu_append(menu, _("Make Spans…"), "win.own-spans");
    if (count_items(plots))
        g_menu_append_submenu(menu, _("Plot"), G_MENU_MODEL(plots));
    if (count_items(columns))
        g_menu_append_submenu(menu, _("Show as Column"), G_MENU_MODEL(columns));
}

static void clear_lookup(gpointer data)
{
    tl_trace_unref(((Lookup *)data)->trace);
}

static void on_focus_changed(GObject *menu)
{
    static const TlJobClass class = {.work = find_class, .done = fill_menu, .clear = clear_lookup};
    Follower *follower = g_object_get_data(menu, "follower");
    guint64 event = tl_selection_get_focus(follower->session->selection).event;
    if (event == follower->event)
        return;
    follower->event = event;
    if (event == TL_NO_EVENT) {
        tl_job_cancel(&follower->job);
        g_menu_remove_all(follower->menu);
        return;
    }
    Lookup *lookup = g_new(Lookup, 1);
    *lookup =
        (Lookup){.trace = tl_trace_ref(tl_session_get_trace(follower->session)), .event = event};
    tl_job_start(&follower->job, &class, follower, lookup);
}

static void free_follower(gpointer data)
{
    Follower *follower = data;
    tl_job_cancel(&follower->job);
    g_object_unref(follower->session);
    g_free(follower);
}

GMenu *tl_event_menu_new(TlSession *session)
{
    GMenu *menu = g_menu_new();
    Follower *follower = g_new(Follower, 1);
    *follower = (Follower){.session = g_object_ref(session), .menu = menu, .event = TL_NO_EVENT};
    g_object_set_data_full(G_OBJECT(menu), "follower", follower, free_follower);
    g_signal_connect_object(session->selection, "notify::focus", G_CALLBACK(on_focus_changed), menu,
                            G_CONNECT_SWAPPED);
    on_focus_changed(G_OBJECT(menu));
    return menu;
}
