// DejaVu Sans, compiled in and read by FreeType. Any thread may use it.
#pragma once

#include <cairo.h>
#include <stdbool.h>

// It lasts as long as the program.
cairo_font_face_t *font_face(bool bold);
