// Printing JSON, with numbers kept exact.
#include "scene/json.h"

#include "base/memory.h"
#include "scene/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ONE_LINE = -1, LONGEST_ROW = 8 };

NumberText json_number_text(double number) {
    NumberText result = {"null"};
    for (int digits = 15; isfinite(number) && digits <= 17; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, number);
        if (strtod(result.text, NULL) == number) break;
    }
    return result;
}

static void add_string(Text *text, const char *string) {
    cJSON *item = cJSON_CreateStringReference(string);
    text_absorb(text, cJSON_PrintUnformatted(item));
    cJSON_Delete(item);
}

// A vector or a short list of words reads best on one line.
static bool is_row(const cJSON *json) {
    int count = 0;
    for (const cJSON *item = json->child; item; item = item->next)
        if (item->child || cJSON_IsObject(json) || ++count > LONGEST_ROW) return false;
    return true;
}

static void add_value(Text *text, const cJSON *json, int indent);

static void add_container(Text *text, const cJSON *json, int indent) {
    bool is_object = cJSON_IsObject(json), one_line = indent == ONE_LINE || is_row(json);
    text_add(text, is_object ? "{" : "[");
    for (const cJSON *item = json->child; item; item = item->next) {
        if (!one_line) text_add(text, "\n%*s", indent + 2, "");
        if (is_object) {
            add_string(text, item->string);
            text_add(text, ": ");
        }
        add_value(text, item, one_line ? ONE_LINE : indent + 2);
        if (item->next) text_add(text, one_line ? ", " : ",");
    }
    if (!one_line) text_add(text, "\n%*s", indent, "");
    text_add(text, is_object ? "}" : "]");
}

static void add_value(Text *text, const cJSON *json, int indent) {
    if (cJSON_IsNumber(json))
        text_add(text, "%s", json_number_text(json->valuedouble).text);
    else if (cJSON_IsObject(json) || cJSON_IsArray(json))
        add_container(text, json, indent);
    else
        text_absorb(text, cJSON_PrintUnformatted(json));
}

char *json_print(const cJSON *json) {
    Text text = {0};
    add_value(&text, json, 0);
    text_add(&text, "\n");
    return text_finish(&text);
}

char *json_print_line(const cJSON *json) {
    Text text = {0};
    add_value(&text, json, ONE_LINE);
    return text_finish(&text);
}
