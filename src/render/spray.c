// Every choice here is a smooth function of the particles' places, so that nothing pops.
#include "render/spray.h"

#include <stdlib.h>

static const float COVERED = 0.6f, BARE = 0.45f; // the bulk's fill at a particle
static const float PEAK = 0.78f;                 // the fill that blobs make up at their centres
static const float WIDTH = 1.6f, LEAST_STEPS_WIDE = 2.7f, MOST_STRETCH = 3.5f;
static const float CELL = 2 * 1.6f, BALL = 0.5f;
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

static void find_strays(Spray *spray, const Swarm *swarm, const Bulk *bulk) {
    const float *velocities = snapshot_particles(swarm->snapshot).velocities;
    spray->strays.count = 0;
    cells_clear(&spray->cells);
    for (int i = 0; i < swarm->members.count; i++) {
        Member member = swarm->members.items[i];
        float fill = bulk_at(bulk, member.point);
        if (fill >= COVERED) continue;
        const float *velocity = velocities + 3 * member.slot;
        cells_put(&spray->cells, place_of(member.point, 1 / CELL), spray->strays.count);
        *GROW(spray->strays) =
            (Stray){member.point, {{velocity[0], velocity[1], velocity[2]}}, fill};
    }
    cells_sort(&spray->cells);
}

// The ways to the strays within the blob, its own among them.
static void find_neighbours(Spray *spray, const Blob *blob) {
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
            vec3s offset = glms_vec3_sub(spray->strays.items[items[i]].point, blob->center);
            spray->neighbours.items[found] = offset;
            found += weight_of(blob, offset) > 0;
        }
    } while (place_next(&place, first, last));
    spray->neighbours.count = found;
}

typedef struct {
    float all, in_line; // the second counts only those well ahead or behind
    vec3s middle;
} Company;

static Company company_of(const Spray *spray, const Blob *blob) {
    Company company = {0};
    for (int i = 0; i < spray->neighbours.count; i++) {
        vec3s offset = spray->neighbours.items[i];
        float weight = weight_of(blob, offset);
        company.all += weight;
        company.in_line +=
            weight * glm_smoothstep(0.7f, 1.5f, fabsf(glms_vec3_dot(offset, blob->axis)));
        company.middle = glms_vec3_muladds(offset, weight, company.middle);
    }
    company.middle = glms_vec3_divs(company.middle, company.all);
    return company;
}

// A stream spreads out as it speeds up, so a fast particle may reach far along its velocity.
static Blob longest_blob(const Stray *stray, float spacing) {
    float speed = glms_vec3_norm(stray->velocity);
    float stretch = glm_clamp(speed / (2.5f * sqrtf(GRAVITY * spacing)), 1, MOST_STRETCH);
    stretch = glm_lerp(stretch, 1, glm_smoothstep(0.25f, BARE + 0.1f, stray->fill));
    return (Blob){.center = stray->point,
                  .axis = stretch > 1 ? glms_vec3_divs(stray->velocity, speed) : GLMS_YUP,
                  .width = WIDTH,
                  .length = WIDTH * stretch};
}

static void place_stray(Spray *spray, const Swarm *swarm, const Stray *stray, float step,
                        LiquidMesh *mesh) {
    Blob blob = longest_blob(stray, swarm->spacing);
    find_neighbours(spray, &blob);
    Company widest = company_of(spray, &blob);
    float joined = glm_smoothstep(0.01f, 0.12f, widest.all - 1 + glm_max(stray->fill - 0.15f, 0));
    if (joined < 1) {
        float radius = BALL * swarm->spacing * (1 - glm_smoothstep(0.6f, 1, joined));
        *GROW(mesh->drops) = (Drop){swarm_in_pool(swarm, stray->point), radius};
    }
    if (joined == 0) return;

    // A line of blobs is as thick as the volume of its particles makes it.
    float in_a_spacing = widest.all / (0.914f * blob.length);
    blob.width = glm_min(glm_max(WIDTH * sqrtf(in_a_spacing), LEAST_STEPS_WIDE * step), WIDTH);
    blob.length = glm_lerp(WIDTH, blob.length, glm_smoothstep(0.01f, 0.12f, widest.in_line));
    Company company = company_of(spray, &blob);
    blob.center = glms_vec3_muladds(company.middle, 0.6f, blob.center);
    blob.strength = (PEAK - stray->fill) / company.all * glm_smoothstep(0, 0.7f, joined) *
                    (1 - glm_smoothstep(BARE, COVERED, stray->fill));
    *GROW(spray->blobs) = blob;
}

void spray_update(Spray *spray, const Swarm *swarm, const Bulk *bulk, float step,
                  LiquidMesh *mesh) {
    find_strays(spray, swarm, bulk);
    spray->blobs.count = 0;
    for (int i = 0; i < spray->strays.count; i++)
        place_stray(spray, swarm, &spray->strays.items[spray->cells.sorted.items[i]], step, mesh);
}
