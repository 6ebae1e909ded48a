#include "scene/softening.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static const Node *child_named(const Node *node, const char *name) {
    const Node *child = node ? node->children : NULL;
    while (child && strcmp(node_name(child), name) != 0) child = child->next;
    return child;
}

// The `objects` of every patch, or NULL for one without. Release the list with free().
static const Node **list_objects(const Sources *sources, int *count) {
    size_t most = 1 + sources->set_count + sources->viewport_count;
    for (int i = 0; i < sources->factor_count; i++) most += sources->factors[i].level_count;
    const Node **nodes = memory_alloc(most, sizeof(void *)), **next = nodes;
    *next++ = sources->scene;
    for (int i = 0; i < sources->set_count; i++) *next++ = sources->sets[i].root;
    for (int i = 0; i < sources->viewport_count; i++) *next++ = sources->viewport_patches[i];
    for (int i = 0; i < sources->factor_count; i++)
        for (int level = 0; level < sources->factors[i].level_count; level++)
            *next++ = sources->factor_sources[i].levels[level].patch;
    *count = (int)most;
    for (int i = 0; i < *count; i++) nodes[i] = child_named(nodes[i], "objects");
    return nodes;
}

static bool needs_softening(const Sources *sources, const Node *const *objects, int count,
                            const Node *object) {
    const Node *cartoon = child_named(object, "cartoon");
    bool needs = cartoon && cartoon->value.numbers[0] != 0;
    for (int i = 0; needs && i < sources->set_count; i++)
        needs = !child_named(
            child_named(child_named(sources->sets[i].root, "objects"), object->item), "soft");
    for (int i = 0; needs && i < count; i++)
        needs = !child_named(child_named(objects[i], object->item), "soft");
    return needs && sources->set_count < MAX_SETS;
}

static bool soften(Sources *sources, const Node *object, Error *error) {
    Patches *patches = sources->patches;
    const Node *cartoon = child_named(object, "cartoon");
    const char *path = patches_keep(patches, memory_printf("objects.%s.soft", object->item));
    PathPatch *set = &sources->sets[sources->set_count++];
    cJSON *empty = cJSON_CreateObject();
    bool ok = patch_read_path(patches, patches_source(patches, cartoon->source->document, ""), path,
                              cartoon->json, empty, set, error);
    cJSON_Delete(empty);
    // An error then points at what the user wrote.
    for (Node *node = ok ? set->root->children : NULL; node; node = node->children)
        node->json = cartoon->json;
    return ok;
}

bool softening_add(Sources *sources, Error *error) {
    int count;
    const Node **objects = list_objects(sources, &count);
    bool ok = true;
    for (int i = 0; i < count; i++)
        for (const Node *object = objects[i] ? objects[i]->children : NULL; ok && object;
             object = object->next)
            ok =
                !needs_softening(sources, objects, count, object) || soften(sources, object, error);
    free(objects);
    return ok;
}
