/* Asks the processor for memory that will soon be needed. */
#pragma once

#include <stddef.h>

/* @address need not be valid. */
static inline void tl_prefetch(const void *address)
{
    __builtin_prefetch(address);
    /* GCC takes a function that only prefetches for one without effect, and drops calls to it. */
    __asm__ volatile("");
}

/* Also takes it from the caches of other cores, which a write would have to wait for. */
static inline void tl_prefetch_to_write(const void *address)
{
#ifdef __x86_64__
    /* GCC would use this only with -mprfchw. Processors that lack it do nothing. */
    __asm__ volatile("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
    __asm__ volatile("");
#endif
}

/* @size is not 0. */
static inline void tl_prefetch_all(const void *address, size_t size)
{
    enum { CACHE_LINE = 64 };
#pragma GCC unroll 4
    for (size_t at = 0; at < size - 1; at += CACHE_LINE)
        tl_prefetch((const char *)address + at);
    tl_prefetch((const char *)address + size - 1);
}
