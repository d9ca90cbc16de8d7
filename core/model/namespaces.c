#include "model/namespaces.h"

#include "model/lives.h"
#include "model/processes.h"

/* The kernel's PROC_PID_INIT_INO. LTTng records 0 if it cannot find the namespace. */
#define HOST_NAMESPACE 0xEFFFFFFCU

typedef struct {
    guint32 host, inode;
    gint32 id;
} Key;

struct TlNamespaces {
    GHashTable *threads, *processes; /* by Key */
};

static guint hash_key(gconstpointer data)
{
    const Key *key = data;
    return (key->host * 31 + key->inode) * 65599 + (guint)key->id;
}

static gboolean keys_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(Key)) == 0;
}

TlNamespaces *tl_namespaces_new(void)
{
    TlNamespaces *namespaces = g_new(TlNamespaces, 1);
    namespaces->threads = g_hash_table_new_full(hash_key, keys_equal, g_free, NULL);
    namespaces->processes = g_hash_table_new_full(hash_key, keys_equal, g_free, NULL);
    return namespaces;
}

void tl_namespaces_free(TlNamespaces *namespaces)
{
    g_hash_table_unref(namespaces->threads);
    g_hash_table_unref(namespaces->processes);
    g_free(namespaces);
}

static Key key_of(const TlNow *now, TlSlot id)
{
    return (Key){.host = now->host,
                 .inode = (guint32)tl_now_integer(now, TL_SLOT_OWN_NAMESPACE, 0),
                 .id = tl_now_id(now, id)};
}

static guint32 look_up(GHashTable *table, Key key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(table, &key));
}

static void remember(GHashTable *table, Key key, guint32 index)
{
    g_hash_table_replace(table, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(index));
}

gboolean tl_namespaces_contain(const TlNow *now)
{
    Key key = key_of(now, TL_SLOT_OWN_TID);
    return now->class->virtual_ids && key.inode && key.inode != HOST_NAMESPACE && key.id > 0;
}

static guint32 add_contained_thread(TlModel *model, const TlNow *now)
{
    Key pid = key_of(now, TL_SLOT_OWN_PID);
    guint32 thread = tl_lives_add_unlisted(model, now, tl_now_id(now, TL_SLOT_OWN_TID));
    guint32 process = look_up(model->namespaces->processes, pid);
    if (process) {
        tl_processes_join(model, thread, process);
        return thread;
    }
    tl_processes_create(model, thread, TL_NOBODY);
    if (pid.id > 0) {
        tl_process_of(model, thread)->pid = pid.id;
        remember(model->namespaces->processes, pid, tl_thread(model, thread)->process);
    }
    return thread;
}

guint32 tl_namespaces_owner(TlModel *model, const TlNow *now)
{
    Key tid = key_of(now, TL_SLOT_OWN_TID);
    guint32 running = now->cpu->thread;
    guint32 known = look_up(model->namespaces->threads, tid), owner = known;
    /* A thread that moved while it wrote the event is in the buffer of the CPU that it left. */
    if (running >= TL_FIRST_TASK && tl_task(model, known)->lane < 0)
        owner = running;
    else if (!known || tl_thread(model, known)->end != TL_UNKNOWN)
        owner = add_contained_thread(model, now);
    if (owner != known)
        remember(model->namespaces->threads, tid, owner);
    return owner;
}
