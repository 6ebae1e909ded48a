#include "study/trace_writer.h"

#include "base/files.h"
#include "base/memory.h"
#include "media/npy_writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Every snapshot of a world is laid out alike, so an array's row is always at one offset.
typedef struct {
    NpyWriter *file;
    size_t offset, count;
} Array;

struct TraceWriter {
    const char *folder;
    size_t frames;
    Names files;
    Array arrays[MAX_HEIGHT_FIELDS + 6 + 3 * MAX_BODIES + 7 * MAX_CONTAINERS]; // one for each file
};

// Takes the name. The layout's first axis is left for the frames.
static bool add_array(TraceWriter *writer, char *name, NpyLayout layout, size_t offset,
                      Error *error) {
    layout.shape[0] = writer->frames;
    char *path = memory_printf("%s/%s", writer->folder, name);
    NpyWriter *file = npy_create(path, &layout, NPY_CACHED, error);
    free(path);
    writer->arrays[writer->files.count] = (Array){file, offset, npy_count(&layout, 1)};
    names_add(&writer->files, name);
    return file != NULL;
}

static bool add_field(TraceWriter *writer, const HeightField *field, int index, Error *error) {
    char *name = index ? memory_printf("height.%d.npy", index) : memory_printf("height.npy");
    NpyLayout layout = {NPY_FLOAT32, 3, {0, field->cells[1], field->cells[0]}};
    return add_array(writer, name, layout, field->offset, error);
}

static bool add_particles(TraceWriter *writer, const Particles *particles, Error *error) {
    size_t slots = particles->capacity;
    return add_array(writer, memory_printf("particles.npy"),
                     (NpyLayout){NPY_FLOAT32, 3, {0, slots, 3}}, particles->positions, error) &&
           add_array(writer, memory_printf("alive.npy"), (NpyLayout){NPY_BOOL, 2, {0, slots}},
                     particles->alive, error);
}

// Escapes as a URL does whatever could leave the folder, trouble a file system, or pass for one of
// the endings.
static void escape_name(const char *name, char *escaped) {
    for (const unsigned char *letter = (const unsigned char *)name; *letter; letter++)
        escaped += sprintf(
            escaped, *letter < ' ' || strchr("%./\\:*?\"<>|", *letter) ? "%%%02X" : "%c", *letter);
}

static bool add_body(TraceWriter *writer, const char *name, int index, const Skin *skin,
                     Error *error) {
    char escaped[3 * SETTING_NAME_SIZE] = "";
    escape_name(name, escaped);
    size_t pose = offsetof(Snapshot, bodies) + index * sizeof(BodyPose);
    return add_array(writer, memory_printf("objects/%s.npy", escaped),
                     (NpyLayout){NPY_FLOAT32, 2, {0, 3}}, pose + offsetof(BodyPose, position),
                     error) &&
           add_array(writer, memory_printf("objects/%s.rotation.npy", escaped),
                     (NpyLayout){NPY_FLOAT32, 2, {0, 4}}, pose + offsetof(BodyPose, rotation),
                     error) &&
           (!skin || !skin->node_count ||
            add_array(writer, memory_printf("objects/%s.nodes.npy", escaped),
                      (NpyLayout){NPY_FLOAT32, 3, {0, skin->node_count, 3}}, skin->nodes_offset,
                      error));
}

// One of a container's, or of the ledger's. A size of 0 leaves its axis out.
typedef struct {
    const char *ending;
    size_t offset, rows, columns;
    NpyType type;
} Part;

static bool add_parts(TraceWriter *writer, const char *folder, const char *name, const Part *parts,
                      int count, Error *error) {
    char escaped[3 * SETTING_NAME_SIZE] = "";
    char *path = memory_printf("%s/%s", writer->folder, folder);
    escape_name(name, escaped);
    bool ok = folder_make(path, error);
    free(path);
    for (const Part *part = parts; ok && part < parts + count; part++)
        ok = add_array(writer, memory_printf("%s/%s%s.npy", folder, escaped, part->ending),
                       (NpyLayout){part->type,
                                   1 + !!part->rows + !!part->columns,
                                   {0, part->rows, part->columns}},
                       part->offset, error);
    return ok;
}

static bool add_container(TraceWriter *writer, const char *name, const Vessels *vessels, int index,
                          Error *error) {
    size_t pose = offsetof(Snapshot, vessels.containers) + index * sizeof(ContainerPose);
    size_t cells = vessels->cells, before = index * cells * cells;
    const Part parts[] = {
        {"", pose + offsetof(ContainerPose, position), .rows = 3},
        {".rotation", pose + offsetof(ContainerPose, rotation), .rows = 4},
        {".volume", .offset = pose + offsetof(ContainerPose, held.volume)},
        {".level", .offset = pose + offsetof(ContainerPose, held.level)},
        {".grid", pose + offsetof(ContainerPose, held.center), .rows = 3},
        {".surface", vessels->surfaces + before * sizeof(float), cells, cells, NPY_FLOAT32},
        {".wet", vessels->wet + before, cells, cells, NPY_BOOL},
    };
    return add_parts(writer, "containers", name, parts, cells ? COUNT_OF(parts) : 2, error);
}

static bool add_ledger(TraceWriter *writer, Error *error) {
    const Part parts[] = {
        {"pool", .offset = offsetof(Snapshot, vessels.ledger.pool)},
        {"falling", .offset = offsetof(Snapshot, vessels.ledger.falling)},
        {"spilled", .offset = offsetof(Snapshot, vessels.ledger.spilled)},
        {"supplied", .offset = offsetof(Snapshot, vessels.ledger.supplied)},
    };
    return add_parts(writer, "volumes", "", parts, COUNT_OF(parts), error);
}

TraceWriter *trace_writer_create(const char *folder, const WorldSettings *world,
                                 const Snapshot *first, int frames, Error *error) {
    TraceWriter *writer = memory_alloc(1, sizeof *writer);
    writer->folder = folder;
    writer->frames = frames;
    char *objects = memory_printf("%s/objects", folder);
    bool ok = !first->body_count || folder_make(objects, error);
    free(objects);
    for (int i = 0; ok && i < first->field_count; i++)
        ok = add_field(writer, &first->fields[i], i, error);
    if (ok && first->particles.capacity) ok = add_particles(writer, &first->particles, error);
    for (int i = 0; ok && i < first->body_count; i++)
        ok = add_body(writer, world->bodies[i].name, i, snapshot_skin(first, i), error);
    for (int i = 0; ok && i < first->vessels.container_count; i++)
        ok = add_container(writer, world->containers[i].name, &first->vessels, i, error);
    if (ok && first->vessels.cells) ok = add_ledger(writer, error);
    if (ok) return writer;
    trace_writer_destroy(writer);
    return NULL;
}

void trace_writer_destroy(TraceWriter *writer) {
    if (!writer) return;
    for (int i = 0; i < writer->files.count; i++) npy_writer_destroy(writer->arrays[i].file);
    names_release(&writer->files);
    free(writer);
}

bool trace_writer_append(TraceWriter *writer, const Snapshot *snapshot, Error *error) {
    for (const Array *array = writer->arrays; array < writer->arrays + writer->files.count; array++)
        if (!npy_append(array->file, (const char *)snapshot + array->offset, array->count, error))
            return false;
    return true;
}

bool trace_writer_finish(TraceWriter *writer, Error *error) {
    for (int i = 0; i < writer->files.count; i++)
        if (!npy_finish(writer->arrays[i].file, error)) return false;
    return true;
}

const Names *trace_writer_files(const TraceWriter *writer) {
    return &writer->files;
}
