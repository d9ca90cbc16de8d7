/* Whatever happens to the cache, the result is that of a fresh load, or a clear message. */
#include "load/load.h"
#include "support/script.h"
#include "support/table.h"
#include "support/workload.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Reads the store's tracks, summaries and events. */
#define QUERIES(options)                                                                           \
    "for report in threads syscalls slices events; do "                                            \
    "threadline-cli $report trace --from 1ms --format csv " options " || exit; done"

static void write_workload(const char *folder, guint64 events)
{
    workload_write(folder, (Workload){.cpus = 4, .threads = 16, .events = events});
}

static const char *write_and_query(guint64 events)
{
    write_workload("trace", events);
    return shell(QUERIES("--no-cache"));
}

static char **stores(void)
{
    return split(shell("mkdir -p cache && find cache -type f -size +0"), "\n");
}

static const char *store_identities(void)
{
    return shell("find cache -type f -printf '%%i %%p\\n' | sort");
}

static void test_second_load_uses_the_store(void)
{
    const char *expected = write_and_query(20000);
    g_assert_null(stores()[0]);
    assert_same_text("the first load", shell(QUERIES("")), expected);
    g_assert_cmpuint(g_strv_length(stores()), ==, 1);
    /* The link keeps a rebuilt store from getting the same inode number. */
    shell("ln %s pinned", stores()[0]);
    const char *first = store_identities();
    assert_same_text("the second load", shell(QUERIES("")), expected);
    g_assert_cmpstr(store_identities(), ==, first);
}

static void test_changed_trace(void)
{
    write_trace("0 0 tick\n10 0 tick\n");
    assert_report("info trace", "duration_ns\n10\n");
    /* The same names, sizes, inodes and modification times. */
    write_trace_of("other", (Machine){0}, "0 0 tick\n20 0 tick\n");
    shell("for f in metadata kernel_0; do "
          "touch -r trace/$f other/$f && cp -p other/$f trace/$f; done");
    assert_report("info trace", "duration_ns\n20\n");
    write_trace("0 0 tick\n20 0 tick\n30 1 tick\n");
    assert_report("info trace", "events\n3\n");
    shell("rm trace/kernel_1");
    assert_report("info trace", "events\n2\n");
}

static void test_options_are_part_of_the_key(void)
{
    write_trace("0 0 tick\n10 0 tick\n");
    assert_report("info trace", "reader\ndirect\n");
    assert_report("info trace --reader babeltrace", "reader\nbabeltrace\n");
    assert_report("info trace", "reader\ndirect\n");
}

/* Damage met in the middle of a report may fail that run, but then the next one must be right. */
static void assert_recovers(const char *expected)
{
    for (guint attempt = 0; attempt < 2; attempt++) {
        Outcome outcome = try_shell(QUERIES(""));
        if (outcome.status == 1 && attempt == 0 && strstr(outcome.err, "damaged"))
            continue;
        g_assert_cmpint(outcome.status, ==, 0);
        assert_same_text("the result from a damaged store", outcome.out, expected);
        return;
    }
}

static void test_damaged_store(void)
{
    const char *expected = write_and_query(20000);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint round = 0; round < 12 && !g_test_failed(); round++) {
        shell("rm -rf cache && threadline-cli info trace");
        int fd = open(stores()[0], O_WRONLY | O_CLOEXEC);
        gint32 size = (gint32)lseek(fd, 0, SEEK_END);
        /* The store's own description is at one of its ends. */
        gint32 distance = g_rand_int_range(random, 0, size - 8) >> round % 3 * 6;
        off_t at = round % 2 ? distance : size - 8 - distance;
        if (round % 4 == 3)
            g_assert_cmpint(ftruncate(fd, at), ==, 0);
        else
            g_assert_cmpint(pwrite(fd, "damaged!", 8, at), ==, 8);
        close(fd);
        assert_recovers(expected);
    }
}

/* As a failing disk would leave it: the time is the same, and the index still makes sense. */
static void test_silently_altered_store(void)
{
    const char *expected = write_and_query(20000);
    shell("threadline-cli info trace");
    shell("s=%s && cp -p $s sound && LC_ALL=C sed 's/worker-3/wrecker3/g' sound >$s && "
          "touch -r sound $s && ! cmp -s sound $s",
          stores()[0]);
    assert_same_text("the result from an altered store", shell(QUERIES("")), expected);
}

static void die(const TlTrace *snapshot, gpointer data)
{
    if (!snapshot->complete)
        raise(SIGKILL);
}

static void test_killed_in_mid_load(void)
{
    const char *expected = write_and_query(40000);
    pid_t child = fork();
    if (child == 0) {
        tl_load((const char *[]){"trace", NULL}, &(TlLoadOptions){.on_snapshot = die}, NULL, NULL);
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    g_assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    g_assert_cmpstr(shell("mkdir -p cache && find cache tmp -type f"), ==, "");
    assert_same_text("the load after a kill", shell(QUERIES("")), expected);
}

static void test_several_at_once(void)
{
    write_workload("trace", 300000);
    const char *expected = shell("threadline-cli threads trace --format csv --no-cache");
    shell("for i in 1 2 3 4; do threadline-cli threads trace -o $i.csv & done; wait;"
          "threadline-cli threads trace -o 5.csv");
    for (guint i = 1; i <= 5; i++)
        assert_same_text("a concurrent load", file_text(text("%u.csv", i)), expected);
    g_assert_cmpuint(g_strv_length(stores()), ==, 1);
}

static void test_read_only_folder(void)
{
    write_trace("0 0 tick\n10 0 tick\n");
    shell("mkdir cache && chmod a-w cache");
    Outcome outcome = try_shell("%s threadline-cli info trace --format csv", unprivileged());
    g_assert_cmpint(outcome.status, ==, 0);
    assert_table(table_parse(outcome.out), "events\n2\n");
    assert_contains(outcome.err, "cache");
    g_assert_null(stores()[0]);
}

static void test_full_disk(void)
{
    const char *expected = write_and_query(40000);
    Outcome outcome = try_shell("ulimit -f 256; " QUERIES(""));
    if (outcome.status == 0) {
        assert_same_text("the result on a full disk", outcome.out, expected);
    } else {
        g_assert_cmpint(outcome.status, ==, 1);
        assert_contains(outcome.err, g_strerror(EFBIG));
    }
    g_assert_null(stores()[0]);
    assert_same_text("the load after a full disk", shell(QUERIES("")), expected);
}

/* A store of over 8 MB is given room ahead of its writes. */
static void test_no_room_left_over(void)
{
    write_workload("trace", 600000);
    shell("threadline-cli info trace");
    struct stat status;
    g_assert_no_errno(stat(stores()[0], &status));
    g_assert_cmpint(status.st_size, >, 9 << 20);
    g_assert_cmpint(status.st_blocks * 512, <, status.st_size + (1 << 20));
}

static void test_size_limit(void)
{
    for (guint i = 0; i < 8; i++) {
        write_workload(text("trace%u", i), 20000);
        shell("THREADLINE_CACHE_LIMIT_MB=2 threadline-cli info trace%u", i);
    }
    g_assert_cmpint(g_ascii_strtoll(shell("find cache -type f | xargs cat | wc -c"), NULL, 10), <=,
                    2 << 20);
    g_assert_cmpuint(g_strv_length(stores()), <, 8);
    const char *kept = store_identities();
    shell("threadline-cli info trace7");
    g_assert_cmpstr(store_identities(), ==, kept);
}

static void test_clear(void)
{
    write_trace("0 0 tick\n10 0 tick\n");
    shell("threadline-cli clear-cache && threadline-cli info trace && echo x >cache/foreign");
    g_assert_cmpuint(g_strv_length(stores()), ==, 2);
    shell("threadline-cli clear-cache");
    g_assert_cmpstr(shell("find cache -type f"), ==, "cache/foreign\n");
}

static void test_store_over_the_limit(void)
{
    write_workload("small", 100);
    write_workload("trace", 100000);
    shell("threadline-cli info small");
    const char *kept = store_identities();
    Outcome outcome =
        try_shell("THREADLINE_CACHE_LIMIT_MB=1 threadline-cli threads trace --format csv");
    g_assert_cmpint(outcome.status, ==, 0);
    assert_same_text("the result", outcome.out,
                     shell("threadline-cli threads trace --format csv --no-cache"));
    assert_contains(outcome.err, "over the limit of 1 MB (THREADLINE_CACHE_LIMIT_MB)");
    g_assert_cmpstr(store_identities(), ==, kept);
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/cache/reuse", test_second_load_uses_the_store);
    add_case("/cache/changed-trace", test_changed_trace);
    add_case("/cache/options", test_options_are_part_of_the_key);
    add_case("/cache/damaged", test_damaged_store);
    add_case("/cache/silently-altered", test_silently_altered_store);
    add_case("/cache/killed", test_killed_in_mid_load);
    add_case("/cache/several-at-once", test_several_at_once);
    add_case("/cache/read-only", test_read_only_folder);
    add_case("/cache/full-disk", test_full_disk);
    add_case("/cache/no-room-left-over", test_no_room_left_over);
    add_case("/cache/size-limit", test_size_limit);
    add_case("/cache/clear", test_clear);
    add_case("/cache/over-the-limit", test_store_over_the_limit);
    return g_test_run();
}
