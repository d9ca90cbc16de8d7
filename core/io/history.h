/* Who last changed a name or a part of a file, and who has looked at it since. A new use is
 * compared with those, so n processes that overwrite each other give n - 1 conflicts, and not one
 * for each pair. */
#pragma once

#include "io/order.h"

typedef enum {
    TL_USE_NONE,
    /* Of contents. */
    TL_USE_READ,
    TL_USE_WRITE,
    TL_USE_APPEND, /* or any other write whose place is unknown, or that is meant to be shared */
    TL_USE_TRUNCATE,
    /* Of a name. */
    TL_USE_FIND,
    TL_USE_MISS,
    TL_USE_ENSURE, /* an open that would have created it */
    TL_USE_CREATE,
    TL_USE_REMOVE,
    TL_USE_REPLACE,
    TL_USE_KINDS,
} TlUseKind;

typedef struct {
    TlRange when;
    TlEpoch epoch;
    guint32 thread;
    guint16 class_id; /* of the call's entry */
    guint8 kind;
    guint8 is_probe; /* a stat or its like, for which a missing name is an ordinary answer */
} TlFileUse;

typedef struct {
    const TlHappensBefore *order;
    /* @earlier is of another process, and nothing makes it come before the new use. */
    void (*conflict)(gpointer data, const TlFileUse *earlier, const TlFileUse *use);
    gpointer data;
    gboolean has_forgotten; /* a change may have had more conflicts than were told */
} TlHistories;

/* Each takes the attachment of a name or a node, and keeps the history there. */
void tl_history_use_name(TlHistories *histories, TlAttachment *place, const TlFileUse *use);
/* As a folder on the way to another name, which is not remembered. */
void tl_history_pass_name(TlHistories *histories, const TlAttachment *place, const TlFileUse *use);
/* @bytes is the part of the file. A read that @reaches_end would have seen an append. */
void tl_history_use_contents(TlHistories *histories, TlAttachment *place, const TlFileUse *use,
                             TlRange bytes, gboolean reaches_end);
/* What @process knows to be done is complete for anyone who finds the file by its new name. */
void tl_history_publish(TlHistories *histories, TlAttachment *place, guint32 process);
