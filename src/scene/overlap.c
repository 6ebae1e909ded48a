#include "scene/overlap.h"

// Removing an item does not clash with changing it where it exists.
static bool only_changes_items(const Node *node) {
    if (node->item || node->removes || !key_is_map(node->key)) return node->only_changes;
    for (const Node *item = node->children; item; item = item->next)
        if (!item->only_changes) return false;
    return true;
}

// The node of `b` at a key that `a` writes too, with the rest of its path in the error; or NULL.
static const Node *find_overlap(const Node *a, const Node *b, Error *error) {
    if (a->choice && b->choice) {
        error_describe(error, "", ".preset");
        return b->choice;
    }
    if (key_is_leaf(a->key) || (a->removes && !only_changes_items(b)) ||
        (b->removes && !only_changes_items(a))) {
        *error->message = 0;
        return b;
    }
    for (const Node *child = b->children; child; child = child->next) {
        const Node *other = node_child(a, child->key, child->item);
        const Node *found = other ? find_overlap(other, child, error) : NULL;
        if (!found) continue;
        error_prefix(error, ".%s", node_name(child));
        return found;
    }
    return NULL;
}

// `writer` is the factor that `patch` belongs to, or NULL for a --set.
static bool check_against(const Sources *sources, int factor, const Node *patch,
                          const Factor *writer, Error *error) {
    const Factor *first = &sources->factors[factor];
    for (int i = 0; i < first->level_count; i++) {
        const Node *found =
            find_overlap(sources->factor_sources[factor].levels[i].patch, patch, error);
        if (!found) continue;
        const char *path = error->message + 1;
        if (writer)
            error_describe(error, "",
                           "%s: the factors \"%.200s\" and \"%.200s\" both write this key; keep it "
                           "in one",
                           path, first->name, writer->name);
        else
            error_describe(error, "",
                           "%s: the factor \"%.200s\" writes this key too; pick a level with "
                           "--only, or drop the factor with --set factors.%.200s=null",
                           path, first->name, first->name);
        return node_locate(found, error);
    }
    return true;
}

// A later patch would make the viewports alike in that key.
static bool check_against_viewports(const Sources *sources, const Node *patch, Error *error) {
    for (int i = 0; i < sources->viewport_count; i++) {
        const Node *found = find_overlap(sources->viewport_patches[i], patch, error);
        if (!found) continue;
        error_describe(error, "",
                       "%s: the viewport \"%s\" writes this key too; keep it in one place",
                       error->message + 1, sources->viewports[i].name);
        return node_locate(found, error);
    }
    return true;
}

bool overlap_check(const Sources *sources, Error *error) {
    for (int i = 0; i < sources->set_count; i++)
        if (!check_against_viewports(sources, sources->sets[i].root, error)) return false;
    for (int factor = 0; factor < sources->factor_count && !sources->is_sidecar; factor++) {
        for (int i = 0; i < sources->factors[factor].level_count; i++)
            if (!check_against_viewports(sources, sources->factor_sources[factor].levels[i].patch,
                                         error))
                return false;
        for (int later = factor + 1; later < sources->factor_count; later++)
            for (int i = 0; i < sources->factors[later].level_count; i++)
                if (!check_against(sources, factor, sources->factor_sources[later].levels[i].patch,
                                   &sources->factors[later], error))
                    return false;
        for (int i = 0; i < sources->set_count; i++)
            if (!check_against(sources, factor, sources->sets[i].root, NULL, error)) return false;
    }
    return true;
}
