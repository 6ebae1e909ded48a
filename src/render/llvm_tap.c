// Mesa has no switches for the code that llvmpipe makes of a shader. But it hands each to LLVM's
// LLVMRunPasses, so the program exports a function of that name, and tunes the code there.
//
// Mesa's cache on disk knows nothing of this. Whatever changes a shader's rounding here must come
// with a change to that cache's key, such as the state that context.c sets.
#include "base/library.h"
#include "base/memory.h"

#include <dlfcn.h>
#include <pthread.h>

// As in LLVM's C headers, whose types are all opaque pointers.
typedef void *Ref;
typedef const char *Name;
#define LLVM_FUNCTIONS(X)                                                                          \
    X(void, AddTargetDependentFunctionAttr, Ref, Name, Name)                                       \
    X(Ref, BuildBitCast, Ref, Ref, Ref, Name)                                                      \
    X(Ref, BuildExtractElement, Ref, Ref, Ref, Name)                                               \
    X(Ref, BuildGEP2, Ref, Ref, Ref, Ref *, unsigned, Name)                                        \
    X(Ref, BuildInsertElement, Ref, Ref, Ref, Ref, Name)                                           \
    X(Ref, BuildLoad2, Ref, Ref, Ref, Name)                                                        \
    X(Ref, ConstInt, Ref, unsigned long long, int)                                                 \
    X(Ref, CreateBuilderInContext, Ref)                                                            \
    X(void, DisposeBuilder, Ref)                                                                   \
    X(Ref, GetElementType, Ref)                                                                    \
    X(Ref, GetFirstUse, Ref)                                                                       \
    X(Ref, GetModuleContext, Ref)                                                                  \
    X(Ref, GetNamedFunction, Ref, Name)                                                            \
    X(Ref, GetOperand, Ref, unsigned)                                                              \
    X(Ref, GetUser, Ref)                                                                           \
    X(void, InstructionEraseFromParent, Ref)                                                       \
    X(Ref, IntTypeInContext, Ref, unsigned)                                                        \
    X(void, ParseCommandLineOptions, int, const Name *, Name)                                      \
    X(Ref, PointerType, Ref, unsigned)                                                             \
    X(void, PositionBuilderBefore, Ref, Ref)                                                       \
    X(void, ReplaceAllUsesWith, Ref, Ref)                                                          \
    X(Ref, RunPasses, Ref, Name, Ref, Ref)                                                         \
    X(Ref, TypeOf, Ref)

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define LLVM_MEMBER(result, name, ...) result (*name)(__VA_ARGS__);
static _Thread_local struct { LLVM_FUNCTIONS(LLVM_MEMBER) } llvm;

// The one that the caller is linked with.
static void find_llvm(const void *caller) {
    Dl_info driver;
    dladdr(caller, &driver);
#define LLVM_FIND(result, name, ...)                                                               \
    library_find(driver.dli_fname, "LLVM" #name, (void *)&llvm.name, &(Error){0});
    LLVM_FUNCTIONS(LLVM_FIND)
}

// LLVM 15's loop strength reduction can take many minutes over a long shader, and gains nothing.
static void stop_reducing_loops(void) {
    llvm.ParseCommandLineOptions(2, (Name[]){"wavetank", "-disable-lsr"}, "");
}

// GLSL allows it, but Mesa splits each into two instructions. Estimated roots would be no quicker.
static void fuse_multiply_adds(Ref function) {
    llvm.AddTargetDependentFunctionAttr(function, "unsafe-fp-math", "true");
    llvm.AddTargetDependentFunctionAttr(function, "reciprocal-estimates", "none");
}

// Mesa's gathers take every lane, with offsets in bytes.
static Ref load_each_lane(Ref context, Ref builder, Ref gather) {
    Ref lanes = llvm.GetOperand(gather, 0), base = llvm.GetOperand(gather, 1),
        offsets = llvm.GetOperand(gather, 2), type = llvm.GetElementType(llvm.TypeOf(gather));
    for (int i = 0; i < 8; i++) {
        Ref lane = llvm.ConstInt(llvm.IntTypeInContext(context, 32), i, false);
        Ref offset = llvm.BuildExtractElement(builder, offsets, lane, "");
        Ref place =
            llvm.BuildGEP2(builder, llvm.IntTypeInContext(context, 8), base, &offset, 1, "");
        place = llvm.BuildBitCast(builder, place, llvm.PointerType(type, 0), "");
        lanes = llvm.BuildInsertElement(builder, lanes, llvm.BuildLoad2(builder, type, place, ""),
                                        lane, "");
    }
    return lanes;
}

// A gather of texels holds up all that follows while it waits for memory. Plain loads overlap.
static void split_gathers(Ref module) {
    static const Name names[] = {"llvm.x86.avx2.gather.d.d.256", "llvm.x86.avx2.gather.d.ps.256"};
    Ref context = llvm.GetModuleContext(module), builder = llvm.CreateBuilderInContext(context);
    for (int i = 0; i < COUNT_OF(names); i++) {
        Ref function = llvm.GetNamedFunction(module, names[i]);
        for (Ref use; function && (use = llvm.GetFirstUse(function));) {
            Ref gather = llvm.GetUser(use);
            llvm.PositionBuilderBefore(builder, gather);
            llvm.ReplaceAllUsesWith(gather, load_each_lane(context, builder, gather));
            llvm.InstructionEraseFromParent(gather);
        }
    }
    llvm.DisposeBuilder(builder);
}

Ref LLVMRunPasses(Ref module, Name passes, Ref machine, Ref options);

Ref LLVMRunPasses(Ref module, Name passes, Ref machine, Ref options) {
    if (!llvm.RunPasses) find_llvm(__builtin_return_address(0));
    Ref fragment = llvm.GetNamedFunction(module, "fs_variant_partial"); // only llvmpipe's have it
    if (fragment) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, stop_reducing_loops);
        split_gathers(module);
        // A form for whole tiles could round differently, and a pixel must not depend on its tile.
        if (!llvm.GetNamedFunction(module, "fs_variant_whole")) fuse_multiply_adds(fragment);
    }
    return llvm.RunPasses(module, passes, machine, options);
}
