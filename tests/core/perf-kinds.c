/* What perf's less usual options record, and what it records on other kinds of machine. */
#include "support/perf-script.h"
#include "support/script.h"
#include "support/table.h"

#define PUBLIC "corpus/public/perf_data_converter/perf.data."
#define DEFERRED "0xfffffffffffffd80"
/* perf's made-up time for the sums of off-CPU time. */
#define NO_TIME "0xffffffff00000000"

static const Table *findings(const char *arguments, const char *kind)
{
    return where(report("health %s", arguments), "kind", kind);
}

static void assert_folded(const char *arguments, const char *expected)
{
    assert_same_text(arguments, shell("threadline-cli calls %s --format folded | sort", arguments),
                     expected);
}

static void test_leader_sampling(void)
{
    assert_report("functions cases/leader-sampling.data --event instructions",
                  "self_samples,self_period\n4,10000\n");
    assert_report("functions cases/leader-sampling.data", "self_samples,self_period\n4,4000\n");
    g_assert_cmpuint(findings("cases/leader-sampling.data", "skipped")->rows->len, ==, 0);
}

static void test_counts_by_thread(void)
{
    for (int big_endian = 0; big_endian <= 1; big_endian++) {
        write_perf("perf.data", (PerfLayout){.big_endian = big_endian, .group = TRUE},
                   "30 0 7 sample 25,4 user 0x30\n40 0 7 sample 35,9 user 0x40\n"
                   "10 1 7 sample 10,4 user 0x10\n20 1 8 sample 7,6 user 0x20\n");
        assert_report("functions perf.data",
                      "function,self_ns\n0x10,10\n0x20,7\n0x30,15\n0x40,10\n");
        assert_report("functions perf.data --event page-faults",
                      "function,self_period\n0x10,4\n0x20,6\n0x40,5\n");
    }
}

static void test_hybrid(void)
{
    const char *both = "function,self_pct\nworker+0x1000,60.0000\nworker+0x2000,40.0000\n";
    assert_report("functions cases/hybrid.data", both);
    assert_report("functions cases/hybrid.data --event cycles", both);
    assert_report("functions cases/hybrid.data --event cpu_atom/cycles/",
                  "function,self_samples\nworker+0x2000,4\n");
    assert_report("event-types cases/hybrid.data",
                  "event,count\ncpu_core/cycles/,6\ncpu_atom/cycles/,4\n");
}

static void test_pid_namespace(void)
{
    assert_table(where(report("processes cases/pidns.data"), "name", "app"),
                 "pid,threads,cpu_ns\n5010,2,21000000\n");
    assert_report(
        "threads cases/pidns.data",
        "tid,name,cpu_ns\n5010,app,11000000\n5011,app,10000000\n15,rcu_preempt,30000000\n");
    assert_contains(cell(findings("cases/pidns.data", "format"), 0, "message"), "PID namespace");
}

static void test_32_bit_programs(void)
{
    const Table *calls = report("syscalls cases/compat-arm.data --arch arm");
    for (char **name = split("read write futex", " "); *name; name++)
        assert_table(where(calls, "syscall", *name), "count\n1\n");
    /* An aarch64 machine runs no x86 program, so the option is meant for another file. */
    assert_same_text("calls", shell("threadline-cli syscalls cases/compat-arm.data --arch i386"),
                     shell("threadline-cli syscalls cases/compat-arm.data"));
    assert_contains(cell(findings("cases/compat-arm.data --arch i386", "format"), 0, "message"),
                    "--arch");
}

static void test_off_cpu(void)
{
    assert_report("info cases/offcpu.data", "duration_ns\n10000000\n");
    assert_report("functions cases/offcpu.data", "function,self_samples\napp+0x100,11\n");
    assert_report("functions cases/offcpu.data --event offcpu-time",
                  "function,self_ns\napp+0x200,500000000\n");
}

/* Thread 8 is long gone when perf writes its sums, and 9's wait has its two ids swapped. */
static void test_off_cpu_raw(void)
{
    write_perf("perf.data", (PerfLayout){.pipe = TRUE, .off_cpu = TRUE},
               "0 0 7 name app\n0 0 7 sample 1 user 0x10\n1 0 7 fork 8\n"
               "2 0 8 map 0x1000 0x1000 0 /bin/tool\n50 0 8 exit\n"
               "60 0 0 wait 30 7 7 user 0x20 0x30\n70 0 0 wait 40 9 7 user 0x20 0x30\n"
               "5000000000 0 7 sample 1 user 0x10\n" NO_TIME " 0 8 wait 12 8 8 user 0x1100\n");
    assert_report("events perf.data --sort time_ns",
                  "time_ns,tid,event\n0,7,cpu-clock\n49,8,offcpu-time\n"
                  "60,7,offcpu-time\n70,9,offcpu-time\n5000000000,7,cpu-clock\n");
    assert_report("functions perf.data --event offcpu-time",
                  "function,inclusive_ns\n0x20,70\n0x2f,70\ntool+0x100,12\n");
    assert_report("processes perf.data", "pid,threads\n7,2\n8,1\n");
}

static void test_deferred_chains(void)
{
    assert_report(
        "calls cases/deferred.data",
        "depth,function,space,inclusive_samples\n0,app+0x2ff,user,4\n1,app+0x100,user,4\n");
    /* Two samples share a record, which lies in another CPU's buffer. The last one's never comes.
     */
    for (int big_endian = 0; big_endian <= 1; big_endian++) {
        write_perf("perf.data", (PerfLayout){.big_endian = big_endian},
                   "30 1 7 record 22 5 2 0x10 0x21\n35 1 8 record 22 6 1 0x50\n"
                   "10 0 7 sample 1 kernel 0x100 " DEFERRED " 5\n"
                   "20 0 7 sample 2 kernel 0x200 " DEFERRED " 5\n"
                   "40 0 7 sample 4 kernel 0x300 " DEFERRED " 6\n");
        assert_report("functions perf.data",
                      "function,self_ns,inclusive_ns\n0x10,0,3\n0x20,0,3\n"
                      "[kernel]+0x100,1,1\n[kernel]+0x200,2,2\n[kernel]+0x300,4,4\n");
        assert_contains(cell(findings("perf.data", "format"), 0, "message"), "(1)");
    }
}

static void test_lbr(void)
{
    assert_folded("cases/lbr-callgraph.data", "worker+0x1010;worker+0x2010;worker+0x3000 4000\n");
    g_assert_cmpuint(findings("cases/lbr-callgraph.data", "skipped")->rows->len, ==, 0);
}

static void test_kernel_modules(void)
{
    assert_report("functions cases/kernel-module.data",
                  "function,object,self_pct\n"
                  "[exampledrv]+0x100,[exampledrv],75.0000\n[kernel]+0x100,[kernel],25.0000\n");
    write_file("same-boot",
               "ffffffff81000000 T _text\nffffffffc0100080 t poll\t[exampledrv]\n"
               "ffffffffc0100200 t last\t[exampledrv]\n",
               -1);
    assert_report("functions cases/kernel-module.data --kallsyms same-boot",
                  "function,object\npoll,[exampledrv]\n_text,[kernel]\n");
    write_file("other-boot",
               "ffffffff81200000 T _text\nffffffffc0300080 t stranger\t[other]\n"
               "ffffffffc0300200 t last\t[other]\n",
               -1);
    assert_report("functions cases/kernel-module.data --kallsyms other-boot",
                  "function,object\n[exampledrv]+0x100,[exampledrv]\n_text,[kernel]\n");

    /* The record is of a BPF program of 0x40 bytes, named "bpf_a". */
    write_perf("perf.data", (PerfLayout){0},
               "0 0 -1 map 0x1000 0x1000 0 /lib/modules/snd-pcm.ko.zst\n0 0 -1 map 0x2000 0x1000 0 "
               "[e1000]\n"
               "1 0 7 record 17 0x3000 0x100000040 0x615f667062\n2 0 7 sample 1 kernel 0x1010 "
               "0x2021 0x3031\n");
    assert_report("functions perf.data", "function\n[snd_pcm]+0x10\n[e1000]+0x20\nbpf_a\n");
}

static void test_jit(void)
{
    assert_contains(try_shell("threadline-cli functions cases/jit.data").err, "perf-PID.map");
    assert_report("functions cases/jit.data --sysroot cases/jit-root",
                  "function,self_samples\nJS:hotLoop,4\n");
    write_perf(
        "perf.data", (PerfLayout){0},
        "0 0 7 map 0x1000 0x1000 0 //anon\n1 0 7 fork 8\n2 0 7 sample 1 user 0x1110\n"
        "3 0 7 sample 2 user 0x1190\n4 0 8 sample 4 user 0x1310\n5 0 8 sample 8 user 0x1410\n"
        "6 0 7 sample 16 user 0x1410\n");
    write_file(
        "perf-7.map",
        "1100 20 old\n1140 20 older\nnonsense\n0x1100 0x100 void a.B.c(int, int)\r\n1300 20 shared",
        -1);
    write_file("perf-8.map", "1400 20 child's\n", -1);
    const char *expected =
        "function,self_ns\n\"void a.B.c(int, int)\",3\nshared,4\nchild's,8\nanon+0x410,16\n";
    assert_report("functions $PWD/perf.data", expected);
    shell("tar cf all.tar perf.data perf-*.map && rm perf-*.map");
    assert_report("functions all.tar", expected);
}

static void test_throttling(void)
{
    const Table *throttled = findings("cases/throttled.data", "throttled");
    assert_table(throttled, "severity,count\nwarning,1\n");
    assert_contains(cell(throttled, 0, "message"), "900");
    assert_contains(try_shell("threadline-cli functions cases/throttled.data").err, "see health");
}

static void test_skipped(void)
{
    static const char *const kinds[][2] = {{"8 7 1", "counts by thread"},
                                           {"40 1", "type 40"},
                                           {"99 1", "type 99"},
                                           {"76 1", "perf stat"}};
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
        write_perf("perf.data", (PerfLayout){0},
                   text("0 0 7 sample 1 user 0x10\n1 0 7 record %s\n2 0 7 sample 1 user 0x10\n",
                        kinds[i][0]));
        assert_report("info perf.data --no-cache", "events\n2\n");
        assert_contains(cell(findings("perf.data --no-cache", "skipped"), 0, "message"),
                        kinds[i][1]);
    }
    write_perf("branches", (PerfLayout){.branches = TRUE}, "0 0 7 sample 1 user 0x10\n");
    assert_contains(cell(findings("branches", "skipped"), 0, "message"), "branch stacks");
}

static gboolean asks_for_vectors(const char *path, const char *kernel, const char *more)
{
    write_trace_of(path, (Machine){.kernel = kernel},
                   text("0 0 switch idle 0 cat:7\n10 0 irq 9\n20 0 irq_done 9\n%s", more));
    return strstr(shell("threadline-cli health %s --format csv", path), "irq_vectors") != NULL;
}

static void test_interrupt_vectors(void)
{
    g_assert_true(asks_for_vectors("x86", "6.1.0-9-amd64", ""));
    g_assert_false(asks_for_vectors("arm", "6.1.0-9-arm64", ""));
    g_assert_false(asks_for_vectors("whole", "6.1.0-9-amd64",
                                    "30 0 x86_irq_vectors_local_timer_entry vector=236\n"));
    assert_contains(shell("threadline-cli health cases/pidns.data"), "irq_vectors");
    assert_lacks(shell("threadline-cli health cases/compat-arm.data"), "irq_vectors");
}

/* The counts are those of perf report --stats and --sort dso. */
static void test_public_files(void)
{
    g_assert_cmpint(
        sum(report("functions " PUBLIC "hybrid_topology --event cycles"), "self_samples"), ==, 7);
    g_assert_cmpint(sum(report("functions " PUBLIC "intel_pt-4.14"), "self_samples"), ==, 15);
    assert_contains(cell(findings(PUBLIC "intel_pt-4.14", "skipped"), 0, "message"), "Intel PT");
    const Table *functions = report("functions " PUBLIC "systemwide.5-3.8");
    static const struct {
        const char *object;
        gint64 samples;
    } objects[] = {{.object = "chrome", .samples = 2439},  {.object = "[kernel]", .samples = 1349},
                   {.object = "[mac80211]", .samples = 9}, {.object = "[ath9k]", .samples = 4},
                   {.object = "[ath9k_hw]", .samples = 1}, {.object = "[asix]", .samples = 1}};
    for (guint i = 0; i < G_N_ELEMENTS(objects); i++)
        g_assert_cmpint(sum(where(functions, "object", objects[i].object), "self_samples"), ==,
                        objects[i].samples);
}

static void test_nothing_skipped(void)
{
    for (char **name =
             split("perf-daemon/perf.data perf-daemon/perf-dwarf.data perf-daemon/perf-pipe.data "
                   "perf-daemon/perf-zstd.data kernel-locks/perf.data recent-kernel/perf.data",
                   " ");
         *name; name++) {
        const Table *health = report("health corpus/recorded/%s", *name);
        g_assert_cmpuint(where(health, "kind", "skipped")->rows->len, ==, 0);
        g_assert_cmpuint(where(health, "kind", "format")->rows->len, ==, 0);
    }
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/perf-kinds/leader-sampling", test_leader_sampling);
    add_case("/perf-kinds/counts-by-thread", test_counts_by_thread);
    add_case("/perf-kinds/hybrid", test_hybrid);
    add_case("/perf-kinds/pid-namespace", test_pid_namespace);
    add_case("/perf-kinds/32-bit-programs", test_32_bit_programs);
    add_case("/perf-kinds/off-cpu", test_off_cpu);
    add_case("/perf-kinds/off-cpu-raw", test_off_cpu_raw);
    add_case("/perf-kinds/deferred-chains", test_deferred_chains);
    add_case("/perf-kinds/lbr", test_lbr);
    add_case("/perf-kinds/kernel-modules", test_kernel_modules);
    add_case("/perf-kinds/jit", test_jit);
    add_case("/perf-kinds/throttling", test_throttling);
    add_case("/perf-kinds/skipped", test_skipped);
    add_case("/perf-kinds/interrupt-vectors", test_interrupt_vectors);
    add_corpus_case("/perf-kinds/public-files", test_public_files);
    add_case("/perf-kinds/nothing-skipped", test_nothing_skipped);
    return g_test_run();
}
