// The OpenGL functions that the renderer calls, as gl.DrawArrays and so on, and the few kinds of
// object that it makes with them. context_open fills the table.
#pragma once

#include "base/error.h"
#include "base/picture.h"

#include <GL/glcorearb.h>
#include <stdbool.h>
#include <stddef.h>

// clang-format off
#define GL_FUNCTIONS(X)                                                                            \
    X(BindBufferBase, BINDBUFFERBASE)                                                              \
    X(BindFramebuffer, BINDFRAMEBUFFER)                                                            \
    X(BindSampler, BINDSAMPLER)                                                                    \
    X(BindTextureUnit, BINDTEXTUREUNIT)                                                            \
    X(BindVertexArray, BINDVERTEXARRAY)                                                            \
    X(AttachShader, ATTACHSHADER)                                                                  \
    X(ClearTexSubImage, CLEARTEXSUBIMAGE)                                                          \
    X(CompileShader, COMPILESHADER)                                                                \
    X(CopyImageSubData, COPYIMAGESUBDATA)                                                          \
    X(CreateBuffers, CREATEBUFFERS)                                                                \
    X(CreateFramebuffers, CREATEFRAMEBUFFERS)                                                      \
    X(CreateProgram, CREATEPROGRAM)                                                                \
    X(CreateSamplers, CREATESAMPLERS)                                                              \
    X(CreateShader, CREATESHADER)                                                                  \
    X(CreateTextures, CREATETEXTURES)                                                              \
    X(CreateVertexArrays, CREATEVERTEXARRAYS)                                                      \
    X(DeleteBuffers, DELETEBUFFERS)                                                                \
    X(DeleteFramebuffers, DELETEFRAMEBUFFERS)                                                      \
    X(DeleteShader, DELETESHADER)                                                                  \
    X(DeleteTextures, DELETETEXTURES)                                                              \
    X(DeleteVertexArrays, DELETEVERTEXARRAYS)                                                      \
    X(Disable, DISABLE)                                                                            \
    X(DrawArrays, DRAWARRAYS)                                                                      \
    X(DrawElements, DRAWELEMENTS)                                                                  \
    X(DrawArraysInstanced, DRAWARRAYSINSTANCED)                                                    \
    X(Enable, ENABLE)                                                                              \
    X(EnableVertexArrayAttrib, ENABLEVERTEXARRAYATTRIB)                                            \
    X(FrontFace, FRONTFACE)                                                                        \
    X(GenerateTextureMipmap, GENERATETEXTUREMIPMAP)                                                \
    X(GetError, GETERROR)                                                                          \
    X(GetProgramInfoLog, GETPROGRAMINFOLOG)                                                        \
    X(GetProgramiv, GETPROGRAMIV)                                                                  \
    X(GetShaderInfoLog, GETSHADERINFOLOG)                                                          \
    X(GetShaderiv, GETSHADERIV)                                                                    \
    X(GetString, GETSTRING)                                                                        \
    X(LinkProgram, LINKPROGRAM)                                                                    \
    X(NamedBufferData, NAMEDBUFFERDATA)                                                            \
    X(NamedFramebufferDrawBuffers, NAMEDFRAMEBUFFERDRAWBUFFERS)                                    \
    X(NamedFramebufferTexture, NAMEDFRAMEBUFFERTEXTURE)                                            \
    X(PixelStorei, PIXELSTOREI)                                                                    \
    X(ReadPixels, READPIXELS)                                                                      \
    X(SamplerParameteri, SAMPLERPARAMETERI)                                                        \
    X(Scissor, SCISSOR)                                                                            \
    X(ShaderSource, SHADERSOURCE)                                                                  \
    X(StencilFunc, STENCILFUNC)                                                                    \
    X(StencilOp, STENCILOP)                                                                        \
    X(TextureBarrier, TEXTUREBARRIER)                                                              \
    X(TextureParameteri, TEXTUREPARAMETERI)                                                        \
    X(TextureStorage2D, TEXTURESTORAGE2D)                                                          \
    X(TextureStorage3D, TEXTURESTORAGE3D)                                                          \
    X(TextureSubImage3D, TEXTURESUBIMAGE3D)                                                        \
    X(TextureSubImage2D, TEXTURESUBIMAGE2D)                                                        \
    X(Uniform1i, UNIFORM1I)                                                                        \
    X(Uniform4fv, UNIFORM4FV)                                                                      \
    X(UseProgram, USEPROGRAM)                                                                      \
    X(VertexArrayAttribBinding, VERTEXARRAYATTRIBBINDING)                                          \
    X(VertexArrayAttribFormat, VERTEXARRAYATTRIBFORMAT)                                            \
    X(VertexArrayBindingDivisor, VERTEXARRAYBINDINGDIVISOR)                                        \
    X(VertexArrayElementBuffer, VERTEXARRAYELEMENTBUFFER)                                          \
    X(VertexArrayVertexBuffer, VERTEXARRAYVERTEXBUFFER)                                            \
    X(Viewport, VIEWPORT)
// clang-format on

#define GL_MEMBER(name, upper) PFNGL##upper##PROC name; // NOLINT(bugprone-macro-parentheses)
typedef struct {
    GL_FUNCTIONS(GL_MEMBER)
} GlFunctions;

extern _Thread_local GlFunctions gl;

enum { GL_LARGEST_SIDE = 16384 }; // what OpenGL 4.5 promises for a texture

// Whether the driver has had no error since the last check.
bool gl_check(Error *error);

// Bilinear and clamped to its edges, with room for a full chain of mipmaps if asked.
GLuint texture_create(GLenum format, int width, int height, bool mipmapped);

// An array with mipmaps.
GLuint texture_create_layers(GLenum format, int width, int height, int count);
void texture_repeat(GLuint texture);
void texture_unfilter(GLuint texture);
void texture_fill(GLuint texture, Rect rect, GLenum channels, const float *value);

// A texture to draw into.
typedef struct {
    GLuint texture, framebuffer;
    int width, height;
} Target;

Target target_create_as(GLenum format, int width, int height);
Target target_create(int width, int height); // of sRGB codes
void target_destroy(Target *target);

// Makes it anew unless it has this size, and says whether it did. Start from zero.
bool target_fit(Target *target, GLenum format, int width, int height);

// Of sRGB codes. `stride` counts pixels.
void target_read(const Target *target, Rect rect, void *pixels, int stride);
void target_write(const Target *target, Rect rect, const void *pixels, int stride);

// Drawing goes to the target, within `rect` only.
void target_bind(const Target *target, Rect rect);
void target_copy(const Target *from, const Target *to, Rect rect);

static inline Rect target_rect(const Target *target) {
    return (Rect){0, 0, target->width, target->height};
}

// Sets a buffer's contents, making it first if *buffer is 0.
void buffer_fill(GLuint *buffer, const void *bytes, size_t size);

// A buffer of records, each some vec4s, read once a vertex or once an instance.
typedef struct {
    GLuint array, buffer;
    int count;
} Records;

Records records_create(const void *records, int count, size_t size, bool per_instance);
void records_destroy(Records *records);
