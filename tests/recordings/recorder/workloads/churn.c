/* A busy machine, for large traces: pairs of processes pass a byte back and forth. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void relay(int from, int to, long rounds)
{
    char byte = 0;
    for (long i = 0; i < rounds; i++) {
        if (write(to, &byte, 1) != 1 || read(from, &byte, 1) != 1)
            break;
        for (int j = 0; j < i % 4; j++)
            getppid();
    }
    _exit(0);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    for (int wave = 0; wave < strtol(argv[1], NULL, 10); wave++) {
        for (int pair = 0; pair < strtol(argv[2], NULL, 10); pair++) {
            int there[2], back[2];
            if (pipe(there) || pipe(back))
                return 1;
            if (fork() == 0)
                relay(back[0], there[1], strtol(argv[3], NULL, 10));
            if (fork() == 0)
                relay(there[0], back[1], strtol(argv[3], NULL, 10));
            close(there[0]), close(there[1]), close(back[0]), close(back[1]);
        }
        while (wait(NULL) > 0)
            ;
    }
    return 0;
}
