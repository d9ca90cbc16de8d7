#include "model/model.h"

#include "model/gaps.h"
#include "model/interrupts.h"
#include "model/lives.h"
#include "model/mappings.h"
#include "model/namespaces.h"
#include "model/preview.h"
#include "model/processes.h"
#include "model/repeats.h"
#include "model/scheduler.h"
#include "model/syscalls.h"
#include "model/tasks.h"

static void (*const trackers[TL_ROLE_COUNT])(TlModel *model, TlNow *now) = {
    [TL_ROLE_NOTICE] = tl_gaps_on_notice,
    [TL_ROLE_SWITCH] = tl_scheduler_on_switch,
    [TL_ROLE_WAKING] = tl_scheduler_on_wake,
    [TL_ROLE_WAKEUP] = tl_scheduler_on_wake,
    [TL_ROLE_WAKEUP_NEW] = tl_scheduler_on_wake,
    [TL_ROLE_FORK] = tl_tasks_on_fork,
    [TL_ROLE_EXEC] = tl_tasks_on_exec,
    [TL_ROLE_EXIT] = tl_tasks_on_exit,
    [TL_ROLE_FREE] = tl_tasks_on_free,
    [TL_ROLE_RENAME] = tl_tasks_on_rename,
    [TL_ROLE_TASK_DUMP] = tl_tasks_on_dump,
    [TL_ROLE_TASK_DECLARATION] = tl_tasks_on_declaration,
    [TL_ROLE_IRQ_DUMP] = tl_interrupts_on_dump,
    [TL_ROLE_SYSCALL_ENTRY] = tl_syscalls_on_entry,
    [TL_ROLE_SYSCALL_EXIT] = tl_syscalls_on_exit,
    [TL_ROLE_IRQ_ENTRY] = tl_interrupts_on_entry,
    [TL_ROLE_VECTOR_ENTRY] = tl_interrupts_on_entry,
    [TL_ROLE_IRQ_EXIT] = tl_interrupts_on_exit,
    [TL_ROLE_SOFTIRQ_ENTRY] = tl_interrupts_on_entry,
    [TL_ROLE_SOFTIRQ_EXIT] = tl_interrupts_on_exit,
    [TL_ROLE_TIMER_ENTRY] = tl_interrupts_on_timer,
    [TL_ROLE_TIMER_EXIT] = tl_interrupts_on_timer,
    [TL_ROLE_BLOCK_DONE] = tl_interrupts_on_block_done,
    [TL_ROLE_NAME_HINT] = tl_tasks_on_name_hint,
    [TL_ROLE_MAP] = tl_mappings_on_map,
    [TL_ROLE_BUILD_ID] = tl_mappings_on_build_id,
};

static void add_new_lanes(TlModel *model)
{
    TlCatalog *catalog = model->trace->catalog;
    guint n_lanes = tl_catalog_count_lanes(catalog);
    for (guint lane = model->cpus->len; lane < n_lanes; lane++) {
        TL_APPEND(model->cpus, TlCpu, .host = catalog->lanes[lane].host, .first_switch = TL_UNKNOWN,
                  .idle_until = -TL_MAX_TIME, .switches_lost = TL_UNKNOWN, .calls_lost = TL_UNKNOWN,
                  .interrupts_lost = TL_UNKNOWN);
        if (catalog->lanes[lane].cpu >= 0)
            tl_host(model, catalog->lanes[lane].host)->recorded_cpus[catalog->lanes[lane].cpu] =
                TRUE;
    }
    g_array_set_size(model->trace->tracks, n_lanes);
}

TlModel *tl_model_new(TlTrace *trace, TlTrackWriter *writer)
{
    TlModel *model = g_new(TlModel, 1);
    *model = (TlModel){
        .trace = trace,
        .writer = writer,
        .tasks = TL_ARRAY_NEW(TlTask),
        .cpus = TL_ARRAY_NEW(TlCpu),
        .hosts = TL_ARRAY_NEW(TlHostState),
        .recent_lives = g_new0(TlRecentLife, TL_RECENT_LIVES),
        .live_threads = g_array_set_size(TL_ARRAY_NEW(guint32), TL_FIRST_TASK),
        .interrupts = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .numbered_calls = g_hash_table_new(NULL, NULL),
        .coverage = tl_gaps_new_coverage(),
        .repeats = tl_repeats_new(),
        .namespaces = tl_namespaces_new(),
    };
    for (guint i = 0; i < TL_FIRST_TASK; i++)
        TL_APPEND(model->tasks, TlTask, .lane = -1, .last_lane = -1, .mode = TL_THREAD_RUNNING);
    return model;
}

void tl_model_follow_catalog(TlModel *model)
{
    for (guint i = model->hosts->len; i < model->trace->catalog->hosts->len; i++)
        TL_APPEND(model->hosts, TlHostState, .threads = g_hash_table_new(NULL, NULL),
                  .processes = g_hash_table_new(NULL, NULL),
                  .irq_names = g_hash_table_new(NULL, NULL), .waits_unknown_until = TL_UNKNOWN,
                  .calls_lost = TL_UNKNOWN, .known_waiters = TL_ARRAY_NEW(guint32));
    add_new_lanes(model);
    tl_gaps_follow_catalog(model);
}

void tl_model_free(TlModel *model)
{
    TL_FOREACH (TlHostState, host, model->hosts) {
        g_hash_table_unref(host->threads);
        g_hash_table_unref(host->processes);
        g_hash_table_unref(host->irq_names);
        g_array_unref(host->known_waiters);
    }
    g_array_unref(model->hosts);
    g_array_unref(model->tasks);
    g_array_unref(model->cpus);
    g_free(model->recent_lives);
    g_array_unref(model->live_threads);
    g_array_unref(model->coverage);
    g_hash_table_unref(model->interrupts);
    g_hash_table_unref(model->numbered_calls);
    tl_repeats_free(model->repeats);
    tl_namespaces_free(model->namespaces);
    g_clear_error(&model->error);
    g_free(model);
}

/* For streams that mix CPUs, whose events each name theirs. */
static void move_to_own_cpu(TlModel *model, TlNow *now)
{
    gint32 cpu = tl_now_id(now, TL_SLOT_OWN_CPU);
    if (cpu < 0 || cpu > TL_MAX_CPU || cpu == tl_trace_cpu(model->trace, now->lane))
        return;
    int lane = tl_catalog_add_lane(model->trace->catalog, now->host, cpu, NULL, &model->error);
    add_new_lanes(model);
    if (lane >= 0)
        now->event->lane = now->lane = lane;
}

static void see_first_event(TlModel *model, const TlNow *now)
{
    if (!model->has_events)
        model->trace->start = now->time;
    model->has_events = tl_host(model, now->host)->has_events = TRUE;
    tl_cpu(model, now->lane)->has_events = TRUE;
}

gboolean tl_model_consume(TlModel *model, TlPendingBlock *pending, GError **error)
{
    TlBatch *batch = &pending->batch;
    TlTrace *trace = model->trace;
    model->pending = pending;
    model->batch_number++;
    g_array_set_size(pending->crossing_calls, 0);
    add_new_lanes(model);
    const guint8 *may_repeat = tl_repeats_update(model->repeats, trace->catalog);
    guint32 kept = 0;
    TlClass *const *classes = trace->catalog->classes;
    for (guint32 i = 0, count = batch->n_events; i < count; i++) {
        if (i % TL_PREVIEWED_EVENTS == 0)
            tl_model_preview(model, batch, i);
        TlEvent *event = &batch->events[kept];
        if (kept != i)
            *event = batch->events[i];
        const TlClass *class = classes[event->class_id];
        const TlCpu *cpu = tl_cpu(model, event->lane);
        TlNow now = {.event = event,
                     .class = class,
                     .payload = tl_batch_payload(batch, event),
                     .time = event->time,
                     .lane = event->lane,
                     .host = cpu->host,
                     .thread = cpu->thread};
        if (G_UNLIKELY(tl_class_has(class, TL_SLOT_OWN_CPU))) {
            move_to_own_cpu(model, &now);
            now.thread = tl_cpu(model, now.lane)->thread;
        }
        if (G_UNLIKELY(may_repeat[class->id]) && tl_repeats_recognize(model, &now)) {
            kept++;
            continue;
        }
        if (tl_class_has(class, TL_SLOT_OWN_TID))
            now.thread = tl_tasks_owner(model, &now);
        event->actor = tl_thread(model, now.thread)->actor;
        if (G_UNLIKELY(!tl_cpu(model, now.lane)->has_events) && !class->sideband)
            see_first_event(model, &now);
        model->roles_seen |= TL_ROLE_BIT(class->role);
        if (trackers[class->role])
            trackers[class->role](model, &now);
        if (G_UNLIKELY(may_repeat[class->id]))
            tl_repeats_set_actor(model->repeats, event->actor);
        kept += !class->sideband;
    }
    batch->n_events = kept;
    if (kept)
        trace->end = batch->events[kept - 1].time;
    if (model->error)
        g_propagate_error(error, g_error_copy(model->error));
    return !model->error;
}

void tl_model_finish(TlModel *model)
{
    add_new_lanes(model);
    tl_processes_finish(model);
    tl_scheduler_finish(model);
    tl_gaps_finish(model);
    tl_lives_finish(model);
}
