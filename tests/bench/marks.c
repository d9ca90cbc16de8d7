/* Prints ftrace text with that many spans, and as many samples of counters: bench-marks COUNT */
#include <glib.h>
#include <stdio.h>

enum { THREADS = 32, THREADS_PER_PROCESS = 2, CPUS = 8, DEPTH = 3, NAMES = 200, FIRST_TID = 1000 };

static guint64 now_us;

G_GNUC_PRINTF(2, 3) static void mark(int thread, const char *format, ...)
{
    now_us++;
    printf("app-%d (%d) [%03d] %" G_GUINT64_FORMAT ".%06d: print: ", FIRST_TID + thread,
           FIRST_TID + thread - thread % THREADS_PER_PROCESS, thread % CPUS,
           now_us / G_USEC_PER_SEC, (int)(now_us % G_USEC_PER_SEC));
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

int main(int argc, char **argv)
{
    guint64 count;
    if (argc != 2 || !g_ascii_string_to_unsigned(argv[1], 10, 1, G_MAXINT64, &count, NULL)) {
        g_printerr("Usage: bench-marks COUNT\n");
        return 2;
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int depths[THREADS] = {0};
    puts("# tracer: nop");
    for (guint64 begun = 0; begun < count;) {
        int thread = g_rand_int_range(random, 0, THREADS);
        int pid = FIRST_TID + thread - thread % THREADS_PER_PROCESS;
        if (g_rand_int_range(random, 0, DEPTH) < depths[thread]) {
            mark(thread, "E\n");
            depths[thread]--;
            continue;
        }
        mark(thread, "B|%d|step %d\n", pid, g_rand_int_range(random, 0, NAMES));
        mark(thread, "C|%d|queue|%d\n", pid, g_rand_int_range(random, 0, 1000));
        depths[thread]++;
        begun++;
    }
    return ferror(stdout);
}
