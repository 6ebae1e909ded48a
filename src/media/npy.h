// NumPy's .npy files, read a part at a time. One thread uses a reader.
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef enum { NPY_FLOAT32, NPY_FLOAT64, NPY_BOOL, NPY_UINT8 } NpyType;

enum { NPY_MAX_RANK = 6 };

typedef struct {
    NpyType type;
    int rank;
    size_t shape[NPY_MAX_RANK];
} NpyLayout;

typedef struct {
    char text[160];
} NpyText;

#define NPY_SIGNATURE "\x93NUMPY"

extern const char *const npy_type_names[], *const npy_type_codes[]; // as NumPy has them
extern const size_t npy_type_sizes[];

// How many values lie under one index of the axes before `axis`; under axis 0 lie all of them.
size_t npy_count(const NpyLayout *layout, int axis);

// As Python prints it: "(600, 256, 256)".
NpyText npy_shape_text(const NpyLayout *layout);

typedef struct {
    NpyLayout layout;
    bool fortran_order; // the first index varies fastest
    bool big_endian;
    char *path;
    int file;
    size_t data_offset;
} NpyReader;

// Checks the header, and that the file is exactly as long as the header says.
NpyReader *npy_open(const char *path, Error *error);
void npy_close(NpyReader *reader);

// Values in the file's own order, as floats; a boolean is 0 or 1.
bool npy_read(const NpyReader *reader, size_t first, size_t count, float *values, Error *error);
