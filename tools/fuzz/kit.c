#include "tools/fuzz/fuzz.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/hash.h"
#include "core/text.h"

wf_error wf_fuzz_error;
static char project_root[PATH_MAX];

void wf_fuzz_abort(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
    abort();
}

bool wf_fuzz_accepted(wf_status status)
{
    const char *message = wf_fuzz_error.message;
    WF_FUZZ_EXPECT(status == WF_OK || (message[0] && wf_utf8_valid(message, strlen(message))));
    wf_fuzz_error.message[0] = '\0';
    return status == WF_OK;
}

void wf_fuzz_add(wf_bytes *bytes, const void *more, size_t size)
{
    WF_FUZZ_EXPECT(size == 0 || wf_bytes_append(bytes, more, size));
}

void wf_fuzz_add_text(wf_bytes *bytes, const char *text)
{
    wf_fuzz_add(bytes, text, strlen(text));
}

void wf_fuzz_add_little(wf_bytes *bytes, uint64_t number, size_t size)
{
    for (size_t i = 0; i < size; i++, number >>= 8)
        wf_fuzz_add(bytes, &(uint8_t){(uint8_t)number}, 1);
}

void wf_fuzz_add_base64(wf_bytes *text, const wf_bytes *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < bytes->count; at += 3) {
        uint32_t group = 0;
        for (size_t i = at; i < at + 3; i++)
            group = group << 8 | (i < bytes->count ? bytes->items[i] : 0U);
        for (size_t i = 0; i < 4; i++)
            wf_fuzz_add(text, at + i <= bytes->count ? &digits[group >> (18 - 6 * i) & 63] : "=", 1);
    }
}

uint64_t wf_fuzz_hash_words(uint64_t hash, const uint8_t *bytes, size_t size, size_t width)
{
    for (size_t at = 0; at < size; at += width) {
        uint64_t word = 0;
        for (size_t i = 0; i < width && at + i < size; i++)
            word |= (uint64_t)bytes[at + i] << 8 * i;
        hash = wf_hash_add(hash, word);
    }
    return hash;
}

char *wf_fuzz_text(const uint8_t *input, size_t size)
{
    char *text = strndup(size ? (const char *)input : "", size);
    WF_FUZZ_EXPECT(text);
    return text;
}

wf_bytes wf_fuzz_read(const char *file)
{
    FILE *in = fopen(file, "rb");
    if (!in)
        wf_fuzz_abort("cannot read %s: %s", file, strerror(errno));
    wf_bytes bytes = {0};
    uint8_t piece[4096];
    for (size_t size; (size = fread(piece, 1, sizeof piece, in)) > 0;)
        wf_fuzz_add(&bytes, piece, size);
    (void)fclose(in);
    return bytes;
}

wf_bytes wf_fuzz_read_project(const char *file)
{
    char path[2 * PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", project_root, file);
    return wf_fuzz_read(path);
}

void wf_fuzz_write(const char *file, const void *bytes, size_t size)
{
    FILE *out = fopen(file, "wb");
    if (!out || (size && fwrite(bytes, 1, size, out) != size) || fclose(out) != 0)
        wf_fuzz_abort("cannot write %s: %s", file, strerror(errno));
}

void wf_fuzz_enter(const char *scratch)
{
    WF_FUZZ_EXPECT(getcwd(project_root, sizeof project_root) && chdir(scratch) == 0);
}

void wf_fuzz_clear_folder(const char *folder)
{
    (void)mkdir(folder, 0777);
    DIR *listing = opendir(folder);
    WF_FUZZ_EXPECT(listing);
    for (const struct dirent *entry; (entry = readdir(listing));)
        (void)unlinkat(dirfd(listing), entry->d_name, 0);
    (void)closedir(listing);
}

void wf_fuzz_sow(wf_fuzz_inputs *seeds, wf_bytes seed)
{
    WF_FUZZ_EXPECT(seed.count > 0 && seed.count <= WF_FUZZ_MAX_INPUT && wf_array_push(seeds, seed));
}

void wf_fuzz_sow_file(wf_fuzz_inputs *seeds, const char *name)
{
    char file[128];
    (void)snprintf(file, sizeof file, "tools/fuzz/seeds/%s.txt", name);
    wf_bytes text = wf_fuzz_read_project(file);
    for (size_t at = 0; at < text.count;) {
        const uint8_t *gap = memmem(text.items + at, text.count - at, "\n\n", 2);
        const size_t end = gap ? (size_t)(gap - text.items) : text.count - 1;
        wf_bytes seed = {0};
        wf_fuzz_add(&seed, text.items + at, end - at);
        wf_fuzz_sow(seeds, seed);
        at = end + 2;
    }
    wf_array_free(&text);
}

void wf_fuzz_inputs_free(wf_fuzz_inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++)
        wf_array_free(&inputs->items[i]);
    wf_array_free(inputs);
}
