#include "counters/counter.h"

#include <glib/gi18n.h>

static const struct {
    const char *name;
    TlCounterUnit unit;
} kinds[TL_COUNTER_KINDS] = {
    [TL_COUNTER_FREQUENCY] = {.name = N_("frequency"), .unit = TL_UNIT_KHZ},
    [TL_COUNTER_IDLE_STATE] = {.name = N_("idle state")},
    [TL_COUNTER_RESIDENT] = {.name = N_("resident memory"), .unit = TL_UNIT_BYTES},
    [TL_COUNTER_ANONYMOUS] = {.name = N_("anonymous memory"), .unit = TL_UNIT_BYTES},
    [TL_COUNTER_MALLOC] = {.name = N_("malloc balance"), .unit = TL_UNIT_BYTES},
    [TL_COUNTER_QUEUE_DEPTH] = {.name = "queue depth", .unit = TL_UNIT_REQUESTS},
    [TL_COUNTER_THROUGHPUT] = {.name = "throughput", .unit = TL_UNIT_BYTES_PER_SECOND},
    [TL_COUNTER_RUNNABLE] = {.name = N_("runnable threads"), .unit = TL_UNIT_THREADS},
};

const char *tl_counter_kind_name(TlCounterKind kind)
{
    return kinds[kind].name;
}

TlCounterKind tl_counter_kind_named(const char *name)
{
    for (TlCounterKind kind = 0; kind < TL_COUNTER_KINDS; kind++)
        if (g_strcmp0(kinds[kind].name, name) == 0)
            return kind;
    return TL_COUNTER_PROGRAM;
}

TlCounterUnit tl_counter_kind_unit(TlCounterKind kind)
{
    return kinds[kind].unit;
}

const char *tl_counter_unit_name(TlCounterUnit unit)
{
    static const char *const names[] = {[TL_UNIT_KHZ] = "kHz",
                                        [TL_UNIT_BYTES] = "bytes",
                                        [TL_UNIT_THREADS] = "threads",
                                        [TL_UNIT_REQUESTS] = "requests",
                                        [TL_UNIT_BYTES_PER_SECOND] = "bytes/s"};
    return names[unit];
}

guint32 tl_counter_id(const char *name, TlCounterSubject subject)
{
    g_autofree char *text = g_strdup_printf("%u %u %d %d %u %s", subject.kind, subject.host,
                                            subject.cpu, subject.pid, subject.process, name);
    return g_quark_from_string(text);
}

TlCounterKind tl_counter_kind_of_id(guint32 id)
{
    return (TlCounterKind)g_ascii_strtoull(g_quark_to_string(id), NULL, 10);
}

const char *tl_counter_title(const TlCounterInfo *counter)
{
    return kinds[counter->subject.kind].name ? _(counter->name) : counter->name;
}
