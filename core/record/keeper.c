#include "record/keeper.h"

#include "base/error.h"
#include "base/io.h"
#include "record/machine.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TRACER, TOPICS, BUFFER, NO_KERNEL, FOLLOWED, N_NUMBERS };

static volatile sig_atomic_t is_stopped;

void tl_keeper_add_arguments(GStrvBuilder *command, const TlRecordSettings *settings, GPid followed)
{
    const guint numbers[N_NUMBERS] = {[TRACER] = settings->tracer,
                                      [TOPICS] = settings->topics,
                                      [BUFFER] = settings->buffer_mb,
                                      [NO_KERNEL] = settings->no_kernel,
                                      [FOLLOWED] = followed};
    g_strv_builder_add(command, TL_KEEPER_COMMAND);
    for (guint i = 0; i < N_NUMBERS; i++) {
        g_autofree char *number = g_strdup_printf("%u", numbers[i]);
        g_strv_builder_add(command, number);
    }
    g_strv_builder_add(command, settings->folder);
}

static void say(char kind, const char *text)
{
    g_autofree char *line = g_strdelimit(g_strdup(text), "\n", ' ');
    dprintf(STDOUT_FILENO, "%c%s\n", kind, line);
}

static void wait_for_the_end(void)
{
    say(TL_KEEPER_READY, "");
    char ignored;
    while (!is_stopped && read(STDIN_FILENO, &ignored, 1) > 0)
        continue;
}

/* Waits for a child that wrote its complaints to @log, which is then closed. */
static gboolean reap(GPid child, int log, GStrv command, GError **error)
{
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    char text[600] = "";
    off_t size = lseek(log, 0, SEEK_END);
    tl_read_at(log, text, sizeof text - 1, MAX(size - (off_t)sizeof text + 1, 0));
    close(log);
    return status == 0 || tl_fail(error, TL_ERROR_INPUT, _("“%s %s” failed: %s"), command[0],
                                  command[1], g_strstrip(text));
}

/* The log is a file and not a pipe, since a daemon that the command starts keeps it open. With
 * @pipes, those are the child's input and output. Returns the log, or -1. */
static int spawn(GStrv command, int *pipes, GPid *child, GError **error)
{
    int log = memfd_create("tracer", MFD_CLOEXEC);
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES |
                        (pipes ? 0 : G_SPAWN_STDOUT_TO_DEV_NULL);
    if (g_spawn_async_with_pipes_and_fds(NULL, (const char *const *)command, NULL, flags, NULL,
                                         NULL, -1, -1, log, NULL, NULL, 0, child, pipes,
                                         pipes ? pipes + 1 : NULL, NULL, error))
        return log;
    close(log);
    return -1;
}

static gboolean run(GStrv command, GError **error)
{
    GPid child;
    int log = spawn(command, NULL, &child, error);
    return log >= 0 && reap(child, log, command, error);
}

static gboolean run_all(const GPtrArray *commands, GError **error)
{
    for (guint i = 0; i < commands->len; i++)
        if (!run(commands->pdata[i], error))
            return FALSE;
    return TRUE;
}

/* "lttng create" makes the new session the one that the user's next commands go to. */
static gboolean create_session(const TlPlan *plan, GError **error)
{
    g_autofree char *path =
        g_build_filename(g_getenv("LTTNG_HOME") ?: g_get_home_dir(), ".lttngrc", NULL);
    g_autofree char *current = NULL;
    g_file_get_contents(path, &current, NULL, NULL);
    gboolean created = run(plan->create, error);
    if (current)
        g_file_set_contents(path, current, -1, NULL);
    else
        unlink(path);
    return created;
}

static gboolean set_up_kernel(const TlRecordSettings *settings, const TlPlan *plan, GError **error)
{
    if (!tl_kernel_is_optional(settings))
        return run_all(plan->kernel_setup, error);
    g_autoptr(GError) fault = NULL;
    if (!run_all(plan->kernel_setup, &fault)) {
        g_prefix_error(&fault, _("recording without the kernel's events, since "));
        say(TL_KEEPER_WARNING, fault->message);
    }
    return TRUE;
}

static gboolean keep_session(const TlRecordSettings *settings, const TlPlan *plan, GError **error)
{
    if (!create_session(plan, error))
        return FALSE;
    gboolean ok = set_up_kernel(settings, plan, error) && run_all(plan->user_setup, error) &&
                  run(plan->start, error);
    if (ok)
        wait_for_the_end();
    /* The last destroys the session, whatever became of the others. */
    for (guint i = ok ? 0 : plan->ending->len - 1; i < plan->ending->len; i++)
        ok &= run(plan->ending->pdata[i], ok ? error : NULL);
    return ok;
}

/* Returns whether @wanted came before the end. With NULL, it reads all. */
static gboolean read_until(FILE *stream, const char *wanted)
{
    char line[256];
    while (!feof(stream)) {
        if (fgets(line, sizeof line, stream) && g_strcmp0(line, wanted) == 0)
            return TRUE;
        if (ferror(stream) && errno != EINTR)
            break;
    }
    return FALSE;
}

/* The tracer wraps cat, which it starts once it records, and which ends with its input. */
static gboolean keep_wrapper(const TlPlan *plan, GError **error)
{
    static const char greeting[] = "recording\n";
    if (plan->uses_main_buffer && tl_ftrace_is_in_use())
        return tl_fail(error, TL_ERROR_INPUT,
                       _("calls and spans need ftrace's main buffer, which is in use; if that is "
                         "left over, “sudo trace-cmd reset” frees it"));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)plan->wrapper);
    g_strv_builder_add(builder, "cat");
    g_auto(GStrv) command = g_strv_builder_end(builder);
    GPid child;
    int pipes[2], log = spawn(command, pipes, &child, error);
    if (log < 0)
        return FALSE;
    FILE *output = fdopen(pipes[1], "r");
    if (dprintf(pipes[0], "%s", greeting) > 0 && read_until(output, greeting))
        wait_for_the_end();
    close(pipes[0]);
    read_until(output, NULL);
    fclose(output);
    return reap(child, log, command, error);
}

static void copy_kernel_symbols(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "kallsyms", NULL);
    g_autoptr(GError) error = NULL;
    int fd = open("/proc/kallsyms", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    if (!tl_copy_descriptor(fd, path, &error))
        say(TL_KEEPER_WARNING, error->message);
    close(fd);
}

static void note_signal(int number)
{
    is_stopped = TRUE;
}

/* A handler, unlike an ignored signal, is not inherited by the tracer. */
static void outlive_the_recorder(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    setsid();
    for (guint i = 0; i < G_N_ELEMENTS(numbers); i++)
        sigaction(numbers[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
}

int tl_keeper_main(char **arguments)
{
    const guint64 most[N_NUMBERS] = {[TRACER] = TL_TRACERS - 1,
                                     [TOPICS] = G_MAXUINT8,
                                     [BUFFER] = TL_MAX_BUFFER_MB,
                                     [NO_KERNEL] = TRUE,
                                     [FOLLOWED] = G_MAXINT32};
    guint64 numbers[N_NUMBERS];
    gboolean is_valid = g_strv_length(arguments) == N_NUMBERS + 1 && *arguments[N_NUMBERS] == '/';
    for (guint i = 0; is_valid && i < N_NUMBERS; i++)
        is_valid = g_ascii_string_to_unsigned(arguments[i], 10, 0, most[i], &numbers[i], NULL);
    if (!is_valid) {
        say(TL_KEEPER_ERROR, _("this command is only for “threadline-cli record” to use"));
        return 2;
    }
    outlive_the_recorder();
    TlRecordSettings settings = {.tracer = numbers[TRACER],
                                 .topics = numbers[TOPICS],
                                 .buffer_mb = numbers[BUFFER],
                                 .no_kernel = numbers[NO_KERNEL] != 0,
                                 .folder = arguments[N_NUMBERS]};
    g_autofree char *name = g_strdup_printf("threadline-%08x", g_random_int());
    g_autoptr(TlPlan) plan = tl_plan_new(&settings, name, (GPid)numbers[FOLLOWED]);
    g_autoptr(GError) error = NULL;
    gboolean ok =
        plan->wrapper ? keep_wrapper(plan, &error) : keep_session(&settings, plan, &error);
    if (ok && plan->uses_kernel)
        copy_kernel_symbols(settings.folder);
    tl_give_to_invoking_user(settings.folder);
    if (!ok)
        say(TL_KEEPER_ERROR, error->message);
    return !ok;
}
