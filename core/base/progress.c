#include "base/progress.h"

enum { WHOLE = 1000000 };

struct _TlProgress {
    GCancellable parent;
    gint millionths;
};

G_DEFINE_FINAL_TYPE(TlProgress, tl_progress, G_TYPE_CANCELLABLE)

static void tl_progress_class_init(TlProgressClass *class)
{
}

static void tl_progress_init(TlProgress *progress)
{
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
    if (TL_IS_PROGRESS(cancellable))
        g_atomic_int_set(&TL_PROGRESS(cancellable)->millionths, (gint)(fraction * WHOLE));
}
