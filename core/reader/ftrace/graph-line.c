#include "reader/ftrace/graph-line.h"

#include "base/limits.h"
#include "base/time.h"

#include <string.h>

#define DIGITS "0123456789"

/* The kernel pads "TASK-TID" to 14 bytes, and cuts the name to 7. */
enum { MAX_TASK_COLUMN = 32, INDENT = 2 };

static const char *skip_spaces(const char *at)
{
    return at + strspn(at, " ");
}

static gboolean take(const char **at, const char *word)
{
    if (!g_str_has_prefix(*at, word))
        return FALSE;
    *at += strlen(word);
    return TRUE;
}

/* A number of @unit with an optional fraction, as nanoseconds. */
static gboolean take_decimal(const char **at, gint64 unit, gint64 *ns)
{
    char *end;
    if (!g_ascii_isdigit(**at))
        return FALSE;
    guint64 whole = g_ascii_strtoull(*at, &end, 10);
    if (whole >= (guint64)(TL_MAX_TIME / 2 / unit))
        return FALSE;
    *ns = (gint64)whole * unit;
    if (*end == '.')
        for (end++; g_ascii_isdigit(*end); end++) {
            unit /= 10;
            *ns += (*end - '0') * unit;
        }
    *at = end;
    return TRUE;
}

/* The bar that ends a column, and the @padding spaces that are not yet indentation. */
static gboolean take_bar(const char **text, guint padding)
{
    const char *at = skip_spaces(*text);
    if (!take(&at, "|"))
        return FALSE;
    *text = at + MIN(strspn(at, " "), padding);
    return TRUE;
}

static void take_time(const char **text, TlFtraceLine *context)
{
    const char *at = skip_spaces(*text);
    gint64 time;
    if (take_decimal(&at, TL_SECOND, &time) && take_bar(&at, 2)) {
        context->time = time;
        *text = at;
    }
}

static void take_cpu(const char **text, TlFtraceLine *context)
{
    const char *at = skip_spaces(*text);
    gsize digits = strspn(at, DIGITS);
    if (digits > 0 && digits < 9 && g_str_has_prefix(at + digits, ") ")) {
        context->cpu = (gint32)g_ascii_strtoull(at, NULL, 10);
        *text = at + digits + strlen(") ");
    }
}

/* "NAME-TID" between spaces, from @begin to @end. */
static gboolean parse_task(const char *begin, const char *end, TlFtraceLine *context)
{
    begin = skip_spaces(begin);
    while (end > begin && end[-1] == ' ')
        end--;
    const char *digits = end;
    while (digits > begin && g_ascii_isdigit(digits[-1]))
        digits--;
    if (digits <= begin || digits == end || end - digits > 9 || digits[-1] != '-')
        return FALSE;
    context->task = begin;
    context->task_length = digits - 1 - begin;
    context->tid = (gint32)g_ascii_strtoull(digits, NULL, 10);
    return TRUE;
}

static void take_task(const char **text, TlFtraceLine *context)
{
    for (const char *bar = *text; (bar = strchr(bar, '|')) && bar < *text + MAX_TASK_COLUMN; bar++)
        if (parse_task(*text, bar, context)) {
            *text = bar;
            take_bar(text, 1);
            return;
        }
}

/* The column is blank on an entry. A sign before the number marks a slow call. */
static gboolean take_duration(const char **text, TlGraphLine *parsed)
{
    const char *at = *text + strspn(*text, " +!#*@$");
    gint64 ns = TL_UNKNOWN;
    if ((take_decimal(&at, TL_SECOND / 1000000, &ns) && !take(&at, " us")) || !take_bar(&at, 2))
        return FALSE;
    parsed->duration = ns;
    *text = at;
    return TRUE;
}

static TlGraphText text_until(const char *text, const char *ends)
{
    return (TlGraphText){.text = text, .length = (int)strcspn(text, ends)};
}

/* Kernels have printed "= 0" and "ret=0" in a comment, and trace-cmd prints "(ret=0)". */
static void find_result(const char *remark, TlGraphLine *parsed)
{
    const char *equals = strchr(remark, '=');
    if (equals)
        parsed->result = text_until(skip_spaces(equals + 1), " )");
}

static gboolean parse_exit(const char *at, TlGraphLine *parsed)
{
    parsed->kind = TL_GRAPH_EXIT;
    find_result(at, parsed);
    if (!take(&at, " /* "))
        return !*skip_spaces(at) || g_str_has_prefix(at, " (");
    parsed->name = text_until(at, " ");
    return strstr(at, " */") != NULL;
}

static gboolean parse_entry(const char *at, TlGraphLine *parsed)
{
    parsed->name = text_until(at, " (=");
    at += parsed->name.length;
    if (take(&at, " [")) /* a module */
        at += strcspn(at, "(");
    if (!parsed->name.length || !take(&at, "("))
        return FALSE;
    const char *leaf = strstr(at, ");"), *end = leaf ? leaf : strstr(at, ") {");
    if (!end)
        return FALSE;
    parsed->kind = leaf ? TL_GRAPH_LEAF : TL_GRAPH_ENTRY;
    parsed->arguments = (TlGraphText){.text = at, .length = (int)(end - at)};
    if (leaf)
        find_result(leaf, parsed);
    return TRUE;
}

static gboolean parse_call(const char *text, TlGraphLine *parsed)
{
    const char *at = skip_spaces(text);
    parsed->depth = (guint)(at - text) / INDENT;
    if (take(&at, "/* ")) {
        /* A comment of several lines ends on a later one. */
        gsize length = strlen(at) - (g_str_has_suffix(at, " */") ? strlen(" */") : 0);
        parsed->kind = TL_GRAPH_COMMENT;
        parsed->comment = (TlGraphText){.text = at, .length = (int)length};
        return TRUE;
    }
    return parsed->depth < TL_MAX_STACK_DEPTH &&
           (take(&at, "}") ? parse_exit(at, parsed) : parse_entry(at, parsed));
}

static gboolean is_decoration(const char *text)
{
    const char *at = skip_spaces(text);
    return take(&at, "==========>") || take(&at, "<==========") || take(&at, "----------") ||
           take(&at, "(Overruns: ");
}

static gboolean parse_switch(const char *at, TlGraphLine *parsed)
{
    const char *arrow = strstr(at, " => ");
    parsed->kind = TL_GRAPH_SWITCH;
    return parsed->context.cpu >= 0 && arrow && parse_task(at, arrow, &parsed->context) &&
           parse_task(arrow + strlen(" => "), arrow + strlen(arrow), &parsed->next);
}

gboolean tl_graph_parse_line(const char *line, TlGraphLine *parsed)
{
    *parsed =
        (TlGraphLine){.kind = TL_GRAPH_DECORATION,
                      .context = {.task = "", .time = TL_UNKNOWN, .tid = -1, .tgid = -1, .cpu = -1},
                      .duration = TL_UNKNOWN};
    const char *at = line;
    take_time(&at, &parsed->context);
    take_cpu(&at, &parsed->context);
    /* "#" begins a header, unless it marks a call of over a millisecond. */
    if (!take_duration(&at, parsed)) {
        if (*at == '#' && at == line)
            return FALSE;
        take_task(&at, &parsed->context);
        take_duration(&at, parsed);
    }
    return is_decoration(at) || parse_call(at, parsed) || parse_switch(at, parsed);
}

gboolean tl_graph_parse_event(const TlFtraceLine *event, TlGraphLine *parsed)
{
    const char *at = event->body;
    if (!take(&at, "funcgraph_entry:") && !take(&at, "funcgraph_exit:"))
        return FALSE;
    *parsed = (TlGraphLine){.context = *event, .duration = TL_UNKNOWN};
    return take_duration(&at, parsed) && parse_call(at, parsed);
}

gboolean tl_graph_is_telltale(const char *line)
{
    TlGraphLine parsed;
    return g_str_has_prefix(line, "# tracer: function_graph") ||
           (tl_graph_parse_line(line, &parsed) && parsed.kind <= TL_GRAPH_EXIT &&
            (parsed.duration != TL_UNKNOWN || parsed.context.cpu >= 0));
}

gboolean tl_graph_begins(const char *text)
{
    enum { FIRST_LINES = 32 };
    g_auto(GStrv) lines = g_strsplit(text, "\n", FIRST_LINES + 1);
    for (guint i = 0; i < FIRST_LINES && lines[i]; i++)
        if (tl_graph_is_telltale(lines[i]))
            return TRUE;
    return FALSE;
}
