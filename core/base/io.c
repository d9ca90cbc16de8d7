#include "base/io.h"

#include "base/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

gssize tl_read_at(int fd, void *buffer, gsize size, guint64 offset)
{
    gsize done = 0;
    while (done < size) {
        ssize_t got = pread(fd, (char *)buffer + done, size - done, (off_t)(offset + done));
        if (got < 0 && errno != EINTR)
            return -1;
        if (got == 0)
            break;
        done += MAX(got, 0);
    }
    return (gssize)done;
}

gssize tl_read_path_at(const char *path, void *buffer, gsize size, guint64 offset)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return -1;
    gssize got = tl_read_at(fd, buffer, size, offset);
    int cause = errno;
    close(fd);
    errno = cause;
    return got;
}

gboolean tl_write_at(int fd, const void *buffer, gsize size, guint64 offset)
{
    for (gsize done = 0; done < size;) {
        ssize_t put = pwrite(fd, (const char *)buffer + done, size - done, (off_t)(offset + done));
        if (put < 0 && errno != EINTR)
            return FALSE;
        done += MAX(put, 0);
    }
    return TRUE;
}

void tl_uncache(int fd, guint64 offset, guint64 size)
{
    if (size) /* 0 would mean all the rest */
        posix_fadvise(fd, (off_t)offset, (off_t)size, POSIX_FADV_DONTNEED);
}

void tl_uncache_path(const char *path, guint64 offset, guint64 size)
{
    int fd = size ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (fd < 0)
        return;
    tl_uncache(fd, offset, size);
    close(fd);
}

GPtrArray *tl_list_folder(const char *path, GError **error)
{
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, versionsort);
    if (count < 0) {
        tl_fail_errno(error, TL_ERROR_INPUT, path);
        return NULL;
    }
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (!g_str_equal(name, ".") && !g_str_equal(name, ".."))
            g_ptr_array_add(paths, g_build_filename(path, name, NULL));
        free(entries[i]);
    }
    free((void *)entries);
    return paths;
}

void tl_populate(void *memory, gsize size)
{
    gsize into_page = (guintptr)memory % getpagesize();
    madvise((char *)memory - into_page, into_page + size, MADV_POPULATE_WRITE);
}

gboolean tl_copy_descriptor(int fd, const char *path, GError **error)
{
    int out = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    char block[1 << 16];
    gssize got = out < 0 ? -1 : 1;
    for (guint64 at = 0; got > 0 && (got = TEMP_FAILURE_RETRY(read(fd, block, sizeof block))) > 0;
         at += got)
        got = tl_write_at(out, block, got, at) ? got : -1;
    if (got < 0)
        tl_fail_errno(error, TL_ERROR_OUTPUT, path);
    if (out >= 0)
        close(out);
    return got == 0;
}
