// The format is that of numpy.lib.format: a signature, a version, the header's length, a Python
// dictionary padded with spaces, then the values.
#include "media/npy.h"

#include "base/memory.h"

#include <assert.h>
#include <byteswap.h>
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "values are read and written as they lie");

enum {
    SIGNATURE_SIZE = sizeof NPY_SIGNATURE - 1,
    HEADER_LIMIT = 10000, // as in numpy.load
};

const char *const npy_type_names[] = {"float32", "float64", "bool", "uint8"};
const char *const npy_type_codes[] = {"f4", "f8", "b1", "u1"};
const size_t npy_type_sizes[] = {4, 8, 1, 1};

size_t npy_count(const NpyLayout *layout, int axis) {
    size_t count = 1;
    for (; axis < layout->rank; axis++) count *= layout->shape[axis];
    return count;
}

NpyText npy_shape_text(const NpyLayout *layout) {
    NpyText result = {"("};
    size_t used = 1;
    for (int axis = 0; axis < layout->rank; axis++)
        used += snprintf(result.text + used, sizeof result.text - used, "%s%zu", axis ? ", " : "",
                         layout->shape[axis]);
    snprintf(result.text + used, sizeof result.text - used, layout->rank == 1 ? ",)" : ")");
    return result;
}

static bool read_exactly(const NpyReader *reader, void *bytes, size_t size, size_t offset,
                         Error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t got =
            pread(reader->file, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got < 0) return error_set(error, "cannot be read: %s", strerror(errno));
        if (got == 0) return error_set(error, "is truncated: it ends at byte %zu", offset + done);
        done += got;
    }
    return true;
}

// What follows the key's colon in the header, or an empty string.
static const char *header_value(const char *header, const char *key) {
    const char *at = strstr(header, key);
    if (!at || !(at = strchr(at, ':'))) return "";
    return at + 1 + strspn(at + 1, " ");
}

static bool parse_type(NpyReader *reader, const char *value, Error *error) {
    char code[16];
    if (sscanf(value, "%*1['\"]%15[-<>|=a-zA-Z0-9]", code) != 1)
        return error_set(error, "does not hold plain numbers; save array.astype('float32')");
    reader->big_endian = code[0] == '>';
    for (int type = 0; type < NPY_UINT8; type++) { // which is only written
        reader->layout.type = type;
        if (strchr("<>|=", code[0]) && strcmp(code + 1, npy_type_codes[type]) == 0) return true;
    }
    return error_set(error, "has dtype '%s', not float32 or float64; save array.astype('float32')",
                     code);
}

static bool parse_shape(NpyLayout *layout, const char *value) {
    if (*value++ != '(') return false;
    size_t bytes = npy_type_sizes[layout->type];
    for (value += strspn(value, " "); *value != ')'; value += strspn(value, "L, ")) {
        if (!isdigit((unsigned char)*value) || layout->rank == NPY_MAX_RANK) return false;
        char *end;
        size_t length = strtoull(value, &end, 10);
        if (__builtin_mul_overflow(bytes, MAX(length, 1), &bytes)) return false;
        layout->shape[layout->rank++] = length;
        value = end;
    }
    return true;
}

static bool parse_header(NpyReader *reader, const char *header, Error *error) {
    const char *order = header_value(header, "fortran_order");
    bool fortran = strncmp(order, "True", 4) == 0;
    if (!fortran && strncmp(order, "False", 5) != 0)
        return error_set(error, "has a damaged .npy header: it gives no order");
    if (!parse_type(reader, header_value(header, "descr"), error)) return false;
    if (!parse_shape(&reader->layout, header_value(header, "shape")))
        return error_set(error, "has a damaged .npy header, or more than %d axes", NPY_MAX_RANK);
    reader->fortran_order = fortran && reader->layout.rank > 1;
    return true;
}

static bool read_header(NpyReader *reader, size_t file_size, Error *error) {
    uint8_t start[12] = {0};
    if (file_size == 0) return error_set(error, "is empty; write it with numpy.save");
    if (!read_exactly(reader, start, MIN(file_size, sizeof start), 0, error)) return false;
    if (memcmp(start, "PK\3\4", 4) == 0)
        return error_set(error, "is a .npz archive; write one array with numpy.save");
    if (memcmp(start, NPY_SIGNATURE, MIN(file_size, (size_t)SIGNATURE_SIZE)) != 0)
        return error_set(error, "is not a .npy file; write it with numpy.save");
    if (file_size < sizeof start)
        return error_set(error, "is truncated: it ends at byte %zu", file_size);
    int version = start[SIGNATURE_SIZE];
    if (version < 1 || version > 3)
        return error_set(error, "has .npy version %d; versions 1 to 3 can be read", version);

    size_t length = 0, length_size = version == 1 ? 2 : 4, header_offset = 8 + length_size;
    memcpy(&length, start + 8, length_size);
    if (length > HEADER_LIMIT) return error_set(error, "has a damaged .npy header: it is too long");
    char header[HEADER_LIMIT + 1] = {0};
    reader->data_offset = header_offset + length;
    return read_exactly(reader, header, length, header_offset, error) &&
           parse_header(reader, header, error);
}

static bool check_file(NpyReader *reader, Error *error) {
    struct stat status;
    if (reader->file < 0 || fstat(reader->file, &status) != 0)
        return error_set(error, "cannot be opened: %s", strerror(errno));
    if (!S_ISREG(status.st_mode)) return error_set(error, "is not a file");
    if (!read_header(reader, status.st_size, error)) return false;
    const NpyLayout *layout = &reader->layout;
    size_t needed = npy_count(layout, 0) * npy_type_sizes[layout->type];
    size_t present = status.st_size - reader->data_offset;
    if (present == needed) return true;
    return error_set(error, "%s: shape %s takes %zu bytes, and it has %zu",
                     present < needed ? "is truncated" : "holds more than one array",
                     npy_shape_text(layout).text, needed, present);
}

NpyReader *npy_open(const char *path, Error *error) {
    NpyReader *reader = memory_alloc(1, sizeof *reader);
    reader->path = memory_printf("%s", path);
    // Opening a named pipe would otherwise wait for ever.
    reader->file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (check_file(reader, error)) return reader;
    error_prefix(error, "%s ", path);
    npy_close(reader);
    return NULL;
}

void npy_close(NpyReader *reader) {
    if (!reader) return;
    if (reader->file >= 0) close(reader->file);
    free(reader->path);
    free(reader);
}

static float convert(const NpyReader *reader, const uint8_t *bytes) {
    union {
        uint32_t narrow_bits;
        uint64_t wide_bits;
        float narrow;
        double wide;
    } value;
    if (reader->layout.type == NPY_BOOL) return *bytes ? 1 : 0;
    if (reader->layout.type == NPY_FLOAT32) {
        memcpy(&value, bytes, sizeof value.narrow);
        if (reader->big_endian) value.narrow_bits = bswap_32(value.narrow_bits);
        return value.narrow;
    }
    memcpy(&value, bytes, sizeof value.wide);
    if (reader->big_endian) value.wide_bits = bswap_64(value.wide_bits);
    return (float)value.wide;
}

static bool read_values(const NpyReader *reader, size_t first, size_t count, float *values,
                        Error *error) {
    size_t size = npy_type_sizes[reader->layout.type], offset = reader->data_offset + first * size;
    if (reader->layout.type == NPY_FLOAT32 && !reader->big_endian)
        return read_exactly(reader, values, count * size, offset, error);
    uint8_t bytes[1 << 12] = {0};
    for (size_t done = 0; done < count;) {
        size_t part = MIN(count - done, sizeof bytes / size);
        if (!read_exactly(reader, bytes, part * size, offset + done * size, error)) return false;
        for (size_t i = 0; i < part; i++) values[done++] = convert(reader, bytes + i * size);
    }
    return true;
}

bool npy_read(const NpyReader *reader, size_t first, size_t count, float *values, Error *error) {
    assert(first + count <= npy_count(&reader->layout, 0));
    if (read_values(reader, first, count, values, error)) return true;
    error_prefix(error, "%s ", reader->path);
    return false;
}
