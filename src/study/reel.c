#include "study/reel.h"

#include "base/files.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A condition has a reel for each of its separate eyes, whole or in a cell.
enum { HALVES = WANT_RIGHT + 1, REELS_PER_CONDITION = 2 * HALVES, MAX_OPEN_FILES = 256 };

// Of the disk's free space at the start; the clips need the rest.
static const double DISK_SHARE = 0.25;

typedef struct {
    enum { FRAME_ABSENT, FRAME_BEING_DRAWN, FRAME_KEPT } state;
    off_t offset;
    Rect rects[2];
} Record;

typedef struct {
    int users_left;
    Record *records; // by frame; NULL until it is first played
    int descriptor;
    off_t bytes;
} Reel;

struct Reels {
    const char *folder;
    int count;
    pthread_mutex_t lock; // guards what follows
    pthread_cond_t drawn;
    Reel *reels;
    double room;
    int open_files;
};

struct Player {
    Reels *reels;
    Reel *reel;
    Rect places[2];
    Picture first, picture;
    Rect rects[2];   // where `picture` differs from `first`
    uint8_t *packed; // a record's pixels
};

static Reel *reel_of(const Reels *reels, const Clip *clip, int view) {
    int kind = 2 * (int)clip->half + grid_is_whole(&clip->grid);
    return &reels->reels[clip->sources[view] * REELS_PER_CONDITION + kind];
}

Reels *reels_create(const Design *design, const Clip *clips, int clip_count, const char *folder) {
    Reels *reels = memory_alloc(1, sizeof *reels);
    int count = design->source_count * REELS_PER_CONDITION;
    *reels = (Reels){folder, count, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                     .reels = memory_alloc(count, sizeof(Reel))};
    for (const Clip *clip = clips; clip < clips + clip_count; clip++)
        for (int i = 0; i < clip->source_count; i++) reel_of(reels, clip, i)->users_left++;
    reels->room = DISK_SHARE * folder_free_bytes(folder);
    return reels;
}

static void close_reel(Reels *reels, Reel *reel) {
    if (!reel->records) return;
    reels->open_files--;
    reels->room += (double)reel->bytes;
    close(reel->descriptor);
    free(reel->records);
    *reel = (Reel){0};
}

void reels_destroy(Reels *reels) {
    for (int i = 0; i < reels->count; i++) close_reel(reels, &reels->reels[i]);
    free(reels->reels);
    free(reels);
}

void reels_release(Reels *reels, const Clip *clip) {
    pthread_mutex_lock(&reels->lock);
    for (int i = 0; i < clip->source_count; i++) {
        Reel *reel = reel_of(reels, clip, i);
        if (--reel->users_left == 0) close_reel(reels, reel);
    }
    pthread_mutex_unlock(&reels->lock);
}

static void open_reel(Reels *reels, Reel *reel, int frames) {
    if ((reel->descriptor = nameless_file_open(reels->folder)) < 0) return;
    reel->records = memory_alloc(frames, sizeof(Record));
    reels->open_files++;
}

Player *player_open(Reels *reels, const Clip *clip, int view, const EyePlace *eyes, int eye_count) {
    Reel *reel = reel_of(reels, clip, view);
    pthread_mutex_lock(&reels->lock);
    if (!reel->records && reel->users_left > 1 && reels->open_files < MAX_OPEN_FILES)
        open_reel(reels, reel, clip->views[view].frames);
    bool is_open = reel->records != NULL;
    pthread_mutex_unlock(&reels->lock);
    if (!is_open) return NULL;

    Player *player = memory_alloc(1, sizeof *player);
    *player = (Player){.reels = reels, .reel = reel};
    for (int i = 0; i < eye_count; i++) player->places[i] = eyes[i].place;
    Rect all = rect_union(player->places[0], player->places[1]);
    player->picture = picture_create(all.width, all.height);
    player->packed = memory_alloc((size_t)all.width * all.height, 4);
    return player;
}

void player_close(Player *player) {
    if (!player) return;
    free(player->first.pixels);
    free(player->picture.pixels);
    free(player->packed);
    free(player);
}

const Picture *player_picture(const Player *player) {
    return &player->picture;
}

static bool same_run(const Picture *a, const Picture *b, int y, int from, int until) {
    return !memcmp(picture_at(a, from, y), picture_at(b, from, y), 4 * (size_t)(until - from));
}

static Rect bound_difference(const Picture *a, const Picture *b, Rect place) {
    int start = place.x, end = place.x + place.width;
    Rect found = {0};
    for (int y = place.y; y < place.y + place.height; y++) {
        if (same_run(a, b, y, start, end)) continue;
        // Most rows stay within the columns found so far.
        int left = found.x, right = found.x + found.width;
        if (!found.width || !same_run(a, b, y, start, left))
            for (left = start; same_run(a, b, y, left, left + 1);) left++;
        if (!found.width || !same_run(a, b, y, right, end))
            for (right = end; same_run(a, b, y, right - 1, right);) right--;
        found = rect_union(found, (Rect){left, y, right - left, 1});
    }
    return found;
}

static size_t rect_bytes(Rect rect) {
    return 4 * (size_t)rect.width * rect.height;
}

static size_t record_bytes(const Record *record) {
    return rect_bytes(record->rects[0]) + rect_bytes(record->rects[1]);
}

static Picture packed_part(const Player *player, const Record *record, int eye) {
    return (Picture){record->rects[eye].width, record->rects[eye].height,
                     player->packed + (eye ? rect_bytes(record->rects[0]) : 0)};
}

static void pack(Player *player, const Picture *drawn, Record *record) {
    for (int eye = 0; eye < 2; eye++) {
        Rect place = player->places[eye];
        record->rects[eye] =
            player->first.pixels ? bound_difference(drawn, &player->first, place) : place;
        Picture part = packed_part(player, record, eye);
        picture_copy(&part, 0, 0, drawn, record->rects[eye]);
    }
}

static void unpack(Player *player, const Record *record, Damage *damage) {
    for (int eye = 0; eye < 2; eye++) {
        Rect old = player->rects[eye], new = record->rects[eye];
        if (!rect_holds(new, old))
            picture_copy(&player->picture, old.x, old.y, &player->first, old);
        Picture part = packed_part(player, record, eye);
        picture_copy(&player->picture, new.x, new.y, &part, (Rect){0, 0, new.width, new.height});
        damage_add(damage, rect_union(old, new));
        player->rects[eye] = player->first.pixels ? new : (Rect){0};
    }
    if (player->first.pixels) return;
    Rect all = {0, 0, player->picture.width, player->picture.height};
    player->first = picture_create(all.width, all.height);
    picture_copy(&player->first, 0, 0, &player->picture, all);
}

// The frame's record, if it is kept. Otherwise the caller must draw it, and then call `settle`.
static Record claim(Player *player, int frame) {
    Reels *reels = player->reels;
    Record *record = &player->reel->records[frame];
    pthread_mutex_lock(&reels->lock);
    while (record->state == FRAME_BEING_DRAWN) pthread_cond_wait(&reels->drawn, &reels->lock);
    Record found = *record;
    if (found.state == FRAME_ABSENT) record->state = FRAME_BEING_DRAWN;
    pthread_mutex_unlock(&reels->lock);
    return found;
}

static void settle(Player *player, int frame, Record record) {
    pthread_mutex_lock(&player->reels->lock);
    player->reel->records[frame] = record;
    pthread_cond_broadcast(&player->reels->drawn);
    pthread_mutex_unlock(&player->reels->lock);
}

static void keep_if_room(Player *player, Record *record) {
    Reels *reels = player->reels;
    size_t bytes = record_bytes(record);
    pthread_mutex_lock(&reels->lock);
    bool fits = (double)bytes <= reels->room;
    record->offset = player->reel->bytes;
    if (fits) reels->room -= (double)bytes, player->reel->bytes += (off_t)bytes;
    pthread_mutex_unlock(&reels->lock);
    if (fits &&
        pwrite(player->reel->descriptor, player->packed, bytes, record->offset) == (ssize_t)bytes)
        record->state = FRAME_KEPT;
}

static bool fetch(Player *player, int frame, DrawFrame *draw, void *owner, Record *record,
                  Error *error) {
    *record = claim(player, frame);
    if (record->state == FRAME_KEPT) {
        size_t bytes = record_bytes(record);
        return pread(player->reel->descriptor, player->packed, bytes, record->offset) ==
                   (ssize_t)bytes ||
               error_from_errno(error, "read drawn frames in", player->reels->folder);
    }
    const Picture *drawn = draw(owner, error);
    if (drawn) {
        pack(player, drawn, record);
        keep_if_room(player, record);
    }
    settle(player, frame, *record);
    return drawn != NULL;
}

bool player_seek(Player *player, int frame, DrawFrame *draw, void *owner, Damage *damage,
                 Error *error) {
    Record record = {0};
    bool is_at_hand = frame == 0 && player->first.pixels;
    if (!is_at_hand && !fetch(player, frame, draw, owner, &record, error)) return false;
    unpack(player, &record, damage);
    return true;
}
