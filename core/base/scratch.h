/* Temporary files that do not outlive the process. They are removed when freed and when a signal
 * ends it; what SIGKILL or a crash leaves is removed by a later run. */
#pragma once

#include <gio/gio.h>

/* From now on SIGINT, SIGTERM and SIGHUP remove the temporary files, and then end the process as
 * they would have. A signal that is ignored, as under nohup, stays so. */
void tl_scratch_clean_up_on_signals(void);
/* The next such signal only cancels @stop, which must live until this is called again with NULL. */
void tl_scratch_divert_signal(GCancellable *stop);
/* Removes the scratch folders of this user's dead processes. Only the first call does anything. */
void tl_scratch_sweep(void);

/* Where large temporary files go: $TMPDIR, or else /var/tmp, since /tmp is often memory. */
const char *tl_scratch_root(void);
/* Makes an empty private folder there. */
char *tl_scratch_new(GError **error);
/* Removes the folder with all in it, following no link, and frees @path. */
void tl_scratch_free(char *path);
/* The descriptor of a new file there that has no name; or -1, with errno set. */
int tl_scratch_open(void);

/* A file that gets its name when it is complete. */
typedef struct TlDraft TlDraft;

/* NULL, with errno set, if @folder cannot be written to. The caller closes @fd, after it has freed
 * the draft. */
TlDraft *tl_draft_new(const char *folder, int *fd);
/* Puts the file at @path, which is in that folder, in place of any other. Sets errno. */
gboolean tl_draft_commit(TlDraft *draft, const char *path);
void tl_draft_free(TlDraft *draft);
