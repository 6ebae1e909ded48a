#include "snapshot/snapshot.h"

#include "base/hash.h"

static uint64_t hash_outline(uint64_t hash, const Outline *outline) {
    return hash_bytes(hash, outline,
                      offsetof(Outline, corners) +
                          outline->corner_count * sizeof *outline->corners);
}

static uint64_t hash_surroundings(uint64_t hash, const Snapshot *snapshot) {
    const Pool *pool = &snapshot->pool;
    if (pool->outline.shape != OUTLINE_RECTANGLE) hash = hash_outline(hash, &pool->outline);
    for (int i = 0; i < pool->obstacle_count; i++) {
        const Obstacle *obstacle = &pool->obstacles[i];
        hash = hash_bytes(hash, obstacle->at, sizeof obstacle->at);
        hash = hash_outline(hash_bytes(hash, obstacle->size, sizeof obstacle->size),
                            &obstacle->outline);
    }
    if (snapshot->bed_offset) {
        const int32_t *cells = snapshot->fields[0].cells;
        hash = hash_bytes(hash, snapshot_bed(snapshot), sizeof(float) * cells[0] * cells[1]);
    }
    if (snapshot->pool_moves) hash = hash_bytes(hash, &snapshot->pool_pose, sizeof(PoolPose));
    if (snapshot->paddle.heading) hash = hash_bytes(hash, &snapshot->paddle, sizeof(PaddlePose));
    if (snapshot->rain.drops_per_second > 0)
        hash = hash_bytes(hash, &snapshot->rain, sizeof(Rainfall));
    return hash;
}

static uint64_t hash_particles(uint64_t hash, const Snapshot *snapshot) {
    size_t slots = snapshot->particles.capacity;
    if (!slots) return hash;
    ParticleView view = snapshot_particles(snapshot);
    hash = hash_bytes(hash, &snapshot->particles.radius, sizeof(float));
    if (snapshot->particles.fine_slots)
        hash = hash_bytes(hash, &snapshot->particles.fine_radius, sizeof(float));
    hash = hash_bytes(hash, view.positions, slots * sizeof(float[3]));
    hash = hash_bytes(hash, view.velocities, slots * sizeof(float[3]));
    return hash_bytes(hash_bytes(hash, view.alive, slots), view.covered, slots);
}

static uint64_t hash_vessels(uint64_t hash, const Snapshot *snapshot) {
    const Vessels *vessels = &snapshot->vessels;
    size_t count = vessels->container_count, cells = (size_t)vessels->cells * vessels->cells;
    if (count) hash = hash_bytes(hash, vessels->containers, count * sizeof(ContainerPose));
    if (vessels->faucet_count)
        hash = hash_bytes(hash, vessels->faucets, vessels->faucet_count * sizeof(FaucetPose));
    if (!cells) return hash;
    hash = hash_bytes(hash, &vessels->ledger, sizeof(Ledger));
    hash = hash_bytes(hash, snapshot_held_wet(snapshot, 0), count * cells);
    return hash_bytes(hash, snapshot_held_surface(snapshot, 0), count * cells * sizeof(float));
}

// Only what exists is hashed, so that room for more in a later release changes no hash.
uint64_t snapshot_hash(uint64_t so_far, const Snapshot *snapshot) {
    uint64_t hash = hash_bytes(so_far, &snapshot->time, sizeof snapshot->time);
    hash = hash_surroundings(hash_bytes(hash, &snapshot->pool, offsetof(Pool, outline)), snapshot);
    for (int i = 0; i < snapshot->field_count; i++) {
        const HeightField *field = &snapshot->fields[i];
        size_t cells = (size_t)field->cells[0] * field->cells[1];
        hash = hash_bytes(hash, field, offsetof(HeightField, offset));
        hash = hash_bytes(hash, snapshot_heights(snapshot, i), cells * sizeof(float));
    }
    hash = hash_vessels(hash_particles(hash, snapshot), snapshot);
    for (int i = 0; i < snapshot->body_count; i++) {
        const Skin *skin = snapshot_skin(snapshot, i);
        if (!skin) continue;
        hash = hash_bytes(hash, skin->vertices, skin->vertex_count * sizeof *skin->vertices);
        hash = hash_bytes(hash, skin->faces, skin->face_count * sizeof *skin->faces);
        if (skin->node_count)
            hash = hash_bytes(hash, (const char *)snapshot + skin->nodes_offset,
                              skin->node_count * sizeof(float[3]));
    }
    return hash_bytes(hash, snapshot->bodies, snapshot->body_count * sizeof(BodyPose));
}
