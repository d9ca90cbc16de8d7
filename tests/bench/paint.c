/* Times the timeline as the window paints it, without a display: bench-paint TRACE [FILTER]
 * With a filter, the frames show its hits and a selected thread. */
#include "base/startup.h"
#include "frame.h"
#include "load/load.h"
#include "paint/standing.h"
#include "query/gathered.h"
#include "series/spans.h"

#include <math.h>

enum { VIEWS = 100, FRAMES_PER_VIEW = 5, SHORTEST_NS = 100 };

static gint64 began, first_timeline;
static TlOverlays *overlays; /* spans and counters, once the trace has loaded */
static TlHits *hits;

static void paint_first(const TlTrace *trace, gpointer unused)
{
    if (first_timeline || trace->n_events == 0)
        return;
    paint_afresh(trace, tl_trace_everything(trace));
    first_timeline = g_get_monotonic_time() - began;
}

static int compare_times(const void *a, const void *b)
{
    return TL_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

static void print_percentiles(const char *name, gint64 *microseconds, guint count)
{
    qsort(microseconds, count, sizeof *microseconds, compare_times);
    gint64 median = microseconds[count / 2], p99 = microseconds[(count * 99 + 99) / 100 - 1];
    g_print("%s_median_ms %.1f\n%s_p99_ms %.1f\n", name, (double)median / 1000, name,
            (double)p99 / 1000);
}

/* Jumps to views of every order of magnitude, and zooms in on each for a few frames. As in the
 * window, the rows are chosen once for a view, outside the frames. */
static void time_frames(const TlTrace *trace)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double whole = MAX((double)tl_range_length(tl_trace_everything(trace)), SHORTEST_NS);
    gint64 frames[VIEWS * FRAMES_PER_VIEW], choices[VIEWS];
    for (guint view = 0; view < VIEWS; view++) {
        gint64 length = (gint64)(whole * pow(SHORTEST_NS / whole, (double)view / VIEWS));
        gint64 begin = trace->start + (gint64)(g_rand_double(random) * (whole - (double)length));
        gint64 start = g_get_monotonic_time();
        g_autoptr(TlRows) threads =
            active_threads(trace, overlays, (TlRange){begin, begin + length});
        choices[view] = g_get_monotonic_time() - start;
        double place = g_rand_double(random);
        for (guint frame = 0; frame < FRAMES_PER_VIEW; frame++, length = length * 2 / 3) {
            start = g_get_monotonic_time();
            paint_frame(trace, overlays, (TlRange){begin, begin + length}, threads, place, hits);
            frames[view * FRAMES_PER_VIEW + frame] = g_get_monotonic_time() - start;
        }
    }
    print_percentiles("paint", frames, G_N_ELEMENTS(frames));
    print_percentiles("rows", choices, G_N_ELEMENTS(choices));
}

static gboolean search(const TlTrace *trace, const char *text, GError **error)
{
    g_autoptr(TlFilter) filter = tl_filter_new(trace, text, NULL, error);
    hits = filter ? tl_search(trace, filter, NULL, NULL, NULL) : NULL;
    return hits != NULL;
}

int main(int argc, char **argv)
{
    tl_start_up();
    if (argc != 2 && argc != 3) {
        g_printerr("Usage: bench-paint TRACE [FILTER]\n");
        return 2;
    }
    began = g_get_monotonic_time();
    g_autoptr(GError) error = NULL;
    g_autoptr(TlTrace) trace =
        tl_load((const char *[]){argv[1], NULL},
                &(TlLoadOptions){.is_drawn = TRUE, .on_snapshot = paint_first}, NULL, &error);
    if (trace) {
        paint_first(trace, NULL);
        g_print("first_timeline_ms %.0f\n", (double)first_timeline / 1000);
        TlOverlayRequest request = {.trace = trace, .query = &(TlQuery){.range = TL_ALL_TIME}};
        if ((argc == 2 || search(trace, argv[2], &error)) &&
            tl_standing_overlays_build(&request, &overlays, &error) &&
            tl_gathered_prepare(trace, NULL, &error))
            time_frames(trace);
    }
    /* A damaged store would be quick to paint. */
    if (error || !tl_trace_check(trace, &error)) {
        g_printerr("%s\n", error->message);
        return 1;
    }
    return 0;
}
