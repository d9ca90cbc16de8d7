#include "reader/ctf/references.h"

/* A path that steps out of structures can go through the same options again and again. */
enum { MAX_VISITS_FOR_ONE_PATH = 1 << 20 };

typedef struct {
    const char *name;
    const TlCtfType *type;
    TlCtfScope scope;
    int parent, last_child, previous_sibling;
    gboolean is_open; /* it is the current field, or holds it */
    GArray *steps;
    guint step;
} Field;

struct TlCtfFields {
    TlCtfPlan *plan;
    GArray *all;
    int current, last_root;
    GHashTable *registers; /* by place_of() */
};

typedef struct {
    const GArray *path;
    GArray *found; /* of const Field * */
    guint visits;
} Search;

TlCtfFields *tl_ctf_fields_new(TlCtfPlan *plan)
{
    TlCtfFields *fields = g_new(TlCtfFields, 1);
    *fields = (TlCtfFields){
        .plan = plan,
        .all = TL_ARRAY_NEW(Field),
        .current = TL_CTF_NO_FIELD,
        .last_root = TL_CTF_NO_FIELD,
        .registers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return fields;
}

void tl_ctf_fields_free(TlCtfFields *fields)
{
    g_array_unref(fields->all);
    g_hash_table_unref(fields->registers);
    g_free(fields);
}

static Field *field_at(const TlCtfFields *fields, int index)
{
    return index == TL_CTF_NO_FIELD ? NULL : TL_AT(fields->all, Field, index);
}

void tl_ctf_fields_enter(TlCtfFields *fields, TlCtfScope scope, const char *name,
                         const TlCtfType *type, GArray *steps)
{
    Field *parent = field_at(fields, fields->current);
    int *last_sibling = parent ? &parent->last_child : &fields->last_root;
    Field field = {.name = name,
                   .type = type,
                   .scope = scope,
                   .parent = fields->current,
                   .last_child = TL_CTF_NO_FIELD,
                   .previous_sibling = *last_sibling,
                   .is_open = TRUE,
                   .steps = steps,
                   .step = steps->len};
    fields->current = *last_sibling = (int)fields->all->len;
    g_array_append_val(fields->all, field);
}

void tl_ctf_fields_leave(TlCtfFields *fields)
{
    Field *field = TL_AT(fields->all, Field, fields->current);
    field->is_open = FALSE;
    fields->current = field->parent;
}

guint tl_ctf_fields_count(const TlCtfFields *fields)
{
    return fields->all->len;
}

void tl_ctf_fields_truncate(TlCtfFields *fields, guint count)
{
    while (fields->last_root >= (int)count)
        fields->last_root = TL_AT(fields->all, Field, fields->last_root)->previous_sibling;
    g_array_set_size(fields->all, count);
}

static const Field *structure_around(const TlCtfFields *fields, const Field *field)
{
    do
        field = field_at(fields, field->parent);
    while (field && field->type->kind != TL_CTF_STRUCT);
    return field;
}

/* Collects what the path's names from @next on lead to. That can be several fields, since each
 * option of an earlier variant may have one of that name. */
static void follow(const TlCtfFields *fields, const Field *from, guint next, Search *search)
{
    if (!from || ++search->visits > MAX_VISITS_FOR_ONE_PATH)
        return;
    TlCtfKind kind = from->type->kind;
    gboolean arrived = next == search->path->len;
    const char *name = arrived ? NULL : *TL_AT(search->path, const char *, next);
    const Field *child = field_at(fields, from->last_child);
    if (kind == TL_CTF_VARIANT || kind == TL_CTF_ARRAY) {
        /* From inside, a path means the option or element that is being decoded: the last one. */
        for (; child && (from->is_open ? child->is_open : kind == TL_CTF_VARIANT);
             child = field_at(fields, child->previous_sibling)) {
            gboolean names_option =
                fields->plan->layout->version == 1 && name && name == child->name;
            follow(fields, child, next + names_option, search);
        }
    } else if (arrived) {
        g_array_append_val(search->found, from);
    } else if (!name) {
        follow(fields, structure_around(fields, from), next + 1, search);
    } else {
        for (; child && child->name != name; search->visits++)
            child = field_at(fields, child->previous_sibling);
        follow(fields, child, next + 1, search);
    }
}

static void locate(const TlCtfFields *fields, const Field *asking, Search *search)
{
    TlCtfScope origin = asking->type->origin;
    if (origin == TL_CTF_RELATIVE)
        for (const Field *around = structure_around(fields, asking); around && !search->found->len;
             around = structure_around(fields, around))
            follow(fields, around, 0, search);
    for (const Field *root = field_at(fields, fields->last_root); root && !search->found->len;
         root = field_at(fields, root->previous_sibling))
        if (origin == TL_CTF_RELATIVE || origin == root->scope)
            follow(fields, root, 0, search);
}

/* The members that lead to @field, without the options. Fields in the same place are alternatives:
 * an event has only one of them at a time, so they share a register. */
static char *place_of(const TlCtfFields *fields, const Field *field)
{
    GString *place = g_string_new(NULL);
    g_string_printf(place, "%d", field->scope);
    for (const Field *parent; (parent = field_at(fields, field->parent)); field = parent)
        if (parent->type->kind == TL_CTF_STRUCT)
            g_string_append_printf(place, " %p", (const void *)field->name);
    return g_string_free(place, FALSE);
}

static guint32 register_of(TlCtfFields *fields, const Field *field)
{
    char *place = place_of(fields, field);
    guint32 reg = GPOINTER_TO_UINT(g_hash_table_lookup(fields->registers, place));
    if (!reg)
        reg = fields->plan->n_registers++;
    g_hash_table_replace(fields->registers, place, GUINT_TO_POINTER(reg));
    return reg;
}

const TlCtfType *tl_ctf_fields_resolve(TlCtfFields *fields, guint32 *reg, guint64 *visits)
{
    const Field *asking = TL_AT(fields->all, Field, fields->current);
    g_autoptr(GArray) found = TL_ARRAY_NEW(const Field *);
    Search search = {.path = asking->type->path, .found = found};
    if (search.path)
        locate(fields, asking, &search);
    *visits += search.visits;
    if (found->len == 0 || search.visits > MAX_VISITS_FOR_ONE_PATH)
        return NULL;
    const Field *first = *TL_AT(found, const Field *, 0);
    *reg = register_of(fields, first);
    for (guint i = 0; i < found->len; i++) {
        const Field *field = *TL_AT(found, const Field *, i);
        if (!tl_ctf_is_integer(field->type))
            return NULL;
        TL_AT(field->steps, TlStep, field->step)->store = *reg;
    }
    return first->type;
}
