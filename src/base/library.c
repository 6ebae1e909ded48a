#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

bool library_find(const char *file, const char *name, void *function, Error *error) {
    void *library = dlopen(file, RTLD_LAZY);
    void *symbol = library ? dlsym(library, name) : NULL;
    memcpy(function, &symbol, sizeof symbol);
    return symbol || error_set(error, "%s", dlerror());
}
