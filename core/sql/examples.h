/* Queries to start from. */
#pragma once

typedef struct {
    const char *title; /* untranslated; NULL ends the list */
    const char *text;
} TlSqlExample;

extern const TlSqlExample tl_sql_examples[];
