#include "media/mesh_file.h"

#include "base/files.h"
#include "base/library.h"
#include "base/memory.h"
#include "media/mesh_repair.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <ctype.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    LIBRARY_MEMBER(aiImportFileEx)
    LIBRARY_MEMBER(aiReleaseImport)
    LIBRARY_MEMBER(aiGetErrorString)
} Assimp;

// The only file that Assimp can see, so that a material library in an OBJ leads nowhere.
typedef struct {
    const char *name;
    char *bytes;
    size_t size;
} Content;

static bool find(const char *name, void *function, Error *error) {
    return library_find(LIBRARY_NAME(ASSIMP_LIBRARY), name, function, error) ||
           error_set(error, "meshes need the Assimp library: %s", error->message);
}

static FILE *stream_of(struct aiFile *file) {
    return (FILE *)(void *)file->UserData;
}

typedef struct {
    struct aiFile file;
    size_t size;
} Opened;

static size_t read_bytes(struct aiFile *file, char *bytes, size_t size, size_t count) {
    return fread(bytes, size, count, stream_of(file));
}

static size_t tell(struct aiFile *file) {
    return ftell(stream_of(file));
}

static size_t size_of(struct aiFile *file) {
    return ((Opened *)file)->size;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    int from = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    return fseek(stream_of(file), (long)offset, from) ? aiReturn_FAILURE : aiReturn_SUCCESS;
}

static struct aiFile *open_content(struct aiFileIO *files, const char *name, const char *mode) {
    const Content *content = (const Content *)(void *)files->UserData;
    if (strcmp(name, content->name) != 0 || *mode != 'r') return NULL;
    Opened *opened = memory_alloc(1, sizeof *opened);
    FILE *stream = memory_require(fmemopen(content->bytes, content->size, "rb"));
    *opened =
        (Opened){{read_bytes, NULL, tell, size_of, seek, NULL, (char *)stream}, content->size};
    return &opened->file;
}

static void close_content(struct aiFileIO *files, struct aiFile *file) {
    (void)files;
    fclose(stream_of(file));
    free(file);
}

// Returns how many triangles there are; `corners` may be NULL. Points and lines are left out.
static size_t list_triangles(const struct aiScene *scene, Vector *corners) {
    size_t count = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[i];
        for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces;
             face++) {
            if (face->mNumIndices != 3) continue;
            for (int j = 0; corners && j < 3; j++) {
                struct aiVector3D at = mesh->mVertices[face->mIndices[j]];
                corners[3 * count + j] = vector(at.x + 0.0, at.y + 0.0, at.z + 0.0);
            }
            count++;
        }
    }
    return count;
}

static bool check_count(size_t triangles, Error *error) {
    return triangles <= MESH_MAX_TRIANGLES ||
           error_set(error, "has %zu triangles, and the limit is %d; simplify it", triangles,
                     MESH_MAX_TRIANGLES);
}

static size_t count_obj_triangles(const char *text) {
    size_t count = 0;
    for (const char *at = text; *(at += strspn(at, " \t\r\n")); at += strcspn(at, "\r\n")) {
        if (at[0] != 'f' || !isblank((unsigned char)at[1])) continue;
        for (int corners = 0; *++at && !strchr("#\r\n", *at);)
            if (isblank((unsigned char)at[-1]) && isdigit((unsigned char)at[*at == '-']))
                count += ++corners > 2;
    }
    return count;
}

// Assimp would take seconds and a gigabyte to find that there are too many. 0 for a text STL.
static size_t count_beforehand(const Content *content, bool is_obj) {
    enum { STL_HEADER = 84, STL_TRIANGLE = 50 };
    if (is_obj) return count_obj_triangles(content->bytes);
    uint32_t stated = 0;
    if (content->size >= STL_HEADER)
        memcpy(&stated, content->bytes + STL_HEADER - sizeof stated, sizeof stated);
    return content->size == STL_HEADER + (size_t)STL_TRIANGLE * stated ? stated : 0;
}

static Shell *shell_from(const struct aiScene *scene, Error *error) {
    size_t count = list_triangles(scene, NULL);
    if (count == 0) error_describe(error, "", "has no faces");
    if (count == 0 || !check_count(count, error)) return NULL;
    Vector *corners = memory_alloc(3 * count, sizeof *corners);
    list_triangles(scene, corners);
    Shell *shell = mesh_repair(corners, (int)count, error);
    free(corners);
    return shell;
}

static Shell *decode(const Assimp *assimp, Content *content, Error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // Assimp has one error for all threads
    struct aiFileIO files = {open_content, close_content, (char *)content};
    pthread_mutex_lock(&lock);
    const struct aiScene *scene = assimp->aiImportFileEx(
        content->name, aiProcess_ValidateDataStructure | aiProcess_Triangulate, &files);
    if (!scene) error_describe(error, "", "is not a whole mesh: %s", assimp->aiGetErrorString());
    pthread_mutex_unlock(&lock);
    if (!scene) return NULL;
    Shell *shell = shell_from(scene, error);
    assimp->aiReleaseImport(scene);
    return shell;
}

// Assimp would skip the line that a byte order mark begins, and so shift every vertex.
static bool check_text(Content *content, bool is_obj, Error *error) {
    if (is_obj && strlen(content->bytes) + 1 < content->size)
        return error_set(error, "is not UTF-8 text; save it as that");
    memset(content->bytes, is_obj ? '\n' : ' ', byte_order_mark_length(content->bytes));
    return true;
}

Shell *mesh_file_load(const char *path, Error *error) {
    const char *ending = strrchr(path, '.');
    bool is_obj = ending && !strcasecmp(ending, ".obj");
    if (!is_obj && !(ending && !strcasecmp(ending, ".stl"))) {
        error_describe(error, "", "%s does not end in .obj or .stl; export it as one of those",
                       path);
        return NULL;
    }
    Assimp assimp;
    Content content = {.name = is_obj ? "mesh.obj" : "mesh.stl"};
    if (!find("aiImportFileEx", &assimp.aiImportFileEx, error) ||
        !find("aiReleaseImport", &assimp.aiReleaseImport, error) ||
        !find("aiGetErrorString", &assimp.aiGetErrorString, error) ||
        !(content.bytes = file_read(path, (size_t)MESH_MAX_MEGABYTES << 20, &content.size, error)))
        return NULL;
    bool ok = check_text(&content, is_obj, error) &&
              check_count(count_beforehand(&content, is_obj), error);
    Shell *shell = ok ? decode(&assimp, &content, error) : NULL;
    if (!shell) error_prefix(error, "%s ", path);
    free(content.bytes);
    return shell;
}
