#include "base/progress.h"

enum { WHOLE = 1000000 };

struct _TlProgress {
    GCancellable parent;
    gint millionths;
    double stage_begin, stage_end;
};

G_DEFINE_FINAL_TYPE(TlProgress, tl_progress, G_TYPE_CANCELLABLE)

static void tl_progress_class_init(TlProgressClass *class)
{
}

static void tl_progress_init(TlProgress *progress)
{
    progress->stage_end = 1;
}

TlProgress *tl_progress_new(void)
{
    return g_object_new(tl_progress_get_type(), NULL);
}

double tl_progress_get(TlProgress *progress)
{
    return (double)g_atomic_int_get(&progress->millionths) / WHOLE;
}

void tl_progress_report(GCancellable *cancellable, double fraction)
{
    if (!TL_IS_PROGRESS(cancellable))
        return;
    TlProgress *progress = TL_PROGRESS(cancellable);
    double done = progress->stage_begin + fraction * (progress->stage_end - progress->stage_begin);
    g_atomic_int_set(&progress->millionths, (gint)(done * WHOLE));
}

void tl_progress_begin_stage(GCancellable *cancellable, double from, double to)
{
    if (!TL_IS_PROGRESS(cancellable))
        return;
    TL_PROGRESS(cancellable)->stage_begin = from;
    TL_PROGRESS(cancellable)->stage_end = to;
}
