#include "scene/patch.h"

#include "base/memory.h"
#include "scene/shipped.h"
#include "scene/spelling.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// One source being read.
typedef struct {
    Patches *patches;
    const Source *source;
    const char *const *skipped;
    Error *error;
    int depth; // of presets that name each other
} Reader;

typedef struct {
    char text[sizeof((Error *)0)->key];
} Path;

bool patch_is_note(const cJSON *member) {
    if (!spelling_matches(member->string, "notes")) return false;
    for (const cJSON *line = member->child; line; line = line->next)
        if (!cJSON_IsString(line)) return false;
    return cJSON_IsString(member) || cJSON_IsArray(member) || cJSON_IsNull(member);
}

static Path path_join(const char *parent, const char *name) {
    Path path;
    snprintf(path.text, sizeof path.text, "%.180s%s%.70s", parent, *parent ? "." : "", name);
    return path;
}

// These two put the position and the path in front of the error, and return false.
static bool fail_at_value(const Reader *reader, const char *path, const cJSON *json) {
    return source_locate(reader->source, path, json, reader->error);
}

static bool fail_at_key(const Reader *reader, const char *path, const cJSON *member) {
    if (*path) error_prefix(reader->error, "%s: ", path);
    return document_locate_key(reader->source->document, member, reader->error);
}

static Node *add_node(const Reader *reader, Node *parent, const Key *key, const cJSON *json) {
    Node *node = patches_keep(reader->patches, memory_resize(NULL, 1, sizeof *node));
    *node = (Node){key, .source = reader->source, .json = json};
    if (parent) {
        node->next = parent->children;
        parent->children = node;
    }
    return node;
}

static bool read_node(const Reader *reader, Node *node, const char *path);

static const Node *refuse_depth(const Reader *reader, const Node *choice) {
    error_describe(reader->error, "", "presets name each other in a circle, or over %d deep",
                   MAX_PRESET_DEPTH);
    fail_at_value(reader, choice->key->name, choice->json);
    return NULL;
}

static const Node *load_preset(const Reader *reader, const Node *choice, const char *path,
                               const char *shipped_text) {
    Patches *patches = reader->patches;
    const Node *known = patches_find_preset(patches, choice->key, path);
    if (known) return known;

    Error *error = reader->error;
    if (reader->depth == MAX_PRESET_DEPTH) return refuse_depth(reader, choice);
    Document *document =
        shipped_text ? document_parse(path, shipped_text, error) : document_read(path, error);
    if (!patches_keep_document(patches, document)) {
        fail_at_value(reader, choice->key->name, choice->json);
        return NULL;
    }
    Source *source = patches_source(patches, document, path);
    source->is_preset = true;
    source->is_shipped = shipped_text != NULL;
    Reader inner = {patches, source, NULL, error, reader->depth + 1};
    Node *node = add_node(&inner, NULL, choice->key, document_root(document));
    if (!read_node(&inner, node, choice->key->name)) return NULL;
    // It may build on presets that were read before, and so did not count above.
    int depth = 0;
    for (const Node *at = node; at; at = at->choice ? at->choice->preset : NULL) depth++;
    if (depth > MAX_PRESET_DEPTH) return refuse_depth(reader, choice);
    patches_add_preset(patches, path, node);
    return node;
}

static bool is_preset_path(const char *name) {
    const char *ending = strrchr(name, '.');
    return strchr(name, '/') || (ending && spelling_matches(ending, ".json"));
}

static bool read_choice(const Reader *reader, Node *section, const cJSON *json) {
    const char *name = cJSON_GetStringValue(json), *section_name = section->key->name;
    Node *choice = add_node(reader, NULL, section->key, json);
    section->choice = choice;
    if (cJSON_IsNull(json)) return true;
    if (!name) {
        value_refuse("a preset's name or path", json, reader->error);
        return fail_at_value(reader, path_join(section_name, PRESET_KEY).text, json);
    }
    if (is_preset_path(name)) {
        choice->value.path = name;
        const char *path = patches_resolve_path(reader->patches, reader->source, name);
        choice->preset = load_preset(reader, choice, path, NULL);
        return choice->preset != NULL;
    }
    Suggestion suggestion = {.typed = name};
    for (Shipped file = {0}; shipped_next_preset(section_name, &file);) {
        if (!spelling_matches(name, file.name)) {
            suggestion_offer(&suggestion, file.name);
            continue;
        }
        choice->value.path = patches_keep(reader->patches, memory_printf("%s", file.name));
        choice->preset = load_preset(reader, choice, file.path, file.text);
        return choice->preset != NULL;
    }
    error_describe(reader->error, "",
                   "unknown preset \"%.200s\"; %s. For a file of your own, give a path that ends "
                   "in .json",
                   name, suggestion_advice(&suggestion).text);
    return fail_at_value(reader, section_name, json);
}

// What the section's preset, or one that it builds on, writes to a member. NULL if nothing.
static const Node *preset_member(const Node *section, const Key *key) {
    for (const Node *at = section; at->choice && at->choice->preset;) {
        at = at->choice->preset;
        const Node *written = node_child(at, key, NULL);
        if (written) return written;
    }
    return NULL;
}

// A preset that a level or --set names also writes the keys that it stands for: the solver, or all
// that a list of names would write. Otherwise the scene's own keys would hold for every level.
static void adopt_keys(const Reader *reader, Node *section) {
    if (!reader->source->overrides || !section->choice) return;
    bool takes_all = section->key->setting->word != NULL;
    for (const Key *key = section->key->members; key; key = key->next) {
        const Node *written = preset_member(section, key);
        bool is_solver = written && !strcmp(key->name, "solver");
        if ((takes_all || is_solver) && !node_child(section, key, NULL))
            add_node(reader, section, key, section->choice->json)->value =
                written ? written->value : key->fallback;
    }
}

static bool refuse_key(const Reader *reader, const Node *parent, const char *name) {
    const Key *key = parent->key;
    Suggestion suggestion = {.typed = name};
    for (const Key *member = key->members; member; member = member->next)
        suggestion_offer(&suggestion, member->name);
    if (key->is_section) suggestion_offer(&suggestion, PRESET_KEY);
    for (int i = 0; !*key->path && reader->skipped && reader->skipped[i]; i++)
        if (*reader->skipped[i] != '$') suggestion_offer(&suggestion, reader->skipped[i]);
    suggestion_offer(&suggestion, "notes");

    Error *error = reader->error;
    const Key *elsewhere = key_search(key, name);
    if (!elsewhere) elsewhere = key_search(patches_root(reader->patches), name);
    if (spelling_matches(name, "notes")) return error_set(error, "\"notes\" takes only text");
    if (strchr(name, '.'))
        return error_set(error,
                         "unknown key \"%.200s\"; dotted paths are for factors and --set, so nest "
                         "the objects here",
                         name);
    if (elsewhere && !suggestion_is_close(&suggestion))
        return error_set(error, "unknown key \"%s\" here; did you mean %s? Choose from %s", name,
                         elsewhere->path, suggestion.all);
    return error_set(error, "unknown key \"%.200s\"; %s", name,
                     suggestion_advice(&suggestion).text);
}

// A new child of `parent`, or NULL with an error that has no position yet.
static Node *add_child(const Reader *reader, Node *parent, const char *name, const cJSON *json,
                       bool only_changes) {
    const Key *key = node_holds_items(parent) ? parent->key : key_member(parent->key, name);
    if (!key) {
        refuse_key(reader, parent, name);
        return NULL;
    }
    Node *child = add_node(reader, parent, key, json);
    child->only_changes = only_changes && node_holds_items(parent);
    if (!node_holds_items(parent)) return child;
    return patches_name_item(reader->patches, child, name, reader->error) ? child : NULL;
}

static bool is_repeat(const cJSON *object, const cJSON *member) {
    for (const cJSON *earlier = object->child; earlier != member; earlier = earlier->next)
        if (spelling_matches(earlier->string, member->string)) return true;
    return false;
}

static bool read_member(const Reader *reader, Node *node, const cJSON *member, const char *path) {
    const char *name = member->string;
    if (is_repeat(node->json, member)) {
        error_describe(reader->error, "", "the key \"%s\" is repeated in another spelling", name);
        return fail_at_key(reader, path, member);
    }
    if (patch_is_note(member)) return true;
    if (!*path && reader->skipped && spelling_find(name, reader->skipped) >= 0) return true;
    if (node->key->is_section && spelling_matches(name, PRESET_KEY)) return true;
    Node *child = add_child(reader, node, name, member, false);
    if (!child) return fail_at_key(reader, path, member);
    return read_node(reader, child, path_join(path, node_name(child)).text);
}

// The members that are named get the group's word, and the others their defaults.
static bool read_member_list(const Reader *reader, Node *group, const char *path) {
    for (const Key *key = group->key->members; key; key = key->next)
        add_node(reader, group, key, group->json)->value = key->fallback;
    for (const cJSON *name = group->json->child; name; name = name->next) {
        const char *text = cJSON_GetStringValue(name);
        Suggestion suggestion = {.typed = text ? text : ""};
        Node *member = group->children;
        for (; member && !spelling_matches(suggestion.typed, member->key->name);
             member = member->next)
            suggestion_offer(&suggestion, member->key->name);
        if (member) {
            member->value.is_word = true;
            continue;
        }
        if (text)
            error_describe(reader->error, "", "unknown name \"%.200s\"; %s", text,
                           suggestion_advice(&suggestion).text);
        else
            value_refuse("a name in quotes (to give values, write an object)", name, reader->error);
        return fail_at_value(reader, path, name);
    }
    return true;
}

static bool read_node(const Reader *reader, Node *node, const char *path) {
    const Key *key = node->key;
    const cJSON *json = node->json;
    if (key_is_leaf(key)) {
        if (!value_read(key->setting, json, &node->value, reader->error))
            return fail_at_value(reader, path, json);
        if (node->value.path)
            node->value.path =
                patches_resolve_path(reader->patches, reader->source, node->value.path);
        return true;
    }
    node->removes = cJSON_IsNull(json) && (key_is_map(key) || key->is_optional);
    if (node->removes) return true;
    if (key->setting->word && cJSON_IsArray(json)) return read_member_list(reader, node, path);
    bool is_word = key->is_section && cJSON_IsString(json);
    if (!is_word && !cJSON_IsObject(json)) {
        value_refuse(key->is_section          ? "an object, or a preset's name"
                     : node_holds_items(node) ? "an object of named items, like {\"name\": {...}}"
                                              : "an object, in braces",
                     json, reader->error);
        return fail_at_value(reader, path, json);
    }
    // The preset comes first, so that its items keep their spelling whatever the order of keys.
    const cJSON *preset = is_word ? json : cJSON_GetObjectItem(json, PRESET_KEY);
    if (key->is_section && preset && !read_choice(reader, node, preset)) return false;
    const cJSON *member;
    cJSON_ArrayForEach(member, json) {
        if (!read_member(reader, node, member, path)) return false;
    }
    adopt_keys(reader, node);
    return true;
}

const Node *patch_read(Patches *patches, const Source *source, const cJSON *json,
                       const char *const *skipped, Error *error) {
    Reader reader = {patches, source, skipped, .error = error};
    Node *root = add_node(&reader, NULL, patches_root(patches), json);
    return read_node(&reader, root, "") ? root : NULL;
}

// The next step of a dotted path. An item's name may itself hold dots.
static const char *next_step(Patches *patches, const Node *node, const char *rest) {
    size_t length = strcspn(rest, ".");
    for (size_t end = length; node_holds_items(node) && end < SETTING_NAME_SIZE;) {
        char name[SETTING_NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", (int)end, rest);
        if (patches_have_item(patches, node->key, name)) length = end;
        if (!rest[end]) break;
        end += 1 + strcspn(rest + end + 1, ".");
    }
    return patches_keep(patches, memory_printf("%.*s", (int)length, rest));
}

bool patch_read_path(Patches *patches, const Source *source, const char *path,
                     const cJSON *named_by, const cJSON *json, PathPatch *patch, Error *error) {
    Reader reader = {patches, source, .error = error};
    Node *node = add_node(&reader, NULL, patches_root(patches), json);
    patch->root = node;
    Path walked = {""};
    bool names_preset = false, names_notes = false;
    for (bool more = true; more; path += more) {
        if (names_preset || key_is_leaf(node->key)) {
            error_describe(error, "", "this setting has no parts; give its whole value");
            return fail_at_key(&reader, walked.text, named_by);
        }
        const char *step = next_step(patches, node, path);
        path += strlen(step);
        more = *path == '.';
        names_preset = node->key->is_section && spelling_matches(step, PRESET_KEY);
        names_notes = !more && cJSON_IsString(json) && spelling_matches(step, "notes");
        if (!names_preset && !names_notes) node = add_child(&reader, node, step, json, more);
        if (!node) return fail_at_key(&reader, walked.text, named_by);
        walked = path_join(walked.text, names_preset  ? PRESET_KEY
                                        : names_notes ? "notes"
                                                      : node_name(node));
    }
    patch->target = node;
    patch->path = patches_keep(patches, memory_printf("%s", walked.text));
    if (!names_preset) return names_notes || read_node(&reader, node, walked.text);
    if (!read_choice(&reader, node, json)) return false;
    adopt_keys(&reader, node);
    return true;
}
