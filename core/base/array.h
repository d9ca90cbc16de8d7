/* Shorthands for GArray. */
#pragma once

#include <glib.h>

#define TL_ARRAY_NEW(Type) g_array_new(FALSE, TRUE, sizeof(Type))
#define TL_AT(array, Type, index) (&g_array_index(array, Type, index))
/* Appends an element given by designated initializers. */
#define TL_APPEND(array, Type, ...) g_array_append_vals(array, &(Type){__VA_ARGS__}, 1)
/* The array must not grow inside the loop. */
#define TL_FOREACH(Type, item, array)                                                              \
    for (__typeof__(Type) *item = (void *)(array)->data;                                           \
         (item) && (item) < (__typeof__(Type) *)(void *)(array)->data + (array)->len; (item)++)
#define TL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* A binary search: how many of @count items come before the first for which @condition is false.
 * @condition names an item's index @i, and is false for all items after that one too. */
#define TL_COUNT_WHILE(i, count, condition)                                                        \
    ({                                                                                             \
        guint low_ = 0;                                                                            \
        for (guint high_ = (count), i; low_ < high_;) {                                            \
            (i) = low_ + (high_ - low_) / 2;                                                       \
            if (condition)                                                                         \
                low_ = (i) + 1;                                                                    \
            else                                                                                   \
                high_ = (i);                                                                       \
        }                                                                                          \
        low_;                                                                                      \
    })

/* A stable sort for an array that is mostly in order already, as threads are by birth and kallsyms
 * is but for its modules. What precedes all that is out of order stays in place. */
static inline void tl_array_sort_if_needed(GArray *array, GCompareDataFunc compare, gpointer data)
{
    gsize size = g_array_get_element_size(array);
    char *all = array->data;
    guint n_sorted = 1;
    while (n_sorted < array->len &&
           compare(all + (n_sorted - 1) * size, all + n_sorted * size, data) <= 0)
        n_sorted++;
    if (n_sorted >= array->len)
        return;
    const char *least = all + n_sorted * size;
    for (guint i = n_sorted + 1; i < array->len; i++)
        if (compare(all + i * size, least, data) < 0)
            least = all + i * size;
    guint n_placed = TL_COUNT_WHILE(i, n_sorted, compare(all + i * size, least, data) <= 0);
    g_qsort_with_data(all + n_placed * size, (int)(array->len - n_placed), size, compare, data);
}
