#include "record/machine.h"

#include "base/error.h"

#include <ftw.h>
#include <glib/gi18n.h>
#include <pwd.h>
#include <unistd.h>

#define TRACEFS "/sys/kernel/tracing/"

static const struct {
    const char *program, *package;
} tools[TL_TRACERS] = {
    [TL_LTTNG] = {.program = "lttng", .package = "lttng-tools"},
    [TL_PERF] = {.program = "perf", .package = "linux-perf"},
    [TL_FTRACE] = {.program = "trace-cmd", .package = "trace-cmd"},
};

static gboolean has_program(const char *name)
{
    g_autofree char *path = g_find_program_in_path(name);
    return path != NULL;
}

static gboolean succeeds_in_silence(char **command, char **environment)
{
    g_autofree char *complaint = NULL;
    int status;
    return g_spawn_sync(NULL, command, environment,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                        &complaint, &status, NULL) &&
           status == 0 && !*complaint;
}

static gboolean has_lttng_modules(void)
{
    return g_file_test("/proc/lttng", G_FILE_TEST_EXISTS) ||
           succeeds_in_silence((char *[]){"/sbin/modinfo", "lttng-tracer", NULL}, NULL);
}

/* With this variable, the dynamic linker lists the libraries and runs none of them. */
static gboolean can_preload(const char *libraries)
{
    g_autofree char *preload = g_strconcat("LD_PRELOAD=", libraries, NULL);
    g_autofree char *path = g_strconcat("LD_LIBRARY_PATH=", g_getenv("LD_LIBRARY_PATH"), NULL);
    return succeeds_in_silence((char *[]){"true", NULL},
                               (char *[]){"LD_TRACE_LOADED_OBJECTS=1", preload, path, NULL});
}

static gboolean has_tracer(const TlRecordSettings *settings)
{
    return has_program(tools[settings->tracer].program) &&
           (settings->tracer != TL_LTTNG || tl_kernel_is_optional(settings) || has_lttng_modules());
}

void tl_choose_tracer(TlRecordSettings *settings)
{
    /* LTTng sees calls only in a program that was built for it. */
    gboolean samples = (settings->topics & TL_TOPIC_CALLS) != 0;
    const TlTracer order[] = {samples ? TL_PERF : TL_LTTNG, samples ? TL_LTTNG : TL_PERF,
                              TL_FTRACE};
    for (guint pass = 0; pass < 2; pass++)
        for (guint i = 0; i < G_N_ELEMENTS(order); i++) {
            settings->tracer = order[i];
            if (!tl_plan_obstacle(settings) && (pass || has_tracer(settings)))
                return;
        }
}

gboolean tl_check_installed(const TlRecordSettings *settings, const TlPlan *plan, GError **error)
{
    const char *missing = tools[settings->tracer].program,
               *package = tools[settings->tracer].package;
    if (has_program(missing) && !has_tracer(settings)) {
        missing = "lttng-modules";
        package = "lttng-modules-dkms linux-headers-$(uname -r)";
    } else if (has_program(missing)) {
        missing = plan->preload && !can_preload(plan->preload) ? "LTTng-UST" : NULL;
        package = "liblttng-ust1";
    }
    return !missing ||
           tl_fail(error, TL_ERROR_INPUT,
                   _("%s is not installed; “sudo apt install %s” installs it"), missing, package);
}

static char *first_word_of(const char *path)
{
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strdelimit(text, " \n", '\0') : NULL;
}

gboolean tl_needs_root(const TlRecordSettings *settings, const TlPlan *plan)
{
    if (geteuid() == 0 || !plan->uses_kernel)
        return FALSE;
    if (settings->tracer == TL_LTTNG)
        return access("/run/lttng/client-lttng-sessiond", W_OK) != 0;
    if (settings->tracer == TL_FTRACE)
        return access(TRACEFS "instances", W_OK) != 0;
    g_autofree char *paranoia = first_word_of("/proc/sys/kernel/perf_event_paranoid");
    return g_strcmp0(paranoia, "-1") != 0 ||
           (settings->topics != TL_TOPIC_CALLS && access(TRACEFS "events", R_OK) != 0);
}

const char *tl_permission_advice(TlTracer tracer)
{
    return tracer == TL_LTTNG ? _("Run this with sudo, or join LTTng's group with “sudo adduser "
                                  "$USER tracing” and log in again.")
                              : _("Run this with sudo; the program will still run as you.");
}

gboolean tl_ftrace_is_in_use(void)
{
    g_autofree char *tracer = first_word_of(TRACEFS "current_tracer");
    g_autofree char *event = first_word_of(TRACEFS "set_event");
    return (tracer && !g_str_equal(tracer, "nop")) || (event && *event);
}

gboolean tl_invoking_user(uid_t *user, gid_t *group)
{
    guint64 id = 0;
    if (geteuid() != 0 ||
        !g_ascii_string_to_unsigned(g_getenv("PKEXEC_UID") ?: g_getenv("SUDO_UID") ?: "", 10, 1,
                                    G_MAXINT32, &id, NULL))
        return FALSE;
    const struct passwd *entry = getpwuid((uid_t)id);
    *user = (uid_t)id;
    *group = entry ? entry->pw_gid : (gid_t)id;
    return TRUE;
}

static int give_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    uid_t user;
    gid_t group;
    /* A second name could be that of a file which lies elsewhere. */
    gboolean is_ours = S_ISDIR(status->st_mode) || status->st_nlink == 1;
    return !tl_invoking_user(&user, &group) || (is_ours && lchown(path, user, group) != 0);
}

void tl_give_to_invoking_user(const char *folder)
{
    enum { OPEN_FOLDERS = 16 };
    nftw(folder, give_entry, OPEN_FOLDERS, FTW_PHYS | FTW_DEPTH);
}
