#include "scene/node.h"

#include <string.h>

bool source_locate(const Source *source, const char *key, const cJSON *json, Error *error) {
    if (*key) error_prefix(error, "%s: ", key);
    return document_locate(source->document, json, error);
}

bool node_holds_items(const Node *node) {
    return key_is_map(node->key) && !node->item;
}

const char *node_name(const Node *node) {
    return node->item ? node->item : node->key->name;
}

const Node *node_child(const Node *node, const Key *key, const char *item) {
    const Node *child = node->children;
    while (child && (child->key != key || child->item != item)) child = child->next;
    return child;
}

bool node_locate(const Node *node, Error *error) {
    return document_locate(node->source->document, node->json, error);
}

bool node_writes(const Node *node, const char *path) {
    if (node->choice && strcmp(path, PRESET_KEY) == 0) return true;
    for (const Node *child = node->children; child; child = child->next) {
        size_t length = strlen(node_name(child));
        if (strncmp(path, node_name(child), length) != 0) continue;
        if (!path[length] || (path[length] == '.' && node_writes(child, path + length + 1)))
            return true;
    }
    return false;
}

static const Node *next_item(const Node *map, const Node *previous) {
    const Node *next = NULL;
    for (const Node *item = map->children; item; item = item->next)
        if ((!previous || strcmp(item->item, previous->item) > 0) &&
            (!next || strcmp(item->item, next->item) < 0))
            next = item;
    return next;
}

cJSON *node_json(const Node *node) {
    if (node->removes) return cJSON_CreateNull();
    if (key_is_leaf(node->key))
        return node->value.path ? cJSON_CreateString(node->json->valuestring)
                                : value_json(node->key->setting, &node->value);
    const char *preset = node->choice ? node->choice->value.path : NULL;
    cJSON *json = cJSON_CreateObject();
    if (preset) cJSON_AddStringToObject(json, PRESET_KEY, preset);
    if (node_holds_items(node)) {
        for (const Node *item = next_item(node, NULL); item; item = next_item(node, item))
            cJSON_AddItemToObject(json, item->item, node_json(item));
        return json;
    }
    for (const Key *key = node->key->members; key; key = key->next) {
        const Node *child = node_child(node, key, NULL);
        bool adopted = child && node->choice && child->json == node->choice->json;
        if (child && !adopted) cJSON_AddItemToObject(json, key->name, node_json(child));
    }
    if (!preset || json->child->next) return json;
    cJSON_Delete(json);
    return cJSON_CreateString(preset);
}
