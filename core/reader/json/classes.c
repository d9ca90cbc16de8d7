#include "reader/json/classes.h"

#include "base/text.h"
#include "reader/json/cursor.h"
#include "reader/json/number.h"

/* Past these, an event's members are one field of text. */
enum { MAX_SHAPES = 2048, MAX_SHAPE_BYTES = 8192 };

static const char *const event_names[TL_JSON_KIND_COUNT] = {
    [TL_JSON_BEGIN] = "trace_event:begin",
    [TL_JSON_END] = "trace_event:end",
    [TL_JSON_INSTANT] = "trace_event:instant",
    [TL_JSON_COUNTER] = "trace_event:counter",
    [TL_JSON_SAMPLE] = "trace_event:sample",
    [TL_JSON_STATE] = "trace_event:state",
    [TL_JSON_OBJECT_CREATED] = "trace_event:object_created",
    [TL_JSON_OBJECT_SNAPSHOT] = "trace_event:object_snapshot",
    [TL_JSON_OBJECT_DELETED] = "trace_event:object_deleted",
    [TL_JSON_ASYNC_BEGIN] = "trace_event:async_begin",
    [TL_JSON_ASYNC_INSTANT] = "trace_event:async_instant",
    [TL_JSON_ASYNC_END] = "trace_event:async_end",
    [TL_JSON_FLOW_BEGIN] = "trace_event:flow_begin",
    [TL_JSON_FLOW_STEP] = "trace_event:flow_step",
    [TL_JSON_FLOW_END] = "trace_event:flow_end",
};

typedef struct {
    /* For each field, a space, a letter for its type and its name. */
    const char *text;
    const TlClass *classes[TL_JSON_KIND_COUNT];
} Shape;

enum { INTEGER = 'i', UNSIGNED = 'u', REAL = 'r', TEXT = 't', COMPOUND = 'c' };

struct TlJsonClasses {
    TlCatalog *catalog;
    const char *channel;
    GArray *shapes;
    GHashTable *indexes; /* one more than a shape's index, by its text, which this owns */
    GString *text;       /* of the shape that is being encoded */
};

TlJsonClasses *tl_json_classes_new(TlCatalog *catalog, const char *channel)
{
    TlJsonClasses *classes = g_new(TlJsonClasses, 1);
    *classes =
        (TlJsonClasses){.catalog = catalog,
                        .channel = channel,
                        .shapes = TL_ARRAY_NEW(Shape),
                        .indexes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        .text = g_string_new(NULL)};
    return classes;
}

void tl_json_classes_free(TlJsonClasses *classes)
{
    g_array_unref(classes->shapes);
    g_hash_table_unref(classes->indexes);
    g_string_free(classes->text, TRUE);
    g_free(classes);
}

static void put_real(TlBatch *payload, double value)
{
    guint64 bits;
    memcpy(&bits, &value, sizeof bits);
    tl_batch_put_integer(payload, bits, sizeof bits);
}

/* Returns the letter of its type. */
static char put_value(TlBatch *payload, const TlJsonMember *member)
{
    gboolean is_number = member->type == TL_JSON_NUMBER;
    gint64 integer;
    guint64 large;
    double real;
    if (is_number && tl_json_parse_integer(member->text, &integer)) {
        tl_batch_put_integer(payload, integer, sizeof integer);
        return INTEGER;
    }
    if (is_number && g_ascii_string_to_unsigned(member->text, 10, 0, G_MAXUINT64, &large, NULL)) {
        tl_batch_put_integer(payload, large, sizeof large);
        return UNSIGNED;
    }
    if (is_number && tl_json_parse_real(member->text, &real)) {
        put_real(payload, real);
        return REAL;
    }
    tl_batch_put(payload, member->text, (guint32)strlen(member->text) + 1);
    return member->type == TL_JSON_ARRAY ? COMPOUND : TEXT;
}

/* A filter must be able to name the field, and no member may pass for a field of the reader's. */
static void append_field_name(GString *text, const char *path)
{
    if (!g_ascii_isalpha(*path) || g_str_equal(path, "value") || g_str_equal(path, "key"))
        g_string_append_c(text, '_');
    for (; *path; path++)
        g_string_append_c(text, g_ascii_isalnum(*path) || *path == '.' ? *path : '_');
}

static void put_members_as_text(TlBatch *payload, const GArray *members)
{
    g_autoptr(GString) all = g_string_new(NULL);
    TL_FOREACH (TlJsonMember, member, members)
        g_string_append_printf(all, "%s%s=%s", all->len ? " " : "", member->path, member->text);
    tl_batch_put_text(payload, all->str, all->len);
}

static guint32 find_shape(TlJsonClasses *classes)
{
    guint32 found = GPOINTER_TO_UINT(g_hash_table_lookup(classes->indexes, classes->text->str));
    if (found)
        return found - 1;
    char *text = g_strdup(classes->text->str);
    TL_APPEND(classes->shapes, Shape, .text = text);
    g_hash_table_insert(classes->indexes, text, GUINT_TO_POINTER(classes->shapes->len));
    return classes->shapes->len - 1;
}

static guint32 put_members(TlJsonClasses *classes, const GArray *members, TlBatch *payload)
{
    GString *text = classes->text;
    gsize text_length = text->len;
    guint32 payload_size = payload->n_bytes;
    TL_FOREACH (TlJsonMember, member, members) {
        char type = put_value(payload, member);
        g_string_append_c(text, ' ');
        g_string_append_c(text, type);
        append_field_name(text, member->path);
    }
    gboolean is_full = classes->shapes->len >= MAX_SHAPES || text->len > MAX_SHAPE_BYTES;
    if (is_full && !g_hash_table_contains(classes->indexes, text->str)) {
        g_string_append_printf(g_string_truncate(text, text_length), " %cargs", TEXT);
        payload->n_bytes = payload_size;
        put_members_as_text(payload, members);
    }
    return find_shape(classes);
}

static void put_name(TlBatch *payload, const char *name)
{
    tl_batch_empty(payload);
    tl_batch_put(payload, name, (guint32)strlen(name) + 1);
}

guint32 tl_json_classes_encode(TlJsonClasses *classes, const char *name, const GArray *members,
                               TlBatch *payload)
{
    g_string_assign(classes->text, " tname");
    put_name(payload, name);
    return put_members(classes, members, payload);
}

guint32 tl_json_classes_encode_counter(TlJsonClasses *classes, const char *name, double value,
                                       const GArray *members, TlBatch *payload)
{
    g_string_assign(classes->text, " tname rvalue");
    put_name(payload, name);
    put_real(payload, value);
    return put_members(classes, members, payload);
}

static TlFieldKind kind_of_type(char type)
{
    switch (type) {
    case REAL:
        return TL_FIELD_REAL;
    case TEXT:
        return TL_FIELD_TEXT;
    case COMPOUND:
        return TL_FIELD_COMPOUND;
    default:
        return TL_FIELD_INTEGER;
    }
}

static TlClass *new_class(const TlJsonClasses *classes, TlJsonKind kind, const Shape *shape)
{
    GArray *fields = tl_fields_new();
    TL_APPEND(fields, TlField, .name = tl_intern_string("thread_key"), .width = 4,
              .is_signed = TRUE, .context = TRUE, .bulky = TRUE);
    g_auto(GStrv) words = g_strsplit(shape->text + 1, " ", -1);
    for (char **word = words; *word; word++)
        TL_APPEND(fields, TlField, .name = tl_intern_string(*word + 1),
                  .kind = kind_of_type(**word), .width = 8, .is_signed = **word != UNSIGNED);
    if (kind >= TL_JSON_ASYNC_BEGIN)
        TL_APPEND(fields, TlField, .name = tl_intern_string("key"), .kind = TL_FIELD_TEXT);
    TlClass *class = tl_class_new(event_names[kind], classes->channel, fields);
    class->slots[TL_SLOT_OWN_TID] = 0;
    return class;
}

const TlClass *tl_json_classes_get(TlJsonClasses *classes, TlJsonKind kind, guint32 shape,
                                   GError **error)
{
    Shape *known = TL_AT(classes->shapes, Shape, shape);
    if (!known->classes[kind])
        known->classes[kind] =
            tl_catalog_add_class(classes->catalog, new_class(classes, kind, known), error);
    return known->classes[kind];
}
