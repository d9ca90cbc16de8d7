/* Usage: ticker ROUNDS [MICROSECONDS [WORD...]]
 * A program for LTTng to trace. Each round is one span "ticker:work", in which it holds a mutex;
 * one begins every MICROSECONDS. It writes each word on a line. With TICKER_STAYS, it says "done"
 * and stays. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "support/ticker-events.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t round_lock = PTHREAD_MUTEX_INITIALIZER;

static void work(long round)
{
    lttng_ust_tracepoint(ticker, work_begin, round);
    pthread_mutex_lock(&round_lock);
    pthread_mutex_unlock(&round_lock);
    lttng_ust_tracepoint(ticker, work_end, round);
}

__attribute__((no_instrument_function)) static long microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int main(int argc, char **argv)
{
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    long period = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    for (int i = 3; i < argc; i++)
        puts(argv[i]);
    fflush(stdout);
    for (long round = 0, began = microseconds(); round < rounds; round++) {
        work(round);
        long ahead = began + (round + 1) * period - microseconds();
        if (ahead >= 500)
            usleep(ahead);
    }
    if (getenv("TICKER_STAYS") && puts("done") >= 0 && fflush(stdout) == 0)
        pause();
    return 0;
}
