/* The state of the traced kernel that a replay keeps: each process's descriptors and folders. */
#pragma once

#include "io/descriptors.h"
#include "io/signatures.h"
#include "store/trace.h"

/* One system call, with what its arguments stood for when it began. */
typedef struct {
    TlFileOp op;
    guint16 class_id; /* of its entry */
    guint32 thread, process, host;
    TlRange when;
    gint64 result; /* TL_UNKNOWN until it returns */
    gint64 args[TL_ARGS];
    TlOpenFile *files[2]; /* of FD and OTHER_FD, or NULL; an open's first is what it opened */
    gint64 offsets[2];    /* at which it read or wrote each; TL_UNKNOWN if that is not known */
    TlName *names[2];     /* of PATH and OTHER_PATH, or NULL */
    guint depths[2];      /* how many names led to each, itself included */
    TlNode *folder;       /* what PATH stands for if that has no name, as "." may not */
    gboolean lacks_name;  /* it has a path that the trace does not */
    gboolean creates;     /* it gave a file a name that is known to have been free */
    guint32 child;        /* the process that a clone made, or that a wait returned; or TL_NOBODY */
} TlFileCall;

static inline gint64 tl_call_flags(const TlFileCall *call)
{
    return call->args[TL_ARG_FLAGS] == TL_UNKNOWN ? 0 : call->args[TL_ARG_FLAGS];
}

static inline gboolean tl_call_succeeded(const TlFileCall *call)
{
    return call->result != TL_UNKNOWN && !tl_result_is_error(call->result);
}

/* Whether an mmap lets the process change the file. */
static inline gboolean tl_call_maps_for_writing(const TlFileCall *call)
{
    return tl_call_flags(call) & TL_MAP_SHARED && call->args[TL_ARG_VALUE] & TL_PROT_WRITE;
}

/* What an analysis is told during a replay. Each function may be NULL. */
typedef struct {
    void (*entered)(gpointer data, const TlFileCall *call);
    /* After it has taken effect. One that never returns comes when its thread's calls end. */
    void (*returned)(gpointer data, const TlFileCall *call);
    /* @call, which is a futex or a kill, woke a thread of another process. */
    void (*woke)(gpointer data, const TlFileCall *call, guint32 process);
    void (*forked)(gpointer data, guint32 parent, guint32 child);
    /* Before the descriptor goes. */
    void (*closing)(gpointer data, guint32 process, TlOpenFile *file);
    void (*ended)(gpointer data, guint32 process);
} TlReplayObserver;

typedef struct {
    guint refs;
    TlNode *root, *working;
} TlFolders;

typedef struct {
    TlDescriptorTable *table;
    TlFolders *folders;
} TlProcessFiles;

typedef struct {
    const TlTrace *trace;
    const TlReplayObserver *observer;
    gpointer data;
    TlTree *tree;
    TlNode **roots;            /* by host */
    TlProcessFiles *processes; /* empty until it is first asked for */
    guint n_labels;            /* of pipes and sockets */
} TlKernel;

void tl_kernel_init(TlKernel *kernel, const TlTrace *trace, const TlReplayObserver *observer,
                    gpointer data);
void tl_kernel_clear(TlKernel *kernel);

TlProcessFiles *tl_kernel_process(TlKernel *kernel, guint32 process);
/* @flags are those of clone. */
void tl_kernel_fork(TlKernel *kernel, guint32 parent, guint32 child, gint64 flags);
void tl_kernel_unshare(TlKernel *kernel, guint32 process, gint64 flags);
void tl_kernel_exec(TlKernel *kernel, guint32 process);
void tl_kernel_exit(TlKernel *kernel, guint32 process);
/* Some of its calls were lost, so its descriptors and its folder may be anything. */
void tl_kernel_forget(TlKernel *kernel, guint32 process);

/* A descriptor that the trace has not shown being opened is an unknown file. NULL if @fd is none.
 */
TlOpenFile *tl_kernel_file(TlKernel *kernel, guint32 process, gint64 fd);
void tl_kernel_install(TlKernel *kernel, guint32 process, gint64 fd, TlOpenFile *file,
                       gboolean closes_on_exec);
/* From @first to @last, which is included. */
void tl_kernel_close(TlKernel *kernel, guint32 process, gint64 first, gint64 last);
/* The path or label of @file, from tl_tree_keep(); NULL if it is unknown. */
const char *tl_kernel_file_name(TlKernel *kernel, const TlOpenFile *file);
/* A label such as "pipe 3", with a number of its own. */
const char *tl_kernel_new_label(TlKernel *kernel, const char *kind);
/* A new open file for @node, of the kind that it is. */
TlOpenFile *tl_open_node(TlNode *node, gint64 flags);
