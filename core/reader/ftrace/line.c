#include "reader/ftrace/line.h"

#include "base/limits.h"
#include "base/time.h"

#include <string.h>

enum { HARD_IRQ = 0x08, SOFT_IRQ = 0x10, MAX_NAME_BYTES = 15 };
/* How far into a line its CPU may be. */
enum { REACH = 512 };

static gboolean take_number(const char **at, guint most_digits, gint64 *number)
{
    gsize digits = strspn(*at, "0123456789");
    if (digits == 0 || digits > most_digits)
        return FALSE;
    for (*number = 0; digits > 0; digits--)
        *number = *number * 10 + *(*at)++ - '0';
    return TRUE;
}

static gboolean take_time(const char **text, TlFtraceLine *parsed)
{
    const char *at = *text + strspn(*text, " ");
    gint64 whole, fraction = 0;
    if (!take_number(&at, 18, &whole))
        return FALSE;
    parsed->counts_ticks = *at != '.';
    if (*at == '.') {
        const char *first = ++at;
        if (whole >= TL_MAX_TIME / TL_SECOND || !take_number(&at, 9, &fraction))
            return FALSE;
        for (gssize digits = at - first; digits < 9; digits++)
            fraction *= 10;
        whole *= TL_SECOND;
    }
    if (*at != ':')
        return FALSE;
    parsed->time = whole + fraction;
    at += 1 + strspn(at + 1, " ");
    /* trace-cmd's --ts-diff adds "(+12)". */
    const char *close = g_str_has_prefix(at, "(+") ? at + 2 + strspn(at + 2, "0123456789") : "";
    *text = *close == ')' ? close + 1 + strspn(close + 1, " ") : at;
    return TRUE;
}

/* Kernels print 4 to 8 flags. PREEMPT_RT puts one before the interrupt's, whose letters no other
 * flag uses. "trace-cmd report -R" prints them as a number, "-0x9". */
static gboolean take_flags(const char **text, TlFtraceLine *parsed)
{
    const char *begin = *text + strspn(*text, " "), *end = begin;
    for (; *end && *end != ' '; end++) {
        if (end - begin == 8)
            return FALSE;
        if (*end == 'h' || *end == 'H' || *end == 'z' || *end == 'Z')
            parsed->flags |= HARD_IRQ;
        if (*end == 's' || *end == 'H')
            parsed->flags |= SOFT_IRQ;
    }
    if (g_str_has_prefix(begin, "-0x"))
        parsed->flags = g_ascii_strtoull(begin + 1, NULL, 16) & (HARD_IRQ | SOFT_IRQ);
    *text = end;
    return end - begin >= 4;
}

/* From just after the CPU. */
static gboolean parse_right(const char *at, TlFtraceLine *parsed)
{
    parsed->flags = 0;
    if (!take_time(&at, parsed) && !(take_flags(&at, parsed) && take_time(&at, parsed)))
        return FALSE;
    parsed->body = at;
    return TRUE;
}

static const char *back_over(const char *line, const char *at, const char *characters)
{
    while (at > line && strchr(characters, at[-1]))
        at--;
    return at;
}

/* Backwards from the CPU, since a task's name may hold anything. */
static gboolean parse_left(const char *line, const char *bracket, TlFtraceLine *parsed)
{
    const char *at = back_over(line, bracket, " ");
    gint64 tid, tgid = -1;
    if (at > line && at[-1] == ')') {
        const char *inside = back_over(line, at - 1, "0123456789- ");
        if (inside == line || inside[-1] != '(')
            return FALSE;
        at = back_over(line, inside - 1, " ");
        inside += strspn(inside, " ");
        take_number(&inside, 9, &tgid);
    }
    const char *digits = back_over(line, at, "0123456789"), *dash = digits - 1;
    if (digits == line || *dash != '-' || !take_number(&digits, 9, &tid))
        return FALSE;
    /* What is further left is padding, or the name of trace-cmd's instance. */
    parsed->task = dash - MIN(dash - line, MAX_NAME_BYTES);
    parsed->task += strspn(parsed->task, " ");
    parsed->task_length = dash - parsed->task;
    parsed->tid = (gint32)tid;
    parsed->tgid = (gint32)tgid;
    return TRUE;
}

static gboolean parse_from_cpu(const char *line, const char *cpu, TlFtraceLine *parsed)
{
    gboolean bracketed = *cpu == '[';
    const char *at = cpu + 1;
    gint64 number;
    if (!take_number(&at, 9, &number) || (bracketed ? *at++ != ']' : !*at || strchr(" :", *at)))
        return FALSE;
    parsed->cpu = (gint32)number;
    return parse_right(at, parsed) && parse_left(line, cpu, parsed);
}

gboolean tl_ftrace_parse_line(const char *line, TlFtraceLine *parsed)
{
    if (line[0] == '#')
        return FALSE;
    /* trace-cmd's -l has no brackets, and joins the flags to the CPU. */
    for (const char *mark = "[ "; *mark; mark++)
        for (const char *at = line; (at = strchr(at, *mark)) && at < line + REACH; at++)
            if (parse_from_cpu(line, at, parsed))
                return TRUE;
    return FALSE;
}

gboolean tl_ftrace_has_event(const char *text, gsize size)
{
    for (gsize at = 0, length; at < size; at += length + 1) {
        char line[REACH];
        TlFtraceLine parsed;
        for (length = 0; at + length < size && text[at + length] && text[at + length] != '\n';)
            length++;
        gsize kept = MIN(length, sizeof line - 1);
        memcpy(line, text + at, kept);
        line[kept] = '\0';
        if (tl_ftrace_parse_line(line, &parsed))
            return TRUE;
    }
    return FALSE;
}

/* atrace prints "capturing trace... done" and "TRACE:", in an order that depends on buffering. */
const char *tl_ftrace_skip_atrace_words(const char *text)
{
    static const char *const words[] = {"capturing trace...", "done", "TRACE:"};
    for (const char *before = NULL; text != before;) {
        before = text;
        text += strspn(text, " \t\r\n");
        for (guint i = 0; i < G_N_ELEMENTS(words); i++)
            text += g_str_has_prefix(text, words[i]) ? strlen(words[i]) : 0;
    }
    return text;
}

gboolean tl_ftrace_has_header(const char *text)
{
    return g_str_has_prefix(tl_ftrace_skip_atrace_words(text), "# tracer: ");
}

gboolean tl_ftrace_is_commentary(const char *line)
{
    gint32 cpu;
    gint64 count;
    line = tl_ftrace_skip_atrace_words(line);
    /* The latencies are the summary of trace-cmd's -w. */
    return !*line || *line == '#' || g_str_has_prefix(line, "cpus=") ||
           g_str_has_prefix(line, "version =") ||
           (g_str_has_prefix(line, "CPU ") && g_str_has_suffix(line, " is empty")) ||
           g_pattern_match_simple("* ?atency: * usecs*", line) ||
           g_str_equal(line, "RT task timings:") || tl_ftrace_parse_loss(line, &cpu, &count);
}

/* A line that is no event but has a time stamp is what is left of one. */
static gboolean has_time(const char *line)
{
    for (const char *dot = line; (dot = strchr(dot, '.')); dot++) {
        gsize digits = strspn(dot + 1, "0123456789");
        if ((digits == 6 || digits == 9) && dot[1 + digits] == ':')
            return TRUE;
    }
    return FALSE;
}

gboolean tl_ftrace_may_continue(const char *line)
{
    /* The kernel and Chrome write no other comments after an event. */
    if (*line == '#')
        return !g_str_has_prefix(line, "# tracer: ") && !g_str_has_prefix(line, "##### CPU ") &&
               !g_str_has_prefix(line, "# clock_offset=");
    return !tl_ftrace_is_commentary(line) && !has_time(line);
}

/* The kernel's "CPU:3 [LOST 12 EVENTS]", and trace-cmd's "CPU:3 [12 EVENTS DROPPED]". */
gboolean tl_ftrace_parse_loss(const char *line, gint32 *cpu, gint64 *count)
{
    const char *at = strstr(line, "CPU:");
    gint64 number;
    if (!at || !strstr(at, "EVENTS"))
        return FALSE;
    at += strlen("CPU:");
    if (!take_number(&at, 9, &number))
        return FALSE;
    *cpu = (gint32)number;
    at += strcspn(at, "0123456789");
    if (!take_number(&at, 15, count))
        *count = TL_UNKNOWN;
    return TRUE;
}

const char *tl_ftrace_skip_mark(const char *text)
{
    return g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text;
}
