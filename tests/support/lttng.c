#include "support/lttng.h"

#include <gio/gio.h>
#include <sys/prctl.h>
#include <sys/wait.h>

enum { PATIENCE_SECONDS = 120 };

static void end_with_the_test(gpointer unused)
{
    setpgid(0, 0);
    signal(SIGINT, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static void end_process(gpointer data)
{
    GPid pid = GPOINTER_TO_INT(data);
    if (waitpid(pid, NULL, WNOHANG) != 0)
        return;
    kill(-pid, SIGKILL);
    waitpid(pid, NULL, 0);
}

GPid start_in_background(const char *command)
{
    GPid pid;
    g_assert_true(
        g_spawn_async(NULL, (char *[]){"/bin/sh", "-c", (char *)text("exec %s", command), NULL},
                      NULL, G_SPAWN_DO_NOT_REAP_CHILD, end_with_the_test, NULL, &pid, NULL));
    free_after_case(GINT_TO_POINTER(pid), end_process);
    return pid;
}

static void nap(gint64 since, const char *what)
{
    if (g_get_monotonic_time() - since > PATIENCE_SECONDS * G_TIME_SPAN_SECOND)
        g_error("waited in vain for %s", what);
    g_usleep(20000);
}

int wait_for_background(GPid pid)
{
    int status = 0;
    for (gint64 since = g_get_monotonic_time(); waitpid(pid, &status, WNOHANG) == 0;)
        nap(since, "a process to end");
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void wait_for_shell(const char *command)
{
    for (gint64 since = g_get_monotonic_time(); try_shell("%s", command).status != 0;)
        nap(since, command);
}

/* Each is held until all are known, so that they differ. */
static void choose_ports(guint *const ports[], guint count)
{
    g_autoptr(GSocketListener) listener = g_socket_listener_new();
    g_autoptr(GSocketAddress) any = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    for (guint i = 0; i < count; i++) {
        g_autoptr(GSocketAddress) bound = NULL;
        g_assert_true(g_socket_listener_add_address(listener, any, G_SOCKET_TYPE_STREAM,
                                                    G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
        *ports[i] = g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound));
    }
    g_socket_listener_close(listener);
}

Lttng *lttng_start(gboolean with_relay)
{
    g_autofree char *here = g_get_current_dir();
    Lttng *lttng = free_after_case(g_new0(Lttng, 1), g_free);
    /* The build folder may be closed to that user. */
    shell("mkdir -m 777 home && chmod 777 . && cp '%s' \"$(command -v threadline-cli)\" .", TICKER);
    lttng->as_user = text(
        "%s env -u SUDO_UID HOME=%s/home LTTNG_HOME=%s/home XDG_CACHE_HOME=%s/home TMPDIR=%s/home "
        "LTTNG_UST_REGISTER_TIMEOUT=-1",
        geteuid() == 0 ? "setpriv --reuid 65534 --regid 65534 --clear-groups --pdeathsig TERM" : "",
        here, here, here, here);
    lttng->daemon =
        start_in_background(text("%s lttng-sessiond --no-kernel --quiet", lttng->as_user));
    wait_for_shell(text("%s lttng --no-sessiond --group none list", lttng->as_user));
    if (!with_relay)
        return lttng;
    choose_ports((guint *[]){&lttng->control_port, &lttng->data_port, &lttng->live_port}, 3);
    lttng->relay = start_in_background(
        text("%s lttng-relayd -C tcp://127.0.0.1:%u -D tcp://127.0.0.1:%u -L tcp://127.0.0.1:%u "
             "-o %s/relayed 2>relay.log",
             lttng->as_user, lttng->control_port, lttng->data_port, lttng->live_port, here));
    wait_for_shell(text("threadline-cli info net://127.0.0.1:%u 2>&1 | grep 'no live session'",
                        lttng->live_port));
    return lttng;
}

void lttng_run(const Lttng *lttng, const char *lines)
{
    for (char **line = split(lines, "\n"); *line; line++)
        shell("%s lttng --no-sessiond --group none %s", lttng->as_user, *line);
}

const char *lttng_go_live(const Lttng *lttng, const char *channel_options, const char *events)
{
    lttng_run(lttng, text("create live --live=100000 -U net://127.0.0.1:%u:%u\n"
                          "enable-channel -u --subbuf-size=256k %s user\n"
                          "add-context -u -c user -t vpid -t vtid -t procname\n"
                          "enable-event -u -c user '%s'\nstart",
                          lttng->control_port, lttng->data_port, channel_options, events));
    return text("net://127.0.0.1:%u/host/%s/live", lttng->live_port, g_get_host_name());
}
