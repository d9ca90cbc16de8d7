#include "export/writer.h"

#include "base/text.h"

void tl_append_plain_number(GString *out, TlColumnType type, gint64 number)
{
    if (type == TL_COLUMN_PERCENT)
        g_string_append_printf(out, "%d.%04d", (int)(number / 10000), (int)(number % 10000));
    else if (type == TL_COLUMN_REAL)
        tl_append_real(out, (TlCell){.number = number}.real);
    else
        tl_append_integer(out, number, TRUE, type == TL_COLUMN_ADDRESS);
}
