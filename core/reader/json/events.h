/* Turns the objects of a Trace Event file into records, by their phase. */
#pragma once

#include "reader/json/records.h"
#include "reader/json/tasks.h"

typedef struct TlJsonEvents TlJsonEvents;

/* The three must outlive it. */
TlJsonEvents *tl_json_events_new(TlJsonRecords *records, TlJsonTasks *tasks,
                                 TlJsonClasses *classes);
void tl_json_events_free(TlJsonEvents *events);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlJsonEvents, tl_json_events_free)

/* Whether an array of TlJsonMember is an event, as opposed to some other object. */
gboolean tl_json_is_event(const GArray *members);
/* @offset is the object's, in the file. */
void tl_json_events_add(TlJsonEvents *events, const GArray *members, guint64 offset);
/* Adds a finding for each kind of event that was skipped. */
void tl_json_events_report(const TlJsonEvents *events, GArray *findings, const char *shown);
