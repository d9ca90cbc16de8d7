/* Open files, and the tables of descriptors that refer to them. */
#pragma once

#include "io/tree.h"

typedef enum {
    TL_FILE_UNKNOWN,
    TL_FILE_REGULAR,
    TL_FILE_PIPE,
    TL_FILE_SOCKET,
    TL_FILE_OTHER,
    TL_FILE_KINDS
} TlFileKind;

/* What open() or its like made. Duplicated and inherited descriptors share it. */
typedef struct {
    guint refs;
    guint descriptors; /* in all tables */
    TlFileKind kind;
    TlNode *node;      /* or NULL */
    const char *label; /* if it has no node, from tl_tree_keep(); or NULL */
    gint64 position;   /* or TL_UNKNOWN */
    gboolean appends;
    gboolean is_stream; /* of a socket: it may be accepted */
    gboolean peer_is_unknown;
    TlConduit *in, *out; /* or NULL */
    guint8 lock;         /* for the analysis of order */
} TlOpenFile;

TlOpenFile *tl_open_file_new(TlFileKind kind);
/* Both take NULL. */
TlOpenFile *tl_open_file_ref(TlOpenFile *file);
void tl_open_file_unref(TlOpenFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlOpenFile, tl_open_file_unref)

typedef struct {
    gint32 fd;
    gboolean closes_on_exec;
    TlOpenFile *file;
} TlDescriptor;

typedef struct {
    guint refs;          /* the processes that share it */
    GArray *descriptors; /* in order */
} TlDescriptorTable;

/* A copy of @other, or if that is NULL an empty one. */
TlDescriptorTable *tl_descriptors_new(const TlDescriptorTable *other);
void tl_descriptors_unref(TlDescriptorTable *table);
/* The index of the first descriptor from @fd on. */
guint tl_descriptors_search(const TlDescriptorTable *table, gint64 fd);
/* NULL if it is not open. The pointer holds until the table changes. */
TlDescriptor *tl_descriptors_find(const TlDescriptorTable *table, gint64 fd);
/* Its fd must not be open. */
void tl_descriptors_add(TlDescriptorTable *table, TlDescriptor descriptor);
void tl_descriptors_remove(TlDescriptorTable *table, guint index);
