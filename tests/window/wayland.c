/* The program under a headless Wayland compositor, judged by the compositor's own screenshot. */
#include "driver.h"

#include "paint/palette.h"

#include <glib/gstdio.h>

/* In the story, threads are in user code for 1.25 ms: at least a bar of this many pixels. */
enum { LEAST_BAR_PIXELS = 3000 };

static guint count_pixels(const char *path, TlColor color)
{
    cairo_surface_t *image = cairo_image_surface_create_from_png(path);
    guint count = 0;
    for (int y = 0; y < cairo_image_surface_get_height(image); y++) {
        const guint32 *line = (const guint32 *)(cairo_image_surface_get_data(image) +
                                                (gsize)y * cairo_image_surface_get_stride(image));
        for (int x = 0; x < cairo_image_surface_get_width(image); x++)
            count += (line[x] & 0xffffff) == color;
    }
    cairo_surface_destroy(image);
    return count;
}

static gboolean screen_shows_bars(void)
{
    shell("weston-screenshooter && mv wayland-screenshot*.png screen.png");
    return count_pixels("screen.png", tl_palette(FALSE)->states[TL_THREAD_USER]) > LEAST_BAR_PIXELS;
}

static void stop(GSubprocess *process)
{
    g_subprocess_send_signal(process, SIGTERM);
    g_assert_true(g_subprocess_wait(process, NULL, NULL));
}

static void test_trace_is_drawn(void)
{
    write_story();
    g_assert_cmpint(g_mkdir("run", 0700), ==, 0);
    g_setenv("XDG_RUNTIME_DIR", free_after_case(g_canonicalize_filename("run", NULL), g_free),
             TRUE);
    g_unsetenv("DISPLAY");
    /* Only with --debug may a client take screenshots. */
    g_autoptr(GSubprocess) compositor = g_subprocess_new(
        G_SUBPROCESS_FLAGS_STDOUT_SILENCE, NULL, ENDING_WITH_TEST, "weston",
        "--backend=headless-backend.so", "--use-pixman", "--width=1280", "--height=800",
        "--no-config", "--socket=screen", "--debug", "--log=weston.log", NULL);
    g_assert_nonnull(compositor);
    WAIT_UNTIL(g_file_test("run/screen", G_FILE_TEST_EXISTS));
    g_setenv("WAYLAND_DISPLAY", "screen", TRUE);
    g_assert_false(screen_shows_bars());

    g_autoptr(GSubprocess) program = g_subprocess_new(
        G_SUBPROCESS_FLAGS_NONE, NULL, ENDING_WITH_TEST, "env", "GDK_BACKEND=wayland",
        "G_DEBUG=fatal-criticals", "threadline", "trace", NULL);
    WAIT_UNTIL(!g_subprocess_get_identifier(program) || screen_shows_bars());
    g_assert_nonnull(g_subprocess_get_identifier(program));
    stop(program);
    stop(compositor);
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/wayland/trace-is-drawn", test_trace_is_drawn);
    return g_test_run();
}
