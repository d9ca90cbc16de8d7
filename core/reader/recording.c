#include "reader/recording.h"

#include "base/text.h"
#include "reader/dialect.h"

#include <glib/gi18n.h>

const char *tl_distinct_host_name(const TlCatalog *catalog, const TlFound *file, const char *name)
{
    g_autofree char *base = g_path_get_basename(file->shown);
    TL_FOREACH (TlHost, host, catalog->hosts)
        if (g_str_equal(host->name, name))
            return *name ? tl_intern_printf("%s (%s)", name, base) : tl_intern(base, -1);
    return tl_intern(name, -1);
}

guint tl_add_recording(TlInput *input, const TlFound *file, const char *format, const char *reader,
                       const char *host_name)
{
    TlCatalog *catalog = input->catalog;
    guint host = tl_catalog_add_host(catalog, tl_distinct_host_name(catalog, file, host_name),
                                     file->path, 0);
    return TL_APPEND(catalog->recordings, TlRecording, .path = tl_intern(file->shown, -1),
                     .format = tl_intern_string(format), .reader = tl_intern_string(reader),
                     .domain = tl_intern_string("kernel"), .host = host)
               ->len -
           1;
}

guint32 tl_choose_architecture(TlInput *input, const TlFound *file, const char *machine)
{
    guint32 named = tl_architecture_named(machine), given = input->options->architecture;
    if (!named && !given)
        tl_findings_add(input->findings, TL_FINDING_FORMAT,
                        _("%s does not name a known architecture, so any system calls show as "
                          "numbers. Give it with --arch."),
                        file->shown);
    /* The file does not say whether its programs were of 32 or of 64 bits. */
    if (given && (!named || given == named || given == tl_architecture_compat(named) ||
                  named == tl_architecture_compat(given)))
        return given;
    if (given)
        tl_findings_add(input->findings, TL_FINDING_FORMAT,
                        _("%s was recorded on %s, which cannot run programs of the architecture "
                          "given with --arch. Its system calls keep their own names."),
                        file->shown, machine);
    return named;
}

guint tl_add_whole_channel(TlInput *input, guint recording, const char *name)
{
    guint index = tl_catalog_add_channel(input->catalog, recording, name, TL_UNKNOWN);
    TlChannel *channel = tl_catalog_channel(input->catalog, index);
    channel->roles = G_MAXUINT64;
    channel->n_streams++;
    return index;
}

int tl_channel_lane(TlCatalog *catalog, guint channel, gint64 cpu, GError **error)
{
    const TlChannel *described = tl_catalog_channel(catalog, channel);
    return tl_catalog_add_lane(catalog, tl_catalog_recording(catalog, described->recording)->host,
                               cpu, described->name, error);
}

static int compare_latest_first(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const TlDueNotice *)b)->time, ((const TlDueNotice *)a)->time);
}

void tl_notices_sort(GArray *notices)
{
    g_array_sort(notices, compare_latest_first);
}

void tl_notices_add_due(GArray *notices, TlBatch *batch, gint64 time)
{
    while (notices->len) {
        const TlDueNotice *due = TL_AT(notices, TlDueNotice, notices->len - 1);
        if (due->time >= time)
            break;
        tl_batch_add_notice(batch, due->time, due->lane, due->notice);
        g_array_set_size(notices, notices->len - 1);
    }
}

int tl_sideband_class(TlCatalog *catalog, TlRole role, GError **error)
{
    static const TlSlot slots[] = {TL_SLOT_TID,        TL_SLOT_PID,     TL_SLOT_OTHER_TID,
                                   TL_SLOT_OTHER_PID,  TL_SLOT_STATE,   TL_SLOT_ADDRESS,
                                   TL_SLOT_SIZE,       TL_SLOT_OFFSET,  TL_SLOT_NAME,
                                   TL_SLOT_OTHER_NAME, TL_SLOT_BUILD_ID};
    GArray *fields = tl_fields_new();
    const char *nameless = tl_intern_string("");
    for (guint i = 0; i < G_N_ELEMENTS(slots) - 3; i++)
        TL_APPEND(fields, TlField, .name = nameless, .kind = TL_FIELD_INTEGER, .width = 8,
                  .is_signed = TRUE);
    TL_APPEND(fields, TlField, .name = nameless, .kind = TL_FIELD_TEXT);
    TL_APPEND(fields, TlField, .name = nameless, .kind = TL_FIELD_TEXT);
    TL_APPEND(fields, TlField, .name = nameless, .kind = TL_FIELD_INTEGERS, .width = 1);
    TlClass *class = tl_class_new(tl_intern_printf("sideband %d", role), "", fields);
    class->role = role;
    class->sideband = TRUE;
    for (guint i = 0; i < G_N_ELEMENTS(slots); i++)
        class->slots[slots[i]] = (gint16)i;
    const TlClass *added = tl_catalog_add_class(catalog, class, error);
    return added ? added->id : -1;
}

static void put_name(TlBatch *batch, TlPayload name)
{
    tl_batch_put_text(batch, name.size ? (const char *)name.data : "", name.size);
}

void tl_batch_add_sideband(TlBatch *batch, gint64 time, guint class_id, guint lane,
                           const TlSideband *facts)
{
    const guint64 numbers[] = {facts->tid,   facts->pid,     facts->other_tid, facts->other_pid,
                               facts->state, facts->address, facts->size,      facts->offset};
    guint32 offset = batch->n_bytes;
    for (guint i = 0; i < G_N_ELEMENTS(numbers); i++)
        tl_batch_put_integer(batch, numbers[i], 8);
    put_name(batch, facts->name);
    put_name(batch, facts->other_name);
    tl_batch_put_integer(batch, facts->build_id.size, 4);
    if (facts->build_id.size)
        tl_batch_put(batch, facts->build_id.data, facts->build_id.size);
    tl_batch_add(batch, time, class_id, lane, offset);
}
