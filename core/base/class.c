#include "base/class.h"

#include "base/text.h"

static void clear_field(gpointer field)
{
    g_clear_pointer(&((TlField *)field)->labels, g_array_unref);
}

GArray *tl_fields_new(void)
{
    GArray *fields = g_array_new(FALSE, TRUE, sizeof(TlField));
    g_array_set_clear_func(fields, clear_field);
    return fields;
}

TlClass *tl_class_new(const char *name, const char *channel, GArray *fields)
{
    TlClass *class = g_new0(TlClass, 1);
    class->name = tl_intern(name, -1);
    class->channel = tl_intern(channel, -1);
    class->n_fields = fields->len;
    class->fields = g_array_steal(fields, NULL);
    g_array_unref(fields);
    memset(class->slots, -1, sizeof class->slots);
    gint64 offset = 0;
    for (guint i = 0; i < class->n_fields; i++) {
        guint32 size = tl_field_fixed_size(&class->fields[i]);
        class->fields[i].offset = (gint32)offset;
        offset = offset >= 0 && size && offset + size < G_MAXINT32 ? offset + size : -1;
    }
    return class;
}

TlClass *tl_class_copy(const TlClass *class)
{
    TlClass *copy = g_memdup2(class, sizeof *class);
    copy->fields = g_memdup2(class->fields, class->n_fields * sizeof(TlField));
    for (guint i = 0; i < copy->n_fields; i++)
        if (copy->fields[i].labels)
            g_array_ref(copy->fields[i].labels);
    return copy;
}

void tl_class_free(TlClass *class)
{
    for (guint i = 0; i < class->n_fields; i++)
        clear_field(&class->fields[i]);
    g_free(class->fields);
    g_free(class);
}

const char *tl_class_short_name(const TlClass *class)
{
    static const char *const subsystems[] = {
        "sched:",    "task:",         "irq:",   "irq_vectors:", "timer:",
        "syscalls:", "raw_syscalls:", "block:", "lock:"};
    const char *colon = strchr(class->name, ':');
    gboolean is_tracepoint = tl_class_find_field(class, "common_pid") >= 0;
    for (guint i = 0; i < G_N_ELEMENTS(subsystems); i++)
        is_tracepoint |= g_str_has_prefix(class->name, subsystems[i]);
    return colon && is_tracepoint ? colon + 1 : class->name;
}

int tl_class_find_field(const TlClass *class, const char *name)
{
    for (int i = (int)class->n_fields - 1; i >= 0; i--)
        if (g_str_equal(class->fields[i].name, name))
            return i;
    return -1;
}

TlPayload tl_class_field(const TlClass *class, guint index, TlPayload payload)
{
    guint first = index;
    while (class->fields[first].offset < 0)
        first--;
    guint32 skipped = MIN((guint32) class->fields[first].offset, payload.size);
    TlPayload rest = {.data = payload.data + skipped, .size = payload.size - skipped};
    for (; first < index; first++)
        tl_field_take(&class->fields[first], &rest);
    return tl_field_take(&class->fields[index], &rest);
}

gint64 tl_slot_element(const TlClass *class, TlSlot slot, TlPayload payload, guint index,
                       gint64 fallback)
{
    TlPayload array = tl_slot_bytes(class, slot, payload);
    gsize width = array.size ? class->fields[class->slots[slot]].width : 0;
    return width && (index + 1) * width <= array.size
               ? tl_load_integer(array.data + index * width, (guint)width, FALSE)
               : fallback;
}

void tl_append_fields(GString *out, const TlClass *class, TlPayload payload, gboolean context)
{
    gsize start = out->len;
    for (int pass = 0; pass <= !!context; pass++) {
        TlPayload rest = payload;
        for (guint i = 0; i < class->n_fields; i++) {
            const TlField *field = &class->fields[i];
            TlPayload value = tl_field_take(field, &rest);
            if (field->context != pass || field->bulky)
                continue;
            if (out->len > start)
                g_string_append_c(out, ' ');
            g_string_append_c(g_string_append(out, field->name), '=');
            tl_append_field_value(out, field, value);
        }
    }
}
