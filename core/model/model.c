#include "model/model.h"

#include "base/clones.h"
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
        .numbered_calls = g_ptr_array_new_with_free_func(g_free),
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
    g_ptr_array_unref(model->numbered_calls);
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
    now->cpu = tl_cpu(model, now->lane);
    now->thread = now->cpu->thread;
}

static void see_first_event(TlModel *model, const TlNow *now)
{
    if (!model->has_events)
        model->trace->start = now->time;
    model->has_events = tl_host(model, now->host)->has_events = TRUE;
    now->cpu->has_events = TRUE;
}

static inline void track(TlModel *model, TlNow *now)
{
    const TlClass *class = now->class;
    if (tl_class_has(class, TL_SLOT_OWN_TID))
        now->thread = tl_tasks_owner(model, now);
    now->event->actor = tl_thread(model, now->thread)->actor;
    if (G_UNLIKELY(!now->cpu->has_events) && !class->sideband)
        see_first_event(model, now);
    model->roles_seen |= TL_ROLE_BIT(class->role);
    if (trackers[class->role])
        trackers[class->role](model, now);
}

static G_GNUC_NO_INLINE void track_unusual(TlModel *model, TlNow *now, gboolean may_repeat)
{
    model->has_sideband |= now->class->sideband;
    if (tl_class_has(now->class, TL_SLOT_OWN_CPU))
        move_to_own_cpu(model, now);
    if (may_repeat && tl_repeats_recognize(model, now))
        return;
    track(model, now);
    if (may_repeat)
        tl_repeats_set_actor(model->repeats, now->event->actor);
}

static inline TlNow now_of(const TlModel *model, const TlClass *class, const guint8 *bytes,
                           TlEvent *event)
{
    TlCpu *cpu = tl_cpu(model, event->lane);
    return (TlNow){.event = event,
                   .class = class,
                   .payload = {bytes + event->offset, event->size},
                   .time = event->time,
                   .cpu = cpu,
                   .lane = event->lane,
                   .host = cpu->host,
                   .thread = cpu->thread};
}

/* What track() would do for a system call's entry or exit, if that is no more than to call its
 * tracker. No other function sees @now, which so stays in registers. */
G_ALWAYS_INLINE static inline gboolean track_plain_call(TlModel *model, TlNow now)
{
    if (G_UNLIKELY(!now.cpu->has_events || !tl_tasks_owner_is_plain(model, &now)))
        return FALSE;
    TlRole role = now.class->role;
    now.event->actor = tl_thread(model, now.thread)->actor;
    model->roles_seen |= TL_ROLE_BIT(role);
    if (role == TL_ROLE_SYSCALL_ENTRY)
        tl_syscalls_on_entry(model, &now);
    else
        tl_syscalls_on_exit(model, &now);
    return TRUE;
}

TL_CLONED static void track_events(TlModel *model, const TlBatch *batch, guint32 first,
                                   const guint8 *may_repeat)
{
    TlClass *const *classes = model->trace->catalog->classes;
    const guint8 *bytes = batch->bytes;
    const TlEvent *end = batch->events + MIN(first + TL_PREVIEWED_EVENTS, batch->n_events);
    for (TlEvent *event = batch->events + first; event < end; event++) {
        tl_batch_prefetch_room(event, bytes + event->offset);
        const TlClass *class = classes[event->class_id];
        gboolean is_usual = !(may_repeat[event->class_id] | class->sideband) &&
                            !tl_class_has(class, TL_SLOT_OWN_CPU);
        if (G_LIKELY(is_usual) && TL_ROLE_BIT(class->role) & TL_SYSCALL_ROLES &&
            track_plain_call(model, now_of(model, class, bytes, event)))
            continue;
        TlNow now = now_of(model, class, bytes, event);
        if (G_LIKELY(is_usual))
            track(model, &now);
        else
            track_unusual(model, &now, may_repeat[event->class_id]);
    }
}

static void drop_sideband(const TlCatalog *catalog, TlBatch *batch)
{
    guint32 kept = 0;
    for (guint32 i = 0; i < batch->n_events; i++)
        if (!catalog->classes[batch->events[i].class_id]->sideband)
            batch->events[kept++] = batch->events[i];
    batch->n_events = kept;
}

gboolean tl_model_consume(TlModel *model, TlPendingBlock *pending, GError **error)
{
    TlBatch *batch = &pending->batch;
    TlTrace *trace = model->trace;
    model->pending = pending;
    model->batch_number++;
    model->has_sideband = FALSE;
    g_array_set_size(pending->crossing_calls, 0);
    add_new_lanes(model);
    const guint8 *may_repeat = tl_repeats_update(model->repeats, trace->catalog);
    for (guint32 first = 0; first < batch->n_events; first += TL_PREVIEWED_EVENTS) {
        tl_model_preview(model, batch, first);
        track_events(model, batch, first, may_repeat);
    }
    if (model->has_sideband)
        drop_sideband(trace->catalog, batch);
    if (batch->n_events)
        trace->end = batch->events[batch->n_events - 1].time;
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
