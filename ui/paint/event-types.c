#include "paint/event-types.h"

#include <string.h>

typedef struct {
    const char *name;
    guint64 events;
} Type;

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(((const Type *)a)->name, ((const Type *)b)->name);
}

static int compare_events(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const Type *)b)->events, ((const Type *)a)->events);
}

TlEventTypes tl_event_types_of(const TlTrace *trace)
{
    g_autoptr(GArray) classes = TL_ARRAY_NEW(Type);
    for (guint id = 0; id < trace->class_counts->len; id++)
        if (tl_trace_has_events_of(trace, id))
            TL_APPEND(classes, Type, .name = tl_trace_class(trace, id)->name,
                      .events = *TL_AT(trace->class_counts, guint64, id));
    /* Each channel or process may have a class of its own for one name. */
    g_array_sort(classes, compare_names);
    g_autoptr(GArray) all = TL_ARRAY_NEW(Type);
    TL_FOREACH (Type, class, classes) {
        if (all->len == 0 || class[-1].name != class->name)
            TL_APPEND(all, Type, .name = class->name);
        TL_AT(all, Type, all->len - 1)->events += class->events;
    }
    g_array_sort(all, compare_events);
    TlEventTypes types = {.has_others = all->len > TL_OTHER_TYPES};
    for (guint i = 0; i < MIN(all->len, TL_OTHER_TYPES); i++)
        types.names[i] = TL_AT(all, Type, i)->name;
    return types;
}

guint8 *tl_event_types_by_class(const TlEventTypes *types, const TlTrace *trace)
{
    guint8 *by_class = g_new0(guint8, trace->n_classes);
    for (guint id = 0; id < trace->n_classes; id++)
        while (by_class[id] < TL_OTHER_TYPES &&
               types->names[by_class[id]] != tl_trace_class(trace, id)->name)
            by_class[id]++;
    return by_class;
}

TlColor tl_event_type_color(const TlPalette *palette, guint type)
{
    /* Strong enough for a line of one pixel, on a light or a dark ground. */
    static const TlColor colors[TL_OTHER_TYPES] = {0x4c7fe0, 0xf0883a, 0x45a845,
                                                   0xa56be0, 0xc2b21e, 0xa3684a};
    return type < TL_OTHER_TYPES ? colors[type] : palette->busy;
}
