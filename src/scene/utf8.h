// Reading UTF-8, whatever the locale.
#pragma once

#include <stdbool.h>

enum { UTF8_INVALID = -1 };

// The code point at *text, which moves past it. Bytes that are not UTF-8 give UTF8_INVALID.
static inline int utf8_next(const char **text) {
    static const int smallest[] = {0, 0x80, 0x800, 0x10000};
    int code = (unsigned char)*(*text)++;
    if (code < 0x80) return code;
    if (code < 0xc0 || code > 0xf4) return UTF8_INVALID;
    int more = 1 + (code >= 0xe0) + (code >= 0xf0);
    code &= 0x3f >> more;
    for (int i = 0; i < more; i++) {
        if ((**text & 0xc0) != 0x80) return UTF8_INVALID;
        code = code << 6 | (*(*text)++ & 0x3f);
    }
    if (code < smallest[more] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        return UTF8_INVALID;
    return code;
}

static inline bool utf8_is_valid(const char *text) {
    while (*text)
        if (utf8_next(&text) == UTF8_INVALID) return false;
    return true;
}
