#include "counters/disk.h"

#include "base/text.h"
#include "io/disks.h"

#include <glib/gi18n.h>

/* Throughput is that of the requests which ended in the last of these. */
enum { PERIODS_PER_SECOND = 100 };
#define PERIOD (TL_SECOND / PERIODS_PER_SECOND)

typedef struct {
    const char *name;
    guint32 host;
    guint64 bytes;
    gboolean is_active; /* its last sample is not zero, or the next will not be */
} Rate;

typedef struct {
    const TlTrace *trace;
    const TlDisks *disks;
    TlCounterBuilder *builder;
    Rate *rates; /* for each disk, of reads and of writes */
    const char **queue_names;
    GPtrArray *active;
    gint64 period_end;
} Meter;

static void end_periods(Meter *meter, gint64 now)
{
    for (; meter->period_end <= now && meter->active->len; meter->period_end += PERIOD) {
        tl_counter_builder_advance(meter->builder, meter->period_end);
        for (guint i = meter->active->len; i-- > 0;) {
            Rate *rate = meter->active->pdata[i];
            tl_counter_builder_add(meter->builder, rate->name,
                                   tl_counter_of_host(TL_COUNTER_THROUGHPUT, rate->host),
                                   (double)rate->bytes * PERIODS_PER_SECOND);
            rate->is_active = rate->bytes > 0;
            rate->bytes = 0;
            if (!rate->is_active)
                g_ptr_array_remove_index_fast(meter->active, i);
        }
    }
    if (meter->period_end <= now)
        meter->period_end = now + PERIOD - (now - meter->trace->start) % PERIOD;
    tl_counter_builder_advance(meter->builder, now);
}

static void add_request(const TlRequest *request, gpointer data)
{
    Meter *meter = data;
    if (request->unfinished || request->failed || request->disk >= meter->disks->disks->len ||
        (request->kind != TL_REQUEST_READ && request->kind != TL_REQUEST_WRITE))
        return;
    end_periods(meter, request->in_device.end);
    Rate *rate = &meter->rates[2 * request->disk + (request->kind == TL_REQUEST_WRITE)];
    rate->bytes += request->bytes;
    if (!rate->is_active)
        g_ptr_array_add(meter->active, rate);
    rate->is_active = TRUE;
}

static void add_depth(guint32 disk, gint64 time, guint depth, gpointer data)
{
    Meter *meter = data;
    if (disk >= meter->disks->disks->len)
        return;
    end_periods(meter, time);
    tl_counter_builder_add(
        meter->builder, meter->queue_names[disk],
        tl_counter_of_host(TL_COUNTER_QUEUE_DEPTH, TL_AT(meter->disks->disks, TlDisk, disk)->host),
        depth);
}

static gboolean build_disk_counters(const TlAnalysisBuild *build, GError **error)
{
    const TlTrace *trace = build->trace;
    const TlDisks *disks = build->arguments;
    g_autofree TlCounterKinds *sources = g_new0(TlCounterKinds, trace->n_classes);
    for (guint id = 0; id < trace->n_classes; id++)
        if (tl_trace_class(trace, id)->role == TL_ROLE_BLOCK_DONE)
            sources[id] = 1 << TL_COUNTER_QUEUE_DEPTH | 1 << TL_COUNTER_THROUGHPUT;
    guint count = disks->disks->len;
    g_autofree Rate *rates = g_new(Rate, (gsize)2 * count);
    g_autofree const char **queue_names = g_new(const char *, count);
    for (guint i = 0; i < 2 * count; i++) {
        const char *device = disks->names->pdata[i / 2];
        queue_names[i / 2] = tl_intern_printf("%s queue depth", device);
        rates[i] =
            (Rate){.name = tl_intern_printf("%s %s throughput", device, i % 2 ? "write" : "read"),
                   .host = TL_AT(disks->disks, TlDisk, i / 2)->host};
    }
    g_autoptr(GPtrArray) active = g_ptr_array_new();
    Meter meter = {.trace = trace,
                   .disks = disks,
                   .builder = tl_counter_builder_new(build, sources),
                   .rates = rates,
                   .queue_names = queue_names,
                   .active = active,
                   .period_end = trace->start};
    g_autoptr(GArray) same_disks = TL_ARRAY_NEW(TlDisk);
    g_autoptr(GPtrArray) same_names = g_ptr_array_new();
    tl_requests_find(
        trace, same_disks, same_names,
        &(TlRequestObserver){.found = add_request, .depth_changed = add_depth, .data = &meter},
        build->cancellable);
    end_periods(&meter, trace->end);
    return tl_counter_builder_finish(meter.builder, error);
}

TlCounterSet *tl_disk_counters_get(const TlTrace *trace, GCancellable *cancellable, GError **error)
{
    static const TlAnalysisClass class = {
        .name = "disk-counters",
        .title = N_("Measuring the disks"),
        .size = sizeof(TlCounterSet),
        .build = build_disk_counters,
        .open = tl_counter_set_open,
    };
    /* A disk's first requests may come before its name. */
    g_autoptr(TlDisks) disks = tl_disks_get(trace, cancellable, error);
    return disks
               ? tl_analysis_get(&class, trace, &(TlAnalysisVariant){.key = "", .arguments = disks},
                                 cancellable, error)
               : NULL;
}
