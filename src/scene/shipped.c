#include "scene/shipped.h"

#include "base/embedded.h"
#include "base/memory.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <string.h>

static bool next_in(const char *folder, Shipped *file) {
    size_t length = strlen(folder);
    for (const EmbeddedFile *next = embedded_files; next->path; next++) {
        if (file->path && strcmp(next->path, file->path) <= 0) continue;
        if (strncmp(next->path, folder, length) != 0) continue;
        const char *name = next->path + length, *ending = strrchr(name, '.');
        if (!ending || strcmp(ending, ".json") != 0 || strchr(name, '/')) continue;
        *file = (Shipped){.path = next->path, .text = next->text};
        snprintf(file->name, sizeof file->name, "%.*s", (int)(ending - name), name);
        return true;
    }
    return false;
}

bool shipped_next_preset(const char *section, Shipped *file) {
    char folder[2 * SETTING_NAME_SIZE];
    snprintf(folder, sizeof folder, "configs/%s/", section);
    return next_in(folder, file);
}

bool shipped_next_scene(Shipped *file) {
    return next_in("scenes/", file);
}

char *shipped_notes(const Shipped *file) {
    cJSON *json = cJSON_Parse(file->text);
    const cJSON *given = cJSON_GetObjectItem(json, "notes");
    const char *notes = cJSON_GetStringValue(cJSON_IsArray(given) ? given->child : given);
    char *copy = memory_printf("%s", notes ? notes : "");
    cJSON_Delete(json);
    return copy;
}
