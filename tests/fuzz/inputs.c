/* Each fuzz target accepts its seeds, and copes with the inputs that once broke it. The seeds are
 * left in THREADLINE_FUZZ_SEEDS, if that is set. */
#include "notes/notes-file.h"
#include "support/dat-script.h"
#include "support/perf-script.h"
#include "support/script.h"
#include "support/table.h"
#include "targets.h"

static const char kernel_script[] =
    "0 0 dump sh:7:7 1 5\n0 0 switch idle 0 sh:7\n1 0 enter clone\n2 0 fork sh:7 sh:8\n3 0 "
    "wakeup_new sh:8\n4 0 leave clone 8\n"
    "5 0 lttng_ust_cyg_profile:func_entry addr=16\n6 0 lttng_ust_pthread:pthread_mutex_lock_acq "
    "mutex=16 status=0\n"
    "7 0 switch sh:7 R sh:8\n8 0 exec /bin/ls 8 8\n9 0 irq 9\n10 0 irq_done 9\n11 0 softirq 1\n12 "
    "0 waking sh:7\n13 0 softirq_done 1\n"
    "14 0 syscall_entry_futex uaddr=16 op=128 val=2\n15 0 leave futex 0\n16 0 lose 20 3\n21 0 exit "
    "ls:8\n22 0 switch ls:8 X sh:7\n"
    "23 0 free ls:8\n300000000 0 lttng_ust_cyg_profile:func_exit addr=16\n";

static void add_ctf_seed(const char *name, Machine machine)
{
    machine.packet_bytes = 400;
    write_trace_of(name, machine, kernel_script);
    shell("(cat %s/metadata; printf %%s '" FUZZ_STREAM_MARK "'; cat %s/kernel_0) >seeds/%s", name,
          name, name);
}

static void write_ctf_seeds(gboolean ctf2)
{
    add_ctf_seed(text("plain%d", ctf2), (Machine){.ctf2 = ctf2, .metadata = PLAIN});
    add_ctf_seed(text("foreign%d", ctf2),
                 (Machine){.ctf2 = ctf2,
                           .big_endian = TRUE,
                           .narrow = TRUE,
                           .metadata = ctf2 ? IN_CTF2_PACKETS : IN_PACKETS});
    if (!ctf2)
        shell("tar xf \"$THREADLINE_SAMPLE\" && cd \"$(dirname \"$(find . -path '*/ust/*' -name "
              "metadata | sort | head -n 1)\")\" && "
              "(cat metadata; printf %%s '" FUZZ_STREAM_MARK
              "'; cat \"$(ls -Sr ./*_[0-9] | head -n 3 | tail -n 1)\") >\"$OLDPWD/seeds/user\"");
}

static void write_perf_seeds(void)
{
    static const char script[] =
        "0 0 7 name sh\n1 0 7 map 0x1000 0x1000 0 /bin/sh 0011\n2 0 7 sample 5 kernel 0x20 user "
        "0x1010\n3 0 7 fork 8\n"
        "4 1 8 exec ls\n5 1 8 fault 1 user 0x10\n6 0 7 sleep 0\n7 0 0 lost 4\n8 1 8 exit\n";
    write_perf("seeds/plain", (PerfLayout){0}, script);
    write_perf("seeds/pipe", (PerfLayout){.big_endian = TRUE, .pipe = TRUE}, script);
    write_perf("seeds/killed", (PerfLayout){.killed = TRUE, .branches = TRUE}, script);
}

static void write_trace_dat_seeds(void)
{
    static const char script[] =
        "1 0 0 switch 0 7\n2 0 7 function 0xc0001000 0xc0001104\n3 0 7 stack 0xc0001204 0x20\n"
        "4 0 7 printk 1 4:-3 s:a l:0xc0001004 4:2 8:9\n5 0 7 puts 1\n6 0 7 phase 1\n7 0 7 stamp\n"
        "8 0 7 discarded\n0 1 0 lost 3\n9 1 8 mark b\n300000000 0 7 switch 1 0\n";
    DatLayout layout = {.strings = "0x1 : \"%5d %s %pS %-*llx\\n\"\n",
                        .options = "1 s:0x10\n14 4:3 4:1 8:0\n8 s:7\t7\n"
                                   "12 8:1 4:1 4:1 4:2 8:1 8:5 8:9 8:8 8:1 8:1 8:0 8:0"};
    write_dat("seeds/6", layout, script);
    layout.compression = "none";
    layout.narrow = layout.big_endian = TRUE;
    write_dat("seeds/7", layout, script);
    layout.compression = "zlib";
    layout.instance = "3 2 9 mark a\n";
    write_dat("seeds/zlib", layout, script);
    shell("head -c -40 seeds/7 >seeds/7-cut && head -c -40 seeds/zlib >seeds/zlib-cut && "
          "trace-cmd convert --compression zstd -i cases/trace-printk.dat -o seeds/zstd");
}

static void write_text_seeds(const char *target)
{
    static const char *const seeds[][2] = {
        {"ftrace", "# tracer: nop\n <idle>-0 (-------) [001] d..2. 12.000001: sched_switch: "
                   "prev_comm=swapper/1 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=a b "
                   "next_pid=7 next_prio=120\n"
                   " a b-7 (      7) [001] ..... 12.000002: sys_enter: NR 202 (10, 80, 2, 0, 0, "
                   "0)\n a b-7 (      7) [001] ..... 12.000003: sys_exit: NR 202 = -11\n"
                   "CPU:1 [LOST 3 EVENTS]\n a b-7 (      7) [001] ..s.. 12.000004: softirq_entry: "
                   "vec=7 [action=SCHED]\n"},
        {"ftrace", "# tracer: function_graph\n 1.000001 |  0)  sh-7  |               |  f(a=1) {\n"
                   " 1.000002 |  0)  sh-7  | + 11.500 us   |    g(); /* ret=0 */\n"
                   " 0)  sh-7  =>  ls-8\nCPU:0 [LOST 2 EVENTS]\n 0)   |  /* mark */\n"
                   " 1.000020 |  0)  sh-7  |   19.250 us   |  } /* f */\n"},
        {"ftrace", "cpus=2\n sh-7 [000] 1.000000001: sched_switch: sh:7 [120] S ==> ls:8 [120]\n "
                   "ls-8 [000] 1.000000002: sched_wakeup: sh:7 [120] CPU:000\n"
                   " ls-8 [000] 1.000000003: sys_write(fd: 1, buf: 7f, count: 5)\n ls-8 [000] "
                   "1.000000004: sys_write -> 0x5\n"},
        {"json",
         "{\"traceEvents\":[{\"ph\":\"M\",\"pid\":1,\"tid\":2,\"name\":\"thread_name\",\"args\":{"
         "\"name\":\"a\"}},{\"ph\":\"X\",\"pid\":1,\"tid\":2,\"ts\":1.5,\"dur\":2e1,\"name\":\"x\","
         "\"bind_id\":1,\"flow_out\":true,\"args\":{\"a\":{\"b\":[1,{\"c\":null}]}}},{\"ph\":\"C\","
         "\"pid\":1,\"ts\":\"2\",\"name\":\"c\",\"args\":{\"v\":0.5}}],\"other\":{},"
         "\"systemTraceEvents\":\"a-2 [000] 0.000003: print: \\ud83d\\ude00\\n\"}"},
        {"json",
         "[{\"ph\":\"B\",\"pid\":\"p\",\"tid\":0,\"ts\":1,\"name\":\"b\"},{\"ph\":\"b\",\"pid\":1,"
         "\"ts\":1,\"id2\":{\"local\":1}},{\"ph\":\"s\",\"pid\":1,\"ts\":1,\"id\":1},{\"ph\":\"f\","
         "\"pid\":2,\"ts\":2,\"id\":1},{\"ph\":\"E\",\"pid\":\"p\",\"tid\":0,\"ts\":3},"},
        {"filter", "event == sched_switch and next_tid >= 0x7 || !(time < 1.5ms)"},
        {"filter", "comm ~ \"^s.\\\\w*\" and not (fields.tid != -8 or filename contains \"bin\")"},
        {"filter", "sh"},
        {"row-filter", "sh cpu_ns>=1.5us 'Name!=a b' address=0x10 busy_pct<3.5 drift_ppm=0"},
        {"source", "int a;\r\n\tchar *b = \"caf\xe9 \u2029\";\n\nlast"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(seeds); i++)
        if (g_str_equal(seeds[i][0], target))
            write_file(text("seeds/%u", i), seeds[i][1], -1);
}

static void write_marks_seed(void)
{
    g_autoptr(TlNotesFile) file = tl_notes_file_new();
    TL_APPEND(file->starts, TlRecordingStart, .recording = FUZZ_IDENTITY);
    file->view_recording = FUZZ_IDENTITY;
    file->thread.id = 7;
    tl_notes_put_mark(file->notes, &(TlMark){.id = "a",
                                             .note = "Café\n\"stall\"",
                                             .when = {5, 9},
                                             .recording = FUZZ_IDENTITY});
    tl_notes_put_mark(file->notes, &(TlMark){.id = "b", .removed = TRUE});
    tl_notes_put_filter(file->notes, "errors", "ret < 0");
    tl_notes_put_view(
        file->notes,
        &(TlLastView){
            .visible = {0, 20}, .selection = {5, 9}, .cursor = 7, .thread = 2, .filter = "sh"});
    write_file("seeds/marks", free_after_case(tl_notes_file_to_text(file), g_free), -1);
}

static void write_dwarf_seeds(void)
{
    write_file(
        "a.c",
        "volatile int v; static void a(void) { v++; } static void b(void) { a(); v--; a(); }\n"
        "void c(int n) { while (n--) b(); }\n",
        -1);
    shell("for v in 4 5; do cc -O2 -gdwarf-$v -shared -fPIC -nostdlib -Wl,-z,noseparate-code a.c "
          "-o a.so && "
          "objcopy --only-keep-debug a.so seeds/$v; done && "
          "objcopy --only-keep-debug --compress-debug-sections a.so seeds/compressed");
}

static void write_seeds(const char *target)
{
    shell("mkdir seeds");
    write_trace_of("base", (Machine){0}, kernel_script);
    write_text_seeds(target);
    if (g_str_equal(target, "tsdl") || g_str_equal(target, "streams"))
        write_ctf_seeds(FALSE);
    if (g_str_equal(target, "ctf2") || g_str_equal(target, "streams"))
        write_ctf_seeds(TRUE);
    if (g_str_equal(target, "perf"))
        write_perf_seeds();
    if (g_str_equal(target, "trace-dat"))
        write_trace_dat_seeds();
    if (g_str_equal(target, "dwarf"))
        write_dwarf_seeds();
    if (g_str_equal(target, "marks"))
        write_marks_seed();
    g_autoptr(GByteArray) index = g_str_equal(target, "cache") ? fuzz_base_index() : NULL;
    if (index)
        write_file("seeds/index", index->data, index->len);
}

static gboolean run_file(const FuzzTarget *target, const char *path)
{
    g_autofree char *data = NULL;
    gsize size = 0;
    g_assert_true(g_file_get_contents(path, &data, &size, NULL));
    return target->run((const guint8 *)data, size);
}

static void test_target(const void *data)
{
    const FuzzTarget *target = data;
    write_seeds(target->name);
    for (char **path = split(shell("ls seeds/*"), "\n"); *path; path++)
        if (!run_file(target, *path))
            fail("%s refuses %s", target->name, *path);
    for (char **path = split(shell("find '%s' -name '%s-*'", REGRESSIONS, target->name), "\n");
         *path; path++)
        run_file(target, *path);
    if (g_getenv("THREADLINE_FUZZ_SEEDS"))
        shell("mkdir -p \"$THREADLINE_FUZZ_SEEDS/%s\" && cp -r seeds base "
              "\"$THREADLINE_FUZZ_SEEDS/%s\"",
              target->name, target->name);
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    for (const FuzzTarget *target = fuzz_targets; target->name; target++)
        add_data_case(text("/fuzz/%s", target->name), test_target, target);
    return g_test_run();
}
