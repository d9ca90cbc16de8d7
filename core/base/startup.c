#include "base/startup.h"

#include <glib.h>
#include <malloc.h>

void tl_start_up(void)
{
    /* Each frame and each table frees megabytes that the next one needs. Given back to the kernel,
     * they would be faulted in again, for a quarter of the work's time. */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    /* Idle workers stay for a while: LeakSanitizer takes one that is just ending for a leak. */
    g_thread_pool_set_max_unused_threads(-1);
}

void tl_share_one_heap(void)
{
    /* By default each worker gets a heap, and keeps in it what it has freed for itself alone. Any
     * worker may take the next job, so every heap would in time grow to hold a whole trace. */
    mallopt(M_ARENA_MAX, 1);
}
