/* Who belongs to whom: each process's threads and children, in order of birth. */
#pragma once

#include "store/trace.h"

/* Lists are linked by index, and end with TL_NOBODY, whose children are the roots. */
typedef struct {
    guint32 *first_child, *next_sibling; /* by process */
    guint32 *first_thread;               /* by process */
    guint32 *next_thread;                /* by thread */
    guint32 *order;                      /* the processes, depth first, parents first */
    guint32 *depth;                      /* by process */
    guint32 n_processes;                 /* in @order */
} TlFamily;

TlFamily *tl_family_new(const TlTrace *trace);
void tl_family_free(TlFamily *family);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlFamily, tl_family_free)

/* From the first birth of its threads to the last end, within the trace. */
TlRange tl_family_life(const TlFamily *family, const TlTrace *trace, guint32 process);
/* When its last thread ended, or TL_UNKNOWN. */
gint64 tl_family_end(const TlFamily *family, const TlTrace *trace, guint32 process);
