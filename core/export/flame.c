#include "export/flame.h"

#include "base/text.h"

#include <glib/gi18n.h>

enum { ROW_HEIGHT = 17, MARGIN = 8, HEADING = 28, LETTER_WIDTH = 7 };

static void append_frame(GString *line, const char *name)
{
    gsize start = line->len;
    tl_append_printable(line, name, strlen(name), FALSE);
    g_strdelimit(line->str + start, ";", ':');
}

/* The node's weight less its children's. Unlike totals.self, this also suits a bottom-up tree. */
static gint64 own_weight(const TlProfile *profile, const TlCallNode *node)
{
    gint64 weight = node->totals.inclusive.weight;
    for (guint32 child = node->first_child; child;
         child = tl_profile_node(profile, child)->next_sibling)
        weight -= tl_profile_node(profile, child)->totals.inclusive.weight;
    return weight;
}

void tl_export_folded(FILE *out, const TlTrace *trace, const TlProfile *profile)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_autofree gsize *lengths = g_new0(gsize, profile->nodes->len);
    for (guint32 index = 0; (index = tl_profile_next(profile, index)) && !ferror(out);) {
        const TlCallNode *node = tl_profile_node(profile, index);
        g_string_truncate(line, lengths[node->parent]);
        if (!node->parent && node->totals.process) {
            const TlProcess *process = tl_trace_process(trace, node->totals.process);
            append_frame(line, tl_process_name(trace, process));
            g_string_append_printf(line, "-%d", process->pid);
        }
        g_string_append(line, line->len ? ";" : "");
        append_frame(line, TL_AT(profile->functions, TlFunction, node->totals.function)->name);
        lengths[index] = line->len;
        gint64 weight = own_weight(profile, node);
        if (weight)
            fprintf(out, "%s %" G_GINT64_FORMAT "\n", line->str, weight);
    }
}

guint32 tl_flame_colour(const TlFunction *function)
{
    guint shade = g_str_hash(function->name) * 2654435761U >> 26;
    return function->is_kernel ? (0x78 + shade) << 16 | (0xb4 + shade / 2) << 8 | 0xf0
                               : 0xf7 << 16 | (0x9c + shade) << 8 | (0x50 + shade / 2);
}

guint32 tl_flame_node_colour(const TlProfile *profile, guint32 node)
{
    enum { PALE = 0xec, RANGE = 0x90 };
    const TlCallTotals *totals = &tl_profile_node(profile, node)->totals;
    if (!profile->earlier)
        return tl_flame_colour(TL_AT(profile->functions, TlFunction, totals->function));
    double before = (double)profile->earlier[node], after = (double)totals->inclusive.weight;
    guint32 weak = PALE - (guint32)(RANGE * ABS(after - before) / MAX(MAX(before, after), 1));
    return after > before ? PALE << 16 | weak << 8 | weak
                          : weak << 16 | (PALE + weak) / 2 << 8 | PALE;
}

char *tl_flame_node_change(const TlProfile *profile, guint32 node)
{
    if (!profile->earlier)
        return NULL;
    double before = (double)profile->earlier[node];
    double after = (double)tl_profile_node(profile, node)->totals.inclusive.weight;
    return before > 0 ? g_strdup_printf("%+.0f %%", 100 * (after - before) / before)
                      : g_strdup(_("new"));
}

static char *escaped(const char *text, glong most_letters)
{
    g_autoptr(GString) printable = g_string_new(NULL);
    gboolean cut = g_utf8_strlen(text, -1) > most_letters;
    tl_append_printable(printable, text,
                        cut ? (gsize)(g_utf8_offset_to_pointer(text, most_letters - 1) - text)
                            : strlen(text),
                        FALSE);
    return g_markup_escape_text(g_string_append(printable, cut ? "…" : "")->str, -1);
}

static void write_box(FILE *out, const TlProfile *profile, guint32 index, int x, int y, int width)
{
    const TlCallNode *node = tl_profile_node(profile, index);
    g_autofree char *change = tl_flame_node_change(profile, index);
    const TlFunction *function = TL_AT(profile->functions, TlFunction, node->totals.function);
    int share = (int)(10000 * (double)node->totals.inclusive.weight /
                          (double)tl_profile_node(profile, 0)->totals.inclusive.weight +
                      0.5);
    g_autofree char *name = escaped(function->name, G_MAXLONG);
    fprintf(out,
            "<g><title>%s (%s, %d.%02d %%%s%s%s)</title><rect x=\"%d\" y=\"%d\" width=\"%d\" "
            "height=\"%d\" rx=\"2\" fill=\"#%06x\"/>",
            name, function->is_kernel ? "kernel" : "user", share / 100, share % 100,
            node->totals.partial ? ", partial" : "", change ? ", " : "", change ? change : "", x, y,
            MAX(width - 1, 1), ROW_HEIGHT - 1, tl_flame_node_colour(profile, index));
    if (width > 4 * LETTER_WIDTH) {
        g_autofree char *label = escaped(function->name, width / LETTER_WIDTH - 1);
        fprintf(out, "<text x=\"%d\" y=\"%d\">%s</text>", x + 3, y + ROW_HEIGHT - 5, label);
    }
    fputs("</g>\n", out);
}

void tl_export_flame_svg(FILE *out, const TlProfile *profile, int width)
{
    double scale = (width - 2.0 * MARGIN) /
                   (double)MAX(tl_profile_node(profile, 0)->totals.inclusive.weight, 1);
    int rows = 0;
    TL_FOREACH (TlCallNode, node, profile->nodes)
        if ((double)node->totals.inclusive.weight * scale >= 1)
            rows = MAX(rows, (int)node->depth);
    int height = HEADING + rows * ROW_HEIGHT + MARGIN;
    g_autofree char *legend =
        profile->earlier
            ? g_strdup(_("Width is the later run’s cost. Red has grown, and blue has shrunk."))
        : profile->event
            ? g_strdup_printf(_("Width is %s. User code is orange, and the kernel blue."),
                              profile->event)
            : g_strdup(_("Width is time in calls. User code is orange, and the kernel blue."));
    g_autofree char *heading = escaped(legend, G_MAXLONG);
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "font-family=\"monospace\" font-size=\"11.5\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n<text x=\"%d\" "
            "y=\"18\">%s</text>\n",
            width, height, MARGIN, heading);
    g_autofree gint64 *next_offsets = g_new0(gint64, profile->nodes->len);
    for (guint32 index = 0; (index = tl_profile_next(profile, index));) {
        const TlCallNode *node = tl_profile_node(profile, index);
        gint64 begin = next_offsets[index] = next_offsets[node->parent];
        gint64 end = next_offsets[node->parent] += node->totals.inclusive.weight;
        int left = (int)((double)begin * scale);
        if ((double)(end - begin) * scale >= 1)
            write_box(out, profile, index, MARGIN + left,
                      height - MARGIN - (int)node->depth * ROW_HEIGHT,
                      (int)((double)end * scale) - left);
    }
    fputs("</svg>\n", out);
}
