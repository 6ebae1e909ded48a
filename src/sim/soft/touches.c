// A barrier holds a node off with a stiff spring along its normal, which is solved with the rest.
#include "sim/soft/tissue.h"

static const double FIRMNESS = 20; // as a multiple of the node's own stiffness

// The body feels a corner's friction at once. Its flesh would give way, and take longer over it.
static const double MOST_SHEAR = 0.25;

void touches_follow(const Tissue *tissue) {
    Flesh *flesh = tissue->flesh;
    double farthest = 0;
    for (Probe *probe = tissue->probes; probe < tissue->probes + flesh->probe_count; probe++) {
        probe->place = plus(plus(field_at(tissue, tissue->rest, probe->node),
                                 field_at(tissue, tissue->displacement, probe->node)),
                            matrix_apply(&flesh->target, probe->offset));
        farthest = greater(farthest, dot(probe->place, probe->place));
    }
    flesh->reach = sqrt(farthest) + flesh->spacing / 2;
    sphere_tree_refit(tissue->spheres, tissue->probes);
}

static void add_touch(const Tissue *tissue, const Probe *probe, int barrier, Clearance near) {
    Flesh *flesh = tissue->flesh;
    if (flesh->touch_count == TOUCHES_A_NODE * flesh->room.nodes ||
        tissue->looseness[probe->node] == 0)
        return;
    Touch *touch = &tissue->touches[flesh->touch_count++];
    *touch = (Touch){probe->node, barrier, .gap = (float)near.distance,
                     .stiffness = (float)(FIRMNESS * tissue->diagonal[probe->node])};
    vector_to_floats(near.normal, touch->normal);
}

// Whether any probe is within the margin. It stops at the first, unless it lists them.
static bool search(const Tissue *tissue, const Barriers *barriers, int barrier, double margin,
                   bool lists) {
    const TreeSphere *spheres = tissue->spheres;
    bool is_near = false;
    for (int i = 0; i < spheres->end && (lists || !is_near);) {
        const TreeSphere *sphere = &spheres[i++];
        if (barriers->clearance(barriers->context, barrier, sphere->center).distance >
            sphere->radius + margin) {
            i = sphere->end;
            continue;
        }
        for (int j = 0; sphere->end == i && j < sphere->count; j++) {
            const Probe *probe = &tissue->probes[sphere->first + j];
            Clearance near = barriers->clearance(barriers->context, barrier, probe->place);
            is_near |= near.distance < margin;
            if (lists && near.distance < margin) add_touch(tissue, probe, barrier, near);
        }
    }
    return is_near;
}

bool touches_come_within(const Tissue *tissue, const Barriers *barriers, int barrier,
                         double margin) {
    return search(tissue, barriers, barrier, margin, false);
}

// The nodes that are against a barrier share its friction.
static void rub(const Tissue *tissue, int first, Vector grip) {
    const Touch *end = tissue->touches + tissue->flesh->touch_count;
    double total = 0, near = tissue->flesh->spacing / 2;
    for (const Touch *touch = tissue->touches + first; touch < end; touch++)
        total += greater(1 - greater(touch->gap, 0) / near, 0);
    double most = MOST_SHEAR * tissue->flesh->shear * squared(tissue->flesh->spacing) * total;
    if (magnitude(grip) > most) grip = scaled(grip, most / magnitude(grip));
    for (const Touch *touch = tissue->touches + first; total > 0 && touch < end; touch++)
        field_add(tissue, tissue->load, touch->node,
                  scaled(grip, greater(1 - greater(touch->gap, 0) / near, 0) / total));
}

void touches_find(const Tissue *tissue, const Barriers *barriers, double margin) {
    Flesh *flesh = tissue->flesh;
    flesh->touch_count = 0;
    for (int barrier = 0; barrier < barriers->count; barrier++) {
        int first = flesh->touch_count;
        search(tissue, barriers, barrier, margin, true);
        rub(tissue, first, barriers->grips[barrier]);
    }
}

static double gap_after(const Tissue *tissue, const Touch *touch, double share) {
    return touch->gap + share * dot(vector_from_floats(touch->normal),
                                    field_at(tissue, tissue->change, touch->node));
}

bool touches_revise(const Tissue *tissue, bool frees) {
    bool differs = false;
    double slack = 1e-3 * tissue->flesh->spacing;
    for (Touch *touch = tissue->touches; touch < tissue->touches + tissue->flesh->touch_count;
         touch++) {
        double gap = gap_after(tissue, touch, 1);
        if (touch->is_pressed == (gap < 0) || (touch->is_pressed && !frees)) continue;
        differs |= fabs(gap) > (touch->is_pressed ? slack / FIRMNESS : slack);
        touch->is_pressed = gap < 0;
    }
    return differs;
}

double touches_energy(const Tissue *tissue, double share) {
    double energy = 0;
    for (int i = 0; i < tissue->flesh->touch_count; i++) {
        const Touch *touch = &tissue->touches[i];
        energy += touch->stiffness / 2 * squared(lesser(gap_after(tissue, touch, share), 0));
    }
    return energy;
}
