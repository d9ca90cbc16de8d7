/* A periodic loop that marks its work through ftrace's trace_marker, in Android's atrace syntax.
 * Two frames wait for a lock that a loader thread holds. Usage: frames COUNT SLOW_FRAME SLOW_FRAME
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

enum { PERIOD_NS = 40000000 };
#define MARK(kind, format, ...) dprintf(marker, kind "|%d" format "\n", pid, ##__VA_ARGS__)
static int marker, pid;
static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t locked;

static void *load(void *cookie)
{
    prctl(PR_SET_NAME, "loader");
    pthread_mutex_lock(&cache_lock);
    sem_post(&locked);
    MARK("B", "|decode");
    usleep(300000);
    MARK("E", "");
    pthread_mutex_unlock(&cache_lock);
    MARK("F", "|load|%ld", (long)cookie);
    return NULL;
}

int main(int argc, char **argv)
{
    marker = open("/sys/kernel/tracing/trace_marker", O_WRONLY);
    pid = getpid();
    sem_init(&locked, 0, 0);
    int count = strtol(argv[1], NULL, 10);
    for (long frame = 0; frame < count; frame++) {
        struct timespec next;
        clock_gettime(CLOCK_MONOTONIC, &next);
        next.tv_sec += (next.tv_nsec + PERIOD_NS) / 1000000000;
        next.tv_nsec = (next.tv_nsec + PERIOD_NS) % 1000000000;
        if (frame == strtol(argv[2], NULL, 10) || frame == strtol(argv[3], NULL, 10)) {
            pthread_t loader;
            MARK("S", "|load|%ld", frame);
            pthread_create(&loader, NULL, load, (void *)frame);
            sem_wait(&locked);
        }
        MARK("B", "|frame");
        MARK("C", "|queue depth|%ld", frame % 7);
        MARK("B", "|layout");
        for (volatile int i = 0; i < 100000; i++)
            ;
        MARK("E", "");
        MARK("B", "|paint");
        pthread_mutex_lock(&cache_lock);
        pthread_mutex_unlock(&cache_lock);
        MARK("E", "");
        MARK("E", "");
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &next, NULL);
    }
    printf("frames pid=%d count=%d slow=%s,%s\n", pid, count, argv[2], argv[3]);
    return 0;
}
