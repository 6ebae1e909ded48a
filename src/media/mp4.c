#include "media/mp4.h"

#include "base/files.h"
#include "base/memory.h"
#include "media/ffmpeg.h"
#include "media/h264_level.h"

#include <libavutil/opt.h>
#include <libavutil/stereo3d.h>
#include <unistd.h>

#define TOOL_NAME "wavetank"

struct Mp4Writer {
    const AtomicFile *file;
    FrameShape shape;
    H264Encoder *encoder;
    AVFormatContext *muxer;
    AVPacket *packet;
    int frames_written;
    int *frame_bytes; // of those written
};

const char *mp4_colors(bool is_rgb) {
    return is_rgb ? "pc/gbr/bt709/iec61966-2-1" : "tv/bt709/bt709/iec61966-2-1";
}

// Becomes the st3d box.
static void tag_stereo(AVStream *stream, Packing packing) {
    if (packing == PACKING_NONE) return;
    AVStereo3D *stereo = ffmpeg_add_side_data(stream, AV_PKT_DATA_STEREO3D, sizeof *stereo);
    *stereo = (AVStereo3D){.type = packing == PACKING_SIDE_BY_SIDE ? AV_STEREO3D_SIDEBYSIDE
                                                                   : AV_STEREO3D_TOPBOTTOM};
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(59, 39, 100)
    // Or FFmpeg 7.1 adds a vexu box, which names no layout and overrides st3d when it is read.
    stereo->view = AV_STEREO3D_VIEW_UNSPEC;
#endif
}

static int open_muxer(Mp4Writer *writer) {
    // Without the protocol, a colon in the path would make it a URL.
    char *url = memory_printf("file:%s", writer->file->temporary);
    int status = ffmpeg.avformat_alloc_output_context2(&writer->muxer, NULL, "mp4", url);
    free(url);
    if (status < 0) return status;
    AVFormatContext *muxer = writer->muxer;
    muxer->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    AVStream *stream = memory_require(ffmpeg.avformat_new_stream(muxer, NULL));
    stream->time_base = (AVRational){1, writer->shape.fps};
    stream->avg_frame_rate = (AVRational){writer->shape.fps, 1};
    status = h264_describe(writer->encoder, stream->codecpar);
    tag_stereo(stream, frame_packing(&writer->shape));
    if (status >= 0) status = av_dict_set(&muxer->metadata, "encoding_tool", TOOL_NAME, 0);
    if (status >= 0) status = av_opt_set(muxer->priv_data, "movflags", "faststart+write_colr", 0);
    if (status >= 0) status = av_opt_set(muxer->priv_data, "use_editlist", "0", 0);
    if (status >= 0) status = ffmpeg.avio_open(&muxer->pb, muxer->url, AVIO_FLAG_WRITE);
    return status >= 0 ? ffmpeg.avformat_write_header(muxer, NULL) : status;
}

Mp4Writer *mp4_open(const AtomicFile *file, Quality quality, const FrameShape *shape,
                    Error *error) {
    H264Encoder *encoder = h264_open(quality, shape, error);
    if (!encoder) return NULL;
    Mp4Writer *writer = memory_alloc(1, sizeof *writer);
    *writer = (Mp4Writer){.file = file,
                          .shape = *shape,
                          .encoder = encoder,
                          .packet = memory_require(ffmpeg.av_packet_alloc())};
    if (ffmpeg_check(open_muxer(writer), "write", file->path, error)) return writer;
    mp4_destroy(writer);
    return NULL;
}

bool mp4_append(Mp4Writer *writer, H264Input *input, Decoded *decoded, Error *error) {
    AVPacket *packet = writer->packet;
    if (!h264_encode(writer->encoder, input, packet, decoded, error))
        return error_set(error, "%s: %s", writer->file->path, error->message);
    int count = writer->frames_written++;
    if ((count & (count + 1)) == 0)
        writer->frame_bytes = memory_resize(writer->frame_bytes, 2 * count + 1, sizeof(int));
    writer->frame_bytes[count] = packet->size;

    packet->duration = 1;
    ffmpeg.av_packet_rescale_ts(packet, (AVRational){1, writer->shape.fps},
                                writer->muxer->streams[0]->time_base);
    int status = ffmpeg.av_write_frame(writer->muxer, packet);
    ffmpeg.av_packet_unref(packet);
    return ffmpeg_check(status, "write", writer->file->path, error);
}

// The level depends on the bit rate, which is known only now. It stands twice in the avcC box
// (ISO/IEC 14496-15): in its header, and in the sequence parameter set that follows.
static bool declare_level(const Mp4Writer *writer, Error *error) {
    enum { PROFILE_AT = 5, LEVEL_AT = 7, SPS_LEVEL_AT = 15, BOX_HEAD = 16 };
    uint8_t head[2048];
    int descriptor = writer->file->descriptor;
    ssize_t length = pread(descriptor, head, sizeof head, 0);
    uint8_t *box = length > BOX_HEAD ? memmem(head, length - BOX_HEAD, "avcC", 4) : NULL;
    if (!box) return error_set(error, "cannot write %s: it has no avcC box", writer->file->path);
    H264Demand demand = {.size = {writer->shape.size[0], writer->shape.size[1]},
                         .fps = writer->shape.fps,
                         .profile = box[PROFILE_AT],
                         .frame_bytes = writer->frame_bytes,
                         .frame_count = writer->frames_written};
    int level = h264_level(&demand);
    box[LEVEL_AT] = box[SPS_LEVEL_AT] = (uint8_t)(level ? level : H264_HIGHEST_LEVEL);
    return pwrite(descriptor, box, BOX_HEAD, box - head) == BOX_HEAD ||
           error_from_errno(error, "write", writer->file->path);
}

bool mp4_finish(Mp4Writer *writer, Error *error) {
    int status = ffmpeg.av_write_trailer(writer->muxer);
    if (status >= 0) status = ffmpeg.avio_closep(&writer->muxer->pb);
    return ffmpeg_check(status, "write", writer->file->path, error) && declare_level(writer, error);
}

void mp4_destroy(Mp4Writer *writer) {
    if (!writer) return;
    if (writer->muxer) ffmpeg.avio_closep(&writer->muxer->pb);
    ffmpeg.avformat_free_context(writer->muxer);
    h264_close(writer->encoder);
    ffmpeg.av_packet_free(&writer->packet);
    free(writer->frame_bytes);
    free(writer);
}

bool mp4_is_ours(const char *path) {
    AVFormatContext *file = ffmpeg_open_mp4(path, &(Error){0});
    if (!file) return false;
    const AVDictionaryEntry *tool = av_dict_get(file->metadata, "encoder", NULL, 0);
    bool ours = tool && strcmp(tool->value, TOOL_NAME) == 0;
    ffmpeg.avformat_close_input(&file);
    return ours;
}

const char *mp4_ffmpeg_version(void) {
    return av_version_info();
}
