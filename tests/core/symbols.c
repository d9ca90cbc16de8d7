/* Names and source lines for addresses, in binaries that are compiled here. nm, readelf and the
 * programs themselves give the answers. */
#include "reader/perf/header.h"
#include "support/perf-script.h"
#include "support/table.h"
#include "symbols/source-path.h"
#include "symbols/source-text.h"

#include <fcntl.h>
#include <unistd.h>

#define BUILD_ID "00112233445566778899aabbccddeeff00112233"
#define DAEMON "corpus/recorded/perf-daemon/perf.data"

static void compile(const char *flags)
{
    write_file("app.cc", "namespace bank {\nint pay(int sum) { return sum; }\n}\nint main() {}\n",
               -1);
    shell("mkdir -p root/bin && c++ -g -O0 -Wl,--build-id=0x" BUILD_ID " %s app.cc -o root/bin/app",
          flags);
}

/* Maps the code 0x5000000 above its own addresses, and samples bank::pay() in a forked child. */
static guint64 write_sample(const char *build_id)
{
    enum { SHIFT = 0x5000000 };
    guint64 address = g_ascii_strtoull(shell("nm root/bin/app | grep pay"), NULL, 16);
    char **segment = split(
        shell("readelf -lW root/bin/app | awk '/LOAD.*R E/ { print $2; print $3; print $6 }'"),
        "\n");
    guint64 start = g_ascii_strtoull(segment[1], NULL, 16);
    write_perf(
        "perf.data", (PerfLayout){0},
        text("1 0 7 map %" G_GUINT64_FORMAT
             " %s %s /bin/app %s\n2 0 7 fork 8\n3 0 7 exit\n4 0 8 sample 1 user %" G_GUINT64_FORMAT
             "\n",
             SHIFT + start, segment[2], segment[0], build_id, SHIFT + address));
    return address - start + g_ascii_strtoull(segment[0], NULL, 16);
}

static void assert_named(const char *options)
{
    const Table *functions = report("functions perf.data %s", options);
    assert_table(functions, "function,object,line\nbank::pay(int),app,2\n");
    assert_contains(cell(functions, 0, "source"), "app.cc");
}

static void test_kind_of_binary(const void *flags)
{
    compile(flags);
    write_sample(BUILD_ID);
    assert_named("--sysroot root");
    shell("mv root sysroot");
    assert_named("");
}

static void test_separate_debug_file(void)
{
    compile("");
    guint64 offset = write_sample(BUILD_ID);
    shell("objcopy --only-keep-debug root/bin/app app.debug && strip root/bin/app && objcopy "
          "--add-gnu-debuglink=app.debug root/bin/app");
    assert_report("functions perf.data --sysroot root",
                  text("function\napp+0x%" G_GINT64_MODIFIER "x\n", offset));
    shell("cp app.debug root/bin");
    assert_named("--sysroot root");
    shell("rm root/bin/app.debug && install -D app.debug root/usr/lib/debug/.build-id/00/%s.debug",
          &BUILD_ID[2]);
    assert_named("--sysroot root");
}

static void test_perf_cache(void)
{
    compile("");
    write_sample(BUILD_ID);
    shell("install -D root/bin/app home/.debug/.build-id/00/%s/elf", &BUILD_ID[2]);
    assert_contains(shell("HOME=$PWD/home threadline-cli functions perf.data"), "bank::pay(int)");
}

static void test_wrong_build_id(void)
{
    compile("");
    guint64 offset = write_sample("ff112233445566778899aabbccddeeff00112233");
    assert_report("functions perf.data --sysroot root",
                  text("function\napp+0x%" G_GINT64_MODIFIER "x\n", offset));
    assert_contains(
        cell(where(report("health perf.data --sysroot root"), "kind", "symbols"), 0, "message"),
        "root/bin/app");
}

static void test_kernel_symbols(void)
{
    write_perf("perf.data", (PerfLayout){0}, "0 0 7 sample 1 kernel 0x2001 0x1001\n");
    write_file("names", "1000 T core\r\n2000 t probe\t[driver]\r\n3000 t last\t[driver]\r\n", -1);
    write_file("hidden", "0000000000000000 T core\n", -1);
    assert_report("functions perf.data --kallsyms names",
                  "function,object\ncore,[kernel]\nprobe,[driver]\n");
    write_file("pasted", "1000 T core \n2000 t probe    [driver] \n3000 t last\n", -1);
    assert_report("functions perf.data --kallsyms pasted",
                  "function,object\ncore,[kernel]\nprobe,[driver]\n");
    write_file("unsorted", "1000 t alias\n3000 t last\n2000 t probe\t[driver]\n1000 T core\n", -1);
    assert_report("functions perf.data --kallsyms unsorted",
                  "function,object\ncore,[kernel]\nprobe,[driver]\n");
    assert_contains(try_shell("threadline-cli functions perf.data --kallsyms hidden").err,
                    "as root");
    assert_refused("functions perf.data --kallsyms absent", 1, "absent");
    assert_refused("functions perf.data --sysroot absent", 1, "absent");
}

/* `perf buildid-list` gives the kernel, four modules, and eight others from libpthread to vdso. */
static void test_kernel_is_not_read_ahead(void)
{
    int fd = open("corpus/public/perf_data_converter/perf.data.systemwide.5-3.8", O_RDONLY);
    g_assert_cmpint(fd, >=, 0);
    TlPerfHeader header;
    g_assert_true(tl_perf_header_read(&header, fd, lseek(fd, 0, SEEK_END), NULL));
    close(fd);
    const GPtrArray *ids = header.user_build_ids;
    g_assert_cmpuint(ids->len, ==, 8);
    g_assert_cmpstr(ids->pdata[0], ==, "5f2dfd78b347ff9c6119d12145ceb473ce5b0c13");
    g_assert_cmpstr(ids->pdata[7], ==, "974d7d567945c43d43ba0a822aa9801d5f742b4f");
    tl_perf_header_clear(&header);
}

/* here() prints its return address. In main() that is already of line 7. */
static const char program[] =
    "#include \"parts/leaf.h\"\n"
    "INLINE void middle(void) { leaf(); after++; }\n"
    "APART void outer(void) { middle();\n"
    "    leaf(); after++; }\n"
    "int main(void) { outer();\n"
    "    here();\n"
    "    return after == 42; }\n"
    "APART void here(void) { __builtin_printf(\"%p \", __builtin_return_address(0)); }\n";
static const char header[] = "#define INLINE static inline __attribute__((always_inline))\n"
                             "#define APART __attribute__((noinline))\n"
                             "static volatile int after; APART void here(void);\n"
                             "INLINE void leaf(void) { here(); after++; }\n";

enum { IN_MIDDLE, IN_OUTER, IN_MAIN };

static void compile_inlined(const char *flags)
{
    shell("mkdir -p root/bin parts");
    write_file("app.c", program, -1);
    write_file("parts/leaf.h", header, -1);
    shell("cc -O2 -no-pie %s app.c -o root/bin/app", flags);
}

/* Samples of 1, 2 and 4 units: at the leaf in middle(), at the one in outer(), and in the kernel.
 * As if by recursion, the second is also under the first, and under main() twice. */
static void write_inlined_samples(void)
{
    char **after = split(shell("root/bin/app"), " ");
    guint64 in_middle = g_ascii_strtoull(after[IN_MIDDLE], NULL, 16) - 1;
    guint64 in_outer = g_ascii_strtoull(after[IN_OUTER], NULL, 16) - 1;
    const char *map = shell("readelf -lW root/bin/app | awk '/LOAD.*R E/ { printf \"%%s %%s %%s\", "
                            "$3, $6, $2 }'");
    write_file("kallsyms", "1000 T core\n2000 T end\n", -1);
    write_perf("perf.data", (PerfLayout){0},
               text("0 0 7 map %s /bin/app\n"
                    "10 0 7 sample 1 user %" G_GUINT64_FORMAT " %s\n"
                    "20 0 7 sample 2 user %" G_GUINT64_FORMAT " %s %s %s\n"
                    "30 0 7 sample 4 kernel 0x1001\n",
                    map, in_middle, after[IN_MAIN], in_outer, after[IN_MAIN], after[IN_MIDDLE],
                    after[IN_MAIN]));
}

static void assert_lines(void)
{
    assert_report(
        "lines perf.data --sysroot root",
        "source,line,function,inlined,self_samples,inclusive_samples,self_ns,inclusive_ns\n"
        ",,core,,1,1,4,4\n"
        "/src/parts/leaf.h,4,leaf,inlined,2,2,3,3\n"
        "/src/app.c,2,middle,inlined,0,2,0,3\n"
        "/src/app.c,3,outer,,0,2,0,3\n"
        "/src/app.c,4,outer,,0,1,0,2\n"
        "/src/app.c,6,main,,0,2,0,3\n");
}

#define DEBUG "-g -fdebug-prefix-map=$PWD=/src "

static void test_inlined(const void *flags)
{
    compile_inlined(flags);
    write_inlined_samples();
    assert_lines();
}

/* As clang builds it, with a function that the linker drops. */
static void test_lines_without_index(void)
{
    write_file("unused.c", "volatile int n; void unused(void) { n++; }\n", -1);
    compile_inlined(DEBUG "-ffunction-sections -Wl,--gc-sections unused.c");
    write_inlined_samples();
    shell("objcopy --remove-section .debug_aranges root/bin/app");
    assert_lines();
}

static void test_lines_in_debug_file(void)
{
    compile_inlined(DEBUG);
    write_inlined_samples();
    shell("objcopy --only-keep-debug --compress-debug-sections root/bin/app app.debug && objcopy "
          "--strip-debug --add-gnu-debuglink=app.debug root/bin/app");
    assert_report("lines perf.data --sysroot root",
                  "source,line,function,self_ns\n,,core,4\n,,outer,3\n,,main,0\n");
    const char *note = try_shell("threadline-cli lines perf.data --sysroot root").err;
    assert_contains(note, "42.86 % in user space has no line information");
    assert_contains(note, "kernel's 57.14 % has no line information");
    shell("cp app.debug root/bin");
    assert_lines();
    /* Past the section's header of 24 bytes, and zlib's of two. */
    shell("offset=$(readelf -SW app.debug 2>&1 | sed -n 's/.* .debug_info *PROGBITS *[0-9a-f]* "
          "\\([0-9a-f]*\\) .* C .*/\\1/p') && printf 'damaged!' | "
          "dd of=root/bin/app.debug bs=1 seek=$((0x$offset + 26)) conv=notrunc status=none");
    assert_report("lines perf.data --sysroot root",
                  "source,line,function,self_ns\n,,core,4\n,,outer,3\n,,main,0\n");
}

static void test_line_choices(void)
{
    compile_inlined(DEBUG);
    write_inlined_samples();
    assert_report("lines perf.data --sysroot root --function middle",
                  "line,function,self_ns,inclusive_ns\n4,leaf,1,3\n2,middle,0,3\n");
    assert_report("lines perf.data --sysroot root --function main",
                  "line,inclusive_pct\n6,42.8571\n");
    assert_report("lines perf.data --sysroot root --to 5",
                  "line,inclusive_pct\n4,100.0000\n2,100.0000\n3,100.0000\n6,100.0000\n");
    assert_contains(try_shell("threadline-cli lines perf.data --function absent").err,
                    "No function named");
}

static void test_shared_line(void)
{
    write_file("app.cc",
               "template <class T> T twice(T x) { return x + x; }\n"
               "int main() { return twice(1) + twice(1L); }\n",
               -1);
    shell("mkdir -p root/bin && c++ -g -no-pie app.cc -o root/bin/app");
    char **starts = split(shell("nm root/bin/app | awk '/twice/ { print \"0x\" $1 }'"), "\n");
    write_perf("perf.data", (PerfLayout){0},
               text("0 0 7 map 0x400000 0x2000 0 /bin/app\n1 0 7 sample 1 user %s\n"
                    "2 0 7 sample 3 user %s\n",
                    starts[0], starts[1]));
    assert_report("lines perf.data --sysroot root",
                  "line,function,functions,self_ns\n1,long twice<long>(long),2,4\n");
}

/* The figures are those of "perf report --sort srcline". */
static void test_daemon_lines(void)
{
    const Table *lines = report("lines " DAEMON);
    assert_table(where(where(lines, "source", "forkd.c"), "line", "11"),
                 "function,object,self_samples\nf_child,forkd,1367\n");
    assert_table(where(where(lines, "source", "recurse.c"), "line", "16"),
                 "function,self_samples,inclusive_samples\npong,61,61\n");
    g_assert_cmpint(sum(lines, "self_samples"), ==, 2018);
    /* Only the last worker runs the second program. */
    g_assert_cmpint(
        sum(where(report("lines " DAEMON " --pid 429"), "object", "recurse"), "self_samples"), ==,
        0);
    assert_table(where(report("lines " DAEMON " --by process"), "function", "f_child"),
                 "pid\n429\n430\n431\n432\n");
}

static void test_exact_call_lines(void)
{
    assert_report("lines corpus/recorded/daemon-calls --function f_child",
                  "source,line,self_samples\nforkd.c,11,\n");
    assert_contains(try_shell("threadline-cli lines corpus/recorded/daemon-calls").err,
                    "at its first line");
}

static void test_source_paths(void)
{
    g_assert_cmpstr(tl_source_path("/w/build", "../src/./a.c"), ==, "/w/src/a.c");
    g_assert_cmpstr(tl_source_path("/w", "/usr/include/a.h"), ==, "/usr/include/a.h");
    g_assert_cmpstr(tl_source_path("./elf", "./elf/rtld.c"), ==, "elf/rtld.c");
    g_assert_cmpstr(tl_source_path(".", "../../a.c"), ==, "../../a.c");
}

static TlSourceText read_source(const char *path, int line)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    g_ptr_array_add(candidates, "absent");
    g_ptr_array_add(candidates, (gpointer)path);
    return tl_source_text_read(candidates, line);
}

static void test_source_text(void)
{
    shell("mkfifo pipe && seq 100000 >long && printf 'a\\0b' >binary && ln -s /dev/zero device && "
          "head -c 70000000 /dev/zero | tr '\\0' x >wide");
    static const struct {
        const char *path;
        int line;
        TlSourceOutcome outcome;
    } cases[] = {
        {"none", 1, TL_SOURCE_MISSING},      {"pipe", 1, TL_SOURCE_UNREADABLE},
        {"device", 1, TL_SOURCE_UNREADABLE}, {".", 1, TL_SOURCE_UNREADABLE},
        {"binary", 1, TL_SOURCE_BINARY},     {"wide", 2, TL_SOURCE_TOO_LARGE},
        {"long", 100000, TL_SOURCE_FOUND},   {"long", 100001, TL_SOURCE_TOO_SHORT},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(TlSourceText) source = read_source(cases[i].path, cases[i].line);
        g_assert_cmpint(source.outcome, ==, cases[i].outcome);
    }
    g_auto(TlSourceText) part = read_source("long", 50000);
    g_assert_false(part.is_whole);
    g_assert_cmpstr(split(part.text->str, "\n")[50000 - part.first_line], ==, "50000");
    write_file("odd", "a\rb\r\n\tcaf\xe9\nlast", -1);
    g_auto(TlSourceText) odd = read_source("odd", 3);
    g_assert_cmpstr(odd.text->str, ==, "ab\n\tcaf\ufffd\nlast");
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_data_case("/symbols/position-independent", test_kind_of_binary, "-pie -fPIE");
    add_data_case("/symbols/fixed-address", test_kind_of_binary, "-no-pie");
    add_data_case("/symbols/shared-library", test_kind_of_binary, "-shared -fPIC");
    add_case("/symbols/separate-debug-file", test_separate_debug_file);
    add_case("/symbols/perf-cache", test_perf_cache);
    add_case("/symbols/wrong-build-id", test_wrong_build_id);
    add_case("/symbols/kernel", test_kernel_symbols);
    add_corpus_case("/symbols/kernel-is-not-read-ahead", test_kernel_is_not_read_ahead);
    add_data_case("/symbols/lines/inlined/dwarf-5", test_inlined, DEBUG "-gdwarf-5");
    add_data_case("/symbols/lines/inlined/dwarf-4", test_inlined, DEBUG "-gdwarf-4");
    add_data_case("/symbols/lines/inlined/link-time", test_inlined, DEBUG "-flto");
    add_case("/symbols/lines/separate-debug-file", test_lines_in_debug_file);
    add_case("/symbols/lines/without-index", test_lines_without_index);
    add_case("/symbols/lines/choices", test_line_choices);
    add_case("/symbols/lines/shared-line", test_shared_line);
    add_case("/symbols/lines/daemon", test_daemon_lines);
    add_case("/symbols/lines/exact-calls", test_exact_call_lines);
    add_case("/symbols/source/paths", test_source_paths);
    add_case("/symbols/source/text", test_source_text);
    return g_test_run();
}
