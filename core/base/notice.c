#include "base/notice.h"

#include "base/catalog.h"

void tl_batch_add_notice(TlBatch *batch, gint64 time, guint lane, TlNotice notice)
{
    guint32 offset = batch->n_bytes;
    tl_batch_put(batch, &notice, sizeof notice);
    tl_batch_add(batch, time, TL_CLASS_NOTICE, lane, offset);
}

TlNotice tl_notice_of(TlPayload payload)
{
    TlNotice notice;
    memcpy(&notice, payload.data, sizeof notice);
    return notice;
}
