#include "reader/ctf/open.h"

#include "base/error.h"
#include "reader/babeltrace/open.h"
#include "reader/ctf/direct.h"

#include <glib/gi18n.h>

gboolean tl_ctf_open(TlInput *input, const GPtrArray *traces, GError **error)
{
    g_autoptr(GHashTable) recordings = g_hash_table_new(NULL, NULL);
    g_autoptr(TlCtfDirect) direct = tl_ctf_direct_new(input, recordings);
    g_autoptr(TlBabeltrace) babeltrace = tl_babeltrace_new(input, recordings);
    g_autoptr(GError) first_fault = NULL;
    guint opened = 0;
    for (guint i = 0; i < traces->len; i++) {
        const TlFound *trace = traces->pdata[i];
        g_autoptr(GError) fault = NULL;
        if (input->options->force_babeltrace)
            tl_babeltrace_add(babeltrace, trace, tl_ctf_direct_is_excerpt(direct, trace), &fault);
        else if (!tl_ctf_direct_add(direct, trace, &fault) &&
                 g_error_matches(fault, TL_ERROR, TL_ERROR_DECLINED) &&
                 tl_babeltrace_add(babeltrace, trace, FALSE, NULL))
            g_clear_error(&fault); /* if both refuse, our message has the line */
        if (g_cancellable_set_error_if_cancelled(input->cancellable, error))
            return FALSE;
        opened += !fault;
        if (fault)
            tl_findings_add(input->findings, TL_FINDING_DAMAGE, _("%s; skipped this trace."),
                            fault->message);
        if (fault && !first_fault)
            first_fault = g_steal_pointer(&fault);
    }
    if (first_fault && !opened)
        return tl_fail(error, TL_ERROR_INPUT, "%s", first_fault->message);
    return tl_babeltrace_start(babeltrace, error);
}
