/* A daemon: the launcher forks a master and exits at once; the master forks four workers;
 * the last worker then execs another program. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int work;

void f_parent(void)
{
    for (volatile int i = 0; i < work; i++)
        ;
}
void f_child(void)
{
    for (volatile int i = 0; i < work; i++)
        ;
}

void serve(int index, char *work_text)
{
    int calls = 100 * (index + 1);
    for (int i = 0; i < calls; i++)
        f_child();
    dprintf(1, "worker pid=%d f_child=%d exec=%d\n", getpid(), calls, index == 3);
    if (index == 3)
        execl("./recurse", "recurse", work_text, NULL);
    exit(0);
}

int main(int argc, char **argv)
{
    work = strtol(argv[argc - 1], NULL, 10);
    if (fork() != 0) {
        dprintf(1, "launcher pid=%d\n", getpid());
        return 0;
    }
    setsid();
    for (int i = 0; i < 4; i++)
        if (fork() == 0)
            serve(i, argv[argc - 1]);
    for (int i = 0; i < 100; i++)
        f_parent();
    while (wait(NULL) > 0)
        ;
    dprintf(1, "master pid=%d f_parent=100\n", getpid());
    return 0;
}
