/* LTTng's saved session configurations: the .lttng files. */
#pragma once

#include "base/catalog.h"

/* All text is interned. */
typedef struct {
    const char *pattern, *type, *filter;
    const char *exclusions; /* with spaces between them */
    gboolean enabled;
} TlRule;

typedef struct {
    const char *name;
    const char *domain; /* as in TlRecording */
    GArray *rules;
} TlConfigChannel;

typedef struct {
    const char *path;
    GArray *channels; /* in the file's order */
} TlConfig;

typedef struct {
    GPtrArray *all;
    const TlConfig **of_recording; /* or NULL */
} TlConfigs;

/* Reads @given for all recordings, or if that is NULL the nearest file at or above each one's
 * folder that has its channels. Only a file that was given can fail. */
TlConfigs *tl_configs_find(const TlCatalog *catalog, const char *given, GError **error);
void tl_configs_free(TlConfigs *configs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlConfigs, tl_configs_free)

/* Where a channel stands in its file, from 1; 0 if it is not there. @config may be NULL. */
guint tl_config_position(const TlConfig *config, const TlCatalog *catalog,
                         const TlChannel *channel);
gboolean tl_rule_matches(const TlRule *rule, const TlClass *class);
