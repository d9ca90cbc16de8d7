/* The callers and the callees of one function, in two small tables. */
#pragma once

#include "calls/profile.h"
#include "session/session.h"
#include "views/grid.h"

typedef struct {
    GtkWidget *widget;
    TlGrid *callers, *callees;

    /* Private. */
    TlTable *tables[2];
    void (*activated)(gpointer owner, const TlRow *row);
    gpointer owner;
} TlNeighbours;

TlNeighbours *tl_neighbours_new(TlSession *session, void (*activated)(gpointer, const TlRow *),
                                gpointer owner);
/* With no @function, the tables are empty. */
void tl_neighbours_show(TlNeighbours *neighbours, const TlProfile *profile,
                        const TlCallTotals *function);
