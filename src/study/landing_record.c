#include "study/landing_record.h"

#include "render/projection.h"
#include "scene/viewing.h"

#include <math.h>
#include <stdlib.h>

static cJSON *row_json(vec4s row) {
    return cJSON_CreateDoubleArray((double[]){row.x, row.y, row.z, row.w}, 4);
}

// Three rows, which take [x, y, z, 1] to a pixel of the frame: the first two over the third.
static cJSON *eye_json(const Camera *camera, const Pose *pose, EyePlace eye) {
    mat4s rows = glms_mat4_transpose(projection_of(camera, pose, eye, 1).to_clip);
    float squeeze = camera->stereo == STEREO_HALF_SIDE_BY_SIDE ? 0.5f : 1;
    float start[2] = {squeeze * (float)eye.place.x, (float)eye.place.y};
    float size[2] = {squeeze * (float)eye.place.width, (float)eye.place.height};
    cJSON *json = cJSON_CreateObject(), *projection = cJSON_CreateArray();
    for (int axis = 0; axis < 2; axis++)
        cJSON_AddItemToArray(projection, row_json(glms_vec4_muladds(
                                             rows.col[3], start[axis] + size[axis] / 2,
                                             glms_vec4_scale(rows.col[axis], size[axis] / 2))));
    cJSON_AddItemToArray(projection, row_json(rows.col[3]));
    cJSON_AddItemToObject(
        json, "place", cJSON_CreateFloatArray((float[]){start[0], start[1], size[0], size[1]}, 4));
    cJSON_AddItemToObject(json, "projection", projection);
    return json;
}

// No matrix tells of lenses, nor of eyes that share their pixels.
static void add_eyes(cJSON *json, const Scene *scene) {
    const Camera *camera = &scene->camera;
    if (camera->display.has_lenses || camera_mixes_eyes(camera)) return;
    HeadPath path;
    if (viewing_read_path(scene, camera, &path, &(Error){0})) {
        Pose pose = head_pose(&path, path.duration);
        EyePlace eyes[2];
        cJSON *list = cJSON_AddArrayToObject(json, "eyes");
        for (int i = 0, count = camera_eyes(camera, eyes); i < count; i++)
            cJSON_AddItemToArray(list, eye_json(camera, &pose, eyes[i]));
    }
    free(path.recording);
}

static cJSON *paddle_json(const Scene *scene, int index) {
    const BodySettings *paddle = &scene->world.bodies[index];
    double range[2];
    int color[3];
    landing_range(scene, range);
    for (int c = 0; c < 3; c++)
        color[c] = (int)lround(255 * srgb_from_linear(scene->look.bodies[index].color[c]));
    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, "position", cJSON_CreateDoubleArray(paddle->position, 3));
    cJSON_AddItemToObject(json, "size", cJSON_CreateDoubleArray(paddle->size, 3));
    cJSON_AddItemToObject(json, "color", cJSON_CreateIntArray(color, 3));
    cJSON_AddItemToObject(json, "range", cJSON_CreateDoubleArray(range, 2));
    add_eyes(json, scene);
    return json;
}

cJSON *landing_record(const Clip *clip, const Scene *scene, const Event *landing) {
    int first = clip->views->first_frame, paddle = scene_find_object(scene, scene->landing.paddle);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "kind", landing->kind);
    cJSON_AddStringToObject(json, "object", scene->world.bodies[landing->body].name);
    cJSON_AddNumberToObject(json, "frame", first + landing->frame);
    cJSON_AddNumberToObject(json, "time", (double)first / clip->shape.fps + landing->time);
    cJSON_AddItemToObject(json, "position", cJSON_CreateDoubleArray(landing->position, 3));
    if (paddle >= 0) cJSON_AddItemToObject(json, "paddle", paddle_json(scene, paddle));
    return json;
}
