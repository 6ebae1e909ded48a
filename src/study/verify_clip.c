#include "study/verify_clip.h"

#include "base/memory.h"
#include "media/clip_reader.h"
#include "study/members.h"
#include "study/meter.h"
#include "study/sidecar.h"

#include <math.h>
#include <string.h>

// H.264 decodes to the same bits everywhere, so this allows for libm alone.
static const double MEASURE_TOLERANCE = 1e-5;

static void check_length(const ClipInfo *info, const cJSON *sidecar, Names *problems) {
    double frames = number_at(sidecar, "frames"), fps = number_at(sidecar, "fps");
    if (info->has_gap)
        names_add(problems, memory_printf("frame %d is missing", info->frames));
    else if (info->frames != frames)
        names_add(problems, memory_printf("it has %d frames, not %g", info->frames, frames));
    if (sidecar_clip_format(sidecar) == FORMAT_PNG) return;
    if (!(fabs(info->fps - fps) < 1e-6))
        names_add(problems,
                  memory_printf("it plays at %g frames a second, not %g", info->fps, fps));
    else if (info->first_untimely >= 0)
        names_add(problems, memory_printf("its frames are reordered or mistimed from frame %d on",
                                          info->first_untimely));
}

// Players differ in which of the two they read.
static void check_tag(const char *what, const cJSON *recorded, const char *in_container,
                      const char *in_stream, Names *problems) {
    const char *wanted = cJSON_GetStringValue(recorded);
    if (!wanted) return;
    bool is_container = strcmp(in_container, wanted) != 0;
    if (is_container || strcmp(in_stream, wanted) != 0)
        names_add(problems, memory_printf("its %s gives the %s as %s, not %s",
                                          is_container ? "container" : "stream", what,
                                          is_container ? in_container : in_stream, wanted));
}

static void check_tags(const ClipTags *container, const ClipTags *stream, const cJSON *sidecar,
                       Names *problems) {
    check_tag("colours", json_at(sidecar, "clip.colors"), container->colors, stream->colors,
              problems);
    check_tag("stereo layout", json_at(sidecar, "clip.packing"), container->packing,
              stream->packing, problems);
}

static bool check_size(const Decoded *picture, int frame, const cJSON *sidecar, Names *problems) {
    const cJSON *size = json_at(sidecar, "scene.output.size");
    double width = cJSON_GetNumberValue(cJSON_GetArrayItem(size, 0));
    double height = cJSON_GetNumberValue(cJSON_GetArrayItem(size, 1));
    if (picture->width == width && picture->height == height) return true;
    names_add(problems, memory_printf("frame %d is %d x %d, not %g x %g", frame, picture->width,
                                      picture->height, width, height));
    return false;
}

// False unless they lie in order within the clip.
static bool read_spans(const cJSON *sidecar, int frames, Spans *spans) {
    const cJSON *list = json_at(sidecar, "measures.spans");
    *spans = (Spans){.count = cJSON_GetArraySize(list)};
    if (spans->count < 1 || spans->count > MAX_SPANS) return false;
    for (int i = 0; i < spans->count; i++) {
        double first = cJSON_GetNumberValue(cJSON_GetArrayItem(cJSON_GetArrayItem(list, i), 0));
        double end = cJSON_GetNumberValue(cJSON_GetArrayItem(cJSON_GetArrayItem(list, i), 1));
        if (!(first >= (i ? spans->end[i - 1] : 0) && first + 1 <= end && end <= frames))
            return false;
        spans->first[i] = (int)first;
        spans->end[i] = (int)end;
    }
    return true;
}

static bool check_measures(const Meter *meter, const cJSON *sidecar, Names *problems) {
    static const char *const names[] = {"mean_luminance", "rms_contrast", "motion_energy"};
    RegionMeasures frame = meter_read(meter).frame;
    const double found[] = {frame.mean_luminance, frame.rms_contrast, frame.motion_energy};
    for (int i = 0; i < COUNT_OF(names); i++) {
        double recorded = number_at(json_at(sidecar, "measures"), names[i]);
        if (fabs(found[i] - recorded) <= MEASURE_TOLERANCE * found[i]) continue;
        names_add(problems, memory_printf("its pictures differ: %s is %.6g, not %.6g", names[i],
                                          found[i], recorded));
        return false;
    }
    return true;
}

static Decoding check_frames(ClipReader *reader, const cJSON *sidecar, Names *problems) {
    const ClipInfo *info = clip_reader_info(reader);
    Measuring measuring =
        number_at(sidecar, "measures.sampled") == 1 ? MEASURING_EXACT : MEASURING_SAMPLED;
    Spans spans;
    bool has_spans = read_spans(sidecar, info->frames, &spans);
    if (!has_spans && info->frames == number_at(sidecar, "frames"))
        names_add(problems, memory_printf("the measures in its sidecar are damaged"));
    // The measures of a clip for a measured display need its table, which may not have come along.
    bool is_measurable =
        has_spans && !cJSON_IsString(json_at(sidecar, "scene.display.gamma_table"));
    Meter *meter = NULL;
    bool ok = true, is_damaged = false;
    for (int i = 0; ok && i < info->frames; i++) {
        Error error;
        const ClipFrame *frame = clip_reader_read(reader, i, &error);
        is_damaged = !frame;
        if (is_damaged) names_add(problems, memory_printf("%s", error.message));
        if (frame && i == 0) check_tags(&info->tags, &frame->tags, sidecar, problems);
        ok = frame && check_size(&frame->decoded, i, sidecar, problems);
        if (!ok || !is_measurable) continue;
        const Decoded *picture = &frame->decoded;
        if (!meter)
            meter = meter_create((int[]){picture->width, picture->height}, spans, measuring, NULL);
        meter_add(meter, i, picture, NULL);
    }
    ok = ok && meter && check_measures(meter, sidecar, problems);
    meter_destroy(meter);
    if (is_damaged || info->frames < number_at(sidecar, "frames")) return DECODING_FAILED;
    return ok ? DECODING_AS_MEASURED : DECODING_OTHERWISE;
}

Decoding verify_clip(const char *path, const cJSON *sidecar, Names *problems) {
    Error error;
    ClipReader *reader = clip_reader_open(path, &error);
    if (!reader) {
        names_add(problems, memory_printf("%s", error.message));
        return DECODING_FAILED;
    }
    check_length(clip_reader_info(reader), sidecar, problems);
    Decoding decoding = check_frames(reader, sidecar, problems);
    clip_reader_close(reader);
    return decoding;
}
