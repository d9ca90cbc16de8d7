/* What a reader says about a stream, in time order among its events. */
#pragma once

#include "base/batch.h"

typedef enum {
    TL_NOTICE_BEGIN, /* the stream is being recorded from here on */
    TL_NOTICE_END,
    TL_NOTICE_LOST_EVENTS,
    TL_NOTICE_LOST_PACKETS,
    TL_NOTICE_DAMAGE,     /* events are missing because bytes are unreadable */
    TL_NOTICE_CLOCK_STEP, /* @count events were moved forward, from @end on, to keep the order */
} TlNoticeKind;

typedef struct {
    gint64 end;          /* of the time in which events are missing, before any offset */
    gint64 count;        /* or TL_UNKNOWN */
    const char *message; /* interned, or NULL */
    guint32 channel;
    guint32 kind;
} TlNotice;

void tl_batch_add_notice(TlBatch *batch, gint64 time, guint lane, TlNotice notice);
TlNotice tl_notice_of(TlPayload payload);
