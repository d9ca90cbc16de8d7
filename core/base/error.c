#include "base/error.h"

#include <errno.h>

/* Not G_DEFINE_QUARK(), whose cached value two threads may write at once. */
GQuark tl_error_quark(void)
{
    return g_quark_from_static_string("threadline");
}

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
