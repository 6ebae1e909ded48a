// The basin's tiles, at a place as `unfolded` gives it. `blur` is the tiles that a pixel covers.

const float JOINT = .09; // as a share of a tile

vec3 tiles_at(vec2 place, vec2 blur) {
    vec2 tiles = place * tiles_a_metre + .5, joint = floor(tiles), offset = tiles - joint - .5;
    // Once a pixel spans a tile, only the mean is left.
    vec2 lost = clamp(2. * blur - 1., 0., 1.);
    vec2 grout = mix(vec2(stripe(offset.x, JOINT / 2., blur.x), stripe(offset.y, JOINT / 2., blur.y)), vec2(JOINT), lost);
    vec2 tile = floor(place * tiles_a_metre);
    float mixed = dot(tile, vec2(.7548777, .5698403)), chance = fract(fract(mixed) * (tile.x - tile.y + 31.7) * 7.13);
    float shade = 1. - tile_variation * mix(chance, .5, max(lost.x, lost.y));
    return mix(grout_color, tile_color * shade, (1. - grout.x) * (1. - grout.y));
}
