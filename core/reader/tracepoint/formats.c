#include "reader/tracepoint/formats.h"

#include "base/limits.h"

#include <event-parse.h>
#include <stdlib.h>

static const struct tep_print_flag_sym *find_flags(const struct tep_print_arg *argument)
{
    const struct tep_print_flag_sym *flags = NULL;
    for (; argument && !flags; argument = argument->next)
        if (argument->type == TEP_PRINT_FLAGS)
            flags = argument->flags.flags;
        else if (argument->type == TEP_PRINT_OP && !(flags = find_flags(argument->op.left)))
            flags = find_flags(argument->op.right);
    return flags;
}

/* Distributions move these bits between versions, so the file's own letters are the best guide. */
static TlDialect dialect_of(const struct tep_event *event)
{
    TlDialect dialect = {0};
    guint32 all = 0;
    for (const struct tep_print_flag_sym *flag = find_flags(event->print_fmt.args); flag;
         flag = flag->next) {
        guint32 bits =
            flag->value && flag->str && flag->str[0] ? (guint32)strtoul(flag->value, NULL, 0) : 0;
        all |= bits;
        dialect.dead |= bits && strchr("XZx", flag->str[0]) ? bits : 0;
        dialect.idle |= bits && strchr("IN", flag->str[0]) ? bits : 0;
    }
    dialect.preempted = ~(guint32)((G_GUINT64_CONSTANT(1) << g_bit_storage(all)) - 1);
    return dialect;
}

static void send_fields(const struct tep_format_field *field, FILE *out)
{
    for (; field; field = field->next) {
        TlTracepointField sent = {
            .offset = field->offset,
            .size = field->size,
            .element_size = field->elementsize,
            .is_signed = (field->flags & TEP_FIELD_IS_SIGNED) != 0,
            .is_pointer = (field->flags & TEP_FIELD_IS_POINTER) != 0,
            .is_text = (field->flags & TEP_FIELD_IS_STRING) != 0 || field->size == 0,
            .is_array = (field->flags & TEP_FIELD_IS_ARRAY) != 0,
            .is_located = (field->flags & TEP_FIELD_IS_DYNAMIC) != 0,
            .is_relative = (field->flags & TEP_FIELD_IS_RELATIVE) != 0,
        };
        /* The library takes arrays of u8, such as network addresses, for text. */
        sent.is_text &= strstr(field->type, "char") != NULL;
        g_strlcpy(sent.name, field->name, sizeof sent.name);
        fwrite(&sent, sizeof sent, 1, out);
    }
}

static guint32 count_fields(const struct tep_format_field *field)
{
    guint32 count = 0;
    for (; field; field = field->next)
        count++;
    return count;
}

void tl_tracepoint_formats_send(struct tep_handle *parser, FILE *out)
{
    guint32 count = tep_get_events_count(parser);
    fwrite(&count, sizeof count, 1, out);
    for (guint32 i = 0; i < count; i++) {
        const struct tep_event *event = tep_get_event(parser, (int)i);
        TlTracepointFormat format = {event->id, count_fields(event->format.common_fields) +
                                                    count_fields(event->format.fields)};
        g_strlcpy(format.system, event->system, sizeof format.system);
        g_strlcpy(format.name, event->name, sizeof format.name);
        if (strcmp(event->name, "sched_switch") == 0)
            format.dialect = dialect_of(event);
        fwrite(&format, sizeof format, 1, out);
        send_fields(event->format.common_fields, out);
        send_fields(event->format.fields, out);
    }
}

gboolean tl_tracepoint_formats_receive(FILE *in, GHashTable *formats)
{
    guint32 count;
    if (fread(&count, sizeof count, 1, in) != 1)
        return FALSE;
    for (TlTracepointFormat head; count > 0; count--) {
        if (fread(&head, sizeof head, 1, in) != 1 || head.n_fields > TL_MAX_FIELDS)
            return FALSE;
        TlTracepointFormat *format = g_malloc(sizeof head + head.n_fields * sizeof *head.fields);
        *format = head;
        if (fread(format->fields, sizeof *head.fields, head.n_fields, in) != head.n_fields) {
            g_free(format);
            return FALSE;
        }
        g_hash_table_insert(formats, GUINT_TO_POINTER(head.id), format);
    }
    return TRUE;
}
