/* Usage: bench-live ADDRESS SECONDS
 * Follows a live session of this machine, and paints each snapshot as the window does. It prints
 * the longest time that an event took from the traced program to a painted frame. */
#include "base/startup.h"
#include "frame.h"
#include "load/load.h"

/* The first snapshots hold what came before it attached. */
enum { WARM_UP_SECONDS = 3, SHOWN_SECONDS = 10 };

static gint64 shown_until, longest;

static void paint(const TlTrace *trace, gpointer unused)
{
    paint_afresh(trace, (TlRange){MAX(trace->start, trace->end - SHOWN_SECONDS * TL_SECOND),
                                  trace->end + 1});
    /* The oldest event that is new in this frame came right after the newest of the last. */
    if (shown_until - trace->start > WARM_UP_SECONDS * TL_SECOND)
        longest = MAX(longest, g_get_real_time() * 1000 - shown_until);
    shown_until = trace->end;
}

int main(int argc, char **argv)
{
    tl_start_up();
    TlLoadOptions options = {.on_snapshot = paint};
    if (argc != 3 || !tl_duration_parse(argv[2], TL_SECOND, &options.duration)) {
        g_printerr("Usage: bench-live ADDRESS SECONDS\n");
        return 2;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(TlTrace) trace = tl_load((const char *[]){argv[1], NULL}, &options, NULL, &error);
    if (!trace || !longest) {
        g_printerr("%s\n", error ? error->message : "too few events came");
        return 1;
    }
    g_print("longest_ms %.0f\nevents_per_second %.0f\n", (double)longest / 1e6,
            (double)trace->n_events * 1e9 / (double)(trace->end - trace->start));
    return 0;
}
