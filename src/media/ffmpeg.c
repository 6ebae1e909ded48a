#include "media/ffmpeg.h"

#include "base/memory.h"

#include <pthread.h>

Ffmpeg ffmpeg;

static bool is_loaded;
static Error load_error;

#define FIND(name) library_find(FFMPEG_FILE, #name, &ffmpeg.name, &load_error) &&

static void load(void) {
    av_log_set_level(AV_LOG_QUIET);
    is_loaded = FFMPEG_FUNCTIONS(FIND) true;
}

bool ffmpeg_load(Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_loaded || error_set(error, "videos and images need FFmpeg: %s", load_error.message);
}

bool ffmpeg_check(int status, const char *action, const char *path, Error *error) {
    return status >= 0 || error_set(error, "cannot %s %s: %s", action, path, av_err2str(status));
}

AVFormatContext *ffmpeg_open_mp4(const char *path, Error *error) {
    if (!ffmpeg_load(error)) return NULL;
    char *url = memory_printf("file:%s", path);
    AVFormatContext *file = NULL;
    int status = ffmpeg.avformat_open_input(&file, url, ffmpeg.av_find_input_format("mp4"), NULL);
    ffmpeg_check(status, "read", path, error);
    free(url);
    return file;
}

int ffmpeg_read_packet(AVFormatContext *file, int stream, AVPacket *packet) {
    int status;
    do {
        ffmpeg.av_packet_unref(packet);
        status = ffmpeg.av_read_frame(file, packet);
    } while (status >= 0 && packet->stream_index != stream);
    return status;
}

const void *ffmpeg_side_data(const AVStream *stream, enum AVPacketSideDataType type) {
#if FFMPEG_HAS_CODED_SIDE_DATA
    const AVCodecParameters *codec = stream->codecpar;
    const AVPacketSideData *side =
        ffmpeg.av_packet_side_data_get(codec->coded_side_data, codec->nb_coded_side_data, type);
    return side ? side->data : NULL;
#else
    return ffmpeg.av_stream_get_side_data(stream, type, NULL);
#endif
}

void *ffmpeg_add_side_data(AVStream *stream, enum AVPacketSideDataType type, size_t size) {
#if FFMPEG_HAS_CODED_SIDE_DATA
    AVCodecParameters *codec = stream->codecpar;
    AVPacketSideData *side = memory_require(ffmpeg.av_packet_side_data_new(
        &codec->coded_side_data, &codec->nb_coded_side_data, type, size, 0));
    return side->data;
#else
    return memory_require(ffmpeg.av_stream_new_side_data(stream, type, size));
#endif
}
