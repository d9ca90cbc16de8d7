#include "reader/ftrace/text.h"

#include "base/error.h"
#include "base/text.h"
#include "reader/dialect.h"
#include "reader/ftrace/classes.h"
#include "reader/ftrace/embedded.h"
#include "reader/ftrace/line.h"
#include "reader/ftrace/stack.h"
#include "reader/ftrace/survey.h"
#include "reader/vocabulary.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <stdlib.h>

/* More than the kernel lets a mark or a stack trace be. */
enum { MAX_TAIL_BYTES = 256 << 10 };
/* Damage in further places is summed up at the end. */
enum { MAX_DAMAGED_PLACES = 100 };

/* A run of lines that could not be read. */
typedef struct {
    guint64 count, first;
    const char *cause; /* of the first; an untranslated format whose %s is the line */
} Unread;

typedef struct {
    TlSource source;
    TlCatalog *catalog;
    const char *shown;
    TlLines lines;
    TlGraph *graph; /* reads @lines, if they are function_graph text */
    TlTextSurvey survey;
    TlBodyParser *parser;
    TlTextClasses *classes;
    GHashTable *names; /* by thread */
    gint64 last_time;
    int lane;            /* of the last event, or -1 */
    GHashTable *lanes;   /* that had events */
    GString *embedded;   /* what @lines reads, if that is in memory */
    gboolean is_wrapped; /* the text came out of another file */
    GString *addition;   /* to the last event, from the line in hand */
    TlTextTail tail;     /* of the last event, which is still the last of the batch */
    guint blank_lines;   /* since the tail last grew */
    gboolean holds_line; /* the line in hand is left for the next batch */
    Unread damaged;      /* since the last notice of damage */
    guint damaged_places;
} Text;

static void free_text(TlSource *source)
{
    Text *text = (Text *)source;
    fclose(text->lines.file);
    if (text->embedded)
        g_string_free(text->embedded, TRUE);
    g_string_free(text->addition, TRUE);
    g_hash_table_unref(text->lanes);
    g_clear_pointer(&text->graph, tl_graph_free);
    free(text->lines.line);
    g_array_unref(text->survey.notices);
    tl_body_parser_free(text->parser);
    g_clear_pointer(&text->classes, tl_text_classes_free);
    g_hash_table_unref(text->names);
    g_free(text);
}

static void add_notice(const Text *text, TlBatch *batch, TlNoticeKind kind)
{
    TlNotice notice = {.end = text->last_time, .channel = text->source.channel, .kind = kind};
    tl_batch_add_notice(batch, text->last_time, text->lane, notice);
}

static void remember_name(Text *text, const TlFtraceLine *line)
{
    gpointer thread = GINT_TO_POINTER(line->tid);
    /* The second is that of Perfetto's converter. */
    gboolean is_placeholder =
        g_str_has_prefix(line->task, "<...>") || g_str_has_prefix(line->task, "<unknown>");
    if (line->tid >= 0 && !g_hash_table_contains(text->names, thread) && !text->lines.zeroed &&
        !is_placeholder)
        g_hash_table_insert(text->names, thread, g_strndup(line->task, line->task_length));
}

static void note_damage(Text *text, const char *cause)
{
    text->tail = TL_TAIL_NONE;
    if (text->damaged.count++ == 0)
        text->damaged = (Unread){.count = 1, .first = text->lines.number, .cause = cause};
}

static const char *describe_damage(const Text *text)
{
    const Unread *lines = &text->damaged;
    g_autofree char *place = g_strdup_printf(
        text->is_wrapped ? _("line %" PRIu64 " of its ftrace text") : _("line %" PRIu64),
        lines->first);
    g_autofree char *fault = g_strdup_printf(_(lines->cause), place);
    /* Translators: a file, and a clause such as "line 7 is cut short". */
    return tl_intern_printf(lines->count > 1 ? _("%s: %s; skipped it and others like it.")
                                             : _("%s: %s; skipped it."),
                            text->shown, fault);
}

/* The lines that were lost before @until may have been of any CPU. */
static void report_damage(Text *text, TlBatch *batch, gint64 until)
{
    TlNotice notice = {.end = until,
                       .count = (gint64)text->damaged.count,
                       .message = describe_damage(text),
                       .channel = text->source.channel,
                       .kind = TL_NOTICE_DAMAGE};
    tl_batch_add_notice(batch, text->last_time, text->lane, notice);
    /* A loss with a count of 0 makes states unknown without a finding of its own. */
    notice = (TlNotice){.end = until, .channel = notice.channel, .kind = TL_NOTICE_LOST_EVENTS};
    GHashTableIter lanes;
    g_hash_table_iter_init(&lanes, text->lanes);
    for (gpointer lane; g_hash_table_iter_next(&lanes, &lane, NULL);)
        tl_batch_add_notice(batch, text->last_time, GPOINTER_TO_UINT(lane), notice);
    text->damaged.count = 0;
    text->damaged_places++;
}

/* A 32-bit kernel prints the result -2 as 0xfffffffe. */
static void widen_error(TlTextEvent *event)
{
    enum { MAX_ERRNO = 4095 };
    TlTextField *result = &event->fields[event->n_fields - 1];
    if (result->number > G_MAXUINT32 - MAX_ERRNO && result->number <= G_MAXUINT32)
        result->number = tl_sign_extend(result->number, 32);
}

/* Adds a line to the last event's last field, if it belongs there. */
static gboolean extend_tail(Text *text, TlBatch *batch, const char *line)
{
    TlEvent *event = &batch->events[batch->n_events - 1];
    GString *addition = g_string_truncate(text->addition, 0);
    if (event->size + strlen(line) + text->blank_lines > MAX_TAIL_BYTES)
        return FALSE;
    if (text->tail == TL_TAIL_FRAMES) {
        if (!tl_stack_append_frame(addition, line))
            return FALSE;
        if (addition->len && event->size > TL_TEXT_CONTEXT_BYTES + 1)
            g_string_prepend(addition, " <- ");
    } else if (!*line) {
        text->blank_lines++;
    } else if (!tl_ftrace_may_continue(line)) {
        return FALSE;
    } else {
        for (guint i = 0; i <= text->blank_lines; i++)
            g_string_append_c(addition, '\n');
        g_string_append(addition, line);
        text->blank_lines = 0;
    }
    batch->n_bytes--; /* the field's NUL */
    tl_batch_put_text(batch, addition->str, addition->len);
    event->size += addition->len;
    return TRUE;
}

static gboolean add_event(Text *text, TlBatch *batch, const TlFtraceLine *line, TlTextEvent *event,
                          GError **error)
{
    gboolean first = text->lane < 0;
    if (text->damaged.count && !first && text->damaged_places < MAX_DAMAGED_PLACES)
        report_damage(text, batch, line->time);
    const TlClass *class = tl_text_classes_find(text->classes, line->body, event, error);
    if (!class ||
        (text->lane = tl_channel_lane(text->catalog, text->source.channel, line->cpu, error)) < 0)
        return FALSE;
    text->last_time = line->time;
    g_hash_table_add(text->lanes, GINT_TO_POINTER(text->lane));
    if (first)
        add_notice(text, batch, TL_NOTICE_BEGIN);
    if (first && text->damaged.count)
        report_damage(text, batch, line->time - 1);
    if (class->role == TL_ROLE_SYSCALL_EXIT && event->n_fields && !text->survey.has_wide_calls)
        widen_error(event);
    tl_notices_add_due(text->survey.notices, batch, line->time);
    remember_name(text, line);
    guint32 offset = batch->n_bytes;
    tl_batch_put_integer(batch, line->tid, 4);
    tl_batch_put_integer(batch, line->tgid, 4);
    tl_batch_put_integer(batch, line->flags, 4);
    for (const TlTextField *field = event->fields; field < event->fields + event->n_fields; field++)
        if (field->text)
            tl_batch_put_text(batch, field->text, field->text_length);
        else
            tl_batch_put_integer(batch, field->number, 8);
    tl_batch_add(batch, line->time, class->id, text->lane, offset);
    text->tail = event->tail;
    text->blank_lines = 0;
    /* trace-cmd may print the first frame on the event's own line. */
    const char *frame = event->tail == TL_TAIL_FRAMES ? strstr(line->body, "=>") : NULL;
    if (frame)
        extend_tail(text, batch, frame);
    return TRUE;
}

static gboolean read_event(Text *text, TlBatch *batch, const TlFtraceLine *line, GError **error)
{
    TlTextEvent event;
    tl_body_parse(text->parser, line->body, &event);
    /* A last line with no end is whole only if it looks like the earlier ones. */
    if (text->lines.unfinished &&
        (event.malformed || tl_text_classes_differ(text->classes, &event))) {
        note_damage(text, N_("%s is cut short"));
        return TRUE;
    }
    return add_event(text, batch, line, &event, error);
}

static void read_other_line(Text *text, TlBatch *batch)
{
    const char *line = text->lines.line;
    if (text->tail && !text->lines.unfinished && extend_tail(text, batch, line))
        return;
    text->tail = TL_TAIL_NONE;
    if (text->lines.unfinished)
        note_damage(text, N_("%s is cut short"));
    else if (text->lane >= 0 && !tl_ftrace_is_commentary(line))
        note_damage(text, N_("%s is no ftrace event"));
}

static gboolean finish(Text *text, TlBatch *batch, GError **error)
{
    text->source.ended = TRUE;
    if (ferror(text->lines.file))
        return tl_fail_errno(error, TL_ERROR_INPUT, text->shown);
    int hint = tl_sideband_class(text->catalog, TL_ROLE_NAME_HINT, error);
    if (hint < 0 || text->lane < 0)
        return hint >= 0;
    tl_notices_add_due(text->survey.notices, batch, TL_MAX_TIME);
    GHashTableIter names;
    g_hash_table_iter_init(&names, text->names);
    for (gpointer tid, name; g_hash_table_iter_next(&names, &tid, &name);)
        tl_batch_add_sideband(batch, text->last_time, hint, text->lane,
                              &(TlSideband){.tid = GPOINTER_TO_INT(tid),
                                            .name = {.data = name, .size = (guint32)strlen(name)}});
    if (text->damaged.count)
        report_damage(text, batch, text->last_time);
    add_notice(text, batch, TL_NOTICE_END);
    return TRUE;
}

static gboolean fill(TlSource *source, TlBatch *batch, gsize budget, GError **error)
{
    Text *text = (Text *)source;
    guint64 stop = source->bytes_done + budget;
    /* A batch does not end between an event and the lines that continue it. */
    while (source->bytes_done < stop || text->tail) {
        if (!text->holds_line &&
            !(text->graph ? tl_graph_next(text->graph) : tl_lines_next(&text->lines)))
            return finish(text, batch, error);
        gboolean is_event = text->lines.is_event;
        text->holds_line = is_event && source->bytes_done >= stop;
        if (text->holds_line) {
            text->tail = TL_TAIL_NONE;
            return TRUE;
        }
        source->bytes_done = text->lines.bytes;
        if (text->lines.zeroed)
            note_damage(text, N_("%s has zero bytes in place of events"));
        if (is_event && !read_event(text, batch, &text->lines.event, error))
            return FALSE;
        if (!is_event && !text->lines.zeroed)
            read_other_line(text, batch);
    }
    return TRUE;
}

static void describe(TlInput *input, const TlFound *file, Text *text)
{
    const TlTextSurvey *survey = &text->survey;
    const char *machine = input->options->architecture ? NULL : survey->machine;
    TlDialect dialect = survey->dialect;
    if (dialect.preempted != tl_dialect_of_kernel(NULL).preempted)
        tl_findings_add(input->findings, TL_FINDING_FORMAT,
                        _("%s: the raw states of threads are inferred to be those of a kernel "
                          "before Linux 4.14."),
                        file->shown);
    if (survey->leading_lines)
        tl_findings_add(input->findings, TL_FINDING_SKIPPED,
                        _("%s: skipped the lines before the first event that are no ftrace text "
                          "(%" PRIu64 ")."),
                        file->shown, survey->leading_lines);
    if (survey->long_lines)
        tl_findings_add(input->findings, TL_FINDING_SKIPPED,
                        _("%s: skipped all but the first 4 MiB of longer lines (%" PRIu64 ")."),
                        file->shown, survey->long_lines);
    if (survey->has_numbered_calls)
        dialect.architecture = tl_choose_architecture(input, file, machine);
    text->classes = tl_text_classes_new(input->catalog, dialect);
    if (machine)
        tl_findings_add(
            input->findings, TL_FINDING_FORMAT,
            _("%s: the architecture, %s, is inferred from the numbers of the calls that "
              "fork, exec and exit. Correct it with --arch."),
            file->shown, machine);
    if (text->graph)
        tl_graph_add_findings(text->graph, input->findings, file->shown);
    if (survey->counts_ticks)
        tl_findings_add(input->findings, TL_FINDING_CLOCK,
                        _("%s: the clock counts ticks, which are shown as nanoseconds."),
                        file->shown);
    if (text->lines.unfinished)
        tl_findings_add(input->findings, TL_FINDING_FORMAT,
                        _("%s: the last line has no end, so it may be cut short."), file->shown);
}

static gboolean rewind_text(Text *text, GError **error)
{
    return (text->graph ? tl_graph_rewind(text->graph) : tl_lines_rewind(&text->lines)) ||
           tl_fail_errno(error, TL_ERROR_INPUT, text->shown);
}

static gboolean survey_text(TlInput *input, Text *text, GError **error)
{
    g_clear_pointer(&text->survey.notices, g_array_unref);
    text->survey = (TlTextSurvey){.notices = TL_ARRAY_NEW(TlDueNotice)};
    if (tl_survey_text(input, text->source.channel, &text->lines, text->graph, &text->survey,
                       error))
        return TRUE;
    g_prefix_error(error, "%s: ", text->shown);
    return FALSE;
}

/* Takes @stream. */
static Text *add_source(TlInput *input, const TlFound *file, guint recording, FILE *stream)
{
    guint channel = tl_add_whole_channel(input, recording, "ftrace");
    Text *text = g_new(Text, 1);
    *text = (Text){.source = {.fill = fill, .free = free_text, .channel = channel},
                   .catalog = input->catalog,
                   .shown = tl_intern(file->shown, -1),
                   .lines = {.file = stream},
                   .parser = tl_body_parser_new(),
                   .names = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                   .lanes = g_hash_table_new(NULL, NULL),
                   .addition = g_string_new(NULL),
                   .lane = -1};
    g_ptr_array_add(input->sources, text);
    return text;
}

static gboolean prepare(TlInput *input, const TlFound *file, Text *text, GError **error)
{
    if (!survey_text(input, text, error))
        return FALSE;
    if (text->survey.graph_form) {
        text->graph = tl_graph_new(&text->lines, text->survey.graph_form, input->cancellable);
        if (!rewind_text(text, error) || !survey_text(input, text, error))
            return FALSE;
    }
    if (!text->survey.n_events)
        return tl_fail(error, TL_ERROR_INPUT, _("%s: no line is an ftrace event"), file->shown);
    describe(input, file, text);
    text->source.bytes_total = text->lines.bytes;
    return rewind_text(text, error);
}

gboolean tl_ftrace_text_open(TlInput *input, const TlFound *file, GError **error)
{
    g_autoptr(GString) embedded = NULL;
    if (!tl_ftrace_extract(input, file, &embedded, error))
        return FALSE;
    FILE *stream = embedded ? fmemopen(embedded->str, embedded->len, "r") : fopen(file->path, "re");
    if (!stream)
        return tl_fail_errno(error, TL_ERROR_INPUT, file->shown);
    guint recording = tl_add_recording(input, file, "ftrace text", "direct", "");
    Text *text = add_source(input, file, recording, stream);
    text->is_wrapped = embedded != NULL;
    text->embedded = g_steal_pointer(&embedded);
    return prepare(input, file, text, error);
}

gboolean tl_ftrace_text_add(TlInput *input, const TlFound *file, guint recording, FILE *stream,
                            GError **error)
{
    Text *text = add_source(input, file, recording, stream);
    text->is_wrapped = TRUE;
    return prepare(input, file, text, error);
}
