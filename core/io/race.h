/* Two processes whose uses of one path conflict, with nothing to order them. */
#pragma once

#include "io/history.h"

/* The most harmful first. */
typedef enum {
    TL_RACE_FAILED_AFTER_CHECK,
    TL_RACE_LOST_UPDATE,
    TL_RACE_NOT_FOUND,
    TL_RACE_WRITE_WRITE,
    TL_RACE_READ_WRITE,
    TL_RACE_NAME,
    TL_RACE_READ_APPEND,
    TL_RACE_REPLACE,
    TL_RACE_KINDS,
} TlRaceKind;

typedef struct {
    guint32 path; /* an index */
    guint16 kind;
    guint16 order_is_unknown; /* events were lost between the two */
    guint64 count;            /* of later uses that conflict */
    TlFileUse earlier, later; /* the first case of that kind */
} TlRace;

typedef struct TlRaceList TlRaceList;

TlRaceList *tl_race_list_new(const TlTrace *trace);
void tl_race_list_free(TlRaceList *list);

/* Equal paths must be the same pointer, which must outlast @list. */
void tl_race_list_add(TlRaceList *list, const char *path, const TlFileUse *earlier,
                      const TlFileUse *later);
/* Appends TlRace in order of rank, and the paths that they refer to. Returns whether that is all.
 */
gboolean tl_race_list_finish(TlRaceList *list, GArray *races, GPtrArray *paths);

/* As exports have it. */
const char *tl_race_kind_name(TlRaceKind kind);

enum { TL_MAX_RACES = 200000 };
