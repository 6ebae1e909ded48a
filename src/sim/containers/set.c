#include "sim/containers/set.h"

#include "sim/containers/faucet.h"
#include "sim/containers/shape.h"

static const double MOMENT = 1e-4; // seconds over which a velocity is measured

bool container_build(Container *container, const WorldSettings *settings, int index, Error *error) {
    ContainerSettings *own = &container->own;
    *own = settings->containers[index];
    container->recording = 0;
    ContainerForm form;
    if (!container_shape(&form, own, error)) return false;
    hollow_build(&container->hollow, &form);
    container->start_volume = own->fill * container->hollow.capacity;
    if (!own->on_floor) return true;
    ContainerMotion turned = {
        .axes = quaternion_matrix(quaternion_from_degrees(vector_from(own->rotation)))};
    Vector pivot = container_point(&turned, vector_from(own->pivot));
    pivot.y -= settings->pool.depth +
               hull_extreme(&container->hollow.outside, &turned, vector(0, -1, 0)).y;
    for (int axis = 0; axis < 3; axis++) own->position[axis] = pivot.at[axis];
    return true;
}

void container_set_start(ContainerSet *set, const WorldSettings *settings,
                         const Recordings *recordings) {
    set->count = settings->container_count;
    for (int i = 0; i < set->count; i++) {
        Container *container = &set->items[i];
        Error checked;
        container_build(container, settings, i, &checked);
        const Recording *recording = recording_in(recordings, MAX_BODIES + i);
        if (recording) container->recording = (const char *)recording - (char *)container;
    }
}

Guide container_guide(const Container *container) {
    const ContainerSettings *own = &container->own;
    const void *recording = (const char *)container + container->recording;
    return (Guide){&own->path, container->recording ? recording : NULL, own->position,
                   own->rotation};
}

ContainerMotion container_pose(const Container *container, double time) {
    Guide guide = container_guide(container);
    ContainerMotion motion = {.rotation = path_rotation(&guide, no_rotation(), time)};
    motion.axes = quaternion_matrix(motion.rotation);
    motion.origin = minus(path_position(&guide, time),
                          matrix_apply(&motion.axes, vector_from(container->own.pivot)));
    return motion;
}

ContainerMotion container_motion(const Container *container, double time) {
    ContainerMotion motion = container_pose(container, time);
    if (!container->own.guided) return motion;
    ContainerMotion before = container_pose(container, time - MOMENT / 2);
    ContainerMotion after = container_pose(container, time + MOMENT / 2);
    Quaternion turn = turn_between(before.rotation, after.rotation);
    motion.velocity = scaled(minus(after.origin, before.origin), 1 / MOMENT);
    motion.spin = scaled(turn.axis, 2 / (turn.w * MOMENT));
    return motion;
}

void container_set_show(const ContainerSet *set, const WorldSettings *settings, double time,
                        Vessels *vessels) {
    vessels->container_count = set->count;
    for (int i = 0; i < set->count; i++) {
        ContainerPose *pose = &vessels->containers[i];
        ContainerMotion motion = container_pose(&set->items[i], time);
        pose->form = set->items[i].hollow.form;
        pose->host = HOST_NONE;
        vector_to_floats(motion.origin, pose->position);
        vector_to_floats(motion.rotation.axis, pose->rotation);
        pose->rotation[3] = (float)motion.rotation.w;
    }
    vessels->faucet_count = settings->faucet_count;
    for (int i = 0; i < settings->faucet_count; i++) {
        const FaucetSettings *faucet = &settings->faucets[i];
        vector_to_floats(vector_from(faucet->position), vessels->faucets[i].position);
        vector_to_floats(faucet_direction(faucet), vessels->faucets[i].direction);
        vessels->faucets[i].radius = (float)faucet->radius;
    }
}
