/* I/O by file and by disk, and races on files. */
#include "io/disks.h"
#include "paint/counter-overlay.h"
#include "paint/race-marks.h"
#include "session/navigate.h"
#include "views/report-tab.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { MOST_ROWS = 10000 };
enum { BY_FILE, RACES, DISKS, REQUESTS };

G_DECLARE_FINAL_TYPE(TlFileTab, tl_file_tab, TL, FILE_TAB, TlReportTab)

struct _TlFileTab {
    TlReportTab parent_instance;
    GtkWidget *story;
};

G_DEFINE_FINAL_TYPE(TlFileTab, tl_file_tab, TL_TYPE_REPORT_TAB)

static const TlTabChoice choices[] = {
    [BY_FILE] = {.title = N_("By File"), .report = "files", .sort = "io_ns"},
    [RACES] = {.title = N_("Race Candidates"), .report = "file-races"},
    [DISKS] = {.title = N_("Disks"), .report = "disks"},
    [REQUESTS] = {.title = N_("Requests"), .report = "requests"},
};

static gboolean has_content(const TlTrace *trace)
{
    return trace->roles & (TL_SYSCALL_ROLES | TL_ROLE_BIT(TL_ROLE_BLOCK_DONE)) ||
           tl_trace_has_requests(trace);
}

static const TlTable *table_of(TlFileTab *self)
{
    return tl_table_view_get_table(tl_table_tab_get_view(self));
}

static TlCell cell_of(TlFileTab *self, guint index, const char *column)
{
    return tl_table_cell(table_of(self), index, column);
}

static void tell_story(TlFileTab *self, guint index)
{
    gtk_label_set_text(GTK_LABEL(self->story), cell_of(self, index, "story").text);
    gtk_widget_set_visible(self->story, TRUE);
}

static void go_to_race(TlFileTab *self, guint index)
{
    TlSession *session = tl_view_get_session(self);
    TlRow row = *tl_table_row(table_of(self), index);
    gint64 start = tl_view_get_trace(self)->start;
    TlOverlay *marks =
        tl_race_overlay_new((TlRaceMark){.thread = row.thread,
                                         .time = start + cell_of(self, index, "time_a_ns").number,
                                         .call = cell_of(self, index, "call_a").text},
                            (TlRaceMark){.thread = row.other_thread,
                                         .time = start + cell_of(self, index, "time_b_ns").number,
                                         .call = cell_of(self, index, "call_b").text});
    tell_story(self, index);
    tl_navigate_to_finding(session, row.when, (guint32[]){row.thread, row.other_thread}, 2);
    tl_selection_set_focus(
        session->selection,
        tl_focus_on_thread(row.thread, start + cell_of(self, index, "time_a_ns").number));
    tl_overlay_builder_show(session->overlays, marks);
    tl_overlay_unref(marks);
}

static void on_activated(TlTableTab *tab, guint index)
{
    TlFileTab *self = TL_FILE_TAB(tab);
    const TlRow *row = tl_table_row(table_of(self), index);
    if (tl_tab_get_choice(TL_TAB(tab)) == RACES)
        go_to_race(self, index);
    else if (row->when.begin != TL_UNKNOWN)
        tl_navigate_to_moment(tl_view_get_session(self), row->when, row->thread);
}

static void on_chosen(TlTableTab *tab, guint index)
{
    if (tl_tab_get_choice(TL_TAB(tab)) >= DISKS)
        g_object_set(tl_view_get_session(tab)->rows, tl_standing_disks.setting, TRUE, NULL);
    if (tl_tab_get_report(TL_TAB(tab))->leads.only_when_activated)
        TL_TABLE_TAB_CLASS(tl_file_tab_parent_class)->row_chosen(tab, index);
    else
        on_activated(tab, index);
}

static void on_outdated(TlReportTab *tab, const TlQuery *query)
{
    gtk_widget_set_visible(TL_FILE_TAB(tab)->story, FALSE);
}

static void on_shown(TlReportTab *tab)
{
    TlFileTab *self = TL_FILE_TAB(tab);
    int cursor = tl_table_view_cursor(tl_table_tab_get_view(self));
    if (tl_tab_get_choice(TL_TAB(tab)) == RACES && table_of(self) && table_of(self)->rows->len)
        tell_story(self, (guint)MAX(cursor, 0));
}

/* Files come from system calls. */
static void choose_first_table(TlFileTab *self)
{
    const TlTrace *trace = tl_view_get_trace(self);
    if (trace && trace->complete && !(trace->roles & TL_SYSCALL_ROLES) &&
        tl_tab_get_choice(TL_TAB(self)) == BY_FILE)
        tl_tab_set_choice(TL_TAB(self), DISKS);
}

static void constructed(GObject *object)
{
    G_OBJECT_CLASS(tl_file_tab_parent_class)->constructed(object);
    tl_view_follow(object, tl_view_get_session(object)->document, "notify::trace",
                   G_CALLBACK(choose_first_table));
    choose_first_table(TL_FILE_TAB(object));
}

static void tl_file_tab_class_init(TlFileTabClass *class)
{
    G_OBJECT_CLASS(class)->constructed = constructed;
    TlTabClass *tab_class = TL_TAB_CLASS(class);
    tab_class->id = "files";
    tab_class->title = N_("Files");
    tab_class->choices = choices;
    tab_class->n_choices = G_N_ELEMENTS(choices);
    tab_class->follows_selection = TRUE;
    tab_class->has_content = has_content;
    TL_TABLE_TAB_CLASS(class)->row_chosen = on_chosen;
    TL_TABLE_TAB_CLASS(class)->row_activated = on_activated;
    TL_REPORT_TAB_CLASS(class)->most_rows = MOST_ROWS;
    TL_REPORT_TAB_CLASS(class)->outdated = on_outdated;
    TL_REPORT_TAB_CLASS(class)->shown = on_shown;
}

static void tl_file_tab_init(TlFileTab *self)
{
    self->story = tl_paragraph_new("", NULL);
    g_object_set(self->story, "margin-start", 8, "margin-end", 8, "margin-top", 6, "margin-bottom",
                 6, "selectable", TRUE, "focusable", FALSE, NULL);
    gtk_box_prepend(GTK_BOX(self), self->story);
}
