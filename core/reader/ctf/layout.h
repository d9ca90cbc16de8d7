/* What CTF metadata says, whichever version it was written in. Names are interned. */
#pragma once

#include "base/array.h"
#include "base/field.h"

typedef enum {
    TL_CTF_INTEGER,
    TL_CTF_VARINT,
    TL_CTF_REAL,
    TL_CTF_STRING, /* NUL-terminated */
    TL_CTF_TEXT,   /* with a length in bytes */
    TL_CTF_STRUCT,
    TL_CTF_ARRAY,
    TL_CTF_VARIANT,
} TlCtfKind;

/* What an integer of a header or a packet context tells the decoder. */
typedef enum {
    TL_CTF_NO_ROLE,
    TL_CTF_MAGIC,
    TL_CTF_STREAM_CLASS,
    TL_CTF_STREAM_INSTANCE,
    TL_CTF_TIMESTAMP,
    TL_CTF_END_TIMESTAMP,
    TL_CTF_CONTENT_BITS,
    TL_CTF_PACKET_BITS,
    TL_CTF_SEQUENCE_NUMBER,
    TL_CTF_DISCARDED,
    TL_CTF_CPU,
    TL_CTF_EVENT_CLASS,
    TL_CTF_ROLE_COUNT,
} TlCtfRole;

typedef enum {
    TL_CTF_PACKET_HEADER,
    TL_CTF_PACKET_CONTEXT,
    TL_CTF_EVENT_HEADER,
    TL_CTF_COMMON_CONTEXT,
    TL_CTF_SPECIFIC_CONTEXT,
    TL_CTF_PAYLOAD,
    TL_CTF_RELATIVE, /* as an origin: search outwards from the field that asks */
} TlCtfScope;

typedef enum { TL_CTF_TRACE_ORDER, TL_CTF_LITTLE_ENDIAN, TL_CTF_BIG_ENDIAN } TlCtfByteOrder;

typedef struct TlCtfType TlCtfType;

typedef struct {
    const char *name;
    const TlCtfType *type;
    /* Of a variant's option: the TlLabel ranges that select it, or NULL to use those of the
     * selector's label that is named @label. */
    GArray *ranges;
    const char *label;
} TlCtfMember;

struct TlCtfType {
    TlCtfKind kind;
    guint32 bits, align; /* a structure's members may raise its alignment */
    TlCtfByteOrder order;
    gboolean is_signed, hex, is_character;
    gboolean is_optional; /* a variant that is empty if no option is selected */
    TlCtfRole role;
    const char *clock;
    GArray *labels, *members;
    const TlCtfType *element;
    guint64 length;
    /* The field that holds the length or the selector, as names from @origin, in which NULL steps
     * out of a structure. NULL if @length is fixed. */
    GArray *path;
    TlCtfScope origin;
};

static inline gboolean tl_ctf_is_integer(const TlCtfType *type)
{
    return type->kind == TL_CTF_INTEGER || type->kind == TL_CTF_VARINT;
}

typedef struct {
    const char *name, *uuid;
    guint64 frequency;
    gint64 offset_seconds, offset_cycles;
    gboolean frequency_is_implied;
} TlCtfClock;

typedef struct {
    guint64 id;
    const char *clock; /* or NULL for the one that its timestamps name */
    const TlCtfType *packet_context, *event_header, *common_context;
} TlCtfStreamClass;

typedef struct {
    const char *name;
    guint64 id, stream_id;
    const TlCtfType *context, *payload;
} TlCtfEventClass;

typedef struct {
    guint version; /* 1 or 2 */
    gboolean big_endian;
    const char *uuid;
    const TlCtfType *packet_header;
    GHashTable *environment; /* name to text */
    GArray *clocks, *streams, *events;
    GPtrArray *types, *arrays; /* owned */
} TlCtfLayout;

TlCtfLayout *tl_ctf_layout_new(guint version);
void tl_ctf_layout_free(TlCtfLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlCtfLayout, tl_ctf_layout_free)

/* These live as long as the layout. */
TlCtfType *tl_ctf_layout_type(TlCtfLayout *layout, TlCtfType model);
GArray *tl_ctf_layout_array(TlCtfLayout *layout, guint element_size);

/* The clock's zero in nanoseconds since its origin; FALSE, with 0, if that is out of range. */
gboolean tl_ctf_clock_offset(const TlCtfClock *clock, gint64 *ns);
/* The usual text of a UUID, interned. */
const char *tl_ctf_uuid_text(const guint8 *bytes);
