#include "study/meter.h"

#include "base/memory.h"
#include "study/meter_row.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

// Row y is measured in frame k if (k + ROW_SHIFT y) mod period < RUN. The shift is odd and the
// period a power of two, so every row has its turn, and those of one frame lie far apart.
enum { RUN = 4, ROW_SHIFT = 27, LONGEST_PERIOD = 64 };

// A clip gives at least this many pixels, or all that it has.
static const double FEWEST_SAMPLES = 1 << 22;

typedef struct {
    RowSums sums[REGION_COUNT];
    int visits, visits_followed;
} Row;

struct Meter {
    int width, height, period;
    Spans spans;
    int frames_measured;
    LightTable light;
    Row *rows;
    uint32_t *memory; // for the rows of one frame
    uint8_t *room;    // for one decoded row
};

static int choose_period(const int size[2], Spans spans, Measuring measuring) {
    int frames = 0;
    for (int i = 0; i < spans.count; i++) frames += spans.end[i] - spans.first[i];
    double pixels = (double)size[0] * size[1] * frames;
    int period = RUN;
    while (measuring == MEASURING_SAMPLED && 2 * period <= MIN(frames, LONGEST_PERIOD) &&
           pixels * RUN / (2 * period) >= FEWEST_SAMPLES)
        period *= 2;
    return period;
}

static void fill_light_table(LightTable *table, const GammaTable *gamma) {
    static const double weights[3] = {0.2126, 0.7152, 0.0722}; // BT.709
    const double unit = 1 << LIGHT_FRACTION_BITS;
    for (int c = 0; c < 3; c++)
        for (int code = 0; code < 256; code++) {
            double light = gamma ? gamma->light[c][code] : srgb_to_linear(code / 255.0);
            // The three channels' additions come to a half, so that dropping the fraction rounds.
            table->of[c][code] =
                (uint32_t)lround(unit * weights[c] * (light * LUMINANCE_WHITE + 0.5));
        }
}

Meter *meter_create(const int size[2], Spans spans, Measuring measuring, const GammaTable *gamma) {
    int period = choose_period(size, spans, measuring);
    Meter *meter = memory_alloc(1, sizeof *meter);
    *meter = (Meter){
        .width = size[0],
        .height = size[1],
        .period = period,
        .spans = spans,
        .rows = memory_alloc(size[1], sizeof(Row)),
        .memory = memory_alloc((size_t)howmany(size[1], period) * RUN * size[0], sizeof(uint32_t)),
        .room = memory_alloc(size[0], 4),
    };
    fill_light_table(&meter->light, gamma);
    return meter;
}

void meter_destroy(Meter *meter) {
    if (!meter) return;
    free(meter->room);
    free(meter->memory);
    free(meter->rows);
    free(meter);
}

void meter_add(Meter *meter, int frame, const Decoded *decoded, const Picture *drawn) {
    int span = meter->spans.count - 1;
    while (span > 0 && frame < meter->spans.first[span]) span--;
    int first = meter->spans.first[span];
    if (frame < first || frame >= meter->spans.end[span]) return;
    size_t width = meter->width;
    for (int y = 0; y < meter->height; y++) {
        int phase = (meter->frames_measured + ROW_SHIFT * y) & (meter->period - 1);
        if (phase >= RUN) continue;
        // Within a period's rows, those that are measured at one time differ modulo RUN.
        size_t slot = y / meter->period * RUN + y % RUN;
        const uint8_t *codes = decoded_row(decoded, y, meter->room);
        MeterRow pixels = {.decoded = codes,
                           .drawn = drawn ? picture_at(drawn, 0, y) : codes,
                           .memory = meter->memory + slot * width,
                           .width = meter->width,
                           .follows = frame > first && (phase > 0 || meter->period == RUN)};
        Row *row = &meter->rows[y];
        WIDE_CALL(meter_add_row)(&pixels, &meter->light, row->sums);
        row->visits++;
        row->visits_followed += pixels.follows;
    }
    meter->frames_measured++;
}

static RegionMeasures read_region(const Meter *meter, int region) {
    double pixels = 0, luminance = 0, squares = 0, clipped = 0, error = 0, followed = 0, change = 0;
    for (const Row *row = meter->rows; row < meter->rows + meter->height; row++) {
        const RowSums *sums = &row->sums[region];
        pixels += (double)sums->pixels / row->visits;
        luminance += (double)sums->luminance / row->visits;
        squares += (double)sums->luminance_squared / row->visits;
        clipped += (double)sums->clipped / row->visits;
        error += (double)sums->error_squared / row->visits;
        followed += (double)sums->pixels_followed / MAX(1, row->visits_followed);
        change += (double)sums->change_squared / MAX(1, row->visits_followed);
    }
    if (pixels == 0) return (RegionMeasures){0};
    double mean = luminance / pixels, white = LUMINANCE_WHITE;
    return (RegionMeasures){
        .mean_luminance = mean / white,
        .rms_contrast = mean > 0 ? sqrt(fmax(0, squares / pixels - mean * mean)) / mean : 0,
        .motion_energy = followed > 0 ? change / followed / (white * white) : 0,
        .clipped = clipped / pixels,
        .codec_error = sqrt(error / (3 * pixels)),
        .area = pixels / meter->width / meter->height,
    };
}

Measures meter_read(const Meter *meter) {
    return (Measures){read_region(meter, REGION_FRAME), read_region(meter, REGION_LIQUID),
                      meter->spans, (double)RUN / meter->period};
}

static cJSON *region_json(const RegionMeasures *region) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "mean_luminance", region->mean_luminance);
    cJSON_AddNumberToObject(json, "rms_contrast", region->rms_contrast);
    cJSON_AddNumberToObject(json, "motion_energy", region->motion_energy);
    cJSON_AddNumberToObject(json, "clipped", region->clipped);
    cJSON_AddNumberToObject(json, "codec_error", region->codec_error);
    return json;
}

cJSON *measures_json(const Measures *measures) {
    cJSON *json = region_json(&measures->frame);
    bool is_wet = measures->liquid.area > 0;
    cJSON *liquid = is_wet ? region_json(&measures->liquid) : cJSON_CreateNull();
    if (is_wet) cJSON_AddNumberToObject(liquid, "area", measures->liquid.area);
    cJSON_AddItemToObject(json, "liquid", liquid);
    const Spans *spans = &measures->spans;
    cJSON *list = cJSON_AddArrayToObject(json, "spans");
    for (int i = 0; i < spans->count; i++)
        cJSON_AddItemToArray(list,
                             cJSON_CreateIntArray((int[]){spans->first[i], spans->end[i]}, 2));
    cJSON_AddNumberToObject(json, "sampled", measures->sampled);
    return json;
}
