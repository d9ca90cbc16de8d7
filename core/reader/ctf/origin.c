#include "reader/ctf/origin.h"

#include "base/text.h"
#include "reader/dialect.h"

#include <glib/gi18n.h>

static const char *first_of(GHashTable *environment, const char *key, const char *other_key)
{
    const char *value = g_hash_table_lookup(environment, key);
    if (!value && other_key)
        value = g_hash_table_lookup(environment, other_key);
    return value ? value : "";
}

static gint64 version_part(GHashTable *environment, const char *key)
{
    return (gint64)MIN(g_ascii_strtoull(first_of(environment, key, NULL), NULL, 10), 999);
}

static const char *tracer_of(GHashTable *environment)
{
    const char *name = first_of(environment, "tracer_name", NULL);
    const char *major = first_of(environment, "tracer_major", NULL);
    return *major ? tl_intern_printf("%s %s.%s", name, major,
                                     first_of(environment, "tracer_minor", NULL))
                  : name;
}

static TlDialect dialect_of(GHashTable *environment)
{
    const char *release = first_of(environment, "kernel_release", "release");
    TlDialect dialect = tl_dialect_of_kernel(release);
    if (g_str_equal(first_of(environment, "tracer_name", NULL), "lttng-modules"))
        dialect = tl_dialect_of_lttng(release,
                                      TL_VERSION(version_part(environment, "tracer_major"),
                                                 version_part(environment, "tracer_minor"),
                                                 version_part(environment, "tracer_patchlevel")));
    guint32 machine = tl_architecture_named(first_of(environment, "machine", NULL));
    if (machine)
        dialect.architecture = machine;
    return dialect;
}

/* LTTng gives its monotonic clock the boot's id. */
static const char *boot_of(const TlCtfClock *clock)
{
    return clock && clock->uuid && g_strcmp0(clock->name, "monotonic") == 0 ? clock->uuid : "";
}

static guint host_of(TlCatalog *catalog, const char *name, const char *domain,
                     const TlCtfClock *clock)
{
    gint64 offset = 0;
    if (clock)
        tl_ctf_clock_offset(clock, &offset);
    /* A container has a host name of its own, but the boot of the kernel under it. */
    const char *boot = boot_of(clock), *outer = NULL;
    TL_FOREACH (TlHost, host, catalog->hosts)
        if (*boot && g_str_equal(host->boot, boot) && (!outer || g_str_equal(host->name, name)))
            outer = host->name;
    return tl_catalog_add_host(catalog, outer && g_str_equal(domain, "ust") ? outer : name, boot,
                               offset);
}

const char *tl_ctf_common_folder(const char *a, const char *b)
{
    gsize length = 0;
    for (gsize i = 0;; i++) {
        if (strchr("/", a[i]) && strchr("/", b[i]))
            length = i;
        if (a[i] != b[i] || !a[i])
            return tl_intern(a, (gssize)MAX(length, 1));
    }
}

TlCtfOrigin tl_ctf_add_recording(TlInput *input, GHashTable *recordings, TlRecording recording,
                                 const char *uuid, GHashTable *environment, const TlCtfClock *clock)
{
    TlCatalog *catalog = input->catalog;
    recording.path = tl_intern(recording.path, -1);
    recording.domain = first_of(environment, "domain", NULL);
    recording.kernel = first_of(environment, "kernel_release", "release");
    recording.tracer = tracer_of(environment);
    recording.host =
        host_of(catalog, first_of(environment, "hostname", "host"), recording.domain, clock);
    TlCtfOrigin origin = {
        .recording = catalog->recordings->len,
        .host = recording.host,
        .dialect = dialect_of(environment),
        .is_lttng = g_str_has_prefix(first_of(environment, "tracer_name", NULL), "lttng")};

    /* Only LTTng is known to keep a UUID to the parts of one recording. */
    const char *key = uuid && origin.is_lttng ? tl_intern_printf("%s %u", uuid, origin.host) : NULL;
    gpointer known;
    if (key && g_hash_table_lookup_extended(recordings, key, NULL, &known)) {
        origin.recording = GPOINTER_TO_UINT(known);
        TlRecording *whole = tl_catalog_recording(catalog, origin.recording);
        whole->excerpt &= recording.excerpt;
        whole->path = tl_ctf_common_folder(whole->path, recording.path);
        return origin;
    }
    if (key)
        g_hash_table_insert(recordings, (gpointer)key, GUINT_TO_POINTER(origin.recording));
    g_array_append_val(catalog->recordings, recording);
    gint64 offset;
    if (clock && !tl_ctf_clock_offset(clock, &offset))
        tl_findings_add(input->findings, TL_FINDING_CLOCK,
                        _("%s: the clock's offset is out of range, so there is no time of day."),
                        recording.path);
    return origin;
}

TlCtfTimebase tl_ctf_timebase(const TlInput *input, const TlCtfOrigin *origin,
                              const TlCtfClock *clock)
{
    TlCtfTimebase base = {.frequency = clock ? clock->frequency : TL_SECOND, .offset = 0};
    /* The kernel and user-space tracers read one clock, but each measures its distance from the
     * epoch with an error of its own, which would reorder their events. */
    if (*boot_of(clock))
        base.offset = tl_catalog_host(input->catalog, origin->host)->clock_offset;
    else if (clock)
        tl_ctf_clock_offset(clock, &base.offset);
    return base;
}

/* Takes "_N" off the end of the first @length bytes, and returns N; -1 if there is none. */
static gint64 strip_number(const char *name, gsize *length)
{
    gsize digits = *length;
    while (digits > 0 && g_ascii_isdigit(name[digits - 1]))
        digits--;
    if (digits == *length || digits < 2 || name[digits - 1] != '_')
        return -1;
    *length = digits - 1;
    return g_ascii_strtoll(name + digits, NULL, 10);
}

/* The one name that fits all the class's files as NAME_CPU, or as NAME_CPU_N if @split. */
static const char *name_that_fits(const GArray *names, guint64 stream_class, gboolean split)
{
    const char *channel = NULL;
    gsize channel_length = 0;
    TL_FOREACH (TlCtfStreamName, name, names) {
        gsize length = strlen(name->file);
        if (name->stream_class != stream_class)
            continue;
        if (split && strip_number(name->file, &length) < 0)
            return NULL;
        gint64 cpu = strip_number(name->file, &length);
        if (cpu < 0 || (name->cpu >= 0 && cpu != name->cpu) ||
            (channel && (length != channel_length || memcmp(channel, name->file, length) != 0)))
            return NULL;
        channel = name->file;
        channel_length = length;
    }
    return channel ? tl_intern(channel, (gssize)channel_length) : NULL;
}

const char *tl_ctf_channel_name(const GArray *names, guint64 stream_class)
{
    const char *channel = name_that_fits(names, stream_class, FALSE);
    if (!channel)
        channel = name_that_fits(names, stream_class, TRUE);
    /* Otherwise the shortest name, since a stray copy's is longer. */
    const char *shortest = NULL;
    TL_FOREACH (TlCtfStreamName, name, names)
        if (name->stream_class == stream_class &&
            (!shortest || strlen(name->file) < strlen(shortest)))
            shortest = name->file;
    if (channel || !shortest)
        return channel ? channel : "";
    gsize length = strlen(shortest);
    strip_number(shortest, &length);
    return tl_intern(shortest, (gssize)length);
}

gboolean tl_ctf_is_named_like_stream(const char *path)
{
    gsize length = strlen(path);
    return strip_number(path, &length) >= 0;
}

void tl_ctf_report_unread_file(TlInput *input, const char *shown, const char *fault,
                               gboolean may_be_stray)
{
    if (!may_be_stray || tl_ctf_is_named_like_stream(shown))
        tl_findings_add(input->findings, TL_FINDING_DAMAGE,
                        _("%s: at byte 0, %s; skipped the file."), shown, fault);
    else if (!g_str_has_suffix(shown, ".lttng"))
        tl_findings_add(input->findings, TL_FINDING_STRAY_FILE,
                        _("%s is no stream of the trace, and was ignored."), shown);
}
