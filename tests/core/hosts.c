/* Several hosts: their clocks, the packets between them, and --host. */
#include "notes/placement.h"
#include "query/options.h"
#include "report/list.h"
#include "support/script.h"
#include "support/table.h"

#define TWO "corpus/recorded/two-hosts/client corpus/recorded/two-hosts/server"
#define MS G_GINT64_CONSTANT(1000000)

static void assert_near(gint64 value, gint64 expected, gint64 tolerance)
{
    if (ABS(value - expected) > tolerance)
        fail("%" G_GINT64_FORMAT " is not within %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT, value,
             tolerance, expected);
}

/* The figures are those of the corpus's README. */
static void test_recorded(void)
{
    const Table *apart = report("hosts " TWO), *together = report("hosts --sync " TWO);
    assert_near(number(apart, 1, "ahead_ns"), 90031702690, 1060670);
    g_assert_cmpint(number(apart, 1, "error_ns"), <=, 1060670);
    g_assert_cmpint(number(apart, 1, "impossible_packets"), >=, 40);
    assert_table(together, "host,impossible_packets,synchronized\nclient,0,yes\nserver,0,yes\n");
    g_assert_cmpint(number(together, 1, "ahead_ns"), ==, number(apart, 1, "ahead_ns"));
    assert_contains(try_shell("threadline-cli threads " TWO).err, "arrive before they left");
    assert_lacks(try_shell("threadline-cli threads --sync " TWO).err, "packets");
    g_assert_cmpint(where(report("health " TWO), "kind", "impossible-packets")->rows->len, ==, 1);
    assert_near(number(report("hosts corpus/recorded/two-hosts/server "
                              "corpus/recorded/two-hosts/client"),
                       1, "ahead_ns"),
                -90031702690, 2 * MS);
}

static const Table *explain_slowest_read(const char *options)
{
    const Table *calls =
        where(report("latency " TWO " %s --kind syscall --host client --tid 154", options), "cause",
              "read");
    assert_near(number(calls, 0, "latency_ns"), 505449210, 0);
    gint64 begin = number(calls, 0, "begin_ns");
    return report("wait-summary " TWO " %s --host client --tid %s --from %" G_GINT64_FORMAT
                  " --to %" G_GINT64_FORMAT,
                  options, cell(calls, 0, "tid"), begin, begin + 505449210);
}

static void test_wait_chain(void)
{
    const Table *causes = explain_slowest_read("--sync");
    g_assert_cmpstr(cell(causes, 0, "host"), ==, "server");
    g_assert_cmpstr(cell(causes, 0, "reason"), ==, "timer");
    assert_near(number(causes, 0, "duration_ns"), 500 * MS, 3 * MS);
    g_assert_cmpint(sum(causes, "duration_ns"), ==, 505449210);
    g_assert_cmpint(where(causes, "reason", "network")->rows->len, >=, 1);
    /* On clocks that disagree, the chain must not guess. */
    g_assert_cmpint(where(explain_slowest_read(""), "host", "server")->rows->len, ==, 0);
}

static void test_scp(void)
{
    const char *both = "corpus/public/tracecompass/scp_src corpus/public/tracecompass/scp_dest";
    g_assert_cmpint(number(report("hosts %s", both), 1, "impossible_packets"), >, 0);
    const Table *hosts = report("hosts --sync %s", both);
    g_assert_cmpint(number(hosts, 1, "matched_packets"), >, 30);
    g_assert_cmpint(sum(hosts, "impossible_packets"), ==, 0);
}

/* A written host, whose clock reads ahead + time × (1 + ppm / 10⁶). */
typedef struct {
    const char *name;
    gint64 ahead, ppm;
    GString *script;
} Host;

static Host host_new(const char *name, gint64 ahead, gint64 ppm)
{
    return (Host){.name = name, .ahead = ahead, .ppm = ppm, .script = g_string_new(NULL)};
}

static void see(Host *host, gint64 time, const char *way, guint number)
{
    g_string_append_printf(host->script,
                           "%" G_GINT64_FORMAT " 0 inet_sock_local_%s seq=%u ack_seq=7 flags=24\n",
                           host->ahead + time + time * host->ppm / 1000000, way, number);
}

/* A request and its answer every 100 ms for ten seconds, each 100 to 120 µs under way. With
 * @loses, every tenth request is lost and sent again. */
static void converse(Host *a, Host *b, gint64 start, guint first, gboolean loses)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(first);
    for (guint i = 0; i < 100; i++) {
        gint64 time = start + 100 * MS * i;
        if (loses && i % 10 == 0)
            see(a, time - 40 * MS, "out", first + 2 * i);
        see(a, time, "out", first + 2 * i);
        see(b, time += g_rand_int_range(random, 100000, 120000), "in", first + 2 * i);
        see(b, time += MS, "out", first + 2 * i + 1);
        see(a, time + g_rand_int_range(random, 100000, 120000), "in", first + 2 * i + 1);
    }
}

static void write_host(Host *host)
{
    write_trace_of(host->name, (Machine){.host = host->name}, host->script->str);
    g_string_free(host->script, TRUE);
}

static double drift_of(const Table *hosts, guint row)
{
    return g_ascii_strtod(cell(hosts, row, "drift_ppm"), NULL);
}

static void write_drifting_pair(gboolean loses)
{
    Host a = host_new("a", 0, 0), b = host_new("b", 3000 * MS, 80);
    converse(&a, &b, 50 * MS, 1000, loses);
    write_host(&a);
    write_host(&b);
}

static void test_drift(void)
{
    write_drifting_pair(FALSE);
    const Table *hosts = report("hosts a b");
    g_assert_cmpfloat_with_epsilon(drift_of(hosts, 1), 80, 1);
    /* In the middle, after five seconds, b has gained 400 µs more. */
    assert_near(number(hosts, 1, "ahead_ns"), 3000 * MS + 400000, 5000);
    assert_near(number(hosts, 1, "error_ns"), 100000, 5000);
    assert_table(hosts, "host,matched_packets,impossible_packets\na,200,100\nb,200,100\n");
    assert_report("hosts a b --sync", "host,impossible_packets\na,0\nb,0\n");
    /* No single offset will do: the drift is 800 µs in all. */
    g_assert_cmpint(number(report("hosts a b --offset b=-3000400us"), 1, "impossible_packets"), >,
                    0);
    const Table *events = report("events a b --sync --filter 'seq == 1198'");
    assert_near(number(events, 1, "time_ns") - number(events, 0, "time_ns"), 110000, 15000);
}

static void test_retransmissions(void)
{
    write_drifting_pair(TRUE);
    const Table *hosts = report("hosts a b --sync");
    assert_table(hosts, "host,matched_packets,impossible_packets\na,190,0\nb,190,0\n");
    g_assert_cmpfloat_with_epsilon(drift_of(hosts, 1), 80, 1);
}

static void test_chain_of_hosts(void)
{
    Host a = host_new("a", 2000 * MS, 0), b = host_new("b", 9000 * MS, -50),
         c = host_new("c", 0, 30);
    converse(&a, &b, 0, 1000, FALSE);
    converse(&b, &c, 10000 * MS, 5000, FALSE);
    write_host(&a);
    write_host(&b);
    write_host(&c);
    const Table *hosts = report("hosts a c b --sync");
    assert_table(hosts, "host,via,impossible_packets\na,,0\nc,b,0\nb,a,0\n");
    g_assert_cmpfloat_with_epsilon(drift_of(hosts, 1), 30, 2);
    /* Its conversation's middle is at 14.95 s. */
    assert_near(number(hosts, 1, "ahead_ns"), -2000 * MS + 448500, 20000);
    assert_near(number(hosts, 1, "error_ns"), 200000, 10000);
}

static void test_nothing_in_common(void)
{
    Host a = host_new("a", 0, 0), b = host_new("b", 0, 0);
    see(&a, MS, "out", 1);
    see(&b, 2 * MS, "in", 2);
    write_host(&a);
    write_host(&b);
    assert_contains(try_shell("threadline-cli events a b --sync").err,
                    "“b” is not synchronized: it has no packets in common with “a”");
    assert_report("events a b --sync", "time_ns,host\n0,a\n1000000,b\n");
    assert_report("hosts a b", "host,ahead_ns,matched_packets\na,0,0\nb,,0\n");
}

static TlTrace *load_pair(gboolean synchronize)
{
    return free_after_case(tl_load((const char *[]){"a", "b", NULL},
                                   &(TlLoadOptions){.synchronize = synchronize}, NULL, NULL),
                           (GDestroyNotify)tl_trace_unref);
}

static void test_marks_stay_on_their_events(void)
{
    write_drifting_pair(FALSE);
    const TlTrace *traces[] = {load_pair(FALSE), load_pair(TRUE)};
    const Table *events[] = {report("events a b --host b"), report("events a b --host b --sync")};
    for (guint row = 0; row < events[0]->rows->len; row++)
        for (guint from = 0; from < 2; from++) {
            gint64 time = number(events[from], row, "time_ns");
            TlMark mark = {.when = {time, time}, .id = "m", .note = ""}, placed;
            tl_mark_attach(&mark, traces[from], 1);
            g_autoptr(TlNotesFile) file = tl_notes_file_new();
            tl_notes_file_put_mark(file, traces[from], &mark);
            g_assert_true(
                tl_stored_mark_place(TL_AT(file->notes->marks, TlMark, 0), traces[!from], &placed));
            g_assert_cmpint(placed.when.begin, ==, number(events[!from], row, "time_ns"));
        }
}

static void test_one_host(void)
{
    static const char *const about_no_host[] = {"event-types", "histogram", "span-histogram",
                                                "rules", NULL};
    for (const TlReport *const *each = tl_reports; *each; each++) {
        const char *name = (*each)->name;
        if (g_strv_contains(about_no_host, name))
            continue;
        g_autoptr(TlTable) empty = tl_report_new_table(*each);
        if (tl_table_find_column(empty, "host") < 0)
            fail("%s does not name the host", name);
        if ((*each)->needs_thread || g_str_equal(name, "overlaps"))
            continue;
        const Table *only = report("%s " TWO " --host server", name);
        if (where(only, "host", "client")->rows->len ||
            (!where(only, "host", "server")->rows->len &&
             where(report("%s " TWO, name), "host", "server")->rows->len))
            fail("%s does not heed --host", name);
    }
    g_assert_cmpint(sum(report("event-types " TWO " --host server"), "count"), ==, 11455);
    assert_refused("threads " TWO " --host web", 2, "no host “web”, only “client”, “server”");
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/hosts/recorded", test_recorded);
    add_case("/hosts/wait-chain", test_wait_chain);
    add_corpus_case("/hosts/scp", test_scp);
    add_case("/hosts/drift", test_drift);
    add_case("/hosts/retransmissions", test_retransmissions);
    add_case("/hosts/chain", test_chain_of_hosts);
    add_case("/hosts/nothing-in-common", test_nothing_in_common);
    add_case("/hosts/marks", test_marks_stay_on_their_events);
    add_case("/hosts/one-host", test_one_host);
    return g_test_run();
}
