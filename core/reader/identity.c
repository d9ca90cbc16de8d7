#include "reader/identity.h"

#include "base/io.h"
#include "base/text.h"
#include "reader/ctf/origin.h"
#include "reader/find.h"

#include <sys/stat.h>

enum { IDENTITY_DIGITS = 32, SAMPLE_BYTES = 4096, UUID_BYTES = 16, METADATA_HEAD_BYTES = 16384 };
/* A CTF stream begins with its times. A trace.dat begins with megabytes that all recordings of a
 * machine share, so a file like that is sampled throughout. */
enum { STREAM_SAMPLES = 2, FILE_SAMPLES = 64 };

static const char *identity_of_text(const char *text)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return tl_intern(digest, IDENTITY_DIGITS);
}

/* A digest of the size and of evenly spaced samples, from the first bytes to the last. */
static char *digest_file(const char *path, guint n_samples)
{
    struct stat status;
    guint64 size = stat(path, &status) == 0 ? status.st_size : 0;
    guint64 portable_size = GUINT64_TO_LE(size), last = size - MIN(size, SAMPLE_BYTES);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(digest, (const guchar *)&portable_size, sizeof portable_size);
    for (guint i = 0; i < n_samples; i++) {
        guchar sample[SAMPLE_BYTES];
        gssize got = tl_read_path_at(path, sample, sizeof sample, last * i / (n_samples - 1));
        g_checksum_update(digest, sample, MAX(got, 0));
    }
    return g_strdup(g_checksum_get_string(digest));
}

static gboolean has_packet_magic(const char *path)
{
    guint32 magic = 0;
    tl_read_path_at(path, &magic, sizeof magic, 0);
    return magic == 0xc1fc1fc1 || magic == 0xc11ffcc1;
}

static int compare_digests(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The names and the order of the files do not count. */
static const char *identity_of_digests(GPtrArray *digests)
{
    g_ptr_array_sort(digests, compare_digests);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < digests->len; i++)
        g_string_append(text, digests->pdata[i]);
    return identity_of_text(text->str);
}

static const char *identity_of_trace(const TlFound *trace)
{
    g_autoptr(GPtrArray) digests = g_ptr_array_new_with_free_func(g_free);
    if (trace->format != TL_FORMAT_CTF) {
        g_ptr_array_add(digests, digest_file(trace->path, FILE_SAMPLES));
        return identity_of_digests(digests);
    }
    /* A note that someone leaves beside the streams does not count, where it can be told apart. */
    for (guint i = 0; i < trace->files->len; i++)
        if (has_packet_magic(trace->files->pdata[i]))
            g_ptr_array_add(digests, digest_file(trace->files->pdata[i], STREAM_SAMPLES));
    if (digests->len == 0)
        for (guint i = 0; i < trace->files->len; i++)
            g_ptr_array_add(digests, digest_file(trace->files->pdata[i], STREAM_SAMPLES));
    return identity_of_digests(digests);
}

/* "kernel" or "ust" if LTTng wrote the trace, else NULL. Other tracers may give every recording the
 * same UUID. */
static const char *lttng_domain(const TlFound *trace)
{
    g_autofree char *path = g_build_filename(trace->path, "metadata", NULL);
    g_autofree char *head = g_malloc(METADATA_HEAD_BYTES);
    gssize size = MAX(tl_read_path_at(path, head, METADATA_HEAD_BYTES, 0), 0);
    if (memmem(head, size, "\"lttng-modules\"", strlen("\"lttng-modules\"")))
        return "kernel";
    return memmem(head, size, "\"lttng-ust\"", strlen("\"lttng-ust\"")) ? "ust" : NULL;
}

/* LTTng puts the UUID after the magic number of each packet. NULL if there is no packet. */
static const char *identity_of_uuid(const TlFound *trace)
{
    for (guint i = 0; i < trace->files->len; i++) {
        const char *path = trace->files->pdata[i];
        guint8 uuid[UUID_BYTES];
        if (has_packet_magic(path) &&
            tl_read_path_at(path, uuid, sizeof uuid, sizeof(guint32)) == sizeof uuid)
            return identity_of_text(tl_intern_hex(uuid, sizeof uuid));
    }
    return NULL;
}

const char *tl_identify_session(const TlFound *chunk)
{
    return identity_of_uuid(chunk) ?: identity_of_trace(chunk);
}

/* A file or a CTF folder. */
typedef struct {
    const char *path;
    const char *content, *session; /* identities; only LTTng has the second */
    const char *domain;
} Part;

/* A reader that joins folders into one recording gives it the path of their common parent, which
 * the kernel and user-space recordings of a session may share. */
static const char *identity_of_joined(const TlRecording *recording, const GArray *parts,
                                      GHashTable *session_folders, GHashTable *taken)
{
    g_autoptr(GPtrArray) contents = g_ptr_array_new();
    TL_FOREACH (Part, part, parts) {
        if (tl_ctf_common_folder(part->path, recording->path) != recording->path)
            continue;
        if (part->session && !g_hash_table_contains(taken, part->session) &&
            g_hash_table_lookup(session_folders, part->session) == recording->path &&
            g_str_equal(part->domain, recording->domain))
            return part->session;
        g_ptr_array_add(contents, (gpointer)part->content);
    }
    return identity_of_digests(contents);
}

void tl_identify_input(TlInput *input, const GPtrArray *traces)
{
    g_autoptr(GArray) parts = TL_ARRAY_NEW(Part);
    g_autoptr(GPtrArray) contents = g_ptr_array_new();
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) session_folders = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < traces->len; i++) {
        const TlFound *trace = traces->pdata[i];
        Part part = {.path = tl_intern(trace->shown, -1),
                     .content = identity_of_trace(trace),
                     .domain = trace->format == TL_FORMAT_CTF ? lttng_domain(trace) : NULL};
        part.session = part.domain ? identity_of_uuid(trace) : NULL;
        if (part.session) {
            const char *folder = g_hash_table_lookup(session_folders, part.session) ?: part.path;
            g_hash_table_insert(session_folders, (gpointer)part.session,
                                (gpointer)tl_ctf_common_folder(folder, part.path));
        }
        g_hash_table_insert(by_path, (gpointer)part.path, (gpointer)(part.session ?: part.content));
        g_ptr_array_add(contents, (gpointer)part.content);
        g_array_append_val(parts, part);
    }
    input->identity = identity_of_digests(contents);

    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    TL_FOREACH (TlRecording, recording, input->catalog->recordings) {
        recording->identity = g_hash_table_lookup(by_path, recording->path)
                                  ?: identity_of_joined(recording, parts, session_folders, taken);
        /* A copy that is opened beside its original can be moved by an offset of its own. */
        while (!g_hash_table_add(taken, (gpointer)recording->identity))
            recording->identity = identity_of_text(recording->identity);
    }
}
