// All the contexts of one loaded OSMesa share a rasteriser, and take turns at it. So that threads
// can draw at the same time, each context gets a copy of the library to itself.
#include "render/backend.h"

#ifdef HAVE_OSMESA
#include "base/files.h"
#include "base/library.h"
#include "base/memory.h"

#include <GL/osmesa.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_DRIVERS = 256, MAX_LIBRARY_BYTES = 1 << 30 };

// Once loaded, it stays for the next context.
typedef struct {
    __typeof__(OSMesaGetProcAddress) *find_function;
    pthread_mutex_t lock;
    atomic_int contexts;
} Driver;

static Driver drivers[MAX_DRIVERS]; // the first is the installed library
static _Thread_local Driver *driver;

#define OSMESA(name) ((__typeof__(name) *)(GlFunction)driver->find_function(#name))

static bool load(Driver *into, const char *library) {
    pthread_mutex_init(&into->lock, NULL);
    return library_find(library, "OSMesaGetProcAddress", &into->find_function, &(Error){0});
}

// The loader takes a file in memory for another library. LLVM and the rest are still loaded once.
static bool load_copy(Driver *into) {
    void *inside;
    memcpy(&inside, &drivers[0].find_function, sizeof inside);
    Dl_info original;
    size_t size = 0;
    char *bytes = dladdr(inside, &original)
                      ? file_read(original.dli_fname, MAX_LIBRARY_BYTES, &size, &(Error){0})
                      : NULL;
    int file = memfd_create("libOSMesa", MFD_CLOEXEC);
    char *path = memory_printf("/proc/self/fd/%d", file);
    bool ok = bytes && write(file, bytes, size) == (ssize_t)size && load(into, path);
    // A loaded one stays open, since the loader would take a reused path for the same library.
    if (!ok) close(file);
    free(path);
    free(bytes);
    return ok;
}

// A free one, or else a new one, or else the first, to be shared.
static pthread_mutex_t *choose_driver(void) {
    static pthread_mutex_t choosing = PTHREAD_MUTEX_INITIALIZER;
    static int count;
    pthread_mutex_lock(&choosing);
    if (!count) load(&drivers[count++], "libOSMesa.so.8");
    driver = drivers;
    while (driver < drivers + count && driver->contexts) driver++;
    if (driver == drivers + count) {
        if (count < MAX_DRIVERS && load_copy(driver))
            count++;
        else
            driver = drivers;
    }
    driver->contexts++;
    pthread_mutex_unlock(&choosing);
    return &driver->lock;
}

static void *open_context(void) {
    if (!driver->find_function) return NULL;

    static const int attributes[] = {OSMESA_PROFILE,
                                     OSMESA_CORE_PROFILE,
                                     OSMESA_CONTEXT_MAJOR_VERSION,
                                     4,
                                     OSMESA_CONTEXT_MINOR_VERSION,
                                     5,
                                     0};
    // OSMesa insists on a buffer, although all drawing goes to textures.
    static _Thread_local unsigned char unused[4];
    OSMesaContext context = OSMESA(OSMesaCreateContextAttribs)(attributes, NULL);
    if (!context || OSMESA(OSMesaMakeCurrent)(context, unused, GL_UNSIGNED_BYTE, 1, 1))
        return context;
    OSMESA(OSMesaDestroyContext)(context);
    return NULL;
}

static void close_context(void *context) {
    OSMESA(OSMesaMakeCurrent)(NULL, NULL, 0, 0, 0);
    OSMESA(OSMesaDestroyContext)(context);
    driver->contexts--;
}

static GlFunction find(const char *name) {
    return driver->find_function(name);
}
#endif

const Backend backend_osmesa = {
    .name = "OSMesa",
    .packages = "libosmesa6-dev",
#ifdef HAVE_OSMESA
    .choose_driver = choose_driver,
    .open = open_context,
    .close = close_context,
    .find = find,
#endif
};
