#include "study/standing.h"

Standing standing_foreign(const char *path, Error *why) {
    error_describe(why, "",
                   "%s is in the way, and wavetank did not make it; move it, or choose another "
                   "folder with -o",
                   path);
    return STANDING_FOREIGN;
}

Standing standing_different(const char *path, const char *reason, Error *why) {
    error_describe(why, "", "%s would change: %s", path, reason);
    return STANDING_DIFFERENT;
}
