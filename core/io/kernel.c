#include "io/kernel.h"

enum { CLONE_FOLDERS = 0x200, CLONE_DESCRIPTORS = 0x400 };

static TlFolders *folders_new(TlNode *root, TlNode *working)
{
    TlFolders *folders = g_new(TlFolders, 1);
    *folders = (TlFolders){.refs = 1, .root = tl_node_ref(root), .working = working};
    return folders;
}

static TlFolders *copy_folders(const TlFolders *folders)
{
    return folders_new(folders->root, tl_node_ref(folders->working));
}

static void folders_unref(TlFolders *folders)
{
    if (--folders->refs)
        return;
    tl_node_unref(folders->root);
    tl_node_unref(folders->working);
    g_free(folders);
}

static void clear_process(TlProcessFiles *files)
{
    g_clear_pointer(&files->table, tl_descriptors_unref);
    g_clear_pointer(&files->folders, folders_unref);
}

void tl_kernel_init(TlKernel *kernel, const TlTrace *trace, const TlReplayObserver *observer,
                    gpointer data)
{
    *kernel = (TlKernel){.trace = trace,
                         .observer = observer,
                         .data = data,
                         .tree = tl_tree_new(),
                         .roots = g_new(TlNode *, trace->catalog->hosts->len),
                         .processes = g_new0(TlProcessFiles, trace->processes->len)};
    for (guint host = 0; host < trace->catalog->hosts->len; host++)
        kernel->roots[host] = tl_node_new("/");
}

void tl_kernel_clear(TlKernel *kernel)
{
    for (guint i = 0; i < kernel->trace->processes->len; i++)
        clear_process(&kernel->processes[i]);
    for (guint host = 0; host < kernel->trace->catalog->hosts->len; host++)
        tl_node_unref(kernel->roots[host]);
    g_free(kernel->processes);
    g_free(kernel->roots);
    tl_tree_free(kernel->tree);
}

TlProcessFiles *tl_kernel_process(TlKernel *kernel, guint32 process)
{
    TlProcessFiles *files = &kernel->processes[process];
    if (G_UNLIKELY(!files->table)) {
        files->table = tl_descriptors_new(NULL);
        /* Paths under a working folder that is unknown stay relative. */
        files->folders = folders_new(kernel->roots[tl_trace_process(kernel->trace, process)->host],
                                     tl_node_new(""));
    }
    return files;
}

void tl_kernel_fork(TlKernel *kernel, guint32 parent, guint32 child, gint64 flags)
{
    TlProcessFiles *files = &kernel->processes[child];
    clear_process(files);
    *files = *tl_kernel_process(kernel, parent);
    files->table->refs++;
    files->folders->refs++;
    tl_kernel_unshare(kernel, child, ~flags);
    if (kernel->observer->forked)
        kernel->observer->forked(kernel->data, parent, child);
}

void tl_kernel_unshare(TlKernel *kernel, guint32 process, gint64 flags)
{
    TlProcessFiles *files = tl_kernel_process(kernel, process);
    if (flags & CLONE_DESCRIPTORS && files->table->refs > 1) {
        files->table->refs--;
        files->table = tl_descriptors_new(files->table);
    }
    if (flags & CLONE_FOLDERS && files->folders->refs > 1) {
        files->folders->refs--;
        files->folders = copy_folders(files->folders);
    }
}

static void close_at(TlKernel *kernel, guint32 process, TlDescriptorTable *table, guint index)
{
    if (kernel->observer->closing)
        kernel->observer->closing(kernel->data, process,
                                  TL_AT(table->descriptors, TlDescriptor, index)->file);
    tl_descriptors_remove(table, index);
}

void tl_kernel_close(TlKernel *kernel, guint32 process, gint64 first, gint64 last)
{
    TlDescriptorTable *table = tl_kernel_process(kernel, process)->table;
    for (guint index = tl_descriptors_search(table, last + 1);
         index > 0 && TL_AT(table->descriptors, TlDescriptor, index - 1)->fd >= first; index--)
        close_at(kernel, process, table, index - 1);
}

void tl_kernel_exec(TlKernel *kernel, guint32 process)
{
    tl_kernel_unshare(kernel, process, CLONE_DESCRIPTORS);
    TlDescriptorTable *table = tl_kernel_process(kernel, process)->table;
    for (guint index = table->descriptors->len; index-- > 0;)
        if (TL_AT(table->descriptors, TlDescriptor, index)->closes_on_exec)
            close_at(kernel, process, table, index);
}

void tl_kernel_exit(TlKernel *kernel, guint32 process)
{
    if (tl_kernel_process(kernel, process)->table->refs == 1)
        tl_kernel_close(kernel, process, 0, G_MAXINT32);
    clear_process(&kernel->processes[process]);
    if (kernel->observer->ended)
        kernel->observer->ended(kernel->data, process);
}

void tl_kernel_forget(TlKernel *kernel, guint32 process)
{
    TlProcessFiles *files = tl_kernel_process(kernel, process);
    while (files->table->descriptors->len)
        tl_descriptors_remove(files->table, files->table->descriptors->len - 1);
    tl_node_unref(files->folders->working);
    files->folders->working = tl_node_new("?/");
}

TlOpenFile *tl_kernel_file(TlKernel *kernel, guint32 process, gint64 fd)
{
    if (fd < 0)
        return NULL;
    TlDescriptorTable *table = tl_kernel_process(kernel, process)->table;
    const TlDescriptor *known = tl_descriptors_find(table, fd);
    if (known)
        return known->file;
    g_autoptr(TlOpenFile) file = tl_open_file_new(TL_FILE_UNKNOWN);
    tl_descriptors_add(table, (TlDescriptor){.fd = (gint32)fd, .file = file});
    return file;
}

void tl_kernel_install(TlKernel *kernel, guint32 process, gint64 fd, TlOpenFile *file,
                       gboolean closes_on_exec)
{
    if (fd < 0 || fd > G_MAXINT32)
        return;
    tl_kernel_close(kernel, process, fd, fd);
    tl_descriptors_add(
        tl_kernel_process(kernel, process)->table,
        (TlDescriptor){.fd = (gint32)fd, .closes_on_exec = closes_on_exec, .file = file});
}

const char *tl_kernel_file_name(TlKernel *kernel, const TlOpenFile *file)
{
    if (!file->node)
        return file->label;
    if (file->node->name)
        return tl_tree_path(kernel->tree, file->node->name);
    return g_str_equal(file->node->prefix, "/") ? tl_tree_keep(kernel->tree, "/") : NULL;
}

const char *tl_kernel_new_label(TlKernel *kernel, const char *kind)
{
    g_autofree char *label = g_strdup_printf("%s %u", kind, ++kernel->n_labels);
    return tl_tree_keep(kernel->tree, label);
}

TlOpenFile *tl_open_node(TlNode *node, gint64 flags)
{
    gboolean is_device = node->is_device || (node->name && node->name->area == TL_AREA_DEVICES);
    TlOpenFile *file = tl_open_file_new(node->fifo  ? TL_FILE_PIPE
                                        : is_device ? TL_FILE_OTHER
                                                    : TL_FILE_REGULAR);
    file->node = tl_node_ref(node);
    file->appends = (flags & TL_O_APPEND) != 0;
    file->in = tl_conduit_ref(node->fifo);
    file->out = flags & TL_O_ACCESS_MODE ? tl_conduit_ref(node->fifo) : NULL;
    return file;
}
