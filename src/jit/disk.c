/* The cache on disk. A file is named by a hash of all that made it, and ends in a checksum. */
#include "jit/compilers.h"

#include "base/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static void make_folders(const char *path)
{
    char parent[SETTING_TEXT_BYTES];
    snprintf(parent, sizeof parent, "%s", path);
    for (char *slash = strchr(parent + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(parent, S_IRWXU);
        *slash = '/';
    }
    mkdir(parent, S_IRWXU);
}

/* Whoever can write there could have this process run their code. */
static bool is_private(const struct stat *status)
{
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

bool disk_path(char path[PATH_MAX], const struct text *description, const struct text *source,
               const char *extension)
{
    struct stat status;
    const char *folder = settings.cache_dir;
    if (!folder[0])
        return false;
    if (stat(folder, &status) != 0)
        make_folders(folder);
    if (stat(folder, &status) != 0 || !S_ISDIR(status.st_mode) || !is_private(&status))
        return false;
    XXH128_hash_t hash = XXH3_128bits_withSeed(source->chars, source->length,
                                               XXH64(description->chars, description->length, 0));
    return snprintf(path, PATH_MAX, "%s/%016llx%016llx.%s", folder, (unsigned long long)hash.high64,
                    (unsigned long long)hash.low64, extension) < PATH_MAX;
}

bool disk_read(struct text *binary, const char *path)
{
    struct stat status;
    uint64_t checksum;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) && is_private(&status) &&
        text_append_file(binary, path) && binary->length > sizeof checksum) {
        binary->length -= sizeof checksum;
        memcpy(&checksum, binary->chars + binary->length, sizeof checksum);
        if (checksum == XXH64(binary->chars, binary->length, 0))
            return true;
    }
    text_free(binary);
    return false;
}

void disk_write(const struct text *binary, const char *path)
{
    char draft[PATH_MAX];
    if (snprintf(draft, sizeof draft, "%s.XXXXXX", path) >= PATH_MAX)
        return;
    int file = mkstemp(draft);
    if (file < 0)
        return;
    uint64_t checksum = XXH64(binary->chars, binary->length, 0);
    bool whole = write(file, binary->chars, binary->length) == (ssize_t)binary->length &&
                 write(file, &checksum, sizeof checksum) == sizeof checksum;
    if (close(file) != 0 || !whole || rename(draft, path) != 0)
        unlink(draft);
}
