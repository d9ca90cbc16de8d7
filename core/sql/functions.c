#include "sql/functions.h"

#include "base/array.h"
#include "base/limits.h"
#include "base/time.h"

#include <glib/gi18n.h>
#include <math.h>

/* In SQLite's memory, so that its limit holds. */
typedef struct {
    double *values;
    gsize count, room;
    double percent;
    gboolean has_fractions;
} Sample;

static void add_to_sample(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    Sample *sample = sqlite3_aggregate_context(context, sizeof *sample);
    int type = sqlite3_value_numeric_type(argv[0]);
    double percent = argc == 1 ? 50 : sqlite3_value_double(argv[1]);
    if (!sample || type == SQLITE_NULL)
        return;
    if ((type != SQLITE_INTEGER && type != SQLITE_FLOAT) || percent < 0 || percent > 100 ||
        (argc > 1 && sqlite3_value_numeric_type(argv[1]) > SQLITE_FLOAT)) {
        sqlite3_result_error(context, _("percentile() takes numbers, and a rank from 0 to 100"),
                             -1);
        return;
    }
    if (sample->count == sample->room) {
        gsize room = MAX(2 * sample->room, 16);
        double *values = sqlite3_realloc64(sample->values, room * sizeof *values);
        if (!values) {
            sqlite3_result_error_nomem(context);
            return;
        }
        sample->values = values;
        sample->room = room;
    }
    sample->values[sample->count++] = sqlite3_value_double(argv[0]);
    sample->percent = percent;
    sample->has_fractions |= type == SQLITE_FLOAT || fabs(sqlite3_value_double(argv[0])) > 0x1p53;
}

static int compare_values(const void *a, const void *b)
{
    return TL_COMPARE(*(const double *)a, *(const double *)b);
}

/* By nearest rank, as in the reports. */
static void give_percentile(sqlite3_context *context)
{
    Sample *sample = sqlite3_aggregate_context(context, 0);
    if (!sample || !sample->count)
        return;
    qsort(sample->values, sample->count, sizeof *sample->values, compare_values);
    gsize rank = (gsize)ceil(sample->percent * (double)sample->count / 100);
    double value = sample->values[CLAMP(rank, 1, sample->count) - 1];
    if (sample->has_fractions)
        sqlite3_result_double(context, value);
    else
        sqlite3_result_int64(context, (sqlite3_int64)value);
    sqlite3_free(sample->values);
}

static void give_overlap(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    gint64 ends[4];
    for (guint i = 0; i < G_N_ELEMENTS(ends); i++) {
        if (sqlite3_value_type(argv[i]) == SQLITE_NULL)
            return;
        ends[i] = sqlite3_value_int64(argv[i]);
        ends[i] = CLAMP(ends[i], -TL_MAX_TIME, TL_MAX_TIME);
    }
    gint64 begin = MAX(ends[0], ends[2]), end = MIN(ends[1], ends[3]);
    sqlite3_result_int64(context, end > begin ? end - begin : 0);
}

void tl_sql_add_functions(sqlite3 *database)
{
    const int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    sqlite3_create_function(database, "percentile", 2, flags, NULL, NULL, add_to_sample,
                            give_percentile);
    sqlite3_create_function(database, "median", 1, flags, NULL, NULL, add_to_sample,
                            give_percentile);
    sqlite3_create_function(database, "overlap", 4, flags, NULL, give_overlap, NULL, NULL);
}
