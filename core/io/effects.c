#include "io/effects.h"

enum { DUP_FD = 0, SET_FD = 2, SET_FL = 4, DUP_FD_CLOEXEC = 1030 };
enum { IOCTL_KEEP_ON_EXEC = 0x5450, IOCTL_CLOSE_ON_EXEC = 0x5451, RANGE_CLOSE_ON_EXEC = 4 };
enum { EXCHANGE_NAMES = 2, MODE_TYPE = 0170000, MODE_FIFO = 0010000, MODE_REGULAR = 0100000 };

static TlNode *node_of_file(TlOpenFile *file)
{
    if (!file->node && file->kind == TL_FILE_UNKNOWN)
        file->node = tl_node_new("?/");
    return file->node;
}

static void resolve_path(TlKernel *kernel, TlFileCall *call, const TlCallArgs *args, guint which)
{
    TlPayload path = args->paths[which];
    gint64 fd = args->numbers[TL_ARG_FOLDER + which];
    const TlFolders *folders = tl_kernel_process(kernel, call->process)->folders;
    TlNode *base = folders->working, *reached = NULL;
    if (path.size && path.data[0] != '/' && fd != TL_UNKNOWN && fd != TL_AT_FDCWD)
        base = fd < 0 ? NULL : node_of_file(tl_kernel_file(kernel, call->process, fd));
    if (!path.size || !base) {
        call->lacks_name = TRUE;
        return;
    }
    call->names[which] =
        tl_tree_resolve(kernel->tree, folders->root, base, path, &reached, &call->depths[which]);
    if (!call->names[which] && which == 0)
        call->folder = tl_node_ref(reached);
}

static void close_several(TlKernel *kernel, const TlFileCall *call)
{
    gint64 first = (guint32)call->args[TL_ARG_FD], last = (guint32)call->args[TL_ARG_OTHER_FD];
    if (call->args[TL_ARG_FD] == TL_UNKNOWN)
        return;
    if (!(tl_call_flags(call) & RANGE_CLOSE_ON_EXEC)) {
        tl_kernel_close(kernel, call->process, first, last);
        return;
    }
    TL_FOREACH (TlDescriptor, descriptor,
                tl_kernel_process(kernel, call->process)->table->descriptors)
        descriptor->closes_on_exec |= descriptor->fd >= first && descriptor->fd <= last;
}

void tl_call_begin(TlKernel *kernel, TlFileCall *call, const TlCallArgs *args)
{
    memcpy(call->args, args->numbers, sizeof call->args);
    if (call->op == TL_OP_CREAT) {
        call->op = TL_OP_OPEN;
        call->args[TL_ARG_FLAGS] = TL_O_CREAT | TL_O_TRUNC | 1;
    }
    if (call->op == TL_OP_MAP && tl_call_flags(call) & TL_MAP_ANONYMOUS)
        return;
    if (call->op == TL_OP_CLOSE_RANGE) {
        close_several(kernel, call);
        return;
    }
    call->files[0] = tl_open_file_ref(tl_kernel_file(kernel, call->process, call->args[TL_ARG_FD]));
    if (call->op == TL_OP_COPY)
        call->files[1] =
            tl_open_file_ref(tl_kernel_file(kernel, call->process, call->args[TL_ARG_OTHER_FD]));
    for (guint which = 0; which < 2; which++)
        if (args->has_path[which])
            resolve_path(kernel, call, args, which);
    /* Another thread may get the number before this call returns. */
    if (call->op == TL_OP_CLOSE && call->files[0])
        tl_kernel_close(kernel, call->process, call->args[TL_ARG_FD], call->args[TL_ARG_FD]);
}

void tl_call_clear(TlFileCall *call)
{
    tl_open_file_unref(call->files[0]);
    tl_open_file_unref(call->files[1]);
    tl_node_unref(call->folder);
    call->op = TL_OP_NONE;
}

static TlNode *create(TlFileCall *call, TlName *name)
{
    TlNode *node = tl_node_new("?/");
    node->is_new = TRUE;
    tl_name_bind(name, node);
    tl_node_unref(node);
    call->creates = TRUE;
    return name->node;
}

/* A new reference. It has no name if the trace lacks the path. */
static TlNode *node_of_path(const TlFileCall *call)
{
    if (call->names[0])
        return tl_node_ref(tl_name_node(call->names[0]));
    return call->folder ? tl_node_ref(call->folder) : tl_node_new("?/");
}

static void open_file(TlKernel *kernel, TlFileCall *call)
{
    gint64 flags = tl_call_flags(call);
    TlName *name = call->names[0];
    if (name && flags & TL_O_CREAT && (flags & TL_O_EXCL || name->state == TL_NAME_ABSENT))
        create(call, name);
    TlNode *node = flags & TL_O_TMPFILE ? tl_node_new("?/") : node_of_path(call);
    tl_open_file_unref(call->files[0]);
    call->files[0] = tl_open_node(node, flags);
    call->files[0]->position = 0;
    tl_node_unref(node);
    tl_kernel_install(kernel, call->process, call->result, call->files[0],
                      (flags & TL_O_CLOEXEC) != 0);
}

static void open_other(TlKernel *kernel, const TlFileCall *call)
{
    g_autoptr(TlOpenFile) file = tl_open_file_new(TL_FILE_OTHER);
    const char *maker = tl_trace_class(kernel->trace, call->class_id)->detail;
    g_autofree char *label = g_strndup(maker, strcspn(maker, "_0123456789"));
    file->label = tl_tree_keep(kernel->tree, label);
    if (call->op == TL_OP_EVENTFD) {
        file->in = tl_conduit_new();
        file->out = tl_conduit_ref(file->in);
    }
    tl_kernel_install(kernel, call->process, call->result, file,
                      (tl_call_flags(call) & TL_O_CLOEXEC) != 0);
}

static void set_close_on_exec(TlKernel *kernel, const TlFileCall *call, gboolean closes)
{
    TlDescriptor *descriptor =
        tl_descriptors_find(tl_kernel_process(kernel, call->process)->table, call->args[TL_ARG_FD]);
    if (descriptor)
        descriptor->closes_on_exec = closes;
}

static void control(TlKernel *kernel, const TlFileCall *call)
{
    gint32 command = (gint32)call->args[TL_ARG_COMMAND];
    gint64 value = call->args[TL_ARG_VALUE];
    if (call->args[TL_ARG_COMMAND] == TL_UNKNOWN)
        return;
    if (call->op == TL_OP_IOCTL) {
        if (command == IOCTL_KEEP_ON_EXEC || command == IOCTL_CLOSE_ON_EXEC)
            set_close_on_exec(kernel, call, command == IOCTL_CLOSE_ON_EXEC);
    } else if (command == DUP_FD || command == DUP_FD_CLOEXEC) {
        tl_kernel_install(kernel, call->process, call->result, call->files[0],
                          command == DUP_FD_CLOEXEC);
    } else if (command == SET_FD) {
        set_close_on_exec(kernel, call, (value & 1) != 0);
    } else if (command == SET_FL) {
        call->files[0]->appends = (value & TL_O_APPEND) != 0;
    }
}

/* Notes where the call read or wrote one of its files, and moves that file's position on. */
static void transfer(TlFileCall *call, guint which)
{
    TlOpenFile *file = call->files[which];
    gint64 given = call->args[TL_ARG_OFFSET + which];
    if (!file)
        return;
    gboolean has_own_offset =
        call->op == TL_OP_COPY ? given != TL_UNKNOWN && given != 0 : given >= 0;
    if (has_own_offset) {
        call->offsets[which] = call->op == TL_OP_COPY ? TL_UNKNOWN : given;
        return;
    }
    call->offsets[which] = file->position;
    gboolean goes_to_end = file->appends && (call->op == TL_OP_WRITE || which == 1);
    if (goes_to_end || file->position == TL_UNKNOWN ||
        __builtin_add_overflow(file->position, call->result, &file->position))
        file->position = TL_UNKNOWN;
}

static void use_descriptor(TlKernel *kernel, TlFileCall *call)
{
    TlOpenFile *file = call->files[0];
    if (call->op == TL_OP_READ || call->op == TL_OP_WRITE || call->op == TL_OP_COPY) {
        transfer(call, 0);
        transfer(call, 1);
    } else if (call->op == TL_OP_SEEK || call->op == TL_OP_LONG_SEEK) {
        file->position = call->op == TL_OP_SEEK && call->result >= 0 ? call->result : TL_UNKNOWN;
    } else if (call->op == TL_OP_DUP && call->result != call->args[TL_ARG_FD]) {
        tl_kernel_install(kernel, call->process, call->result, file,
                          (tl_call_flags(call) & TL_O_CLOEXEC) != 0);
    } else if (call->op == TL_OP_FCNTL || call->op == TL_OP_IOCTL) {
        control(kernel, call);
    }
}

static void change_folder(TlKernel *kernel, const TlFileCall *call)
{
    TlFolders *folders = tl_kernel_process(kernel, call->process)->folders;
    TlNode **changed = call->op == TL_OP_CHROOT ? &folders->root : &folders->working;
    TlNode *of_file = call->files[0] ? tl_node_ref(node_of_file(call->files[0])) : NULL;
    tl_node_unref(*changed);
    *changed = of_file ? of_file : node_of_path(call);
}

static void make_node(TlFileCall *call)
{
    TlNode *node = create(call, call->names[0]);
    gint64 type = call->op == TL_OP_MKNOD ? call->args[TL_ARG_VALUE] & MODE_TYPE : 0;
    node->fifo = type == MODE_FIFO ? tl_conduit_new() : NULL;
    node->is_device = type && type != MODE_FIFO && type != MODE_REGULAR;
}

static void move_name(TlKernel *kernel, TlFileCall *call)
{
    TlName *from = call->names[0], *to = call->names[1];
    call->creates = to && (call->op != TL_OP_RENAME || to->state == TL_NAME_ABSENT);
    if (call->op == TL_OP_RENAME && from && to) {
        tl_tree_rename(kernel->tree, from, to, (tl_call_flags(call) & EXCHANGE_NAMES) != 0);
    } else if (to) {
        TlNode *node = from ? node_of_path(call) : tl_node_new("?/");
        tl_name_bind(to, node);
        tl_node_unref(node);
    } else if (from && call->op == TL_OP_RENAME) {
        tl_name_node(from)->name = NULL;
        tl_name_bind(from, NULL);
    }
}

void tl_call_take_effect(TlKernel *kernel, TlFileCall *call)
{
    TlName *name = call->names[0];
    if (!tl_call_succeeded(call)) {
        /* With two names, either may be the one that is missing. */
        if (name && call->result == -TL_ENOENT && !call->names[1] && name->state != TL_NAME_ABSENT)
            tl_name_bind(name, NULL);
        return;
    }
    switch (call->op) {
    case TL_OP_OPEN:
        open_file(kernel, call);
        break;
    case TL_OP_EVENTFD:
    case TL_OP_OPEN_OTHER:
        open_other(kernel, call);
        break;
    case TL_OP_CHDIR:
    case TL_OP_CHROOT:
        change_folder(kernel, call);
        break;
    case TL_OP_UNSHARE:
        tl_kernel_unshare(kernel, call->process, tl_call_flags(call));
        break;
    case TL_OP_RENAME:
    case TL_OP_LINK:
    case TL_OP_SYMLINK:
        move_name(kernel, call);
        break;
    default:
        if (call->files[0])
            use_descriptor(kernel, call);
        else if (name && call->op == TL_OP_REMOVE)
            tl_name_bind(name, NULL);
        else if (name && (call->op == TL_OP_MKDIR || call->op == TL_OP_MKNOD))
            make_node(call);
        else if (name)
            name->state = TL_NAME_PRESENT;
    }
}
