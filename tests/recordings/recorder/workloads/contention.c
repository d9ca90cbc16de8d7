/* Many threads share three mutexes; hot_lock takes 8 of 10 acquisitions.
 * Each thread reports what the kernel itself counted for it. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

static pthread_mutex_t hot_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t warm_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t cold_lock = PTHREAD_MUTEX_INITIALIZER;
static int rounds;

static void spin(int n)
{
    for (volatile int i = 0; i < n; i++)
        ;
}

static void *worker(void *arg)
{
    long index = (long)arg;
    char name[16];
    snprintf(name, sizeof name, "worker-%ld", index);
    prctl(PR_SET_NAME, name);
    if (index < 2) { /* two threads stay on known CPUs */
        cpu_set_t set;
        CPU_ZERO(&set);
        CPU_SET(index * 2 + 1, &set);
        sched_setaffinity(0, sizeof set, &set);
    }
    for (int i = 0; i < rounds; i++) {
        pthread_mutex_t *lock = i % 10 < 8 ? &hot_lock : i % 10 == 8 ? &warm_lock : &cold_lock;
        pthread_mutex_lock(lock);
        spin(20000);
        pthread_mutex_unlock(lock);
        spin(20000);
        if (i % 16 == 0)
            usleep(200);
    }
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    dprintf(1, "%s tid=%d voluntary=%ld involuntary=%ld\n", name, gettid(), usage.ru_nvcsw,
            usage.ru_nivcsw);
    return NULL;
}

int main(int argc, char **argv)
{
    int count = argc > 1 ? strtol(argv[1], NULL, 10) : 42;
    rounds = argc > 2 ? strtol(argv[2], NULL, 10) : 100;
    pthread_t *threads = calloc(count, sizeof *threads);
    dprintf(1, "contention pid=%d hot_lock=%p warm_lock=%p cold_lock=%p\n", getpid(), &hot_lock,
            &warm_lock, &cold_lock);
    for (long i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, worker, (void *)i);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
