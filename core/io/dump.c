#include "io/dump.h"

#include "io/fields.h"

struct TlDump {
    TlKernel *kernel;
    const TlIds *ids;
    /* The keys are text that begins with the host. */
    GHashTable *tables;          /* a process, by the address of its table */
    GHashTable *pipes;           /* a TlConduit, by name */
    GHashTable *roots;           /* a TlNode, by mount namespace */
    guint8 *has_first_namespace; /* by host */
};

TlDump *tl_dump_new(TlKernel *kernel, const TlIds *ids)
{
    TlDump *dump = g_new(TlDump, 1);
    *dump = (TlDump){
        .kernel = kernel,
        .ids = ids,
        .tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .pipes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                       (GDestroyNotify)tl_conduit_unref),
        .roots =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)tl_node_unref),
        .has_first_namespace = g_new0(guint8, kernel->trace->catalog->hosts->len),
    };
    return dump;
}

void tl_dump_free(TlDump *dump)
{
    g_hash_table_unref(dump->tables);
    g_hash_table_unref(dump->pipes);
    g_hash_table_unref(dump->roots);
    g_free(dump->has_first_namespace);
    g_free(dump);
}

static gboolean is_descriptor(const TlClass *class)
{
    return g_str_equal(class->name, "lttng_statedump_file_descriptor");
}

gboolean tl_dump_reads(const TlClass *class)
{
    return class->role == TL_ROLE_TASK_DUMP || is_descriptor(class) ||
           g_str_equal(class->name, "lttng_statedump_process_mnt_ns");
}

static char *key_of(guint32 host, const TlClass *class, TlPayload payload, const char *field)
{
    return g_strdup_printf("%u %" G_GINT64_FORMAT, host, tl_named_number(class, payload, field, 0));
}

static TlOpenFile *open_dumped(TlDump *dump, guint32 process, const char *name, gint64 flags)
{
    TlKernel *kernel = dump->kernel;
    if (*name == '/') {
        TlNode *root = tl_kernel_process(kernel, process)->folders->root, *reached = NULL;
        TlPayload path = {.data = (const guint8 *)name, .size = (guint32)strlen(name)};
        TlName *found = tl_tree_resolve(kernel->tree, root, root, path, &reached, &(guint){0});
        return tl_open_node(found ? tl_name_node(found) : reached, flags);
    }
    TlOpenFile *file = tl_open_file_new(*name ? TL_FILE_OTHER : TL_FILE_UNKNOWN);
    file->label = *name ? tl_tree_keep(kernel->tree, name) : NULL;
    if (g_str_has_prefix(name, "socket:")) {
        file->kind = TL_FILE_SOCKET;
        file->peer_is_unknown = TRUE;
    } else if (g_str_has_prefix(name, "pipe:")) {
        g_autofree char *key =
            g_strdup_printf("%u %s", tl_trace_process(kernel->trace, process)->host, name);
        if (!g_hash_table_contains(dump->pipes, key))
            g_hash_table_insert(dump->pipes, g_strdup(key), tl_conduit_new());
        file->kind = TL_FILE_PIPE;
        *(flags & TL_O_ACCESS_MODE ? &file->out : &file->in) =
            tl_conduit_ref(g_hash_table_lookup(dump->pipes, key));
    }
    return file;
}

/* The dump runs beside the workload, so what a call has shown already is at least as new. */
static void see_descriptor(TlDump *dump, guint32 process, const TlClass *class, TlPayload payload)
{
    gint64 fd = tl_named_number(class, payload, "fd", 0);
    const TlDescriptor *known =
        tl_descriptors_find(tl_kernel_process(dump->kernel, process)->table, fd);
    if (known && known->file->kind != TL_FILE_UNKNOWN)
        return;
    gint64 flags = tl_named_number(class, payload, "flags", 0);
    flags = MAX(flags, 0);
    g_autofree char *name = tl_named_text(class, payload, "filename");
    g_autoptr(TlOpenFile) file = open_dumped(dump, process, name, flags);
    tl_kernel_install(dump->kernel, process, fd, file, (flags & TL_O_CLOEXEC) != 0);
}

/* The same path may be another file in another namespace. The first is init's. */
static void see_namespace(TlDump *dump, guint32 host, guint32 process, const char *key)
{
    if (!g_hash_table_contains(dump->roots, key))
        g_hash_table_insert(dump->roots, g_strdup(key),
                            dump->has_first_namespace[host]
                                ? tl_node_new("/")
                                : tl_node_ref(dump->kernel->roots[host]));
    dump->has_first_namespace[host] = TRUE;
    TlFolders *folders = tl_kernel_process(dump->kernel, process)->folders;
    tl_node_unref(folders->root);
    folders->root = tl_node_ref(g_hash_table_lookup(dump->roots, key));
}

void tl_dump_see(TlDump *dump, guint32 host, gint64 time, const TlClass *class, TlPayload payload)
{
    gboolean has_table = tl_class_find_field(class, "file_table_address") >= 0;
    g_autofree char *key =
        key_of(host, class, payload, has_table ? "file_table_address" : "ns_inum");
    gint64 id = tl_named_number(class, payload, is_descriptor(class) ? "pid" : "tid", 0);
    guint32 process =
        tl_trace_thread(dump->kernel->trace, tl_ids_thread(dump->ids, host, id, time))->process;
    if (is_descriptor(class) && has_table)
        process = GPOINTER_TO_UINT(g_hash_table_lookup(dump->tables, key));
    if (process < TL_FIRST_TASK)
        return;
    if (is_descriptor(class))
        see_descriptor(dump, process, class, payload);
    else if (class->role != TL_ROLE_TASK_DUMP)
        see_namespace(dump, host, process, key);
    else if (has_table)
        g_hash_table_insert(dump->tables, g_steal_pointer(&key), GUINT_TO_POINTER(process));
}
