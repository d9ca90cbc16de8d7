#include "reader/perf/off-cpu.h"

struct TlPerfOffCpu {
    GHashTable *exits; /* the time of the last, by tid */
    GHashTable *pids;
    guint64 last_time;
};

TlPerfOffCpu *tl_perf_off_cpu_new(void)
{
    TlPerfOffCpu *off_cpu = g_new(TlPerfOffCpu, 1);
    *off_cpu = (TlPerfOffCpu){.exits = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                              .pids = g_hash_table_new(NULL, NULL)};
    return off_cpu;
}

void tl_perf_off_cpu_free(TlPerfOffCpu *off_cpu)
{
    g_hash_table_unref(off_cpu->exits);
    g_hash_table_unref(off_cpu->pids);
    g_free(off_cpu);
}

void tl_perf_off_cpu_see(TlPerfOffCpu *off_cpu, const TlPerfRecord *record)
{
    TlBytes body = record->body;
    if (record->has_time)
        off_cpu->last_time = MAX(off_cpu->last_time, record->time);
    if (record->type == PERF_RECORD_COMM || record->type == PERF_RECORD_FORK)
        g_hash_table_add(off_cpu->pids, GINT_TO_POINTER((gint32)tl_bytes_integer(&body, 4)));
    if (record->type != PERF_RECORD_EXIT || !record->has_time || !record->time)
        return;
    gpointer tid = GINT_TO_POINTER(tl_perf_forked_or_exited(record));
    const guint64 *earlier = g_hash_table_lookup(off_cpu->exits, tid);
    if (!earlier || *earlier < record->time)
        g_hash_table_insert(off_cpu->exits, tid, g_memdup2(&record->time, sizeof record->time));
}

guint64 tl_perf_off_cpu_time_of_sums(const TlPerfOffCpu *off_cpu, gint64 tid)
{
    const guint64 *exit_time = g_hash_table_lookup(off_cpu->exits, GINT_TO_POINTER(tid));
    return exit_time ? *exit_time - 1 : off_cpu->last_time;
}

void tl_perf_off_cpu_order_ids(const TlPerfOffCpu *off_cpu, TlPerfRecord *sample)
{
    gint64 pid = sample->pid;
    if (g_hash_table_contains(off_cpu->pids, GINT_TO_POINTER(pid)) ||
        !g_hash_table_contains(off_cpu->pids, GINT_TO_POINTER(sample->tid)))
        return;
    sample->pid = sample->tid;
    sample->tid = pid;
}
