#include "model/repeats.h"

#include <xxhash.h>

/* The tracer writes the records one after the other, microseconds apart. A virtual CPU that is
 * paused between them can make that milliseconds. */
#define MAX_DELAY (TL_SECOND / 10)

enum { MAX_CHANNELS = 64 };

/* The latest event of one name from one source: a CPU, or a thread in user space. */
typedef struct {
    guint64 key;
    guint64 fields;   /* a digest */
    guint64 channels; /* a bit for each that has recorded it */
    gint64 time;
    guint32 actor;
} Latest;

typedef struct {
    guint16 first_of_name; /* the class that stands for all of its name */
    guint16 repeat_class;  /* 0 until one is needed */
    guint16 next_of_name;
    guint8 channel; /* numbered among those of its name */
} ClassInfo;

struct TlRepeats {
    GArray *classes; /* of ClassInfo */
    GHashTable *first_of_name, *latest;
    Latest *current;
    guint8 in_several_channels[TL_MAX_CLASSES + 1];
};

TlRepeats *tl_repeats_new(void)
{
    TlRepeats *repeats = g_new0(TlRepeats, 1);
    repeats->classes = TL_ARRAY_NEW(ClassInfo);
    repeats->first_of_name = g_hash_table_new(NULL, NULL);
    repeats->latest = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return repeats;
}

void tl_repeats_free(TlRepeats *repeats)
{
    g_array_unref(repeats->classes);
    g_hash_table_unref(repeats->first_of_name);
    g_hash_table_unref(repeats->latest);
    g_free(repeats);
}

static ClassInfo *info_of(const TlRepeats *repeats, guint id)
{
    return TL_AT(repeats->classes, ClassInfo, id);
}

/* The classes that stand for each channel of a name form a list. */
static void number_channel(TlRepeats *repeats, const TlCatalog *catalog, guint id)
{
    ClassInfo *info = info_of(repeats, id);
    guint other = info->first_of_name;
    while (catalog->classes[other]->channel != catalog->classes[id]->channel &&
           info->channel < MAX_CHANNELS - 1) {
        info->channel++;
        if (!info_of(repeats, other)->next_of_name)
            info_of(repeats, other)->next_of_name = (guint16)id;
        other = info_of(repeats, other)->next_of_name;
    }
}

const guint8 *tl_repeats_update(TlRepeats *repeats, TlCatalog *catalog)
{
    guint known = repeats->classes->len, count = tl_catalog_count_classes(catalog);
    g_array_set_size(repeats->classes, count);
    for (guint id = known; id < count; id++) {
        const TlClass *class = catalog->classes[id];
        if (class->sideband || class->is_repeat || class->role == TL_ROLE_SAMPLE)
            continue;
        if (!g_hash_table_contains(repeats->first_of_name, class->name))
            g_hash_table_insert(repeats->first_of_name, (gpointer) class->name,
                                GUINT_TO_POINTER(id));
        info_of(repeats, id)->first_of_name =
            GPOINTER_TO_UINT(g_hash_table_lookup(repeats->first_of_name, class->name));
        number_channel(repeats, catalog, id);
    }
    for (guint id = 1; known < count && id < count; id++)
        repeats->in_several_channels[id] =
            info_of(repeats, info_of(repeats, id)->first_of_name)->next_of_name != 0;
    return repeats->in_several_channels;
}

/* Each channel has its own context, so only the event's own fields are alike. Of a thread, each
 * record reads the state and name afresh, and another CPU may change them: only the ids hold. */
static guint64 digest_of_fields(const TlNow *now)
{
    if (tl_class_has(now->class, TL_SLOT_TID))
        return (guint64)tl_now_id(now, TL_SLOT_TID) << 32 |
               (guint32)tl_now_id(now, TL_SLOT_OTHER_TID);
    guint64 digest = 0;
    for (guint i = 0; i < now->class->n_fields; i++)
        if (!now->class->fields[i].context) {
            TlPayload value = tl_class_field(now->class, i, now->payload);
            digest = XXH3_64bits_withSeed(value.data, value.size, digest);
        }
    return digest;
}

/* The kernel stays on its CPU between the records, but a program may be preempted or moved. */
static guint64 source_of(const TlNow *now)
{
    gboolean in_user_space = strchr(tl_class_short_name(now->class), ':') != NULL;
    gint32 tid = in_user_space ? tl_now_id(now, TL_SLOT_OWN_TID) : -1;
    return tid < 0 ? now->lane : ((guint64)now->host + 1) << 32 | (guint32)tid;
}

static guint16 repeat_class_of(TlModel *model, const TlClass *class)
{
    ClassInfo *info = info_of(model->repeats, class->id);
    if (!info->repeat_class) {
        TlClass *copy = tl_class_copy(class);
        copy->role = TL_ROLE_NONE;
        copy->is_repeat = TRUE;
        const TlClass *added = tl_catalog_add_class(model->trace->catalog, copy, &model->error);
        info->repeat_class = added ? added->id : class->id;
    }
    return info->repeat_class;
}

gboolean tl_repeats_recognize(TlModel *model, const TlNow *now)
{
    TlRepeats *repeats = model->repeats;
    const ClassInfo *info = info_of(repeats, now->class->id);
    Latest seen = {.key = source_of(now) << 16 | info->first_of_name,
                   .fields = digest_of_fields(now),
                   .channels = G_GUINT64_CONSTANT(1) << info->channel,
                   .time = now->time};
    Latest *latest = g_hash_table_lookup(repeats->latest, &seen.key);
    if (latest && latest->fields == seen.fields && !(latest->channels & seen.channels) &&
        now->time - latest->time < MAX_DELAY) {
        latest->channels |= seen.channels;
        now->event->class_id = repeat_class_of(model, now->class);
        now->event->actor = latest->actor;
        return TRUE;
    }
    if (!latest) {
        latest = g_memdup2(&seen, sizeof seen);
        g_hash_table_add(repeats->latest, latest);
    }
    *latest = seen;
    repeats->current = latest;
    return FALSE;
}

void tl_repeats_set_actor(TlRepeats *repeats, guint32 actor)
{
    repeats->current->actor = actor;
}
