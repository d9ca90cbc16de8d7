#include "reader/input.h"

#include "base/error.h"
#include "base/io.h"
#include "reader/archive.h"
#include "reader/ctf/open.h"
#include "reader/ftrace/dat.h"
#include "reader/ftrace/text.h"
#include "reader/identity.h"
#include "reader/json/open.h"
#include "reader/perf/open.h"

#include <glib/gi18n.h>

TlInput *tl_input_new(const TlReadOptions *options, GCancellable *cancellable)
{
    TlInput *input = g_new(TlInput, 1);
    *input = (TlInput){
        .catalog = tl_catalog_new(),
        .sources = g_ptr_array_new_with_free_func(tl_source_free),
        .findings = TL_ARRAY_NEW(TlFinding),
        .scratch_folders = g_ptr_array_new_with_free_func((GDestroyNotify)tl_scratch_free),
        .options = options,
        .cancellable = cancellable,
    };
    return input;
}

void tl_input_free(TlInput *input)
{
    g_ptr_array_unref(input->sources);
    g_ptr_array_unref(input->scratch_folders);
    g_array_unref(input->findings);
    tl_catalog_unref(input->catalog);
    g_free(input);
}

static gboolean offset_applies(const TlOffset *offset, const TlCatalog *catalog,
                               const TlRecording *recording)
{
    g_autofree char *named = g_canonicalize_filename(offset->name, NULL);
    size_t length = strlen(named);
    return g_str_equal(offset->name, tl_catalog_host(catalog, recording->host)->name) ||
           (g_str_has_prefix(recording->path, named) && strchr("/", recording->path[length]));
}

static gboolean apply_offsets(TlInput *input, GError **error)
{
    const TlCatalog *catalog = input->catalog;
    if (!input->options->offsets)
        return TRUE;
    TL_FOREACH (TlOffset, offset, input->options->offsets) {
        gboolean used = FALSE;
        for (guint i = 0; i < catalog->recordings->len; i++)
            if (offset_applies(offset, catalog, tl_catalog_recording(catalog, i))) {
                tl_catalog_recording(catalog, i)->shift = offset->ns;
                used = TRUE;
            }
        if (!used)
            return tl_fail(error, TL_ERROR_USAGE,
                           _("offset: “%s” is no host or path of these traces"), offset->name);
    }
    return TRUE;
}

static void apply_clocks(const TlInput *input)
{
    const GArray *clocks = input->options->clocks;
    TL_FOREACH (TlRecording, recording, input->catalog->recordings) {
        if (!clocks || recording->host >= clocks->len)
            continue;
        TlClockEstimate back =
            tl_clock_invert(TL_AT(clocks, TlHostClock, recording->host)->estimate);
        recording->shift = tl_instant_add(recording->shift, back.ahead);
        recording->pivot = back.time;
        recording->drift = back.drift;
    }
}

/* CTF traces are opened together, because several folders may be chunks of one recording; and
 * first, so that their hosts keep their plain names. */
static gboolean open_traces(TlInput *input, const GPtrArray *traces, GError **error)
{
    static gboolean (*const readers[TL_FORMAT_NONE])(TlInput *, const TlFound *, GError **) = {
        [TL_FORMAT_PERF] = tl_perf_open,
        [TL_FORMAT_TRACE_DAT] = tl_trace_dat_open,
        [TL_FORMAT_FTRACE_TEXT] = tl_ftrace_text_open,
        [TL_FORMAT_JSON] = tl_json_open,
    };
    g_autoptr(GPtrArray) ctf = g_ptr_array_new();
    for (guint i = 0; i < traces->len; i++)
        if (((const TlFound *)traces->pdata[i])->format == TL_FORMAT_CTF)
            g_ptr_array_add(ctf, traces->pdata[i]);
    gboolean ok = tl_ctf_open(input, ctf, error);
    for (guint i = 0; ok && i < traces->len; i++) {
        const TlFound *trace = traces->pdata[i];
        ok = trace->format == TL_FORMAT_CTF || readers[trace->format](input, trace, error);
    }
    return ok;
}

TlInput *tl_input_open(GPtrArray *found, const TlReadOptions *options, GCancellable *cancellable,
                       GError **error)
{
    g_autoptr(TlInput) input = tl_input_new(options, cancellable);
    g_autoptr(GPtrArray) unpacked =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) traces = g_ptr_array_new();
    for (guint i = 0; i < found->len; i++) {
        TlFound *item = found->pdata[i];
        if (item->format != TL_FORMAT_ARCHIVE) {
            g_ptr_array_add(traces, item);
            continue;
        }
        GPtrArray *inside = tl_archive_traces(input, item, error);
        if (!inside)
            return NULL;
        g_ptr_array_add(unpacked, inside);
        g_ptr_array_extend(traces, inside, NULL, NULL);
    }
    if (!open_traces(input, traces, error) || !apply_offsets(input, error))
        return NULL;
    apply_clocks(input);
    tl_identify_input(input, traces);
    return g_steal_pointer(&input);
}
