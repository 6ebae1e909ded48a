#include "render/context.h"

#include "base/memory.h"
#include "render/backend.h"
#include "render/gl.h"
#include "render/program.h"
#include "render/stage.h"
#include "render/uniforms.h"

#include <stdlib.h>

struct Context {
    const Backend *backend;
    void *handle;
    char *driver;
};

static _Thread_local pthread_mutex_t *driver_lock;

void context_lock(void) {
    pthread_mutex_lock(driver_lock);
}

void context_unlock(void) {
    pthread_mutex_unlock(driver_lock);
}

void context_prepare(void) {
    setenv("LP_NUM_THREADS", "0", 0);
}

// The context owns the sampler.
static void stop_filtering(const int *units, int count) {
    GLuint sampler;
    gl.CreateSamplers(1, &sampler);
    gl.SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl.SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl.SamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.SamplerParameteri(sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    for (int i = 0; i < count; i++) gl.BindSampler(units[i], sampler);
}

static Context *open_with(const Backend *backend) {
    if (!backend->open) return NULL;
    driver_lock = backend->choose_driver();
    context_lock();
    void *handle = backend->open();
    context_unlock();
    if (!handle) return NULL;

#define GL_FIND(name, upper) gl.name = (PFNGL##upper##PROC)backend->find("gl" #name);
    GL_FUNCTIONS(GL_FIND)
    // It would make a pixel depend on its place. Mesa's cache has it in its key; see llvm_tap.c.
    gl.Disable(GL_DITHER);
    gl.Enable(GL_SCISSOR_TEST);
    // Pictures are drawn with their top row first, which mirrors every triangle.
    gl.FrontFace(GL_CW);
    stop_filtering((int[]){UNIT_FRAME, UNIT_DEPTH, UNIT_STAGE, UNIT_SLOPES, UNIT_PLANES}, 5);

    Context *context = memory_alloc(1, sizeof *context);
    *context = (Context){
        backend, handle,
        memory_printf("%s, OpenGL %s", gl.GetString(GL_RENDERER), gl.GetString(GL_VERSION))};
    return context;
}

Context *context_open(GlBackend choice, Error *error) {
    const Backend *backend = choice == GL_BACKEND_EGL ? &backend_egl : &backend_osmesa;
    Context *context = open_with(backend);
    if (!context && choice == GL_BACKEND_ANY) context = open_with(backend = &backend_egl);
    if (!context)
        error_set(error, "%s gave no OpenGL 4.5 context. On Debian, install %s and build again",
                  backend->name, backend->packages);
    return context;
}

void context_close(Context *context) {
    if (!context) return;
    context_lock();
    program_forget_all();
    stage_forget_shared();
    context->backend->close(context->handle);
    context_unlock();
    free(context->driver);
    free(context);
}

const char *context_driver(const Context *context) {
    return context->driver;
}
