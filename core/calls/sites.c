#include "calls/sites.h"

#include "base/prefetch.h"
#include "symbols/jit.h"
#include "symbols/maps.h"

enum { RECENT_BITS = 18 };

/* Saves the search of the mappings for an address that comes again. */
typedef struct {
    guint64 address;
    TlRange valid;
    guint32 program, site;
} Recent;

/* All that a name depends on. Processes that run the same binary share its sites, wherever each has
 * loaded it, since every question names every site. */
typedef struct {
    const char *path, *build_id;
    guint64 address; /* within that binary */
    guint32 kind;    /* of its mapping */

    /* Code that may be a JIT's has these instead, and its address in memory. */
    const TlMapping *mapping;
    guint32 program;

    guint32 site;
} Key;

struct TlSites {
    TlMaps *maps;
    GArray *list;
    GHashTable *known; /* of Key */
    Recent recent[1 << RECENT_BITS];
};

static guint hash_key(gconstpointer data)
{
    const Key *key = data;
    return (g_direct_hash(key->path) + g_direct_hash(key->mapping) + key->program) * 2654435761U +
           g_int64_hash(&key->address);
}

static gboolean keys_equal(gconstpointer first, gconstpointer second)
{
    const Key *a = first, *b = second;
    return a->path == b->path && a->build_id == b->build_id && a->kind == b->kind &&
           a->mapping == b->mapping && a->address == b->address && a->program == b->program;
}

TlSites *tl_sites_new(const TlTrace *trace)
{
    TlSites *sites = g_new0(TlSites, 1);
    sites->maps = tl_maps_new(trace);
    sites->list = TL_ARRAY_NEW(TlSite);
    sites->known = g_hash_table_new_full(hash_key, keys_equal, g_free, NULL);
    return sites;
}

void tl_sites_free(TlSites *sites)
{
    tl_maps_free(sites->maps);
    g_array_unref(sites->list);
    g_hash_table_unref(sites->known);
    g_free(sites);
}

static Key key_of(const TlMapping *mapping, guint32 program, guint64 address)
{
    if (!mapping || tl_jit_may_use(mapping->path))
        return (Key){.mapping = mapping, .program = program, .address = address};
    if (mapping->kind != TL_MAPPING_ABSOLUTE)
        address = address - mapping->start + mapping->offset;
    return (Key){.path = mapping->path,
                 .build_id = mapping->build_id,
                 .address = address,
                 .kind = mapping->kind};
}

static Recent look_up(TlSites *sites, guint32 program, guint64 address, gint64 time)
{
    Recent found = {.address = address, .program = program};
    const TlMapping *mapping = tl_maps_find(sites->maps, program, address, time, &found.valid);
    Key key = key_of(mapping, program, address);
    key.site = sites->list->len;
    const Key *known = g_hash_table_lookup(sites->known, &key);
    if (!known) {
        TL_APPEND(sites->list, TlSite, .address = address, .time = time, .program = program);
        g_hash_table_add(sites->known, g_memdup2(&key, sizeof key));
    }
    found.site = known ? known->site : key.site;
    return found;
}

static Recent *recent_of(TlSites *sites, guint32 program, guint64 address)
{
    guint64 hash = (address + ((guint64)program << 40)) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return &sites->recent[hash >> (64 - RECENT_BITS)];
}

void tl_sites_prefetch(TlSites *sites, guint32 program, guint64 address)
{
    tl_prefetch_all(recent_of(sites, program, address), sizeof(Recent));
}

guint32 tl_sites_add(TlSites *sites, guint32 program, guint64 address, gint64 time)
{
    Recent *recent = recent_of(sites, program, address);
    if (recent->address != address || recent->program != program ||
        !tl_range_contains(recent->valid, time))
        *recent = look_up(sites, program, address, time);
    return recent->site;
}

GArray *tl_sites_list(const TlSites *sites)
{
    return sites->list;
}
