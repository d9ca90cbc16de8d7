/* Every format keeps names as text and numbers whole. */
#include "export/export.h"
#include "export/sorter.h"
#include "support/script.h"
#include "support/table.h"

#include <json.h>

static void write_odd_names(void)
{
    write_trace("0 0 switch idle 0 '=1+1,\"q\":1'\n"
                "10 0 switch '=1+1,\"q\":1' S '<b>a&b</b>:2'\n"
                "20 0 switch '<b>a&b</b>:2' S 'café \377 x:3'\n"
                "30 0 switch 'café \377 x:3' S 'a\tb\033[2J\\:4'\n"
                "40 0 switch 'a\tb\033[2J\\:4' S @sum:5\n"
                "50 0 switch @sum:5 S -2+3:6\n"
                "60 0 switch -2+3:6 S +1:7\n"
                "9007199254741053 0 switch +1:7 S idle\n");
}

static const char *exported(const char *arguments)
{
    const char *out = shell("threadline-cli %s", arguments);
    g_assert_true(g_utf8_validate(out, -1, NULL));
    return out;
}

static void free_json(gpointer object)
{
    json_object_put(object);
}

static json_object *parse_json(const char *json)
{
    json_tokener *parser = json_tokener_new();
    json_tokener_set_flags(parser, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    json_object *value = json_tokener_parse_ex(parser, json, (int)strlen(json) + 1);
    json_tokener_free(parser);
    if (!value)
        fail("not JSON: %.500s", json);
    return free_after_case(value ? value : json_object_new_array(), free_json);
}

static const char *member_text(json_object *object, const char *name)
{
    return json_object_get_string(json_object_object_get(object, name));
}

static void test_csv(void)
{
    write_odd_names();
    const char *csv = exported("threads trace --format csv");
    assert_contains(csv, ",\"'=1+1,\"\"q\"\"\",");
    assert_contains(csv, "\r\n");
    assert_report("threads trace --tid 2 --tid 3 --tid 5 --tid 6 --tid 7",
                  "name,cpu_ns\n<b>a&b</b>,10\ncafé � x,10\n'@sum,10\n'-2+3,10\n"
                  "'+1,9007199254740993\n");
}

static void test_tsv(void)
{
    write_odd_names();
    char **lines = split(exported("threads trace --format tsv"), "\n");
    g_assert_cmpuint(g_strv_length(lines), ==, 8);
    for (char **line = lines; *line; line++)
        g_assert_cmpuint(g_strv_length(split(text("%s.", *line), "\t")), ==,
                         g_strv_length(split(lines[0], "\t")));
    assert_contains(exported("threads trace --format tsv --tid 5"), "\t'@sum\t");
}

static void test_json(void)
{
    static const char *const names[] = {"=1+1,\"q\"", "<b>a&b</b>", "café � x", "a\tb\033[2J\\",
                                        "@sum",       "-2+3",       "+1"};
    write_odd_names();
    json_object *rows = parse_json(exported("threads trace --format json --sort tid"));
    g_assert_cmpuint(json_object_array_length(rows), ==, G_N_ELEMENTS(names));
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        g_assert_cmpstr(member_text(json_object_array_get_idx(rows, i), "name"), ==, names[i]);

    json_object *last = json_object_array_get_idx(rows, 6), *pid = last;
    g_assert_true(json_object_is_type(json_object_object_get(last, "cpu_ns"), json_type_int));
    g_assert_cmpstr(member_text(last, "cpu_ns"), ==, "9007199254740993");
    g_assert_true(json_object_object_get_ex(last, "pid", &pid));
    g_assert_null(pid);
    rows = parse_json(exported("threads trace --format json --tid 99"));
    g_assert_cmpuint(json_object_array_length(rows), ==, 0);
}

static void assert_escaped_markup(const char *markup)
{
    assert_contains(markup, "&lt;b&gt;a&amp;b&lt;/b&gt;");
    assert_lacks(markup, "<b>a");
}

static void test_html(void)
{
    write_odd_names();
    assert_escaped_markup(exported("threads trace --format html"));
    assert_escaped_markup(exported("events trace --format html"));
}

static void test_html_report(void)
{
    write_odd_names();
    shell("threadline-cli report trace -o report.html");
    const char *page = file_text("report.html");
    assert_escaped_markup(page);
    g_assert_true(g_utf8_validate(page, -1, NULL));
    g_assert_true(strstr(page, "<svg") || strstr(page, "\"data:image/"));
    assert_lacks(page, "src=\"http");
}

/* Of 100 processes, number N runs for N microseconds if N is at most 30; the rest never run. */
static void test_html_report_is_short(void)
{
    g_autoptr(GString) script = g_string_new(NULL);
    for (int id = 1; id <= 100; id++)
        g_string_append_printf(script, "0 0 dump job-%d:%d:%d 0 5\n", id, id, id);
    for (int id = 1; id <= 30; id++)
        g_string_append_printf(script,
                               "%d 0 switch idle 0 job-%d:%d\n%d 0 switch job-%d:%d S idle\n",
                               id * 100000, id, id, id * 101000, id, id);
    write_trace_of("run<1>/trace", (Machine){.host = "a&b"}, script->str);
    const char *page = exported("report 'run<1>'");
    assert_contains(page, "<h1>Threadline report: run&lt;1&gt; on a&amp;b</h1>");
    assert_contains(page, "<dd>3.030 ms</dd>");
    assert_contains(page, "Nothing stands out");
    assert_contains(page, ">job-30<");
    assert_contains(page, ">job-19<");
    assert_lacks(page, ">job-18<");
    assert_contains(page, "These are the first 12 of");
    assert_contains(exported("report 'run<1>' --from 1ms --to 2ms"),
                    "From 0.001000000 s to 0.002000000 s (1.000 ms)");
}

/* The program's own account: 525 takes no lock, and 531 and 532 deadlock. */
static void test_html_report_has_findings(void)
{
    const char *page = exported("report corpus/recorded/race");
    const char *findings = text("%.*s", (int)(strstr(page, "<img") - page), page);
    assert_contains(findings, "<dd>lttng-modules 2.13");
    assert_contains(findings, "<dt>Kernel</dt>\n<dd>6.1.");
    assert_contains(findings, "careless 525");
    assert_contains(findings, "b-then-a 532");
    assert_contains(findings, "<pre>threadline-cli deadlocks corpus/recorded/race</pre>");
    assert_lacks(findings, "Nothing stands out");
}

static void test_pictures_name_their_trace(void)
{
    write_trace_of("a<&/trace/kernel", (Machine){.host = "box"},
                   "0 0 switch idle 0 cat:7\n900 0 switch cat:7 S idle\n");
    shell(
        "cp -r 'a<&' other && for ending in png svg; do "
        "threadline-cli timeline 'a<&' -o a.$ending; done && "
        "threadline-cli timeline other -o other.png && threadline-cli timeline other -o again.png");
    assert_contains(file_text("a.svg"), "<title>a&lt;&amp; on box</title>");
    g_assert_cmpint(try_shell("cmp other.png again.png").status, ==, 0);
    g_assert_cmpint(try_shell("cmp other.png a.png").status, ==, 1);
}

static void test_table_cannot_drive_the_terminal(void)
{
    write_odd_names();
    const char *table = exported("threads trace");
    assert_contains(table, "<b>a&b</b>");
    assert_contains(table, "10 ns");
    assert_lacks(table, "\033");
    assert_lacks(exported("events trace"), "\033");
}

static void test_trace_event_json(void)
{
    write_trace("0 0 dump 'a\"b:1' 0 1\n"
                "0 0 switch idle 0 'a\"b:1'\n"
                "1500 0 switch 'a\"b:1' S idle\n"
                "4000 0 switch idle 0 'a\"b:1'\n"
                "4250 0 switch 'a\"b:1' S idle\n");
    json_object *events = parse_json(exported("convert trace"));
    if (json_object_is_type(events, json_type_object))
        events = json_object_object_get(events, "traceEvents");
    gboolean named = FALSE, timed = FALSE;
    for (gsize i = 0; i < json_object_array_length(events); i++) {
        json_object *event = json_object_array_get_idx(events, i);
        const char *phase = member_text(event, "ph");
        named |= g_strcmp0(member_text(event, "name"), "thread_name") == 0 &&
                 g_strcmp0(member_text(json_object_object_get(event, "args"), "name"), "a\"b") == 0;
        /* Trace Event times are microseconds. */
        timed |= g_strcmp0(phase, "X") == 0 &&
                 json_object_get_double(json_object_object_get(event, "ts")) == 4 &&
                 json_object_get_double(json_object_object_get(event, "dur")) == 0.25;
    }
    g_assert_true(named);
    g_assert_true(timed);
    write_odd_names();
    parse_json(exported("convert trace"));
}

static void test_pictures(void)
{
    write_odd_names();
    shell("threadline-cli timeline trace --width 777 -o threads.png &&"
          "threadline-cli timeline trace --width 777 --view cpus -o cpus.png &&"
          "threadline-cli timeline trace -o picture.svg &&"
          "threadline-cli timeline trace -o picture.pdf");
    /* The signature, then the header chunk, which begins with the width. */
    g_assert_cmpstr(shell("od -An -N20 -tx1 -w20 threads.png | tr -d ' '"), ==,
                    "89504e470d0a1a0a0000000d4948445200000309\n");
    g_assert_cmpint(try_shell("cmp threads.png cpus.png").status, ==, 1);
    assert_contains(file_text("picture.svg"), "</svg>");
    g_assert_true(g_str_has_prefix(file_text("picture.pdf"), "%PDF-"));
}

static void test_same_in_every_locale(void)
{
    write_odd_names();
    assert_same_text("the C locale's", shell("LC_ALL=C threadline-cli threads trace --format json"),
                     exported("threads trace --format json"));
    g_assert_cmpstr(shell("LC_ALL=C threadline-cli events trace --format tsv "
                          "--filter 'next_comm contains \"é\"' | tail -n +2 | cut -f 1"),
                    ==, "20\n");
}

/* The window can name a column after a field of the trace. */
static void test_column_names_stay_text(void)
{
    static const TlColumn column = {.name = "=a\t\"><b>", .title = "t", .type = TL_COLUMN_TEXT};
    g_autoptr(TlTable) table = tl_table_new(&column, 1, FALSE);
    g_autofree char *tsv = tl_export_table_text(TL_EXPORT_TSV, table, NULL);
    g_assert_cmpstr(tsv, ==, "'=a\\t\"><b>\n");
    g_autofree char *html = tl_export_table_text(TL_EXPORT_HTML, table, NULL);
    assert_contains(html, "&quot;&gt;&lt;b&gt;\">t</th>");
}

/* Parts of random sizes, merged in several passes, come out as one stable sort would give them. */
static void test_sorting_in_parts(void)
{
    static const TlColumn columns[] = {{.name = "number", .type = TL_COLUMN_ID},
                                       {.name = "text", .type = TL_COLUMN_TEXT},
                                       {.name = "serial", .type = TL_COLUMN_ID}};
    static const char *const texts[] = {NULL, "", "a2", "a10", "b"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint round = 0; round < 8; round++) {
        guint column = round % 2, descending = round / 2 % 2;
        g_autoptr(TlTable) whole = tl_table_new(columns, G_N_ELEMENTS(columns), FALSE);
        g_autoptr(TlTable) part = tl_table_new(columns, G_N_ELEMENTS(columns), FALSE);
        g_autoptr(TlSorter) sorter = tl_sorter_new(part, column, (gboolean)descending, 2 + round);
        for (guint serial = 0; serial < 30000; serial++) {
            TlCell cells[] = {{.number = serial % 7 ? g_rand_int_range(random, 0, 50) : TL_UNKNOWN},
                              {.text = texts[g_rand_int(random) % G_N_ELEMENTS(texts)]},
                              {.number = serial}};
            tl_table_add_copy(whole, cells);
            tl_table_add_copy(part, cells);
            if (g_rand_int_range(random, 0, 2000) == 0)
                g_assert_true(tl_sorter_take(sorter, part, G_MAXUINT64, NULL));
        }
        g_assert_true(tl_sorter_take(sorter, part, G_MAXUINT64, NULL));
        while (!tl_sorter_is_at_end(sorter))
            g_assert_true(tl_sorter_fetch(sorter, part, NULL, NULL));
        g_autoptr(GArray) order = tl_table_sorted_rows(whole, column, (gboolean)descending);
        tl_table_keep(whole, (const guint32 *)(void *)order->data, order->len);
        assert_same_text(
            "the merged rows",
            free_after_case(tl_export_table_text(TL_EXPORT_JSON, part, NULL), g_free),
            free_after_case(tl_export_table_text(TL_EXPORT_JSON, whole, NULL), g_free));
    }
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/exports/csv", test_csv);
    add_case("/exports/tsv", test_tsv);
    add_case("/exports/json", test_json);
    add_case("/exports/html", test_html);
    add_case("/exports/html-report", test_html_report);
    add_case("/exports/html-report-is-short", test_html_report_is_short);
    add_case("/exports/html-report-has-findings", test_html_report_has_findings);
    add_case("/exports/pictures-name-their-trace", test_pictures_name_their_trace);
    add_case("/exports/table", test_table_cannot_drive_the_terminal);
    add_case("/exports/trace-event", test_trace_event_json);
    add_case("/exports/pictures", test_pictures);
    add_case("/exports/column-names", test_column_names_stay_text);
    add_case("/exports/locale", test_same_in_every_locale);
    add_case("/exports/sorting-in-parts", test_sorting_in_parts);
    return g_test_run();
}
