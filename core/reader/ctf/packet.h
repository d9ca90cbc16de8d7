/* Reads and checks the header and context of packets, and finds the next one after damage. */
#pragma once

#include "reader/ctf/decoder.h"

typedef struct {
    guint64 offset;             /* in the file, in bytes */
    guint64 size, content_bits; /* as declared: the file may be shorter */
    const TlCtfStreamPlan *stream;
    gint64 cpu;         /* or -1 */
    guint64 begin, end; /* in cycles; @end is 0 if it is not known */
    guint64 roles[TL_CTF_ROLE_COUNT];
    guint8 role_bits[TL_CTF_ROLE_COUNT];
} TlCtfPacket;

typedef struct {
    char *path;
    const char *shown;
    guint64 size;
    const TlCtfPlan *plan;
} TlCtfFile;

/* The fault of bytes that lack the magic number. */
const char *tl_ctf_no_packet_fault(void);

/* Returns NULL, with @decoder on the first event, or else what is wrong. */
const char *tl_ctf_packet_read(const TlCtfFile *file, guint64 offset, TlCtfDecoder *decoder,
                               TlCtfPacket *packet);
/* Reads the first sound packet from @offset on; FALSE if there is none. */
gboolean tl_ctf_packet_find(const TlCtfFile *file, guint64 offset, TlCtfDecoder *decoder,
                            TlCtfPacket *packet);
