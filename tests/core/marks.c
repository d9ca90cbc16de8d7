/* Where stored marks appear when a trace is opened again: beside others, moved in time, or with
 * files that earlier builds wrote. */
#include "load/load.h"
#include "notes/exchange.h"
#include "notes/placement.h"
#include "notes/storage.h"
#include "support/script.h"
#include "support/table.h"

#define RECORDED "corpus/recorded/"
#define STORED "data/threadline/marks"

/* @paths have spaces between. @offset is as for --offset, or NULL. */
static const TlTrace *load(const char *paths, const char *offset)
{
    g_autoptr(GArray) offsets = tl_offsets_new();
    g_assert_true(!offset || tl_offsets_add(offsets, offset, NULL));
    g_autoptr(GError) error = NULL;
    TlTrace *trace = tl_load((const char *const *)split(paths, " "),
                             &(TlLoadOptions){.read.offsets = offsets}, NULL, &error);
    if (!trace)
        g_error("%s", error->message);
    return free_after_case(trace, (GDestroyNotify)tl_trace_unref);
}

static TlNotes *keep_notes(TlNotes *notes)
{
    return free_after_case(notes, (GDestroyNotify)tl_notes_free);
}

/* What the window shows once it has searched for files of version 1. */
static const TlNotes *shown(const TlTrace *trace)
{
    g_autoptr(GError) error = NULL;
    TlNotes *notes = keep_notes(tl_notes_search_and_load(trace, &error));
    g_assert_no_error(error);
    return notes;
}

/* "NOTE@INSTANT" for each mark, with spaces between. */
static const char *listed(const TlNotes *notes)
{
    const char *list = "";
    TL_FOREACH (TlMark, mark, notes->marks)
        list =
            text("%s%s%s@%" G_GINT64_FORMAT, list, *list ? " " : "", mark->note, mark->when.begin);
    return list;
}

static void store_mark(const TlTrace *trace, const TlMark *mark)
{
    TlNotes *changes = keep_notes(tl_notes_new());
    tl_notes_put_mark(changes, mark);
    g_assert_true(tl_notes_store(trace, changes, NULL));
}

static void add_mark(const TlTrace *trace, const char *note, gint64 instant)
{
    TlMark mark = {.note = (char *)note, .when = {instant, instant}};
    tl_mark_attach(&mark, trace, TL_ANY_HOST);
    store_mark(trace, &mark);
}

/* Host "early" has events at 100, 400 and 900, and host "late" at 300, 500 and 700. */
static void write_two_hosts(void)
{
    write_trace_of("early", (Machine){.host = "early"},
                   "100 0 switch idle R cat:7\n"
                   "400 0 enter write\n"
                   "900 0 switch cat:7 S idle\n");
    write_trace_of("late", (Machine){.host = "late"},
                   "300 0 switch idle R dog:7\n"
                   "500 0 enter read\n"
                   "700 0 switch dog:7 S idle\n");
}

static void test_second_trace(void)
{
    write_two_hosts();
    add_mark(load("late", NULL), "read", 200);
    g_assert_cmpstr(listed(shown(load("late early", NULL))), ==, "read@400");
    add_mark(load("early late", NULL), "write", 300);
    g_assert_cmpstr(listed(shown(load("late early", NULL))), ==, "write@300 read@400");
    g_assert_cmpstr(listed(shown(load("early", NULL))), ==, "write@300");
    g_assert_cmpstr(listed(shown(load("late", NULL))), ==, "read@200");
}

static void test_offsets(void)
{
    write_two_hosts();
    add_mark(load("early late", NULL), "write", 300);
    add_mark(load("early late", "late=1000ns"), "read", 1400);
    g_assert_cmpstr(listed(shown(load("early late", NULL))), ==, "write@300 read@400");
    g_assert_cmpstr(listed(shown(load("early late", "late=-1000ns"))), ==, "read@200 write@1100");
    g_assert_cmpstr(listed(shown(load("early late", "early=50ns"))), ==, "write@300 read@350");
}

static void test_moved_archived_or_cut(void)
{
    write_two_hosts();
    add_mark(load("early", NULL), "write", 300);
    shell("mv early moved && tar czf packed.tar.gz moved");
    g_assert_cmpstr(listed(shown(load("moved", NULL))), ==, "write@300");
    g_assert_cmpstr(listed(shown(load("packed.tar.gz", NULL))), ==, "write@300");
    /* The same recording, of which fewer events are read. */
    write_trace_of("early", (Machine){.host = "early"},
                   "250 0 waking cat:7\n"
                   "400 0 enter write\n");
    g_assert_cmpstr(listed(shown(load("early", NULL))), ==, "write@150");
    g_assert_cmpstr(listed(shown(load("late", NULL))), ==, "");
}

static guint32 thread_named(const TlTrace *trace, const char *name)
{
    for (guint32 i = TL_FIRST_TASK; i < trace->threads->len; i++)
        if (g_str_equal(tl_trace_thread(trace, i)->name, name))
            return i;
    g_error("no thread is called %s", name);
}

static void test_thread_by_id_and_birth(void)
{
    write_two_hosts();
    write_trace("200 0 switch idle R sh:5\n"
                "210 0 fork sh:5 first:7\n"
                "220 0 switch sh:5 S first:7\n"
                "230 0 exit first:7\n"
                "240 0 switch first:7 X sh:5\n"
                "250 0 fork sh:5 second:7\n"
                "260 0 switch sh:5 S second:7\n");
    const TlTrace *alone = load("trace", NULL), *among = load("early trace", "demo=1us");
    for (char **name = split("first second sh", " "); *name; name++) {
        TlNotes *notes = keep_notes(tl_notes_new());
        tl_notes_put_view(
            notes,
            &(TlLastView){.visible = {5, 50}, .cursor = 25, .thread = thread_named(alone, *name)});
        write_file("view.marks", free_after_case(tl_notes_export(notes, alone), g_free), -1);
        g_autoptr(TlImport) import = tl_notes_import("view.marks", among, NULL, NULL);
        g_assert_cmpuint(import->own->view.thread, ==, thread_named(among, *name));
        g_assert_cmpint(import->own->view.cursor, ==, 1125);
    }
}

static void test_file_of_another_trace(void)
{
    write_two_hosts();
    const TlTrace *early = load("early", NULL);
    add_mark(early, "write", 300);
    add_mark(early, "end", 800);
    write_file("early.marks", free_after_case(tl_notes_export(shown(early), early), g_free), -1);

    g_autoptr(TlImport) by_clock = tl_notes_import("early.marks", load("late", NULL), NULL, NULL);
    g_assert_cmpstr(listed(by_clock->own), ==, "");
    g_assert_cmpstr(listed(by_clock->foreign), ==, "write@100");
    g_assert_cmpuint(by_clock->foreign_outside, ==, 1);

    write_trace("5000 0 waking cat:7\n"
                "6000 0 waking cat:7\n");
    g_autoptr(TlImport) by_start = tl_notes_import("early.marks", load("trace", NULL), NULL, NULL);
    g_assert_cmpstr(listed(by_start->foreign), ==, "write@300 end@800");
}

/* A folder of tests/marks. The note of each of its two marks is a search that finds its event. */
typedef struct {
    const char *folder, *paths;
    const char *offset; /* to open the trace with, though none was in force then; or NULL */
} Kept;

static void install(const char *folder)
{
    shell("mkdir -p " STORED " && cp \"$THREADLINE_SOURCE\"/tests/marks/%s/*.marks " STORED,
          folder);
    shell("cp \"$THREADLINE_SAMPLE\" sample.tar.xz");
}

static void assert_at_their_events(const TlNotes *notes, const Kept *kept)
{
    g_assert_cmpuint(notes->marks->len, ==, 2);
    const TlSavedText *filter = tl_notes_find_text(notes, TL_SAVED_FILTER, "wakings");
    g_assert_cmpstr(filter ? filter->text : NULL, ==, "event == sched_waking");
    TL_FOREACH (TlMark, mark, notes->marks) {
        const Table *events =
            report("events %s %s --filter '%s' --from %" G_GINT64_FORMAT " --to %" G_GINT64_FORMAT,
                   kept->paths, kept->offset ? text("--offset %s", kept->offset) : "", mark->note,
                   mark->when.begin, mark->when.begin + 1);
        if (events->rows->len == 0)
            fail("no event with %s is at %" G_GINT64_FORMAT, mark->note, mark->when.begin);
    }
}

static void test_kept_file(const void *data)
{
    const Kept *kept = data;
    install(kept->folder);
    const char *path = g_strchomp((char *)shell("ls " STORED "/*"));
    const TlTrace *trace = load(kept->paths, kept->offset);
    assert_at_their_events(shown(trace), kept);
    g_autoptr(TlImport) import = tl_notes_import(path, trace, NULL, NULL);
    g_assert_null(import->foreign);
    assert_at_their_events(import->own, kept);
}

static void test_version1_opens_whole(void)
{
    install("version-1/sample");
    g_autoptr(GKeyFile) old = g_key_file_new();
    const char *path = g_strchomp((char *)shell("ls " STORED "/*")), *before = file_text(path);
    g_assert_true(g_key_file_load_from_file(old, path, G_KEY_FILE_NONE, NULL));
    const TlTrace *trace = load("sample.tar.xz", NULL);
    /* The first time from version 1 alone, and then from the copy in version 2. */
    for (int pass = 0; pass < 2; pass++) {
        const TlLastView *view = &shown(trace)->view;
        g_assert_cmpint(view->visible.begin, ==,
                        g_key_file_get_int64(old, "View", "begin_ns", NULL));
        g_assert_cmpint(view->visible.end, ==, g_key_file_get_int64(old, "View", "end_ns", NULL));
        g_assert_cmpint(view->cursor, ==, g_key_file_get_int64(old, "View", "cursor_ns", NULL));
        g_assert_cmpint(view->thread, ==, g_key_file_get_int64(old, "View", "thread", NULL));
        g_assert_cmpstr(view->filter, ==, "event == sched_waking");
        g_assert_cmpuint(shown(trace)->marks->len, ==, 2);
        g_assert_true(tl_notes_store(trace, keep_notes(tl_notes_new()), NULL));
    }
    TlMark first = *TL_AT(shown(trace)->marks, TlMark, 0);
    first.removed = TRUE;
    store_mark(trace, &first);
    g_assert_null(tl_notes_find_mark(shown(trace), first.id));
    g_assert_cmpuint(shown(trace)->marks->len, ==, 1);
    g_assert_cmpstr(file_text(path), ==, before);
}

static void test_version1_in_a_report(void)
{
    install("version-1/two-hosts");
    shell("threadline-cli report " RECORDED "two-hosts -o report.html");
    assert_contains(file_text("report.html"), "event == sched_waking");
}

static guint count_pictures(const char *page)
{
    return g_strv_length(split(page, "<img ")) - 1;
}

static void test_report_of_stored_view(void)
{
    write_two_hosts();
    const TlTrace *trace = load("early", NULL);
    add_mark(trace, "<first>", 100);
    add_mark(trace, "second", 700);
    TlNotes *changes = keep_notes(tl_notes_new());
    tl_notes_put_view(changes, &(TlLastView){.visible = {200, 500},
                                             .cursor = TL_UNKNOWN,
                                             .thread = TL_FIRST_TASK,
                                             .filter = (char *)"tid < 8"});
    g_assert_true(tl_notes_store(trace, changes, NULL));

    const char *page = shell("threadline-cli report early");
    assert_contains(page, "From 0.000000200 s to 0.000000500 s");
    assert_contains(page, "<dd>cat (7)</dd>");
    assert_contains(page, "<dd>tid &lt; 8</dd>");
    assert_contains(page, "<h3>&lt;first&gt;</h3>");
    assert_lacks(page, "<first>");
    g_assert_cmpuint(count_pictures(page), ==, 1 + 2);

    /* An option takes the view's place, and a mark outside its range is only listed. */
    page = shell("threadline-cli report early --from 600");
    assert_contains(page, "From 0.000000600 s");
    assert_lacks(page, "tid &lt; 8");
    assert_contains(page, "&lt;first&gt;</td>");
    g_assert_cmpuint(count_pictures(page), ==, 1 + 1);
}

static void test_version1_of_other_traces(void)
{
    install("version-1/*");
    write_two_hosts();
    g_assert_cmpstr(listed(shown(load("early late", NULL))), ==, "");
    assert_at_their_events(shown(load("sample.tar.xz", NULL)), &(Kept){.paths = "sample.tar.xz"});
}

int main(int argc, char **argv)
{
    static const Kept own[] = {
        {.folder = "version-1/sample", .paths = "sample.tar.xz"},
        {.folder = "version-1/text", .paths = "cases/zero-page.txt"},
        {.folder = "version-2/sample", .paths = "sample.tar.xz"},
        {.folder = "version-2/text", .paths = "cases/zero-page.txt"},
    };
    /* The build that wrote version 1 lost events of the first three. */
    static const Kept recorded[] = {
        {.folder = "version-1/all-events", .paths = RECORDED "all-events/trace"},
        {.folder = "version-1/io", .paths = RECORDED "io/trace"},
        {.folder = "version-1/two-hosts", .paths = RECORDED "two-hosts", .offset = "server=-90s"},
        {.folder = "version-1/perf", .paths = RECORDED "perf-sched/perf.data"},
        {.folder = "version-1/trace-dat", .paths = RECORDED "ftrace/trace.dat"},
        {.folder = "version-1/rotation", .paths = RECORDED "rotation/trace " RECORDED "race/trace"},
    };
    harness_init(&argc, &argv);
    add_case("/marks/second-trace", test_second_trace);
    add_case("/marks/offsets", test_offsets);
    add_case("/marks/moved-archived-or-cut", test_moved_archived_or_cut);
    add_case("/marks/thread-by-id-and-birth", test_thread_by_id_and_birth);
    add_case("/marks/file-of-another-trace", test_file_of_another_trace);
    add_case("/marks/report-of-stored-view", test_report_of_stored_view);
    add_case("/marks/version-1-opens-whole", test_version1_opens_whole);
    add_case("/marks/version-1-of-other-traces", test_version1_of_other_traces);
    add_case("/marks/version-1-in-a-report", test_version1_in_a_report);
    for (guint i = 0; i < G_N_ELEMENTS(own); i++)
        add_data_case(text("/marks/%s", own[i].folder), test_kept_file, &own[i]);
    for (guint i = 0; i < G_N_ELEMENTS(recorded); i++)
        add_data_case(text("/marks/%s", recorded[i].folder), test_kept_file, &recorded[i]);
    return g_test_run();
}
