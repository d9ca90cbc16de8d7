/* A chain, direct recursion, mutual recursion, and time spent in the kernel. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int work;
#define BURN() for (volatile int i = 0; i < work; i++)

void c(void)
{
    BURN();
}
void b(void)
{
    c();
}
void a(void)
{
    b();
}
void descend(int depth)
{
    if (depth > 1)
        descend(depth - 1);
    else
        BURN();
}
void pong(int depth);
void ping(int depth)
{
    if (depth > 1)
        pong(depth - 1);
    else
        BURN();
}
void pong(int depth)
{
    if (depth > 1)
        ping(depth - 1);
    else
        BURN();
}

void in_kernel(int fd)
{
    static char buffer[1 << 20];
    if (read(fd, buffer, work < (int)sizeof buffer ? work : (int)sizeof buffer) < 0)
        exit(1);
}

int main(int argc, char **argv)
{
    work = strtol(argv[argc - 1], NULL, 10);
    int fd = open("/dev/urandom", O_RDONLY);
    for (int i = 0; i < 50; i++) {
        a();
        descend(10);
        ping(6);
        in_kernel(fd);
    }
    dprintf(1, "recurse pid=%d a=50 b=50 c=50 descend=500 ping=150 pong=150 in_kernel=50\n",
            getpid());
    return 0;
}
