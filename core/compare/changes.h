/* A comparison as a table: a row for each subject and metric, the weightiest change first. */
#pragma once

#include "compare/comparison.h"

typedef struct {
    TlReport report;
    const TlComparison *comparison;
    const GRegex *only;   /* or NULL */
    gboolean hides_equal; /* leaves out what did not change */
} TlChanges;

/* The report needs no trace of its own, and heeds only its
 * query's most_rows. Without a @comparison it has just its columns. */
TlChanges tl_changes_of(const TlComparison *comparison);
const TlSubject *tl_subject_of_change(const TlComparison *comparison, const TlRow *row);
