/* Writes a large kernel trace: bench-generate FOLDER EVENTS THREADS */
#include "support/workload.h"

enum { CPUS = 8 };

int main(int argc, char **argv)
{
    guint64 events, threads;
    if (argc != 4 || !g_ascii_string_to_unsigned(argv[2], 10, 1, G_MAXINT64, &events, NULL) ||
        !g_ascii_string_to_unsigned(argv[3], 10, CPUS, 1 << 22, &threads, NULL)) {
        g_printerr("Usage: bench-generate FOLDER EVENTS THREADS\n");
        return 2;
    }
    workload_write(argv[1], (Workload){.machine.packet_bytes = 1 << 20,
                                       .seed = 1,
                                       .cpus = CPUS,
                                       .threads = (guint)threads,
                                       .events = events});
    return 0;
}
