/* A heap with the earliest item on top; the lower index wins a tie. It allocates nothing. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 time;
    gsize index;
} TlHeapItem;

typedef struct {
    TlHeapItem *items;
    gsize length;
} TlHeap;

static inline gboolean tl_heap_precedes(TlHeapItem a, TlHeapItem b)
{
    /* No branches, since the answer is as good as random. */
    return (a.time < b.time) | ((a.time == b.time) & (a.index < b.index));
}

static inline void tl_heap_push(TlHeap *heap, TlHeapItem item)
{
    gsize at = heap->length++;
    for (; at > 0 && tl_heap_precedes(item, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = item;
}

static inline void tl_heap_replace_top(TlHeap *heap, TlHeapItem item)
{
    gsize at = 0;
    for (gsize child; (child = 2 * at + 1) < heap->length; at = child) {
        child += child + 1 < heap->length &&
                 tl_heap_precedes(heap->items[child + 1], heap->items[child]);
        if (!tl_heap_precedes(heap->items[child], item))
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = item;
}

static inline void tl_heap_pop(TlHeap *heap)
{
    heap->length--;
    tl_heap_replace_top(heap, heap->items[heap->length]);
}
