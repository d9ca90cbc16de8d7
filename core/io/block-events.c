#include "io/block-events.h"

static const struct {
    const char *event;
    TlBlockStep step;
} steps[] = {
    {"block_bio_queue", TL_BLOCK_QUEUE},
    {"block_rq_insert", TL_BLOCK_QUEUE},
    {"block_rq_issue", TL_BLOCK_ISSUE},
    {"block_rq_requeue", TL_BLOCK_REQUEUE},
    {"block_rq_complete", TL_BLOCK_COMPLETE},
    {"lttng_statedump_block_device", TL_BLOCK_DEVICE_NAME},
};

static int find_field(const TlClass *class, const char *name, TlFieldKind kind)
{
    int index = tl_class_find_field(class, name);
    return index >= 0 && class->fields[index].kind == kind ? index : -1;
}

TlBlockFields tl_block_fields_of(const TlClass *class)
{
    TlBlockFields fields = {.device = find_field(class, "dev", TL_FIELD_INTEGER),
                            .sector = find_field(class, "sector", TL_FIELD_INTEGER),
                            .n_sectors = find_field(class, "nr_sector", TL_FIELD_INTEGER),
                            .operation = tl_class_find_field(class, "rwbs"),
                            .error = MAX(find_field(class, "error", TL_FIELD_INTEGER),
                                         find_field(class, "errors", TL_FIELD_INTEGER)),
                            .text = find_field(class, "text", TL_FIELD_TEXT)};
    for (guint i = 0; i < G_N_ELEMENTS(steps); i++)
        if (g_str_equal(tl_class_short_name(class), steps[i].event))
            fields.step = steps[i].step;
    return fields;
}

/* A leading F before another operation is a flush that goes before it. */
static TlRequestKind kind_of_letters(const char *letters, guint32 n_sectors)
{
    gboolean flushes = letters[0] == 'F';
    if (flushes && n_sectors == 0)
        return TL_REQUEST_FLUSH;
    switch (letters[flushes]) {
    case 'R':
        return TL_REQUEST_READ;
    case 'W':
        return TL_REQUEST_WRITE;
    case 'D':
        return TL_REQUEST_DISCARD;
    default:
        return TL_REQUEST_OTHER;
    }
}

static TlRequestKind kind_of_bits(gint64 bits, guint32 n_sectors)
{
    enum { WRITE = 1, DISCARD = 2, READ = 4, FLUSH = 256, PREFLUSH = 1024 }; /* LTTng's */
    if (bits & (FLUSH | PREFLUSH) && n_sectors == 0)
        return TL_REQUEST_FLUSH;
    if (bits & DISCARD)
        return TL_REQUEST_DISCARD;
    return bits & WRITE ? TL_REQUEST_WRITE : bits & READ ? TL_REQUEST_READ : TL_REQUEST_OTHER;
}

/* As the kernel prints it: "8,0 WS 4096 () 229430 + 8 [name]", where a completion ends in "[0]". */
static gboolean read_text(const char *text, gboolean completes, TlBlockEvent *event)
{
    char *rest;
    guint64 major = g_ascii_strtoull(text, &rest, 10);
    const char *plus = strstr(text, " + ");
    if (*rest != ',' || !plus)
        return FALSE;
    event->device = (guint32)(major << TL_MINOR_BITS | g_ascii_strtoull(rest + 1, &rest, 10));
    const char *sector = plus;
    while (sector > text && g_ascii_isdigit(sector[-1]))
        sector--;
    event->sector = g_ascii_strtoull(sector, NULL, 10);
    event->n_sectors = (guint32)g_ascii_strtoull(plus + strlen(" + "), NULL, 10);
    event->kind = kind_of_letters(rest + strspn(rest, " "), event->n_sectors);
    event->failed = completes && !strstr(plus, "[0]");
    return TRUE;
}

static gint64 integer_at(const TlClass *class, int index, TlPayload payload)
{
    if (index < 0)
        return 0;
    const TlField *field = &class->fields[index];
    TlPayload value = tl_class_field(class, (guint)index, payload);
    return value.size >= field->width ? tl_load_integer(value.data, field->width, field->is_signed)
                                      : 0;
}

static void copy_text(const TlClass *class, int index, TlPayload payload, char *text, gsize room)
{
    TlPayload value = tl_class_field(class, (guint)index, payload);
    memset(text, 0, room);
    if (value.size)
        memcpy(text, value.data, MIN(value.size, room - 1));
}

gboolean tl_block_event_read(const TlBlockFields *fields, const TlClass *class, TlPayload payload,
                             TlBlockEvent *event)
{
    char text[256];
    if (fields->device < 0 || fields->sector < 0 || fields->n_sectors < 0 ||
        fields->operation < 0) {
        if (fields->text < 0)
            return FALSE;
        copy_text(class, fields->text, payload, text, sizeof text);
        return read_text(text, fields->step == TL_BLOCK_COMPLETE, event);
    }
    *event = (TlBlockEvent){.device = (guint32)integer_at(class, fields->device, payload),
                            .sector = (guint64)integer_at(class, fields->sector, payload),
                            .n_sectors = (guint32)integer_at(class, fields->n_sectors, payload),
                            .failed = integer_at(class, fields->error, payload) != 0};
    TlFieldKind kind = class->fields[fields->operation].kind;
    if (kind == TL_FIELD_INTEGER) {
        event->kind = kind_of_bits(integer_at(class, fields->operation, payload), event->n_sectors);
    } else {
        copy_text(class, fields->operation, payload, text, sizeof "FWFSM");
        event->kind = kind_of_letters(text, event->n_sectors);
    }
    return TRUE;
}
