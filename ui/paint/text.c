#include "paint/text.h"

#include <math.h>
#include <pango/pangocairo.h>

enum { MAX_KEPT_LINES = 2048, MIN_ELLIPSIZED_WIDTH = 16 };

enum { LATIN_END = 0x180, MAX_LATIN_LINE = 256, ELLIPSIS = 0x2026 };

typedef struct {
    PangoGlyph glyph; /* 0 if the main font has none */
    int width;        /* in Pango units */
    gboolean shaped;
} Letter;

typedef struct {
    PangoContext *context;
    PangoAttrList *attributes;
    PangoFont *font;
    Letter letters[LATIN_END], ellipsis;
    GHashTable *layouts; /* by text */
} Typesetter;

static void free_typesetter(gpointer data)
{
    Typesetter *typesetter = data;
    g_hash_table_unref(typesetter->layouts);
    pango_attr_list_unref(typesetter->attributes);
    g_clear_object(&typesetter->font);
    g_object_unref(typesetter->context);
    g_free(typesetter);
}

static const TlFont standard_font = {.family = "Cantarell,Sans", .pixels = TL_STANDARD_FONT_PIXELS};

const TlFont *tl_font_standard(void)
{
    return &standard_font;
}

static const TlFont *intern_font(const char *family, int pixels)
{
    static GMutex lock;
    static GSList *fonts;
    if (pixels == standard_font.pixels && g_str_equal(family, standard_font.family))
        return &standard_font;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    for (const GSList *link = fonts; link; link = link->next) {
        const TlFont *font = link->data;
        if (font->pixels == pixels && g_str_equal(font->family, family))
            return font;
    }
    TlFont *font = g_new(TlFont, 1);
    *font = (TlFont){.family = g_intern_string(family), .pixels = pixels};
    fonts = g_slist_prepend(fonts, font);
    return font;
}

const TlFont *tl_font_for_context(PangoContext *context)
{
    /* Painted text is smaller than a widget's: the standard size goes with 11 points at 96 dpi. */
    static const double usual_widget_pixels = 11 * 96 / 72.0;
    enum { MIN_PIXELS = 8, MAX_PIXELS = 64 };
    const PangoFontDescription *description = pango_context_get_font_description(context);
    double size = pango_units_to_double(pango_font_description_get_size(description));
    if (!pango_font_description_get_size_is_absolute(description)) {
        double dpi = pango_cairo_context_get_resolution(context);
        size *= (dpi > 0 ? dpi : 96) / 72;
    }
    int pixels = (int)lround(size * TL_STANDARD_FONT_PIXELS / usual_widget_pixels);
    const char *family = pango_font_description_get_family(description);
    return intern_font(family ? family : standard_font.family,
                       CLAMP(pixels, MIN_PIXELS, MAX_PIXELS));
}

static Typesetter *typesetter_new(const TlFont *font)
{
    Typesetter *typesetter = g_new0(Typesetter, 1);
    typesetter->context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    typesetter->layouts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    /* Digits of one width, so that the numbers in a column line up; and no letter that depends
     * on its neighbours, so that both ways of setting a line agree. */
    typesetter->attributes = pango_attr_list_new();
    pango_attr_list_insert(typesetter->attributes,
                           pango_attr_font_features_new("tnum, -kern, -liga, -calt"));
    PangoFontDescription *description = pango_font_description_new();
    pango_font_description_set_family(description, font->family);
    pango_font_description_set_absolute_size(description, font->pixels * PANGO_SCALE);
    pango_context_set_font_description(typesetter->context, description);
    pango_font_description_free(description);

    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    pango_cairo_context_set_font_options(typesetter->context, options);
    cairo_font_options_destroy(options);
    return typesetter;
}

/* The calling thread's own. */
static Typesetter *get_typesetter(const TlFont *font)
{
    static GPrivate key = G_PRIVATE_INIT((GDestroyNotify)g_hash_table_unref);
    GHashTable *by_font = g_private_get(&key);
    if (!by_font) {
        by_font = g_hash_table_new_full(NULL, NULL, NULL, free_typesetter);
        g_private_set(&key, by_font);
    }
    Typesetter *typesetter = g_hash_table_lookup(by_font, font);
    if (!typesetter) {
        typesetter = typesetter_new(font);
        g_hash_table_insert(by_font, (gpointer)font, typesetter);
    }
    return typesetter;
}

/* A @max_width of -1 is no limit. */
static PangoLayout *borrow_layout(Typesetter *typesetter, const char *text, int max_width)
{
    g_autofree char *key = g_strdup_printf("%d %s", max_width, text);
    PangoLayout *layout = g_hash_table_lookup(typesetter->layouts, key);
    if (layout)
        return layout;
    if (g_hash_table_size(typesetter->layouts) >= MAX_KEPT_LINES)
        g_hash_table_remove_all(typesetter->layouts);
    layout = pango_layout_new(typesetter->context);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango_layout_set_auto_dir(layout, FALSE);
    pango_layout_set_attributes(layout, typesetter->attributes);
    pango_layout_set_text(layout, text, -1);
    if (max_width >= 0) {
        pango_layout_set_width(layout, max_width * PANGO_SCALE);
        pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    }
    g_hash_table_insert(typesetter->layouts, g_steal_pointer(&key), layout);
    return layout;
}

static int layout_width(PangoLayout *layout)
{
    int width = 0;
    pango_layout_get_pixel_size(layout, &width, NULL);
    return width;
}

/* NULL unless it is one glyph of the main font. */
static const Letter *find_letter(Typesetter *typesetter, gunichar character)
{
    if (character >= LATIN_END && character != ELLIPSIS)
        return NULL;
    Letter *letter =
        character == ELLIPSIS ? &typesetter->ellipsis : &typesetter->letters[character];
    if (!letter->shaped && g_unichar_isprint(character)) {
        /* After a letter, which settles the script and so the font. */
        char text[8] = "x";
        g_unichar_to_utf8(character, text + 1);
        const GSList *runs =
            pango_layout_get_line_readonly(borrow_layout(typesetter, text, -1), 0)->runs;
        const PangoGlyphItem *run = runs->data;
        if (!typesetter->font)
            g_set_object(&typesetter->font, run->item->analysis.font);
        if (!runs->next && run->glyphs->num_glyphs == 2 && typesetter->font &&
            run->item->analysis.font == typesetter->font)
            *letter = (Letter){.glyph = run->glyphs->glyphs[1].glyph,
                               .width = run->glyphs->glyphs[1].geometry.width};
    }
    letter->shaped = TRUE;
    return letter->glyph ? letter : NULL;
}

typedef struct {
    PangoGlyphInfo glyphs[MAX_LATIN_LINE + 1];
    int length, width; /* the width is in Pango units */
} Line;

static void add_letter(Line *line, const Letter *letter)
{
    line->glyphs[line->length++] =
        (PangoGlyphInfo){.glyph = letter->glyph, .geometry = {.width = letter->width}};
    line->width += letter->width;
}

/* FALSE if the text needs Pango. */
static gboolean set_latin(Typesetter *typesetter, Line *line, const char *text, double max_width)
{
    line->length = line->width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        const Letter *letter = find_letter(typesetter, g_utf8_get_char(text));
        if (!letter || line->length == MAX_LATIN_LINE)
            return FALSE;
        add_letter(line, letter);
    }
    if (PANGO_PIXELS_CEIL(line->width) <= max_width)
        return TRUE;
    const Letter *ellipsis = find_letter(typesetter, ELLIPSIS);
    if (!ellipsis)
        return FALSE;
    while (line->length > 0 && PANGO_PIXELS_CEIL(line->width + ellipsis->width) > max_width)
        line->width -= line->glyphs[--line->length].geometry.width;
    if (line->length > 0)
        add_letter(line, ellipsis);
    return TRUE;
}

int tl_text_width(const TlFont *font, const char *text)
{
    Typesetter *typesetter = get_typesetter(font);
    Line line;
    return set_latin(typesetter, &line, text, G_MAXINT)
               ? PANGO_PIXELS_CEIL(line.width)
               : layout_width(borrow_layout(typesetter, text, -1));
}

static int draw_shaped(cairo_t *cr, Typesetter *typesetter, const char *text, double max_width)
{
    PangoLayout *layout = borrow_layout(typesetter, text, -1);
    if (layout_width(layout) > max_width) {
        if (max_width < MIN_ELLIPSIZED_WIDTH)
            return 0;
        /* Few distinct widths, so that lines are found again while zooming. */
        layout = borrow_layout(typesetter, text, (int)max_width / 8 * 8);
    }
    pango_cairo_show_layout_line(cr, pango_layout_get_line_readonly(layout, 0));
    return layout_width(layout);
}

int tl_text_draw(cairo_t *cr, const TlFont *font, TlColor color, const char *text, double x,
                 double middle, double max_width)
{
    Typesetter *typesetter = get_typesetter(font);
    tl_set_color(cr, color, 1);
    cairo_move_to(cr, round(x), round(middle + font->pixels / 3.0));
    Line line;
    int width = 0;
    /* A PDF needs the text beside its glyphs, or it cannot be searched. */
    if (cairo_surface_get_type(cairo_get_target(cr)) == CAIRO_SURFACE_TYPE_PDF ||
        !set_latin(typesetter, &line, text, max_width)) {
        width = draw_shaped(cr, typesetter, text, max_width);
    } else if (line.length > 0) {
        pango_cairo_show_glyph_string(
            cr, typesetter->font,
            &(PangoGlyphString){.num_glyphs = line.length, .glyphs = line.glyphs});
        width = PANGO_PIXELS_CEIL(line.width);
    }
    cairo_new_path(cr);
    return width;
}
