/* Moves known amounts through descriptors that are duplicated, inherited, renamed and closed by
 * exec, and through a pipe and a socket. Usage: files SCALE */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOG_COPY = 20, PAGE = 4096 };
static char buffer[PAGE] __attribute__((aligned(PAGE)));

static void put(int fd, int times, int size, const char *path)
{
    long sum = 0;
    for (int i = 0; i < times; i++)
        sum += write(fd, buffer, size);
    dprintf(1, "pid=%d path=%s written=%ld\n", getpid(), path, sum);
}

static void drain(int fd, const char *path)
{
    long sum = 0, got;
    while ((got = read(fd, buffer, PAGE)) > 0)
        sum += got;
    dprintf(1, "pid=%d path=%s read=%ld\n", getpid(), path, sum);
}

/* Paths are copied to the stack: LTTng records an empty name for one whose page is not mapped yet.
 */
static int create(const char *path, int flags)
{
    return open(strdupa(path), O_WRONLY | O_CREAT | flags, 0644);
}

static void use_table(int scale)
{
    int table = create("table.tmp", 0);
    for (int i = 0; i < 4; i++) {
        put(table, 16 * scale, PAGE, "/data/table.tmp");
        fsync(table);
    }
    close(table);
    rename("table.tmp", "table.db");
    table = openat(open("/data", O_DIRECTORY), "table.db", O_RDONLY | O_DIRECT);
    drain(table, "/data/table.db");
    close(table);
}

static void use_pipe(int scale)
{
    int ends[2];
    pipe(ends);
    if (!fork()) {
        put(ends[1], 5 * scale, 1000, "pipe");
        exit(0);
    }
    close(ends[1]);
    drain(ends[0], "pipe");
    wait(NULL);
}

static void use_socket(int scale)
{
    struct sockaddr_in address = {AF_INET, htons(7000), {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (void *)&address, sizeof address) != 0)
        abort();
    listen(listener, 1);
    if (!fork()) {
        int client = socket(AF_INET, SOCK_STREAM, 0);
        if (connect(client, (void *)&address, sizeof address) != 0)
            abort();
        put(client, 20 * scale, 1000, "socket");
        exit(0);
    }
    struct sockaddr_in peer;
    socklen_t size = sizeof peer;
    drain(accept(listener, (void *)&peer, &size), "socket");
    wait(NULL);
}

int main(int argc, char **argv)
{
    int scale = strtol(argv[1], NULL, 10);
    if (argc > 2) { /* After the exec, "other" gets the number that "secret" had. */
        put(create("other", 0), 3 * scale, 100, "/data/other");
        put(LOG_COPY, 3 * scale, 100, "/data/app.log");
        return 0;
    }
    chdir(strdupa("/data"));
    int log = create("app.log", O_APPEND);
    put(log, 10 * scale, 100, "/data/app.log");
    put(dup2(log, LOG_COPY), 5 * scale, 100, "/data/app.log");
    put(create("./secret", O_CLOEXEC), scale, 64, "/data/secret");
    if (!fork()) {
        put(log, 7 * scale, 100, "/data/app.log");
        execl("/opt/demo/files", "files", argv[1], "after-exec", NULL);
    }
    wait(NULL);
    use_table(scale);
    use_pipe(scale);
    use_socket(scale);
    return open("missing", O_RDONLY) >= 0;
}
