#include "export/converter.h"

#include "export/writer.h"

GString *tl_convert_begin(TlConverter *converter, char phase, gint32 pid, gint32 tid,
                          const char *name)
{
    g_string_printf(converter->line, "%s\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%d,\"name\":",
                    converter->begun ? "," : "", phase, pid, tid);
    tl_append_json_string(converter->line, name);
    converter->begun = TRUE;
    return converter->line;
}

gboolean tl_convert_end(TlConverter *converter)
{
    fputs(g_string_append_c(converter->line, '}')->str, converter->out);
    return !ferror(converter->out) && !g_cancellable_is_cancelled(converter->cancellable);
}

void tl_append_microseconds(GString *line, const char *key, gint64 ns)
{
    g_string_append_printf(line, ",\"%s\":%" G_GINT64_FORMAT ".%03d", key, ns / 1000,
                           (int)(ns % 1000));
}

void tl_convert_name(TlConverter *converter, const char *what, gint32 pid, gint32 tid,
                     const char *name)
{
    GString *line = tl_convert_begin(converter, 'M', pid, tid, what);
    tl_append_json_string(g_string_append(line, ",\"args\":{\"name\":"), name);
    g_string_append_c(line, '}');
    tl_convert_end(converter);
}
