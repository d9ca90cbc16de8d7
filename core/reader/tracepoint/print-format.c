#include "reader/tracepoint/print-format.h"

#include "reader/tracepoint/printk.h"

/* Each costs a search among the fields. */
enum { MAX_CONVERSIONS = 256 };

/* Steps over the argument at @list, and the comma after it. */
static char *take_argument(const char **list)
{
    const char *start = *list, *at = start;
    gboolean quoted = FALSE;
    for (int depth = 0; *at && (quoted || depth > 0 || *at != ','); at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (!quoted)
            depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
    }
    *list = at + (*at == ',');
    return g_strndup(start, at - start);
}

/* The field of an argument like "(void *)REC->ip" or "REC->caller[0]"; NULL if it does more. */
static TlTracepointField *field_of(char *argument, TlTracepointFormat *format)
{
    char *name = strstr(argument, "REC->");
    if (!name || strcspn(argument, "?+-&|,") < (gsize)(name - argument))
        return NULL;
    name += strlen("REC->");
    char *end = name + strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    if (end[strspn(end, G_CSET_DIGITS "[]) \n")])
        return NULL;
    *end = '\0';
    int index = tl_tracepoint_find_field(format, name);
    return index < 0 ? NULL : &format->fields[index];
}

static void mark_addresses(const char *arguments, TlTracepointFormat *format)
{
    g_autofree char *template = take_argument(&arguments);
    const char *at = template;
    for (guint count = 0; count < MAX_CONVERSIONS && (at = strchr(at, '%')); count++) {
        TlConversion conversion = tl_printk_take_conversion(&at);
        if (conversion.letter == '%')
            continue;
        if (conversion.width == TL_FROM_ARGUMENT)
            g_free(take_argument(&arguments));
        if (conversion.precision == TL_FROM_ARGUMENT)
            g_free(take_argument(&arguments));
        g_autofree char *argument = take_argument(&arguments);
        gboolean is_code = tl_conversion_is_symbol(&conversion);
        TlTracepointField *field =
            is_code || conversion.letter == 's' ? field_of(argument, format) : NULL;
        if (field && !field->is_text && !field->is_located) {
            field->is_code = is_code;
            field->is_string = !is_code && field->is_pointer && !field->is_array;
        }
    }
}

/* From the pairs of __print_flags(), like { 0x10, "X" }. Distributions move these bits between
 * versions, so the file's own letters are the best guide. */
static TlDialect dialect_of(const char *text)
{
    TlDialect dialect = {0};
    guint32 all = 0;
    const char *at = strstr(text, "__print_flags");
    for (at = at ? strchr(at, '{') : NULL; at && *at == '{'; at += strspn(at, "}, ")) {
        guint32 bits = (guint32)g_ascii_strtoull(at + strspn(at, "{( "), NULL, 0);
        at += strcspn(at, "\"}");
        if (at[0] == '"' && g_ascii_isalpha(at[1])) {
            all |= bits;
            dialect.dead |= strchr("XZx", at[1]) ? bits : 0;
            dialect.idle |= strchr("IN", at[1]) ? bits : 0;
        }
        at += strcspn(at, "}");
    }
    dialect.preempted = ~(guint32)((G_GUINT64_CONSTANT(1) << g_bit_storage(all)) - 1);
    return dialect;
}

void tl_print_format_apply(const char *text, TlTracepointFormat *format)
{
    mark_addresses(text, format);
    if (g_str_equal(format->name, "sched_switch"))
        format->dialect = dialect_of(text);
}
