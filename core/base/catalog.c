#include "base/catalog.h"

#include "base/error.h"
#include "base/text.h"

#include <glib/gi18n.h>
#include <inttypes.h>

static guint hash_class(gconstpointer key)
{
    const TlClass *class = key;
    return g_direct_hash(class->name) * 31 + g_direct_hash(class->detail) * 7 +
           g_direct_hash(class->channel);
}

static gboolean labels_equal(const GArray *a, const GArray *b)
{
    if (!a || !b)
        return a == b;
    gboolean equal = a->len == b->len;
    for (guint i = 0; equal && i < a->len; i++) {
        const TlLabel *x = TL_AT(a, TlLabel, i), *y = TL_AT(b, TlLabel, i);
        equal = x->name == y->name && x->low == y->low && x->high == y->high;
    }
    return equal;
}

static gboolean fields_equal(const TlField *a, const TlField *b)
{
    return a->name == b->name && a->count == b->count && a->kind == b->kind &&
           a->width == b->width && a->is_signed == b->is_signed && a->hex == b->hex &&
           a->context == b->context && labels_equal(a->labels, b->labels);
}

static gboolean classes_equal(gconstpointer first, gconstpointer second)
{
    const TlClass *a = first, *b = second;
    gboolean equal = a->name == b->name && a->channel == b->channel && a->detail == b->detail &&
                     a->role == b->role && a->is_repeat == b->is_repeat &&
                     a->n_fields == b->n_fields &&
                     memcmp(a->slots, b->slots, sizeof a->slots) == 0 &&
                     memcmp(&a->dialect, &b->dialect, sizeof a->dialect) == 0;
    for (guint i = 0; equal && i < a->n_fields; i++)
        equal = fields_equal(&a->fields[i], &b->fields[i]);
    return equal;
}

static guint hash_lane(gconstpointer key)
{
    const TlLane *lane = key;
    return g_direct_hash(lane->stream) + lane->host * 8191 + (guint)lane->cpu;
}

static gboolean lanes_equal(gconstpointer first, gconstpointer second)
{
    const TlLane *a = first, *b = second;
    return a->stream == b->stream && a->host == b->host && a->cpu == b->cpu;
}

TlCatalog *tl_catalog_new(void)
{
    TlCatalog *catalog = g_atomic_rc_box_new0(TlCatalog);
    catalog->hosts = TL_ARRAY_NEW(TlHost);
    catalog->recordings = TL_ARRAY_NEW(TlRecording);
    catalog->channels = TL_ARRAY_NEW(TlChannel);
    catalog->known_classes =
        g_hash_table_new_full(hash_class, classes_equal, (GDestroyNotify)tl_class_free, NULL);
    catalog->known_lanes = g_hash_table_new(hash_lane, lanes_equal);
    g_mutex_init(&catalog->lock);

    TlClass *notice = tl_class_new("", "", tl_fields_new());
    notice->role = TL_ROLE_NOTICE;
    notice->sideband = TRUE;
    tl_catalog_add_class(catalog, notice, NULL);
    return catalog;
}

TlCatalog *tl_catalog_snapshot(TlCatalog *catalog)
{
    TlCatalog *copy = g_atomic_rc_box_new0(TlCatalog);
    copy->hosts = g_array_copy(catalog->hosts);
    copy->recordings = g_array_copy(catalog->recordings);
    copy->channels = g_array_copy(catalog->channels);
    copy->n_classes = catalog->n_classes;
    copy->n_lanes = catalog->n_lanes;
    memcpy(copy->classes, catalog->classes, copy->n_classes * sizeof(TlClass *));
    memcpy(copy->lanes, catalog->lanes, copy->n_lanes * sizeof(TlLane));
    copy->original = tl_catalog_ref(catalog);
    return copy;
}

TlCatalog *tl_catalog_ref(TlCatalog *catalog)
{
    return g_atomic_rc_box_acquire(catalog);
}

static void clear_catalog(gpointer data)
{
    TlCatalog *catalog = data;
    g_array_unref(catalog->hosts);
    g_array_unref(catalog->recordings);
    g_array_unref(catalog->channels);
    if (catalog->original) {
        tl_catalog_unref(catalog->original);
        return;
    }
    g_hash_table_unref(catalog->known_classes);
    g_hash_table_unref(catalog->known_lanes);
    g_mutex_clear(&catalog->lock);
}

void tl_catalog_unref(TlCatalog *catalog)
{
    g_atomic_rc_box_release_full(catalog, clear_catalog);
}

guint tl_catalog_count_classes(TlCatalog *catalog)
{
    return __atomic_load_n(&catalog->n_classes, __ATOMIC_ACQUIRE);
}

guint tl_catalog_count_lanes(TlCatalog *catalog)
{
    return __atomic_load_n(&catalog->n_lanes, __ATOMIC_ACQUIRE);
}

const TlClass *tl_catalog_add_class(TlCatalog *catalog, TlClass *class, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    const TlClass *known = g_hash_table_lookup(catalog->known_classes, class);
    if (known || catalog->n_classes == TL_MAX_CLASSES) {
        if (!known)
            tl_fail(error, TL_ERROR_INPUT, _("more than %d event types"), TL_MAX_CLASSES);
        tl_class_free(class);
        return known;
    }
    class->id = (guint16)catalog->n_classes;
    catalog->classes[class->id] = class;
    g_hash_table_add(catalog->known_classes, class);
    __atomic_add_fetch(&catalog->n_classes, 1, __ATOMIC_RELEASE);
    return class;
}

int tl_catalog_add_lane(TlCatalog *catalog, guint host, gint64 cpu, const char *stream,
                        GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    TlLane lane = {.stream = cpu < 0 ? tl_intern(stream, -1) : NULL,
                   .host = host,
                   .cpu = cpu < 0 ? -1 : (gint32)cpu};
    if (cpu > TL_MAX_CPU) {
        tl_fail(error, TL_ERROR_INPUT, _("CPU %" PRId64 " is past the limit of %d"), cpu,
                TL_MAX_CPU);
        return -1;
    }
    const TlLane *known = g_hash_table_lookup(catalog->known_lanes, &lane);
    if (known)
        return (int)(known - catalog->lanes);
    if (catalog->n_lanes == TL_MAX_LANES) {
        tl_fail(error, TL_ERROR_INPUT, _("more than %d CPUs and streams"), TL_MAX_LANES);
        return -1;
    }
    catalog->lanes[catalog->n_lanes] = lane;
    g_hash_table_add(catalog->known_lanes, &catalog->lanes[catalog->n_lanes]);
    return (int)__atomic_fetch_add(&catalog->n_lanes, 1, __ATOMIC_RELEASE);
}

guint tl_catalog_add_host(TlCatalog *catalog, const char *name, const char *boot,
                          gint64 clock_offset)
{
    TlHost host = {
        .name = tl_intern(name, -1), .boot = tl_intern(boot, -1), .clock_offset = clock_offset};
    for (guint i = 0; i < catalog->hosts->len; i++) {
        const TlHost *known = tl_catalog_host(catalog, i);
        if (known->boot == host.boot && known->name == host.name)
            return i;
    }
    return g_array_append_val(catalog->hosts, host)->len - 1;
}

guint tl_catalog_add_channel(TlCatalog *catalog, guint recording, const char *name,
                             gint64 stream_id)
{
    TlChannel channel = {
        .name = tl_intern(name, -1), .stream_id = stream_id, .recording = recording};
    for (guint i = catalog->channels->len; i-- > 0;) {
        const TlChannel *known = tl_catalog_channel(catalog, i);
        if (known->recording == recording && known->name == channel.name &&
            known->stream_id == stream_id)
            return i;
    }
    return g_array_append_val(catalog->channels, channel)->len - 1;
}

gint64 tl_recording_own_time(const TlRecording *recording, gint64 shown)
{
    gint64 own = tl_instant_add(shown, -recording->shift);
    if (recording->drift == 0)
        return own;
    double drift = recording->drift / (1 + recording->drift);
    own = tl_instant_add(own, -(gint64)(drift * (double)(own - recording->pivot)));
    /* Rounding may have left it a nanosecond off. */
    return tl_instant_add(own, TL_COMPARE(shown, tl_recording_shown_time(recording, own)));
}

TlClockEstimate tl_clock_invert(TlClockEstimate estimate)
{
    estimate.time = tl_instant_add(estimate.time, estimate.ahead);
    estimate.ahead = -estimate.ahead;
    estimate.drift = -estimate.drift / (1 + estimate.drift);
    return estimate;
}
