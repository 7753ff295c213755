#include "tests/support/files.h"

#include <dirent.h>
#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include <cmocka.h>

int wf_test_make_folder(void **state)
{
    const char *parent = getenv("TMPDIR");
    wf_test_path path = wf_test_join(parent && *parent ? parent : "/tmp", "wayfare-test-XXXXXX");
    *state = mkdtemp(path.text) ? strdup(path.text) : NULL;
    return *state ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *walk)
{
    (void)about;
    (void)type;
    (void)walk;
    return remove(path);
}

int wf_test_remove_folder(void **state)
{
    int result = nftw(*state, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

wf_test_path wf_test_join(const char *folder, const char *file)
{
    wf_test_path path;
    assert_in_range(snprintf(path.text, sizeof path.text, "%s/%s", folder, file), 1, sizeof path.text - 1);
    return path;
}

void wf_test_write_bytes(const char *folder, const char *file, const void *bytes, size_t size)
{
    wf_test_path path = wf_test_join(folder, file), parent = path;
    *strrchr(parent.text, '/') = '\0';
    (void)mkdir(parent.text, 0777);
    FILE *stream = fopen(path.text, "wb");
    assert_non_null(stream);
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    assert_int_equal(fclose(stream), 0);
}

void wf_test_write(const char *folder, const char *file, const char *text)
{
    wf_test_write_bytes(folder, file, text, strlen(text));
}

wf_bytes wf_test_read(const char *folder, const char *file)
{
    FILE *stream = fopen(wf_test_join(folder, file).text, "rb");
    assert_non_null(stream);
    wf_bytes bytes = {0};
    char chunk[65536];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, stream)) > 0;)
        assert_true(wf_bytes_append(&bytes, chunk, size));
    assert_int_equal(fclose(stream), 0);
    return bytes;
}

size_t wf_test_count_files(const char *folder)
{
    DIR *listing = opendir(folder);
    size_t count = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    assert_true(listing && closedir(listing) == 0);
    return count;
}
