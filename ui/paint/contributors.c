#include "paint/contributors.h"

#include "paint/call-rows.h"
#include "paint/counter-rows.h"
#include "paint/lock-rows.h"
#include "paint/query-rows.h"
#include "paint/race-marks.h"
#include "paint/span-rows.h"

/* Rows of one place come in this order. */
static const TlRowContributor built_in[] = {
    {.place = TL_PLACE_UNDER_THREAD, .add_rows = tl_add_span_rows},
    {.place = TL_PLACE_UNDER_THREAD, .add_rows = tl_add_call_rows},
    {.place = TL_PLACE_UNDER_INVOLVED, .add_rows = tl_add_race_rows},
    {.place = TL_PLACE_UNDER_INVOLVED, .add_rows = tl_add_outer_span_rows},
    {.place = TL_PLACE_UNDER_PROCESS, .add_rows = tl_add_async_span_rows},
    {.place = TL_PLACE_UNDER_PROCESS, .add_rows = tl_add_counter_rows},
    {.place = TL_PLACE_BESIDE_CPU, .add_rows = tl_add_span_rows},
    {.place = TL_PLACE_BESIDE_CPU, .add_rows = tl_add_counter_rows},
    {.place = TL_PLACE_PINNED, .add_rows = tl_add_lock_rows},
    {.place = TL_PLACE_PINNED, .add_rows = tl_add_query_rows},
    {.place = TL_PLACE_PINNED, .add_rows = tl_add_counter_rows},
};

static GSList *registered;

void tl_register_row_contributor(const TlRowContributor *contributor)
{
    registered = g_slist_append(registered, (gpointer)contributor);
}

void tl_contribute_rows(TlRowPlace place, TlRows *rows, const TlTrace *trace,
                        const TlTimelineRow *owner)
{
    for (guint i = 0; i < G_N_ELEMENTS(built_in); i++)
        if (built_in[i].place == place)
            built_in[i].add_rows(rows, trace, owner);
    for (const GSList *link = registered; link; link = link->next) {
        const TlRowContributor *contributor = link->data;
        if (contributor->place == place)
            contributor->add_rows(rows, trace, owner);
    }
}
