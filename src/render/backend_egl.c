#include "render/backend.h"

#include "base/library.h"

#ifdef HAVE_EGL
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <pthread.h>
#include <stddef.h>

enum { MAX_DEVICES = 16 };

static PFNEGLGETPROCADDRESSPROC find_function;
static EGLDisplay display;

#define EGL(name) ((__typeof__(name) *)find_function(#name))

// Drivers list graphics cards before the software rasteriser.
static void open_display(void) {
    if (!library_find("libEGL.so.1", "eglGetProcAddress", &find_function, &(Error){0})) return;
    PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)find_function("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!query || !query(MAX_DEVICES, devices, &count)) return;
    for (int i = 0; i < count && !display; i++) {
        EGLDisplay candidate =
            EGL(eglGetPlatformDisplay)(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (EGL(eglInitialize)(candidate, NULL, NULL)) display = candidate;
    }
}

static pthread_mutex_t *choose_driver(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    return &lock;
}

static void *open_context(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_display);
    if (!display || !EGL(eglBindAPI)(EGL_OPENGL_API)) return NULL;

    static const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                        EGL_NONE};
    EGLContext context =
        EGL(eglCreateContext)(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (!context || EGL(eglMakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return context;
    EGL(eglDestroyContext)(display, context);
    return NULL;
}

static void close_context(void *context) {
    EGL(eglMakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    EGL(eglDestroyContext)(display, context);
    EGL(eglReleaseThread)();
}

static GlFunction find(const char *name) {
    return find_function(name);
}
#endif

const Backend backend_egl = {
    .name = "EGL",
    .packages = "libegl-dev, libegl-mesa0 and libgl1-mesa-dri",
#ifdef HAVE_EGL
    .choose_driver = choose_driver,
    .open = open_context,
    .close = close_context,
    .find = find,
#endif
};
