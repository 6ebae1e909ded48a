// The bodies that are drawn: the scene's objects, and then the paddle's board if there is one.
#pragma once

#include "render/look.h"
#include "render/uniforms.h"

int cast_count(const Snapshot *snapshot);
BodyPose cast_pose(const Snapshot *snapshot, int index);

BodyLook cast_look(const Look *look, int index);

// Its own, or that of a flash.
vec3s cast_color(const BodyLook *look, double time);
