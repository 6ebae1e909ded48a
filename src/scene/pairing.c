#include "scene/pairing.h"

#include "base/hash.h"
#include "base/memory.h"
#include "scene/blinding.h"
#include "scene/level_filter.h"
#include "scene/slug.h"

#include <stdlib.h>

// What one clip has only one of.
#define SHARED(key, member)                                                                        \
    { key, offsetof(Scene, member), sizeof((Scene *)0)->member }
static const struct {
    const char *key;
    size_t offset, size;
} shared[] = {
    SHARED("pairs", pair_look),
    SHARED("output.size", camera.size),
    SHARED("output.fps", world.fps),
    SHARED("output.stereo", camera.stereo),
    SHARED("output.eyes", camera.wanted),
    SHARED("output.format", encoding.format),
    SHARED("output.quality", encoding.quality),
    SHARED("display", camera.display),
    SHARED("presentation", presentation),
};

typedef struct {
    bool wanted;
    uint64_t hashes[COUNT_OF(shared)];
} Member;

struct Pairing {
    const Sources *sources;
    const Design *design;
    Member *members;
    int first;
    PairRules rules;
    uint64_t rules_hash;
    Blinding blinding;
    Pair *pairs;
    int pair_count;
};

Pairing *pairing_create(const Sources *sources, const Design *design) {
    Pairing *pairing = memory_alloc(1, sizeof *pairing);
    *pairing = (Pairing){sources, design, memory_alloc(design->condition_count, sizeof(Member)),
                         .first = -1};
    return pairing;
}

void pairing_destroy(Pairing *pairing) {
    free(pairing->members);
    free(pairing->pairs);
    free(pairing);
}

int pairing_first(const Pairing *pairing) {
    return pairing->first;
}

static bool read_across(const Pairing *pairing, bool *fixed, Error *error) {
    const PairRules *rules = &pairing->rules;
    for (int i = 0; i < pairing->design->factor_count; i++) fixed[i] = !rules->across_any;
    for (int i = 0; i < rules->across_count; i++) {
        int factor = filter_find_factor(pairing->sources, rules->across[i], error);
        if (factor < 0) return error_at_key(error, "pairs.across", "%s", error->message);
        fixed[factor] = false;
    }
    return true;
}

static bool read_standards(const Pairing *pairing, bool *standards, Error *error) {
    LevelFilter filter = {0};
    bool ok = true;
    for (int i = 0; ok && i < pairing->rules.standard_count; i++)
        ok = filter_add(&filter, pairing->sources, pairing->rules.standard[i], error);
    for (int i = 0; i < pairing->design->condition_count; i++)
        standards[i] =
            filter_passes(&filter, pairing->sources, pairing->design->conditions[i].cell);
    filter_release(&filter);
    return ok || error_at_key(error, "pairs.standard", "%s", error->message);
}

static bool refuse_count(Error *error) {
    return error_at_key(error, "pairs",
                        "this makes more than the limit of %d pair clips; choose fewer with "
                        "pairs.across, pairs.standard or pairs.which",
                        MAX_PAIR_CLIPS);
}

static Pair *choose(const Pairing *pairing, int *count, Error *error) {
    const Design *design = pairing->design;
    int conditions = design->condition_count, factors = design->factor_count;
    bool fixed[MAX_FACTORS], *standards = memory_alloc(conditions, sizeof *standards);
    int *levels = memory_alloc((size_t)conditions * factors + 1, sizeof *levels);
    for (int i = 0; i < conditions; i++)
        for (int factor = 0; factor < factors; factor++)
            levels[i * factors + factor] = design_level(design, i, factor);
    PairChoice choice = {pairing->rules.which, fixed, standards, pairing->rules.identical};
    Pair *pairs = NULL;
    if (read_across(pairing, fixed, error) && read_standards(pairing, standards, error) &&
        !(pairs = pairs_choose(&choice, levels, conditions, factors, MAX_PAIR_CLIPS, count)))
        refuse_count(error);
    free(levels);
    free(standards);
    return pairs;
}

bool pairing_note(Pairing *pairing, int condition, const Scene *scene, Error *error) {
    Member *member = &pairing->members[condition];
    for (int i = 0; i < COUNT_OF(shared); i++)
        member->hashes[i] = hash_bytes(0, (const char *)scene + shared[i].offset, shared[i].size);
    member->wanted = scene->pair_look.wanted;
    if (!member->wanted)
        return !pairing->design->from_pair ||
               error_at_key(error, "pairs", "this is a pair's sidecar, so it needs a layout");
    uint64_t rules_hash = hash_bytes(0, &scene->pair_rules, sizeof scene->pair_rules);
    if (pairing->first < 0) {
        pairing->first = condition;
        pairing->rules = scene->pair_rules;
        pairing->rules_hash = rules_hash;
        pairing->blinding = scene->blinding;
        // Now, so that too many are refused before every condition has been planned.
        if (!pairing->design->from_sidecar &&
            !(pairing->pairs = choose(pairing, &pairing->pair_count, error)))
            return false;
    }
    return rules_hash == pairing->rules_hash ||
           error_at_key(error, "pairs",
                        "which, across, standard and identical hold for the whole design, so no "
                        "factor may change them");
}

static bool check_fit(const Pairing *pairing, Pair pair, Error *error) {
    const Condition *conditions = pairing->design->conditions;
    for (int i = 0; i < COUNT_OF(shared); i++)
        if (pairing->members[pair.first].hashes[i] != pairing->members[pair.second].hashes[i])
            return error_at_key(error, "pairs",
                                "%s and %s differ in %s, so one clip cannot show both; list the "
                                "factors to compare in pairs.across",
                                conditions[pair.first].slug, conditions[pair.second].slug,
                                shared[i].key);
    return true;
}

static PairClip name_pair(const Pairing *pairing, int first, int second) {
    const Sources *sources = pairing->sources;
    const Condition *a = &pairing->design->conditions[first];
    const Condition *b = &pairing->design->conditions[second];
    char *slug = sources->clip_name ? memory_printf("%s", sources->clip_name)
                                    : slug_limit(memory_printf("%s--%s", a->slug, b->slug));
    patches_keep(sources->patches, slug);
    return (PairClip){{first, second},
                      slug,
                      patches_keep(sources->patches, blinding_name(&pairing->blinding, slug)),
                      a->selected && b->selected};
}

static bool list_clips(const Pairing *pairing, const Pair *pairs, int count, Design *design,
                       Error *error) {
    PairClip *clips =
        patches_keep(pairing->sources->patches, memory_alloc(2 * count + 1, sizeof *clips));
    design->pairs = clips;
    for (const Pair *pair = pairs; pair < pairs + count; pair++) {
        if (!pairing->members[pair->first].wanted && !pairing->members[pair->second].wanted)
            continue;
        if (!check_fit(pairing, *pair, error)) return false;
        clips[design->pair_count++] = name_pair(pairing, pair->first, pair->second);
        if (pair->first != pair->second && !design->from_pair)
            clips[design->pair_count++] = name_pair(pairing, pair->second, pair->first);
    }
    if (design->pair_count > MAX_PAIR_CLIPS) return refuse_count(error);
    return design->pair_count > 0 ||
           error_at_key(error, "pairs",
                        "no two conditions make such a pair; add a factor, or widen pairs.which, "
                        "pairs.across or pairs.standard");
}

bool pairing_finish(const Pairing *pairing, Design *design, Error *error) {
    if (pairing->first < 0) return true;
    if (design->from_pair) return list_clips(pairing, &(Pair){0, 1}, 1, design, error);
    if (design->from_sidecar)
        return error_at_key(error, "pairs", "a sidecar is one clip; ask for pairs in the scene");
    return list_clips(pairing, pairing->pairs, pairing->pair_count, design, error);
}
