/* Pairs the ends of spans as they come in order of time, and gives each span a level. */
#pragma once

#include "spans/record.h"

/* A span's beginning or end. */
typedef struct {
    gint64 time;
    guint32 thread; /* or TL_NOBODY */
    guint32 lane;
    const TlClass *class; /* of its event */
    guint32 rule;         /* only ends of one rule make a pair */
    guint64 key;          /* a hash of what else must be equal in both; 0 if nothing */
    gboolean is_async;
    gboolean survives_exec;
    guint32 name;           /* of a beginning */
    gboolean is_unfinished; /* of a beginning: its end will not be the true one */
    gint64 duration;        /* of an end, if the tracer measured it; else TL_UNKNOWN */
} TlSpanEdge;

typedef void (*TlSpanSink)(const TlSpanInstance *span, gpointer data);

typedef struct TlPairing TlPairing;

TlPairing *tl_pairing_new(const TlTrace *trace, TlSpanSink sink, gpointer data);
void tl_pairing_free(TlPairing *pairing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlPairing, tl_pairing_free)

void tl_pairing_begin(TlPairing *pairing, const TlSpanEdge *edge);
/* Ends the latest open span of that rule and key. FALSE if there is none. */
gboolean tl_pairing_end(TlPairing *pairing, const TlSpanEdge *edge);
/* The program that began @thread's spans is gone. */
void tl_pairing_exec(TlPairing *pairing, guint32 thread, gint64 time);
/* Gives out what is still open, as unfinished. */
void tl_pairing_finish(TlPairing *pairing);
