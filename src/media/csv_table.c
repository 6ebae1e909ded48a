#include "media/csv_table.h"

#include "base/files.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_BYTES = 1 << 28, MAX_COLUMNS = 256 };

// Unquotes the cell in place and moves past what ends it, which it also gives as `end`.
static const char *take_cell(char **cursor, char separator, char *end) {
    char *at = *cursor + strspn(*cursor, " "), *cell = at, *out = at;
    for (bool quoted = false; *at && (quoted || (*at != separator && !strchr("\r\n", *at))); at++)
        if (*at != '"')
            *out++ = *at;
        else if (quoted && at[1] == '"')
            *out++ = *at++;
        else
            quoted = !quoted;
    *end = *at;
    *cursor = at + (*at != 0) + (at[0] == '\r' && at[1] == '\n');
    while (out > cell && out[-1] == ' ') out--;
    *out = 0;
    return cell;
}

// Returns the number of cells up to the last that holds something.
static int take_row(char **cursor, char separator, const char **cells) {
    int filled = 0;
    char end = separator;
    for (int i = 0; end == separator; i++) {
        const char *cell = take_cell(cursor, separator, &end);
        if (i < MAX_COLUMNS) cells[i] = cell;
        if (*cell) filled = i + 1;
    }
    return filled;
}

bool csv_table_read(const char *path, CsvTable *table, Error *error) {
    size_t size;
    *table = (CsvTable){.path = memory_printf("%s", path),
                        .text = file_read(path, MAX_BYTES, &size, error)};
    char *at = table->text;
    if (!at) return false;
    if (strlen(at) != size) return error_set(error, "%s is not UTF-8 text; save it so", path);
    at += byte_order_mark_length(at);
    const char *separator = strpbrk(at, ",;\t"), *row[MAX_COLUMNS];
    char parting = *(separator ? separator : ",");
    for (int line = 1, capacity = 0; *at; line++) {
        int filled = take_row(&at, parting, row);
        if (!filled) continue;
        if (filled > (table->names ? table->column_count : MAX_COLUMNS))
            return error_set(error, "%s:%d: this row has more cells than the first has names", path,
                             line);
        const char **into;
        if (!table->names) {
            table->column_count = filled;
            into = table->names = memory_alloc(filled, sizeof *into);
        } else {
            if (table->row_count == capacity)
                table->cells = memory_resize(table->cells, capacity = 2 * capacity + 16,
                                             table->column_count * sizeof *into);
            into = table->cells + (size_t)table->row_count++ * table->column_count;
        }
        for (int i = 0; i < table->column_count; i++) into[i] = i < filled ? row[i] : "";
    }
    return table->names || error_set(error, "%s is empty", path);
}

void csv_table_release(CsvTable *table) {
    free(table->path);
    free(table->text);
    free(table->names);
    free(table->cells);
}

int csv_table_find(const CsvTable *table, const char *name) {
    for (int i = 0; i < table->column_count; i++)
        if (!strcasecmp(table->names[i], name)) return i;
    return -1;
}
