/* Writes a large kernel trace: bench-generate FOLDER EVENTS THREADS [INSTRUMENTED|marks]
 * INSTRUMENTED of the threads also trace their function calls and mutexes. With marks, each process
 * writes spans and a counter. */
#include "support/workload.h"

enum { CPUS = 8 };

int main(int argc, char **argv)
{
    guint64 events, threads, instrumented = 0;
    gboolean has_marks = argc == 5 && g_str_equal(argv[4], "marks");
    if (argc < 4 || argc > 5 ||
        !g_ascii_string_to_unsigned(argv[2], 10, 1, G_MAXINT64, &events, NULL) ||
        !g_ascii_string_to_unsigned(argv[3], 10, CPUS, 1 << 22, &threads, NULL) ||
        (argc == 5 && !has_marks &&
         !g_ascii_string_to_unsigned(argv[4], 10, 0, threads, &instrumented, NULL))) {
        g_printerr("Usage: bench-generate FOLDER EVENTS THREADS [INSTRUMENTED|marks]\n");
        return 2;
    }
    workload_write(argv[1], (Workload){.machine.packet_bytes = 1 << 20,
                                       .seed = 1,
                                       .cpus = CPUS,
                                       .threads = (guint)threads,
                                       .instrumented = (guint)instrumented,
                                       .has_marks = has_marks,
                                       .events = events});
    return 0;
}
