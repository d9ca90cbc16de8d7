#include "reader/tracepoint/formats.h"

#include "base/array.h"
#include "base/limits.h"
#include "reader/tracepoint/print-format.h"

#define PRINT_FORMAT "\nprint fmt:"

/* The decimal number after @key, or -1. */
static gint64 number_after(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    if (!found)
        return -1;
    char *end;
    guint64 number = g_ascii_strtoull(found + strlen(key), &end, 10);
    return end > found + strlen(key) && number <= G_MAXINT32 ? (gint64)number : -1;
}

/* 0 if the name does not tell. */
static guint size_of_type(const char *type, guint long_size)
{
    static const struct {
        const char *word;
        guint size;
    } types[] = {{"long long", 8}, {"64", 8},   {"32", 4},   {"16", 2}, {"short", 2},
                 {"8", 1},         {"char", 1}, {"long", 0}, {"int", 4}};
    if (strchr(type, '*'))
        return long_size;
    for (guint i = 0; i < G_N_ELEMENTS(types); i++)
        if (strstr(type, types[i].word))
            return types[i].size ? types[i].size : long_size;
    return 0;
}

/* "TYPE NAME", "TYPE NAME[LENGTH]" or "__data_loc TYPE[] NAME". Changes @declaration. */
static gboolean parse_declaration(char *declaration, guint long_size, TlTracepointField *field)
{
    guint64 length = 0;
    char *bracket = strchr(g_strstrip(declaration), '[');
    field->is_array = bracket != NULL;
    if (bracket && g_str_has_suffix(bracket, "]")) {
        char *end;
        length = g_ascii_strtoull(bracket + 1, &end, 10);
        length = g_str_equal(end, "]") ? length : 0;
        *bracket = '\0';
    }
    char *name = declaration + strlen(g_strchomp(declaration));
    while (name > declaration && !strchr(" \t*]", name[-1]))
        name--;
    g_strlcpy(field->name, name, sizeof field->name);
    *name = '\0';

    const char *type = declaration;
    field->is_relative = g_str_has_prefix(type, "__rel_loc");
    field->is_located = field->is_relative || g_str_has_prefix(type, "__data_loc");
    field->is_pointer = strchr(type, '*') != NULL;
    field->is_text =
        (field->is_array || !field->size) && !field->is_pointer && strstr(type, "char");
    if (length)
        field->element_size = (guint32)(field->size / length);
    else if (field->is_array || !field->size)
        field->element_size = size_of_type(type, long_size);
    else
        field->element_size = field->size;
    return field->name[0] != '\0';
}

/* "DECLARATION; offset:N; size:N; signed:N;", of which old kernels leave out the last. */
static gboolean parse_field(char *text, guint long_size, TlTracepointField *field)
{
    char *numbers = strchr(text, ';');
    if (!numbers)
        return FALSE;
    *numbers++ = '\0';
    gint64 offset = number_after(numbers, "offset:"), size = number_after(numbers, "size:");
    *field = (TlTracepointField){.offset = (guint32)offset,
                                 .size = (guint32)size,
                                 .is_signed = number_after(numbers, "signed:") > 0};
    return offset >= 0 && size >= 0 && parse_declaration(text, long_size, field);
}

/* The format declares eight frames or none, but a record has as many as its "size" says. */
static void correct_kernel_stack(TlTracepointFormat *format, guint long_size)
{
    int size = tl_tracepoint_find_field(format, "size"),
        caller = tl_tracepoint_find_field(format, "caller");
    if (size < 0 || caller < 0 || format->fields[size].size != 4)
        return;
    TlTracepointField *field = &format->fields[caller];
    field->count_offset = format->fields[size].offset;
    field->size = 0;
    field->element_size = long_size;
    field->is_text = FALSE;
}

/* Changes @text. NULL if it is no format. */
static TlTracepointFormat *parse_format(char *text, const char *system, guint long_size)
{
    char *print_format = strstr(text, PRINT_FORMAT);
    if (print_format)
        *print_format = '\0';
    gint64 id = number_after(text, "\nID:");
    if (id < 0 || !g_str_has_prefix(text, "name:"))
        return NULL;
    g_autoptr(GArray) fields = TL_ARRAY_NEW(TlTracepointField);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        line += strspn(line, " \t");
        if (!g_str_has_prefix(line, "field:") && !g_str_has_prefix(line, "field special:"))
            continue;
        TlTracepointField field;
        if (fields->len == TL_MAX_FIELDS || !parse_field(strchr(line, ':') + 1, long_size, &field))
            return NULL;
        g_array_append_val(fields, field);
    }
    if (!fields->len)
        return NULL;

    gsize fields_size = fields->len * sizeof(TlTracepointField);
    TlTracepointFormat *format = g_malloc(sizeof *format + fields_size);
    *format = (TlTracepointFormat){.id = (guint32)id, .n_fields = fields->len};
    memcpy(format->fields, fields->data, fields_size);
    g_strlcpy(format->system, system, sizeof format->system);
    g_strlcpy(format->name, g_strstrip(text + strlen("name:")), sizeof format->name);
    if (print_format)
        tl_print_format_apply(print_format + strlen(PRINT_FORMAT), format);
    if (g_str_equal(format->name, "kernel_stack"))
        correct_kernel_stack(format, long_size);
    return format;
}

static char *take_file(TlBytes *bytes)
{
    return tl_bytes_dup_text(tl_bytes_take(bytes, tl_bytes_integer(bytes, 8)));
}

guint tl_tracepoint_take_headers(TlBytes *bytes, guint fallback)
{
    tl_bytes_take_text(bytes);
    g_autofree char *page_header = take_file(bytes);
    tl_bytes_take_text(bytes);
    tl_bytes_take(bytes, tl_bytes_integer(bytes, 8));
    const char *commit = strstr(page_header, "commit;");
    gint64 size = commit ? number_after(commit, "size:") : -1;
    return size == 4 || size == 8 ? (guint)size : fallback;
}

void tl_tracepoint_take_system(TlBytes *bytes, const char *system, guint long_size,
                               GHashTable *formats)
{
    for (guint64 count = tl_bytes_integer(bytes, 4); count > 0 && !bytes->failed; count--) {
        g_autofree char *text = take_file(bytes);
        TlTracepointFormat *format = formats ? parse_format(text, system, long_size) : NULL;
        if (format)
            g_hash_table_insert(formats, GUINT_TO_POINTER(format->id), format);
    }
}

void tl_tracepoint_take_systems(TlBytes *bytes, guint long_size, GHashTable *formats)
{
    for (guint64 count = tl_bytes_integer(bytes, 4); count > 0 && !bytes->failed; count--) {
        char system[sizeof((TlTracepointFormat *)NULL)->system];
        g_strlcpy(system, tl_bytes_take_text(bytes), sizeof system);
        tl_tracepoint_take_system(bytes, system, long_size, formats);
    }
}
