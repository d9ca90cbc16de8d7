/* What system calls do with files, and where each tracer keeps their arguments. */
#pragma once

#include "base/class.h"

typedef enum {
    TL_OP_NONE,
    TL_OP_USE, /* anything else with a descriptor */
    TL_OP_OPEN,
    TL_OP_CREAT,
    TL_OP_CLOSE,
    TL_OP_CLOSE_RANGE,
    TL_OP_DUP,
    TL_OP_FCNTL,
    TL_OP_IOCTL,
    TL_OP_READ,
    TL_OP_WRITE,
    TL_OP_READ_MESSAGES, /* these two return no count of bytes */
    TL_OP_WRITE_MESSAGES,
    TL_OP_COPY, /* from FD to OTHER_FD; its offsets are pointers */
    TL_OP_MAP,
    TL_OP_SEEK,
    TL_OP_LONG_SEEK, /* it does not return the position */
    TL_OP_TRUNCATE,
    TL_OP_SYNC,
    TL_OP_FLOCK,
    TL_OP_PIPE,
    TL_OP_SOCKET,
    TL_OP_SOCKET_PAIR,
    TL_OP_CONNECT,
    TL_OP_ACCEPT,
    TL_OP_EVENTFD,
    TL_OP_OPEN_OTHER, /* such as an epoll instance */
    TL_OP_CHDIR,
    TL_OP_CHROOT,
    TL_OP_LOOK_UP,
    TL_OP_EXEC,
    TL_OP_REMOVE,
    TL_OP_RENAME,
    TL_OP_MKDIR,
    TL_OP_MKNOD,
    TL_OP_LINK,
    TL_OP_SYMLINK,
    TL_OP_CLONE,
    TL_OP_VFORK,
    TL_OP_UNSHARE,
    TL_OP_WAIT,
    TL_OP_WAITID,
    TL_OP_KILL,
    TL_OP_FUTEX,
} TlFileOp;

typedef enum {
    TL_ARG_FD,
    TL_ARG_OTHER_FD,
    TL_ARG_FOLDER, /* the descriptor that PATH is relative to */
    TL_ARG_OTHER_FOLDER,
    TL_ARG_PATH,
    TL_ARG_OTHER_PATH,
    TL_ARG_FLAGS,
    TL_ARG_COUNT,
    TL_ARG_OFFSET,
    TL_ARG_OTHER_OFFSET,
    TL_ARG_COMMAND,
    TL_ARG_VALUE,
    TL_ARG_ADDRESS,
    TL_ARG_PID,
    TL_ARGS,
} TlArg;

/* Linux's values, which are the same on every architecture that Threadline knows. */
enum {
    TL_O_ACCESS_MODE = 03,
    TL_O_CREAT = 0100,
    TL_O_EXCL = 0200,
    TL_O_TRUNC = 01000,
    TL_O_APPEND = 02000,
    TL_O_CLOEXEC = 02000000,
    TL_O_TMPFILE = 020000000,
    TL_AT_FDCWD = -100,
    TL_AT_EMPTY_PATH = 0x1000,
    TL_PROT_WRITE = 2,
    TL_MAP_SHARED = 1,
    TL_MAP_ANONYMOUS = 0x20,
    TL_ENOENT = 2,
    TL_EAGAIN = 11,
    TL_EEXIST = 17,
    TL_MAX_ERRNO = 4095,
};

enum { TL_MAX_CALL_ARGS = 6 };

/* A system call's entry, as one event class records it. */
typedef struct {
    TlFileOp op;
    gint16 path_field; /* that of TL_ARG_PATH, or -1 */
    guint n_args;
    struct {
        guint8 arg;      /* TlArg */
        guint8 position; /* among the call's arguments in C */
        gint16 field;    /* or -1 if it is in the array of raw arguments, or is not recorded */
    } args[TL_MAX_CALL_ARGS];
} TlSignature;

/* The op is TL_OP_NONE for other classes. */
TlSignature tl_signature_of(const TlClass *class);

typedef struct {
    gint64 numbers[TL_ARGS]; /* TL_UNKNOWN if the call has none, or it is not recorded */
    TlPayload paths[2];      /* empty if it is not recorded */
    gboolean has_path[2];
} TlCallArgs;

void tl_signature_read(const TlSignature *signature, const TlClass *class, TlPayload payload,
                       TlCallArgs *args);

static inline gboolean tl_result_is_error(gint64 result)
{
    return result < 0 && result >= -TL_MAX_ERRNO;
}
