/* Slow I/O: a call on a file or a client's socket, and a request to a disk. */
#include "findings/detector.h"
#include "io/disks.h"
#include "io/replay.h"
#include "io/sockets.h"

extern const TlReport tl_report_files, tl_report_disks;

/* Ten seeks of a hard disk. */
#define LEAST_DELAY (100 * TL_MILLISECOND)
enum { LEAST_CALLS = 10, LEAST_TIMES_MEAN = 10 };

static gint64 count_calls(const TlTable *table, guint row)
{
    return tl_table_cell(table, row, "opens").number + tl_table_cell(table, row, "reads").number +
           tl_table_cell(table, row, "writes").number + tl_table_cell(table, row, "syncs").number;
}

/* Of the calls but the longest. A copy's time counts only for the file that it reads, so this is
 * negative for one that is only copied to. */
static gint64 mean_of_others(const TlTable *table, guint row)
{
    return (tl_table_cell(table, row, "io_ns").number -
            tl_table_cell(table, row, "max_ns").number) /
           MAX(count_calls(table, row) - 1, 1);
}

/* Whoever reads a pipe, a terminal or a connection that it accepted may just have no work. A client
 * waits for answers, so there one wait among many that are short stands out. */
static gboolean is_slow(const TlTable *table, guint row)
{
    static const char *const of_kernel[] = {"/dev/", "/proc/", "/sys/"};
    const char *path = tl_table_cell(table, row, "path").text;
    gint64 longest = tl_table_cell(table, row, "max_ns").number;
    if (!path || longest < LEAST_DELAY)
        return FALSE;
    if (g_str_has_prefix(path, TL_CLIENT_SOCKET_LABEL))
        return count_calls(table, row) >= LEAST_CALLS && mean_of_others(table, row) >= 0 &&
               longest / LEAST_TIMES_MEAN >= mean_of_others(table, row);
    for (guint i = 0; i < G_N_ELEMENTS(of_kernel); i++)
        if (g_str_has_prefix(path, of_kernel[i]))
            return FALSE;
    return g_str_equal(tl_table_cell(table, row, "kind").text, "file");
}

static void add_call(TlDetection *self, const TlTable *table, guint row)
{
    TlEvidence evidence = {.report = &tl_report_files, .row = *tl_table_row(table, row)};
    gint64 longest = tl_table_cell(table, row, "max_ns").number;
    const char *others =
        g_str_has_prefix(tl_table_cell(table, row, "path").text, TL_CLIENT_SOCKET_LABEL)
            ? tl_detection_phrase(self, _(" against a mean of %s for its others"),
                                  tl_duration_text(mean_of_others(table, row)).text)
            : "";
    const char *blame = tl_detection_blame(self, &evidence);
    tl_detection_add(self,
                     (TlRankedFinding){.kind = "slow-io",
                                       .title = N_("Slow I/O"),
                                       .severity = TL_SEVERITY_WARNING,
                                       .weight = tl_detection_share(self, longest),
                                       .evidence = evidence},
                     _("%s spent %s in one call on “%s”%s%s."),
                     tl_detection_thread(self, evidence.row.thread), tl_duration_text(longest).text,
                     tl_table_cell(table, row, "path").text, others, blame);
}

void tl_detect_slow_calls(TlDetection *self)
{
    g_autoptr(TlTable) table =
        tl_trace_has_file_names(self->trace)
            ? tl_detection_run(self, &(TlEvidence){.report = &tl_report_files}, 0)
            : NULL;
    if (!table)
        return;
    g_autoptr(GArray) longest_first =
        tl_table_sorted_rows(table, (guint)tl_table_find_column(table, "max_ns"), TRUE);
    guint found = 0;
    TL_FOREACH (guint32, row, longest_first)
        if (is_slow(table, *row) && found++ < TL_FINDINGS_OF_A_KIND)
            add_call(self, table, *row);
}

void tl_detect_slow_disks(TlDetection *self)
{
    TlEvidence evidence = {.report = &tl_report_disks};
    g_autoptr(TlTable) table =
        tl_trace_has_requests(self->trace) ? tl_detection_run(self, &evidence, 0) : NULL;
    for (guint row = 0, found = 0; table && row < table->rows->len; row++) {
        gint64 longest = tl_table_cell(table, row, "max_ns").number;
        if (longest < LEAST_DELAY || found++ >= TL_FINDINGS_OF_A_KIND)
            continue;
        evidence.row = *tl_table_row(table, row);
        const char *device = tl_table_cell(table, row, "device").text;
        const char *host = tl_table_cell(table, row, "host").text;
        if (table->has_several_hosts && host)
            device = tl_detection_phrase(self, _("%s on %s"), device, host);
        tl_detection_add(self,
                         (TlRankedFinding){.kind = "slow-disk",
                                           .title = N_("Slow Disk"),
                                           .severity = TL_SEVERITY_WARNING,
                                           .weight = tl_detection_share(self, longest),
                                           .evidence = evidence},
                         _("The slowest request to %s took %s against a median of %s."), device,
                         tl_duration_text(longest).text,
                         tl_duration_text(tl_table_cell(table, row, "median_ns").number).text);
    }
}
