#include "scene/text.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void text_add(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t room = text->capacity - text->length;
    size_t length = vsnprintf(room ? text->letters + text->length : NULL, room, format, arguments);
    va_end(arguments);
    if (length >= room) {
        text->capacity = 2 * (text->length + length + 1);
        text->letters = memory_resize(text->letters, text->capacity, 1);
        va_start(arguments, format);
        vsnprintf(text->letters + text->length, length + 1, format, arguments);
        va_end(arguments);
    }
    text->length += length;
}

void text_absorb(Text *text, char *string) {
    text_add(text, "%s", string);
    free(string);
}

char *text_finish(Text *text) {
    text_add(text, "%s", "");
    return text->letters;
}
