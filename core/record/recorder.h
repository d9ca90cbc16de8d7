/* Makes a recording: starts the tracer, runs or awaits the target, and completes the folder. */
#pragma once

#include "record/plan.h"
#include "store/trace.h"

#include <gio/gio.h>

typedef enum { TL_RECORD_RUNNING, TL_RECORD_SAVING } TlRecordStage;

typedef struct {
    GCancellable *stop; /* ends the recording early, and keeps it */
    /* Both are called on the recording thread. */
    void (*on_stage)(TlRecordStage stage, gpointer data);
    void (*on_warning)(const char *message, gpointer data);
    gpointer data;
} TlRecordObserver;

/* Blocks until the folder is complete, and returns the trace in it. The folder must be new or
 * empty. A program that is still running when the recording ends gets SIGTERM. */
TlTrace *tl_record(const TlRecordSettings *settings, const TlRecordTarget *target,
                   const TlRecordObserver *observer, GError **error);
