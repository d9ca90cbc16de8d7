#include "reader/ftrace/classes.h"

#include "base/text.h"
#include "reader/vocabulary.h"

/* Free text can look like any number of sets of fields. */
enum { MAX_SHAPES_PER_EVENT = 16 };

struct TlTextClasses {
    TlCatalog *catalog;
    TlDialect dialect;
    GHashTable *by_shape;
    GHashTable *n_shapes; /* by interned event name */
    GString *shape;       /* of the event last looked up */
};

TlTextClasses *tl_text_classes_new(TlCatalog *catalog, TlDialect dialect)
{
    TlTextClasses *classes = g_new(TlTextClasses, 1);
    *classes =
        (TlTextClasses){.catalog = catalog,
                        .dialect = dialect,
                        .by_shape = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        .n_shapes = g_hash_table_new(NULL, NULL),
                        .shape = g_string_new(NULL)};
    return classes;
}

void tl_text_classes_free(TlTextClasses *classes)
{
    g_hash_table_unref(classes->by_shape);
    g_hash_table_unref(classes->n_shapes);
    g_string_free(classes->shape, TRUE);
    g_free(classes);
}

static const TlClass *known_class(TlTextClasses *classes, const TlTextEvent *event)
{
    GString *shape = g_string_assign(classes->shape, event->name);
    for (const TlTextField *field = event->fields; field < event->fields + event->n_fields;
         field++) {
        g_string_append_c(shape, field->repeats ? '=' : field->text ? '"' : field->hex ? '#' : ' ');
        tl_append_bytes(shape, field->name, field->name_length);
    }
    return g_hash_table_lookup(classes->by_shape, shape->str);
}

static const TlClass *add_class(TlTextClasses *classes, const TlTextEvent *event, GError **error)
{
    static const char *const contexts[] = {"common_pid", "common_tgid", "common_flags"};
    GArray *fields = tl_fields_new();
    for (guint i = 0; i < G_N_ELEMENTS(contexts); i++)
        TL_APPEND(fields, TlField, .name = tl_intern_string(contexts[i]), .width = 4,
                  .is_signed = TRUE, .bulky = TRUE);
    guint n_plain = event->n_fields - (event->has_arguments ? TL_CALL_ARGUMENTS : 0);
    for (const TlTextField *from = event->fields; from < event->fields + n_plain; from++) {
        const char *name = tl_intern(from->name, from->name_length);
        TL_APPEND(fields, TlField, .name = name,
                  .kind = from->text ? TL_FIELD_TEXT : TL_FIELD_INTEGER, .width = 8,
                  .is_signed = !from->hex || g_str_equal(name, "ret"),
                  .hex = from->hex && !g_str_equal(name, "ret"), .bulky = from->repeats);
    }
    if (event->has_arguments)
        TL_APPEND(fields, TlField, .name = tl_intern_string("args"), .count = TL_CALL_ARGUMENTS,
                  .kind = TL_FIELD_INTEGERS, .width = 8, .hex = TRUE);
    const TlClass *class = tl_vocabulary_add(
        classes->catalog, tl_class_new(event->name, "ftrace", fields), classes->dialect, error);
    if (class)
        g_hash_table_insert(classes->by_shape, g_strdup(classes->shape->str), (gpointer) class);
    return class;
}

static guint count_shapes(const TlTextClasses *classes, const TlTextEvent *event)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(classes->n_shapes, tl_intern(event->name, -1)));
}

const TlClass *tl_text_classes_find(TlTextClasses *classes, const char *body, TlTextEvent *event,
                                    GError **error)
{
    const TlClass *class = known_class(classes, event);
    if (class)
        return class;
    guint shapes = count_shapes(classes, event);
    g_hash_table_insert(classes->n_shapes, (gpointer)tl_intern(event->name, -1),
                        GUINT_TO_POINTER(shapes + 1));
    if (shapes >= MAX_SHAPES_PER_EVENT) {
        tl_body_keep_whole(body, event);
        class = known_class(classes, event);
    }
    return class ? class : add_class(classes, event, error);
}

gboolean tl_text_classes_differ(TlTextClasses *classes, const TlTextEvent *event)
{
    return count_shapes(classes, event) && !known_class(classes, event);
}
