#include "reader/live/feed.h"

#include "base/error.h"
#include "base/scratch.h"
#include "base/text.h"
#include "reader/ctf/direct.h"
#include "reader/ctf/stream.h"
#include "reader/identity.h"
#include "reader/live/holding.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

struct TlFeed {
    TlInput *input;
    const char *address;
    char *folder;
    GHashTable *recordings;
    TlCtfDirect *direct;
    GPtrArray *holdings; /* one for each of the input's sources */
    guint64 last_trace;  /* whose metadata is in the folder */
};

TlFeed *tl_feed_new(TlInput *input, const char *address, GError **error)
{
    char *folder = tl_scratch_new(error);
    if (!folder)
        return NULL;
    TlFeed *feed = g_new(TlFeed, 1);
    *feed = (TlFeed){.input = input,
                     .address = address,
                     .folder = folder,
                     .recordings = g_hash_table_new(NULL, NULL),
                     .holdings = g_ptr_array_new_with_free_func(tl_source_free)};
    feed->direct = tl_ctf_direct_new(input, feed->recordings);
    return feed;
}

void tl_feed_free(TlFeed *feed)
{
    g_ptr_array_unref(feed->holdings);
    tl_ctf_direct_free(feed->direct);
    g_hash_table_unref(feed->recordings);
    tl_scratch_free(feed->folder);
    g_free(feed);
}

/* Returns its path. The name comes from the network, so it must not lead out of the folder. */
static char *put_file(const TlFeed *feed, const char *name, const GByteArray *bytes, GError **error)
{
    g_autofree char *plain = g_strdelimit(g_strdup(name), "/", '_');
    g_autofree char *path = g_build_filename(feed->folder, plain, NULL);
    /* GLib 2.74 would leave the end of a longer file. */
    g_remove(path);
    return g_file_set_contents_full(path, bytes->len ? (const char *)bytes->data : "", bytes->len,
                                    G_FILE_SET_CONTENTS_NONE, 0600, error)
               ? g_steal_pointer(&path)
               : NULL;
}

/* A CPU that has been idle so far has sent no packet, but it is recorded. */
static gboolean add_lanes(const TlFeed *feed, const TlLiveTrace *trace, guint host, GError **error)
{
    for (guint i = 0; i < trace->streams->len; i++) {
        const char *number =
            strrchr(((TlLiveStream *)trace->streams->pdata[i])->described.name, '_');
        gint64 cpu;
        if (number && g_ascii_string_to_signed(number + 1, 10, 0, TL_MAX_CPU, &cpu, NULL) &&
            tl_catalog_add_lane(feed->input->catalog, host, cpu, NULL, error) < 0)
            return FALSE;
    }
    return TRUE;
}

static gboolean describe_new_recording(const TlFeed *feed, const TlLiveTrace *trace,
                                       const TlFound *chunk, GError **error)
{
    const GArray *recordings = feed->input->catalog->recordings;
    TlRecording *recording = TL_AT(recordings, TlRecording, recordings->len - 1);
    recording->reader = "live";
    recording->excerpt = FALSE;
    recording->identity = tl_identify_session(chunk);
    feed->input->identity = feed->input->identity ?: recording->identity;
    return add_lanes(feed, trace, recording->host, error);
}

static gboolean decode_chunk(TlFeed *feed, const TlLiveTrace *trace, const TlFound *chunk,
                             GError **error)
{
    const GArray *recordings = feed->input->catalog->recordings;
    guint known = recordings->len;
    if (!tl_ctf_direct_add(feed->direct, chunk, error) ||
        (recordings->len > known && !describe_new_recording(feed, trace, chunk, error)))
        return FALSE;
    const GPtrArray *decoders = feed->input->sources;
    for (guint i = feed->holdings->len; i < decoders->len; i++) {
        tl_ctf_stream_keep_open(decoders->pdata[i]);
        g_ptr_array_add(feed->holdings, tl_holding_new(decoders->pdata[i]));
    }
    for (guint i = 0; i < feed->holdings->len; i++)
        if (!tl_holding_take(feed->holdings->pdata[i], error))
            return FALSE;
    return TRUE;
}

static gboolean take_trace(TlFeed *feed, TlLiveTrace *trace, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < trace->streams->len; i++) {
        TlLiveStream *stream = trace->streams->pdata[i];
        if (stream->packets->len == 0)
            continue;
        char *path = put_file(feed, stream->described.name, stream->packets, error);
        if (!path)
            return FALSE;
        g_ptr_array_add(files, path);
        g_byte_array_set_size(stream->packets, 0);
    }
    if (files->len == 0)
        return TRUE;
    if (trace->has_new_metadata || feed->last_trace != trace->id) {
        g_autofree char *metadata = put_file(feed, "metadata", trace->metadata, error);
        if (!metadata)
            return FALSE;
    }
    trace->has_new_metadata = FALSE;
    feed->last_trace = trace->id;
    g_autofree char *shown = g_build_path("/", feed->address, trace->folder, NULL);
    shown[strlen(shown) - g_str_has_suffix(shown, "/")] = '\0';
    TlFound chunk = {.format = TL_FORMAT_CTF, .path = feed->folder, .shown = shown, .files = files};
    gboolean ok = decode_chunk(feed, trace, &chunk, error);
    for (guint i = 0; i < files->len; i++)
        g_remove(files->pdata[i]);
    return ok;
}

static gboolean is_over(const TlLiveTrace *trace)
{
    for (guint i = 0; i < trace->streams->len; i++)
        if (!((const TlLiveStream *)trace->streams->pdata[i])->has_ended)
            return FALSE;
    return trace->streams->len > 0;
}

gboolean tl_feed_take(TlFeed *feed, TlFollower *follower, GError **error)
{
    for (guint i = 0; i < follower->traces->len; i++) {
        if (!take_trace(feed, follower->traces->pdata[i], error))
            return FALSE;
        if (is_over(follower->traces->pdata[i]))
            g_ptr_array_remove_index(follower->traces, i--);
    }
    return TRUE;
}

gint64 tl_feed_time(const TlFeed *feed, guint64 cycles)
{
    /* All streams of a session are on one clock. */
    const GPtrArray *decoders = feed->input->sources;
    return cycles == TL_NO_HORIZON || decoders->len == 0
               ? TL_MAX_TIME
               : tl_ctf_time(tl_ctf_stream_timebase(decoders->pdata[0]), cycles);
}

/* Ties in time go to the earlier source, and must go as they do when the files are read. */
static int compare_names(gconstpointer a, gconstpointer b)
{
    return strverscmp(tl_ctf_stream_name(tl_holding_decoder(*(TlSource *const *)a)),
                      tl_ctf_stream_name(tl_holding_decoder(*(TlSource *const *)b)));
}

GPtrArray *tl_feed_release(TlFeed *feed, gint64 horizon)
{
    GPtrArray *due = g_ptr_array_new();
    for (guint i = 0; i < feed->holdings->len; i++)
        if (tl_holding_release(feed->holdings->pdata[i], horizon))
            g_ptr_array_add(due, feed->holdings->pdata[i]);
    g_ptr_array_sort(due, compare_names);
    return due;
}
