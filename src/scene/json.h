// JSON as wavetank reads and writes it. Any thread may call these.
#pragma once

#include "base/error.h"

#include <cjson/cJSON.h>

enum { MAX_JSON_BYTES = 16 << 20 };

// Makes cJSON allocate as base/memory.h does, so that it never returns NULL for want of memory.
// Call it before starting threads.
void json_prepare(void);

// Read-only JSON that knows where each of its values was written.
typedef struct Document Document;

// Strict JSON in UTF-8, with or without a BOM. Errors give "file:line:column:" and name the cause.
// Refused too: repeated keys, numbers past a double, NUL in a string, and files over 16 MiB.
Document *document_read(const char *path, Error *error);
// The same for text in memory, which is copied. `name` stands for the file in messages.
Document *document_parse(const char *name, const char *text, Error *error);
// A value from the command line: JSON, or else a bare word. Messages give `name` and no position.
Document *document_from_argument(const char *name, const char *text, Error *error);
void document_destroy(Document *document);

// Owned by the document.
const cJSON *document_root(const Document *document);

// Puts "file:line:column: " for one of its values in front of the message. Returns false.
bool document_locate(const Document *document, const cJSON *value, Error *error);
// The same for the key of an object's member.
bool document_locate_key(const Document *document, const cJSON *value, Error *error);

// Whether an array of whole numbers is spaced like [0,25, 1,5].
bool document_has_decimal_commas(const Document *document, const cJSON *array);

// document_read for callers that need no positions. Release it with cJSON_Delete.
cJSON *json_read_file(const char *path, Error *error);

typedef struct {
    char text[32];
} NumberText;

// The shortest text that reads back as the same double; "null" if it is not finite.
NumberText json_number_text(double number);

// Use these in place of cJSON_Print, which rounds numbers. Release the text with free().
char *json_print(const cJSON *json);      // indented, and ending with a newline
char *json_print_line(const cJSON *json); // on one line, with no newline

// A member's value; NaN or NULL if there is no such object, member or kind of value.
double json_number(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key);

// NULL if there is none, or if `json` is NULL.
static inline cJSON *json_member(const cJSON *json, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(json, name);
}

// The value at a dotted path of members, or NULL. `json` may be NULL.
const cJSON *json_at(const cJSON *json, const char *path);

// Exactly, whatever the order of keys. False if either is NULL.
bool json_equal(const cJSON *a, const cJSON *b);

// The settings that differ between two resolved scenes (or any two objects), as an array of
// {"key": dotted path, "old": value, "new": value}. A side that lacks the key has no such member.
// Key order counts for nothing, and numbers are compared exactly. Release it with cJSON_Delete.
cJSON *json_diff(const cJSON *old_json, const cJSON *new_json);

// A diff on one line, such as "seed: 1 -> 2, camera.fov: 40 -> 50, and 3 more". Free the result.
char *json_diff_text(const cJSON *diff, int most_listed);
