#include "io/io-wait.h"

typedef struct {
    TlRange when;
    gboolean found;
    TlRequest last;
} Search;

static gboolean keep_last(const TlRequest *request, gpointer data)
{
    Search *search = data;
    gint64 end = request->in_device.end;
    if (!request->unfinished && end >= search->when.begin && end <= search->when.end &&
        (!search->found || end >= search->last.in_device.end)) {
        search->last = *request;
        search->found = TRUE;
    }
    return TRUE;
}

char *tl_request_that_ended(const TlDisks *disks, guint32 host, TlRange when)
{
    /* The wake-up is made in the interrupt that completes it. */
    enum { LONGEST_INTERRUPT_NS = 10000000 };
    Search search = {.when = {MAX(when.begin, when.end - LONGEST_INTERRUPT_NS), when.end}};
    for (guint32 disk = 0; disk < disks->disks->len; disk++)
        if (TL_AT(disks->disks, TlDisk, disk)->host == host)
            tl_disks_visit(disks, disk, (TlRange){search.when.begin - 1, when.end + 1}, keep_last,
                           &search);
    if (!search.found)
        return NULL;
    const TlRequest *request = &search.last;
    const char *device = disks->names->pdata[request->disk],
               *kind = tl_request_kind_name(request->kind);
    if (request->bytes == 0)
        return g_strdup_printf("%s %s", device, kind);
    return g_strdup_printf("%s %s of %" G_GUINT64_FORMAT " bytes at sector %" G_GUINT64_FORMAT,
                           device, kind, request->bytes, request->sector);
}

const char *tl_file_in_use(const TlFiles *files, guint32 thread, gint64 time)
{
    TlAccess access;
    return tl_files_find(files, thread, time, 0, &access) ? tl_file_title(files, access.file)
                                                          : NULL;
}
