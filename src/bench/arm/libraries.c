#include "bench/arm/libraries.h"

static bool find(const char *file, const char *package, const char *name, void *function,
                 Error *error) {
    if (library_find(file, name, function, error)) return true;
    error_prefix(error, "ARM profiles need %s: ", package);
    return false;
}

#define FIND_UNICORN(name)                                                                         \
    find("libunicorn.so." LIBRARY_NAME(UC_API_MAJOR), "libunicorn-dev", #name, &libraries->name,   \
         error) &&
#define FIND_CAPSTONE(name)                                                                        \
    find("libcapstone.so." LIBRARY_NAME(CS_API_MAJOR), "libcapstone-dev", #name, &libraries->name, \
         error) &&

bool libraries_load(Libraries *libraries, Error *error) {
    return UNICORN_FUNCTIONS(FIND_UNICORN) CAPSTONE_FUNCTIONS(FIND_CAPSTONE) true;
}
