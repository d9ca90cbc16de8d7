#include "record/program.h"

#include "record/machine.h"

#include <grp.h>
#include <pwd.h>
#include <signal.h>
#include <unistd.h>

enum { MAX_GROUPS = 1024 };

typedef struct {
    gboolean changes;
    uid_t user;
    gid_t group, groups[MAX_GROUPS];
    int n_groups;
} Identity;

/* Between fork and exec, where little may be called. */
static void set_up_child(gpointer data)
{
    const Identity *identity = data;
    signal(SIGXFSZ, SIG_DFL);
    if (identity->changes && (setgroups(identity->n_groups, identity->groups) != 0 ||
                              setgid(identity->group) != 0 || setuid(identity->user) != 0))
        _exit(126);
}

static GStrv become_invoking_user(Identity *identity, GStrv environment)
{
    identity->changes = tl_invoking_user(&identity->user, &identity->group);
    const struct passwd *entry = identity->changes ? getpwuid(identity->user) : NULL;
    if (!entry)
        return environment;
    int count = MAX_GROUPS;
    identity->n_groups =
        MAX(getgrouplist(entry->pw_name, identity->group, identity->groups, &count), 0);
    environment = g_environ_setenv(environment, "HOME", entry->pw_dir, TRUE);
    environment = g_environ_setenv(environment, "USER", entry->pw_name, TRUE);
    return g_environ_setenv(environment, "LOGNAME", entry->pw_name, TRUE);
}

gboolean tl_program_start(const char *const *command, const char *preload, GPid *pid,
                          GError **error)
{
    Identity identity = {0};
    g_auto(GStrv) environment = become_invoking_user(&identity, g_get_environ());
    if (preload) {
        g_autofree char *all = g_strjoin(":", preload, g_getenv("LD_PRELOAD"), NULL);
        environment = g_environ_setenv(environment, "LD_PRELOAD", all, TRUE);
    }
    return g_spawn_async(NULL, (char **)command, environment,
                         G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                             G_SPAWN_CHILD_INHERITS_STDIN,
                         set_up_child, &identity, pid, error);
}
