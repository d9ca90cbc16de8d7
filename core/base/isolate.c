#include "base/isolate.h"

#include "base/error.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ANSWERS_FD = 3, PIPE_BYTES = 1 << 20, CPU_SECONDS = 10 };

static void become_child(int answers, void (*work)(FILE *out, const void *data), const void *data)
{
    setpgid(0, 0);
    dup2(answers, ANSWERS_FD);
    closefrom(ANSWERS_FD + 1);
    int nowhere = open("/dev/null", O_RDWR);
    for (int fd = 0; fd < ANSWERS_FD; fd++)
        dup2(nowhere, fd);
    /* Once nobody reads, the child must end. */
    signal(SIGPIPE, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS, CPU_SECONDS});
    FILE *out = fdopen(ANSWERS_FD, "w");
    if (out) {
        work(out, data);
        fflush(out);
    }
    _exit(0);
}

gboolean tl_child_start(TlChild *child, void (*work)(FILE *out, const void *data), const void *data,
                        GError **error)
{
    int ends[2];
    *child = (TlChild){0};
    if (pipe2(ends, O_CLOEXEC) != 0)
        return tl_fail_errno(error, TL_ERROR_INPUT, "pipe");
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
    child->pid = fork();
    if (child->pid == 0)
        become_child(ends[1], work, data);
    if (child->pid < 0)
        tl_fail_errno(error, TL_ERROR_INPUT, "fork");
    else
        setpgid(child->pid, child->pid);
    close(ends[1]);
    child->answers = fdopen(ends[0], "r");
    return child->pid > 0;
}

void tl_child_stop(TlChild *child)
{
    if (child->answers)
        fclose(child->answers);
    if (child->pid > 0) {
        kill(-child->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0));
    }
    *child = (TlChild){0};
}
