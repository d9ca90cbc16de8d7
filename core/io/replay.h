/* Goes through a trace's system calls, keeps each process's descriptors and folders, and tells an
 * observer what each call was about. */
#pragma once

#include "io/ids.h"
#include "io/kernel.h"

#include <gio/gio.h>

typedef struct TlReplay TlReplay;

TlReplay *tl_replay_new(const TlTrace *trace, const TlReplayObserver *observer, gpointer data);
void tl_replay_free(TlReplay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlReplay, tl_replay_free)

TlKernel *tl_replay_kernel(TlReplay *replay);
const TlIds *tl_replay_ids(const TlReplay *replay);
void tl_replay_run(TlReplay *replay, GCancellable *cancellable);

/* These read nothing from the disk. */
gboolean tl_trace_has_calls_of(const TlTrace *trace, TlFileOp op);
/* Whether any call has its path as text, as only LTTng records it. */
gboolean tl_trace_has_file_names(const TlTrace *trace);

/* The events whose loss leaves descriptors and order unknown. */
#define TL_REPLAY_ROLES (TL_SYSCALL_ROLES | TL_ROLE_BIT(TL_ROLE_FORK) | TL_ROLE_BIT(TL_ROLE_EXEC))
