// Each vessel's waves: where they may go, and what raises them.
#include "sim/volume/particle_volume/volume.h"

static const double RECUT_CELLS = 0.25;     // that an outline may move before it is cut anew
static const double FLOODED_WITHIN = 0.03;  // a difference of levels, as a share of a reach
static const double FIRST_SLOSH = 1.84118;  // wave number times radius, in a round vessel
static const double MOUND_REACHES = 1.2;    // the radius of a dipped container's mound
static const double MOUND_HANDLE_RADII = 4; // and that of its handle's, and the length that counts

// Of its longest wave.
static double container_wave_number(const Hull *inside, double radius) {
    return (inside->is_box ? PI / 2 : FIRST_SLOSH) / (radius * greater(inside->stretch, 1));
}

// One speed suits one wave, and the longest is the one that is seen.
double surfaces_wave_speed(const ParticleVolumeSettings *own, double gravity, double wave_number,
                           double depth) {
    if (!own->auto_speed) return own->speed;
    return sqrt(gravity / wave_number * portable_tanh(lesser(wave_number * depth, 20)));
}

static void span_of(const Sheet *sheet, const Hull *hull, const ContainerMotion *motion,
                    Vector from, int16_t span[2]) {
    double places[2];
    if (hull_clip(hull, motion, from, vector(1, 0, 0), places)) sheet_span(sheet, places, span);
}

static void cut(Volumes *volumes, const ContainerSet *containers, int index, const Basin *basin) {
    const Vessel *vessel = &volumes->vessels[index];
    Sheet *sheet = sheet_of(volumes, index);
    for (int row = 0; row < sheet->wet.rows; row++) {
        Vector from =
            vector(vessel->middle.x, vessel->level, vessel->middle.z + sheet_place(sheet, 1, row));
        RowCut spans = {0};
        if (index == POOL_VESSEL)
            spans.spans[0][1] = (int16_t)sheet->wet.columns;
        else if (vessel->volume > 0)
            span_of(sheet, &containers->items[index].hollow.inside, &vessel->motion, from,
                    spans.spans[0]);
        for (int i = 0; spans.spans[0][1] && i < containers->count; i++) {
            const Vessel *guest = &volumes->vessels[i];
            const Hollow *hollow = &containers->items[i].hollow;
            if (guest->host == index && !guest->is_flooded &&
                fabs(guest->middle.z - from.z) < hollow->reach &&
                fabs(guest->middle.y - from.y) < hollow->reach)
                span_of(sheet, &hollow->outside, &guest->motion, from, spans.spans[1 + i]);
        }
        sheet_cut_row(sheet, row, &spans, index == POOL_VESSEL ? basin : NULL);
    }
}

static void note_flooding(Volumes *volumes, const Hollow *hollow, Vessel *guest) {
    bool was_flooded = guest->is_flooded;
    guest->is_flooded = false;
    if (guest->host < 0) return;
    Vessel *host = &volumes->vessels[guest->host];
    double top = hull_extreme(&hollow->inside, &guest->motion, vector(0, 1, 0)).y;
    guest->is_flooded =
        host->volume > 0 && host->level > guest->lip &&
        (was_flooded || guest->level > lesser(host->level, top) - FLOODED_WITHIN * hollow->reach);
    if (guest->is_flooded != was_flooded) host->travel = INFINITY;
}

// A hole is steep at its ends and smooth between them, where every few cells are enough.
static void open_row(const Volumes *volumes, const Vessel *guest, int z, const int16_t hole[2],
                     float *row) {
    enum { STRIDE = 6 };
    const Sheet *sheet = sheet_view(volumes, POOL_VESSEL);
    for (int x = hole[0], last = x; x < hole[1];) {
        Vector from = vector(sheet_place(sheet, 0, x), 0, sheet_place(sheet, 1, z));
        double span[2];
        if (hull_clip(&guest->outside, &guest->motion, from, vector(0, 1, 0), span))
            row[x] = (float)greater(span[0], -volumes->pool.depth);
        for (int i = last + 1; i < x; i++)
            row[i] = row[last] + (row[x] - row[last]) * (float)(i - last) / (float)(x - last);
        last = x;
        x += (int)clamped(lesser(x - hole[0], (hole[1] - 1 - x) / 2.0), 1, STRIDE);
    }
}

void surfaces_open_holes(const Volumes *volumes, float *heights) {
    const Sheet *sheet = sheet_view(volumes, POOL_VESSEL);
    const RowCut *cuts = block_view(sheet, sheet->cuts);
    for (int i = 0; i < volumes->container_count; i++) {
        const Vessel *guest = &volumes->vessels[i];
        for (int z = 0; guest->host == POOL_VESSEL && z < sheet->wet.rows; z++)
            open_row(volumes, guest, z, cuts[z].spans[1 + i],
                     heights + (size_t)z * sheet->wet.columns);
    }
}

void surfaces_cut(Volumes *volumes, const ContainerSet *containers, const Basin *basin) {
    for (int i = 0; i < containers->count; i++)
        note_flooding(volumes, &containers->items[i].hollow, &volumes->vessels[i]);
    for (int i = 0; i < MAX_VESSELS; i++) {
        Vessel *vessel = &volumes->vessels[i];
        if (!vessel->sheet) continue;
        const Sheet *sheet = sheet_of(volumes, i);
        bool has_dried = vessel->volume <= 0 && sheet->wet_cells > 0 && i != POOL_VESSEL;
        if (vessel->travel < RECUT_CELLS * sheet->cell[0] && !has_dried) continue;
        vessel->travel = 0;
        cut(volumes, containers, i, basin);
    }
}

// Liquid rises where a mound arrives, and sinks where it leaves.
static void move_mound(Volumes *volumes, int host, Mound *mound, Mound next, double radius,
                       double added) {
    bool has_moved = next.at[0] != mound->at[0] || next.at[1] != mound->at[1];
    double carried = has_moved ? lesser(mound->volume, next.volume) : 0;
    vessel_dig(volumes, host, mound->at, radius, carried);
    vessel_dig(volumes, host, next.at, radius, -carried - added);
    *mound = next;
}

static Mound handle_mound(const ContainerForm *form, const ContainerMotion *motion, double level) {
    Vector root = container_point(motion, vector_from_floats(form->handle[0]));
    Vector tip = container_point(motion, vector_from_floats(form->handle[1]));
    if ((root.y < level) == (tip.y < level)) return (Mound){0};
    Vector at = between(root, tip, (level - root.y) / (tip.y - root.y));
    double length = lesser(level - lesser(root.y, tip.y), MOUND_HANDLE_RADII * form->handle_radius);
    return (Mound){{at.x, at.z}, PI * squared(form->handle_radius) * length};
}

static void stir(Volumes *volumes, const Hollow *hollow, Vessel *guest) {
    Vessel *host = &volumes->vessels[guest->host];
    const ContainerMotion *motion = &guest->motion;
    double speed = magnitude(motion->velocity) + 2 * hollow->reach * magnitude(motion->spin);
    host->travel += speed * volumes->timestep;
    double under = host->volume > 0 ? hull_volume_under(&hollow->outside, motion, host->level) : 0;
    double cover = host->level - hull_extreme(&hollow->outside, motion, vector(0, 1, 0)).y;
    double nearness = 1 - smooth_step(cover / (2 * hollow->reach));
    // What floods it, it no longer pushes aside. A level that rises around it makes no wave.
    bool is_flooded = host->level > guest->lip;
    double displaced = under - guest->volume, added = 0;
    if (volumes->has_stepped && under > 0 && (speed > 0 || is_flooded))
        added = is_flooded ? displaced - guest->displaced : under - guest->mounds[0].volume;
    if (fabs(added) < 1e-7 * hollow->capacity) added = 0;
    guest->displaced = displaced;
    Mound mound = {{guest->middle.x, guest->middle.z}, under * nearness};
    move_mound(volumes, guest->host, &guest->mounds[0], mound, MOUND_REACHES * hollow->reach,
               added * nearness);
    if (hollow->form.handle_radius == 0) return;
    move_mound(volumes, guest->host, &guest->mounds[1],
               handle_mound(&hollow->form, motion, host->level),
               MOUND_HANDLE_RADII * hollow->form.handle_radius, 0);
}

static void advance(Volumes *volumes, const ContainerSet *containers, int index) {
    Vessel *vessel = &volumes->vessels[index];
    Sheet *sheet = sheet_of(volumes, index);
    double area = sheet->wet_cells * sheet->cell[0] * sheet->cell[1], slope[2] = {0};
    double wave_number = PI / greater(volumes->pool.size[0], volumes->pool.size[1]);
    if (index != POOL_VESSEL) {
        const Hull *inside = &containers->items[index].hollow.inside;
        Vector drift = container_velocity_at(
            &vessel->motion, vector(vessel->middle.x, vessel->level, vessel->middle.z));
        for (int axis = 0; axis < 2 && volumes->has_stepped; axis++) {
            slope[axis] = (vessel->drift.at[2 * axis] - drift.at[2 * axis]) /
                          (volumes->gravity * volumes->timestep);
            if (fabs(slope[axis]) < 1e-9) slope[axis] = 0;
        }
        vessel->drift = drift;
        double radius = sqrt(area / (inside->stretch * (inside->is_box ? 4 : PI)));
        wave_number = container_wave_number(inside, greater(radius, sheet->cell[0]));
    }
    if (area == 0 || vessel->volume <= 0) return;
    double depth = vessel->volume / area;
    // Viscosity acts on the longest wave in the bulk, and through a laminar film on the floor.
    WaveMedium medium = {surfaces_wave_speed(&volumes->own, volumes->gravity, wave_number, depth),
                         volumes->damping +
                             volumes->diffusion * (squared(wave_number) + 0.75 / squared(depth)),
                         volumes->diffusion};
    sheet_advance(sheet, medium, slope, volumes->timestep);
}

void surfaces_advance(Volumes *volumes, const ContainerSet *containers) {
    for (int i = 0; i < containers->count; i++) {
        Vessel *guest = &volumes->vessels[i];
        if (guest->host >= 0)
            stir(volumes, &containers->items[i].hollow, guest);
        else
            guest->mounds[0].volume = guest->mounds[1].volume = 0;
    }
    for (int i = 0; i < MAX_VESSELS; i++)
        if (volumes->vessels[i].sheet) advance(volumes, containers, i);
}
