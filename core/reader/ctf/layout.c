#include "reader/ctf/layout.h"

#include "base/limits.h"
#include "base/text.h"
#include "base/time.h"

TlCtfLayout *tl_ctf_layout_new(guint version)
{
    TlCtfLayout *layout = g_new0(TlCtfLayout, 1);
    layout->version = version;
    layout->environment = g_hash_table_new(g_str_hash, g_str_equal);
    layout->types = g_ptr_array_new_with_free_func(g_free);
    layout->arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    layout->clocks = tl_ctf_layout_array(layout, sizeof(TlCtfClock));
    layout->streams = tl_ctf_layout_array(layout, sizeof(TlCtfStreamClass));
    layout->events = tl_ctf_layout_array(layout, sizeof(TlCtfEventClass));
    return layout;
}

void tl_ctf_layout_free(TlCtfLayout *layout)
{
    g_hash_table_unref(layout->environment);
    g_ptr_array_unref(layout->types);
    g_ptr_array_unref(layout->arrays);
    g_free(layout);
}

TlCtfType *tl_ctf_layout_type(TlCtfLayout *layout, TlCtfType model)
{
    TlCtfType *type = g_memdup2(&model, sizeof model);
    g_ptr_array_add(layout->types, type);
    return type;
}

GArray *tl_ctf_layout_array(TlCtfLayout *layout, guint element_size)
{
    GArray *array = g_array_new(FALSE, TRUE, element_size);
    g_ptr_array_add(layout->arrays, array);
    return array;
}

gboolean tl_ctf_clock_offset(const TlCtfClock *clock, gint64 *ns)
{
    gboolean negative = clock->offset_cycles < 0;
    guint64 cycles = negative ? -(guint64)clock->offset_cycles : (guint64)clock->offset_cycles;
    gint64 part = tl_cycles_to_ns(cycles, clock->frequency), limit = TL_MAX_TIME / TL_SECOND;
    *ns = 0;
    if (clock->offset_seconds >= limit || clock->offset_seconds <= -limit)
        return FALSE;
    gint64 sum = clock->offset_seconds * TL_SECOND + (negative ? -part : part);
    if (ABS(sum) >= TL_MAX_TIME)
        return FALSE;
    *ns = sum;
    return TRUE;
}

const char *tl_ctf_uuid_text(const guint8 *bytes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 16; i++)
        g_string_append_printf(text, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "",
                               bytes[i]);
    return tl_intern_string(text->str);
}
