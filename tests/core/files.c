/* Descriptors, I/O by file, and system calls in words. */
#include "io/call-text.h"
#include "load/load.h"
#include "support/call-writer.h"
#include "support/table.h"

#define IO "corpus/recorded/io"

/* 01 is O_WRONLY, 0100 O_CREAT and 02000000 O_CLOEXEC. Each write has a size of its own. */
static const char *const stories[][3] = {
    {"dup",
     "7 openat -100 /a 01 = 3; 7 dup2 3 9 = 9; 7 fcntl 3 0 20 = 20; 7 close 3;"
     "7 write 9 1 = 1; 7 write 20 2 = 2; 7 write 3 4 = -9; 7 openat -100 /b 01 = 3;"
     "7 dup2 3 9 = 9; 7 write 9 8 = 8",
     "7,/a,file,,3\n7,,unknown,3,0\n7,/b,file,,8\n"},
    {"fork-and-exec",
     "7 openat -100 /kept 01 = 3; 7 openat -100 /closed 02000001 = 4; 7 openat -100 /later 01 = 5;"
     "7 fcntl 5 2 1; 7 fork 8; 7 close 3; 8 write 4 1 = 1; 8 exec /bin/x; 8 write 3 2 = 2;"
     "8 write 4 4 = 4; 8 write 5 8 = 8; 7 write 4 16 = 16",
     "7,/kept,file,,0\n7,/closed,file,,16\n7,/later,file,,0\n8,/closed,file,,1\n8,/"
     "kept,file,,2\n8,,unknown,4,4\n8,,unknown,5,8\n"},
    {"shared-table",
     "7 fork 8 0x400; 7 thread 9; 8 openat -100 /a 01 = 3; 7 write 3 1 = 1; 9 write 3 2 = 2;"
     "8 exec /bin/x; 8 close 3; 7 write 3 4 = 4",
     "7,/a,file,,7\n8,/a,file,,0\n"},
    {"folders",
     "7 openat -100 x/../early 01 = 3; 7 chdir /a//b/.; 7 fork 8; 7 chdir ..; 7 openat -100 c 0 = "
     "4;"
     "7 openat 4 ../d/./e 01 = 5; 8 openat -100 f 01 = 4; 7 fchdir 4; 7 openat -100 g 01 = 6; 7 "
     "openat 4 /../h 01 = 7",
     "7,early,file,,0\n7,/a/c,file,,0\n7,/a/d/e,file,,0\n8,/a/b/f,file,,0\n7,/a/c/g,file,,0\n7,/"
     "h,file,,0\n"},
    {"renamed",
     "7 openat -100 /d/log 01 = 3; 7 write 3 1 = 1; 7 rename /d/log /d/old; 7 write 3 2 = 2; 7 "
     "rename /d /e; 7 write 3 4 = 4",
     "7,/d/log,file,,1\n7,/d/old,file,,2\n7,/e/old,file,,4\n"},
    {"no-name",
     "7 chdir /a; 7 openat -100 - 01 = 3; 7 write 3 1 = 1; 7 chdir -; 7 openat -100 b 01 = 4; 7 "
     "openat 9 c 01 = 5",
     "7,,file,3,1\n7,?/b,file,,0\n7,?/c,file,,0\n"},
    {"dump",
     "7 dump 1 /var/log 1; 7 dump 2 pipe:[5] 1; 7 dump 3 socket:[6] 02000002; 7 dump 4 /dev/null 1;"
     "7 write 1 1 = 1; 7 write 2 2 = 2; 7 write 3 4 = 4; 7 write 4 8 = 8; 7 exec /bin/x; 7 write 3 "
     "16 = 16",
     "7,/var/log,file,,1\n7,pipe:[5],pipe,,2\n7,socket:[6],socket,,4\n7,/dev/"
     "null,other,,8\n7,,unknown,3,16\n"},
    {"loss", "7 openat -100 /a 01 = 3; 7 write 3 1 = 1; 7 lose; 7 write 3 2 = 2",
     "7,/a,file,,1\n7,,unknown,3,2\n"},
};

static void test_story(const void *data)
{
    const char *const *story = data;
    write_calls(story[1]);
    assert_report("files trace", text("pid,path,kind,fd,written_bytes\n%s", story[2]));
}

static void test_totals(void)
{
    write_calls(
        "7 openat -100 /in 0 = 3; 7 openat -100 /out 01 = 4; 7 read 3 100 = 60; 7 read 3 100 = -4;"
        "7 sendfile64 4 3 0 500 = 300; 7 mmap 4096 1 2 3 0 = 65536; 7 mmap 9 3 0x22 3 0 = 65536; 7 "
        "openat -100 /none 0 = -2");
    assert_report(
        "files trace",
        "path,opens,reads,writes,read_bytes,written_bytes,mapped_bytes,errors,io_ns\n"
        "/in,1,4,0,4456,0,4096,1,2500\n/out,1,0,1,0,300,0,0,500\n/none,1,0,0,0,0,0,1,500\n");
    assert_report("files trace --from 2us --to 4us", "path,opens,reads,read_bytes\n/in,0,2,60\n");
    assert_table(where(report("statistics trace"), "name", "Files"),
                 "read_bytes,written_bytes\n4456,300\n");
    assert_table(where(report("statistics trace"), "kind", "file"),
                 "name,read_bytes\n/in,4456\n/out,0\n/none,0\n");
}

static void test_without_names(void)
{
    write_file("t",
               "# tracer: nop\n"
               "a-7 [000] 1.000000: sys_openat(dfd: ffffff9c, filename: 7f00, flags: 1, mode: 0)\n"
               "a-7 [000] 1.000001: sys_openat -> 0x3\n"
               "a-7 [000] 1.000002: sys_dup2(oldfd: 3, newfd: a)\n"
               "a-7 [000] 1.000003: sys_dup2 -> 0xa\n"
               "a-7 [000] 1.000004: sys_write(fd: a, buf: 7f00, count: 20)\n"
               "a-7 [000] 1.000005: sys_write -> 0x10\n",
               -1);
    assert_report("files t", "path,kind,fd,opens,written_bytes\n,file,3,1,0\n,file,10,0,16\n");
    assert_contains(shell("threadline-cli file-races t 2>&1"), "only LTTng");
    /* perf's raw calls: the workers' futexes and sleeps are no I/O, and each read is. */
    const char *perf = "corpus/recorded/recent-kernel/perf.data";
    g_assert_cmpint(sum(report("files %s", perf), "opens"), ==,
                    sum(where(report("syscalls %s", perf), "syscall", "openat"), "count"));
}

static void test_recorded(void)
{
    const Table *files = report("files " IO);
    const Table *truth = table_parse(
        shell("awk -F'[ =]' 'BEGIN { print \"pid,path,column,bytes\" } { sum[$2 \",\" $4 \",\" $5] "
              "+= $6 } "
              "END { for (key in sum) print key \"_bytes,\" sum[key] }' " IO "/truth.txt"));
    g_assert_cmpuint(truth->rows->len, ==, 10);
    for (guint row = 0; row < truth->rows->len; row++) {
        const char *path = cell(truth, row, "path");
        const Table *own = where(where(files, "pid", cell(truth, row, "pid")),
                                 *path == '/' ? "path" : "kind", path);
        gboolean found = FALSE;
        for (guint i = 0; i < own->rows->len; i++)
            found |= number(own, i, cell(truth, row, "column")) == number(truth, row, "bytes");
        if (!found)
            fail("no row has the bytes of %s for %s", path, cell(truth, row, "pid"));
    }
    g_assert_cmpuint(where(files, "path", "socket to 127.0.0.1:7000")->rows->len, ==, 1);
    /* cat moves it with copy_file_range, which LTTng 2.13 does not know. */
    assert_table(where(where(report("files corpus/recorded/file-races/make-lucky"), "pid", "203"),
                       "path", "/data/make-lucky/config.h"),
                 "read_bytes\n10\n");
}

static void test_call_text(void)
{
    static const char *const calls[][2] = {
        {"7 openat -100 /data/app.log 02003101 = 3",
         "openat(AT_FDCWD, \"/data/app.log\", O_WRONLY|O_CREAT|O_TRUNC|O_APPEND|O_CLOEXEC) = 3 → "
         "/data/app.log"},
        {"7 write 3 100 = 100", "write(3 → /data/app.log, 100) = 100"},
        {"7 read 9 1 = -9", "read(9, 1) = -9 EBADF"},
        {"7 futex 0x55aa00 0x89 2 = -512",
         "futex(0x55aa00, FUTEX_WAIT_BITSET|FUTEX_PRIVATE_FLAG, 2) = -512 ERESTARTSYS"},
        {"7 mmap 4096 3 0x22 -1 0 = 0x7f0000001000",
         "mmap(?, 4096, PROT_READ|PROT_WRITE, MAP_PRIVATE|MAP_ANONYMOUS, -1, 0) = 0x7f0000001000"},
        {"7 newfstatat 3 left-over 0x1000",
         "newfstatat(3 → /data/app.log, \"\", AT_EMPTY_PATH) = 0"},
        {"7 flock 3 6", "flock(3 → /data/app.log, LOCK_EX|LOCK_NB) = 0"},
        {"7 kill 8 15", "kill(8, SIGTERM) = 0"},
        {"7 unlink - = -2", "unlink(?) = -2 ENOENT"},
        {"7 getpid = 7", "getpid() = 7"},
    };
    g_autoptr(GString) script = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(calls); i++)
        g_string_append_printf(script, "%s\n", calls[i][0]);
    write_calls(script->str);
    g_autoptr(TlTrace) trace =
        tl_load((const char *[]){"trace", NULL}, &(TlLoadOptions){.no_cache = TRUE}, NULL, NULL);
    g_autoptr(TlFiles) files = tl_files_get(trace, NULL, NULL);
    g_auto(TlLogReader) reader = {.trace = trace};
    for (guint i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autofree char *got = tl_call_text(&reader, files, 2 * i + 1, 2 * i + 2);
        assert_same_text("call", got, calls[i][1]);
    }
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    for (guint i = 0; i < G_N_ELEMENTS(stories); i++)
        add_data_case(text("/files/descriptors/%s", stories[i][0]), test_story, stories[i]);
    add_case("/files/totals", test_totals);
    add_case("/files/without-names", test_without_names);
    add_case("/files/recorded", test_recorded);
    add_case("/files/call-text", test_call_text);
    return g_test_run();
}
