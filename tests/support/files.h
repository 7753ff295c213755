/* Scratch folders and files for tests. Whatever goes wrong fails the running test. */
#ifndef WF_TESTS_FILES_H
#define WF_TESTS_FILES_H

#include "core/array.h"

typedef struct wf_test_path {
    char text[512];
} wf_test_path;

/* A cmocka set-up and its tear-down: the test's state is the path of a new, empty folder. */
int wf_test_make_folder(void **state);
int wf_test_remove_folder(void **state);
#define wf_test_in_folder(test) cmocka_unit_test_setup_teardown(test, wf_test_make_folder, wf_test_remove_folder)

wf_test_path wf_test_join(const char *folder, const char *file);

/* These make the file's own folder if it is missing. */
void wf_test_write(const char *folder, const char *file, const char *text);
void wf_test_write_bytes(const char *folder, const char *file, const void *bytes, size_t size);

/* The caller frees it. */
wf_bytes wf_test_read(const char *folder, const char *file);

size_t wf_test_count_files(const char *folder);

#endif
