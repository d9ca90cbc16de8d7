/* The part of the file system that a trace shows: names, and the files that they stand for. */
#pragma once

#include "base/field.h"

/* What an analysis keeps with a name, file or conduit. */
typedef struct {
    gpointer data;
    GDestroyNotify free;
} TlAttachment;

static inline void tl_attachment_clear(TlAttachment *attachment)
{
    if (attachment->data)
        attachment->free(attachment->data);
}

/* One direction of a pipe or socket. */
typedef struct {
    guint refs;
    TlAttachment attachment;
} TlConduit;

TlConduit *tl_conduit_new(void);
/* Both take NULL. */
TlConduit *tl_conduit_ref(TlConduit *conduit);
void tl_conduit_unref(TlConduit *conduit);

typedef struct TlName TlName;

/* A file or folder, whatever it is called. */
typedef struct {
    guint refs;
    guint8 is_new;      /* it was made during the trace */
    guint8 has_names;   /* it is a folder in which something was looked up */
    guint8 is_device;   /* it was made by mknod, and is no FIFO */
    TlName *name;       /* its present or last; NULL for a root, or if it is unknown */
    const char *prefix; /* without a name: what the paths under it begin with */
    TlConduit *fifo;    /* if it is known to be one */
    TlAttachment history, locks;
} TlNode;

typedef enum { TL_NAME_UNKNOWN, TL_NAME_PRESENT, TL_NAME_ABSENT } TlNameState;

typedef enum { TL_AREA_FILES, TL_AREA_DEVICES, TL_AREA_KERNEL /* /proc and /sys */ } TlArea;

/* An entry of a folder. It lasts as long as the tree. */
struct TlName {
    TlAttachment history, gate;
    const char *path; /* private, like its generation */
    guint32 path_generation;

    /* What each lookup reads comes last, next to the text's bytes. */
    TlNode *node; /* or NULL */
    TlNode *folder;
    const char *text; /* not terminated */
    guint32 length;
    guint8 state, area;
    guint8 is_lock_file;                  /* it was last made by an exclusive open */
    guint8 is_judged : 1, is_changed : 1; /* what changed-names.c has found */
};

/* A file or folder whose name is unknown. @prefix is static. */
TlNode *tl_node_new(const char *prefix);
/* Both take NULL. */
TlNode *tl_node_ref(TlNode *node);
void tl_node_unref(TlNode *node);

typedef struct TlTree TlTree;

TlTree *tl_tree_new(void);
void tl_tree_free(TlTree *tree);

/* The name that @path stands for, where links are not followed. NULL for a root, or a folder that
 * is only known as "."; that is then in *@reached. *@depth gets the number of names on the way. */
TlName *tl_tree_resolve(TlTree *tree, TlNode *root, TlNode *folder, TlPayload path,
                        TlNode **reached, guint *depth);

enum { TL_MAX_PREFETCHED_PATHS = 64 };

/* Says which paths are about to be resolved. A build names more files than fit the processor's
 * cache, and many are fetched from memory at once in the time of one. */
void tl_tree_prefetch(TlTree *tree, const TlPayload *paths, guint count);

/* Equal paths are the same pointer, which lasts as long as @tree. */
const char *tl_tree_path(TlTree *tree, TlName *name);
/* Keeps a text in the same way. */
const char *tl_tree_keep(TlTree *tree, const char *text);

/* The file of a name that is now known to be present. */
TlNode *tl_name_node(TlName *name);
/* Makes @name stand for @node, or with NULL for nothing. */
void tl_name_bind(TlName *name, TlNode *node);
void tl_tree_rename(TlTree *tree, TlName *from, TlName *to, gboolean exchanges);
