#include "io/call-text.h"

#include "base/text.h"
#include "io/constants.h"
#include "io/signatures.h"

typedef struct {
    GString *text;
    const TlFiles *files;
    guint32 thread;
    gint64 time;
    guint n_args;
} Call;

static GString *next_arg(Call *call)
{
    return g_string_append(call->text, call->n_args++ ? ", " : "");
}

static void append_file(const Call *call, guint which)
{
    TlAccess access;
    if (!call->files || !tl_files_find(call->files, call->thread, call->time, which, &access))
        return;
    const char *name = call->files->names->pdata[access.file];
    if (name)
        tl_append_printable(g_string_append(call->text, " → "), name, strlen(name), FALSE);
}

static void append_path(GString *text, TlPayload path)
{
    if (path.size == 0) {
        g_string_append_c(text, '?');
        return;
    }
    tl_append_printable(g_string_append_c(text, '"'), (const char *)path.data, path.size, TRUE);
    g_string_append_c(text, '"');
}

static void append_known_args(Call *call, const TlSignature *signature, const TlClass *class,
                              TlPayload payload)
{
    TlCallArgs args;
    tl_signature_read(signature, class, payload, &args);
    for (guint i = 0; i < signature->n_args; i++) {
        TlArg arg = signature->args[i].arg;
        GString *text = next_arg(call);
        gint64 number = args.numbers[arg];
        if (arg == TL_ARG_PATH || arg == TL_ARG_OTHER_PATH) {
            if (args.has_path[arg - TL_ARG_PATH])
                append_path(text, args.paths[arg - TL_ARG_PATH]);
            else
                g_string_append(text, "\"\"");
        } else if (number == TL_UNKNOWN) {
            g_string_append_c(text, '?');
        } else if (!tl_append_constant(text, class->dialect.architecture, signature->op, arg,
                                       number)) {
            tl_append_integer(text, number, TRUE,
                              arg == TL_ARG_ADDRESS || (arg == TL_ARG_FLAGS && number) ||
                                  number > G_MAXUINT32 * G_GINT64_CONSTANT(1024));
        }
        gboolean is_descriptor =
            number >= 0 &&
            (arg == TL_ARG_FD || (arg == TL_ARG_FOLDER && args.numbers[TL_ARG_FD] == number));
        if (is_descriptor || (arg == TL_ARG_OTHER_FD && signature->op == TL_OP_COPY))
            append_file(call, arg == TL_ARG_OTHER_FD);
    }
}

/* LTTng declares some pointers as plain integers. No count is as large as an address. */
static void append_value(GString *text, const TlField *field, TlPayload value)
{
    gint64 number = field->kind == TL_FIELD_INTEGER && value.size >= field->width
                        ? tl_load_integer(value.data, field->width, field->is_signed)
                        : 0;
    if (number > G_MAXUINT32 * G_GINT64_CONSTANT(1024))
        tl_append_integer(text, number, FALSE, TRUE);
    else
        tl_append_field_value(text, field, value);
}

static void append_fields(Call *call, const TlClass *class, TlPayload payload)
{
    for (guint i = 0; tl_class_has(class, TL_SLOT_ARGUMENTS) && i < TL_MAX_CALL_ARGS; i++)
        tl_append_integer(next_arg(call), tl_slot_element(class, TL_SLOT_ARGUMENTS, payload, i, 0),
                          FALSE, TRUE);
    for (guint i = 0; !tl_class_has(class, TL_SLOT_ARGUMENTS) && i < class->n_fields; i++) {
        const TlField *field = &class->fields[i];
        if (field->context || field->bulky || g_str_has_suffix(field->name, "syscall_nr"))
            continue;
        g_string_append_printf(next_arg(call), "%s=", field->name);
        append_value(call->text, field, tl_class_field(class, i, payload));
    }
}

static void append_result(const Call *call, const char *name, TlFileOp op, gint64 result)
{
    static const char *const returning_addresses[] = {"mmap", "mmap2", "mremap",
                                                      "brk",  "shmat", NULL};
    g_string_append(call->text, ") = ");
    if (result == TL_UNKNOWN) {
        g_string_append_c(call->text, '?');
    } else if (tl_result_is_error(result)) {
        tl_append_error(call->text, (int)-result);
    } else {
        tl_append_integer(call->text, result, TRUE, g_strv_contains(returning_addresses, name));
        if (op == TL_OP_OPEN || op == TL_OP_CREAT)
            append_file(call, 0);
    }
}

char *tl_call_text(TlLogReader *reader, const TlFiles *files, guint64 entry, guint64 exit)
{
    const TlTrace *trace = reader->trace;
    const TlEvent *event = exit < trace->n_events ? tl_log_event(reader, exit) : NULL;
    gint64 result = event ? tl_slot_integer(tl_trace_class(trace, event->class_id), TL_SLOT_RESULT,
                                            tl_batch_payload(&reader->batch, event), TL_UNKNOWN)
                          : TL_UNKNOWN;
    event = entry < trace->n_events ? tl_log_event(reader, entry) : NULL;
    if (!event)
        return NULL;
    const TlClass *class = tl_trace_class(trace, event->class_id);
    const char *name = class->detail ? class->detail : class->name;
    Call call = {.text = g_string_append_c(g_string_new(name), '('),
                 .files = files,
                 .thread = tl_trace_actor(trace, event->actor)->thread,
                 .time = event->time};
    TlSignature signature = tl_signature_of(class);
    if (signature.op)
        append_known_args(&call, &signature, class, tl_batch_payload(&reader->batch, event));
    else
        append_fields(&call, class, tl_batch_payload(&reader->batch, event));
    append_result(&call, name, signature.op, result);
    return g_string_free(call.text, FALSE);
}
