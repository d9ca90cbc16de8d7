/* Contended locks, and the faults of locking: inversions, deadlocks and races. */
#include "report/overlaps.h"
#include "report/span-choice.h"
#include "views/moment-tab.h"
#include "views/section-bar.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE(TlLockTab, tl_lock_tab, TL, LOCK_TAB, TlMomentTab)

struct _TlLockTab {
    TlMomentTab parent_instance;
    GtkWidget *section_bar;
};

G_DEFINE_FINAL_TYPE(TlLockTab, tl_lock_tab, TL_TYPE_MOMENT_TAB)

static const TlTabChoice choices[] = {
    {.title = N_("Contention"), .report = "locks"},
    {.title = N_("Priority Inversions"), .report = "inversions"},
    {.title = N_("Deadlocks"), .report = "deadlocks"},
    {.title = N_("Overlaps"), .report = "overlaps"},
};

static gboolean has_content(const TlTrace *trace)
{
    return (trace->roles & TL_LOCK_ROLES) != 0;
}

static gboolean shows_section(TlLockTab *self)
{
    return tl_report_takes(tl_tab_get_report(TL_TAB(self)), &tl_parameter_span_begin);
}

static const char *complete_query(TlTab *tab, TlQuery *query)
{
    TlCriticalSection *section = tl_view_get_session(tab)->section;
    if (!shows_section(TL_LOCK_TAB(tab)) || tl_critical_section_add_to_query(section, query))
        return NULL;
    if (tl_critical_section_get_error(section))
        return tl_critical_section_get_error(section);
    return _("Name a critical section by the events that begin and end it, such as "
             "msg == \"update begin\" and msg == \"update end\", and press Enter.\n"
             "Two threads inside it at once, with no lock in common, are a race candidate.");
}

static void take_arguments(TlTab *tab, const TlArguments *arguments)
{
    const char *span = tl_arguments_text(arguments, &tl_parameter_span);
    if (span)
        tl_critical_section_set_span(tl_view_get_session(tab)->section, span);
}

static void prepare(TlReportTab *tab)
{
    gtk_widget_set_visible(TL_LOCK_TAB(tab)->section_bar, shows_section(TL_LOCK_TAB(tab)));
}

static void on_section_changed(TlLockTab *self)
{
    if (shows_section(self))
        tl_report_tab_refresh(TL_REPORT_TAB(self));
}

static void constructed(GObject *object)
{
    TlLockTab *self = TL_LOCK_TAB(object);
    TlSession *session = tl_view_get_session(self);
    /* Before the parent class, whose first refresh shows or hides it. */
    self->section_bar = tl_section_bar_new(session);
    gtk_box_prepend(GTK_BOX(self), self->section_bar);
    G_OBJECT_CLASS(tl_lock_tab_parent_class)->constructed(object);
    tl_view_follow(self, self->section_bar, "done", G_CALLBACK(gtk_widget_grab_focus));
    tl_view_follow(self, session->section, "changed", G_CALLBACK(on_section_changed));
}

static void tl_lock_tab_class_init(TlLockTabClass *class)
{
    G_OBJECT_CLASS(class)->constructed = constructed;
    TlTabClass *tab_class = TL_TAB_CLASS(class);
    tab_class->id = "locks";
    tab_class->title = N_("Locks");
    tab_class->choices = choices;
    tab_class->n_choices = G_N_ELEMENTS(choices);
    tab_class->has_content = has_content;
    tab_class->complete_query = complete_query;
    tab_class->take_arguments = take_arguments;
    TL_REPORT_TAB_CLASS(class)->prepare = prepare;
}

static void tl_lock_tab_init(TlLockTab *self)
{
}
