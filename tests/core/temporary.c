/* However a run ends, its temporary files go, and those of others stay. */
#include "support/script.h"
#include "support/table.h"
#include "support/workload.h"

#include <gio/gio.h>
#include <signal.h>

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP};

/* @signals is an option of env(1). The run's standard input stays open. */
static GSubprocess *start(const char *signals, const char *arguments)
{
    GSubprocess *run = g_subprocess_newv(
        (const char *const *)split(text("env %s threadline-cli %s", signals, arguments), " "),
        G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_SILENCE, NULL);
    g_assert_nonnull(run);
    return free_after_case(run, g_object_unref);
}

/* Until the run has a file open whose path fits @pattern, or has ended. */
static void wait_for_file(GSubprocess *run, const char *pattern)
{
    const char *descriptors = text("/proc/%s/fd", g_subprocess_get_identifier(run));
    for (;; g_usleep(500)) {
        g_autoptr(GDir) folder = g_dir_open(descriptors, 0, NULL);
        if (!folder)
            return;
        for (const char *name; (name = g_dir_read_name(folder));) {
            g_autofree char *link = g_build_filename(descriptors, name, NULL);
            g_autofree char *path = g_file_read_link(link, NULL);
            if (path && g_pattern_match_simple(pattern, path))
                return;
        }
    }
}

/* A run that waits for input, with its copy of it in a scratch folder. */
static GSubprocess *start_copying(const char *signals)
{
    GSubprocess *run = start(signals, "info -");
    wait_for_file(run, "*/input");
    return run;
}

/* Returns the signal that ended the run, or 0. */
static int stop(GSubprocess *run, int number)
{
    g_subprocess_send_signal(run, number);
    g_subprocess_wait(run, NULL, NULL);
    return g_subprocess_get_if_signaled(run) ? g_subprocess_get_term_sig(run) : 0;
}

static void assert_finishes(GSubprocess *run)
{
    g_subprocess_communicate_utf8(run, "# tracer: nop\n a-1 [0] 1.000001: tick: id=1\n", NULL, NULL,
                                  NULL, NULL);
    g_assert_true(g_subprocess_get_successful(run));
}

static void test_signal_removes_scratch(void)
{
    for (guint i = 0; i < G_N_ELEMENTS(ending_signals); i++) {
        GSubprocess *run = start_copying("--default-signal");
        g_assert_cmpstr(shell("ls -A tmp"), !=, "");
        g_assert_cmpint(stop(run, ending_signals[i]), ==, ending_signals[i]);
        g_assert_cmpstr(shell("ls -A tmp"), ==, "");
    }
}

static void test_ignored_signal_stays_ignored(void)
{
    GSubprocess *run = start_copying("--ignore-signal=HUP");
    g_subprocess_send_signal(run, SIGHUP);
    assert_finishes(run);
}

static void test_nothing_beside_the_output(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGKILL};
    workload_write("trace", (Workload){.cpus = 4, .threads = 16, .events = 300000});
    shell("mkdir out && threadline-cli info trace");
    for (guint i = 0; i < G_N_ELEMENTS(numbers); i++) {
        /* A run may finish before the signal comes. */
        gboolean kept = FALSE;
        for (guint attempt = 0; attempt < 10 && !kept; attempt++) {
            write_file("out/events.csv", "old\n", -1);
            GSubprocess *run = start("--default-signal", "events trace -o out/events.csv");
            wait_for_file(run, "*/out/*");
            stop(run, numbers[i]);
            g_assert_cmpstr(shell("ls -A out"), ==, "events.csv\n");
            kept = g_str_equal(shell("head -n 2 out/events.csv"), "old\n");
        }
        g_assert_true(kept);
    }
}

static void test_what_a_kill_left_is_swept(void)
{
    write_trace("0 0 tick\n");
    shell("mkdir tmp/threadline-notes tmp/threadline-scratch-theirs elsewhere &&"
          "touch tmp/threadline-scratch-theirs/file elsewhere/threadline.lock &&"
          "ln -s ../elsewhere tmp/threadline-scratch-linked");
    const char *list = "find tmp elsewhere | sort", *foreign = shell("%s", list);
    GSubprocess *running = start_copying("--default-signal");
    const char *in_use = shell("%s", list);
    stop(start_copying("--default-signal"), SIGKILL);
    g_assert_cmpstr(shell("%s", list), !=, in_use);

    shell("threadline-cli info trace");
    g_assert_cmpstr(shell("%s", list), ==, in_use);
    assert_finishes(running);
    g_assert_cmpstr(shell("%s", list), ==, foreign);
}

/* Where a file system has no nameless files, a kill leaves the draft of an output. */
static void test_abandoned_draft_is_swept(void)
{
    write_trace("0 0 tick\n");
    shell("mkdir out && touch out/.threadline-draft-killed out/.threadline-notes &&"
          "flock out/.threadline-draft-in_use threadline-cli info trace -o out/info.csv");
    g_assert_cmpstr(shell("LC_ALL=C ls -A out"), ==,
                    ".threadline-draft-in_use\n.threadline-notes\ninfo.csv\n");
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/temporary/signal", test_signal_removes_scratch);
    add_case("/temporary/ignored-signal", test_ignored_signal_stays_ignored);
    add_case("/temporary/output", test_nothing_beside_the_output);
    add_case("/temporary/sweep", test_what_a_kill_left_is_swept);
    add_case("/temporary/draft", test_abandoned_draft_is_swept);
    return g_test_run();
}
