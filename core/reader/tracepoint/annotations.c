#include "reader/tracepoint/annotations.h"

#include "base/array.h"
#include "base/text.h"
#include "reader/tracepoint/printk.h"

enum { MAX_ANNOTATIONS = 16, MAX_TEXT_BYTES = 64 << 10 };

typedef struct {
    void (*append)(TlAnnotations *annotations, const TlTracepointField *field, TlBytes record);
    const TlTracepointField *field;
} Annotation;

struct TlAnnotations {
    TlKernelAddresses *addresses;
    const TlTracepointField *arguments; /* of trace_printk(), or NULL */
    GString *text;
    guint count;
    Annotation items[MAX_ANNOTATIONS];
};

static TlBytes bytes_from(TlBytes record, guint32 offset)
{
    tl_bytes_take(&record, offset);
    return record;
}

static guint64 address_in(const TlTracepointField *field, TlBytes record)
{
    TlBytes bytes = bytes_from(record, field->offset);
    return tl_bytes_integer(&bytes, field->element_size);
}

static void append_symbol(TlAnnotations *annotations, const TlTracepointField *field,
                          TlBytes record)
{
    const TlKernelText *symbol =
        tl_kernel_symbol_at(annotations->addresses, address_in(field, record));
    if (symbol)
        g_string_append(annotations->text, symbol->text);
}

/* As the reader of ftrace text gives it: the innermost frame first. */
static void append_stack(TlAnnotations *annotations, const TlTracepointField *field, TlBytes record)
{
    GString *text = annotations->text;
    TlBytes counter = bytes_from(record, field->count_offset),
            frames = bytes_from(record, field->offset);
    guint64 count =
        field->count_offset ? tl_bytes_integer(&counter, 4) : field->size / field->element_size;
    for (; count > 0 && text->len < MAX_TEXT_BYTES; count--) {
        guint64 address = tl_bytes_integer(&frames, field->element_size);
        if (!address || tl_sign_extend(address, field->element_size * 8) == -1)
            break;
        /* A return address may lie just past its function. */
        const TlKernelText *symbol = tl_kernel_symbol_at(annotations->addresses, address - 1);
        g_string_append(text, text->len ? " <- " : "");
        if (symbol)
            g_string_append(text, symbol->text);
        else
            tl_append_integer(text, (gint64)address, FALSE, TRUE);
    }
}

static void append_string(TlAnnotations *annotations, const TlTracepointField *field,
                          TlBytes record)
{
    const char *string = tl_kernel_string_at(annotations->addresses, address_in(field, record));
    if (string)
        g_string_append(annotations->text, string);
}

static void append_message(TlAnnotations *annotations, const TlTracepointField *field,
                           TlBytes record)
{
    GString *text = annotations->text;
    const char *format = tl_kernel_string_at(annotations->addresses, address_in(field, record));
    TlBytes arguments =
        bytes_from(record, annotations->arguments ? annotations->arguments->offset : G_MAXUINT32);
    if (!format) {
        g_string_append(text, "(the file lacks this format)");
        while (arguments.left && text->len < MAX_TEXT_BYTES)
            g_string_append_printf(text, " %02x", (guint)tl_bytes_integer(&arguments, 1));
    } else if (annotations->arguments) {
        tl_printk_append(text, format, arguments, field->element_size, annotations->addresses);
    } else {
        g_string_append(text, format);
    }
    if (text->len && text->str[text->len - 1] == '\n')
        g_string_truncate(text, text->len - 1);
}

static gboolean is_address(const TlTracepointField *field)
{
    return (field->size == 4 || field->size == 8) && field->size == field->element_size;
}

static gboolean is_stack(const TlTracepointFormat *format, const TlTracepointField *field)
{
    return (g_str_equal(format->name, "kernel_stack") || g_str_equal(format->name, "user_stack")) &&
           g_str_equal(field->name, "caller") &&
           (field->element_size == 4 || field->element_size == 8);
}

/* The field with the address of trace_printk()'s format or of trace_puts()'s string, or NULL. */
static const TlTracepointField *message_field(const TlTracepointFormat *format)
{
    int index = g_str_equal(format->name, "bprint")  ? tl_tracepoint_find_field(format, "fmt")
                : g_str_equal(format->name, "bputs") ? tl_tracepoint_find_field(format, "str")
                                                     : -1;
    return index >= 0 && is_address(&format->fields[index]) ? &format->fields[index] : NULL;
}

static const TlTracepointField *arguments_field(const TlTracepointFormat *format)
{
    const TlTracepointField *last = &format->fields[format->n_fields - 1];
    return message_field(format) && g_str_equal(last->name, "buf") ? last : NULL;
}

TlTracepointFormat *tl_annotations_plain_format(const TlTracepointFormat *format)
{
    TlTracepointFormat *plain =
        g_memdup2(format, sizeof *format + format->n_fields * sizeof *format->fields);
    plain->n_fields -= arguments_field(format) != NULL;
    return plain;
}

TlAnnotations *tl_annotations_new(const TlTracepointFormat *format, TlKernelAddresses *addresses,
                                  GArray *fields)
{
    TlAnnotations annotations = {.addresses = addresses, .arguments = arguments_field(format)};
    const TlTracepointField *message = message_field(format);
    for (guint i = 0; i < format->n_fields && annotations.count < MAX_ANNOTATIONS; i++) {
        const TlTracepointField *field = &format->fields[i];
        Annotation item = {.field = field};
        const char *name;
        if (field == message) {
            item.append = append_message;
            name = tl_intern_string("buf");
        } else if (is_stack(format, field)) {
            item.append = append_stack;
            name = tl_intern_string("callers");
        } else if (field->is_string && is_address(field)) {
            item.append = append_string;
            name = tl_intern_printf("%s_text", tl_intern(field->name, -1));
        } else if (field->is_code && is_address(field) && tl_kernel_has_symbols(addresses)) {
            item.append = append_symbol;
            name = tl_intern_printf("%s_symbol", tl_intern(field->name, -1));
        } else {
            continue;
        }
        annotations.items[annotations.count++] = item;
        TL_APPEND(fields, TlField, .name = name, .kind = TL_FIELD_TEXT);
    }
    if (!annotations.count)
        return NULL;
    annotations.text = g_string_new(NULL);
    return g_memdup2(&annotations, sizeof annotations);
}

void tl_annotations_free(TlAnnotations *annotations)
{
    g_string_free(annotations->text, TRUE);
    g_free(annotations);
}

void tl_annotations_put(TlAnnotations *annotations, TlBytes record, TlBatch *batch)
{
    for (guint i = 0; i < annotations->count; i++) {
        g_string_truncate(annotations->text, 0);
        annotations->items[i].append(annotations, annotations->items[i].field, record);
        tl_batch_put_text(batch, annotations->text->str, annotations->text->len);
    }
}
