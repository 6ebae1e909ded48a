// The two ways to make an OpenGL context. Their libraries are opened on first use, so that commands
// that draw nothing start quickly and either library may be absent.
#pragma once

#include <pthread.h>

typedef void (*GlFunction)(void);

typedef struct {
    const char *name, *packages;
    // Picks the driver for this thread's next context. Returns the lock that its contexts share.
    pthread_mutex_t *(*choose_driver)(void);
    void *(*open)(void); // makes a context current on this thread; NULL if it cannot
    void (*close)(void *handle);
    GlFunction (*find)(const char *name);
} Backend;

// `open` is NULL where the build lacked the library's headers.
extern const Backend backend_osmesa, backend_egl;
