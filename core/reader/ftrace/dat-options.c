#include "reader/ftrace/dat-options.h"

#include "base/finding.h"
#include "base/limits.h"
#include "base/text.h"

#include <glib/gi18n.h>

/* Lines of "TID TGID". */
static void add_tgids(TlDatFile *file, char *lines)
{
    for (char *line; (line = strsep(&lines, "\n"));) {
        guint64 tid = g_ascii_strtoull(line, &line, 10), tgid = g_ascii_strtoull(line, NULL, 10);
        if (tid && tgid && (tid | tgid) <= G_MAXINT32)
            g_hash_table_insert(file->tgids, GUINT_TO_POINTER(tid), GUINT_TO_POINTER(tgid));
    }
}

/* Whether an option has had no finding yet. High ids share one. */
static gboolean is_unreported(TlDatFile *file, guint id)
{
    guint64 before = file->skipped_options;
    file->skipped_options |= G_GUINT64_CONSTANT(1) << MIN(id, 63);
    return file->skipped_options != before;
}

static void skip_option(TlDatFile *file, guint id)
{
    if (!is_unreported(file, id))
        return;
    const char *what = id == TL_DAT_HOOK       ? _("the hooks for trace-cmd profile")
                       : id == TL_DAT_PROCMAPS ? _("the memory maps of processes")
                       : id == TL_DAT_GUEST    ? _("the threads that run each guest's CPUs")
                                               : tl_intern_printf(_("the unknown option %u"), id);
    /* Translators: a file, and a part of it such as "the memory maps of processes". */
    tl_findings_add(file->findings, TL_FINDING_SKIPPED, _("%s: skipped %s. No event is affected."),
                    file->shown, what);
}

void tl_dat_apply_option(TlDatFile *file, guint id, TlBytes option)
{
    g_autofree char *text = tl_bytes_dup_text(option);
    /* Before trace-cmd gave this id a meaning, gpuvis used it. */
    if (id == TL_DAT_CPUCOUNT && option.left != 4)
        id = TL_DAT_SAVED_TGIDS;
    switch (id) {
    case TL_DAT_DATE:
    case TL_DAT_OFFSET:
        file->clock.offset += g_ascii_strtoull(text, NULL, 0) * (id == TL_DAT_DATE ? 1000 : 1);
        break;
    case TL_DAT_CPUSTAT:
        g_string_append_c(g_string_append(file->cpu_stats, text), '\n');
        break;
    case TL_DAT_TRACECLOCK:
        file->clock_name = tl_trace_clock_name(text);
        break;
    case TL_DAT_UNAME:
        file->uname = tl_intern(text, -1);
        break;
    case TL_DAT_CPUCOUNT:
        file->n_cpus = (guint)tl_bytes_integer(&option, 4);
        break;
    case TL_DAT_TIME_SHIFT:
        tl_dat_clock_take_corrections(&file->clock, &option);
        break;
    case TL_DAT_TSC2NSEC: /* trace-cmd ignores the offset that follows these */
        file->clock.multiplier = (guint32)tl_bytes_integer(&option, 4);
        file->clock.shift = (guint32)tl_bytes_integer(&option, 4);
        if (option.failed)
            file->clock.multiplier = 0;
        break;
    case TL_DAT_SAVED_TGIDS:
        add_tgids(file, text);
        break;
    case TL_DAT_VERSION:
    case TL_DAT_TRACEID:
        break;
    default:
        skip_option(file, id);
    }
    if (option.failed && is_unreported(file, id))
        tl_dat_file_report_damage(file, _("a correction of the clock"));
}
