/* The block layer's events, as each tracer records them. */
#pragma once

#include "base/class.h"

typedef enum {
    TL_BLOCK_NONE,
    TL_BLOCK_QUEUE, /* a bio is submitted, or a request is put in the scheduler's queue */
    TL_BLOCK_ISSUE,
    TL_BLOCK_REQUEUE,
    TL_BLOCK_COMPLETE,
    TL_BLOCK_DEVICE_NAME,
} TlBlockStep;

typedef enum {
    TL_REQUEST_OTHER,
    TL_REQUEST_READ,
    TL_REQUEST_WRITE,
    TL_REQUEST_FLUSH,
    TL_REQUEST_DISCARD,
    TL_REQUEST_KINDS
} TlRequestKind;

enum { TL_SECTOR_BYTES = 512, TL_MINOR_BITS = 20 };

/* Where the events of a class have their values. */
typedef struct {
    TlBlockStep step;
    int device, sector, n_sectors, operation, error, text; /* indexes of fields, or -1 */
} TlBlockFields;

TlBlockFields tl_block_fields_of(const TlClass *class);

typedef struct {
    guint32 device, n_sectors;
    guint64 sector;
    TlRequestKind kind;
    gboolean failed;
} TlBlockEvent;

/* FALSE if it cannot be understood. */
gboolean tl_block_event_read(const TlBlockFields *fields, const TlClass *class, TlPayload payload,
                             TlBlockEvent *event);
