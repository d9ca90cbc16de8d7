#include "io/tree.h"

#include "base/prefetch.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Folders above this many are left out of a path. Aliases can even make the tree a circle. */
enum { MAX_DEPTH = 256 };

enum { GUESSES = 1 << 17 };

struct TlTree {
    GHashTable *names;
    TlName *guesses[GUESSES]; /* by the hash of a path: what it stood for the last time */
    GStringChunk *texts;
    GString *path;
    guint32 generation; /* rises when a folder moves */
};

TlConduit *tl_conduit_new(void)
{
    return tl_conduit_ref(g_new0(TlConduit, 1));
}

TlConduit *tl_conduit_ref(TlConduit *conduit)
{
    if (conduit)
        conduit->refs++;
    return conduit;
}

void tl_conduit_unref(TlConduit *conduit)
{
    if (!conduit || --conduit->refs)
        return;
    tl_attachment_clear(&conduit->attachment);
    g_free(conduit);
}

TlNode *tl_node_new(const char *prefix)
{
    TlNode *node = g_new(TlNode, 1);
    *node = (TlNode){.refs = 1, .prefix = prefix};
    return node;
}

TlNode *tl_node_ref(TlNode *node)
{
    if (node)
        node->refs++;
    return node;
}

void tl_node_unref(TlNode *node)
{
    if (!node || --node->refs)
        return;
    tl_attachment_clear(&node->history);
    tl_attachment_clear(&node->locks);
    tl_conduit_unref(node->fifo);
    g_free(node);
}

static guint hash_name(gconstpointer data)
{
    const TlName *name = data;
    guint hash = (guint)(GPOINTER_TO_SIZE(name->folder) >> 4);
    for (guint32 i = 0; i < name->length; i++)
        hash = (hash ^ (guchar)name->text[i]) * 16777619;
    return hash;
}

static gboolean names_equal(gconstpointer first, gconstpointer second)
{
    const TlName *a = first, *b = second;
    return a->folder == b->folder && a->length == b->length &&
           memcmp(a->text, b->text, a->length) == 0;
}

static void free_name(gpointer data)
{
    TlName *name = data;
    tl_attachment_clear(&name->history);
    tl_attachment_clear(&name->gate);
    tl_node_unref(name->node);
    tl_node_unref(name->folder);
    g_free(name);
}

TlTree *tl_tree_new(void)
{
    TlTree *tree = g_new0(TlTree, 1);
    tree->names = g_hash_table_new_full(hash_name, names_equal, free_name, NULL);
    tree->texts = g_string_chunk_new(1 << 16);
    tree->path = g_string_new(NULL);
    tree->generation = 1;
    return tree;
}

void tl_tree_free(TlTree *tree)
{
    g_hash_table_unref(tree->names);
    g_string_chunk_free(tree->texts);
    g_string_free(tree->path, TRUE);
    g_free(tree);
}

static gboolean is_called(const TlName *name, const char *text)
{
    return name->length == strlen(text) && memcmp(name->text, text, name->length) == 0;
}

static TlArea area_of(const TlName *name)
{
    const TlName *above = name->folder->name;
    if (above)
        return above->area == TL_AREA_DEVICES && is_called(name, "shm") ? TL_AREA_FILES
                                                                        : above->area;
    if (!g_str_equal(name->folder->prefix, "/"))
        return TL_AREA_FILES;
    if (is_called(name, "dev"))
        return TL_AREA_DEVICES;
    return is_called(name, "proc") || is_called(name, "sys") ? TL_AREA_KERNEL : TL_AREA_FILES;
}

static TlName *find_name(TlTree *tree, const TlName *wanted)
{
    TlName *name = g_hash_table_lookup(tree->names, wanted);
    if (name)
        return name;
    name = g_malloc(sizeof *name + wanted->length);
    *name = (TlName){.folder = tl_node_ref(wanted->folder),
                     .text = memcpy(name + 1, wanted->text, wanted->length),
                     .length = wanted->length,
                     .state = wanted->folder->is_new ? TL_NAME_ABSENT : TL_NAME_UNKNOWN,
                     .area = area_of(wanted)};
    name->folder->has_names = TRUE;
    g_hash_table_add(tree->names, name);
    return name;
}

/* A folder on the way to a name may be missing, so its state stays as it is. */
static TlNode *node_of(TlName *name)
{
    if (!name->node) {
        name->node = tl_node_new("?/");
        name->node->name = name;
    }
    return name->node;
}

TlNode *tl_name_node(TlName *name)
{
    name->state = TL_NAME_PRESENT;
    return node_of(name);
}

static TlName *walk_down(TlTree *tree, const TlNode *root, TlNode *node, TlPayload path,
                         TlNode **reached, guint *depth)
{
    const char *at = (const char *)path.data, *end = at + path.size;
    TlName *name = NULL; /* if there is one, @node is its folder */
    *depth = 0;
    for (const char *slash; at < end; at = slash + 1) {
        slash = memchr(at, '/', end - at) ?: end;
        TlName step = {.text = at, .length = (guint32)(slash - at)};
        if (step.length == 0 || (step.length == 1 && *at == '.'))
            continue;
        step.folder = node = name ? node_of(name) : node;
        name = NULL;
        gboolean goes_up = step.length == 2 && is_called(&step, "..");
        if (goes_up && node->name && !is_called(node->name, "..")) {
            node = node->name->folder;
            *depth -= *depth > 0;
        } else if (!goes_up || node != root) {
            name = find_name(tree, &step);
            ++*depth;
        }
    }
    *reached = node;
    return name;
}

/* The number of names in @path if it leads straight down from @start to @name, or else 0. */
static guint depth_on_path(const TlName *name, const TlNode *start, TlPayload path)
{
    const guint8 *first = path.data + (path.data[0] == '/'), *end = path.data + path.size;
    for (guint depth = 1;; depth++) {
        if (end - first < name->length || is_called(name, "..") ||
            memcmp(end - name->length, name->text, name->length) != 0)
            return 0;
        end -= name->length;
        if (end == first)
            return name->folder == start ? depth : 0;
        const TlName *above = name->folder->name;
        if (*--end != '/' || !above || above->node != name->folder)
            return 0;
        name = above;
    }
}

static TlName **guess_at(TlTree *tree, TlPayload path)
{
    return &tree->guesses[XXH3_64bits(path.data, path.size) % GUESSES];
}

TlName *tl_tree_resolve(TlTree *tree, TlNode *root, TlNode *folder, TlPayload path,
                        TlNode **reached, guint *depth)
{
    TlNode *start = path.data[0] == '/' ? root : folder;
    TlName **guess = guess_at(tree, path);
    if (*guess && (*depth = depth_on_path(*guess, start, path)))
        return *guess;
    return *guess = walk_down(tree, root, start, path, reached, depth);
}

void tl_tree_prefetch(TlTree *tree, const TlPayload *paths, guint count)
{
    TlName **guesses[TL_MAX_PREFETCHED_PATHS];
    for (guint i = 0; i < count; i++)
        tl_prefetch(guesses[i] = guess_at(tree, paths[i]));
    for (guint i = 0; i < count; i++)
        if (*guesses[i]) {
            tl_prefetch(&(*guesses[i])->node);
            tl_prefetch((*guesses[i]) + 1);
        }
    for (guint i = 0; i < count; i++)
        if (*guesses[i])
            tl_prefetch((*guesses[i])->node);
}

const char *tl_tree_keep(TlTree *tree, const char *text)
{
    return g_string_chunk_insert_const(tree->texts, text);
}

const char *tl_tree_path(TlTree *tree, TlName *name)
{
    if (name->path_generation == tree->generation)
        return name->path;
    const TlName *names[MAX_DEPTH] = {name};
    guint depth = 1;
    for (; depth < MAX_DEPTH && names[depth - 1]->folder->name; depth++)
        names[depth] = names[depth - 1]->folder->name;
    GString *path = g_string_assign(tree->path, names[depth - 1]->folder->prefix);
    while (depth-- > 0) {
        g_string_append_len(path, names[depth]->text, names[depth]->length);
        if (depth)
            g_string_append_c(path, '/');
    }
    name->path_generation = tree->generation;
    return name->path = tl_tree_keep(tree, path->str);
}

void tl_name_bind(TlName *name, TlNode *node)
{
    TlNode *earlier = name->node;
    name->node = tl_node_ref(node);
    name->state = node ? TL_NAME_PRESENT : TL_NAME_ABSENT;
    if (node)
        node->name = name;
    tl_node_unref(earlier);
}

void tl_tree_rename(TlTree *tree, TlName *from, TlName *to, gboolean exchanges)
{
    TlNode *moved = tl_node_ref(tl_name_node(from));
    TlNode *other = exchanges ? tl_name_node(to) : NULL;
    tree->generation += moved->has_names || (other && other->has_names);
    tl_name_bind(from, other);
    tl_name_bind(to, moved);
    tl_node_unref(moved);
}
