/* A site is an address of code, with what it takes to name it later. Sites follow from the trace
 * alone, so they can be stored. Their names cannot: those depend on the binaries at hand. */
#pragma once

#include "store/trace.h"

typedef struct {
    guint64 address;
    /* The first instant and program in which it was met. */
    gint64 time;
    guint32 program;
    guint32 is_nested; /* it was entered from within another call */
    /* For a function of the kernel: the index of its name, plus 1. Then only @host counts. */
    guint32 kernel_name, host;
} TlSite;

typedef struct TlSites TlSites;

TlSites *tl_sites_new(const TlTrace *trace);
void tl_sites_free(TlSites *sites);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSites, tl_sites_free)

/* The number of a site, which is added if it is new. */
guint32 tl_sites_add(TlSites *sites, guint32 program, guint64 address, gint64 time);
/* Speeds up a call of that which soon follows. */
void tl_sites_prefetch(TlSites *sites, guint32 program, guint64 address);
/* The TlSite met so far, by number. */
GArray *tl_sites_list(const TlSites *sites);
