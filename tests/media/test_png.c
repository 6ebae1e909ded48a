#include "support/unit.h"

#include "base/memory.h"
#include "media/png.h"

#include <png.h>
#include <stdlib.h>

// Noise does not compress, so it fills several chunks from one batch of rows.
static void libpng_reads_back_the_pixels(void **state) {
    (void)state;
    static const int sizes[][2] = {{1, 1}, {1, 33}, {67, 32}, {1501, 65}};
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        Picture picture = picture_create(sizes[i][0], sizes[i][1]);
        size_t bytes = 4 * (size_t)picture.width * picture.height;
        for (size_t at = 0; at < bytes; at++) picture.pixels[at] = nrand48(seed) >> 8;
        PngFile file = png_encode(&picture);

        png_image image = {.version = PNG_IMAGE_VERSION};
        assert_true(png_image_begin_read_from_memory(&image, file.bytes, file.size));
        assert_int_equal(image.format, PNG_FORMAT_RGB);
        uint8_t *read = memory_alloc(PNG_IMAGE_SIZE(image), 1);
        assert_true(png_image_finish_read(&image, NULL, read, 0, NULL));
        assert_int_equal(image.warning_or_error, 0);
        for (size_t at = 0; at < bytes / 4; at++)
            assert_memory_equal(read + 3 * at, picture.pixels + 4 * at, 3);
        free(read);
        free(file.bytes);
        free(picture.pixels);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(libpng_reads_back_the_pixels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
