#include "base/language.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <locale.h>

static char *find_translations(const char *installed_folder)
{
    static const char *const places[] = {"../../po", "../../share/locale"};
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    for (guint i = 0; program && i < G_N_ELEMENTS(places); i++) {
        g_autofree char *folder = g_canonicalize_filename(places[i], program);
        if (g_file_test(folder, G_FILE_TEST_IS_DIR))
            return g_steal_pointer(&folder);
    }
    return g_strdup(installed_folder);
}

void tl_language_set_up(const char *installed_folder)
{
    g_autofree char *folder = find_translations(installed_folder);
    setlocale(LC_ALL, "");
    bindtextdomain(GETTEXT_PACKAGE, folder);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}

char *tl_language_identity(void)
{
    /* The empty message stands for the translation's header, which has its language and date. */
    static const char empty[] = "";
    const char *header = gettext(empty);
    /* LANGUAGE lists the languages that fill the gaps of the first. */
    const char *fallbacks = *header ? g_getenv("LANGUAGE") : NULL;
    /* Some messages quote the C library's, which has translations of its own. */
    return g_strconcat(header, g_strerror(EIO), fallbacks, NULL);
}
