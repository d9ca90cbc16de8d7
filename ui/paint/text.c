#include "paint/text.h"

#include <math.h>
#include <pango/pangocairo.h>

enum { FONT_PIXELS = 12, MAX_KEPT_LINES = 2048, MIN_ELLIPSIZED_WIDTH = 16 };

typedef struct {
    PangoContext *context;
    PangoAttrList *attributes;
    GHashTable *layouts; /* by text */
} Typesetter;

static void free_typesetter(gpointer data)
{
    Typesetter *typesetter = data;
    g_hash_table_unref(typesetter->layouts);
    pango_attr_list_unref(typesetter->attributes);
    g_object_unref(typesetter->context);
    g_free(typesetter);
}

static GPrivate typesetter_key = G_PRIVATE_INIT(free_typesetter);
static const char *font_family = "Cantarell,Sans";

void tl_text_set_family(const char *family)
{
    font_family = g_intern_string(family);
}

static Typesetter *get_typesetter(void)
{
    Typesetter *typesetter = g_private_get(&typesetter_key);
    if (typesetter)
        return typesetter;
    typesetter = g_new(Typesetter, 1);
    typesetter->context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    typesetter->layouts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    /* Digits of one width, so that the numbers in a column line up. */
    typesetter->attributes = pango_attr_list_new();
    pango_attr_list_insert(typesetter->attributes, pango_attr_font_features_new("tnum"));
    PangoFontDescription *font = pango_font_description_new();
    pango_font_description_set_family(font, font_family);
    pango_font_description_set_absolute_size(font, FONT_PIXELS * PANGO_SCALE);
    pango_context_set_font_description(typesetter->context, font);
    pango_font_description_free(font);

    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    pango_cairo_context_set_font_options(typesetter->context, options);
    cairo_font_options_destroy(options);
    g_private_set(&typesetter_key, typesetter);
    return typesetter;
}

/* A @max_width of -1 is no limit. */
static PangoLayout *borrow_layout(const char *text, int max_width)
{
    Typesetter *typesetter = get_typesetter();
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

int tl_text_width(const char *text)
{
    return layout_width(borrow_layout(text, -1));
}

int tl_text_draw(cairo_t *cr, TlColor color, const char *text, double x, double middle,
                 double max_width)
{
    PangoLayout *layout = borrow_layout(text, -1);
    if (layout_width(layout) > max_width) {
        if (max_width < MIN_ELLIPSIZED_WIDTH)
            return 0;
        /* Few distinct widths, so that lines are found again while zooming. */
        layout = borrow_layout(text, (int)max_width / 8 * 8);
    }
    tl_set_color(cr, color, 1);
    cairo_move_to(cr, round(x), round(middle + FONT_PIXELS / 3.0));
    pango_cairo_show_layout_line(cr, pango_layout_get_line_readonly(layout, 0));
    cairo_new_path(cr);
    return layout_width(layout);
}
