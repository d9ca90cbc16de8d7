/* Splits a line of ftrace text into its columns. */
#pragma once

#include <glib.h>

/* Texts point into the line. */
typedef struct {
    const char *task, *body;
    gsize task_length;
    gint64 time;
    gint32 tid, tgid, cpu; /* @tgid is -1 if unknown */
    guint8 flags;          /* the interrupt bits of common_flags */
    gboolean counts_ticks; /* the clock has no unit */
} TlFtraceLine;

/* "TASK-TID (TGID) [CPU] FLAGS TIME: BODY", where TGID and FLAGS are optional. */
gboolean tl_ftrace_parse_line(const char *line, TlFtraceLine *parsed);
/* Whether any line in the @size bytes at @text is an event. */
gboolean tl_ftrace_has_event(const char *text, gsize size);
/* Whether the text begins with the kernel's header, perhaps after what atrace prints. */
gboolean tl_ftrace_has_header(const char *text);
/* Whether a line holds no event and belongs to none: a header, or a tool's own remark. */
gboolean tl_ftrace_is_commentary(const char *line);
/* Whether a line that is no event can be a further line of a mark. */
gboolean tl_ftrace_may_continue(const char *line);
/* The text after any space and atrace's own messages. */
const char *tl_ftrace_skip_atrace_words(const char *text);
/* A line that tells of dropped events. @count is TL_UNKNOWN if it gives none. */
gboolean tl_ftrace_parse_loss(const char *line, gint32 *cpu, gint64 *count);
/* The text after a byte order mark, which some editors add. */
const char *tl_ftrace_skip_mark(const char *text);
