// Uniforms that relaying.glsl hands to a fragment shader as flat inputs; see program.c. llvmpipe reads a
// uniform for each pixel, in some twenty instructions, and a flat input once for a whole tile.
// OpenGL promises room for 128 numbers.
#relay vec3 eye
#relay float pixel_angle
#relay vec3 ray_corner
#relay vec3 ray_right
#relay vec3 ray_down
#relay float view_width
#relay float view_height
#relay vec2 pool_half
#relay float floor_y
#relay float rim_top
#relay vec2 outer_half
#relay vec2 sheet_half
#relay vec2 brick_center
#relay vec2 brick_half
#relay vec2 brick_axis
#relay float brick_top
#relay float ambient
#relay vec3 liquid_color
#relay float roughness
#relay vec2 surface_scale
#relay vec2 pattern_scale
#relay float lowest
#relay float highest
#relay float steepest
#relay float tolerance
#relay float pattern_sway
#relay int pattern_side
#relay float refractive_index
#relay float turbidity
#relay vec3 absorption
#relay float tile_variation
#relay vec3 tile_color
#relay float tiles_a_metre
#relay vec3 grout_color
#relay vec3 emerging
#relay vec3 glow_color
#relay float mean_glow
#relay vec2 wake_center
#relay float texels_a_metre
#relay vec2 surface_size
#relay vec2 texel_size
#if MOVES
#relay mat4x3 room_to_pool
#endif
#if LAMP_COUNT == 1
#relay Lamp only_lamp
#endif
#if BODIES == 1
#relay Sphere only_sphere
#endif
