// Every choice here is a smooth function of the particles' places, so that nothing pops.
#include "render/spray.h"

#include <stdlib.h>

static const float COVERED = 0.62f, BARE = 0.36f; // a stray's cover
static const float PEAK = 0.76f;                  // the fill that blobs make up at their centres
static const float WIDTH = 2, LEAST_STEPS_WIDE = 2.7f, MOST_STRETCH = 3;
static const float LINE_WIDTH = 1.65f; // of the blobs that make a tube of section 1
static const float SMOOTHING = 0.6f;   // how far a blob moves to the middle of its neighbours
static const float MOST_VOLUME = 1.1f, MOST_VOLUME_IN_LINE = 6;
// The integrals of (1 - q²)³ along a diameter, and over the unit ball.
static const float LINE_SUM = 0.914f, VOLUME_SUM = 0.638f;
static const float LEAST_BALL = 0.25f, BALL = 0.5f, CELL = 4;
static const float GRAVITY = 9.81f; // only to tell slow from fast

void spray_destroy(Spray *spray) {
    free(spray->blobs.items);
    free(spray->strays.items);
    free(spray->neighbours.items);
    cells_destroy(&spray->cells);
}

Box blob_bounds(const Blob *blob) {
    vec3s half;
    for (int i = 0; i < 3; i++)
        half.raw[i] = sqrtf(
            glm_lerp(glm_pow2(blob->width), glm_pow2(blob->length), glm_pow2(blob->axis.raw[i])));
    return (Box){glms_vec3_sub(blob->center, half), glms_vec3_add(blob->center, half)};
}

static inline float weight_of(const Blob *blob, vec3s offset) {
    float along = glm_pow2(glms_vec3_dot(offset, blob->axis));
    float left = 1 - (glms_vec3_norm2(offset) - along) * (1 / glm_pow2(blob->width)) -
                 along * (1 / glm_pow2(blob->length));
    return left > 0 ? left * left * left : 0;
}

static float cover_of(vec4s found) {
    return found.w + glms_vec3_norm(glms_vec3(found)) / 2;
}

static float exposure_of(const Stray *stray) {
    return 1 - glm_smoothstep(BARE, COVERED, stray->cover);
}

static void find_strays(Spray *spray, const Swarm *swarm, const Bulk *bulk) {
    const float *velocities = snapshot_particles(swarm->snapshot).velocities;
    spray->strays.count = 0;
    cells_clear(&spray->cells);
    for (int i = 0; i < swarm->members.count; i++) {
        Member member = swarm->members.items[i];
        if (bulk_at(bulk, member.point) >= COVERED + 0.05f) continue;
        vec4s found = bulk_smooth_at(bulk, member.point);
        float fill = found.w, cover = cover_of(found);
        // The air beyond a container's wall thins the fill beside it.
        if (swarm->vessel_count) {
            vec3s inner = swarm_off_vessels(swarm, member.point, 1.5f);
            cover = glm_max(cover, cover_of(bulk_smooth_at(bulk, inner)));
        }
        if (cover >= COVERED) continue;
        const float *velocity = velocities + 3 * member.slot;
        cells_put(&spray->cells, place_of(member.point, 1 / CELL), spray->strays.count);
        *GROW(spray->strays) = (Stray){
            member.point, {{velocity[0], velocity[1], velocity[2]}}, fill, cover, member.slot};
    }
    cells_sort(&spray->cells);
}

// The strays within the blob. Its own counts in full.
static void find_neighbours(Spray *spray, const Stray *own, const Blob *blob) {
    Box bounds = blob_bounds(blob);
    Place first = place_of(bounds.min, 1 / CELL), last = place_of(bounds.max, 1 / CELL);
    Place place = first;
    int found = 0;
    do {
        int cell = cells_find(&spray->cells, place);
        if (cell < 0) continue;
        const int *items = cells_items(&spray->cells, cell);
        int count = spray->cells.all.items[cell].count;
        GROW_TO(spray->neighbours, found + count);
        for (int i = 0; i < count; i++) {
            const Stray *other = &spray->strays.items[items[i]];
            vec3s offset = glms_vec3_sub(other->point, blob->center);
            spray->neighbours.items[found] =
                glms_vec4(offset, other == own ? 1 : exposure_of(other));
            found += weight_of(blob, offset) > 0;
        }
    } while (place_next(&place, first, last));
    spray->neighbours.count = found;
}

typedef struct {
    float all, in_line; // the second counts only those well ahead or behind
    float scatter;      // their mean square distance from the axis
    vec3s middle;
} Company;

static Company company_of(const Spray *spray, const Blob *blob) {
    Company company = {0};
    for (int i = 0; i < spray->neighbours.count; i++) {
        vec3s offset = glms_vec3(spray->neighbours.items[i]);
        float weight = weight_of(blob, offset) * spray->neighbours.items[i].w,
              along = fabsf(glms_vec3_dot(offset, blob->axis));
        company.all += weight;
        company.in_line += weight * glm_smoothstep(0.7f, 1.5f, along);
        company.scatter += weight * (glms_vec3_norm2(offset) - along * along);
        company.middle = glms_vec3_muladds(offset, weight, company.middle);
    }
    company.middle = glms_vec3_divs(company.middle, company.all);
    company.scatter /= company.all - 0.999f;
    return company;
}

// A stream spreads out as it speeds up, so a fast particle may reach far along its velocity.
static Blob longest_blob(const Stray *stray, float spacing) {
    float speed = glms_vec3_norm(stray->velocity);
    float stretch = glm_clamp(speed / (2.5f * sqrtf(GRAVITY * spacing)), 1, MOST_STRETCH);
    stretch = glm_lerp(stretch, 1, glm_smoothstep(0.25f, 0.5f, stray->fill));
    return (Blob){.center = stray->point,
                  .axis = stretch > 1 ? glms_vec3_divs(stray->velocity, speed) : GLMS_YUP,
                  .width = WIDTH,
                  .length = WIDTH * stretch};
}

// Returns where its centre goes, with the fill that it and its neighbours make there as w.
static vec4s add_blob(Spray *spray, const Stray *stray, float spacing, float step) {
    Blob blob = longest_blob(stray, spacing);
    find_neighbours(spray, stray, &blob);
    Company widest = company_of(spray, &blob);
    float joined = glm_smoothstep(0.01f, 0.12f, widest.all - 1 + glm_max(stray->fill - 0.2f, 0));
    if (joined == 0) return glms_vec4(stray->point, stray->fill);

    // A line of blobs is as thick as the volume of its particles makes it.
    float in_a_spacing = widest.all / (LINE_SUM * blob.length);
    blob.width = glm_min(glm_max(LINE_WIDTH * sqrtf(in_a_spacing), LEAST_STEPS_WIDE * step), WIDTH);
    blob.length = glm_lerp(WIDTH, blob.length, glm_smoothstep(0.01f, 0.12f, widest.in_line));
    Company company = company_of(spray, &blob);
    blob.center = glms_vec3_muladds(company.middle, SMOOTHING, blob.center);

    // Loose spray would swell into lumps if each blob could stand for any volume.
    float is_line = (1 - glm_smoothstep(0.03f, 0.2f, widest.scatter)) *
                    glm_smoothstep(0.12f, 0.22f, widest.in_line);
    float most = glm_lerp(MOST_VOLUME, MOST_VOLUME_IN_LINE, is_line) /
                 (VOLUME_SUM * blob.width * blob.width * blob.length);
    blob.strength = glm_min((PEAK - stray->fill) / company.all, most) * joined;
    float made = stray->fill + blob.strength * company.all;
    blob.strength *= exposure_of(stray);
    *GROW(spray->blobs) = blob;
    return glms_vec4(glms_vec3_lerp(stray->point, blob.center, glm_smoothstep(0.3f, 0.5f, made)),
                     made);
}

// Real spray has drops of many sizes. A ball shrinks away as the surface closes around it.
static void add_ball(const Swarm *swarm, const Stray *stray, vec4s placed, LiquidMesh *mesh) {
    float chance = (float)((uint32_t)stray->slot * 0x9e3779b1u >> 16) / 0x10000;
    float radius = glm_lerp(LEAST_BALL, BALL, chance * chance) *
                   (1 - glm_smoothstep(0.46f, 0.55f, placed.w)) *
                   (1 - glm_smoothstep(0.3f, 0.55f, stray->cover));
    if (radius > 0)
        *GROW(mesh->drops) =
            (Drop){swarm_in_pool(swarm, glms_vec3(placed)), radius * swarm->spacing};
}

void spray_update(Spray *spray, const Swarm *swarm, const Bulk *bulk, float step,
                  LiquidMesh *mesh) {
    find_strays(spray, swarm, bulk);
    spray->blobs.count = 0;
    for (int i = 0; i < spray->strays.count; i++) {
        const Stray *stray = &spray->strays.items[spray->cells.sorted.items[i]];
        add_ball(swarm, stray, add_blob(spray, stray, swarm->spacing, step), mesh);
    }
}
