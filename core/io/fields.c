#include "io/fields.h"

gint64 tl_named_number(const TlClass *class, TlPayload payload, const char *name, guint index)
{
    int found = tl_class_find_field(class, name);
    if (found < 0)
        return -1;
    const TlField *field = &class->fields[found];
    TlPayload value = tl_class_field(class, (guint)found, payload);
    if ((field->kind != TL_FIELD_INTEGERS && field->kind != TL_FIELD_INTEGER) ||
        value.size < (index + 1) * field->width)
        return -1;
    return tl_load_integer(value.data + (gsize)index * field->width, field->width,
                           field->is_signed);
}

char *tl_named_text(const TlClass *class, TlPayload payload, const char *name)
{
    int found = tl_class_find_field(class, name);
    if (found < 0 || class->fields[found].kind != TL_FIELD_TEXT)
        return g_strdup("");
    TlPayload value = tl_class_field(class, (guint)found, payload);
    return value.size ? g_strndup((const char *)value.data, value.size) : g_strdup("");
}
