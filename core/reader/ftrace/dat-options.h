/* The options of a trace.dat that mean the same in both versions. */
#pragma once

#include "reader/ftrace/dat-file.h"

/* In version 7, a section has the id of the option that points to it. */
typedef enum {
    TL_DAT_DONE,
    TL_DAT_DATE,
    TL_DAT_CPUSTAT,
    TL_DAT_BUFFER,
    TL_DAT_TRACECLOCK,
    TL_DAT_UNAME,
    TL_DAT_HOOK,
    TL_DAT_OFFSET,
    TL_DAT_CPUCOUNT,
    TL_DAT_VERSION,
    TL_DAT_PROCMAPS,
    TL_DAT_TRACEID,
    TL_DAT_TIME_SHIFT,
    TL_DAT_GUEST,
    TL_DAT_TSC2NSEC,
    TL_DAT_STRINGS,
    TL_DAT_HEADER_INFO,
    TL_DAT_FTRACE_EVENTS,
    TL_DAT_EVENT_FORMATS,
    TL_DAT_KALLSYMS,
    TL_DAT_PRINTK,
    TL_DAT_CMDLINES,
    TL_DAT_BUFFER_TEXT,
    TL_DAT_SAVED_TGIDS = 32, /* from gpuvis's trace-cmd */
} TlDatOption;

/* One that is not used gets a finding. */
void tl_dat_apply_option(TlDatFile *file, guint id, TlBytes option);
