#include "targets.h"

#include "export/export.h"
#include "export/trace-event.h"
#include "load/load.h"
#include "notes/notes-file.h"
#include "query/columns.h"
#include "query/search.h"
#include "report/calls.h"
#include "report/latency.h"
#include "report/list.h"
#include "report/overlaps.h"
#include "report/row-filter.h"
#include "spans/flows.h"
#include "store/index.h"
#include "symbols/compressed.h"
#include "symbols/inlines.h"
#include "symbols/source-path.h"
#include "symbols/source-text.h"

#include <sys/stat.h>
#include <unistd.h>

static void put_file(const char *path, const guint8 *data, gsize size)
{
    FILE *file = fopen(path, "wb");
    g_assert_nonnull(file);
    fwrite(data, 1, size, file);
    fclose(file);
}

static TlTrace *load(const char *path)
{
    return tl_load((const char *[]){path, NULL}, &(TlLoadOptions){.no_cache = TRUE}, NULL, NULL);
}

static const TlTrace *base(void)
{
    static TlTrace *trace;
    trace = trace ? trace : load("base");
    g_assert_nonnull(trace);
    return trace;
}

static void draw_rows(const TlTrace *trace, guint variety)
{
    TlPixelColumn columns[64];
    TlAxis axis = {.range = tl_trace_everything(trace),
                   .count = 1 + variety % G_N_ELEMENTS(columns)};
    guint32 thread = variety % trace->threads->len, lane = variety % MAX(trace->tracks->len, 1);
    tl_thread_columns_prefetch(trace, thread, axis);
    tl_thread_columns(trace, thread, axis, columns, NULL, 0);
    tl_cpu_columns_prefetch(trace, lane, axis);
    tl_cpu_columns(trace, lane, axis, columns, NULL, 0);
}

/* Takes @trace. Each input gets a quarter of the reports, so that many more are tried. */
static gboolean exercise(TlTrace *trace, gsize variety)
{
    if (!trace)
        return FALSE;
    FILE *nowhere = fopen("/dev/null", "w");
    g_autoptr(TlArguments) arguments = NULL;
    tl_arguments_set(&arguments, &tl_parameter_by_process, variety / 4 % 2 ? "process" : NULL);
    tl_arguments_set(&arguments, &tl_parameter_section_function, "main");
    tl_arguments_set(&arguments, &tl_parameter_delay_kind,
                     tl_parameter_delay_kind.choices[variety % 3]);
    TlQuery query = {.range = tl_trace_everything(trace), .arguments = arguments};
    for (const TlReport *const *report = tl_reports; *report; report++) {
        if ((gsize)(report - tl_reports) % 4 != variety % 4)
            continue;
        gboolean follows_one = (*report)->needs_thread;
        query.thread = follows_one ? trace->threads->len - 1 : TL_NOBODY;
        tl_export_report(nowhere, variety % (TL_EXPORT_HTML + 1), *report, trace, &query,
                         (TlOrder){.limit = 50}, NULL, NULL, NULL);
    }
    if (variety % 8 == 0)
        tl_export_trace_events(nowhere, trace, &query, NULL, NULL);
    fclose(nowhere);
    if (tl_trace_has_flows(trace))
        tl_analysis_unref(tl_flows_get(trace, NULL, NULL));
    draw_rows(trace, (guint)variety);
    tl_trace_unref(trace);
    return TRUE;
}

static gboolean run_ctf(const guint8 *data, gsize size)
{
    const guint8 *mark = memmem(data, size, FUZZ_STREAM_MARK, strlen(FUZZ_STREAM_MARK)),
                 *end = data + size;
    const guint8 *stream = mark ? mark + strlen(FUZZ_STREAM_MARK) : end;
    mkdir("ctf", 0700);
    put_file("ctf/metadata", data, (mark ? mark : end) - data);
    put_file("ctf/kernel_0", stream, end - stream);
    return exercise(load("ctf"), size);
}

static gboolean run_recording(const guint8 *data, gsize size)
{
    put_file("recording", data, size);
    return exercise(load("recording"), size);
}

static gboolean run_filter(const guint8 *data, gsize size)
{
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    gsize word_start;
    g_autoptr(GPtrArray) words = tl_filter_complete(base(), text, &word_start);
    g_assert_cmpuint(word_start, <=, strlen(text));
    g_autoptr(GError) error = NULL;
    g_autoptr(TlFilter) filter = tl_filter_new(base(), text, NULL, &error);
    g_assert_true(filter || g_str_has_prefix(error->message, "column "));
    g_autoptr(TlHits) hits = filter ? tl_search(base(), filter, NULL, NULL, NULL) : NULL;
    return filter != NULL;
}

static gboolean run_row_filter(const guint8 *data, gsize size)
{
    static const char *const reports[] = {"statistics", "cpus", "hosts", "locks"};
    static TlTable *tables[G_N_ELEMENTS(reports)];
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    gboolean has_words = FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(reports); i++) {
        if (!tables[i])
            tables[i] = tl_report_run(tl_report_named(reports[i]), base(),
                                      &(TlQuery){.range = tl_trace_everything(base())}, NULL, NULL);
        g_autofree guint8 *verdicts = tl_table_filter(tables[i], text);
        has_words = verdicts != NULL;
    }
    return has_words;
}

/* What is accepted must survive being saved. */
static gboolean run_marks(const guint8 *data, gsize size)
{
    put_file("marks", data, size);
    g_autoptr(TlNotesFile) file = tl_notes_file_read("marks", NULL);
    if (!file || file->version != TL_NOTES_VERSION)
        return file != NULL;
    g_autofree char *saved = tl_notes_file_to_text(file);
    put_file("marks", (const guint8 *)saved, strlen(saved));
    g_autoptr(TlNotesFile) again = tl_notes_file_read("marks", NULL);
    g_assert_nonnull(again);
    g_assert_cmpuint(again->notes->marks->len, ==, file->notes->marks->len);
    g_assert_cmpuint(again->notes->filters->len, ==, file->notes->filters->len);
    return TRUE;
}

/* Past the checksum, which would turn every change away. */
static gboolean run_cache(const guint8 *data, gsize size)
{
    g_autoptr(TlStoreFile) file = tl_store_file_new(dup(tl_store_file_descriptor(base()->file)));
    FILE *stream = size ? fmemopen((void *)data, size, "r") : NULL;
    if (!stream)
        return FALSE;
    TlTrace *trace = tl_index_read(stream, size, file, &(guint64){0});
    fclose(stream);
    return exercise(trace, size);
}

GByteArray *fuzz_base_index(void)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    g_assert_true(tl_index_write(base(), stream, &(guint64){0}));
    fclose(stream);
    return g_byte_array_new_take((guint8 *)bytes, size);
}

static gboolean find_inlined(Dwarf_Die *unit)
{
    enum { ADDRESSES = 256 };
    TlInlines *inlines = tl_inlines_new(unit);
    Dwarf_Addr base, begin = 0, end;
    dwarf_ranges(unit, 0, &base, &begin, &end);
    gboolean found = FALSE;
    for (guint i = 0; i < ADDRESSES; i++)
        for (TlCodeScope *scope = tl_inlines_find(inlines, begin + i); scope;
             scope = tl_inlines_caller(inlines, scope))
            found |= tl_code_scope_name(scope) && tl_inlines_caller(inlines, scope);
    tl_inlines_free(inlines);
    return found;
}

/* Not through TlBinary, which would keep every input. */
static gboolean run_dwarf(const guint8 *data, gsize size)
{
    g_autofree char *copy = g_memdup2(data, size);
    elf_version(EV_CURRENT);
    Elf *elf = size > SELFMAG && memcmp(copy, ELFMAG, SELFMAG) == 0 ? elf_memory(copy, size) : NULL;
    g_autoptr(GPtrArray) inflated = elf ? tl_inflate_dwarf(elf) : NULL;
    Dwarf *dwarf = inflated ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
    gboolean found = FALSE;
    Dwarf_Die unit;
    for (Dwarf_CU *each = NULL; dwarf_get_units(dwarf, each, &each, NULL, NULL, &unit, NULL) == 0;)
        found |= unit.cu && find_inlined(&unit);
    dwarf_end(dwarf);
    elf_end(elf);
    return found;
}

/* The text view must count the same lines as the compiler. */
static gboolean run_source(const guint8 *data, gsize size)
{
    put_file("source", data, size);
    g_autofree char *path = g_strndup(size ? (const char *)data : "", MIN(size, 6));
    tl_source_path(".", path);
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    g_ptr_array_add(candidates, "source");
    g_auto(TlSourceText) source = tl_source_text_read(candidates, 2);
    if (source.outcome != TL_SOURCE_FOUND)
        return FALSE;
    g_assert_true(g_utf8_validate_len(source.text->str, source.text->len, NULL));
    g_assert_null(strchr(source.text->str, '\r'));
    int breaks = 0;
    for (gsize i = 0; i < source.text->len; i++)
        breaks += source.text->str[i] == '\n';
    g_assert_cmpint(breaks, ==, source.last_line - source.first_line);
    return TRUE;
}

const FuzzTarget fuzz_targets[] = {
    {"tsdl", run_ctf},
    {"ctf2", run_ctf},
    {"streams", run_ctf},
    {"perf", run_recording},
    {"ftrace", run_recording},
    {"trace-dat", run_recording},
    {"json", run_recording},
    {"filter", run_filter},
    {"row-filter", run_row_filter},
    {"marks", run_marks},
    {"cache", run_cache},
    {"dwarf", run_dwarf},
    {"source", run_source},
    {0},
};
