/* The ways in which files come into a window: dialogs and drops. */
#pragma once

#include "trace-view.h"

typedef enum {
    TL_OPEN_FOLDER,
    TL_OPEN_FILE,
    TL_OPEN_ANOTHER, /* onto the same timeline */
    TL_OPEN_ANOTHER_FILE,
    TL_OPEN_CONFIG,
    TL_OPEN_MARKS,
    TL_OPEN_SYSROOT,
    TL_OPEN_KALLSYMS,
} TlOpening;

/* @what is a TlOpening. */
void tl_ask_to_open(TlTraceView *view, int what);
/* Opens in @view what is dropped on @target, which must not outlive it. */
void tl_accept_drops(GtkWidget *target, TlTraceView *view);
