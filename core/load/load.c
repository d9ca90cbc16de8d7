#include "load/load.h"

#include "base/error.h"
#include "base/io.h"
#include "load/build.h"
#include "load/cache.h"
#include "load/live.h"
#include "reader/input.h"
#include "reader/live/address.h"

#include <glib/gi18n.h>

static void warn_of_cache(const TlLoadOptions *options, const GError *fault)
{
    g_autofree char *folder = tl_cache_folder();
    g_autofree char *message = g_strdup_printf(
        _("cannot write to the cache, %s: %s; the trace will be read again next time"), folder,
        fault->message);
    if (options->on_warning)
        options->on_warning(message, options->data);
}

static TlTrace *read_into_store(GPtrArray *found, gboolean in_cache, const TlLoadOptions *options,
                                GCancellable *cancellable, GError **error)
{
    g_autoptr(TlStoreFile) file = tl_cache_new_file(in_cache, error);
    g_autoptr(TlInput) input =
        file ? tl_input_open(found, &options->read, cancellable, error) : NULL;
    if (!input)
        return NULL;
    g_autoptr(GError) fault = NULL;
    g_autoptr(TlBuilder) builder = tl_builder_new(input, file, options);
    TlTrace *trace = tl_builder_read(builder, input->sources, &fault)
                         ? tl_builder_finish(builder, &fault)
                         : NULL;
    if (g_error_matches(fault, TL_ERROR, TL_ERROR_INPUT))
        g_prefix_error(&fault, "%s: ", ((const TlFound *)found->pdata[0])->shown);
    if (fault)
        g_propagate_error(error, g_steal_pointer(&fault));
    return trace;
}

static TlTrace *load_found(GPtrArray *found, const TlLoadOptions *options,
                           GCancellable *cancellable, GError **error)
{
    g_autoptr(GError) fault = NULL;
    TlTrace *trace = NULL;
    if (!options->no_cache) {
        g_autofree char *key = tl_cache_key(found, &options->read);
        trace = options->rebuild ? NULL : tl_cache_open(key);
        if (trace)
            return trace;
        trace = read_into_store(found, TRUE, options, cancellable, &fault);
        if (trace && tl_cache_publish(trace, key, &fault))
            trace->cache_key = g_strdup(key);
        if (g_error_matches(fault, TL_ERROR, TL_ERROR_STORE)) {
            warn_of_cache(options, fault);
            g_clear_error(&fault);
        }
    }
    if (!trace && !fault)
        trace = read_into_store(found, FALSE, options, cancellable, &fault);
    if (g_error_matches(fault, TL_ERROR, TL_ERROR_STORE))
        g_prefix_error(&fault,
                       _("%s: no room for the trace's store (set TMPDIR to another folder): "),
                       tl_scratch_root());
    if (fault)
        g_propagate_error(error, g_steal_pointer(&fault));
    return trace;
}

/* The clocks are compared in a first reading, which the cache often has already. */
static TlTrace *load_synchronized(GPtrArray *found, TlLoadOptions options,
                                  GCancellable *cancellable, GError **error)
{
    TlLoadOptions plain = options;
    plain.on_snapshot = NULL;
    g_autoptr(TlTrace) first = load_found(found, &plain, cancellable, error);
    if (!first || first->clocks->len < 2)
        return g_steal_pointer(&first);
    options.read.clocks = first->clocks;
    return load_found(found, &options, cancellable, error);
}

TlTrace *tl_load(const char *const *paths, const TlLoadOptions *options, GCancellable *cancellable,
                 GError **error)
{
    tl_scratch_sweep();
    if (paths[0] && tl_is_live_address(paths[0]) && !paths[1])
        return tl_load_live(paths[0], options, cancellable, error);
    for (const char *const *path = paths; *path; path++)
        if (tl_is_live_address(*path)) {
            tl_fail(error, TL_ERROR_USAGE, _("%s: a live session opens only by itself"), *path);
            return NULL;
        }
    g_autoptr(GPtrArray) found = tl_find_traces(paths, cancellable, error);
    if (!found)
        return NULL;
    TlLoadOptions settled = *options;
    settled.no_cache |= g_strv_contains(paths, "-");
    return options->synchronize ? load_synchronized(found, settled, cancellable, error)
                                : load_found(found, &settled, cancellable, error);
}

static void clear_offset(gpointer offset)
{
    g_free(((TlOffset *)offset)->name);
}

GArray *tl_offsets_new(void)
{
    GArray *offsets = TL_ARRAY_NEW(TlOffset);
    g_array_set_clear_func(offsets, clear_offset);
    return offsets;
}

gboolean tl_offsets_add(GArray *offsets, const char *text, GError **error)
{
    const char *equals = strrchr(text, '=');
    gint64 ns;
    if (!equals || equals == text || !tl_duration_parse(equals + 1, 1, &ns))
        return tl_fail(error, TL_ERROR_USAGE,
                       _("offset: “%s” is not HOST=TIME or PATH=TIME, such as web1=-1.5ms"), text);
    TL_APPEND(offsets, TlOffset, .name = g_strndup(text, equals - text), .ns = ns);
    return TRUE;
}
