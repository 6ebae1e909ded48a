// libpng writes the chunks, and ISA-L compresses the rows: zlib would take five times as long, for
// files of about the same size.
#include "media/png.h"

#include "base/atomic_file.h"
#include "base/library.h"
#include "base/memory.h"

#include <isa-l.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#define TAG_KEY "Software"
#define TAG_TEXT "wavetank"

enum { ROWS_AT_ONCE = 32, CHUNK_BYTES = 1 << 16 };

typedef struct {
    struct isal_zstream stream;
    uint8_t work[ISAL_DEF_LVL2_DEFAULT], chunk[CHUNK_BYTES];
} Compressor;

// The picture is valid and the file is in memory, so only that can fail.
static void on_failure(png_structp png, png_const_charp message) {
    (void)png, (void)message;
    free(memory_require(NULL));
}

static void write_header(png_structp png, png_infop info, const Picture *picture) {
    png_set_IHDR(png, info, picture->width, picture->height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_RELATIVE);
    png_text tag = {PNG_TEXT_COMPRESSION_NONE, .key = (char[]){TAG_KEY},
                    .text = (char[]){TAG_TEXT}};
    png_set_text(png, info, &tag, 1);
    png_write_info(png, info);
}

static Compressor *compressor_create(void) {
    Compressor *compressor = memory_alloc(1, sizeof *compressor);
    struct isal_zstream *stream = &compressor->stream;
    isal_deflate_init(stream);
    stream->level = 2;
    stream->level_buf = compressor->work;
    stream->level_buf_size = sizeof compressor->work;
    stream->gzip_flag = IGZIP_ZLIB;
    return compressor;
}

static void compress_rows(png_structp png, Compressor *compressor, uint8_t *rows, size_t bytes,
                          bool are_last) {
    struct isal_zstream *stream = &compressor->stream;
    stream->next_in = rows;
    stream->avail_in = (uint32_t)bytes;
    stream->end_of_stream = are_last;
    do {
        stream->next_out = compressor->chunk;
        stream->avail_out = CHUNK_BYTES;
        isal_deflate(stream);
        size_t size = CHUNK_BYTES - stream->avail_out;
        if (size) png_write_chunk(png, (png_const_bytep) "IDAT", compressor->chunk, size);
    } while (are_last ? stream->internal_state.state != ZSTATE_END : stream->avail_in > 0);
}

// Filters against the row above, which with ISA-L packs as tightly as Paeth's filter does. Writes a
// spare byte past the end that it returns.
static uint8_t *filter_row(const Picture *picture, int y, uint8_t *to) {
    typedef uint8_t Pixel __attribute__((vector_size(4), aligned(1), may_alias));
    const Pixel *row = (const Pixel *)picture_at(picture, 0, y);
    *to++ = y ? PNG_FILTER_VALUE_UP : PNG_FILTER_VALUE_NONE;
    for (ptrdiff_t x = 0, width = picture->width; x < width; x++, to += 3) {
        Pixel pixel = row[x];
        if (y) pixel -= row[x - width];
        *(Pixel *)to = pixel;
    }
    return to;
}

static void write_rows(png_structp png, const Picture *picture) {
    uint8_t *rows = memory_alloc(ROWS_AT_ONCE, 3 * (size_t)picture->width + 2);
    Compressor *compressor = compressor_create();
    for (int y = 0; y < picture->height;) {
        uint8_t *end = rows;
        for (int i = 0; i < ROWS_AT_ONCE && y < picture->height; i++)
            end = filter_row(picture, y++, end);
        compress_rows(png, compressor, rows, end - rows, y == picture->height);
    }
    free(compressor);
    free(rows);
}

PngFile png_encode(const Picture *picture) {
    PngFile file;
    FILE *stream = memory_require(open_memstream(&file.bytes, &file.size));
    png_structp png =
        memory_require(png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_failure, NULL));
    png_infop info = memory_require(png_create_info_struct(png));
    png_init_io(png, stream);
    write_header(png, info, picture);
    write_rows(png, picture);
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    png_destroy_write_struct(&png, &info);
    if (fclose(stream) != 0) on_failure(NULL, NULL);
    return file;
}

bool png_save(const Picture *picture, const char *path, Error *error) {
    PngFile file = png_encode(picture);
    bool ok = atomic_file_write(path, file.bytes, file.size, error);
    free(file.bytes);
    return ok;
}

bool png_is_ours(const char *path) {
    static const char tag[] = "tEXt" TAG_KEY "\0" TAG_TEXT;
    char head[128];
    FILE *stream = fopen(path, "rb");
    if (!stream) return false;
    size_t length = fread(head, 1, sizeof head, stream);
    fclose(stream);
    return memmem(head, length, tag, sizeof tag - 1) != NULL;
}

const char *png_library_version(void) {
    return png_get_libpng_ver(NULL);
}

// Before 2.31 the library does not tell its own, so this is the header's.
const char *png_isal_version(void) {
    return LIBRARY_NAME(ISAL_MAJOR_VERSION.ISAL_MINOR_VERSION.ISAL_PATCH_VERSION);
}
