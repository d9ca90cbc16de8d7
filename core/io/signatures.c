#include "io/signatures.h"

#include "base/time.h"

/* By TlArg. A "." in a signature is an argument that does not matter here. */
static const char letters[] = "fgdepqxnoOcvai";

/* The names of its field, as LTTng and the kernel's own events have them. */
static const char *const field_names[TL_ARGS] = {
    [TL_ARG_FD] = "fd fildes oldfd in_fd fd_in fdin epfd",
    [TL_ARG_OTHER_FD] = "newfd out_fd fd_out fdout max_fd",
    [TL_ARG_FOLDER] = "dfd olddfd fd",
    [TL_ARG_OTHER_FOLDER] = "newdfd",
    [TL_ARG_PATH] = "filename pathname path oldname new_root",
    [TL_ARG_OTHER_PATH] = "newname",
    [TL_ARG_FLAGS] = "flags flag clone_flags unshare_flags",
    [TL_ARG_COUNT] = "count len size length",
    [TL_ARG_OFFSET] = "pos pos_l offset off off_in",
    [TL_ARG_OTHER_OFFSET] = "off_out",
    [TL_ARG_COMMAND] = "cmd op whence origin family which",
    [TL_ARG_VALUE] = "arg prot sig type val mode",
    [TL_ARG_ADDRESS] = "uaddr addr",
    [TL_ARG_PID] = "tgid pid upid",
};

static const struct {
    const char *calls;
    TlFileOp op;
    const char *signature;
} calls[] = {
    {"read", TL_OP_READ, "f.n"},
    {"write", TL_OP_WRITE, "f.n"},
    {"pread64", TL_OP_READ, "f.no"},
    {"pwrite64", TL_OP_WRITE, "f.no"},
    {"readv recvmsg", TL_OP_READ, "f"},
    {"writev sendmsg vmsplice", TL_OP_WRITE, "f"},
    {"preadv preadv2", TL_OP_READ, "f..o"},
    {"pwritev pwritev2", TL_OP_WRITE, "f..o"},
    {"recv recvfrom", TL_OP_READ, "f.n"},
    {"send sendto", TL_OP_WRITE, "f.n"},
    {"recvmmsg", TL_OP_READ_MESSAGES, "f"},
    {"sendmmsg", TL_OP_WRITE_MESSAGES, "f"},
    {"sendfile sendfile64", TL_OP_COPY, "gfon"},
    {"splice copy_file_range", TL_OP_COPY, "fogOn"},
    {"tee", TL_OP_COPY, "fgn"},
    {"mmap", TL_OP_MAP, "anvxfo"},
    {"mmap2 mmap_pgoff", TL_OP_MAP, "anvxf"},
    {"lseek", TL_OP_SEEK, "foc"},
    {"llseek _llseek", TL_OP_LONG_SEEK, "f"},
    {"truncate truncate64", TL_OP_TRUNCATE, "pn"},
    {"ftruncate ftruncate64", TL_OP_TRUNCATE, "fn"},
    {"fsync fdatasync sync_file_range syncfs", TL_OP_SYNC, "f"},
    {"flock", TL_OP_FLOCK, "fc"},
    {"open", TL_OP_OPEN, "px"},
    {"openat", TL_OP_OPEN, "dpx"},
    {"openat2", TL_OP_OPEN, "dp"},
    {"creat", TL_OP_CREAT, "p"},
    {"close", TL_OP_CLOSE, "f"},
    {"close_range", TL_OP_CLOSE_RANGE, "fgx"},
    {"dup", TL_OP_DUP, "f"},
    {"dup2", TL_OP_DUP, "fg"},
    {"dup3", TL_OP_DUP, "fgx"},
    {"fcntl fcntl64", TL_OP_FCNTL, "fcv"},
    {"ioctl", TL_OP_IOCTL, "fcv"},
    {"pipe", TL_OP_PIPE, ""},
    {"pipe2", TL_OP_PIPE, ".x"},
    {"socket", TL_OP_SOCKET, "cv"},
    {"socketpair", TL_OP_SOCKET_PAIR, "cv"},
    {"connect", TL_OP_CONNECT, "f"},
    {"accept", TL_OP_ACCEPT, "f"},
    {"accept4", TL_OP_ACCEPT, "f..x"},
    {"eventfd", TL_OP_EVENTFD, ""},
    {"eventfd2", TL_OP_EVENTFD, ".x"},
    {"epoll_create1 inotify_init1", TL_OP_OPEN_OTHER, "x"},
    {"timerfd_create", TL_OP_OPEN_OTHER, ".x"},
    {"signalfd4", TL_OP_OPEN_OTHER, "...x"},
    {"epoll_create inotify_init signalfd memfd_create pidfd_open perf_event_open io_uring_setup",
     TL_OP_OPEN_OTHER, ""},
    {"fstat newfstat fstat64 fstatfs getdents getdents64 fadvise64 fallocate fchmod fchown bind "
     "listen shutdown setsockopt getsockopt getsockname getpeername epoll_wait epoll_pwait",
     TL_OP_USE, "f"},
    {"chdir", TL_OP_CHDIR, "p"},
    {"fchdir", TL_OP_CHDIR, "f"},
    {"chroot pivot_root", TL_OP_CHROOT, "p"},
    {"stat lstat newstat newlstat stat64 lstat64 access readlink chmod chown", TL_OP_LOOK_UP, "p"},
    {"faccessat readlinkat fchmodat", TL_OP_LOOK_UP, "dp"},
    {"newfstatat fstatat64 faccessat2", TL_OP_LOOK_UP, "dp.x"},
    {"statx", TL_OP_LOOK_UP, "dpx"},
    {"execve", TL_OP_EXEC, "p"},
    {"execveat", TL_OP_EXEC, "dp..x"},
    {"unlink rmdir", TL_OP_REMOVE, "p"},
    {"unlinkat", TL_OP_REMOVE, "dp"},
    {"rename", TL_OP_RENAME, "pq"},
    {"renameat", TL_OP_RENAME, "dpeq"},
    {"renameat2", TL_OP_RENAME, "dpeqx"},
    {"mkdir", TL_OP_MKDIR, "p"},
    {"mkdirat", TL_OP_MKDIR, "dp"},
    {"mknod", TL_OP_MKNOD, "pv"},
    {"mknodat", TL_OP_MKNOD, "dpv"},
    {"link", TL_OP_LINK, "pq"},
    {"linkat", TL_OP_LINK, "dpeq"},
    {"symlink", TL_OP_SYMLINK, ".q"},
    {"symlinkat", TL_OP_SYMLINK, ".eq"},
    {"clone", TL_OP_CLONE, "x"},
    {"fork clone3", TL_OP_CLONE, ""},
    {"vfork", TL_OP_VFORK, ""},
    {"unshare", TL_OP_UNSHARE, "x"},
    {"wait4 waitpid", TL_OP_WAIT, "i"},
    {"waitid", TL_OP_WAITID, "ci"},
    {"kill tkill rt_sigqueueinfo", TL_OP_KILL, "iv"},
    {"tgkill rt_tgsigqueueinfo", TL_OP_KILL, "i.v"},
    {"futex futex_time64", TL_OP_FUTEX, "acv"},
};

static gboolean lists(const char *names, const char *name)
{
    gsize length = strlen(name);
    for (const char *at = names; length && (at = strstr(at, name)); at += length)
        if ((at == names || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return TRUE;
    return FALSE;
}

static gint16 find_field(const TlClass *class, TlArg arg)
{
    TlFieldKind kind =
        arg == TL_ARG_PATH || arg == TL_ARG_OTHER_PATH ? TL_FIELD_TEXT : TL_FIELD_INTEGER;
    for (guint i = 0; i < class->n_fields; i++)
        if (!class->fields[i].context && class->fields[i].kind == kind &&
            lists(field_names[arg], class->fields[i].name))
            return (gint16)i;
    return -1;
}

TlSignature tl_signature_of(const TlClass *class)
{
    TlSignature signature = {.path_field = -1};
    if (class->role != TL_ROLE_SYSCALL_ENTRY || !class->detail)
        return signature;
    guint row = 0;
    while (row < G_N_ELEMENTS(calls) && !lists(calls[row].calls, class->detail))
        row++;
    if (row == G_N_ELEMENTS(calls))
        return signature;
    signature.op = calls[row].op;
    for (const char *letter = calls[row].signature; *letter; letter++) {
        if (*letter == '.')
            continue;
        TlArg arg = strchr(letters, *letter) - letters;
        signature.args[signature.n_args].arg = arg;
        signature.args[signature.n_args].position = letter - calls[row].signature;
        signature.args[signature.n_args].field = find_field(class, arg);
        if (arg == TL_ARG_PATH)
            signature.path_field = signature.args[signature.n_args].field;
        signature.n_args++;
    }
    return signature;
}

static gint64 read_integer(const TlClass *class, guint index, TlPayload payload)
{
    const TlField *field = &class->fields[index];
    if (G_LIKELY(field->offset >= 0 && (guint32)field->offset + field->width <= payload.size))
        return tl_load_integer(payload.data + field->offset, field->width, field->is_signed);
    TlPayload value = tl_class_field(class, index, payload);
    return value.size >= field->width ? tl_load_integer(value.data, field->width, field->is_signed)
                                      : TL_UNKNOWN;
}

void tl_signature_read(const TlSignature *signature, const TlClass *class, TlPayload payload,
                       TlCallArgs *args)
{
    for (guint i = 0; i < TL_ARGS; i++)
        args->numbers[i] = TL_UNKNOWN;
    args->paths[0].size = args->paths[1].size = 0;
    args->has_path[0] = args->has_path[1] = FALSE;
    for (guint i = 0; i < signature->n_args; i++) {
        TlArg arg = signature->args[i].arg;
        int field = signature->args[i].field;
        if (arg == TL_ARG_PATH || arg == TL_ARG_OTHER_PATH) {
            args->has_path[arg - TL_ARG_PATH] = TRUE;
            if (field >= 0)
                args->paths[arg - TL_ARG_PATH] = tl_class_field(class, (guint)field, payload);
            continue;
        }
        gint64 number = field >= 0 ? read_integer(class, (guint)field, payload)
                                   : tl_slot_element(class, TL_SLOT_ARGUMENTS, payload,
                                                     signature->args[i].position, TL_UNKNOWN);
        /* A register may hold anything above an int. */
        gboolean is_int = arg <= TL_ARG_OTHER_FOLDER || arg == TL_ARG_PID;
        args->numbers[arg] = is_int && number != TL_UNKNOWN ? (gint32)number : number;
    }
    /* The name may then be left over from another call. */
    gint64 flags = args->numbers[TL_ARG_FLAGS];
    if ((signature->op == TL_OP_LOOK_UP || signature->op == TL_OP_EXEC) && flags != TL_UNKNOWN &&
        flags & TL_AT_EMPTY_PATH) {
        args->paths[0].size = args->has_path[0] = 0;
        args->numbers[TL_ARG_FD] = args->numbers[TL_ARG_FOLDER];
    }
}
