#include "snapshot/hollow_distance.h"

ContainerWall WIDE(container_wall)(const Hollow *hollow, const ContainerMotion *motion,
                                   Vector place) {
    Wide at[3];
    for (int axis = 0; axis < 3; axis++) at[axis] = wide_splat((float)place.at[axis]);
    WideWall wall = container_wall_wide(hollow, motion, at);
    return (ContainerWall){wall.distance[0],
                           vector(wall.normal[0][0], wall.normal[1][0], wall.normal[2][0])};
}
