/* The error domain of the core library. */
#pragma once

#include <glib.h>

#define TL_ERROR (tl_error_quark())

typedef enum {
    TL_ERROR_INPUT,    /* a trace or another input cannot be read */
    TL_ERROR_DECLINED, /* perhaps valid, but for another reader */
    TL_ERROR_USAGE,    /* a wrong option or expression */
    TL_ERROR_OUTPUT,
    TL_ERROR_STORE,     /* our own store cannot be written, or is damaged */
    TL_ERROR_CUT_SHORT, /* the store proved damaged after some output was written */
} TlError;

GQuark tl_error_quark(void);

/* Sets @error, unless it is set already, and returns FALSE. */
gboolean tl_fail(GError **error, TlError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Like tl_fail(), with "PATH: " and the text of errno as the message. */
gboolean tl_fail_errno(GError **error, TlError code, const char *path);
