#include "model/mappings.h"

#include "base/text.h"
#include "model/lives.h"
#include "model/processes.h"

/* A build id follows its binary at once, but other processes' may come between. */
enum { BUILD_ID_REACH = 256, MAX_BUILD_ID_BYTES = 64 };

static const char *build_id_of(const TlNow *now)
{
    TlPayload bytes = tl_now_bytes(now, TL_SLOT_BUILD_ID);
    return bytes.size ? tl_intern_hex(bytes.data, MIN(bytes.size, MAX_BUILD_ID_BYTES)) : NULL;
}

void tl_mappings_on_map(TlModel *model, TlNow *now)
{
    TlPayload path = tl_now_bytes(now, TL_SLOT_NAME);
    guint32 thread = now->thread;
    if (tl_class_has(now->class, TL_SLOT_TID)) {
        gint32 pid = tl_now_id(now, TL_SLOT_PID);
        thread = pid > 0 ? tl_lives_find_or_add(model, now, tl_now_id(now, TL_SLOT_TID),
                                                (TlPayload){.data = path.data, .size = 0})
                         : TL_NOBODY;
        tl_processes_identify(model, thread, pid, FALSE);
    }
    guint64 start = tl_now_integer(now, TL_SLOT_ADDRESS, 0),
            end = start + tl_now_integer(now, TL_SLOT_SIZE, 0);
    TL_APPEND(model->trace->mappings, TlMapping,
              .path = tl_intern((const char *)path.data, path.size), .build_id = build_id_of(now),
              .time = now->time, .start = start, .end = end < start ? G_MAXUINT64 : end,
              .offset = tl_now_integer(now, TL_SLOT_OFFSET, 0), .thread = thread, .host = now->host,
              .kind = tl_class_has(now->class, TL_SLOT_OFFSET)   ? TL_MAPPING_FILE
                      : tl_now_integer(now, TL_SLOT_FLAGS, TRUE) ? TL_MAPPING_SHIFTED
                                                                 : TL_MAPPING_ABSOLUTE);
}

void tl_mappings_on_build_id(TlModel *model, TlNow *now)
{
    GArray *mappings = model->trace->mappings;
    guint64 start = tl_now_integer(now, TL_SLOT_ADDRESS, 0);
    for (guint i = mappings->len; i-- > 0 && mappings->len - i <= BUILD_ID_REACH;) {
        TlMapping *mapping = TL_AT(mappings, TlMapping, i);
        if (mapping->start == start && mapping->thread == now->thread) {
            mapping->build_id = build_id_of(now);
            return;
        }
    }
}
