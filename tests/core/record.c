/* The record command: for real with LTTng's user-space tracer, and never with this kernel's. */
#include "support/lttng.h"
#include "support/table.h"

#include <signal.h>

static const char *record_command(const Lttng *lttng, const char *arguments)
{
    return text("%s ./threadline-cli record --no-kernel %s", lttng->as_user, arguments);
}

static const char *list_sessions(const Lttng *lttng)
{
    return text("%s lttng --no-sessiond --group none list", lttng->as_user);
}

static void test_program(void)
{
    const Lttng *lttng = lttng_start(FALSE);
    lttng_run(lttng, "create mine --no-output");
    const char *sessions = shell("%s; cat home/.lttngrc", list_sessions(lttng));
    const char *said = shell(
        "%s", record_command(lttng,
                             "-o 'a b' --for spans,locks,calls -- ./ticker 25 0 '$HOME; *' --for"));
    g_assert_cmpstr(said, ==, "$HOME; *\n--for\n");
    assert_same_text("sessions", shell("%s; cat home/.lttngrc", list_sessions(lttng)), sessions);

    /* As a colleague gets it: elsewhere, and without the program. */
    shell("mv 'a b' sent && rm ticker");
    assert_report("spans sent", "name,count\nticker:work,25\n");
    g_assert_cmpint(sum(where(report("functions sent"), "function", "work"), "calls"), ==, 25);
    g_assert_cmpuint(where(report("locks sent"), "symbol", "round_lock")->rows->len, ==, 1);
    g_assert_cmpint(sum(where(report("rules sent"), "rule", "lttng_ust_cyg_profile:*"), "events"),
                    >, 50);
    assert_contains(file_text("sent/commands.txt"), "./ticker 25 0 '$HOME; *' --for\n");
}

static void test_way_out(const void *data)
{
    int number = GPOINTER_TO_INT(data);
    const Lttng *lttng = lttng_start(FALSE);
    GPid recorder = start_in_background(
        text("%s >said 2>&1", record_command(lttng, "-o out -- ./ticker 30000 1000 on")));
    wait_for_shell("grep on said");
    assert_contains(shell("%s", list_sessions(lttng)), "threadline-");
    kill(-recorder, number);
    g_assert_cmpint(wait_for_background(recorder), ==, number == SIGKILL ? 128 + SIGKILL : 0);
    wait_for_shell(text("%s | grep -i 'no available'", list_sessions(lttng)));
    g_assert_cmpint(sum(report("info out"), "events"), >, 0);
}

static void test_running_process(void)
{
    const Lttng *lttng = lttng_start(FALSE);
    GPid ticker = start_in_background(text("%s ./ticker 100000 1000 on >said", lttng->as_user));
    wait_for_shell("grep on said");
    shell("%s", record_command(lttng, text("-o out --pid %d --duration 500ms", ticker)));
    g_assert_cmpint(sum(report("spans out --pid %d", ticker), "count"), >, 0);
    g_assert_cmpint(kill(ticker, 0), ==, 0);
}

static void test_lost_events(void)
{
    const Lttng *lttng = lttng_start(FALSE);
    /* The program halts the consumer daemon while it fills the buffer. */
    write_file("flood",
               text("consumer=$(pgrep -P %d); kill -STOP $consumer\n"
                    "./ticker 200000; kill -CONT $consumer; exit 3",
                    lttng->daemon),
               -1);
    Outcome outcome = try_shell("%s", record_command(lttng, "-o out --buffer 1 -- sh flood"));
    g_assert_cmpint(outcome.status, ==, 0);
    assert_contains(outcome.err, "such as --buffer 4");
    assert_contains(outcome.err, "sh: Child process exited with code 3");
}

static void test_refusals(void)
{
    shell("mkdir full nothing && touch full/file");
    assert_refused("record -- true", 2, "needs -o");
    assert_refused("record -o out --for speed", 2, "“speed” is none of threads, locks");
    assert_refused("record -o out --with perf --for spans --dry-run", 2, "perf cannot record");
    assert_refused("record -o out --no-kernel --for threads", 2, "without the kernel");
    assert_refused("record -o out --no-kernel -- ./missing", 1, "./missing: no such program");
    assert_refused("record -o full --no-kernel -- true", 1, "full is not empty");
    for (char **tracer = split("lttng:lttng-tools perf:linux-perf ftrace:trace-cmd", " "); *tracer;
         tracer++) {
        char **names = split(*tracer, ":");
        assert_contains(
            try_shell("cli=$(command -v threadline-cli); PATH=nothing $cli record -o out "
                      "--with %s -- /bin/true",
                      names[0])
                .err,
            text("sudo apt install %s", names[1]));
    }
    g_assert_false(g_file_test("out", G_FILE_TEST_EXISTS));
}

/* A stand-in for pkexec notes its arguments and refuses, and one for trace-cmd is never run. */
static void test_only_the_tracer_asks_for_root(void)
{
    const Lttng *lttng = lttng_start(FALSE);
    shell("mkdir bin && printf '#!/bin/sh\\necho \"$@\" >asked; exit 126\\n' >bin/pkexec && "
          "cp /bin/false bin/trace-cmd && chmod -R 755 bin");
    const char *command = "./threadline-cli record -o out --with ftrace -- /bin/touch ran";
    Outcome outcome = try_shell("%s PATH=$PWD/bin %s", lttng->as_user, command);
    g_assert_cmpint(outcome.status, ==, 1);
    assert_contains(outcome.err, "not allowed to run as root. Run this with sudo");
    assert_contains(file_text("asked"), "threadline-cli keep-tracer");
    assert_lacks(file_text("asked"), "touch");
    g_assert_false(g_file_test("ran", G_FILE_TEST_EXISTS));
}

static void test_dry_run_works(void)
{
    const Lttng *lttng = lttng_start(FALSE);
    shell("%s >script", record_command(lttng, "--dry-run -o \"it's\" --for spans -- ./ticker 7"));
    g_assert_false(g_file_test("it's", G_FILE_TEST_EXISTS));
    shell("%s sh -e script", lttng->as_user);
    assert_report("spans \"it's\"", "name,count\nticker:work,7\n");
}

static void test_manual_has_the_recipes(void)
{
    if (try_shell("uname -m | grep 86").status != 0) {
        g_test_skip("the manual has the commands for x86");
        return;
    }
    /* A long command goes on after a backslash. */
    const char *manual = shell(
        "sed -z 's/ \\\\\\n */ /g; s/\\n    /\\n/g' \"$THREADLINE_SOURCE/docs/recording.md\"");
    for (char **tracer = split("lttng --for threads,locks:perf:ftrace", ":"); *tracer; tracer++)
        assert_contains(
            manual,
            shell("threadline-cli record --dry-run -o /tmp/mine --with %s -- ./program", *tracer));
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/record/program", test_program);
    add_data_case("/record/interrupted", test_way_out, GINT_TO_POINTER(SIGINT));
    add_data_case("/record/terminated", test_way_out, GINT_TO_POINTER(SIGTERM));
    add_data_case("/record/killed", test_way_out, GINT_TO_POINTER(SIGKILL));
    add_case("/record/running-process", test_running_process);
    add_case("/record/lost-events", test_lost_events);
    add_case("/record/refusals", test_refusals);
    add_case("/record/privilege", test_only_the_tracer_asks_for_root);
    add_case("/record/dry-run", test_dry_run_works);
    add_case("/record/manual", test_manual_has_the_recipes);
    return g_test_run();
}
