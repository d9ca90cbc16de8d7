#include "paint/query-rows.h"

#include "base/error.h"
#include "base/text.h"
#include "paint/stretches.h"
#include "sql/drawing.h"
#include "sql/result.h"

#include <glib/gi18n.h>

enum { MAX_LEVELS = 8, MARGIN = 1 };

typedef struct {
    TlRange when;
    const char *label;
    guint32 thread;
} Bar;

/* One row: spans of one query that do not overlap. */
typedef struct {
    const char *name; /* interned */
    gboolean is_first;
    guint n_left_out; /* for want of levels */
    GArray *bars;
} Level;

typedef struct {
    TlOverlay overlay;
    GArray *levels;
    GStringChunk *labels;
} QueryOverlay;

static void clear_overlay(TlOverlay *overlay)
{
    QueryOverlay *self = (QueryOverlay *)overlay;
    TL_FOREACH (Level, level, self->levels)
        g_array_unref(level->bars);
    g_array_unref(self->levels);
    g_string_chunk_free(self->labels);
}

static const TlOverlayClass overlay_class = {.size = sizeof(QueryOverlay), .clear = clear_overlay};

TlTable *tl_overlay_run_query(const TlOverlayRequest *request, const TlSavedText *rule,
                              GError **error)
{
    g_autoptr(GError) fault = NULL;
    TlTable *result =
        tl_query_rule_run(rule->text, request->trace, request->query, request->cancellable, &fault);
    if (fault && !g_error_matches(fault, TL_ERROR, TL_ERROR_USAGE))
        g_propagate_prefixed_error(error, g_steal_pointer(&fault), "%s: ", rule->name);
    return result;
}

static void add_bar(QueryOverlay *self, guint first, const char *name, Bar bar)
{
    for (guint i = first; i < first + MAX_LEVELS; i++) {
        if (i == self->levels->len)
            TL_APPEND(self->levels, Level, .name = name, .is_first = i == first,
                      .bars = TL_ARRAY_NEW(Bar));
        GArray *bars = TL_AT(self->levels, Level, i)->bars;
        if (bars->len == 0 || TL_AT(bars, Bar, bars->len - 1)->when.end <= bar.when.begin) {
            g_array_append_val(bars, bar);
            return;
        }
    }
    TL_AT(self->levels, Level, first + MAX_LEVELS - 1)->n_left_out++;
}

static void add_result(QueryOverlay *self, const char *name, const TlTable *result)
{
    TlResultShape shape = tl_result_shape(result);
    g_autoptr(GArray) order = tl_table_sorted_rows(result, (guint)shape.time, FALSE);
    guint first = self->levels->len;
    TL_FOREACH (guint32, index, order) {
        const TlRow *row = tl_table_row(result, *index);
        const char *label =
            shape.label < 0 ? NULL : tl_table_cells(result, *index)[shape.label].text;
        if (row->when.begin != TL_UNKNOWN)
            add_bar(self, first, name,
                    (Bar){.when = {row->when.begin, MAX(row->when.end, row->when.begin + 1)},
                          .label = label ? g_string_chunk_insert_const(self->labels, label) : name,
                          .thread = row->thread});
    }
}

static TlOverlay *build(const TlOverlayRequest *request, GError **error)
{
    QueryOverlay *self = tl_overlay_new(&overlay_class);
    self->levels = TL_ARRAY_NEW(Level);
    self->labels = g_string_chunk_new(1 << 12);
    for (guint i = 0; request->notes && i < request->notes->rules->len && !*error; i++) {
        const TlSavedText *rule = TL_AT(request->notes->rules, TlSavedText, i);
        g_autoptr(TlTable) result = tl_query_rule_kind(rule->text) == TL_DRAWN_AS_SPANS
                                        ? tl_overlay_run_query(request, rule, error)
                                        : NULL;
        if (result)
            add_result(self, tl_intern(rule->name, -1), result);
    }
    if (self->levels->len && !*error)
        return &self->overlay;
    tl_overlay_unref(&self->overlay);
    return NULL;
}

const TlStandingOverlay tl_standing_query_spans = {
    .class = &overlay_class, .build = build, .setting = "spans"};

/* A row's item is the index of its level. */
static const Level *level_of(const TlOverlays *overlays, guint32 item)
{
    const QueryOverlay *self = (const QueryOverlay *)tl_overlays_find(overlays, &overlay_class);
    return self && item < self->levels->len ? TL_AT(self->levels, Level, item) : NULL;
}

static TlRowLabel label(const TlScene *scene, const TlTimelineRow *row)
{
    const Level *level = level_of(scene->overlays, row->item);
    return (TlRowLabel){.name = level && level->is_first ? g_strdup(level->name) : NULL,
                        .remark = level && level->n_left_out
                                      ? g_strdup_printf(_("%u more"), level->n_left_out)
                                      : NULL};
}

static void paint(cairo_t *cr, const TlScene *scene, TlRowArea area)
{
    const Level *level = level_of(scene->overlays, area.row->item);
    if (!level)
        return;
    g_autoptr(GArray) boxes = tl_stretches_in_view(tl_stretches_of(level->bars), scene);
    TL_FOREACH (TlBox, box, boxes) {
        const Bar *bar = box->first;
        TlColor color =
            box->count > 1 ? scene->palette->busy : tl_series_color(g_str_hash(bar->label));
        tl_fill(cr, color, 1, box->left, area.top + MARGIN, box->right - box->left,
                area.height - 2 * MARGIN);
        tl_box_label(cr, scene->font, box, tl_color_contrast(color), bar->label,
                     tl_row_middle(area));
    }
}

static const Bar *bar_at(const TlRowPoint *point)
{
    const Level *level = level_of(point->overlays, point->row->item);
    return level ? tl_stretch_at(tl_stretches_of(level->bars), point->time) : NULL;
}

static void hit(const TlRowPoint *point, TlRowHit *hit)
{
    const Bar *bar = bar_at(point);
    if (bar) {
        hit->when = bar->when;
        hit->focus.thread = bar->thread;
    }
}

static void describe(const TlRowPoint *point, TlFacts *facts)
{
    const Bar *bar = bar_at(point);
    if (!bar)
        return;
    tl_facts_add(facts, NULL, "%s", bar->label);
    tl_facts_add_instant(facts, _("Begin"), bar->when.begin);
    tl_facts_add(facts, _("Duration"), "%s", tl_duration_text(tl_range_length(bar->when)).text);
}

static const TlRowClass row_class = {.height = TL_THREAD_ROW_HEIGHT,
                                     .label = label,
                                     .paint = paint,
                                     .hit = hit,
                                     .describe = describe};

void tl_add_query_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner)
{
    for (guint32 item = 0; level_of(rows->overlays, item); item++)
        tl_rows_add_standalone(rows, &row_class, item);
}
