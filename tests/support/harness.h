/* Runs each test case in a new folder with a cache of its own, and runs commands there. The small
 * inputs of tests/cases appear in it as the folder "cases", and the project's recordings as
 * "corpus/recorded". */
#pragma once

#include <glib.h>

void harness_init(int *argc, char ***argv);
void add_case(const char *path, void (*run)(void));
void add_data_case(const char *path, void (*run)(const void *data), const void *data);
/* The case also gets "corpus/public" and "corpus/large". Without THREADLINE_CORPUS it is skipped.
 */
void add_corpus_case(const char *path, void (*run)(void));
/* A case that reads @trace, a path under "corpus". It is skipped only if that needs the corpus. */
void add_trace_case(const char *path, const char *trace, void (*run)(const void *data),
                    const void *data);

/* Frees @pointer when the case ends. So is everything that the support code returns. */
void *free_after_case(void *pointer, GDestroyNotify destroy);
const char *text(const char *format, ...) G_GNUC_PRINTF(1, 2);
char **split(const char *whole, const char *separator);
const char *file_text(const char *path);
void write_file(const char *path, const void *bytes, gssize size);

typedef struct {
    int status; /* 128 + N after signal N */
    const char *out, *err;
} Outcome;

/* Runs a shell command, with threadline-cli on the PATH. */
Outcome try_shell(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Returns the output of a command that must succeed. */
const char *shell(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* A prefix for a command that must obey file permissions, even as root. */
const char *unprivileged(void);

/* Fails the case, which goes on. */
void fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
void assert_contains(const char *whole, const char *part);
void assert_lacks(const char *whole, const char *part);
/* On failure, shows the first line that differs. */
void assert_same_text(const char *what, const char *got, const char *expected);
/* threadline-cli must exit with @status and say @message on standard error. */
void assert_refused(const char *arguments, int status, const char *message);
