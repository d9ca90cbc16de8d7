/* Finds the earlier field that holds a sequence's length or a variant's selector, and gives it a
 * register in which the decoder keeps its value. */
#pragma once

#include "reader/ctf/steps.h"

/* The tree of the fields that were compiled so far. Fields are known by their index. */
typedef struct TlCtfFields TlCtfFields;

enum { TL_CTF_NO_FIELD = -1 };

TlCtfFields *tl_ctf_fields_new(TlCtfPlan *plan);
void tl_ctf_fields_free(TlCtfFields *fields);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlCtfFields, tl_ctf_fields_free)

/* Starts a member, an option or an element of the current field, or the root of @scope. An integer
 * is decoded by the next step of @steps. */
void tl_ctf_fields_enter(TlCtfFields *fields, TlCtfScope scope, const char *name,
                         const TlCtfType *type, GArray *steps);
void tl_ctf_fields_leave(TlCtfFields *fields);

guint tl_ctf_fields_count(const TlCtfFields *fields);
/* Forgets the scopes that began after the first @count fields. */
void tl_ctf_fields_truncate(TlCtfFields *fields, guint count);

/* Resolves the path of the current field. Returns the type of the integer that it names, and sets
 * @reg to that integer's register. Returns NULL if it names no earlier integer. Adds the fields
 * that it looked at to @visits. */
const TlCtfType *tl_ctf_fields_resolve(TlCtfFields *fields, guint32 *reg, guint64 *visits);
