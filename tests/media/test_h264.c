#include "support/unit.h"

#include "media/ffmpeg.h"
#include "media/h264.h"

#include <stdlib.h>

enum { WIDTH = 100, HEIGHT = 54, FRAMES = 40 };

static const FrameShape shape = {{WIDTH, HEIGHT}, {WIDTH / 2, HEIGHT}, .fps = 60};
static const Damage everything = {1, {{0, 0, WIDTH, HEIGHT}}};

// Often just left of a block's edge, from where only the chroma reaches into the next block.
static Rect change_something(Picture *picture, unsigned short seed[3]) {
    int x = (int)nrand48(seed) % 2 ? 16 * (1 + (int)nrand48(seed) % 5) - 3
                                   : (int)nrand48(seed) % (WIDTH - 3);
    Rect rect = {x, (int)nrand48(seed) % (HEIGHT - 5), 3, 5};
    picture_fill(picture, rect,
                 (uint8_t[4]){(int)nrand48(seed), (int)nrand48(seed), (int)nrand48(seed)});
    return rect;
}

// Still blocks are skipped, and must be the same ones however much is said to have changed, and
// whichever input brings the frame.
static void check_bytes_follow_from_frames(Quality quality) {
    Error error;
    H264Encoder *told = h264_open(quality, &shape, &error),
                *untold = h264_open(quality, &shape, &error);
    H264Input *whole = h264_input_create(quality, &shape);
    H264Input *inputs[2] = {h264_input_create(quality, &shape), h264_input_create(quality, &shape)};
    AVPacket *packet = ffmpeg.av_packet_alloc(), *expected = ffmpeg.av_packet_alloc();
    Picture picture = picture_create(WIDTH, HEIGHT), earlier = picture_create(WIDTH, HEIGHT);
    unsigned short seed[3] = {1, 2, 3};
    for (int frame = 0; frame < FRAMES; frame++) {
        // One input shows a change that the other never sees.
        int turn = frame % 5 == 3;
        picture_copy(&earlier, 0, 0, &picture, everything.rects[0]);
        Rect changed = change_something(turn ? &earlier : &picture, seed);
        const Picture *shown = turn ? &earlier : &picture;
        h264_input_update(inputs[turn], shown,
                          turn || !frame ? &everything : &(Damage){1, {changed}});
        h264_input_update(whole, shown, &everything);

        assert_true(h264_encode(told, inputs[turn], packet, &(Decoded){0}, &error));
        assert_true(h264_encode(untold, whole, expected, &(Decoded){0}, &error));
        assert_int_equal(packet->size, expected->size);
        assert_memory_equal(packet->data, expected->data, packet->size);
    }
    free(picture.pixels), free(earlier.pixels);
    ffmpeg.av_packet_free(&packet), ffmpeg.av_packet_free(&expected);
    h264_input_destroy(inputs[0]), h264_input_destroy(inputs[1]), h264_input_destroy(whole);
    h264_close(told), h264_close(untold);
}

static void the_bytes_follow_from_the_frames_alone(void **state) {
    (void)state;
    for (Quality quality = QUALITY_LAB; quality <= QUALITY_LOSSLESS; quality++)
        check_bytes_follow_from_frames(quality);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_bytes_follow_from_the_frames_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
