/* The questions of Record…: what to record, what to find out, with which tracer, and where. */
#pragma once

#include "record/plan.h"

#include <adwaita.h>

/* The answers, which own their text. */
typedef struct {
    TlRecordSettings settings;
    TlRecordTarget target;
} TlRecordChoice;

void tl_record_choice_clear(TlRecordChoice *choice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlRecordChoice, tl_record_choice_clear)

#define TL_TYPE_RECORD_FORM (tl_record_form_get_type())
G_DECLARE_FINAL_TYPE(TlRecordForm, tl_record_form, TL, RECORD_FORM, AdwBin)

/* Clear @choice even after an error, which says what is still to be answered. */
gboolean tl_record_form_read(TlRecordForm *self, TlRecordChoice *choice, GError **error);
