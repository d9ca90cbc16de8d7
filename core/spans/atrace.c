#include "spans/atrace.h"

#include <math.h>

enum { MAX_NUMBER_BYTES = 63 };

int tl_atrace_field(const TlClass *class)
{
    /* A kernel's text names the event after the function that wrote it, and old ones call it 0. */
    static const char *const names[] = {"print", "tracing_mark_write", "0", NULL};
    int field =
        g_strv_contains(names, tl_class_short_name(class)) ? tl_class_find_field(class, "buf") : -1;
    return field >= 0 && class->fields[field].kind == TL_FIELD_TEXT ? field : -1;
}

/* Takes what precedes the first bar off @rest, or all of it. */
static TlPayload take_first(TlPayload *rest)
{
    const guint8 *bar = memchr(rest->data, '|', rest->size);
    TlPayload part = {.data = rest->data, .size = bar ? (guint32)(bar - rest->data) : rest->size};
    guint32 taken = part.size + (bar != NULL);
    *rest = (TlPayload){.data = rest->data + taken, .size = rest->size - taken};
    return part;
}

/* Takes what follows the last bar off @rest. Empty if it has none. */
static TlPayload take_last(TlPayload *rest)
{
    const guint8 *bar = memrchr(rest->data, '|', rest->size);
    if (!bar)
        return (TlPayload){.data = rest->data};
    guint32 before = (guint32)(bar - rest->data);
    TlPayload part = {.data = bar + 1, .size = rest->size - before - 1};
    rest->size = before;
    return part;
}

static gboolean parse_pid(TlPayload text, gint32 *pid)
{
    gint64 number = 0;
    for (guint32 i = 0; i < text.size; i++) {
        if (!g_ascii_isdigit(text.data[i]))
            return FALSE;
        number = number * 10 + (text.data[i] - '0');
        if (number > G_MAXINT32)
            return FALSE;
    }
    *pid = (gint32)number;
    return TRUE;
}

static gboolean parse_value(TlPayload text, double *value)
{
    char digits[MAX_NUMBER_BYTES + 1] = {0}, *end;
    if (text.size == 0 || text.size > MAX_NUMBER_BYTES)
        return FALSE;
    memcpy(digits, text.data, text.size);
    *value = g_ascii_strtod(digits, &end);
    return *end == '\0' && isfinite(*value);
}

/* "name|value", to which Chrome adds "|category". */
static gboolean parse_counter(TlPayload rest, TlAtraceMark *mark)
{
    gboolean found = parse_value(take_last(&rest), &mark->value);
    if (!found)
        found = parse_value(take_last(&rest), &mark->value);
    mark->kind = TL_ATRACE_COUNTER;
    mark->name = rest;
    return found;
}

gboolean tl_atrace_parse(TlPayload text, TlAtraceMark *mark)
{
    text.size = (guint32)strnlen((const char *)text.data, text.size);
    while (text.size && (text.data[text.size - 1] == '\n' || text.data[text.size - 1] == '\r'))
        text.size--;
    *mark = (TlAtraceMark){.name.data = text.data};
    TlPayload letter = take_first(&text);
    if (letter.size != 1)
        return FALSE;
    TlPayload pid = take_first(&text);
    if (!parse_pid(pid, &mark->pid) || (pid.size == 0 && letter.data[0] != 'E'))
        return FALSE;
    switch (letter.data[0]) {
    case 'B':
        mark->kind = TL_ATRACE_BEGIN;
        mark->name = text;
        return TRUE;
    case 'E':
        mark->kind = TL_ATRACE_END;
        return TRUE;
    case 'C':
        return parse_counter(text, mark);
    case 'S': /* name|cookie */
    case 'F':
        mark->kind = letter.data[0] == 'S' ? TL_ATRACE_ASYNC_BEGIN : TL_ATRACE_ASYNC_END;
        mark->cookie = take_last(&text);
        mark->name = mark->group = text;
        return mark->cookie.size > 0;
    case 'G': /* track|name|cookie */
    case 'H': /* track|cookie, or in Android 13 the same as G */
        mark->kind = letter.data[0] == 'G' ? TL_ATRACE_ASYNC_BEGIN : TL_ATRACE_ASYNC_END;
        mark->cookie = take_last(&text);
        mark->group = take_first(&text);
        mark->name = text;
        return mark->cookie.size > 0;
    default:
        return FALSE;
    }
}
