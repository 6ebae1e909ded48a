#include "media/number_table.h"

#include "base/files.h"
#include "base/memory.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_TITLE_LINES = 200, LONGEST_NUMBER = 64 };

typedef struct {
    const char *start, *end;
} Span;

typedef struct {
    int count; // past TABLE_MAX_COLUMNS if some did not fit
    Span cells[TABLE_MAX_COLUMNS];
} Row;

// Spreadsheets and web pages bring the no-break space.
static Span trimmed(Span text) {
    for (;;) {
        ptrdiff_t length = text.end - text.start;
        if (length > 0 && strchr(" \t\"'", *text.start))
            text.start++;
        else if (length > 0 && strchr(" \t\"'", text.end[-1]))
            text.end--;
        else if (length > 1 && !memcmp(text.start, "\xc2\xa0", 2))
            text.start += 2;
        else if (length > 1 && !memcmp(text.end - 2, "\xc2\xa0", 2))
            text.end -= 2;
        else
            return text;
    }
}

// Empty cells at the end do not count, nor any between spaces.
static void split(Span line, char separator, Row *row) {
    row->count = 0;
    int index = 0;
    bool quoted = false;
    for (const char *at = line.start, *start = at; at <= line.end; at++) {
        if (at < line.end && *at == '"') quoted = !quoted;
        if (at < line.end && (quoted || *at != separator)) continue;
        Span cell = trimmed((Span){start, at});
        start = at + 1;
        if (separator == ' ' && cell.start == cell.end) continue;
        if (index < TABLE_MAX_COLUMNS) row->cells[index] = cell;
        index++;
        if (cell.start < cell.end) row->count = index;
    }
}

// No measurement here is grouped in thousands, so a comma within a cell is a decimal point.
static double number_in(Span cell) {
    char text[LONGEST_NUMBER], *end = text;
    if (cell.end - cell.start >= LONGEST_NUMBER) return NAN;
    for (const char *at = cell.start; at < cell.end; at++) {
        bool is_minus = cell.end - at > 2 && !memcmp(at, "\xe2\x88\x92", 3);
        *end++ = (char)(is_minus ? '-' : *at == ',' ? '.' : *at);
        at += is_minus ? 2 : 0;
    }
    *end = '\0';
    double number = strtod(text, &end);
    return end > text && !*end && isfinite(number) ? number : NAN;
}

static int count_numbers(const Row *row) {
    int numbers = 0;
    for (int i = 0; i < row->count && i < TABLE_MAX_COLUMNS; i++)
        numbers += !isnan(number_in(row->cells[i]));
    return numbers;
}

// A spreadsheet's errors, such as #N/A and #DIV/0!, start as a comment does.
static bool is_comment(Span line) {
    if (*line.start != '#') return false;
    size_t length = strspn(line.start + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    char next = line.start[1 + length];
    return !(length && (next == '!' || next == '?')) && strncmp(line.start, "#N/A", 4) != 0;
}

// The separator that makes the line a row of data, or 0.
static char separator_of(Span line) {
    if (is_comment(line)) return 0;
    for (const char *separator = "\t;|, "; *separator; separator++) {
        Row row;
        split(line, *separator, &row);
        int numbers = count_numbers(&row), cells = MIN(row.count, TABLE_MAX_COLUMNS);
        if (numbers >= 2 && (*separator == ' ' ? numbers == cells : 2 * numbers >= cells))
            return *separator;
    }
    return 0;
}

static Span next_line(const char **text) {
    Span line = {*text, *text + strcspn(*text, "\r\n")};
    *text = line.end + (line.end[0] == '\r' && line.end[1] == '\n' ? 2 : *line.end != '\0');
    return line;
}

static void copy_letters(Span text, char *to, size_t size) {
    for (char *last = to + size - 1; text.start < text.end && to < last; text.start++)
        if (isalnum((unsigned char)*text.start)) *to++ = (char)tolower(*text.start);
}

static bool is_listed(const char *name, const char *names) {
    size_t length = strlen(name);
    for (const char *at = names; length && (at = strstr(at, name)); at += length)
        if ((at == names || at[-1] == ' ') && (!at[length] || at[length] == ' ')) return true;
    return false;
}

// A unit stands in brackets, or is a well-known last word.
static TableColumn column_named(Span cell) {
    TableColumn column = {0};
    const char *unit = cell.start;
    while (unit < cell.end && !strchr("([", *unit)) unit++;
    if (unit == cell.end) {
        char word[sizeof column.unit] = "";
        const char *last = unit;
        while (last > cell.start && !strchr("_ /", *--last)) continue;
        copy_letters((Span){last, cell.end}, word, sizeof word);
        if (last > cell.start && is_listed(word, "s sec ms us ns m cm mm deg rad cdm2"))
            unit = last;
    }
    copy_letters((Span){cell.start, unit}, column.name, sizeof column.name);
    copy_letters((Span){unit, cell.end}, column.unit, sizeof column.unit);
    return column;
}

// Names head every column; a title does not. A row of units may stand under them.
static void take_header(NumberTable *table, const Span *lines, int count, char separator) {
    Row row, units = {0};
    for (int i = count - 1; i >= 0; i--) {
        split(lines[i], separator, &row);
        if (row.count < 1 || row.count < table->column_count || row.count > TABLE_MAX_COLUMNS)
            continue;
        TableColumn last = column_named(row.cells[row.count - 1]);
        if (!units.count && (!*last.name || is_listed(last.name, "m cm mm deg rad cdm2"))) {
            units = row;
            continue;
        }
        if (separator == ' ' && row.count > table->column_count && *row.cells[0].start == '#')
            memmove(row.cells, row.cells + 1, --row.count * sizeof(Span));
        table->column_count = row.count;
        for (int c = 0; c < row.count; c++) {
            TableColumn *column = &table->columns[c];
            *column = column_named(row.cells[c]);
            if (c < units.count) copy_letters(units.cells[c], column->unit, sizeof column->unit);
        }
        return;
    }
}

static bool add_row(NumberTable *table, Span line, int number, char separator, Error *error) {
    Row row;
    split(line, separator, &row);
    if (!row.count || is_comment(line)) return true;
    if (row.count > table->column_count)
        return error_set(error,
                         "%s:%d: this row has %d cells, but the table has %d columns; if those are "
                         "decimal commas, write points",
                         table->path, number, row.count, table->column_count);
    size_t index = table->row_count++, width = table->column_count;
    if (index * width > (size_t)TABLE_MAX_MEGABYTES << 18)
        return error_set(error, "%s has too many cells; keep only the columns needed", table->path);
    if ((index & (index + 1)) == 0) {
        table->cells = memory_resize(table->cells, (2 * index + 1) * width, sizeof(double));
        table->lines = memory_resize(table->lines, 2 * index + 1, sizeof(int));
    }
    table->lines[index] = number;
    for (int i = 0; i < table->column_count; i++)
        table->cells[index * width + i] = i < row.count ? number_in(row.cells[i]) : NAN;
    return true;
}

// A first row with too few numbers to be known at once must not pass for part of a title.
static bool is_damaged_row(Span line, char separator, int column_count) {
    Row row;
    split(line, separator, &row);
    bool fits = separator == ' ' ? row.count == column_count
                                 : memchr(line.start, separator, line.end - line.start) != NULL;
    return fits && !is_comment(line) && count_numbers(&row) > 0;
}

static bool parse(const char *text, NumberTable *table, Error *error) {
    Span lines[MOST_TITLE_LINES];
    int count = 0;
    char separator = 0;
    while (*text && !separator && count < MOST_TITLE_LINES)
        separator = separator_of(lines[count++] = next_line(&text));
    if (!separator)
        return error_set(error,
                         "%s has no rows of numbers; save it as CSV, a column for each value",
                         table->path);
    Row first;
    split(lines[count - 1], separator, &first);
    if ((table->column_count = first.count) > TABLE_MAX_COLUMNS)
        return error_set(error, "%s has more than %d columns", table->path, TABLE_MAX_COLUMNS);
    int start = count - 1;
    while (start > 0 && is_damaged_row(lines[start - 1], separator, first.count)) start--;
    take_header(table, lines, start, separator);
    bool ok = true;
    for (int i = start; ok && i < count; i++)
        ok = add_row(table, lines[i], i + 1, separator, error);
    while (ok && *text) ok = add_row(table, next_line(&text), ++count, separator, error);
    return ok;
}

bool number_table_read(const char *path, NumberTable *table, Error *error) {
    *table = (NumberTable){.path = path};
    size_t size;
    char *text = file_read(path, (size_t)TABLE_MAX_MEGABYTES << 20, &size, error);
    if (!text) return false;
    bool ok = strlen(text) == size
                  ? parse(text + byte_order_mark_length(text), table, error)
                  : error_set(error, "%s is not UTF-8 text; save it as \"CSV UTF-8\"", path);
    free(text);
    return ok;
}

void number_table_release(NumberTable *table) {
    free(table->cells);
    free(table->lines);
}

bool number_table_find(const NumberTable *table, const char *names, int *column, Error *error) {
    *column = -1;
    for (int i = 0; i < table->column_count; i++) {
        if (!is_listed(table->columns[i].name, names)) continue;
        if (*column >= 0)
            return error_set(error, "%s: columns %d and %d could both be %.*s; keep one",
                             table->path, *column + 1, i + 1, (int)strcspn(names, " "), names);
        *column = i;
    }
    return true;
}

bool number_table_cell(const NumberTable *table, int row, int column, double *value, Error *error) {
    *value = table->cells[(size_t)row * table->column_count + column];
    return !isnan(*value) ||
           error_set(error, "%s:%d: column %d needs a plain number; correct it, or remove the row",
                     table->path, table->lines[row], column + 1);
}
