/* What the reports share to describe columns and fill cells. */
#pragma once

#include "report/report.h"

#include <glib/gi18n.h>
#include <math.h>

#define TL_COLUMNS(array) .columns = (array), .n_columns = G_N_ELEMENTS(array)
#define TL_PARAMETERS(...) ((const TlParameter *const[]){__VA_ARGS__, NULL})
#define TL_HOST_COLUMN                                                                             \
    {                                                                                              \
        .name = "host", .title = N_("Host"), .type = TL_COLUMN_TEXT, .is_host = TRUE               \
    }

static inline gint64 tl_cell_id(gint64 id)
{
    return id >= 0 ? id : TL_UNKNOWN;
}

static inline gint64 tl_cell_instant(const TlTrace *trace, gint64 time)
{
    return time == TL_UNKNOWN ? TL_UNKNOWN : time - trace->start;
}

/* @value if the trace has events of any of @roles, from which it is computed; else unknown. */
static inline gint64 tl_cell_given(const TlTrace *trace, guint64 roles, gint64 value)
{
    return trace->roles & roles ? value : TL_UNKNOWN;
}

/* In millionths. */
static inline gint64 tl_cell_share(gint64 part, gint64 whole)
{
    return whole > 0 ? (gint64)((double)part * 1e6 / (double)whole + 0.5) : TL_UNKNOWN;
}

static inline TlCell tl_cell_real(double value)
{
    if (!isfinite(value))
        return (TlCell){.number = TL_UNKNOWN};
    return (TlCell){.real = value == 0 ? 0 : value};
}

static inline const char *tl_cell_name(const char *name)
{
    return name && *name ? name : NULL;
}

static inline const char *tl_cell_host(const TlTrace *trace, guint32 host)
{
    return tl_cell_name(tl_catalog_host(trace->catalog, host)->name);
}

static inline const char *tl_cell_thread_host(const TlTrace *trace, guint32 thread)
{
    return thread >= TL_FIRST_TASK ? tl_cell_host(trace, tl_trace_thread(trace, thread)->host)
                                   : NULL;
}

static inline gint64 tl_cell_pid(const TlTrace *trace, guint32 thread)
{
    return tl_cell_id(tl_trace_process(trace, tl_trace_thread(trace, thread)->process)->pid);
}

/* Fills two cells: a thread's id at @time, and the name that its row of the timeline has. */
static inline void tl_cells_name_thread(TlCell *cells, const TlTrace *trace, guint32 index,
                                        gint64 time)
{
    if (index == TL_NOBODY)
        return;
    const TlThread *thread = tl_trace_thread(trace, index);
    cells[0].number = tl_cell_id(tl_thread_actor_at(trace, thread, time)->tid);
    cells[1].text = tl_cell_name(thread->name);
}

static inline void tl_row_place(TlRow *row, const TlTrace *trace, guint32 thread, TlRange when)
{
    row->thread = thread;
    row->process = tl_trace_thread(trace, thread)->process;
    row->when = when;
}

static inline gboolean tl_run_goes_on(const TlReportRun *run)
{
    return !run->table->stopped && !g_cancellable_is_cancelled(run->cancellable);
}
