#include "study/shard.h"

#include "base/memory.h"
#include "study/clip_cost.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// Clips that share a simulation go together, unless they are more than a shard's share, and so many
// and so dear that running it again adds little to each part.
enum { FEWEST_CLIPS_IN_A_PART = 32, LEAST_PICTURES_TO_SIMULATION = 4 };

// Clips that stay together.
typedef struct {
    int index, shard;
    double cost;
} Part;

// The clips of one simulation.
typedef struct {
    int clips, clips_placed, first_part, parts;
    double pictures, simulation; // their costs
} Group;

typedef struct {
    Clip *clip;
    ClipCost cost;
    int group, part;
} Entry;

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

// Numbers the simulations from 0, and gives each condition's. Release the result with free().
static int *number_simulations(const Design *design) {
    int *numbers = memory_alloc(design->source_count, sizeof *numbers), count = 0;
    for (int i = 0; i < design->source_count; i++) {
        int first = design->conditions[i].simulation;
        numbers[i] = first == i ? count++ : numbers[first];
    }
    return numbers;
}

// A clip of several simulations joins one that is much the dearest, as the others will run again.
// Among equals, whether their numbers' sum is odd decides. That spreads pairs evenly, and keeps the
// two orders of each together.
static int home_source(const int *numbers, const Entry *entry) {
    int home = 0;
    for (int i = 1; i < entry->clip->source_count; i++) {
        int mine = numbers[entry->clip->sources[i]], theirs = numbers[entry->clip->sources[home]];
        double excess = entry->cost.simulations[i] - entry->cost.simulations[home];
        bool wins_tie = (mine > theirs) == (mine + theirs) % 2;
        if (fabs(excess) > entry->cost.encoding ? excess > 0 : wins_tie) home = i;
    }
    return home;
}

static void join_group(const int *numbers, Entry *entry, Group *groups) {
    int home = home_source(numbers, entry);
    Group *group = &groups[entry->group = numbers[entry->clip->sources[home]]];
    group->clips++;
    group->pictures += entry->cost.encoding + entry->cost.views[home];
    group->simulation = fmax(group->simulation, entry->cost.simulations[home]);
}

// Returns the number of parts.
static int divide_groups(Group *groups, int group_count, int shard_count) {
    double total = 0;
    for (int i = 0; i < group_count; i++) total += groups[i].pictures + groups[i].simulation;
    int part_count = 0;
    for (Group *group = groups; group < groups + group_count; group++) {
        if (!group->clips) continue;
        double shares = ceil(group->pictures / total * shard_count);
        double worthwhile = group->pictures / (LEAST_PICTURES_TO_SIMULATION * group->simulation);
        int most = group->clips / FEWEST_CLIPS_IN_A_PART;
        group->parts = MAX(1, (int)fmin(fmin(shares, worthwhile), most));
        group->first_part = part_count;
        part_count += group->parts;
    }
    return part_count;
}

static int in_order_of_parts(const void *a, const void *b) {
    const Entry *first = a, *second = b;
    if (first->part != second->part) return first->part - second->part;
    return (int)(first->clip - second->clip);
}

// A part runs each simulation once, and draws each view once, however many of its clips show them.
static void add_up_parts(const Design *design, Entry *entries, int entry_count, Part *parts) {
    struct {
        int simulated, drawn[WANT_RIGHT + 1][2]; // by the part before this number
    } *last = memory_alloc(design->source_count, sizeof *last);
    qsort(entries, entry_count, sizeof *entries, in_order_of_parts);
    for (const Entry *entry = entries; entry < entries + entry_count; entry++) {
        const Clip *clip = entry->clip;
        Part *part = &parts[entry->part];
        part->index = entry->part;
        part->cost += entry->cost.encoding;
        for (int i = 0; i < clip->source_count; i++) {
            int *simulated = &last[design->conditions[clip->sources[i]].simulation].simulated;
            int *drawn = &last[clip->sources[i]].drawn[clip->half][grid_is_whole(&clip->grid)];
            if (*simulated <= entry->part) part->cost += entry->cost.simulations[i];
            if (*drawn <= entry->part) part->cost += entry->cost.views[i];
            *simulated = *drawn = entry->part + 1;
        }
    }
    free(last);
}

void shard_select(Shard shard, const Design *design, Clip *clips, int clip_count) {
    if (shard.count <= 1) return;
    Group *groups = memory_alloc(design->source_count, sizeof *groups);
    int *numbers = number_simulations(design);
    Entry *entries = memory_alloc(clip_count, sizeof *entries), *end = entries;
    for (Clip *clip = clips; clip < clips + clip_count; clip++) {
        if (!clip->selected) continue;
        *end = (Entry){clip, .cost = clip_cost(design, clip)};
        join_group(numbers, end++, groups);
    }
    int part_count = divide_groups(groups, design->source_count, shard.count);
    for (Entry *entry = entries; entry < end; entry++) {
        Group *group = &groups[entry->group];
        entry->part = group->first_part + group->clips_placed++ % group->parts;
    }
    Part *parts = memory_alloc(part_count, sizeof *parts);
    add_up_parts(design, entries, (int)(end - entries), parts);
    deal(parts, part_count, shard.count);
    for (const Entry *entry = entries; entry < end; entry++)
        entry->clip->selected = parts[entry->part].shard == shard.number;
    free(parts);
    free(entries);
    free(numbers);
    free(groups);
}
