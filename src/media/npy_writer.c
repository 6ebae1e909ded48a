#include "media/npy_writer.h"

#include "base/memory.h"

#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct NpyWriter {
    char *path;
    NpyCaching caching;
    Digest digest;
    size_t value_size, values_left, buffered;
    char buffer[DIGEST_PIECE]; // only whole ones are written before the end
};

// Writes what is buffered, and then `more`.
static bool flush(NpyWriter *writer, const char *more, size_t size, Error *error) {
    FILE *file = fopen(writer->path, "abe");
    if (!file) return error_from_errno(error, "write", writer->path);
    setvbuf(file, NULL, _IONBF, 0);
    digest_add(&writer->digest, writer->buffer, writer->buffered);
    digest_add(&writer->digest, more, size);
    bool written = fwrite(writer->buffer, 1, writer->buffered, file) == writer->buffered &&
                   fwrite(more, 1, size, file) == size;
    writer->buffered = 0;
    if (writer->caching == NPY_UNCACHED) posix_fadvise(fileno(file), 0, 0, POSIX_FADV_DONTNEED);
    return (fclose(file) == 0 && written) || error_from_errno(error, "write", writer->path);
}

static void buffer_header(NpyWriter *writer, const NpyLayout *layout) {
    static const char start[] = NPY_SIGNATURE "\1"; // and its NUL: version 1.0
    enum { PREFIX = sizeof start + sizeof(uint16_t) };
    char *header = writer->buffer + PREFIX;
    size_t text = sprintf(header, "{'descr': '%c%s', 'fortran_order': False, 'shape': %s, }",
                          writer->value_size == 1 ? '|' : '<', npy_type_codes[layout->type],
                          npy_shape_text(layout).text);
    writer->buffered = memory_round_up(PREFIX + text + 1);
    uint16_t length = (uint16_t)(writer->buffered - PREFIX);
    memset(header + text, ' ', length - text);
    header[length - 1] = '\n';
    memcpy(writer->buffer, start, sizeof start);
    memcpy(writer->buffer + sizeof start, &length, sizeof length);
}

NpyWriter *npy_create(const char *path, const NpyLayout *layout, NpyCaching caching, Error *error) {
    FILE *file = fopen(path, "wbxe");
    if (!file || fclose(file) != 0) {
        file_describe(error, "write", path);
        return NULL;
    }
    NpyWriter *writer = memory_alloc(1, sizeof *writer);
    writer->path = memory_printf("%s", path);
    writer->caching = caching;
    writer->value_size = npy_type_sizes[layout->type];
    writer->values_left = npy_count(layout, 0);
    buffer_header(writer, layout);
    return writer;
}

static void buffer(NpyWriter *writer, const char *bytes, size_t size) {
    memcpy(writer->buffer + writer->buffered, bytes, size);
    writer->buffered += size;
}

bool npy_append(NpyWriter *writer, const void *values, size_t count, Error *error) {
    assert(count <= writer->values_left);
    writer->values_left -= count;
    const char *bytes = values;
    size_t size = count * writer->value_size, room = DIGEST_PIECE - writer->buffered, taken = 0;
    if (size >= room) {
        taken = size - (size - room) % DIGEST_PIECE;
        buffer(writer, bytes, room);
        if (!flush(writer, bytes + room, taken - room, error)) return false;
    }
    buffer(writer, bytes + taken, size - taken);
    return true;
}

bool npy_finish(NpyWriter *writer, Error *error) {
    assert(writer->values_left == 0);
    return flush(writer, "", 0, error);
}

Digest npy_digest(const NpyWriter *writer) {
    return writer->digest;
}

void npy_writer_destroy(NpyWriter *writer) {
    if (!writer) return;
    free(writer->path);
    free(writer);
}
