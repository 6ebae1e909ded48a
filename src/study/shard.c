#include "study/shard.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// Clips that share a simulation go together, unless they are more than a shard's share and so many
// that running it again costs each of them little.
enum { FEWEST_CLIPS_IN_A_PART = 32 };

// Rough nanoseconds, of which only the ratios matter.
static const double ENCODING_A_PIXEL = 3, OPAQUE_SAMPLE = 5, CLEAR_SAMPLE = 12, TRUTH_SAMPLE = 100,
                    PNG_PIXEL = 25, STARTING_A_CLIP = 2e8;

// Clips that stay together.
typedef struct {
    int index, shard;
    double cost;
} Part;

// The clips of one simulation.
typedef struct {
    int clips, clips_placed, first_part, parts;
    double cost;
} Group;

static const char *read_count(const char *text, int *count) {
    size_t digits = strspn(text, "0123456789");
    *count = (int)MIN(strtol(text, NULL, 10), MAX_SHARDS + 1);
    return digits ? text + digits : "?";
}

bool shard_parse(const char *text, Shard *shard, Error *error) {
    const char *rest = read_count(text, &shard->number);
    if (*rest != '/' || *read_count(rest + 1, &shard->count))
        return error_set(error, "--shard %.80s: expected I/N, such as 2/8 for the second of eight",
                         text);
    if (shard->count < 1 || shard->count > MAX_SHARDS)
        return error_set(error, "--shard %.80s: there can be 1 to %d shards", text, MAX_SHARDS);
    return (shard->number >= 1 && shard->number <= shard->count) ||
           error_set(error, "--shard %.80s: shards count from 1 to %d", text, shard->count);
}

static double clip_cost(const Design *design, const Clip *clip) {
    Resolved *resolved = clip_resolve(design, clip, 0);
    const Scene *scene = &resolved->scene;
    double pixel = scene->camera.supersample * scene->camera.supersample *
                   (texture_is_clear(&scene->look.texture) ? CLEAR_SAMPLE : OPAQUE_SAMPLE);
    pixel += clip->encoding.format == FORMAT_PNG ? PNG_PIXEL : ENCODING_A_PIXEL;
    pixel += clip->has_truth ? TRUTH_SAMPLE : 0;
    resolved_destroy(resolved);
    return STARTING_A_CLIP + pixel * clip->shape.size[0] * clip->shape.size[1] * clip->frames;
}

static double simulation_cost(const Design *design, const Clip *clip) {
    const Condition *condition = &design->conditions[clip->sources[0]];
    return condition->plan.cost * clip->frames / clip->shape.fps;
}

static int dearest_first(const void *a, const void *b) {
    const Part *first = a, *second = b;
    if (first->cost != second->cost) return first->cost > second->cost ? -1 : 1;
    return first->index - second->index;
}

// Each part in turn goes to the shard that has least.
static void deal(Part *parts, int part_count, int shard_count) {
    Part *order = memory_alloc(part_count, sizeof *order);
    memcpy(order, parts, part_count * sizeof *order);
    qsort(order, part_count, sizeof *order, dearest_first);
    int used = MIN(shard_count, part_count);
    double *loads = memory_alloc(used, sizeof *loads);
    for (const Part *part = order; part < order + part_count; part++) {
        int least = 0;
        for (int i = 1; i < used; i++)
            if (loads[i] < loads[least]) least = i;
        loads[least] += part->cost;
        parts[part->index].shard = least + 1;
    }
    free(loads);
    free(order);
}

static Group *group_of(Group *groups, const Design *design, const Clip *clip) {
    return &groups[design->conditions[clip->sources[0]].simulation];
}

// Returns the number of parts.
static int divide_groups(Group *groups, int group_count, int shard_count) {
    double total = 0;
    for (int i = 0; i < group_count; i++) total += groups[i].cost;
    int part_count = 0;
    for (Group *group = groups; group < groups + group_count; group++) {
        if (!group->clips) continue;
        int shares = (int)ceil(group->cost / total * shard_count);
        group->parts = MAX(1, MIN(shares, group->clips / FEWEST_CLIPS_IN_A_PART));
        group->first_part = part_count;
        part_count += group->parts;
    }
    return part_count;
}

void shard_select(Shard shard, const Design *design, Clip *clips, int clip_count) {
    if (shard.count <= 1) return;
    Group *groups = memory_alloc(design->condition_count, sizeof *groups);
    double *costs = memory_alloc(clip_count, sizeof *costs);
    for (int i = 0; i < clip_count; i++) {
        if (!clips[i].selected) continue;
        Group *group = group_of(groups, design, &clips[i]);
        group->cost += costs[i] = clip_cost(design, &clips[i]);
        group->clips++;
    }
    int part_count = divide_groups(groups, design->condition_count, shard.count);
    Part *parts = memory_alloc(part_count, sizeof *parts);
    int *part_of = memory_alloc(clip_count, sizeof *part_of);
    for (int i = 0; i < clip_count; i++) {
        if (!clips[i].selected) continue;
        Group *group = group_of(groups, design, &clips[i]);
        int place = group->clips_placed++;
        Part *part = &parts[part_of[i] = group->first_part + place % group->parts];
        part->index = part_of[i];
        part->cost += costs[i] + (place < group->parts ? simulation_cost(design, &clips[i]) : 0);
    }
    deal(parts, part_count, shard.count);
    for (int i = 0; i < clip_count; i++)
        clips[i].selected = clips[i].selected && parts[part_of[i]].shard == shard.number;
    free(part_of);
    free(parts);
    free(costs);
    free(groups);
}
