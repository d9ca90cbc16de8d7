#include "calls/printed.h"

#include "base/text.h"

void tl_printed_chain_frames(TlFunctions *functions, TlPayload chain, gboolean in_kernel,
                             guint32 host, GArray *frames)
{
    g_autofree char *text =
        chain.size ? g_strndup((const char *)chain.data, chain.size) : g_strdup("0x0");
    g_auto(GStrv) names = g_strsplit(text, " <- ", TL_MAX_STACK_DEPTH);
    g_array_set_size(frames, 0);
    for (char **name = names; *name; name++) {
        /* Every frame is a return address, which may lie just past its function. */
        guint64 address = g_str_has_prefix(*name, "0x") ? g_ascii_strtoull(*name, NULL, 16) : 0;
        guint32 function = in_kernel && address
                               ? tl_functions_in_kernel(functions, host, address - 1)
                               : tl_functions_named(functions, tl_intern(*name, -1), in_kernel);
        g_array_append_val(frames, function);
    }
}
