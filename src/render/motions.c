#include "render/motions.h"

#include "render/cast.h"
#include "render/model.h"
#include "render/truth.h"

void motions_destroy(Motions *motions) {
    for (int i = 0; i < MAX_BODIES; i++) warp_destroy(motions->warps[i]);
    drift_destroy(&motions->drift);
}

// Returns the move from the old place to the new.
static mat4s move_to(mat4s *place, mat4s next) {
    mat4s move = glms_mat4_mul(next, glms_mat4_inv(*place));
    *place = next;
    return move;
}

void motions_follow(Motions *motions, const Snapshot *snapshot, mat4s room_to_pool) {
    for (int i = 0; i < cast_count(snapshot); i++) {
        BodyPose pose = cast_pose(snapshot, i);
        motions->bodies[i] = move_to(&motions->body_places[i], placement_of(&pose));
        const Skin *skin = snapshot_skin(snapshot, i);
        if (!skin || !skin->node_count) continue;
        if (!motions->warps[i]) motions->warps[i] = warp_create(skin);
        warp_follow(motions->warps[i], skin, motions->body_places[i]);
    }
    for (int i = 0; i < snapshot->vessels.container_count; i++) {
        const ContainerPose *pose = &snapshot->vessels.containers[i];
        motions->containers[i] =
            move_to(&motions->container_places[i], placement_at(pose->position, pose->rotation));
    }
    motions->room = move_to(&motions->room_place, room_to_pool);
    if (snapshot->particles.capacity) drift_update(&motions->drift, snapshot);
}

void motions_face(Motions *motions, const ViewBlock *view) {
    for (int i = 0; i < MAX_BODIES; i++)
        if (motions->warps[i]) warp_face(motions->warps[i], view);
}

vec3s motions_carry(Motions *motions, int label, vec3s point, int column, int row) {
    if (label == LABEL_LIQUID) return glms_vec3_add(point, drift_at(&motions->drift, point));
    if (label == LABEL_SHEET || label == LABEL_BRICK)
        return glms_mat4_mulv3(motions->room, point, 1);
    if (label < LABEL_CONTAINERS) return point;
    if (label < LABEL_OBJECTS)
        return glms_mat4_mulv3(motions->containers[label - LABEL_CONTAINERS], point, 1);
    const Warp *warp = motions->warps[label - LABEL_OBJECTS];
    vec3s moved = glms_mat4_mulv3(motions->bodies[label - LABEL_OBJECTS], point, 1);
    return !warp || isnan(moved.x) ? moved : warp_point(warp, point, column, row);
}
