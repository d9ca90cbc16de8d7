#include "reader/babeltrace/fields.h"

#include "base/array.h"
#include "base/text.h"

static gboolean is(const bt_field_class *class, bt_field_class_type type)
{
    return bt_field_class_type_is(bt_field_class_get_type(class), type);
}

static TlField integer_field(const bt_field_class *class)
{
    return (TlField){.kind = TL_FIELD_INTEGER,
                     .width = tl_width_of_bits(bt_field_class_integer_get_field_value_range(class)),
                     .is_signed = is(class, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER),
                     .hex = bt_field_class_integer_get_preferred_display_base(class) ==
                            BT_FIELD_CLASS_INTEGER_PREFERRED_DISPLAY_BASE_HEXADECIMAL};
}

static gboolean is_integer_array(const bt_field_class *class)
{
    return is(class, BT_FIELD_CLASS_TYPE_ARRAY) &&
           is(bt_field_class_array_borrow_element_field_class_const(class),
              BT_FIELD_CLASS_TYPE_INTEGER);
}

static void add_signed_labels(GArray *labels, const bt_field_class *class, guint64 index)
{
    const bt_field_class_enumeration_signed_mapping *mapping =
        bt_field_class_enumeration_signed_borrow_mapping_by_index_const(class, index);
    const char *name = bt_field_class_enumeration_mapping_get_label(
        bt_field_class_enumeration_signed_mapping_as_mapping_const(mapping));
    const bt_integer_range_set_signed *set =
        bt_field_class_enumeration_signed_mapping_borrow_ranges_const(mapping);
    guint64 count =
        bt_integer_range_set_get_range_count(bt_integer_range_set_signed_as_range_set_const(set));
    for (guint64 i = 0; i < count; i++) {
        const bt_integer_range_signed *range =
            bt_integer_range_set_signed_borrow_range_by_index_const(set, i);
        TL_APPEND(labels, TlLabel, .name = tl_intern(name, -1),
                  .low = bt_integer_range_signed_get_lower(range),
                  .high = bt_integer_range_signed_get_upper(range));
    }
}

static void add_unsigned_labels(GArray *labels, const bt_field_class *class, guint64 index)
{
    const bt_field_class_enumeration_unsigned_mapping *mapping =
        bt_field_class_enumeration_unsigned_borrow_mapping_by_index_const(class, index);
    const char *name = bt_field_class_enumeration_mapping_get_label(
        bt_field_class_enumeration_unsigned_mapping_as_mapping_const(mapping));
    const bt_integer_range_set_unsigned *set =
        bt_field_class_enumeration_unsigned_mapping_borrow_ranges_const(mapping);
    guint64 count =
        bt_integer_range_set_get_range_count(bt_integer_range_set_unsigned_as_range_set_const(set));
    for (guint64 i = 0; i < count; i++) {
        const bt_integer_range_unsigned *range =
            bt_integer_range_set_unsigned_borrow_range_by_index_const(set, i);
        TL_APPEND(labels, TlLabel, .name = tl_intern(name, -1),
                  .low = (gint64)bt_integer_range_unsigned_get_lower(range),
                  .high = (gint64)bt_integer_range_unsigned_get_upper(range));
    }
}

static TlField describe_leaf(const bt_field_class *class)
{
    TlField field = {.kind = TL_FIELD_COMPOUND};
    if (is(class, BT_FIELD_CLASS_TYPE_INTEGER)) {
        field = integer_field(class);
    } else if (is_integer_array(class)) {
        field = integer_field(bt_field_class_array_borrow_element_field_class_const(class));
        field.kind = TL_FIELD_INTEGERS;
    } else if (is(class, BT_FIELD_CLASS_TYPE_REAL)) {
        field.kind = TL_FIELD_REAL;
    } else if (is(class, BT_FIELD_CLASS_TYPE_STRING)) {
        field.kind = TL_FIELD_TEXT;
    }
    if (is(class, BT_FIELD_CLASS_TYPE_ENUMERATION)) {
        field.labels = TL_ARRAY_NEW(TlLabel);
        for (guint64 i = 0; i < bt_field_class_enumeration_get_mapping_count(class); i++)
            (field.is_signed ? add_signed_labels : add_unsigned_labels)(field.labels, class, i);
    }
    return field;
}

static const char *member_name(const bt_field_class *class, guint64 index)
{
    return bt_field_class_structure_member_get_name(
        bt_field_class_structure_borrow_member_by_index_const(class, index));
}

static void describe_members(GArray *fields, const bt_field_class *class, const char *outer,
                             gboolean context)
{
    for (guint64 i = 0; i < bt_field_class_structure_get_member_count(class); i++) {
        const bt_field_class *member = bt_field_class_structure_member_borrow_field_class_const(
            bt_field_class_structure_borrow_member_by_index_const(class, i));
        const char *name =
            tl_intern_printf("%s%s%s", outer, *outer ? "." : "", member_name(class, i));
        if (is(member, BT_FIELD_CLASS_TYPE_STRUCTURE)) {
            describe_members(fields, member, name, context);
        } else {
            TlField field = describe_leaf(member);
            field.name = name;
            field.context = context;
            g_array_append_val(fields, field);
        }
    }
}

void tl_babeltrace_describe(GArray *fields, const bt_field_class *class, gboolean context)
{
    if (class)
        describe_members(fields, class, "", context);
}

static gint64 integer_of(const bt_field *field)
{
    return is(bt_field_borrow_class_const(field), BT_FIELD_CLASS_TYPE_SIGNED_INTEGER)
               ? bt_field_integer_signed_get_value(field)
               : (gint64)bt_field_integer_unsigned_get_value(field);
}

static double real_of(const bt_field *field)
{
    return bt_field_get_class_type(field) == BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL
               ? bt_field_real_single_precision_get_value(field)
               : bt_field_real_double_precision_get_value(field);
}

static TlPayload text_of(const bt_field *field)
{
    guint64 length = bt_field_string_get_length(field);
    const char *text = length ? bt_field_string_get_value(field) : "";
    return (TlPayload){.data = (const guint8 *)text, .size = (guint32)strnlen(text, length)};
}

static void print(GString *out, const bt_field *field)
{
    const bt_field_class *class = bt_field_borrow_class_const(field);
    if (is(class, BT_FIELD_CLASS_TYPE_INTEGER)) {
        TlField described = integer_field(class);
        tl_append_field_integer(out, &described, integer_of(field));
    } else if (is(class, BT_FIELD_CLASS_TYPE_REAL)) {
        tl_append_real(out, real_of(field));
    } else if (is(class, BT_FIELD_CLASS_TYPE_STRING)) {
        tl_append_field_value(out, &(TlField){.kind = TL_FIELD_TEXT}, text_of(field));
    } else if (is(class, BT_FIELD_CLASS_TYPE_VARIANT)) {
        print(out, bt_field_variant_borrow_selected_option_field_const(field));
    } else if (is(class, BT_FIELD_CLASS_TYPE_ARRAY)) {
        g_string_append_c(out, '[');
        for (guint64 i = 0; i < bt_field_array_get_length(field); i++)
            print(g_string_append(out, i ? ", " : ""),
                  bt_field_array_borrow_element_field_by_index_const(field, i));
        g_string_append_c(out, ']');
    } else if (is(class, BT_FIELD_CLASS_TYPE_STRUCTURE)) {
        g_string_append_c(out, '{');
        for (guint64 i = 0; i < bt_field_class_structure_get_member_count(class); i++) {
            g_string_append_printf(out, "%s%s=", i ? ", " : "", member_name(class, i));
            print(out, bt_field_structure_borrow_member_field_by_index_const(field, i));
        }
        g_string_append_c(out, '}');
    }
}

void tl_babeltrace_encode(TlBatch *batch, const bt_field *field)
{
    if (!field)
        return;
    const bt_field_class *class = bt_field_borrow_class_const(field);
    if (is(class, BT_FIELD_CLASS_TYPE_INTEGER)) {
        tl_batch_put_integer(batch, integer_of(field), integer_field(class).width);
    } else if (is(class, BT_FIELD_CLASS_TYPE_STRUCTURE)) {
        for (guint64 i = 0; i < bt_field_class_structure_get_member_count(class); i++)
            tl_babeltrace_encode(batch,
                                 bt_field_structure_borrow_member_field_by_index_const(field, i));
    } else if (is(class, BT_FIELD_CLASS_TYPE_STRING)) {
        TlPayload text = text_of(field);
        tl_batch_put_text(batch, (const char *)text.data, text.size);
    } else if (is(class, BT_FIELD_CLASS_TYPE_REAL)) {
        double value = real_of(field);
        tl_batch_put(batch, &value, sizeof value);
    } else if (is_integer_array(class)) {
        tl_batch_put_integer(batch, bt_field_array_get_length(field), 4);
        for (guint64 i = 0; i < bt_field_array_get_length(field); i++)
            tl_babeltrace_encode(batch,
                                 bt_field_array_borrow_element_field_by_index_const(field, i));
    } else {
        g_autoptr(GString) text = g_string_new(NULL);
        print(text, field);
        tl_batch_put_text(batch, text->str, text->len);
    }
}
