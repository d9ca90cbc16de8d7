#include "store/appender.h"

#include "store/squeeze.h"

enum { WRITE_BYTES = 512 << 10 };

void tl_appender_write_at(TlAppender *appender, const void *bytes, gsize size, guint64 offset)
{
    if (!appender->error)
        tl_store_file_write(appender->file, bytes, size, offset, &appender->error);
}

static void write_pending(TlAppender *appender)
{
    tl_appender_write_at(appender, appender->bytes, appender->size, appender->offset);
    appender->size = 0;
}

TlExtent tl_appender_put(TlAppender *appender, const void *bytes, gsize size)
{
    if (appender->size >= WRITE_BYTES)
        write_pending(appender);
    if (appender->size + tl_squeezed_room(size) > appender->room) {
        appender->room = WRITE_BYTES + tl_squeezed_room(size);
        appender->bytes = g_realloc(appender->bytes, appender->room);
    }
    guint8 *squeezed = appender->bytes + appender->size;
    size = size ? tl_squeeze(bytes, size, squeezed, tl_best_vectors()) : 0;
    TlExtent extent = tl_extent_of(tl_store_file_claim(appender->file, size), squeezed, size);
    if (extent.offset != appender->offset + appender->size) {
        write_pending(appender);
        memmove(appender->bytes, squeezed, size);
    }
    appender->offset = extent.offset - appender->size;
    appender->size += size;
    return extent;
}

gboolean tl_appender_flush(TlAppender *appender, GError **error)
{
    write_pending(appender);
    if (appender->error)
        g_propagate_error(error, g_error_copy(appender->error));
    return !appender->error;
}

void tl_appender_clear(TlAppender *appender)
{
    g_clear_pointer(&appender->bytes, g_free);
    g_clear_error(&appender->error);
}
