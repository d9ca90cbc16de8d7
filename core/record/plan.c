#include "record/plan.h"

#include "base/time.h"

#include <glib/gi18n.h>
#include <sys/utsname.h>

enum { SUBBUFFERS = 8, GRAPH_DEPTH = 8 };

#define WORDS(...) g_strdupv((char *[]){__VA_ARGS__, NULL})

gboolean tl_kernel_is_optional(const TlRecordSettings *settings)
{
    return settings->tracer == TL_LTTNG &&
           !(settings->topics & (TL_TOPIC_THREADS | TL_TOPIC_FILES | TL_TOPIC_NETWORK));
}

const char *tl_plan_obstacle(const TlRecordSettings *settings)
{
    if (settings->no_kernel && !tl_kernel_is_optional(settings))
        return _("without the kernel, only LTTng can record, and only locks, calls and spans");
    if (settings->tracer == TL_PERF && settings->topics & TL_TOPIC_SPANS)
        return _("perf cannot record a program's own marks; use LTTng or ftrace for spans");
    if (settings->tracer != TL_LTTNG && settings->topics & TL_TOPIC_NETWORK)
        return _("only LTTng records the headers of packets");
    return NULL;
}

static gboolean is_wanted(const TlIngredient *ingredient, const TlRecordSettings *settings)
{
    struct utsname machine;
    uname(&machine);
    char *rest;
    guint64 version = g_ascii_strtoull(machine.release, &rest, 10) * 1000;
    version += *rest ? g_ascii_strtoull(rest + 1, NULL, 10) : 0;
    return ingredient->topics & settings->topics && version >= ingredient->since_linux &&
           (!ingredient->only_x86 || strstr(machine.machine, "86"));
}

static void add_channel(GPtrArray *setup, char *domain, char *channel, const char *name,
                        guint buffer_mb)
{
    g_autofree char *size = g_strdup_printf("--subbuf-size=%uk", buffer_mb * 1024 / SUBBUFFERS);
    g_autofree char *count = g_strdup_printf("--num-subbuf=%d", SUBBUFFERS);
    g_ptr_array_add(
        setup, WORDS("lttng", "enable-channel", "-s", (char *)name, domain, size, count, channel));
}

static void add_events(GPtrArray *setup, const char *domain, const char *channel, const char *name,
                       const char *events)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "lttng", "enable-event", "-s", name, domain, "-c", channel,
                            NULL);
    tl_add_event_arguments(command, TL_LTTNG, events);
    g_ptr_array_add(setup, g_strv_builder_end(command));
}

static void plan_lttng(TlPlan *plan, const TlRecordSettings *settings, char *name)
{
    char *folder = (char *)settings->folder;
    g_autoptr(GString) preload = g_string_new(NULL);
    for (const TlIngredient *each = tl_ingredients; each->topics; each++) {
        if (!is_wanted(each, settings))
            continue;
        if (each->kernel[TL_LTTNG] && !settings->no_kernel) {
            if (plan->kernel_setup->len == 0)
                add_channel(plan->kernel_setup, "-k", "kernel", name, settings->buffer_mb);
            add_events(plan->kernel_setup, "-k", "kernel", name, each->kernel[TL_LTTNG]);
        }
        if (each->user && plan->user_setup->len == 0) {
            add_channel(plan->user_setup, "-u", "user", name, settings->buffer_mb);
            g_ptr_array_add(plan->user_setup,
                            WORDS("lttng", "add-context", "-s", name, "-u", "-c", "user", "-t",
                                  "vpid", "-t", "vtid", "-t", "procname"));
        }
        if (each->user)
            add_events(plan->user_setup, "-u", "user", name, each->user);
        if (each->preload)
            g_string_append_printf(preload, "%s%s", preload->len ? ":" : "", each->preload);
    }
    plan->uses_kernel = plan->kernel_setup->len > 0;
    plan->preload = preload->len ? g_strdup(preload->str) : NULL;
    plan->create = WORDS("lttng", "create", name, "--output", folder);
    plan->start = WORDS("lttng", "start", name);
    g_ptr_array_add(plan->ending, WORDS("lttng", "stop", name));
    g_ptr_array_add(plan->ending, WORDS("lttng", "save", "--output-path", folder, name));
    g_ptr_array_add(plan->ending, WORDS("lttng", "destroy", name));
}

static guint add_kernel_events(GStrvBuilder *command, const TlRecordSettings *settings)
{
    guint count = 0;
    for (const TlIngredient *each = tl_ingredients; each->topics; each++)
        if (is_wanted(each, settings) && each->kernel[settings->tracer]) {
            tl_add_event_arguments(command, settings->tracer, each->kernel[settings->tracer]);
            /* Each write of the recording would be recorded, and cause the next. */
            if (settings->tracer == TL_PERF && each->roles == TL_SYSCALL_ROLES)
                g_strv_builder_add(command, "--exclude-perf");
            count++;
        }
    return count;
}

static GStrv plan_perf(const TlRecordSettings *settings)
{
    g_autofree char *file = g_build_filename(settings->folder, "perf.data", NULL);
    g_autofree char *size = g_strdup_printf("%uM", settings->buffer_mb);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "perf", "record", "-a", "-N", "-o", file, "-m", size, NULL);
    add_kernel_events(command, settings);
    g_strv_builder_add(command, "--");
    return g_strv_builder_end(command);
}

/* Events go to an instance of our own. Marks and function graphs come only in the main buffer. */
static GStrv plan_ftrace(const TlRecordSettings *settings, const char *name, GPid followed)
{
    g_autofree char *file = g_build_filename(settings->folder, "trace.dat", NULL);
    g_autofree char *size = g_strdup_printf("%u", settings->buffer_mb * 1024);
    g_autofree char *pid = g_strdup_printf("%d", followed);
    g_autofree char *depth = g_strdup_printf("%d", GRAPH_DEPTH);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "trace-cmd", "record", "-o", file, NULL);
    if (settings->topics & TL_TOPIC_CALLS)
        g_strv_builder_add_many(command, "-b", size, "-p", "function_graph", "--max-graph-depth",
                                depth, "-c", followed ? "-P" : "-F", followed ? pid : NULL, NULL);
    else if (settings->topics & TL_TOPIC_SPANS)
        g_strv_builder_add_many(command, "-b", size, "-p", "nop", NULL);
    g_autoptr(GStrvBuilder) events = g_strv_builder_new();
    if (add_kernel_events(events, settings)) {
        g_auto(GStrv) words = g_strv_builder_end(events);
        g_strv_builder_add_many(command, "-B", name, "-b", size, NULL);
        g_strv_builder_addv(command, (const char **)words);
    }
    return g_strv_builder_end(command);
}

static GPtrArray *commands_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
}

TlPlan *tl_plan_new(const TlRecordSettings *settings, const char *name, GPid followed)
{
    TlPlan *plan = g_new(TlPlan, 1);
    *plan = (TlPlan){.kernel_setup = commands_new(),
                     .user_setup = commands_new(),
                     .ending = commands_new(),
                     .uses_kernel = TRUE,
                     .uses_main_buffer = settings->tracer == TL_FTRACE &&
                                         settings->topics & (TL_TOPIC_CALLS | TL_TOPIC_SPANS)};
    if (settings->tracer == TL_LTTNG)
        plan_lttng(plan, settings, (char *)name);
    else
        plan->wrapper = settings->tracer == TL_PERF ? plan_perf(settings)
                                                    : plan_ftrace(settings, name, followed);
    return plan;
}

void tl_plan_free(TlPlan *plan)
{
    g_strfreev(plan->create);
    g_strfreev(plan->start);
    g_strfreev(plan->wrapper);
    g_ptr_array_unref(plan->kernel_setup);
    g_ptr_array_unref(plan->user_setup);
    g_ptr_array_unref(plan->ending);
    g_free(plan->preload);
    g_free(plan);
}

static void add_line(GString *script, GStrv command)
{
    g_autofree char *text = command ? tl_command_text((const char *const *)command) : NULL;
    if (text)
        g_string_append_printf(script, "%s\n", text);
}

static void add_lines(GString *script, const GPtrArray *commands)
{
    for (guint i = 0; i < commands->len; i++)
        add_line(script, commands->pdata[i]);
}

/* The command for as long as which the tracer records. */
static GStrv workload_of(const TlPlan *plan, const TlRecordTarget *target)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autofree char *preload = g_strconcat("LD_PRELOAD=", plan->preload, NULL);
    g_autofree char *pid = g_strdup_printf("--pid=%d", target->pid);
    TlTimeText seconds = tl_seconds_text(target->duration);
    if (plan->wrapper)
        g_strv_builder_addv(command, (const char **)plan->wrapper);
    if (target->duration)
        g_strv_builder_add_many(command, target->program || target->pid ? "timeout" : "sleep",
                                seconds.text, NULL);
    if (target->program && plan->preload)
        g_strv_builder_add_many(command, "env", preload, NULL);
    if (target->program)
        g_strv_builder_addv(command, (const char **)target->program);
    else if (target->pid)
        g_strv_builder_add_many(command, "tail", pid, "-f", "/dev/null", NULL);
    else if (!target->duration) /* until Enter */
        g_strv_builder_add_many(command, "head", "-n", "1", NULL);
    return g_strv_builder_end(command);
}

char *tl_plan_script(const TlRecordSettings *settings, const TlRecordTarget *target)
{
    g_autoptr(TlPlan) plan = tl_plan_new(settings, "threadline", target->pid);
    g_autofree char *symbols = g_build_filename(settings->folder, "kallsyms", NULL);
    g_auto(GStrv) workload = workload_of(plan, target);
    GString *script = g_string_new(NULL);
    add_line(script, (char *[]){"mkdir", "-p", (char *)settings->folder, NULL});
    add_line(script, plan->create);
    add_lines(script, plan->kernel_setup);
    add_lines(script, plan->user_setup);
    add_line(script, plan->start);
    add_line(script, workload);
    add_lines(script, plan->ending);
    if (plan->uses_kernel)
        add_line(script, (char *[]){"cp", "/proc/kallsyms", symbols, NULL});
    return g_string_free(script, FALSE);
}
