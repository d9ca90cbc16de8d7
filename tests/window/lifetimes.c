/* What is closed is freed: its objects, its files and its memory. The linker sends each call of
 * g_object_new() through this file, so that objects are counted without the program's help. */
#include "driver.h"

#include "report/list.h"
#include "report/report.h"

#include <malloc.h>

#define TRACE RECORDED "daemon-calls"

/* GTK 4.8 itself loses memory with each window, mostly menu items and the labels of tabs. */
enum { MOST_BYTES_A_TRACE = 8 << 10, MOST_BYTES_A_WINDOW = 160 << 10 };

/* The living objects of our own types. Workers make and free some. */
static GHashTable *alive;
static GMutex lock;

static void forget(gpointer object)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_hash_table_remove(alive, object);
}

static void watch(gpointer object)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    /* Not a weak reference, which already ends when a leaked window is destroyed. */
    if (g_str_has_prefix(G_OBJECT_TYPE_NAME(object), "Tl") && !G_IS_APPLICATION(object) &&
        g_hash_table_insert(alive, object, (gpointer)G_OBJECT_TYPE_NAME(object)))
        g_object_set_data_full(object, "watched", object, forget);
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
gpointer __wrap_g_object_new(GType type, const char *first_property, ...);

gpointer __wrap_g_object_new(GType type, const char *first_property, ...)
{
    va_list properties;
    va_start(properties, first_property);
    GObject *object = g_object_new_valist(type, first_property, properties);
    va_end(properties);
    watch(object);
    return object;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* For the widgets that templates make. */
static void watch_tree(GtkWidget *widget)
{
    watch(widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        watch_tree(child);
}

static guint count_alive(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return g_hash_table_size(alive);
}

static void wait_for_none_alive(void)
{
    for (gint64 began = g_get_monotonic_time(); count_alive() > 0;) {
        g_autoptr(GString) names = g_string_new("the end of");
        g_mutex_lock(&lock);
        GHashTableIter objects;
        g_hash_table_iter_init(&objects, alive);
        for (gpointer name = NULL; g_hash_table_iter_next(&objects, NULL, &name);)
            g_string_append_printf(names, " %s", (char *)name);
        g_mutex_unlock(&lock);
        keep_waiting(began, names->str);
    }
}

/* A trace and each of its analyses hold a file of the cache open. */
static guint count_cache_files(void)
{
    g_autoptr(GDir) descriptors = g_dir_open("/proc/self/fd", 0, NULL);
    guint count = 0;
    for (const char *name = NULL; (name = g_dir_read_name(descriptors));) {
        g_autofree char *link = g_build_filename("/proc/self/fd", name, NULL);
        g_autofree char *path = g_file_read_link(link, NULL);
        count += path && strstr(path, "/cache/threadline/");
    }
    return count;
}

static void activate(TestWindow *window, const char *action, GVariant *parameter)
{
    g_action_group_activate_action(G_ACTION_GROUP(window->widget), action, parameter);
    WAIT_UNTIL(!tl_jobs_are_querying());
}

static void use_every_view(TestWindow *window)
{
    wait_for_trace(window);
    for (const TlReport *const *report = tl_reports; *report; report++)
        activate(window, "report", g_variant_new_string((*report)->name));
    for (int tab = 0; tab < 9; tab++)
        activate(window, "tab", g_variant_new_int32(tab));
    activate(window, "search", NULL);
    tl_search_set_text(window->session->search, "tid == 295");
    activate(window, "next-hit", NULL);
    activate(window, "select-visible", NULL);
    wait_for_frame(GTK_WIDGET(window->widget));
    watch_tree(GTK_WIDGET(window->widget));
    g_assert_cmpuint(count_cache_files(), >, 0);
}

static gint64 bytes_in_use(void)
{
    while (g_main_context_iteration(NULL, FALSE))
        continue;
    struct mallinfo2 heap = mallinfo2();
    return (gint64)(heap.uordblks + heap.hblkhd);
}

/* The least of several rounds, since a frame that is being drawn counts too. */
static gint64 least_bytes_in(int rounds, void (*round)(gpointer data), gpointer data)
{
    gint64 least = G_MAXINT64;
    for (int i = 0; i < rounds; i++) {
        round(data);
        WAIT_UNTIL(count_cache_files() == 0);
        gint64 bytes = bytes_in_use();
        least = MIN(least, bytes);
    }
    return least;
}

static void repeat_50_times(void (*round)(gpointer data), gpointer data, gint64 most_bytes_a_round)
{
    /* These fill the caches of GTK and Pango. */
    least_bytes_in(8, round, data);
    /* A leak shows in both steps. A cache that a late worker happens to fill shows in one. */
    gint64 first = least_bytes_in(14, round, data);
    gint64 second = least_bytes_in(14, round, data);
    gint64 third = least_bytes_in(14, round, data);
    gint64 growth = MIN(second - first, third - second) / 14;
    g_test_message("%" G_GINT64_FORMAT " bytes a round", growth);
    g_assert_cmpint(growth, <=, most_bytes_a_round);
}

static void open_and_close_trace(gpointer data)
{
    TestWindow *window = data;
    tl_document_open(window->session->document, (const char *[]){TRACE, NULL}, NULL);
    use_every_view(window);
    activate(window, "close-trace", NULL);
}

static void test_traces(void)
{
    TestWindow *window = start_window(NULL, NULL);
    open_and_close_trace(window);
    WAIT_UNTIL(count_cache_files() == 0);
    guint after_first = count_alive();
    repeat_50_times(open_and_close_trace, window, MOST_BYTES_A_TRACE);
    WAIT_UNTIL(count_alive() <= after_first);
    close_window(window);
    wait_for_none_alive();
}

static void open_and_close_window(gpointer unused)
{
    TestWindow *window = create_window(TRACE, NULL);
    use_every_view(window);
    g_assert_cmpuint(count_alive(), >, 20);
    gtk_window_close(window->widget);
    wait_for_none_alive();
}

static void test_windows(void)
{
    repeat_50_times(open_and_close_window, NULL, MOST_BYTES_A_WINDOW);
}

/* One view stays while the other is closed, with its trace still open. */
static void test_two_documents(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    TlWindow *widget = TL_WINDOW(window->widget);
    TlDocumentView *first = g_object_ref(tl_window_get_view(widget));
    TlViewport *first_viewport = window->session->viewport;
    gint64 whole = tl_range_length(tl_viewport_get_range(first_viewport));
    guint files = count_cache_files();

    TlSession *second = tl_session_new(window->session->look);
    tl_document_open(second->document, (const char *[]){TRACE, NULL}, NULL);
    tl_window_set_view(widget, tl_document_view_new(second));
    g_object_unref(second);
    window = parts_of(widget);
    use_every_view(window);
    g_assert_cmpstr(gtk_window_get_title(window->widget), ==, "daemon-calls");
    activate(window, "zoom-in", NULL);
    g_assert_true(tl_viewport_can_travel(window->session->viewport, -1));
    g_assert_cmpint(tl_range_length(tl_viewport_get_range(first_viewport)), ==, whole);

    tl_window_set_view(widget, first);
    g_object_unref(first);
    window = parts_of(widget);
    WAIT_UNTIL(count_cache_files() == files);
    g_assert_nonnull(label_with("14 events in"));
    press("w");
    WAIT_UNTIL(tl_range_length(tl_viewport_get_range(first_viewport)) < whole);
    close_window(window);
    wait_for_none_alive();
}

int main(int argc, char **argv)
{
    alive = g_hash_table_new(NULL, NULL);
    driver_init(&argc, &argv);
    add_case("/lifetimes/traces", test_traces);
    add_case("/lifetimes/windows", test_windows);
    add_case("/lifetimes/two-documents", test_two_documents);
    return g_test_run();
}
