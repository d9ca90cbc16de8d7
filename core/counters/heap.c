#include "counters/heap.h"

typedef struct {
    guint64 address, size;
} Block;

typedef struct {
    GHashTable *blocks;
    guint64 balance;
    gint64 since;
    guint32 program;
} Heap;

struct TlHeaps {
    const TlTrace *trace;
    TlCounterBuilder *builder;
    /* For each process, and then for each host's events that name no thread. */
    Heap *all;
    guint count;
};

TlHeaps *tl_heaps_new(const TlTrace *trace, TlCounterBuilder *builder)
{
    guint count = trace->processes->len + trace->catalog->hosts->len;
    TlHeaps *heaps = g_new(TlHeaps, 1);
    *heaps =
        (TlHeaps){.trace = trace, .builder = builder, .all = g_new0(Heap, count), .count = count};
    return heaps;
}

void tl_heaps_free(TlHeaps *heaps)
{
    for (guint i = 0; i < heaps->count; i++)
        g_clear_pointer(&heaps->all[i].blocks, g_hash_table_unref);
    g_free(heaps->all);
    g_free(heaps);
}

/* An exec begins a new heap. */
static Heap *heap_of(TlHeaps *heaps, TlCounterSubject subject, gint64 time)
{
    const TlTrace *trace = heaps->trace;
    Heap *heap =
        &heaps->all[subject.process ? subject.process : trace->processes->len + subject.host];
    guint32 program = tl_process_program_at(trace, tl_trace_process(trace, subject.process), time);
    if (!heap->blocks || heap->program != program) {
        g_clear_pointer(&heap->blocks, g_hash_table_unref);
        *heap = (Heap){.blocks = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                       .since = time,
                       .program = program};
    }
    return heap;
}

/* A block from before the recording is not in the balance, so freeing it changes nothing. */
static void release(Heap *heap, guint64 address)
{
    const Block *block = g_hash_table_lookup(heap->blocks, &address);
    if (block) {
        heap->balance -= block->size;
        g_hash_table_remove(heap->blocks, &address);
    }
}

static void apply_call(Heap *heap, const TlCounterEvent *event)
{
    Block block = {.address = (guint64)tl_operand_integer(event, TL_OPERAND_ADDRESS, 0),
                   .size = (guint64)tl_operand_integer(event, TL_OPERAND_VALUE, 0) *
                           (guint64)tl_operand_integer(event, TL_OPERAND_COUNT, 1)};
    gboolean failed =
        (block.size > 0 && !block.address) || tl_operand_integer(event, TL_OPERAND_ERROR, 0);
    if (failed)
        return;
    release(heap, (guint64)tl_operand_integer(event, TL_OPERAND_OLD_ADDRESS, 0));
    if (block.address) {
        release(heap, block.address);
        heap->balance += block.size;
        g_hash_table_add(heap->blocks, g_memdup2(&block, sizeof block));
    }
}

void tl_heaps_see(TlHeaps *heaps, const TlCounterEvent *event)
{
    TlCounterSubject subject =
        tl_counter_of_process(heaps->trace, TL_COUNTER_MALLOC, event->host, event->process);
    gint64 trusted_from = tl_counter_builder_trusted_from(heaps->builder, subject);
    if (event->time < trusted_from)
        return;
    /* A balance is a sum, so no later event makes up for lost ones. */
    Heap *heap = heap_of(heaps, subject, event->time);
    if (heap->since < trusted_from)
        return;
    apply_call(heap, event);
    tl_counter_builder_add(heaps->builder, NULL, subject, (double)heap->balance);
}
