/* Where the timeline is painted, and in what size. */
#include "driver.h"
#include "load/load.h"
#include "paint/activity-overlay.h"
#include "paint/bars.h"
#include "paint/counter-graph.h"
#include "paint/excerpt.h"
#include "paint/layout.h"
#include "paint/pane.h"
#include "paint/ruler.h"
#include "paint/standing.h"
#include "support/script.h"

#include <math.h>
#include <stdatomic.h>

static GThread *main_thread;
static atomic_uint main_thread_reads, worker_reads;

static void count_read(void)
{
    if (g_thread_self() == main_thread)
        main_thread_reads++;
    else
        worker_reads++;
}

/* The linker sends the store's reads through these. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
typeof(tl_store_file_read) __real_tl_store_file_read, __wrap_tl_store_file_read,
    __real_tl_store_file_read_among, __wrap_tl_store_file_read_among;

gboolean __wrap_tl_store_file_read(TlStoreFile *file, TlExtent extent, void *bytes)
{
    count_read();
    return __real_tl_store_file_read(file, extent, bytes);
}

gboolean __wrap_tl_store_file_read_among(TlStoreFile *file, TlExtent extent, void *bytes)
{
    count_read();
    return __real_tl_store_file_read_among(file, extent, bytes);
}

typeof(tl_parts_visit) __real_tl_parts_visit, __wrap_tl_parts_visit;

void __wrap_tl_parts_visit(const TlTrack *track, TlStoreFile *file, const TlParts *parts,
                           guint32 first, guint32 end, TlBlockReading reading,
                           const TlPartVisitor *visitor)
{
    count_read();
    __real_tl_parts_visit(track, file, parts, first, end, reading, visitor);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

/* Thread 7 runs for 10 of every 20 us, often enough to fill blocks on the disk. */
static void write_long_story(void)
{
    enum { RUNS = 5000 };
    g_autoptr(GString) script = g_string_new(NULL);
    for (int run = 0; run < RUNS; run++)
        g_string_append_printf(script, "%d 0 switch idle 0 cat:7\n%d 0 switch cat:7 S idle\n",
                               run * 20 * US, (run * 20 + 10) * US);
    write_trace(script->str);
}

static void test_no_reads_on_main_thread(void)
{
    write_long_story();
    TestWindow *window = open_window("trace");
    click_thread(window, 7, 30000 * US);
    main_thread_reads = worker_reads = 0;

    GtkWidget *threads = GTK_WIDGET(thread_pane(window));
    point_at(threads, x_of(window, 60000 * US), y_of(window, 7));
    WAIT_UNTIL(label_with("Lasts: 10"));
    turn_wheel(12, "ctrl");
    drag(threads, 400, 600, y_of(window, 7), GDK_BUTTON_PRIMARY);
    point_at(GTK_WIDGET(cpu_pane(window)), 500, 8);
    WAIT_UNTIL(!tl_canvas_is_painting(TL_CANVAS(threads)) && label_with("Lasts: 10"));
    g_assert_cmpuint(worker_reads, >, 0);
    g_assert_cmpuint(main_thread_reads, ==, 0);
    close_window(window);
}

/* Too many to read for each frame. Thread 8 has one event, and thread 7 pauses from 60 to 70 ms. */
static void test_many_events_without_states(void)
{
    enum { LAST_US = 200000, LONE_US = 30000, PAUSE_US = 60000, PAUSE_END_US = 70000 };
    g_autoptr(GString) lines = g_string_new("# tracer: nop\n");
    for (int us = 0; us < LAST_US; us++)
        if (us < PAUSE_US || us >= PAUSE_END_US)
            g_string_append_printf(lines, "a-%d [000] 1.%06d: tick: n=1\n", us == LONE_US ? 8 : 7,
                                   us);
    write_file("t.txt", lines->str, -1);
    TestWindow *window = open_window("t.txt");
    TlRowCanvas *pane = thread_pane(window);
    WAIT_UNTIL(tl_overlays_get_activity(rows_in(pane)->overlays));
    TlColor tick = tl_event_type_color(tl_palette(FALSE), 0);
    /* A lone event is low beside the many. */
    double foot = y_of(window, 8) + 5;
    WAIT_UNTIL(color_at(pane, x_of(window, LONE_US * US), foot) == tick);
    for (int side = -3; side <= 3; side += 6) {
        g_assert_cmphex(color_at(pane, x_of(window, LONE_US * US) + side * 2, foot), !=, tick);
        g_assert_cmpint(color_at(pane, x_of(window, PAUSE_US * US) + side, y_of(window, 7)) == tick,
                        ==, side < 0);
    }
    close_window(window);
}

static void test_tables_read_on_workers(void)
{
    static const struct {
        const char *report, *column;
    } tables[] = {
        {.report = "threads", .column = "tid"},
        {.report = "cpus", .column = "cpu"},
        {.report = "events", .column = "fields"},
        {.report = "wait-chain", .column = "duration_ns"},
    };
    write_long_story();
    TestWindow *window = open_window("trace");
    for (guint i = 0; i < G_N_ELEMENTS(tables); i++) {
        click_thread(window, 7, 30000 * US);
        main_thread_reads = worker_reads = 0;
        tl_tabs_show_report(window->tabs, tables[i].report);
        wait_for_table(window, tables[i].column);
        click_table_row(window, 0);
        press("End Return");
        g_assert_cmpuint(worker_reads, >, 0);
        g_assert_cmpuint(main_thread_reads, ==, 0);
        press("0");
    }
    close_window(window);
}

/* The row names no thread, so the CPU's track must be read to select it. */
static void test_interrupt_of_idle_cpu(void)
{
    write_trace("0 0 switch cat:7 S idle\n"
                "4000 0 irq 5\n"
                "6000 0 irq_done 5\n"
                "9000 0 switch idle 0 cat:7\n");
    TestWindow *window = open_window("trace");
    tl_tabs_show_report(window->tabs, "latency");
    choose_from_list("Choose the kind of delay", "Interrupts");
    WAIT_UNTIL(shown_table(window) && shown_table(window)->rows->len == 1);
    main_thread_reads = 0;
    click_table_row(window, 0);
    WAIT_UNTIL(tl_selection_get_focus(window->session->selection).lane >= 0);
    g_assert_cmpint(selected_instant(window), ==, 4000);
    g_assert_cmpuint(main_thread_reads, ==, 0);
    close_window(window);
}

static void test_large_text(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    TlRowCanvas *threads = thread_pane(window);
    g_assert_cmpint(tl_rows_height(rows_in(threads), 0), ==, TL_THREAD_ROW_HEIGHT);

    GtkSettings *settings = gtk_settings_get_default();
    g_object_set(settings, "gtk-font-name", "Cantarell 16.5", NULL);
    WAIT_UNTIL(tl_rows_height(rows_in(threads), 0) == TL_THREAD_ROW_HEIGHT * 3 / 2);
    /* At the usual size, a table has a header of 24 pixels and rows of 20. */
    WAIT_UNTIL(tl_grid_get_row_y(grid_named("statistics"), 0) == (24 + 20 / 2.0) * 1.5);
    g_assert_cmpint(tl_canvas_get_gutter(TL_CANVAS(threads)), ==, TL_GUTTER * 3 / 2);
    WAIT_UNTIL(gtk_widget_get_height(GTK_WIDGET(cpu_pane(window))) ==
               2 * TL_LANE_ROW_HEIGHT * 3 / 2);

    /* The pointer finds what is painted under it: worker 20 runs from 400 us. */
    click_thread(window, 20, 700 * US);
    g_assert_cmpint(selected_tid(window), ==, 20);
    g_assert_cmpint(ABS(selected_instant(window) - 700 * US), <, 5 * US);
    g_assert_cmphex(color_at(threads, x_of(window, 900 * US), y_of(window, 20)), ==,
                    tl_palette(FALSE)->states[TL_THREAD_USER]);
    close_window(window);
    gtk_settings_reset_property(settings, "gtk-font-name");
}

enum { AXIS = 1000 };

/* The whole trace on an axis of 1,000 pixels, with the rows of its CPUs or threads. */
static TlScene *scene_of(const char *path, gboolean of_threads)
{
    g_autoptr(TlTrace) trace =
        tl_load((const char *[]){path, NULL}, &(TlLoadOptions){0}, NULL, NULL);
    g_assert_nonnull(trace);
    TlScene *scene = tl_scene_new(trace, tl_trace_everything(trace), TL_GUTTER + AXIS);
    g_autoptr(TlOverlays) overlays = NULL;
    TlOverlayRequest request = {.trace = trace, .query = &(TlQuery){.range = scene->range}};
    g_assert_true(tl_standing_overlays_build(&request, &overlays, NULL));
    g_autoptr(TlRows) rows = of_threads ? tl_lay_out_threads(trace, overlays, &(TlRowOptions){0})
                                        : tl_lay_out_lanes(trace, overlays, NULL);
    tl_scene_set_rows(scene, rows);
    scene->height = tl_rows_total_height(rows);
    return free_after_case(scene, (GDestroyNotify)tl_scene_free);
}

static cairo_surface_t *keep_image(cairo_surface_t *image)
{
    cairo_surface_flush(image);
    return free_after_case(image, (GDestroyNotify)cairo_surface_destroy);
}

/* Of the axis. */
static TlColor pixel(cairo_surface_t *image, int x, int y)
{
    TlColor color = 0;
    memcpy(&color,
           cairo_image_surface_get_data(image) + (gsize)y * cairo_image_surface_get_stride(image) +
               (gsize)(TL_GUTTER + x) * sizeof color,
           sizeof color);
    return color & 0xffffff;
}

static int count_in_column(cairo_surface_t *image, int x, TlColor color)
{
    int count = 0;
    for (int y = 0; y < cairo_image_surface_get_height(image); y++)
        count += pixel(image, x, y) == color;
    return count;
}

static double distance(TlColor a, TlColor b)
{
    double sum = 0;
    for (guint shift = 0; shift < 24; shift += 8)
        sum += pow((double)(a >> shift & 0xff) - (double)(b >> shift & 0xff), 2);
    return sqrt(sum);
}

static void test_a_colour_means_one_thing(void)
{
    for (int dark = 0; dark < 2; dark++) {
        const TlPalette *palette = tl_palette(dark);
        for (guint state = TL_THREAD_RUNNING; state < TL_STATE_COUNT; state++)
            for (guint i = 0; i < TL_SERIES_COLORS && tl_state_height(state) >= 0.25; i++)
                g_assert_cmpfloat(distance(tl_series_color(i), palette->states[state]), >, 55);
        g_assert_cmpfloat(distance(palette->hit, palette->irq), >, 100);
    }
}

static GArray *labels_of(const TlScene *scene)
{
    GArray *labels = free_after_case(TL_ARRAY_NEW(TlBarLabel), (GDestroyNotify)g_array_unref);
    tl_bars_paint(
        scene,
        keep_image(cairo_image_surface_create(CAIRO_FORMAT_RGB24, scene->width, scene->height)),
        labels);
    return labels;
}

/* A microsecond is a pixel. A softirq takes 2 to 30, and from 40 on there is a short call in
 * every 4. */
static void test_labels_avoid_an_exec(void)
{
    write_trace("0 0 switch idle 0 a:7\n10000 0 exec /bin/b 7 7\n1000000 0 switch b:7 S idle\n");
    const TlScene *scene = scene_of("trace", TRUE);
    GArray *labels = labels_of(scene);
    g_assert_cmpuint(labels->len, ==, 1);
    g_assert_cmpfloat(TL_AT(labels, TlBarLabel, 0)->left, >,
                      tl_scene_x(scene, scene->trace->start + 10000) + 3);
}

static void test_labels_can_be_read(void)
{
    g_autoptr(GString) script =
        g_string_new("0 0 switch idle 0 cat:7\n2000 0 softirq 1\n30000 0 softirq_done 1\n");
    for (int us = 40; us < 990; us += 4)
        g_string_append_printf(script, "%d 0 enter read\n%d 0 leave read 0\n", us * US,
                               (us + 1) * US);
    write_trace(text("%s999999 0 switch cat:7 S idle\n", script->str));
    for (int of_threads = 0; of_threads < 2; of_threads++) {
        GArray *labels = labels_of(scene_of("trace", of_threads));
        g_assert_cmpuint(labels->len, ==, 1);
        const TlBarLabel *label = TL_AT(labels, TlBarLabel, 0);
        g_assert_cmpfloat(label->left, ==, TL_GUTTER + 30);
        for (guint i = 0; i < TL_LABEL_TEXTS && label->texts[i]; i++)
            g_assert_false(g_ascii_isdigit(*label->texts[i]));
    }
    /* Between the first letter and the edge of its ground, no call shows through. */
    cairo_surface_t *image = keep_image(tl_pane_render(scene_of("trace", TRUE)));
    TlColor call = tl_palette(FALSE)->states[TL_THREAD_SYSCALL];
    g_assert_cmpint(count_in_column(image, 48, call), <=, 2);
    g_assert_cmpint(count_in_column(image, 400, call), >=, 10);
}

static void test_note_is_not_hidden(void)
{
    write_story();
    TlScene *scene = scene_of("trace", FALSE);
    scene->height = tl_ruler_height(scene->font);
    scene->notes = tl_notes_new();
    tl_notes_put_mark(scene->notes,
                      &(TlMark){.note = (char *)"slow write", .when = {350 * US, 500 * US}});
    cairo_surface_t *alone = keep_image(tl_ruler_render(scene));
    scene->cursor = scene->trace->start + 350 * US;
    for (int has_range = 0; has_range < 2; has_range++) {
        scene->selection = (TlRange){scene->cursor, scene->cursor + (has_range ? 150 * US : 0)};
        cairo_surface_t *image = keep_image(tl_ruler_render(scene));
        g_assert_cmpint(count_in_column(image, 352, scene->palette->accent), >=, 10);
        for (int y = 0; y < 15; y++)
            for (int x = 340; x < 510; x++)
                g_assert_cmphex(pixel(image, x, y), ==, pixel(alone, x, y));
    }
}

/* For 100 ms, "many" comes every @step_us; then for 100 ms, "few" comes a tenth as often. */
static void assert_density(int step_us)
{
    g_autoptr(GString) lines = g_string_new("# tracer: nop\n");
    for (int us = 0; us < 200000; us += us < 100000 ? step_us : 10 * step_us)
        g_string_append_printf(lines, "a-7 [000] 1.%06d: %s: n=1\n", us,
                               us < 100000 ? "many" : "few");
    const char *name = text("%d.txt", step_us);
    write_file(name, lines->str, -1);
    for (int of_threads = 0; of_threads < 2; of_threads++) {
        const TlScene *scene = scene_of(name, of_threads);
        cairo_surface_t *image = keep_image(tl_pane_render(scene));
        TlColor many = tl_event_type_color(scene->palette, 0),
                few = tl_event_type_color(scene->palette, 1);
        g_assert_cmpint(count_in_column(image, 100, few) + count_in_column(image, 900, many), ==,
                        0);
        g_assert_cmpint(count_in_column(image, 900, few), >=, 4);
        g_assert_cmpint(count_in_column(image, 100, many), >=,
                        count_in_column(image, 900, few) + 2);
    }
}

/* The second has too many events to read for a frame. */
static void test_density_and_types(void)
{
    assert_density(10);
    assert_density(1);
}

static void test_excerpt_leaves_out_empty_rows(void)
{
    static const TlColumn columns[] = {{.name = "id", .type = TL_COLUMN_ID},
                                       {.name = "count", .type = TL_COLUMN_COUNT}};
    static const struct {
        guint32 depth;
        gint64 count;
    } rows[] = {{0, 0}, {1, 0}, {1, 5}, {0, 0}, {1, 0}, {0, 2}, {0, 1}};
    g_autoptr(TlTable) table = tl_table_new(columns, G_N_ELEMENTS(columns), TRUE);
    for (guint i = 0; i < G_N_ELEMENTS(rows); i++)
        tl_table_add_copy(table, (TlCell[]){{.number = i}, {.number = rows[i].count}})->depth =
            rows[i].depth;
    g_autoptr(TlTable) excerpt = tl_table_excerpt(table, 3);
    g_autofree char *csv = tl_export_table_text(TL_EXPORT_CSV, excerpt, NULL);
    assert_table(table_parse(csv), "id\n0\n2\n5\n");
    g_assert_cmpstr(excerpt->note, ==,
                    "These are the first 3 of 4 rows. 3 rows with nothing but zeros are left out.");
}

static void assert_scale(TlCounterUnit unit, double min, double max, const char *expected)
{
    g_auto(GStrv) ends =
        tl_counter_scale_texts(&(TlCounterInfo){.unit = unit}, (TlCounterBounds){min, max});
    g_autofree char *shown = g_strjoinv(" | ", ends);
    g_assert_cmpstr(shown, ==, expected);
}

static void test_ends_of_a_scale_differ(void)
{
    assert_scale(TL_UNIT_BYTES, 1781760, 1785856, "1,785,856 B | 1,781,760 B");
    assert_scale(TL_UNIT_KHZ, 2400000, 2400100, "2,400,100 kHz | 2,400,000 kHz");
    assert_scale(TL_UNIT_KHZ, 2300000, 2400000, "2.4 GHz | 2.3 GHz");
    assert_scale(TL_UNIT_NONE, 1.00001, 1.00002, "1.00002 | 1.00001");
    assert_scale(TL_UNIT_THREADS, 0, 3, "3");
}

int main(int argc, char **argv)
{
    main_thread = g_thread_self();
    driver_init(&argc, &argv);
    add_case("/painting/no-reads-on-main-thread", test_no_reads_on_main_thread);
    add_case("/painting/ends-of-a-scale-differ", test_ends_of_a_scale_differ);
    add_case("/painting/large-text", test_large_text);
    add_case("/painting/tables-read-on-workers", test_tables_read_on_workers);
    add_case("/painting/interrupt-of-idle-cpu", test_interrupt_of_idle_cpu);
    add_case("/painting/many-events-without-states", test_many_events_without_states);
    add_case("/painting/a-colour-means-one-thing", test_a_colour_means_one_thing);
    add_case("/painting/labels-can-be-read", test_labels_can_be_read);
    add_case("/painting/labels-avoid-an-exec", test_labels_avoid_an_exec);
    add_case("/painting/note-is-not-hidden", test_note_is_not_hidden);
    add_case("/painting/density-and-types", test_density_and_types);
    add_case("/painting/excerpt-leaves-out-empty-rows", test_excerpt_leaves_out_empty_rows);
    return g_test_run();
}
