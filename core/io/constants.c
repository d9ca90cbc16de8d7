#include "io/constants.h"

#include "reader/dialect.h"

/* Each list has names with spaces between, in order of value or of bit. A "-" has no name. */
typedef struct {
    TlFileOp op;
    TlArg arg;
    const char *prefix;
    guint64 value_mask; /* the bits that are one of @values */
    const char *values, *bits;
} Constants;

#define OPEN_FLAGS(architectures_own)                                                              \
    "- - - - - - CREAT EXCL NOCTTY TRUNC APPEND NONBLOCK DSYNC ASYNC " architectures_own           \
    " NOATIME CLOEXEC SYNC PATH TMPFILE"
#define DESCRIPTOR_FLAGS "- - - - - - - - - - - NONBLOCK - - - - - - - CLOEXEC"
#define ANY_VALUE G_MAXUINT64

static const char usual_open_flags[] = OPEN_FLAGS("DIRECT LARGEFILE DIRECTORY NOFOLLOW");

static const Constants all[] = {
    {TL_OP_OPEN, TL_ARG_FLAGS, "O_", 03, "RDONLY WRONLY RDWR", usual_open_flags},
    {TL_OP_DUP, TL_ARG_FLAGS, "O_", 0, "", DESCRIPTOR_FLAGS},
    {TL_OP_PIPE, TL_ARG_FLAGS, "O_", 0, "", DESCRIPTOR_FLAGS},
    {TL_OP_ACCEPT, TL_ARG_FLAGS, "SOCK_", 0, "", DESCRIPTOR_FLAGS},
    {TL_OP_SOCKET, TL_ARG_COMMAND, "AF_", ANY_VALUE,
     "UNSPEC UNIX INET - - - - - - - INET6 - - - - - NETLINK PACKET", ""},
    {TL_OP_SOCKET, TL_ARG_VALUE, "SOCK_", 0xf, "- STREAM DGRAM RAW RDM SEQPACKET",
     DESCRIPTOR_FLAGS},
    {TL_OP_LOOK_UP, TL_ARG_FLAGS, "AT_", 0, "",
     "- - - - - - - - SYMLINK_NOFOLLOW EACCESS - NO_AUTOMOUNT EMPTY_PATH"},
    {TL_OP_SEEK, TL_ARG_COMMAND, "SEEK_", ANY_VALUE, "SET CUR END DATA HOLE", ""},
    {TL_OP_FLOCK, TL_ARG_COMMAND, "LOCK_", 0, "", "SH EX NB UN"},
    {TL_OP_FCNTL, TL_ARG_COMMAND, "F_", ANY_VALUE,
     "DUPFD GETFD SETFD GETFL SETFL GETLK SETLK SETLKW SETOWN GETOWN", ""},
    {TL_OP_MAP, TL_ARG_VALUE, "PROT_", 0, "", "READ WRITE EXEC"},
    {TL_OP_MAP, TL_ARG_FLAGS, "MAP_", 0xf, "- SHARED PRIVATE SHARED_VALIDATE",
     "- - - - FIXED ANONYMOUS - - GROWSDOWN - - DENYWRITE - - - POPULATE - STACK"},
    {TL_OP_CLONE, TL_ARG_FLAGS, "CLONE_", 0, "",
     "- - - - - - - - VM FS FILES SIGHAND PIDFD PTRACE VFORK PARENT THREAD NEWNS SYSVSEM SETTLS "
     "PARENT_SETTID CHILD_CLEARTID DETACHED UNTRACED CHILD_SETTID NEWCGROUP NEWUTS NEWIPC NEWUSER "
     "NEWPID NEWNET IO"},
    {TL_OP_KILL, TL_ARG_VALUE, "SIG", ANY_VALUE,
     "- HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT "
     "STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS",
     ""},
    {TL_OP_FUTEX, TL_ARG_COMMAND, "FUTEX_", 0x7f,
     "WAIT WAKE FD REQUEUE CMP_REQUEUE WAKE_OP LOCK_PI UNLOCK_PI TRYLOCK_PI WAIT_BITSET "
     "WAKE_BITSET WAIT_REQUEUE_PI CMP_REQUEUE_PI LOCK_PI2",
     "- - - - - - - PRIVATE_FLAG CLOCK_REALTIME"},
};

static gboolean is_either(guint32 architecture, const char *first, const char *second)
{
    return architecture == tl_architecture_named(first) ||
           architecture == tl_architecture_named(second);
}

static const char *open_flags_of(guint32 architecture)
{
    if (is_either(architecture, "aarch64", "armv7l"))
        return OPEN_FLAGS("DIRECTORY NOFOLLOW DIRECT LARGEFILE");
    if (is_either(architecture, "ppc64", "ppc") || architecture == tl_architecture_named("ppc64le"))
        return OPEN_FLAGS("DIRECTORY NOFOLLOW LARGEFILE DIRECT");
    return usual_open_flags;
}

/* Appends a "|" and the name, or returns FALSE if there is none. */
static gboolean append_name(GString *text, const char *prefix, const char *list, guint64 index)
{
    g_auto(GStrv) names = g_strsplit(list, " ", 0);
    if (index >= g_strv_length(names) || *names[index] == '-')
        return FALSE;
    g_string_append_printf(text, "|%s%s", prefix, names[index]);
    return TRUE;
}

static void append_names(GString *text, const Constants *constants, const char *bits, guint64 value)
{
    gsize start = text->len;
    if (constants->value_mask &&
        append_name(text, constants->prefix, constants->values, value & constants->value_mask))
        value &= ~constants->value_mask;
    for (guint bit = 0; bit < 32; bit++)
        if (value >> bit & 1 && append_name(text, constants->prefix, bits, bit))
            value &= ~(G_GUINT64_CONSTANT(1) << bit);
    if (value || text->len == start)
        g_string_append_printf(text,
                               constants->value_mask == ANY_VALUE ? "|%" G_GUINT64_FORMAT
                                                                  : "|%#" G_GINT64_MODIFIER "x",
                               value);
    g_string_erase(text, (gssize)start, 1);
}

gboolean tl_append_constant(GString *text, guint32 architecture, TlFileOp op, TlArg arg,
                            gint64 value)
{
    if ((arg == TL_ARG_FOLDER || arg == TL_ARG_OTHER_FOLDER) && value == TL_AT_FDCWD) {
        g_string_append(text, "AT_FDCWD");
        return TRUE;
    }
    op = op == TL_OP_SOCKET_PAIR ? TL_OP_SOCKET : op == TL_OP_UNSHARE ? TL_OP_CLONE : op;
    for (const Constants *constants = all; constants < all + G_N_ELEMENTS(all); constants++)
        if (constants->op == op && constants->arg == arg) {
            append_names(text, constants,
                         op == TL_OP_OPEN ? open_flags_of(architecture) : constants->bits,
                         (guint32)value);
            return TRUE;
        }
    return FALSE;
}

void tl_append_error(GString *text, int code)
{
    enum { FIRST_RESTART = 512 };
    static const char *const restarts[] = {"ERESTARTSYS", "ERESTARTNOINTR", "ERESTARTNOHAND",
                                           "ENOIOCTLCMD", "ERESTART_RESTARTBLOCK"};
    guint restart = (guint)(code - FIRST_RESTART);
    const char *name = restart < G_N_ELEMENTS(restarts) ? restarts[restart] : strerrorname_np(code);
    g_string_append_printf(text, "-%d%s%s", code, name ? " " : "", name ? name : "");
}
