#include "reader/ftrace/text.h"

#include "base/error.h"
#include "base/text.h"
#include "reader/dialect.h"
#include "reader/ftrace/body.h"
#include "reader/ftrace/line.h"
#include "reader/ftrace/survey.h"
#include "reader/vocabulary.h"

#include <stdlib.h>

/* Free text can look like any number of sets of fields. */
enum { MAX_SHAPES_PER_EVENT = 16 };

typedef struct {
    TlSource source;
    TlCatalog *catalog;
    const char *shown;
    TlLines lines;
    TlTextSurvey survey;
    TlDialect dialect;
    TlBodyParser *parser;
    GHashTable *classes;  /* by shape */
    GHashTable *n_shapes; /* by interned event name */
    GHashTable *names;    /* by thread */
    GString *shape;
    gint64 last_time;
    int lane; /* of the last event, or -1 */
    guint64 line_number, unreadable, first_unreadable;
} Text;

static void free_text(TlSource *source)
{
    Text *text = (Text *)source;
    fclose(text->lines.file);
    free(text->lines.line);
    g_array_unref(text->survey.notices);
    tl_body_parser_free(text->parser);
    g_hash_table_unref(text->classes);
    g_hash_table_unref(text->n_shapes);
    g_hash_table_unref(text->names);
    g_string_free(text->shape, TRUE);
    g_free(text);
}

static const TlClass *known_class(Text *text, const TlTextEvent *event)
{
    GString *shape = g_string_assign(text->shape, event->name);
    for (const TlTextField *field = event->fields; field < event->fields + event->n_fields;
         field++) {
        g_string_append_c(shape, field->text ? '"' : field->hex ? '#' : ' ');
        g_string_append_len(shape, field->name, field->name_length);
    }
    return g_hash_table_lookup(text->classes, shape->str);
}

static const TlClass *add_class(Text *text, const TlTextEvent *event, GError **error)
{
    static const char *const contexts[] = {"common_pid", "common_tgid", "common_flags"};
    GArray *fields = tl_fields_new();
    for (guint i = 0; i < G_N_ELEMENTS(contexts); i++)
        TL_APPEND(fields, TlField, tl_intern_string(contexts[i]), .width = 4, .is_signed = TRUE,
                  .bulky = TRUE);
    guint n_plain = event->n_fields - (event->has_arguments ? TL_CALL_ARGUMENTS : 0);
    for (const TlTextField *from = event->fields; from < event->fields + n_plain; from++) {
        const char *name = tl_intern(from->name, from->name_length);
        TL_APPEND(fields, TlField, name, .kind = from->text ? TL_FIELD_TEXT : TL_FIELD_INTEGER,
                  .width = 8, .is_signed = !from->hex || g_str_equal(name, "ret"),
                  .hex = from->hex && !g_str_equal(name, "ret"));
    }
    if (event->has_arguments)
        TL_APPEND(fields, TlField, tl_intern_string("args"), .count = TL_CALL_ARGUMENTS,
                  .kind = TL_FIELD_INTEGERS, .width = 8, .hex = TRUE);
    const TlClass *class = tl_vocabulary_add(
        text->catalog, tl_class_new(event->name, "ftrace", fields), text->dialect, error);
    if (class)
        g_hash_table_insert(text->classes, g_strdup(text->shape->str), (gpointer) class);
    return class;
}

static guint count_shapes(const Text *text, const TlTextEvent *event)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(text->n_shapes, tl_intern(event->name, -1)));
}

static const TlClass *class_of(Text *text, const char *body, TlTextEvent *event, GError **error)
{
    const TlClass *class = known_class(text, event);
    if (class)
        return class;
    guint shapes = count_shapes(text, event);
    g_hash_table_insert(text->n_shapes, (gpointer)tl_intern(event->name, -1),
                        GUINT_TO_POINTER(shapes + 1));
    if (shapes >= MAX_SHAPES_PER_EVENT) {
        tl_body_keep_whole(body, event);
        class = known_class(text, event);
    }
    return class ? class : add_class(text, event, error);
}

static void add_notice(const Text *text, TlBatch *batch, TlNoticeKind kind, gint64 count,
                       const char *message)
{
    tl_batch_add_notice(batch, text->last_time, text->lane,
                        (TlNotice){text->last_time, count, message, text->source.channel, kind});
}

static void remember_name(Text *text, const TlFtraceLine *line)
{
    gpointer thread = GINT_TO_POINTER(line->tid);
    if (!g_hash_table_contains(text->names, thread) && !g_str_has_prefix(line->task, "<...>"))
        g_hash_table_insert(text->names, thread, g_strndup(line->task, line->task_length));
}

static gboolean add_event(Text *text, TlBatch *batch, const TlFtraceLine *line, TlTextEvent *event,
                          GError **error)
{
    gboolean first = text->lane < 0;
    const TlClass *class = class_of(text, line->body, event, error);
    if (!class ||
        (text->lane = tl_channel_lane(text->catalog, text->source.channel, line->cpu, error)) < 0)
        return FALSE;
    text->last_time = line->time;
    if (first)
        add_notice(text, batch, TL_NOTICE_BEGIN, 0, NULL);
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
    return TRUE;
}

/* Headers, notes on loss, the frames of a stack trace, and the summary of trace-cmd's -w. */
static gboolean is_commentary(const char *line)
{
    gint32 cpu;
    gint64 count;
    line += strspn(line, " \t");
    return !*line || *line == '#' || g_str_has_prefix(line, "=>") ||
           g_str_has_prefix(line, "cpus=") || g_str_has_prefix(line, "version =") ||
           (g_str_has_prefix(line, "CPU ") && g_str_has_suffix(line, " is empty")) ||
           g_pattern_match_simple("* ?atency: * usecs*", line) ||
           g_str_equal(line, "RT task timings:") || tl_ftrace_parse_loss(line, &cpu, &count);
}

static gboolean read_line(Text *text, TlBatch *batch, GError **error)
{
    TlFtraceLine line;
    TlTextEvent event;
    text->line_number++;
    if (tl_ftrace_parse_line(text->lines.line, &line)) {
        tl_body_parse(text->parser, line.body, &event);
        /* A last line with no end is whole only if it looks like the earlier ones. */
        gboolean cut =
            text->lines.unfinished &&
            (event.malformed || (count_shapes(text, &event) && !known_class(text, &event)));
        if (!cut)
            return add_event(text, batch, &line, &event, error);
    } else if (is_commentary(text->lines.line) && !text->lines.unfinished) {
        return TRUE;
    }
    if (text->unreadable++ == 0)
        text->first_unreadable = text->line_number;
    return TRUE;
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
        tl_batch_add_sideband(
            batch, text->last_time, hint, text->lane,
            &(TlSideband){GPOINTER_TO_INT(tid), .name = {name, (guint32)strlen(name)}});
    if (text->unreadable)
        add_notice(
            text, batch, TL_NOTICE_DAMAGE, (gint64)text->unreadable,
            tl_intern_printf("%s: line %" G_GUINT64_FORMAT " is %s; skipped it%s.", text->shown,
                             text->first_unreadable,
                             text->first_unreadable == text->line_number && text->lines.unfinished
                                 ? "cut short"
                                 : "no ftrace event",
                             text->unreadable > 1 ? " and others like it" : ""));
    add_notice(text, batch, TL_NOTICE_END, 0, NULL);
    return TRUE;
}

static gboolean fill(TlSource *source, TlBatch *batch, gsize budget, GError **error)
{
    Text *text = (Text *)source;
    for (guint64 stop = source->bytes_done + budget; source->bytes_done < stop;
         source->bytes_done = text->lines.bytes) {
        if (!tl_lines_next(&text->lines))
            return finish(text, batch, error);
        if (!read_line(text, batch, error))
            return FALSE;
    }
    return TRUE;
}

static void describe(TlInput *input, const TlFound *file, Text *text)
{
    const TlTextSurvey *survey = &text->survey;
    const char *machine = input->options->architecture ? NULL : survey->machine;
    text->dialect = tl_dialect_of_kernel(NULL);
    if (survey->has_numbered_calls)
        text->dialect.architecture = tl_choose_architecture(input, file, machine);
    if (machine)
        tl_findings_add(input->findings, TL_FINDING_FORMAT,
                        "%s: the architecture, %s, is inferred from the numbers of the calls that "
                        "fork, exec and exit. Correct it with --arch.",
                        file->shown, machine);
    if (survey->counts_ticks)
        tl_findings_add(input->findings, TL_FINDING_CLOCK,
                        "%s: the clock counts ticks, which are shown as nanoseconds.", file->shown);
    if (text->lines.unfinished)
        tl_findings_add(input->findings, TL_FINDING_FORMAT,
                        "%s: the last line has no end, so it may be cut short.", file->shown);
}

gboolean tl_ftrace_text_open(TlInput *input, const TlFound *file, GError **error)
{
    FILE *stream = fopen(file->path, "re");
    if (!stream)
        return tl_fail_errno(error, TL_ERROR_INPUT, file->shown);
    guint channel = tl_add_whole_channel(
        input, tl_add_recording(input, file, "ftrace text", "direct", ""), "ftrace");
    Text *text = g_new(Text, 1);
    *text = (Text){{fill, free_text, channel},
                   input->catalog,
                   tl_intern(file->shown, -1),
                   {stream},
                   {TL_ARRAY_NEW(TlDueNotice)},
                   .parser = tl_body_parser_new(),
                   .classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   .n_shapes = g_hash_table_new(NULL, NULL),
                   .names = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                   .shape = g_string_new(NULL),
                   .lane = -1};
    g_ptr_array_add(input->sources, text);
    if (!tl_survey_text(input, channel, &text->lines, &text->survey, error)) {
        g_prefix_error(error, "%s: ", file->shown);
        return FALSE;
    }
    if (!text->survey.n_events)
        return tl_fail(
            error, TL_ERROR_INPUT,
            "%s: no line is an ftrace event (function_graph and the latency tracers are not read)",
            file->shown);
    describe(input, file, text);
    text->source.bytes_total = text->lines.bytes;
    text->lines.bytes = 0;
    return fseek(stream, 0, SEEK_SET) == 0 || tl_fail_errno(error, TL_ERROR_INPUT, file->shown);
}
