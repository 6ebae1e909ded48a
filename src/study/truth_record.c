#include "study/truth_record.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/names.h"
#include "study/members.h"

#include <stdlib.h>
#include <string.h>

void truth_record(cJSON *sidecar, const char *folder, const TruthWriter *writer, const Look *look) {
    static const char *const label_names[] = {"backdrop", "liquid", "pool", "sheet", "brick"};
    cJSON *record = cJSON_AddObjectToObject(sidecar, "ground_truth");
    cJSON_AddStringToObject(record, "folder", basename(folder));
    cJSON *labels = cJSON_AddObjectToObject(record, "labels");
    for (int i = 0; i < COUNT_OF(label_names); i++)
        cJSON_AddNumberToObject(labels, label_names[i], i);
    cJSON *objects = cJSON_AddObjectToObject(labels, "objects");
    for (int i = 0; i < look->body_count; i++)
        cJSON_AddNumberToObject(objects, look->bodies[i].name, LABEL_OBJECTS + i);
    if (look->faucet_count) cJSON_AddNumberToObject(labels, "faucets", LABEL_FAUCETS);
    cJSON *containers =
        look->container_count ? cJSON_AddObjectToObject(labels, "containers") : NULL;
    for (int i = 0; i < look->container_count; i++)
        cJSON_AddNumberToObject(containers, look->containers[i].name, LABEL_CONTAINERS + i);
    cJSON_AddItemToObject(record, "hashes", truth_writer_hashes(writer));
}

static TruthStanding inspect_file(const char *folder, const char *name, const cJSON *hashes) {
    char *path = memory_printf("%s/%s", folder, name);
    Digest digest = {0};
    bool is_ours = truth_is_file_name(name) && file_digest(path, &digest, &(Error){0});
    free(path);
    if (!is_ours) return TRUTH_FOREIGN;
    return strcmp(text_of(hashes, name), hash_text(digest.hash).text) ? TRUTH_DIFFERENT
                                                                      : TRUTH_SAME;
}

TruthStanding truth_inspect(const char *path, const cJSON *sidecar) {
    const cJSON *hashes = json_at(sidecar, "ground_truth.hashes");
    Names files = {0};
    bool listed = !file_exists(path) || names_add_folder(&files, path, &(Error){0});
    TruthStanding worst = !listed                                    ? TRUTH_FOREIGN
                          : files.count < cJSON_GetArraySize(hashes) ? TRUTH_INCOMPLETE
                                                                     : TRUTH_SAME;
    for (int i = 0; i < files.count; i++) {
        TruthStanding standing = inspect_file(path, files.items[i], hashes);
        if (standing > worst) worst = standing;
    }
    names_release(&files);
    return worst;
}
