#include "record/recorder.h"

#include "base/error.h"
#include "base/io.h"
#include "load/load.h"
#include "record/binaries.h"
#include "record/keeper.h"
#include "record/machine.h"
#include "record/program.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>

enum { POLL_MS = 20, PKEXEC_DISMISSED = 126, PKEXEC_REFUSED = 127 };

typedef struct {
    TlRecordSettings settings;
    const TlRecordTarget *target;
    const TlRecordObserver *observer;
    GPid keeper, program; /* the second is 0 unless it runs */
    int to_keeper;
    FILE *from_keeper;
} Recorder;

G_GNUC_PRINTF(2, 3)
static void warn(const Recorder *recorder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    recorder->observer->on_warning(message, recorder->observer->data);
}

static gboolean is_alive(GPid pid)
{
    return kill(pid, 0) == 0 || errno == EPERM;
}

static gboolean check_target(const Recorder *recorder, const TlPlan *plan, GError **error)
{
    const TlRecordTarget *target = recorder->target;
    g_autofree char *found = target->program ? g_find_program_in_path(target->program[0]) : NULL;
    if (target->program && !found)
        return tl_fail(error, TL_ERROR_INPUT, _("%s: no such program"), target->program[0]);
    if (target->pid && !is_alive(target->pid))
        return tl_fail(error, TL_ERROR_INPUT, _("there is no process %d"), target->pid);
    guint topics = recorder->settings.topics;
    if (!target->program && !target->pid && plan->uses_main_buffer && topics & TL_TOPIC_CALLS)
        return tl_fail(error, TL_ERROR_USAGE,
                       _("ftrace records the calls of one program or process"));
    if (!target->program && plan->preload && topics & (TL_TOPIC_LOCKS | TL_TOPIC_CALLS))
        warn(recorder, _("Mutexes and calls are seen only in programs started with LD_PRELOAD=%s."),
             plan->preload);
    return TRUE;
}

static gboolean make_folder(const char *folder, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0 || access(folder, W_OK) != 0)
        return tl_fail_errno(error, TL_ERROR_OUTPUT, folder);
    g_autoptr(GPtrArray) contents = tl_list_folder(folder, error);
    return contents &&
           (contents->len == 0 ||
            tl_fail(error, TL_ERROR_OUTPUT, _("%s is not empty; choose a new folder"), folder));
}

static char *find_keeper(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *beside = self ? g_canonicalize_filename("../threadline-cli", self) : NULL;
    if (beside && g_file_test(beside, G_FILE_TEST_IS_EXECUTABLE))
        return g_steal_pointer(&beside);
    return g_find_program_in_path("threadline-cli") ?: g_strdup("threadline-cli");
}

static gboolean start_keeper(Recorder *recorder, const TlPlan *plan, GError **error)
{
    TlRecordSettings *settings = &recorder->settings;
    gboolean needs_root = tl_needs_root(settings, plan);
    g_autofree char *pkexec = needs_root ? g_find_program_in_path("pkexec") : NULL;
    if (needs_root && !pkexec && !tl_kernel_is_optional(settings))
        return tl_fail(error, TL_ERROR_INPUT,
                       _("the tracer needs root, and pkexec is not installed to ask for it. %s"),
                       tl_permission_advice(settings->tracer));
    if (needs_root && !pkexec) {
        warn(recorder, _("Recording without the kernel's events, which need root. %s"),
             tl_permission_advice(settings->tracer));
        settings->no_kernel = TRUE;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *keeper = find_keeper();
    if (pkexec)
        g_strv_builder_add(builder, pkexec);
    g_strv_builder_add(builder, keeper);
    /* The program will be forked by this thread. */
    tl_keeper_add_arguments(builder, settings, recorder->target->pid ?: gettid());
    g_auto(GStrv) command = g_strv_builder_end(builder);
    int output;
    if (!g_spawn_async_with_pipes(NULL, command, NULL,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, NULL, NULL,
                                  &recorder->keeper, &recorder->to_keeper, &output, NULL, error))
        return FALSE;
    recorder->from_keeper = fdopen(output, "r");
    return TRUE;
}

/* Returns TRUE once the keeper is ready, and FALSE when it has no more to say. */
static gboolean hear_keeper(const Recorder *recorder, GError **error)
{
    char line[2048];
    while (fgets(line, sizeof line, recorder->from_keeper)) {
        if (*line == TL_KEEPER_READY)
            return TRUE;
        if (*line == TL_KEEPER_WARNING)
            warn(recorder, "%s", g_strchomp(line + 1));
        else
            tl_fail(error, TL_ERROR_INPUT, "%s", g_strchomp(line + 1));
    }
    return FALSE;
}

static void end_keeper(const Recorder *recorder, GError **error)
{
    close(recorder->to_keeper);
    while (hear_keeper(recorder, error))
        continue;
    fclose(recorder->from_keeper);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(recorder->keeper, &status, 0));
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (code == PKEXEC_DISMISSED || code == PKEXEC_REFUSED)
        tl_fail(error, TL_ERROR_INPUT, _("the tracer was not allowed to run as root. %s"),
                tl_permission_advice(recorder->settings.tracer));
    else if (code != 0)
        tl_fail(error, TL_ERROR_INPUT, _("the tracer ended before the recording was complete"));
}

static gboolean target_has_ended(Recorder *recorder)
{
    int status;
    if (!recorder->program)
        return recorder->target->pid && !is_alive(recorder->target->pid);
    if (waitpid(recorder->program, &status, WNOHANG) == 0)
        return FALSE;
    recorder->program = 0;
    g_autoptr(GError) fault = NULL;
    if (!g_spawn_check_wait_status(status, &fault) &&
        !g_cancellable_is_cancelled(recorder->observer->stop))
        warn(recorder, "%s: %s", recorder->target->program[0], fault->message);
    return TRUE;
}

static void await_target(Recorder *recorder)
{
    gint64 began = g_get_monotonic_time(), duration_us = recorder->target->duration / 1000;
    struct pollfd keeper = {.fd = fileno(recorder->from_keeper), .events = POLLIN};
    while (!g_cancellable_is_cancelled(recorder->observer->stop) && !target_has_ended(recorder) &&
           !(recorder->target->duration && g_get_monotonic_time() - began >= duration_us) &&
           poll(&keeper, 1, POLL_MS) <= 0)
        continue;
}

static gboolean run_tracer(Recorder *recorder, const TlPlan *plan, GError **error)
{
    const TlRecordObserver *observer = recorder->observer;
    const char *const *program = recorder->target->program;
    g_autoptr(GError) fault = NULL;
    if (!start_keeper(recorder, plan, error))
        return FALSE;
    if (hear_keeper(recorder, &fault) && !g_cancellable_is_cancelled(observer->stop)) {
        observer->on_stage(TL_RECORD_RUNNING, observer->data);
        if (!program || tl_program_start(program, plan->preload, &recorder->program, &fault))
            await_target(recorder);
        observer->on_stage(TL_RECORD_SAVING, observer->data);
    }
    end_keeper(recorder, &fault);
    if (recorder->program) {
        kill(recorder->program, SIGTERM);
        g_child_watch_add(recorder->program, (GChildWatchFunc)(GCallback)g_spawn_close_pid, NULL);
    }
    if (!fault)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&fault));
    return FALSE;
}

static void warn_of_gaps(const Recorder *recorder, const TlTrace *trace)
{
    const TlRecordSettings *settings = &recorder->settings;
    gboolean has_lost = FALSE;
    TL_FOREACH (TlFinding, finding, trace->findings)
        has_lost |=
            finding->kind == TL_FINDING_LOST_EVENTS || finding->kind == TL_FINDING_LOST_PACKETS;
    if (has_lost)
        warn(recorder,
             _("The tracer lost events. Record again with a larger buffer, such as --buffer %u; it "
               "was %u MB for each CPU."),
             MIN(settings->buffer_mb * 4, TL_MAX_BUFFER_MB), settings->buffer_mb);
    if (settings->tracer == TL_LTTNG && settings->topics & TL_TOPIC_CALLS &&
        !(trace->roles & TL_FUNCTION_ROLES))
        warn(recorder,
             _("No calls were recorded. Build the program with -finstrument-functions, or "
               "record with perf."));
}

static TlTrace *complete_folder(const Recorder *recorder, GError **error)
{
    const char *folder = recorder->settings.folder;
    g_autofree char *script = tl_plan_script(&recorder->settings, recorder->target);
    g_autofree char *path = g_build_filename(folder, "commands.txt", NULL);
    TlTrace *trace = g_file_set_contents(path, script, -1, error)
                         ? tl_load((const char *[]){folder, NULL}, &(TlLoadOptions){0}, NULL, error)
                         : NULL;
    guint left_out = trace ? tl_save_binaries(trace, folder) : 0;
    if (left_out)
        warn(recorder,
             ngettext("%u binary could not be saved beside the trace.",
                      "%u binaries could not be saved beside the trace.", left_out),
             left_out);
    if (trace)
        warn_of_gaps(recorder, trace);
    tl_give_to_invoking_user(folder);
    return trace;
}

TlTrace *tl_record(const TlRecordSettings *settings, const TlRecordTarget *target,
                   const TlRecordObserver *observer, GError **error)
{
    g_autofree char *folder = g_canonicalize_filename(settings->folder, NULL);
    Recorder recorder = {.settings = *settings, .target = target, .observer = observer};
    recorder.settings.folder = folder;
    const char *obstacle = tl_plan_obstacle(settings);
    if (obstacle) {
        tl_fail(error, TL_ERROR_USAGE, "%s", obstacle);
        return NULL;
    }
    g_autoptr(TlPlan) plan = tl_plan_new(&recorder.settings, "", 0);
    if (!tl_check_installed(settings, plan, error) || !check_target(&recorder, plan, error) ||
        !make_folder(folder, error))
        return NULL;
    if (run_tracer(&recorder, plan, error))
        return complete_folder(&recorder, error);
    g_rmdir(folder);
    return NULL;
}
