#include "views/moment-tab.h"

#include "session/navigate.h"

enum { MOST_ROWS = 10000 };

typedef struct {
    gboolean navigating;
    TlJob find_thread;
} TlMomentTabPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(TlMomentTab, tl_moment_tab, TL_TYPE_REPORT_TAB)

static TlMomentTabPrivate *private_of(TlMomentTab *self)
{
    return tl_moment_tab_get_instance_private(self);
}

gboolean tl_moment_tab_is_navigating(TlMomentTab *self)
{
    return private_of(self)->navigating;
}

static const TlReport *report_of(TlMomentTab *self)
{
    return tl_tab_get_report(TL_TAB(self));
}

static const TlTable *table_of(TlMomentTab *self)
{
    return tl_table_view_get_table(tl_table_tab_get_view(self));
}

static gboolean leads_to(TlMomentTab *self, guint leads)
{
    return (report_of(self)->leads.to & leads) != 0;
}

static void set_focus(TlMomentTab *self, TlFocus focus)
{
    private_of(self)->navigating = TRUE;
    tl_selection_set_focus(tl_view_get_session(self)->selection, focus);
    private_of(self)->navigating = FALSE;
}

/* Which thread runs on a CPU is in the store, so a worker looks it up. */
typedef struct {
    TlTrace *trace;
    TlFocus focus;
} CpuLookup;

static void look_up_cpu(gpointer data, GCancellable *cancellable)
{
    CpuLookup *lookup = data;
    lookup->focus =
        tl_focus_on_lane(lookup->trace, (guint32)lookup->focus.lane, lookup->focus.time);
}

static void finish_lookup(gpointer owner, gpointer data)
{
    set_focus(owner, ((CpuLookup *)data)->focus);
}

static void clear_lookup(gpointer data)
{
    tl_trace_unref(((CpuLookup *)data)->trace);
}

static void select_cpu(TlMomentTab *self, gint32 lane, gint64 time)
{
    static const TlJobClass class = {
        .work = look_up_cpu, .done = finish_lookup, .clear = clear_lookup};
    CpuLookup *lookup = g_new(CpuLookup, 1);
    *lookup = (CpuLookup){.trace = tl_trace_ref(tl_view_get_trace(self)),
                          .focus = {.time = time, .lane = lane}};
    tl_job_start(&private_of(self)->find_thread, &class, self, lookup);
}

static void go_to(TlMomentTab *self, const TlRow *row, const guint32 *threads, guint n_threads)
{
    TlSession *session = tl_view_get_session(self);
    if (row->when.begin == TL_UNKNOWN)
        return;
    if (leads_to(self, TL_LEADS_TO_HELD_LOCK))
        tl_overlay_builder_show_held_lock(session->overlays, row->thread, row->other_thread,
                                          row->when);
    else if (!leads_to(self, TL_LEADS_TO_LOCK | TL_LEADS_TO_WAIT_CHAIN))
        tl_overlay_builder_hide(session->overlays, &tl_lock_overlay_class);
    private_of(self)->navigating = TRUE;
    tl_navigate_to_finding(session, row->when, threads, n_threads);
    private_of(self)->navigating = FALSE;
    if (row->thread < TL_FIRST_TASK && row->lane >= 0)
        select_cpu(self, row->lane, row->when.begin);
}

void tl_moment_tab_go_to(TlMomentTab *self, const TlRow *row)
{
    go_to(self, row, (guint32[]){row->thread, row->other_thread}, 2);
}

/* The other rows that belong with the one at @index, such as the rest of a cycle. */
static GPtrArray *list_companions(TlMomentTab *self, guint index)
{
    const TlTable *table = table_of(self);
    const char *group_column = report_of(self)->leads.group_column;
    int group = group_column ? tl_table_find_column(table, group_column) : -1;
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; group >= 0 && i < table->rows->len; i++)
        if (i != index &&
            tl_table_cells(table, i)[group].number == tl_table_cells(table, index)[group].number)
            g_ptr_array_add(rows, tl_table_row(table, i));
    return rows;
}

static void show_locks_of(TlMomentTab *self, const TlRow *row, const GPtrArray *companions)
{
    if (!leads_to(self, TL_LEADS_TO_LOCK))
        return;
    TlLockChoice locks = {.indexes = {(guint32)row->key}, .count = 1};
    for (guint i = 0; i < companions->len && locks.count < TL_MAX_SHOWN_LOCKS; i++)
        locks.indexes[locks.count++] = (guint32)((const TlRow *)companions->pdata[i])->key;
    tl_overlay_builder_show_locks(tl_view_get_session(self)->overlays, locks);
}

static void on_activated(TlTableTab *tab, guint index)
{
    TlMomentTab *self = TL_MOMENT_TAB(tab);
    const TlRow *row = tl_table_row(table_of(self), index);
    guint32 threads[TL_MAX_INVOLVED] = {row->thread, row->other_thread};
    guint count = 2;
    g_autoptr(GPtrArray) companions = list_companions(self, index);
    for (guint i = 0; i < companions->len && count < TL_MAX_INVOLVED; i++) {
        guint32 member = ((const TlRow *)companions->pdata[i])->thread;
        if (member != row->thread && member != row->other_thread)
            threads[count++] = member;
    }
    show_locks_of(self, row, companions);
    go_to(self, row, threads, count);
}

/* Where a row is one moment, the arrow keys step from one to the next. Where it sums up many, or
 * is part of a chain that is already in view, the view stays. */
static void on_chosen(TlTableTab *tab, guint index)
{
    TlMomentTab *self = TL_MOMENT_TAB(tab);
    const TlRow *row = tl_table_row(table_of(self), index);
    if (!report_of(self)->leads.only_when_activated) {
        on_activated(tab, index);
        return;
    }
    g_autoptr(GPtrArray) companions = list_companions(self, index);
    show_locks_of(self, row, companions);
    if (row->thread >= TL_FIRST_TASK)
        set_focus(self, tl_focus_on_thread(row->thread, TL_UNKNOWN));
}

static void stop_lookup(TlMomentTab *self)
{
    tl_job_cancel(&private_of(self)->find_thread);
}

static void constructed(GObject *object)
{
    G_OBJECT_CLASS(tl_moment_tab_parent_class)->constructed(object);
    tl_view_follow(object, tl_view_get_session(object)->selection, "notify::focus",
                   G_CALLBACK(stop_lookup));
}

static void dispose(GObject *object)
{
    stop_lookup(TL_MOMENT_TAB(object));
    G_OBJECT_CLASS(tl_moment_tab_parent_class)->dispose(object);
}

static void tl_moment_tab_class_init(TlMomentTabClass *class)
{
    G_OBJECT_CLASS(class)->constructed = constructed;
    G_OBJECT_CLASS(class)->dispose = dispose;
    TL_TAB_CLASS(class)->follows_selection = TRUE;
    TL_TABLE_TAB_CLASS(class)->row_chosen = on_chosen;
    TL_TABLE_TAB_CLASS(class)->row_activated = on_activated;
    TL_REPORT_TAB_CLASS(class)->most_rows = MOST_ROWS;
}

static void tl_moment_tab_init(TlMomentTab *self)
{
}
