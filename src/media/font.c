#include "media/font.h"

#include "base/memory.h"

#include <cairo-ft.h>
#include <pthread.h>
#include <stdint.h>

#ifndef FONT_FOLDER
#define FONT_FOLDER "."
#endif

#define EMBED(name, file)                                                                          \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" FONT_FOLDER "/" file "\"\n" #name        \
            "_end:\n.popsection");                                                                 \
    extern const FT_Byte name[] __attribute__((visibility("hidden")));                             \
    extern const FT_Byte name##_end[] __attribute__((visibility("hidden")))

EMBED(regular_font, "DejaVuSans.ttf");
EMBED(bold_font, "DejaVuSans-Bold.ttf");

static FT_Library library;
static cairo_font_face_t *faces[2];

static cairo_font_face_t *open_face(const FT_Byte *start, const FT_Byte *end) {
    FT_Face face = NULL;
    FT_New_Memory_Face(library, start, (FT_Long)((uintptr_t)end - (uintptr_t)start), 0, &face);
    return cairo_ft_font_face_create_for_ft_face(memory_require(face), 0);
}

static void open_faces(void) {
    FT_Init_FreeType(&library);
    faces[false] = open_face(regular_font, regular_font_end);
    faces[true] = open_face(bold_font, bold_font_end);
}

cairo_font_face_t *font_face(bool bold) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_faces);
    return faces[bold];
}
