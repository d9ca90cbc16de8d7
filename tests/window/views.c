/* Views are opened and closed while their session goes on. */
#include "driver.h"

#include "calls/profile.h"
#include "views/dialogs.h"
#include "views/inspector.h"
#include "views/report-tab.h"
#include "views/tab-list.h"

/* The GCancellable of each owner's newest job, while a case watches. */
static GHashTable *jobs;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
typeof(tl_job_start) __real_tl_job_start, __wrap_tl_job_start;

void __wrap_tl_job_start(TlJob *job, const TlJobClass *class, gpointer owner, gpointer data)
{
    __real_tl_job_start(job, class, owner, data);
    if (jobs)
        g_hash_table_insert(jobs, owner, g_object_ref(job->cancellable));
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

static guint widgets_alive;

static void note_finalized(gpointer unused)
{
    widgets_alive--;
}

/* Adds the widgets of our own types to @parts, and counts them until they are finalized. */
static void watch_parts(GtkWidget *widget, GPtrArray *parts)
{
    if (g_str_has_prefix(G_OBJECT_TYPE_NAME(widget), "Tl")) {
        g_ptr_array_add(parts, widget);
        widgets_alive++;
        g_object_set_data_full(G_OBJECT(widget), "watched", widget, note_finalized);
    }
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        watch_parts(child, parts);
}

static guint count_connected(const TlSession *session, const GPtrArray *parts)
{
    const gpointer sources[] = {session->document,  session->look,    session->viewport,
                                session->selection, session->search,  session->marks,
                                session->section,   session->analyses};
    guint count = 0;
    for (guint i = 0; i < parts->len; i++)
        for (guint source = 0; source < G_N_ELEMENTS(sources); source++)
            count += g_signal_handler_find(sources[source], G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL,
                                           parts->pdata[i]) != 0;
    return count;
}

/* The view has just been shown, and the main loop has not run since, so its jobs are still under
 * way. Returns how many there were. */
static guint check_closing(TestWindow *window, GtkWidget *view,
                           void (*close)(TestWindow *, GtkWidget *))
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    watch_parts(view, parts);
    g_assert_cmpuint(count_connected(window->session, parts), >, 0);
    close(window, view);
    guint n_jobs = 0;
    for (guint i = 0; i < parts->len; i++) {
        GCancellable *job = g_hash_table_lookup(jobs, parts->pdata[i]);
        n_jobs += job != NULL;
        g_assert_true(!job || g_cancellable_is_cancelled(job));
    }
    g_assert_cmpuint(count_connected(window->session, parts), ==, 0);
    g_assert_cmpuint(widgets_alive, ==, 0);
    g_hash_table_remove_all(jobs);
    return n_jobs;
}

static void close_tab(TestWindow *window, GtkWidget *tab)
{
    tl_tabs_close(window->tabs, TL_TAB(tab));
}

static void remove_from_window(TestWindow *window, GtkWidget *view)
{
    gtk_box_remove(GTK_BOX(window->view), view);
}

static void test_closing(void)
{
    TestWindow *window = open_window(RECORDED "daemon-calls");
    jobs = g_hash_table_new_full(NULL, NULL, NULL, g_object_unref);
    for (guint i = 0; tl_tab_list_get(i); i++) {
        const TlTabClass *class = g_type_class_peek(tl_tab_list_get(i));
        for (guint choice = 0; choice < MAX(class->n_choices, 1); choice++) {
            TlTab *tab = tl_tabs_add(window->tabs, tl_tab_list_get(i));
            tl_tab_reveal(tab);
            tl_tab_set_choice(tab, choice);
            tl_tabs_set_current(window->tabs, tab);
            guint n_jobs = check_closing(window, GTK_WIDGET(tab), close_tab);
            if (choice == 0 && class->n_choices > 0)
                g_assert_cmpuint(n_jobs, >, 0);
        }
    }

    GtkWidget *views[] = {tl_inspector_new(window->session),
                          GTK_WIDGET(tl_tabs_new(window->session)),
                          GTK_WIDGET(tl_search_bar_new(window->session))};
    for (guint i = 0; i < G_N_ELEMENTS(views); i++) {
        gtk_box_append(GTK_BOX(window->view), views[i]);
        gboolean has_job = !TL_IS_SEARCH_BAR(views[i]);
        g_assert_cmpuint(check_closing(window, views[i], remove_from_window), ==, has_job);
    }
    g_clear_pointer(&jobs, g_hash_table_unref);

    go_to_tab(window, "calls");
    wait_for_table(window, "function");
    close_window(window);
}

static void test_tab_opened_late(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    TlTab *tab = tl_tabs_add(window->tabs, G_OBJECT_TYPE(tl_tabs_find(window->tabs, "threads")));
    watch_parts(GTK_WIDGET(tab), parts);
    tl_tabs_set_current(window->tabs, tab);
    g_assert_cmpint(sum(where(wait_for_table(window, "cpu_ns"), "name", "worker"), "cpu_ns"), ==,
                    600 * US);
    click_table_row(window, 0);
    WAIT_UNTIL(selected_tid(window) > 0);
    tl_tabs_close(window->tabs, tab);
    WAIT_UNTIL(widgets_alive == 0);
    close_window(window);
}

static void cancel_dialog(TestWindow *window)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    watch_parts(GTK_WIDGET(wait_for_dialog(window)), parts);
    g_assert_cmpuint(widgets_alive, ==, 1);
    press("Escape");
    WAIT_UNTIL(widgets_alive == 0 && gtk_window_is_active(window->widget));
}

static void test_dialogs(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    TlSession *session = window->session;
    GtkWidget *parent = GTK_WIDGET(window->widget);
    tl_ask_for_mark(session, parent, &(TlMark){0});
    cancel_dialog(window);
    tl_ask_for_time(session, parent);
    cancel_dialog(window);
    tl_ask_for_filter_name(session, parent);
    cancel_dialog(window);
    tl_ask_for_offsets(session, parent);
    cancel_dialog(window);
    TlImport *import = g_new(TlImport, 1);
    *import = (TlImport){.own = tl_notes_new(), .foreign = tl_notes_new(), .foreign_outside = 1};
    tl_ask_about_foreign_notes(session, parent, import);
    cancel_dialog(window);
    close_window(window);
}

/* A tab written as docs/architecture.md describes. */
G_DECLARE_FINAL_TYPE(TestHotTab, test_hot_tab, TEST, HOT_TAB, TlReportTab)

struct _TestHotTab {
    TlReportTab parent_instance;
};

G_DEFINE_FINAL_TYPE(TestHotTab, test_hot_tab, TL_TYPE_REPORT_TAB)

static void test_hot_tab_class_init(TestHotTabClass *class)
{
    static const TlTabChoice choices[] = {{.report = "functions"}};
    TlTabClass *tab_class = TL_TAB_CLASS(class);
    tab_class->id = "hot";
    tab_class->title = "Hot Spots";
    tab_class->choices = choices;
    tab_class->n_choices = G_N_ELEMENTS(choices);
    tab_class->has_content = tl_has_calls;
}

static void test_hot_tab_init(TestHotTab *self)
{
}

static void test_tab_without_content(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    TlTab *tab = tl_tabs_add(window->tabs, test_hot_tab_get_type());
    g_assert_null(label_with("Hot Spots"));

    tl_document_open(window->session->document, (const char *[]){RECORDED "daemon-calls", NULL},
                     NULL);
    wait_for_trace(window);
    click_label("Hot Spots");
    WAIT_UNTIL(tl_tabs_get_current(window->tabs) == tab);
    /* The program's four children call it 100, 200, 300 and 400 times. */
    g_assert_cmpint(sum(where(wait_for_table(window, "function"), "function", "f_child"), "calls"),
                    ==, 1000);

    tl_document_open(window->session->document, (const char *[]){"trace", NULL}, NULL);
    wait_for_trace(window);
    g_assert_null(label_with("Hot Spots"));
    g_assert_true(tl_tabs_get_current(window->tabs) != tab);
    close_window(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    add_case("/views/closing", test_closing);
    add_case("/views/tab-opened-late", test_tab_opened_late);
    add_case("/views/dialogs", test_dialogs);
    add_case("/views/tab-without-content", test_tab_without_content);
    return g_test_run();
}
