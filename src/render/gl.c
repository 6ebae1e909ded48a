#include "render/gl.h"

#include <math.h>
#include <sys/param.h>

_Thread_local GlFunctions gl;

bool gl_check(Error *error) {
    GLenum code = gl.GetError();
    if (code == GL_OUT_OF_MEMORY)
        return error_set(
            error,
            "the OpenGL driver ran out of memory; lower output.size, output.supersample or --jobs");
    return code == GL_NO_ERROR || error_set(error, "the OpenGL driver reported error 0x%x", code);
}

static int mipmap_levels(int width, int height) {
    return ilogb(MAX(width, height)) + 1;
}

GLuint texture_create(GLenum format, int width, int height, bool mipmapped) {
    int levels = mipmapped ? mipmap_levels(width, height) : 1;
    GLuint texture;
    gl.CreateTextures(GL_TEXTURE_2D, 1, &texture);
    gl.TextureStorage2D(texture, levels, format, width, height);
    gl.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER,
                         mipmapped ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    gl.TextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.TextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

GLuint texture_create_layers(GLenum format, int width, int height, int count) {
    int levels = mipmap_levels(width, height);
    GLuint texture;
    gl.CreateTextures(GL_TEXTURE_2D_ARRAY, 1, &texture);
    gl.TextureStorage3D(texture, levels, format, width, height, count);
    gl.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return texture;
}

void texture_repeat(GLuint texture) {
    gl.TextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_REPEAT);
    gl.TextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_REPEAT);
}

void texture_unfilter(GLuint texture) {
    gl.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl.TextureParameteri(texture, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

// Under a scissor, llvmpipe's glClear runs a shader for every pixel.
void texture_fill(GLuint texture, Rect rect, GLenum channels, const float *value) {
    gl.ClearTexSubImage(texture, 0, rect.x, rect.y, 0, rect.width, rect.height, 1, channels,
                        GL_FLOAT, value);
}

Target target_create_as(GLenum format, int width, int height) {
    Target target = {
        .texture = texture_create(format, width, height, false), .width = width, .height = height};
    gl.CreateFramebuffers(1, &target.framebuffer);
    gl.NamedFramebufferTexture(target.framebuffer, GL_COLOR_ATTACHMENT0, target.texture, 0);
    return target;
}

Target target_create(int width, int height) {
    return target_create_as(GL_RGBA8, width, height);
}

void target_destroy(Target *target) {
    gl.DeleteFramebuffers(1, &target->framebuffer);
    gl.DeleteTextures(1, &target->texture);
    *target = (Target){0};
}

bool target_fit(Target *target, GLenum format, int width, int height) {
    if (target->width == width && target->height == height) return false;
    target_destroy(target);
    *target = target_create_as(format, width, height);
    return true;
}

void target_read(const Target *target, Rect rect, void *pixels, int stride) {
    target_bind(target, rect);
    gl.PixelStorei(GL_PACK_ROW_LENGTH, stride);
    gl.ReadPixels(rect.x, rect.y, rect.width, rect.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

void target_write(const Target *target, Rect rect, const void *pixels, int stride) {
    gl.PixelStorei(GL_UNPACK_ROW_LENGTH, stride);
    gl.TextureSubImage2D(target->texture, 0, rect.x, rect.y, rect.width, rect.height, GL_RGBA,
                         GL_UNSIGNED_BYTE, pixels);
    gl.PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void target_bind(const Target *target, Rect rect) {
    gl.BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    gl.Viewport(0, 0, target->width, target->height);
    gl.Scissor(rect.x, rect.y, rect.width, rect.height);
}

void target_copy(const Target *from, const Target *to, Rect rect) {
    gl.CopyImageSubData(from->texture, GL_TEXTURE_2D, 0, rect.x, rect.y, 0, to->texture,
                        GL_TEXTURE_2D, 0, rect.x, rect.y, 0, rect.width, rect.height, 1);
}

void buffer_fill(GLuint *buffer, const void *bytes, size_t size) {
    if (!*buffer) gl.CreateBuffers(1, buffer);
    gl.NamedBufferData(*buffer, (GLsizeiptr)size, bytes, GL_DYNAMIC_DRAW);
}

Records records_create(const void *records, int count, size_t size, bool per_instance) {
    enum { VEC4 = 4 * sizeof(float) };
    Records made = {.count = count};
    buffer_fill(&made.buffer, records, count * size);
    gl.CreateVertexArrays(1, &made.array);
    gl.VertexArrayVertexBuffer(made.array, 0, made.buffer, 0, (GLsizei)size);
    gl.VertexArrayBindingDivisor(made.array, 0, per_instance);
    for (GLuint attribute = 0; attribute < size / VEC4; attribute++) {
        gl.EnableVertexArrayAttrib(made.array, attribute);
        gl.VertexArrayAttribFormat(made.array, attribute, 4, GL_FLOAT, GL_FALSE, attribute * VEC4);
        gl.VertexArrayAttribBinding(made.array, attribute, 0);
    }
    return made;
}

void records_destroy(Records *records) {
    gl.DeleteVertexArrays(1, &records->array);
    gl.DeleteBuffers(1, &records->buffer);
    *records = (Records){0};
}
