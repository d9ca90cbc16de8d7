/* One named step of a job. Usage: stage NAME WRITES SLEEP_MS */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    prctl(PR_SET_NAME, argv[1]);
    int fd = open("/dev/null", O_WRONLY);
    for (int i = strtol(argv[2], NULL, 10); i > 0; i--)
        write(fd, "x", 1);
    usleep(strtol(argv[3], NULL, 10) * 1000);
    printf("%s pid=%d writes=%s sleep_ms=%s\n", argv[1], getpid(), argv[2], argv[3]);
    return 0;
}
