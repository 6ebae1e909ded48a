// Comparing JSON, with numbers kept exact.
#include "scene/json.h"

#include "base/memory.h"
#include "scene/text.h"

#include <stdlib.h>
#include <string.h>

// cJSON_Compare allows numbers a rounding error.
bool json_equal(const cJSON *a, const cJSON *b) {
    if (!a || !b || (a->type & 0xff) != (b->type & 0xff)) return false;
    if (cJSON_IsNumber(a)) return a->valuedouble == b->valuedouble;
    if (cJSON_IsString(a)) return strcmp(a->valuestring, b->valuestring) == 0;
    const cJSON *left = a->child, *right = b->child;
    for (; left && right; left = left->next, right = right->next) {
        bool in_step = !cJSON_IsObject(a) || strcmp(left->string, right->string) == 0;
        if (!json_equal(left, in_step ? right : json_member(b, left->string))) return false;
    }
    return !left && !right;
}

static void add_change(cJSON *diff, const char *key, const cJSON *before, const cJSON *after) {
    cJSON *change = cJSON_CreateObject();
    cJSON_AddStringToObject(change, "key", key);
    if (before) cJSON_AddItemToObject(change, "old", cJSON_Duplicate(before, true));
    if (after) cJSON_AddItemToObject(change, "new", cJSON_Duplicate(after, true));
    cJSON_AddItemToArray(diff, change);
}

// `shared` picks the settings that both sides have, or else the rest.
static void add_changes(cJSON *diff, const char *key, const cJSON *before, const cJSON *after,
                        bool shared) {
    if (!cJSON_IsObject(before) || !cJSON_IsObject(after)) {
        if ((before && after) == shared && !json_equal(before, after))
            add_change(diff, key, before, after);
        return;
    }
    for (int is_new = 0; is_new < 2; is_new++)
        for (const cJSON *item = (is_new ? after : before)->child; item; item = item->next) {
            const cJSON *old_item = json_member(before, item->string);
            if (is_new && old_item) continue;
            char *path = memory_printf("%s%s%s", key, *key ? "." : "", item->string);
            add_changes(diff, path, old_item, json_member(after, item->string), shared);
            free(path);
        }
}

cJSON *json_diff(const cJSON *old_json, const cJSON *new_json) {
    cJSON *diff = cJSON_CreateArray();
    // A setting that comes or goes is mostly the effect of a changed one, so those lead.
    add_changes(diff, "", old_json, new_json, true);
    add_changes(diff, "", old_json, new_json, false);
    return diff;
}

static void add_side(Text *text, const cJSON *side) {
    if (side)
        text_absorb(text, json_print_line(side));
    else
        text_add(text, "(none)");
}

char *json_diff_text(const cJSON *diff, int most_listed) {
    Text text = {0};
    int listed = 0, count = cJSON_GetArraySize(diff);
    for (const cJSON *change = diff->child; change && listed < most_listed; change = change->next) {
        text_add(&text, "%s%s: ", listed++ ? ", " : "", json_member(change, "key")->valuestring);
        add_side(&text, json_member(change, "old"));
        text_add(&text, " -> ");
        add_side(&text, json_member(change, "new"));
    }
    if (listed < count) text_add(&text, ", and %d more", count - listed);
    return text_finish(&text);
}
