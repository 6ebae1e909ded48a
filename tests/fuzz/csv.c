// A table, as a tracker's recording, as a gamma table, and as a study's conditions and pairs.
#include "fuzz/fuzz.h"

#include "scene/recording.h"
#include "scene/viewing.h"
#include "study/verify_tables.h"
#include "trials/stimuli.h"

#include <math.h>

const char *const fuzzed_files[] = {"study/conditions.csv", "paired/pairs.csv", NULL};

static void read_as_recording(void) {
    Recording *recording = recording_read("input", &(Error){0});
    for (int i = 0; recording && i < recording->count; i++) {
        const PoseSample *sample = &recording->samples[i];
        assert(isfinite(sample->time) && (!i || sample->time > sample[-1].time));
    }
    free(recording);
}

static void read_as_gamma_table(void) {
    static GammaTable gamma;
    if (!gamma_table_read("input", &gamma, &(Error){0})) return;
    for (int channel = 0; channel < 3; channel++)
        for (int code = 0; code < 256; code++)
            assert(gamma.light[channel][code] >= 0 && gamma.light[channel][code] < 1.001);
}

static void read_as_listing(const char *folder) {
    Stimuli stimuli;
    stimuli_read(folder, &stimuli, &(Error){0});
    stimuli_release(&stimuli);

    ClipTables tables = {0};
    Names clips = {0};
    tables_read(&tables, folder, &clips);
    names_sort(&clips);
    Labels *labels = calloc(clips.count, sizeof *labels);
    cJSON *levels = cJSON_Parse("{\"texture\": \"plain\", \"seed\": 1}");
    for (int i = 0; i < clips.count; i++) labels[i] = (Labels){{levels, levels}};
    if (clips.count) tables_check(&tables, &clips, labels);
    cJSON_Delete(levels);
    free(labels);
    names_release(&clips);
    tables_release(&tables);
}

void fuzz(const uint8_t *data, size_t size) {
    read_as_recording();
    read_as_gamma_table();
    read_as_listing("study");
    read_as_listing("paired");
}
