#include "base/time.h"

#include "base/limits.h"

#include <string.h>

static const struct {
    const char *name;
    gint64 ns;
} units[] = {{"s", TL_SECOND}, {"ms", 1000000}, {"µs", 1000}, {"ns", 1}, {"us", 1000}};

TlTimeText tl_duration_text(gint64 ns)
{
    if (ns == TL_UNKNOWN)
        return (TlTimeText){.text = "?"};
    TlTimeText out;
    guint unit = 0;
    while (units[unit].ns > 1 && ABS(ns) < units[unit].ns)
        unit++;
    double value = (double)ns / (double)units[unit].ns;
    int decimals = ABS(value) < 10 ? 3 : ABS(value) < 100 ? 2 : 1;
    g_snprintf(out.text, sizeof out.text, "%.*f %s", units[unit].ns == 1 ? 0 : decimals, value,
               units[unit].name);
    return out;
}

TlTimeText tl_seconds_text(gint64 ns)
{
    TlTimeText out;
    g_snprintf(out.text, sizeof out.text, "%s%" G_GINT64_FORMAT ".%09d", ns < 0 ? "-" : "",
               ABS(ns / TL_SECOND), (int)ABS(ns % TL_SECOND));
    return out;
}

TlTimeText tl_time_of_day_text(gint64 ns)
{
    g_autoptr(GDateTime) date = ns < 0 ? NULL : g_date_time_new_from_unix_local(ns / TL_SECOND);
    if (!date)
        return tl_seconds_text(ns);
    TlTimeText out;
    g_snprintf(out.text, sizeof out.text, "%02d:%02d:%02d.%09d", g_date_time_get_hour(date),
               g_date_time_get_minute(date), g_date_time_get_second(date), (int)(ns % TL_SECOND));
    return out;
}

static gint64 unit_named(const char *name)
{
    for (guint i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_str_equal(name, units[i].name))
            return units[i].ns;
    return 0;
}

gboolean tl_duration_parse(const char *text, gint64 default_unit, gint64 *ns)
{
    gboolean negative = *text == '-';
    text += negative || *text == '+';
    size_t whole = strspn(text, "0123456789");
    const char *fraction = text + whole + (text[whole] == '.');
    size_t decimals = strspn(fraction, "0123456789");
    const char *suffix = fraction + decimals + strspn(fraction + decimals, " ");
    gint64 unit = *suffix ? unit_named(suffix) : default_unit;
    if (whole + decimals == 0 || unit == 0)
        return FALSE;

    guint64 count = whole ? g_ascii_strtoull(text, NULL, 10) : 0;
    if (count >= (guint64)(TL_MAX_TIME / unit))
        return FALSE;
    gint64 value = (gint64)count * unit;
    /* "1.5" in nanoseconds is a forgotten unit, not a wish to round. */
    if (unit == 1 && strspn(fraction, "0") < decimals)
        return FALSE;
    for (size_t i = 0; i < decimals; i++) {
        unit /= 10;
        value += (fraction[i] - '0') * unit;
    }
    *ns = negative ? -value : value;
    return TRUE;
}

gint64 tl_cycles_to_ns(guint64 cycles, guint64 frequency)
{
    guint64 seconds = cycles / frequency, rest = cycles % frequency;
    if (seconds >= TL_MAX_TIME / TL_SECOND)
        return TL_MAX_TIME;
    guint64 part = rest < G_MAXUINT64 / TL_SECOND
                       ? rest * TL_SECOND / frequency
                       : (guint64)((long double)rest * TL_SECOND / frequency);
    return (gint64)(seconds * TL_SECOND + part);
}

gint64 tl_instant_add(gint64 instant, gint64 by)
{
    gint64 sum;
    if (__builtin_add_overflow(instant, by, &sum))
        sum = by < 0 ? -TL_MAX_TIME : TL_MAX_TIME;
    return CLAMP(sum, -TL_MAX_TIME, TL_MAX_TIME);
}
