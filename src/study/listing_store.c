#include "study/listing_store.h"

#include "base/files.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TABLE_MAX_BYTES = 1 << 28 };

// The first line of `old` that `table` lacks, or NULL. Rows keep their order as a design grows.
static const char *first_lost_line(char *old, const char *table) {
    char *rest;
    for (char *line = strtok_r(old, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        size_t length = strlen(line);
        while (*table && (strncmp(table, line, length) != 0 || table[length] != '\n'))
            table = strchr(table, '\n') + 1;
        if (!*table) return line;
    }
    return NULL;
}

static Standing compare_tables(const char *path, const char *header, char *old, const char *table,
                               Error *why) {
    if (table && strcmp(old, table) == 0) return STANDING_CURRENT;
    old += byte_order_mark_length(old);
    if (strncmp(old, header, strlen(header)) != 0)
        return table ? standing_foreign(path, why) : STANDING_CURRENT;
    if (!table) return standing_different(path, "the design no longer has such clips", why);
    const char *lost = first_lost_line(old, table);
    if (!lost) return STANDING_MISSING;
    char *reason = memory_printf("the design no longer has its line \"%.200s\"", lost);
    standing_different(path, reason, why);
    free(reason);
    return STANDING_DIFFERENT;
}

Standing store_inspect_listing(const Store *store, const Listing *listing, const char *text,
                               Error *why) {
    char *path = memory_printf("%s/%s", store->folder, listing->name);
    char *old = file_read(path, TABLE_MAX_BYTES, NULL, why);
    Standing standing = old                 ? compare_tables(path, listing->header, old, text, why)
                        : !text             ? STANDING_CURRENT
                        : file_exists(path) ? STANDING_FOREIGN
                                            : STANDING_MISSING;
    free(old);
    free(path);
    return standing;
}

bool store_commit_listing(const Store *store, const Listing *listing, const char *text,
                          Error *error) {
    int lock = folder_lock(store->folder);
    char *path = memory_printf("%s/%s", store->folder, listing->name);
    Standing standing = store_inspect_listing(store, listing, text, error);
    bool ok =
        standing == STANDING_CURRENT || (store_may_write(store, standing) &&
                                         (text ? atomic_file_write(path, text, strlen(text), error)
                                               : atomic_file_remove(path, error)));
    free(path);
    close(lock);
    return ok;
}
