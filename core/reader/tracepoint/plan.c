#include "reader/tracepoint/plan.h"

#include "base/array.h"
#include "base/text.h"

enum { MAX_RECORD_BYTES = 1 << 20, MAX_CUT_BYTES = 4096 };

typedef enum { FIXED, LOCATED, RELATIVE, TRAILING } Place;

typedef struct {
    guint32 offset, size;
    guint8 place;
    guint8 width; /* of integers; 0 for text */
    guint8 swap;
    guint32 count_offset; /* of the number of trailing integers, or 0 */
} Step;

struct TlTracepointPlan {
    GArray *steps;
    guint32 full_size;
    guint32 least_size; /* the kernel cuts a last array, such as a stack, to what it used */
};

static gboolean is_width(guint32 bytes)
{
    return bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8;
}

static TlField describe(const TlTracepointField *from, Place place)
{
    TlField field = {.name = tl_intern(from->name, -1),
                     .is_signed = from->is_signed,
                     .hex = from->is_pointer || from->is_code};
    if (from->is_text) {
        field.kind = TL_FIELD_TEXT;
        field.count = place == FIXED ? from->size : 0;
    } else if (place == FIXED && !from->is_array && is_width(from->size)) {
        field.kind = TL_FIELD_INTEGER;
        field.width = (guint8)from->size;
    } else {
        field.kind = TL_FIELD_INTEGERS;
        gboolean divides = is_width(from->element_size) &&
                           (place != FIXED || from->size % from->element_size == 0);
        field.width = divides ? (guint8)from->element_size : 1;
        field.count = place == FIXED ? from->size / field.width : 0;
        field.hex = TRUE;
    }
    return field;
}

static void add_step(TlTracepointPlan *plan, Step step)
{
    Step *last = plan->steps->len ? TL_AT(plan->steps, Step, plan->steps->len - 1) : NULL;
    plan->full_size = MAX(plan->full_size, step.offset + step.size);
    if (last && last->place == FIXED && step.place == FIXED && !last->swap && !step.swap &&
        last->offset + last->size == step.offset)
        last->size += step.size;
    else
        g_array_append_val(plan->steps, step);
}

TlTracepointPlan *tl_tracepoint_plan_new(const TlTracepointFormat *format, gboolean big_endian,
                                         GArray *fields)
{
    TlTracepointPlan *plan = g_new(TlTracepointPlan, 1);
    *plan = (TlTracepointPlan){.steps = TL_ARRAY_NEW(Step)};
    guint64 total = 0;
    for (const TlTracepointField *from = format->fields; from < format->fields + format->n_fields;
         from++) {
        Place place = from->is_relative  ? RELATIVE
                      : from->is_located ? LOCATED
                      : from->size       ? FIXED
                                         : TRAILING;
        total += place == FIXED ? from->size : G_MAXUINT16;
        if (g_str_equal(from->name, "common_type") || total > (guint64)MAX_RECORD_BYTES * 8 ||
            (guint64)from->offset + from->size > MAX_RECORD_BYTES ||
            ((place == LOCATED || place == RELATIVE) && from->size != 4))
            continue;
        TlField field = describe(from, place);
        field.bulky = g_str_has_prefix(from->name, "common_"); /* the same in every line */
        g_array_append_val(fields, field);
        plan->least_size = MAX(
            plan->full_size,
            from->offset + (field.kind == TL_FIELD_INTEGERS && place == FIXED ? 0 : from->size));
        add_step(plan, (Step){.offset = from->offset,
                              .size = from->size,
                              .place = place,
                              .width = field.width,
                              .swap = big_endian && field.width > 1,
                              .count_offset = from->count_offset});
    }
    if (plan->full_size > plan->least_size + MAX_CUT_BYTES)
        plan->least_size = plan->full_size - MAX_CUT_BYTES;
    return plan;
}

void tl_tracepoint_plan_free(TlTracepointPlan *plan)
{
    g_array_unref(plan->steps);
    g_free(plan);
}

static void put_data(TlBatch *batch, const Step *step, const guint8 *data, guint32 size)
{
    if (!step->swap) {
        tl_batch_put(batch, data, size);
        return;
    }
    for (guint32 at = 0; at < size; at += step->width)
        tl_batch_put_integer(batch, tl_load_ordered(data + at, step->width, TRUE), step->width);
}

static void put_varying(TlBatch *batch, const Step *step, TlBytes record)
{
    gsize offset = step->offset, size = G_MAXUINT16;
    if (step->place != TRAILING) {
        guint64 location = tl_load_ordered(record.at + offset, 4, record.big_endian);
        offset = (location & G_MAXUINT16) + (step->place == RELATIVE ? offset + 4 : 0);
        size = location >> 16;
    }
    if (step->count_offset && step->count_offset + 4 <= record.left)
        size = MIN(size, step->width *
                             tl_load_ordered(record.at + step->count_offset, 4, record.big_endian));
    offset = MIN(offset, record.left);
    size = MIN(size, record.left - offset);
    if (!step->width) {
        tl_batch_put_text(batch, (const char *)record.at + offset, size);
        return;
    }
    tl_batch_put_integer(batch, size / step->width, 4);
    put_data(batch, step, record.at + offset, (guint32)(size - size % step->width));
}

gboolean tl_tracepoint_convert(const TlTracepointPlan *plan, const TlBytes *given, TlBatch *batch)
{
    TlBytes record = {.at = given->at, .left = given->left, .big_endian = given->big_endian};
    if (G_UNLIKELY(record.left < plan->least_size))
        return FALSE;
    g_autofree guint8 *padded = NULL;
    if (G_UNLIKELY(record.left < plan->full_size)) {
        record.at = padded = memcpy(g_malloc0(plan->full_size), record.at, record.left);
        record.left = plan->full_size;
    }
    TL_FOREACH (Step, step, plan->steps) {
        if (G_LIKELY(step->place == FIXED))
            put_data(batch, step, record.at + step->offset, step->size);
        else
            put_varying(batch, step, record);
    }
    return TRUE;
}

TlTracepointCopy tl_tracepoint_plan_as_copy(const TlTracepointPlan *plan)
{
    const Step *only = plan->steps->len == 1 ? TL_AT(plan->steps, Step, 0) : NULL;
    return only && only->place == FIXED && !only->swap
               ? (TlTracepointCopy){.offset = only->offset, .size = only->size}
               : (TlTracepointCopy){0};
}

TlDialect tl_tracepoint_dialect(const TlTracepointFormat *format, TlDialect kernel)
{
    TlDialect dialect = format->dialect.dead ? format->dialect : kernel;
    dialect.architecture = kernel.architecture;
    return dialect;
}
