#include "calls/chart.h"

static void add_span(guint32 stack, const TlFrame *frame, gpointer data)
{
    TlCallChart *chart = data;
    if (stack >= chart->threads->len)
        return;
    if (!chart->threads->pdata[stack])
        chart->threads->pdata[stack] =
            g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    GPtrArray *depths = chart->threads->pdata[stack];
    while (depths->len <= frame->depth)
        g_ptr_array_add(depths, TL_ARRAY_NEW(TlCallSpan));
    TL_APPEND(depths->pdata[frame->depth], TlCallSpan, frame->when, frame->function,
              (guint16)frame->inherited, (guint16)frame->partial);
}

TlCallChart *tl_call_chart_new(const TlTrace *trace, TlSymbolPaths paths, GCancellable *cancellable)
{
    g_autoptr(TlFunctions) functions = tl_functions_new(trace, paths);
    TlCallChart *chart = g_new(TlCallChart, 1);
    *chart = (TlCallChart){g_array_ref(tl_functions_list(functions)), g_ptr_array_new()};
    g_ptr_array_set_size(chart->threads, (int)trace->threads->len);
    tl_frames_walk(trace, functions, &(TlFrameVisitor){NULL, add_span, chart}, cancellable);
    return chart;
}

void tl_call_chart_free(TlCallChart *chart)
{
    for (guint i = 0; i < chart->threads->len; i++)
        if (chart->threads->pdata[i])
            g_ptr_array_unref(chart->threads->pdata[i]);
    g_ptr_array_unref(chart->threads);
    g_array_unref(chart->functions);
    g_free(chart);
}
