#include "base/error.h"

#include <errno.h>

G_DEFINE_QUARK(threadline, tl_error)

gboolean tl_fail(GError **error, TlError code, const char *format, ...)
{
    if (error && !*error) {
        va_list arguments;
        va_start(arguments, format);
        *error = g_error_new_valist(TL_ERROR, (int)code, format, arguments);
        va_end(arguments);
    }
    return FALSE;
}

gboolean tl_fail_errno(GError **error, TlError code, const char *path)
{
    return tl_fail(error, code, "%s: %s", path, g_strerror(errno));
}
