#include "record/recipes.h"

#include <glib/gi18n.h>

const char *const tl_tracer_names[] = {"lttng", "perf", "ftrace", NULL};
const char *const tl_topic_names[] = {"threads", "locks",   "files", "calls",
                                      "spans",   "network", NULL};

#define TIMELINE (TL_TOPIC_THREADS | TL_TOPIC_LOCKS | TL_TOPIC_FILES | TL_TOPIC_NETWORK)
#define TRACEPOINTS(events) [TL_PERF] = (events), [TL_FTRACE] = (events)

const TlIngredient tl_ingredients[] = {
    {.topics = TIMELINE,
     .kernel = {[TL_LTTNG] = "sched_switch,sched_process_*,lttng_statedump_*",
                TRACEPOINTS("sched:sched_switch,sched:sched_process_*,task:*")},
     .roles = TL_SWITCH_ROLES,
     .when_missing = N_("The trace has no sched_switch events, so who runs where is unknown.")},
    {.topics = TIMELINE,
     .kernel = {[TL_LTTNG] = "sched_waking,sched_wakeup*",
                TRACEPOINTS("sched:sched_waking,sched:sched_wakeup*")},
     .roles = TL_WAKE_ROLES,
     .when_missing = N_("The trace has no sched_waking events, so a wait for a CPU after a sleep "
                        "counts as blocked.")},
    {.topics = TIMELINE,
     .kernel = {[TL_LTTNG] = TL_ALL_SYSCALLS, TRACEPOINTS("raw_syscalls:*")},
     .roles = TL_SYSCALL_ROLES,
     .when_missing =
         N_("The trace has no system call events, so user and kernel time cannot be told apart.")},
    {.topics = TIMELINE,
     .kernel = {[TL_LTTNG] = "irq_*,timer_hrtimer_expire_*",
                TRACEPOINTS("irq:*,timer:hrtimer_expire_*")},
     .roles = TL_INTERRUPT_ROLES,
     .when_missing = N_(
         "The trace has no interrupt events, so time in interrupts counts as the thread’s own.")},
    {.topics = TIMELINE,
     .kernel = {[TL_LTTNG] = "x86_irq_vectors_*",
                /* The kernel refuses to let perf sample irq_work_exit. */
                [TL_PERF] = "irq_vectors:local_timer_*,irq_vectors:reschedule_*,irq_vectors:call_*",
                [TL_FTRACE] = "irq_vectors:*"},
     .only_x86 = TRUE,
     .roles = TL_ROLE_BIT(TL_ROLE_VECTOR_ENTRY),
     .when_missing =
         N_("The trace has no irq_vectors events, so time in timer interrupts and those "
            "between CPUs counts as the thread’s own, and a wake-up from one may be put "
            "down to that thread.")},
    {.topics = TIMELINE,
     .kernel = {[TL_LTTNG] = "block_rq_*,block_bio_queue",
                TRACEPOINTS("block:block_rq_*,block:block_bio_queue")}},
    {.topics = TL_TOPIC_NETWORK, .kernel = {[TL_LTTNG] = "net_dev_queue,net_if_receive_skb"}},
    {.topics = TL_TOPIC_LOCKS, .kernel = {TRACEPOINTS("lock:contention_*")}, .since_linux = 5019},
    {.topics = TL_TOPIC_LOCKS,
     .user = "lttng_ust_pthread:*",
     .preload = "liblttng-ust-pthread-wrapper.so.1",
     .roles = TL_MUTEX_ROLES,
     .when_missing = N_(
         "The trace has no pthread mutex events, so which thread holds which mutex is unknown.")},
    /* DWARF, since distributions build their libraries without frame pointers. */
    {.topics = TL_TOPIC_CALLS,
     .kernel = {[TL_PERF] = "cpu-clock/freq=499,call-graph=dwarf/"},
     .user = "lttng_ust_cyg_profile:*",
     .preload = "liblttng-ust-cyg-profile.so.1"},
    {.topics = TL_TOPIC_SPANS, .user = "*"},
    /* These tie addresses to binaries, and keep a forked child traced. */
    {.topics = TL_TOPIC_LOCKS | TL_TOPIC_CALLS | TL_TOPIC_SPANS,
     .user = "lttng_ust_statedump:*,lttng_ust_lib:*",
     .preload = "liblttng-ust-fork.so.1"},
    {.topics = 0},
};

void tl_add_event_arguments(GStrvBuilder *command, TlTracer tracer, const char *events)
{
    if (tracer == TL_LTTNG) {
        g_strv_builder_add_many(command, events,
                                g_str_equal(events, TL_ALL_SYSCALLS) ? "--all" : NULL, NULL);
        return;
    }
    /* trace-cmd takes one at a time. */
    g_auto(GStrv) parts = g_strsplit(events, ",", tracer == TL_PERF ? 1 : -1);
    for (char **part = parts; *part; part++)
        g_strv_builder_add_many(command, "-e", *part, NULL);
}

char *tl_command_text(const char *const *command)
{
    GString *text = g_string_new(NULL);
    for (; *command; command++) {
        const char *word = *command;
        gboolean is_plain =
            *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,:/@")];
        g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
        g_string_append_printf(text, "%s%s", text->len ? " " : "", quoted);
    }
    return g_string_free(text, FALSE);
}

char *tl_ingredient_advice(const TlIngredient *ingredient, TlTracer tracer)
{
    static const char *const beginnings[TL_TRACERS][4] = {
        [TL_LTTNG] = {"lttng", "enable-event", "--kernel"},
        [TL_PERF] = {"perf", "record", "-a"},
        [TL_FTRACE] = {"trace-cmd", "record"}};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (ingredient->kernel[tracer]) {
        g_strv_builder_addv(builder, (const char **)beginnings[tracer]);
        tl_add_event_arguments(builder, tracer, ingredient->kernel[tracer]);
    } else {
        g_strv_builder_add_many(builder, "lttng", "enable-event", "--userspace", ingredient->user,
                                NULL);
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autofree char *command = tl_command_text((const char *const *)words);
    return ingredient->preload
               ? g_strdup_printf(_("Record them with “%s” and “LD_PRELOAD=%s PROGRAM”."), command,
                                 ingredient->preload)
               : g_strdup_printf(_("Record them with “%s”."), command);
}
