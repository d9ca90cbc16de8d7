/* Names for addresses, in binaries that are compiled here. nm and readelf give the answers. */
#include "support/perf-script.h"
#include "support/table.h"

#define BUILD_ID "00112233445566778899aabbccddeeff00112233"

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
    assert_contains(try_shell("threadline-cli functions perf.data --kallsyms hidden").err,
                    "as root");
    assert_refused("functions perf.data --kallsyms absent", 1, "absent");
    assert_refused("functions perf.data --sysroot absent", 1, "absent");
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
    return g_test_run();
}
