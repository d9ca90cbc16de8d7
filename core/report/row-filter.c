#include "report/row-filter.h"

#include "base/text.h"

#include <math.h>

/* The orders of a cell and a value that a word accepts. */
enum { LESS = 1, EQUAL = 2, GREATER = 4 };

typedef struct {
    int column; /* -1 for text to find anywhere */
    guint accepts;
    const char *text;
    TlCell value; /* unknown if @text is empty */
} Word;

static gboolean parse_value(const TlColumn *column, const char *text, TlCell *value)
{
    char *end = NULL;
    if (column->type == TL_COLUMN_TEXT) {
        value->text = *text ? text : NULL;
        return TRUE;
    }
    value->number = TL_UNKNOWN;
    if (!*text)
        return TRUE;
    if (column->type == TL_COLUMN_DURATION || column->type == TL_COLUMN_INSTANT)
        return tl_duration_parse(text, 1, &value->number);
    if (column->type == TL_COLUMN_REAL)
        value->real = g_ascii_strtod(text, &end) + 0.0;
    else if (column->type == TL_COLUMN_PERCENT)
        value->number = llround(g_ascii_strtod(text, &end) * 1e4);
    else
        value->number =
            (gint64)g_ascii_strtoull(text, &end, g_str_has_prefix(text, "0x") ? 16 : 10);
    return !*end;
}

/* By its name in exports, or its title. */
static int find_column(const TlTable *table, const char *name)
{
    for (guint i = 0; i < table->n_columns; i++)
        if (g_ascii_strcasecmp(table->columns[i].name, name) == 0 ||
            g_ascii_strcasecmp(g_dgettext(NULL, table->columns[i].title), name) == 0)
            return (int)i;
    return -1;
}

static Word parse_word(const TlTable *table, const char *text)
{
    gsize length = strcspn(text, "=!<>");
    g_autofree char *name = g_strndup(text, length);
    const char *sign = text + length;
    Word word = {.column = *sign ? find_column(table, name) : -1,
                 .accepts = *sign == '='   ? EQUAL
                            : *sign == '<' ? LESS
                            : *sign == '>' ? GREATER
                                           : LESS | GREATER,
                 .text = text};
    if (word.column < 0)
        return word;
    gboolean has_equals = sign[1] == '=';
    word.accepts |= has_equals && *sign != '!' ? EQUAL : 0;
    if (!parse_value(&table->columns[word.column], sign + 1 + has_equals, &word.value))
        word.column = -1;
    return word;
}

static gboolean has_text(const TlTable *table, guint row, const char *text, GString *scratch)
{
    for (guint i = 0; i < table->n_columns; i++) {
        TlColumnType type = table->columns[i].type;
        if (tl_table_column_is_minor(table, i) ||
            (type != TL_COLUMN_TEXT && type != TL_COLUMN_ID && type != TL_COLUMN_ADDRESS))
            continue;
        tl_append_cell(g_string_truncate(scratch, 0), type, tl_table_cells(table, row)[i]);
        if (tl_contains_folded(scratch->str, scratch->len, text))
            return TRUE;
    }
    return FALSE;
}

static gboolean matches(const TlTable *table, guint row, const Word *word, GString *scratch)
{
    if (word->column < 0)
        return has_text(table, row, word->text, scratch);
    TlColumnType type = table->columns[word->column].type;
    TlCell cell = tl_table_cells(table, row)[word->column];
    if (tl_cell_is_known(type, cell) != tl_cell_is_known(type, word->value))
        return word->accepts == (LESS | GREATER);
    int order = tl_cells_compare(type, cell, word->value, FALSE);
    return (word->accepts & (order < 0 ? LESS : order ? GREATER : EQUAL)) != 0;
}

/* A row's descendants follow it. */
static void spread_through_tree(const TlTable *table, guint8 *verdicts)
{
    guint32 shallowest_below = 0; /* of the later rows that match or lead to a match */
    for (guint row = table->rows->len; row-- > 0;) {
        guint32 depth = tl_table_row(table, row)->depth;
        gboolean leads_to_match = depth < shallowest_below;
        if (leads_to_match && !verdicts[row])
            verdicts[row] = TL_ROW_ON_WAY;
        if (verdicts[row])
            shallowest_below = depth;
    }
    guint32 matched_depth = G_MAXUINT32;
    for (guint row = 0; row < table->rows->len; row++) {
        guint32 depth = tl_table_row(table, row)->depth;
        if (depth > matched_depth)
            verdicts[row] = TL_ROW_KEPT;
        else
            matched_depth = verdicts[row] == TL_ROW_KEPT ? depth : G_MAXUINT32;
    }
}

guint8 *tl_table_filter(const TlTable *table, const char *text)
{
    g_auto(GStrv) texts = NULL;
    /* While a quote is still open, the text is taken as it stands. */
    if (text && !g_shell_parse_argv(text, NULL, &texts, NULL))
        texts = g_strsplit(text, " ", 0);
    g_autoptr(GArray) words = TL_ARRAY_NEW(Word);
    for (char **each = texts; each && *each; each++) {
        Word word = parse_word(table, *each);
        if (**each)
            g_array_append_val(words, word);
    }
    if (!words->len)
        return NULL;
    guint8 *verdicts = g_new(guint8, table->rows->len + 1);
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (guint row = 0; row < table->rows->len; row++) {
        verdicts[row] = TL_ROW_KEPT;
        TL_FOREACH (Word, word, words)
            if (verdicts[row] && !matches(table, row, word, scratch))
                verdicts[row] = TL_ROW_LEFT_OUT;
    }
    if (table->is_tree)
        spread_through_tree(table, verdicts);
    return verdicts;
}

char *tl_table_filter_for_cell(const TlTable *table, guint row, guint column)
{
    TlColumnType type = table->columns[column].type;
    TlCell cell = tl_table_cells(table, row)[column];
    g_autoptr(GString) value = g_string_new(NULL);
    if (!tl_cell_is_known(type, cell))
        return g_strconcat(table->columns[column].name, "=", NULL);
    if (type == TL_COLUMN_TEXT)
        g_string_append(value, cell.text);
    else if (type == TL_COLUMN_REAL || type == TL_COLUMN_PERCENT)
        tl_append_real(value, type == TL_COLUMN_REAL ? cell.real : (double)cell.number / 1e4);
    else
        tl_append_integer(value, cell.number, type != TL_COLUMN_ADDRESS, type == TL_COLUMN_ADDRESS);
    g_autoptr(GString) words = g_string_new(NULL);
    tl_append_shell_word(words, table->columns[column].name);
    gsize sign = words->len;
    tl_append_shell_word(words, value->str);
    words->str[sign] = '=';
    /* Or the value's own would be read as part of "==". */
    if (*value->str == '=')
        g_string_insert_c(words, (gssize)sign, '=');
    return g_strdup(words->str + 1);
}
