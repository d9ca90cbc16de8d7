#include "io/changed-names.h"

#include "io/dump.h"
#include "io/fields.h"
#include "io/signatures.h"
#include "query/scan.h"

enum { HASH_BITS = 24 };

struct TlChangedNames {
    guint8 bits[(1 << HASH_BITS) / 8];
};

typedef struct {
    const TlTrace *trace;
    const TlSignature *signatures; /* by class */
    TlChangedNames *names;
} Search;

static guint32 hash_of(const char *text, gsize length)
{
    guint32 hash = 0;
    for (gsize i = 0; i < length; i++)
        hash = (hash ^ (guchar)text[i]) * 0x9e3779b1;
    return hash >> (32 - HASH_BITS);
}

/* Every name on the way, since a path may end in "/" or ".". */
static void add_path(TlChangedNames *names, const char *path, gsize length)
{
    for (gsize begin = 0, end = 0; begin < length; begin = ++end) {
        while (end < length && path[end] != '/')
            end++;
        guint32 hash = hash_of(path + begin, end - begin);
        names->bits[hash / 8] |= 1 << hash % 8;
    }
}

static gboolean see_event(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    Search *search = data;
    const TlClass *class = tl_trace_class(search->trace, event->class_id);
    const TlSignature *signature = &search->signatures[event->class_id];
    if (!signature->op) {
        g_autofree char *dumped = tl_named_text(class, payload, "filename");
        add_path(search->names, dumped, strlen(dumped));
        return TRUE;
    }
    TlCallArgs args;
    tl_signature_read(signature, class, payload, &args);
    gint64 flags = args.numbers[TL_ARG_FLAGS];
    if (signature->op != TL_OP_OPEN || flags == TL_UNKNOWN ||
        flags & (TL_O_ACCESS_MODE | TL_O_CREAT | TL_O_TRUNC))
        for (guint i = 0; i < G_N_ELEMENTS(args.paths); i++)
            add_path(search->names, (const char *)args.paths[i].data, args.paths[i].size);
    return TRUE;
}

TlChangedNames *tl_changed_names_find(const TlTrace *trace, GCancellable *cancellable)
{
    g_autofree TlSignature *signatures = g_new(TlSignature, trace->n_classes);
    g_autofree guint8 *wanted = g_new(guint8, trace->n_classes);
    for (guint id = 0; id < trace->n_classes; id++) {
        signatures[id] = tl_signature_of(tl_trace_class(trace, id));
        TlFileOp op = signatures[id].op;
        wanted[id] = op == TL_OP_OPEN || op == TL_OP_CREAT || op == TL_OP_TRUNCATE ||
                     (op >= TL_OP_REMOVE && op <= TL_OP_SYMLINK) ||
                     tl_dump_reads(tl_trace_class(trace, id));
    }
    Search search = {.trace = trace, .signatures = signatures, .names = g_new0(TlChangedNames, 1)};
    tl_scan(trace, TL_MAX_TIME, wanted, see_event, &search, cancellable);
    return search.names;
}

gboolean tl_changed_names_has(const TlChangedNames *names, TlName *name)
{
    /* The bits are too many for the processor's cache, and the name is in it already. */
    if (!name->is_judged) {
        guint32 hash = hash_of(name->text, name->length);
        name->is_changed = names->bits[hash / 8] >> hash % 8 & 1;
        name->is_judged = TRUE;
    }
    return name->is_changed;
}
