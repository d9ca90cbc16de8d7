#include "reader/ftrace/line.h"

#include "base/limits.h"
#include "base/time.h"

#include <string.h>

enum { HARD_IRQ = 0x08, SOFT_IRQ = 0x10, MAX_NAME_BYTES = 15 };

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

/* From just after the CPU. */
static gboolean parse_right(const char *at, TlFtraceLine *parsed)
{
    parsed->flags = 0;
    if (!take_time(&at, parsed)) {
        at += strspn(at, " ");
        gsize length = strcspn(at, " ");
        if (length < 4 || length > 6)
            return FALSE;
        parsed->flags =
            (strchr("hHzZ", at[2]) ? HARD_IRQ : 0) | (strchr("sH", at[2]) ? SOFT_IRQ : 0);
        at += length;
        if (!take_time(&at, parsed))
            return FALSE;
    }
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
    enum { REACH = 512 };
    if (line[0] == '#')
        return FALSE;
    /* trace-cmd's -l has no brackets, and joins the flags to the CPU. */
    for (const char *mark = "[ "; *mark; mark++)
        for (const char *at = line; (at = strchr(at, *mark)) && at < line + REACH; at++)
            if (parse_from_cpu(line, at, parsed))
                return TRUE;
    return FALSE;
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
