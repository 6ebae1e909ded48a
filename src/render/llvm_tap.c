// Mesa has no switches for the code that llvmpipe makes of a shader. But it hands each to LLVM's
// LLVMRunPasses, so the program exports a function of that name, and sets them there.
//
// Mesa's cache on disk knows nothing of this. Whatever changes a shader's rounding here must come
// with a change to that cache's key, such as the state that context.c sets.
#include "base/library.h"

#include <dlfcn.h>
#include <pthread.h>

// As in LLVM's C headers, whose types are all opaque pointers.
void *LLVMRunPasses(void *module, const char *passes, void *machine, void *options);
void *LLVMGetNamedFunction(void *module, const char *name);
void LLVMAddTargetDependentFunctionAttr(void *function, const char *name, const char *value);
void LLVMParseCommandLineOptions(int count, const char *const *words, const char *overview);

typedef struct {
    LIBRARY_MEMBER(LLVMRunPasses)
    LIBRARY_MEMBER(LLVMGetNamedFunction)
    LIBRARY_MEMBER(LLVMAddTargetDependentFunctionAttr)
    LIBRARY_MEMBER(LLVMParseCommandLineOptions)
} Llvm;

// The one that the caller is linked with.
static Llvm find_llvm(const void *caller) {
    Dl_info driver;
    dladdr(caller, &driver);
    Llvm llvm;
#define FIND(name) library_find(driver.dli_fname, #name, (void *)&llvm.name, &(Error){0})
    FIND(LLVMRunPasses);
    FIND(LLVMGetNamedFunction);
    FIND(LLVMAddTargetDependentFunctionAttr);
    FIND(LLVMParseCommandLineOptions);
    return llvm;
}

// LLVM 15's loop strength reduction can take many minutes over a long shader, and gains nothing.
static void stop_reducing_loops(const Llvm *llvm) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool is_done;
    pthread_mutex_lock(&lock);
    if (!is_done) llvm->LLVMParseCommandLineOptions(2, (const char *[]){"", "-disable-lsr"}, "");
    is_done = true;
    pthread_mutex_unlock(&lock);
}

// GLSL allows it, but Mesa splits each into two instructions. Estimated roots would be no quicker.
static void fuse_multiply_adds(const Llvm *llvm, void *function) {
    llvm->LLVMAddTargetDependentFunctionAttr(function, "unsafe-fp-math", "true");
    llvm->LLVMAddTargetDependentFunctionAttr(function, "reciprocal-estimates", "none");
}

void *LLVMRunPasses(void *module, const char *passes, void *machine, void *options) {
    Llvm llvm = find_llvm(__builtin_return_address(0));
    void *fragment = llvm.LLVMGetNamedFunction(module, "fs_variant_partial");
    if (fragment) stop_reducing_loops(&llvm);
    // A second form for whole tiles could round differently, and a pixel must not depend on its
    // tile.
    if (fragment && !llvm.LLVMGetNamedFunction(module, "fs_variant_whole"))
        fuse_multiply_adds(&llvm, fragment);
    return llvm.LLVMRunPasses(module, passes, machine, options);
}
