#include "spans/losses.h"

struct TlSpanLosses {
    const TlTrace *trace;
    GArray *all;         /* TlLoss, in order of beginning */
    GArray *latest_ends; /* gint64: for each loss, the latest end up to it */
    GArray *silences;    /* the TlLoss between and after recordings */
};

TlSpanLosses *tl_span_losses_new(const TlTrace *trace)
{
    TlSpanLosses *losses = g_new(TlSpanLosses, 1);
    *losses = (TlSpanLosses){.trace = trace,
                             .all = tl_losses_of(trace, G_MAXUINT64),
                             .latest_ends = TL_ARRAY_NEW(gint64),
                             .silences = TL_ARRAY_NEW(TlLoss)};
    gint64 latest = G_MININT64;
    TL_FOREACH (TlLoss, loss, losses->all) {
        latest = MAX(latest, loss->when.end);
        g_array_append_val(losses->latest_ends, latest);
        if (loss->is_silence)
            g_array_append_vals(losses->silences, loss, 1);
    }
    return losses;
}

void tl_span_losses_free(TlSpanLosses *losses)
{
    g_array_unref(losses->all);
    g_array_unref(losses->latest_ends);
    g_array_unref(losses->silences);
    g_free(losses);
}

/* The first loss that ends after @time; no earlier one does. */
static guint first_after(const TlSpanLosses *losses, gint64 time)
{
    return TL_COUNT_WHILE(i, losses->all->len, *TL_AT(losses->latest_ends, gint64, i) <= time);
}

gboolean tl_span_losses_any(const TlSpanLosses *losses, TlRange range)
{
    guint first = first_after(losses, range.begin);
    return first < losses->all->len && TL_AT(losses->all, TlLoss, first)->when.begin < range.end;
}

/* A loss does not name its channel, but has that channel's roles. */
static gboolean is_in_channel_of(const TlTrace *trace, const TlLoss *loss, const TlClass *class)
{
    TL_FOREACH (TlChannel, channel, trace->catalog->channels)
        if (channel->roles == loss->roles && g_strcmp0(channel->name, class->channel) == 0)
            return TRUE;
    return FALSE;
}

gint64 tl_span_losses_first(const TlSpanLosses *losses, const TlClass *class, guint32 thread,
                            gint32 lane, TlRange range)
{
    for (guint i = first_after(losses, range.begin); i < losses->all->len; i++) {
        TlLoss loss = *TL_AT(losses->all, TlLoss, i);
        if (loss.when.begin >= range.end)
            break;
        if (loss.when.end <= range.begin ||
            (!loss.is_silence && !is_in_channel_of(losses->trace, &loss, class)))
            continue;
        loss.when = (TlRange){MAX(loss.when.begin, range.begin), MIN(loss.when.end, range.end)};
        if (thread ? tl_loss_touches(losses->trace, &loss, thread)
                   : lane < 0 || loss.lane == lane ||
                         (loss.is_silence && loss.host == losses->trace->catalog->lanes[lane].host))
            return loss.when.begin;
    }
    return TL_UNKNOWN;
}

gint64 tl_span_losses_recorded_until(const TlSpanLosses *losses, guint32 host, gint64 time)
{
    return MIN(tl_recorded_until(losses->silences, host, time), losses->trace->end);
}
