/* Live sessions, with a real lttng-relayd on 127.0.0.1. */
#include "load/load.h"
#include "support/lttng.h"
#include "support/table.h"

#include <signal.h>

#define WRAPPER "LD_PRELOAD=liblttng-ust-pthread-wrapper.so.1"

/* A load on a thread of its own, as in the window. */
typedef struct {
    const char *address;
    GThread *thread;
    gint events; /* atomic: in the last snapshot */
} Viewer;

static void note_snapshot(const TlTrace *snapshot, gpointer viewer)
{
    g_atomic_int_set(&((Viewer *)viewer)->events, (gint)snapshot->n_events);
}

static gpointer view(gpointer data)
{
    Viewer *viewer = data;
    return tl_load((const char *[]){viewer->address, NULL},
                   &(TlLoadOptions){.on_snapshot = note_snapshot, .data = viewer}, NULL, NULL);
}

static void wait_for_events(Viewer *viewer, gint count)
{
    for (guint naps = 0; g_atomic_int_get(&viewer->events) < count; naps++) {
        if (naps == 6000)
            g_error("%d of %d events came", g_atomic_int_get(&viewer->events), count);
        g_usleep(10000);
    }
}

/* It makes its scratch folder once it has attached. */
static GPid follow(const char *arguments)
{
    GPid pid = start_in_background(text("env TMPDIR=\"$(mktemp -d -p \"$PWD\" scratch-XXXX)\" "
                                        "threadline-cli %s --format csv >out 2>err",
                                        arguments));
    wait_for_shell("find scratch-* -name threadline.lock | grep .");
    return pid;
}

/* The metadata is there from the first packet on. */
static void wait_for_a_packet(void)
{
    wait_for_shell("find scratch-* -name metadata | grep .");
}

static void test_equals_the_finished_trace(const void *buffers)
{
    const Lttng *lttng = lttng_start(TRUE);
    const char *address = lttng_go_live(lttng, buffers, "ticker:*");
    GPid viewer = follow(text("events %s", address));
    const char *ticker = "TICKER_STAYS=1 ./ticker 300 1000 >>said";
    start_in_background(text("%s %s", lttng->as_user, ticker));
    wait_for_a_packet();
    /* New event types, and with a buffer for each process also new streams. */
    lttng_run(lttng, "enable-event -u -c user 'lttng_ust_pthread:*'");
    start_in_background(text("%s " WRAPPER " %s", lttng->as_user, ticker));
    start_in_background(text("%s %s", lttng->as_user, ticker));
    wait_for_shell("test $(wc -l <said) = 3");
    lttng_run(lttng, "stop\ndestroy");
    g_assert_cmpint(wait_for_background(viewer), ==, 0);
    if (*(const char *)buffers)
        assert_contains(file_text("err"), "may not pass on a process's last events");
    else
        assert_same_text("warnings", file_text("err"), "");
    assert_same_text("events", file_text("out"),
                     shell("threadline-cli events relayed --format csv"));
    const Table *events = table_parse(file_text("out"));
    g_assert_cmpuint(where(events, "event", "ticker:work_end")->rows->len, ==, 900);
    g_assert_cmpuint(events->rows->len, ==,
                     g_ascii_strtoull(shell("babeltrace2 relayed | wc -l"), NULL, 10));
}

static void test_idle_cpus_and_clear(void)
{
    const Lttng *lttng = lttng_start(TRUE);
    Viewer viewer = {.address = lttng_go_live(lttng, "", "ticker:*")};
    viewer.thread = g_thread_new("viewer", view, &viewer);
    const char *on_one_cpu = "taskset -c $(cut -d ' ' -f 39 /proc/self/stat)";
    shell("%s %s ./ticker 50", on_one_cpu, lttng->as_user);
    wait_for_events(&viewer, 100);
    lttng_run(lttng, "clear");
    shell("%s ./ticker 70", lttng->as_user);
    wait_for_events(&viewer, 240);
    assert_refused(text("info %s", viewer.address), 1, "another viewer");
    lttng_run(lttng, "destroy");
    g_autoptr(TlTrace) trace = g_thread_join(viewer.thread);
    g_assert_cmpuint(trace->n_events, ==, 240);
    TL_FOREACH (TlFinding, finding, trace->findings)
        g_assert_cmpint(finding->kind, ==, TL_FINDING_LOST_PACKETS); /* those that were cleared */

    /* So its marks are found again when the relay's files are opened. */
    g_autoptr(TlTrace) stored =
        tl_load((const char *[]){"relayed", NULL}, &(TlLoadOptions){0}, NULL, NULL);
    g_assert_cmpstr(tl_catalog_recording(trace->catalog, 0)->identity, ==,
                    tl_catalog_recording(stored->catalog, 0)->identity);
}

static void test_relay_dies(void)
{
    const Lttng *lttng = lttng_start(TRUE);
    Viewer viewer = {.address = lttng_go_live(lttng, "", "ticker:*")};
    viewer.thread = g_thread_new("viewer", view, &viewer);
    shell("%s ./ticker 500", lttng->as_user);
    wait_for_events(&viewer, 1000);
    kill(lttng->relay, SIGKILL);
    g_autoptr(TlTrace) trace = g_thread_join(viewer.thread);
    g_assert_true(trace->complete);
    g_assert_cmpuint(trace->n_events, ==, 1000);
    assert_contains(TL_AT(trace->findings, TlFinding, 0)->message, "has what came until then");
    assert_refused(text("info %s", viewer.address), 1, viewer.address);
}

static void test_interrupt(void)
{
    const Lttng *lttng = lttng_start(TRUE);
    const char *address = lttng_go_live(lttng, "", "ticker:*");
    shell("%s ./ticker 40", lttng->as_user);
    lttng_run(lttng, "stop");
    GPid viewer = follow(text("spans %s", address));
    wait_for_a_packet();
    /* Even a relay that does not answer cannot hold up Ctrl+C. */
    kill(lttng->relay, SIGSTOP);
    kill(viewer, SIGINT);
    g_assert_cmpint(wait_for_background(viewer), ==, 0);
    assert_table(table_parse(file_text("out")), "name,count\nticker:work,40\n");
    g_assert_cmpstr(shell("find scratch-* -mindepth 1"), ==, "");
    kill(lttng->relay, SIGCONT);
    assert_refused(text("info net://127.0.0.1:%u/host/a/b", lttng->live_port), 1, address);
}

static void test_duration(void)
{
    const Lttng *lttng = lttng_start(TRUE);
    const char *address = lttng_go_live(lttng, "", "ticker:*");
    shell("%s ./ticker 40", lttng->as_user);
    lttng_run(lttng, "stop");
    assert_report(text("info %s --duration 500ms", address), "events,reader\n80,live\n");
}

static void test_limit(void)
{
    const Lttng *lttng = lttng_start(TRUE);
    const char *address = lttng_go_live(lttng, "", "ticker:*");
    start_in_background(text("%s ./ticker 100000000 20", lttng->as_user));
    Outcome outcome = try_shell("THREADLINE_LIVE_LIMIT_MB=1 threadline-cli info %s", address);
    g_assert_cmpint(outcome.status, ==, 0);
    assert_contains(outcome.err, "stopped at the limit of 1 MB");
}

static gpointer answer_with_noise(gpointer listener)
{
    g_autoptr(GSocketConnection) connection = g_socket_listener_accept(listener, NULL, NULL, NULL);
    GOutputStream *output = g_io_stream_get_output_stream(G_IO_STREAM(connection));
    g_output_stream_printf(output, NULL, NULL, NULL, "HTTP/1.1 400 Bad Request\r\n\r\n");
    g_input_stream_skip(g_io_stream_get_input_stream(G_IO_STREAM(connection)), 4096, NULL, NULL);
    return NULL;
}

static void test_bad_addresses(void)
{
    assert_refused("info net://127.0.0.1/live", 2, "is not net://RELAY[:PORT]/host/HOST/SESSION");
    assert_refused("info net://127.0.0.1/host/a/b cases", 2, "opens only by itself");
    g_autoptr(GSocketListener) listener = g_socket_listener_new();
    g_autoptr(GSocketAddress) any = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    g_autoptr(GSocketAddress) bound = NULL;
    g_socket_listener_add_address(listener, any, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL,
                                  &bound, NULL);
    GThread *server = g_thread_new("server", answer_with_noise, listener);
    assert_refused(text("info net://127.0.0.1:%u/host/a/b",
                        g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound))),
                   1, "not that of an LTTng relay");
    g_thread_join(server);
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_data_case("/live/buffers-by-user", test_equals_the_finished_trace, "");
    add_data_case("/live/buffers-by-process", test_equals_the_finished_trace, "--buffers-pid");
    add_case("/live/idle-cpus-and-clear", test_idle_cpus_and_clear);
    add_case("/live/relay-dies", test_relay_dies);
    add_case("/live/interrupt", test_interrupt);
    add_case("/live/duration", test_duration);
    add_case("/live/limit", test_limit);
    add_case("/live/bad-addresses", test_bad_addresses);
    return g_test_run();
}
