#include "store/track-sketch.h"

#include "base/checksum.h"
#include "base/io.h"

/* A row of a shorter track reads few blocks at any zoom. */
enum { FEWEST_BLOCKS = 8 * TL_TRACK_PAGE };
/* A page's width, in that of what is drawn as one. In a narrower page the blocks' sums will do. In
 * a wider one a slice would take more than a column, and look busier than the blocks beside it. */
enum {
    FEWEST_NARROW_PER_PAGE = TL_TRACK_PAGE * 3 / 4,
    MOST_NARROW_PER_PAGE = TL_PAGE_SLICES / TL_SPREAD_COLUMNS
};

/* What a thread did in one slice. */
typedef struct {
    gint64 ns[TL_STATE_COUNT];
    guint32 lanes_of_any, lanes_of_all; /* bits of their numbers, which are equal if all are one */
} Sums;

typedef struct {
    const TlTrack *track;
    TlStoreFile *file;
    TlBlockReading reading;
    TlAppender *out;
    GCancellable *cancellable;

    /* Of the page that is being sketched. */
    TlPageSketch sketch;
    TlRange page;
    guint slice, n_long_states;
    Sums sums;
} Sketcher;

static const Sums no_sums = {.lanes_of_all = ~0U};

/* The page's time is the seed, so that no sketch passes for another's. */
static guint64 checksum_of(const TlPageSketch *sketch, TlRange page)
{
    return XXH3_64bits_withSeed(sketch, offsetof(TlPageSketch, checksum), (guint64)page.begin);
}

static TlRange current_slice(const Sketcher *sketcher)
{
    guint64 length = (guint64)tl_range_length(sketcher->page),
            each = (guint64)tl_page_slice_ns(sketcher->page);
    return (TlRange){.begin = sketcher->page.begin + (gint64)MIN(each * sketcher->slice, length),
                     .end =
                         sketcher->page.begin + (gint64)MIN(each * (sketcher->slice + 1), length)};
}

/* Rounding is carried on from state to state, so that the shares add up. */
static TlPageSlice round_sums(const Sums *sums, gint64 slice_ns)
{
    guint64 lane = sums->lanes_of_any == sums->lanes_of_all ? sums->lanes_of_any + 1 : 0;
    TlPageSlice slice = lane >> (64 - TL_SLICE_LANE_SHIFT) ? 0 : lane << TL_SLICE_LANE_SHIFT;
    double scale = TL_WHOLE_SLICE / (double)slice_ns;
    gint64 ns = 0;
    guint64 given = 0;
    for (guint state = 0; state < TL_STATE_COUNT; state++) {
        ns += sums->ns[state];
        guint64 due = (guint64)((double)ns * scale + 0.5);
        slice |= (due - given + (sums->ns[state] > 0)) << state * TL_SHARE_BITS;
        given = due;
    }
    return slice;
}

static inline void add_time(Sums *sums, const TlChange *change, gint64 ns)
{
    guint32 runs = -(guint32)(ns > 0 && tl_state_is_on_cpu(change->state));
    sums->ns[change->state] += ns;
    sums->lanes_of_any |= change->lane & runs;
    sums->lanes_of_all &= change->lane | ~runs;
}

/* Adds a state that reaches the end of @slice, and returns the slice in which it ends. */
static TlRange add_crossing(Sketcher *sketcher, TlRange slice, TlStateSpan state)
{
    TlPageSketch *sketch = &sketcher->sketch;
    gint64 least_long = (tl_range_length(sketcher->page) - 1) / TL_PAGE_LONG_STATES + 1;
    if (tl_range_length(state.when) >= least_long && sketcher->n_long_states < TL_PAGE_LONG_STATES)
        sketch->long_states[sketcher->n_long_states++] = state;
    for (;;) {
        add_time(&sketcher->sums, &state.change, tl_range_length(tl_range_clip(state.when, slice)));
        if (state.when.end < slice.end || slice.begin == slice.end)
            return slice;
        sketch->slices[sketcher->slice++] = round_sums(&sketcher->sums, tl_range_length(slice));
        sketcher->sums = no_sums;
        slice = current_slice(sketcher);
    }
}

static void add_block(gconstpointer data, const TlChange *changes, guint32 count, gint64 end)
{
    Sketcher *sketcher = (Sketcher *)data;
    TlRange slice = current_slice(sketcher);
    for (guint32 i = 0; i < count; i++) {
        TlRange when = {changes[i].time, i + 1 < count ? changes[i + 1].time : end};
        if (when.end < slice.end)
            add_time(&sketcher->sums, &changes[i], when.end - when.begin);
        else
            slice = add_crossing(sketcher, slice, (TlStateSpan){when, changes[i]});
    }
}

static void sketch_page(Sketcher *sketcher, const TlParts *blocks)
{
    TlPageSketch *sketch = memset(&sketcher->sketch, 0, sizeof *sketch);
    sketcher->page = (TlRange){blocks->all[0].time, blocks->after.time};
    sketcher->slice = sketcher->n_long_states = 0;
    sketcher->sums = no_sums;
    tl_parts_visit(sketcher->track, sketcher->file, blocks, 0, blocks->count, sketcher->reading,
                   &(TlPartVisitor){.block = add_block, .data = sketcher});
    sketch->checksum = checksum_of(sketch, sketcher->page);
    tl_appender_write_at(sketcher->out, sketch, sizeof *sketch,
                         tl_store_file_claim(sketcher->out->file, sizeof *sketch));
}

/* A track's pages come before its loose blocks. */
static void sketch_pages(Sketcher *sketcher, const TlParts *parts)
{
    for (guint32 i = 0;
         tl_part_is_page(parts, i) && !g_cancellable_is_cancelled(sketcher->cancellable); i++) {
        TlPage page;
        TlParts opened = tl_page_open(parts, i, sketcher->file, &page);
        (tl_part_is_page(&opened, 0) ? sketch_pages : sketch_page)(sketcher, &opened);
    }
}

gboolean tl_track_sketch(const TlTrack *track, TlStoreFile *file, TlBlockReading reading,
                         TlAppender *out, GCancellable *cancellable)
{
    TlParts top = tl_track_top(track);
    if (track->n_blocks < FEWEST_BLOCKS || !tl_part_is_page(&top, 0))
        return FALSE;
    sketch_pages(&(Sketcher){.track = track,
                             .file = file,
                             .reading = reading,
                             .out = out,
                             .cancellable = cancellable},
                 &top);
    return TRUE;
}

gboolean tl_part_suits_sketches(const TlParts *parts, guint32 index, TlBlockReading reading,
                                gint64 narrow_ns)
{
    guint32 n_pages = tl_part_count_blocks(parts, index) / TL_TRACK_PAGE;
    if (!reading.sketches || n_pages == 0 || n_pages > TL_TRACK_PAGE)
        return FALSE;
    gint64 page_ns = tl_range_length(tl_part_range(parts, index)) / n_pages;
    return page_ns / FEWEST_NARROW_PER_PAGE >= narrow_ns &&
           page_ns / MOST_NARROW_PER_PAGE < narrow_ns;
}

TlExtent tl_sketches_extent(const TlParts *parts, guint32 index, TlBlockReading reading)
{
    return (TlExtent){
        .offset = reading.sketches_offset +
                  parts->all[index].first_block / TL_TRACK_PAGE * (guint64)sizeof(TlPageSketch),
        .size = tl_part_count_blocks(parts, index) / TL_TRACK_PAGE * sizeof(TlPageSketch)};
}

gboolean tl_sketch_read(const TlParts *parts, guint32 index, TlBlockReading reading,
                        TlPageSketch *sketch)
{
    if (tl_read_at(tl_store_file_descriptor(reading.sketches), sketch, sizeof *sketch,
                   tl_sketches_extent(parts, index, reading).offset) == sizeof *sketch &&
        sketch->checksum == checksum_of(sketch, tl_part_range(parts, index)))
        return TRUE;
    tl_store_file_set_damaged(reading.sketches);
    return FALSE;
}
