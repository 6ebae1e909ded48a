#include "study/composer.h"

#include "base/memory.h"
#include "study/overlay_marks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Feed *feed;
    Rect places[2]; // on the canvas, for each of the feed's eyes
    bool visible;
    const Overlay *overlays[MAX_OVERLAYS]; // from the lowest
    Lettering letterings[MAX_OVERLAYS];
} Pane;

struct Composer {
    const Clip *clip;
    const Scene *scene; // the first view's, for what all the views share
    EyePlace eyes[2];
    int eye_count;
    Pane panes[CLIP_MAX_SOURCES];
    Mark background; // zeroed until the first frame
    // Each mark keeps its slot from frame to frame.
    Mark *marks, *last_marks;
    int mark_count;
};

static int from_lowest(const void *a, const void *b) {
    const Overlay *first = *(const Overlay *const *)a, *second = *(const Overlay *const *)b;
    if (first->layer != second->layer) return first->layer - second->layer;
    int order = overlay_is_text(first) - overlay_is_text(second);
    return order ? order : (int)(first - second);
}

static void open_pane(Composer *composer, int view, Feed *feed) {
    const Clip *clip = composer->clip;
    const Overlays *overlays = &feed->resolved->scene.overlays;
    Pane *pane = &composer->panes[view];
    pane->feed = feed;
    for (int i = 0; i < composer->eye_count; i++) {
        const EyePlace *eye = &composer->eyes[i];
        pane->places[i] = rect_moved(viewport_place(&composer->scene->camera, &clip->grid,
                                                    clip->views[view].cell, eye->side),
                                     eye->place.x, eye->place.y);
    }
    for (int i = 0; i < overlays->count; i++) {
        const Overlay *overlay = pane->overlays[i] = &overlays->items[i];
        composer->mark_count += composer->eye_count * overlay->copies[0] * overlay->copies[1];
    }
    qsort(pane->overlays, overlays->count, sizeof(Overlay *), from_lowest);
}

Composer *composer_create(const Clip *clip, Feed *feeds) {
    const Scene *scene = &feeds->resolved->scene;
    if (clip->source_count == 1 && !feeds->player && !scene->overlays.count &&
        !scene->presentation.has_fixation && scene->presentation.lead_in_holds)
        return NULL;
    Composer *composer = memory_alloc(1, sizeof *composer);
    composer->clip = clip;
    composer->scene = scene;
    composer->eye_count = camera_eyes(&scene->camera, composer->eyes);
    composer->mark_count = composer->eye_count * FIXATION_MARKS;
    for (int i = 0; i < clip->source_count; i++) open_pane(composer, i, &feeds[i]);
    composer->marks = memory_alloc(composer->mark_count, sizeof(Mark));
    composer->last_marks = memory_alloc(composer->mark_count, sizeof(Mark));
    return composer;
}

void composer_destroy(Composer *composer) {
    if (!composer) return;
    for (int view = 0; view < composer->clip->source_count; view++)
        for (int i = 0; i < MAX_OVERLAYS; i++)
            lettering_release(&composer->panes[view].letterings[i]);
    free(composer->marks);
    free(composer->last_marks);
    free(composer);
}

// The first view whose turn has not ended.
static int current_view(const Clip *clip, int frame) {
    int view = 0;
    while (frame >= clip->views[view].end) view++;
    return view;
}

static void choose_background(Composer *composer, int frame, Rect whole, Damage *stale) {
    const Scene *scene = composer->scene;
    const View *view = &composer->clip->views[current_view(composer->clip, frame)];
    bool is_blank_lead_in =
        !scene->presentation.lead_in_holds && frame >= view->start && frame < view->first_frame;
    const double *color = is_blank_lead_in    ? scene->presentation.lead_in_color
                          : scene->seat.count ? scene->tiling.background
                                              : scene->pair_look.background;
    Mark background = {.box = whole,
                       .bounds = whole,
                       .light = {(float)color[0], (float)color[1], (float)color[2]}};
    if (!marks_equal(&background, &composer->background)) damage_add(stale, whole);
    composer->background = background;
}

static bool update_pane(Composer *composer, int index, int frame, Damage *stale, Error *error) {
    const View *view = &composer->clip->views[index];
    Pane *pane = &composer->panes[index];
    int from = composer->scene->presentation.lead_in_holds ? view->start : view->first_frame;
    bool was_visible = pane->visible;
    pane->visible = frame >= from && frame < view->end;
    Damage drawn = {0};
    if (pane->visible && !feed_draw(pane->feed, &drawn, error)) return false;
    for (int eye = 0; eye < composer->eye_count; eye++) {
        Rect own = pane->feed->eyes[eye].place, place = pane->places[eye];
        if (pane->visible != was_visible) damage_add(stale, place);
        for (int i = 0; i < drawn.count; i++)
            damage_add(stale, rect_moved(rect_intersection(drawn.rects[i], own), place.x - own.x,
                                         place.y - own.y));
    }
    return true;
}

static Sightline sightline(const Feed *feed, int eye, Rect place, EyeWindow window) {
    return (Sightline){&feed->viewing->camera,
                       head_pose(&feed->viewing->path, feed->snapshot->time),
                       {feed->eyes[eye].eye, feed->eyes[eye].side, place},
                       {window.axis[0], window.axis[1]}};
}

// Returns the slot after its last.
static Mark *place_overlays(Pane *pane, int eye, Mark *marks) {
    const Feed *feed = pane->feed;
    const Scene *scene = &feed->resolved->scene;
    Sightline line = sightline(feed, eye, pane->places[eye],
                               display_window(&feed->viewing->camera, feed->eyes[eye].side));
    for (int i = 0; i < scene->overlays.count; i++) {
        const Overlay *overlay = pane->overlays[i];
        if (pane->visible)
            overlay_marks(overlay, scene, feed->snapshot, feed->frame, &line, &pane->letterings[i],
                          marks);
        marks += overlay->copies[0] * overlay->copies[1];
    }
    return marks;
}

// It sits in the whole picture, with the disparity that the view gives to its distance.
static void place_fixation(const Composer *composer, int frame, int eye, Mark *marks) {
    const Presentation *presentation = &composer->scene->presentation;
    int view = current_view(composer->clip, frame);
    bool is_pause = frame < composer->clip->views[view].first_frame;
    if (!presentation->has_fixation ||
        (presentation->fixation.during != DURING_ALWAYS && !is_pause))
        return;
    const EyePlace *whole = &composer->eyes[eye];
    Sightline line = sightline(composer->panes[view].feed, eye, whole->place,
                               display_window(&composer->scene->camera, whole->side));
    fixation_marks(&presentation->fixation, &line, marks);
}

static void update_marks(Composer *composer, int frame, Damage *stale) {
    Mark *last = composer->marks, *next = composer->last_marks;
    composer->last_marks = last;
    composer->marks = memset(next, 0, composer->mark_count * sizeof *next);
    for (int eye = 0; eye < composer->eye_count; eye++) {
        for (int i = 0; i < composer->clip->source_count; i++)
            next = place_overlays(&composer->panes[i], eye, next);
        place_fixation(composer, frame, eye, next);
        next += FIXATION_MARKS;
    }
    for (int i = 0; i < composer->mark_count; i++) {
        if (marks_equal(&composer->marks[i], &last[i])) continue;
        damage_add(stale, last[i].bounds);
        damage_add(stale, composer->marks[i].bounds);
    }
}

static bool pane_hides(const Pane *pane, Rect rect) {
    return pane->visible &&
           (rect_holds(pane->places[0], rect) || rect_holds(pane->places[1], rect));
}

static void repaint(const Composer *composer, Picture *canvas, Rect rect) {
    const Pane *end = composer->panes + composer->clip->source_count;
    bool is_covered = false;
    for (const Pane *pane = composer->panes; pane < end; pane++)
        is_covered |= pane_hides(pane, rect);
    if (!is_covered) mark_paint(&composer->background, canvas, rect);
    for (const Pane *pane = composer->panes; pane < end; pane++)
        for (int eye = 0; pane->visible && eye < composer->eye_count; eye++) {
            Rect own = pane->feed->eyes[eye].place, place = pane->places[eye];
            Rect part = rect_intersection(rect, place);
            picture_copy(canvas, part.x, part.y, feed_picture(pane->feed),
                         rect_moved(part, own.x - place.x, own.y - place.y));
        }
    for (int i = 0; i < composer->mark_count; i++) mark_paint(&composer->marks[i], canvas, rect);
}

bool composer_draw(Composer *composer, int frame, Picture *canvas, Damage *damage, Error *error) {
    Damage stale = {0};
    choose_background(composer, frame, (Rect){0, 0, canvas->width, canvas->height}, &stale);
    for (int i = 0; i < composer->clip->source_count; i++)
        if (!update_pane(composer, i, frame, &stale, error)) return false;
    update_marks(composer, frame, &stale);
    for (int i = 0; i < stale.count; i++) {
        repaint(composer, canvas, stale.rects[i]);
        damage_add(damage, stale.rects[i]);
    }
    return true;
}
