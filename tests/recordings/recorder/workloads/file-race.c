/* Pairs of processes that share a file. Two pairs race; the others are ordered or do not conflict.
 * Usage: file-race FOLDER ROUNDS */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

static int rounds, ends[2];

static void add(const char *path, int locked)
{
    for (int i = 0; i < rounds; i++) {
        long value = 0;
        int fd = open(path, O_RDWR);
        if (locked)
            flock(fd, LOCK_EX);
        pread(fd, &value, sizeof value, 0);
        usleep(2000);
        value++;
        pwrite(fd, &value, sizeof value, 0);
        close(fd);
    }
}

static void count(const char *path, int side)
{
    add(path, 0);
}
static void count_under_lock(const char *path, int side)
{
    add(path, 1);
}
static void append(const char *path, int side)
{
    write(open(path, O_WRONLY | O_APPEND), "line\n", 5);
}
static void write_own_half(const char *path, int side)
{
    pwrite(open(path, O_WRONLY), "half", 4, side * 4);
}

static void hand_over(const char *path, int side)
{
    char byte;
    if (side == 0) {
        write(open(path, O_WRONLY), "x", 1);
        write(ends[1], "x", 1);
    } else {
        read(ends[0], &byte, 1);
        read(open(path, O_RDONLY), &byte, 1);
    }
}

static void check_then_use(const char *path, int side)
{
    if (side == 0 && access(path, R_OK) == 0) {
        usleep(600000);
        dprintf(1, "open after the check: %d\n", open(path, O_RDONLY));
    } else if (side == 1) {
        usleep(300000);
        unlink(path);
    }
}

static void pair(const char *path, void (*work)(const char *, int), const char *verdict)
{
    pid_t pids[2];
    path = strdupa(path); /* LTTng records an empty name for one whose page is not mapped yet. */
    close(creat(path, 0644));
    for (int side = 0; side < 2; side++)
        if (!(pids[side] = fork())) {
            work(path, side);
            _exit(0);
        }
    wait(NULL);
    wait(NULL);
    long value = 0;
    int fd = open(path, O_RDONLY);
    read(fd, &value, sizeof value);
    close(fd);
    dprintf(1, "%s path=%s pids=%d,%d", verdict, path, pids[0], pids[1]);
    dprintf(1, work == count || work == count_under_lock ? " value=%ld of %d\n" : "\n", value,
            2 * rounds);
}

int main(int argc, char **argv)
{
    chdir(argv[1]);
    rounds = strtol(argv[2], NULL, 10);
    pipe(ends);
    pair("counter", count, "races");
    pair("locked-counter", count_under_lock, "safe");
    pair("appended", append, "safe");
    pair("halves", write_own_half, "safe");
    pair("handed-over", hand_over, "safe");
    pair("spool", check_then_use, "races");
    return 0;
}
