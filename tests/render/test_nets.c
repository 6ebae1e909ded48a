// The surface of particles against the shapes that they were placed in, and its layers against
// rays.
#include "support/unit.h"

#include "render/nets.h"
#include "render/peel.h"

#include <string.h>

enum { SLOTS = 20000, WIDTH = 203, HEIGHT = 151 };
static const float SPACING = 0.005f, FLOOR = -0.04f, HALF = 0.1f, RIM = 0.02f;
static const vec3s NO_WALLS = {{0, -INFINITY, 0}};

typedef struct {
    Snapshot head;
    float positions[SLOTS][3], velocities[SLOTS][3];
    bool alive[SLOTS], covered[SLOTS];
    int count;
    Nets *nets;
    LiquidMesh mesh;
} Cloud;

static int set_up(void **state) {
    Cloud *cloud = *state = memory_alloc(1, sizeof *cloud);
    cloud->head.pool = (Pool){.size = {2 * HALF, 2 * HALF}, .depth = -FLOOR};
    cloud->head.particles = (Particles){.capacity = SLOTS,
                                        .radius = SPACING / 2,
                                        .positions = offsetof(Cloud, positions),
                                        .velocities = offsetof(Cloud, velocities),
                                        .alive = offsetof(Cloud, alive),
                                        .covered = offsetof(Cloud, covered)};
    cloud->nets = nets_create(&cloud->head, RIM);
    srand48(1);
    return 0;
}

static int tear_down(void **state) {
    Cloud *cloud = *state;
    nets_destroy(cloud->nets);
    liquid_mesh_destroy(&cloud->mesh);
    free(cloud);
    return 0;
}

static void add(Cloud *cloud, vec3s point, float fall) {
    memcpy(cloud->positions[cloud->count], point.raw, sizeof point.raw);
    cloud->velocities[cloud->count][1] = -fall;
    cloud->alive[cloud->count++] = true;
}

// The places of a shaken lattice on the floor that lie within a ball and under a height.
static void fill(Cloud *cloud, vec3s center, float radius, float top) {
    Place first = {{-20, 0, -20}}, last = {{19, 40, 19}}, place = first;
    do {
        vec3s point = glms_vec3_scale(glms_vec3_adds(place_point(place), 0.5f), SPACING);
        point.y += FLOOR;
        if (point.y > top || glms_vec3_distance(point, center) > radius) continue;
        for (int axis = 0; axis < 3; axis++)
            point.raw[axis] += 0.2f * SPACING * (float)(drand48() - 0.5);
        add(cloud, point, 0);
    } while (place_next(&place, first, last));
}

static const LiquidMesh *build(Cloud *cloud) {
    liquid_mesh_clear(&cloud->mesh);
    nets_add(cloud->nets, &cloud->head, &cloud->mesh);
    return &cloud->mesh;
}

// As seen from `apex`, which changes nothing if the mesh is closed.
static double volume_of(const LiquidMesh *mesh, vec3s apex) {
    double volume = 0;
    for (int i = 0; i < mesh->triangles.count; i++) {
        vec3s to[3];
        for (int k = 0; k < 3; k++)
            to[k] = glms_vec3_sub(
                mesh->vertices.items[mesh->triangles.items[i].corners[k]].position, apex);
        volume += glms_vec3_dot(to[0], glms_vec3_cross(to[1], to[2])) / 6;
    }
    return volume;
}

// An eye on the +z side of a target, which is in the middle of its picture.
static ViewBlock view_of(vec3s target, float distance, float pixel) {
    return (ViewBlock){.eye = {{target.x, target.y, target.z + distance}},
                       .pixel_angle = pixel,
                       .ray_corner = {{-pixel * WIDTH / 2, pixel * HEIGHT / 2, -1}},
                       .ray_right = {{pixel, 0, 0}},
                       .ray_down = {{0, -pixel, 0}},
                       .near_plane = 1e-3f,
                       .width = WIDTH,
                       .height = HEIGHT};
}

static const vec3s BALL = {{0.0013f, 0.06f, -0.0021f}};
static const float BALL_RADIUS = 0.05f;

static void a_ball_of_particles_is_a_closed_sphere_of_their_volume(void **state) {
    Cloud *cloud = *state;
    fill(cloud, BALL, BALL_RADIUS, INFINITY);
    const LiquidMesh *mesh = build(cloud);
    assert_int_equal(mesh->drops.count, 0);
    double squares = 0;
    for (int i = 0; i < mesh->vertices.count; i++) {
        LiquidVertex vertex = mesh->vertices.items[i];
        vec3s out = glms_vec3_sub(vertex.position, BALL);
        assert_near(glms_vec3_norm(out), BALL_RADIUS, SPACING / 2); // as the lattice's steps
        squares += glm_pow2(glm_deg(glms_vec3_angle(out, vertex.normal)));
    }
    assert_near(sqrt(squares / mesh->vertices.count), 0, 6); // those steps tilt it here and there
    assert_near(volume_of(mesh, BALL) / (cloud->count * pow(SPACING, 3)), 1, 0.05);
    assert_near(volume_of(mesh, (vec3s){{0.1f, 0.15f, 0.1f}}) / volume_of(mesh, BALL), 1, 1e-4);
}

static void a_still_pool_is_flat_up_to_its_walls_and_a_floating_ball(void **state) {
    Cloud *cloud = *state;
    fill(cloud, GLMS_VEC3_ZERO, INFINITY, 0);
    cloud->head.body_count = 1;
    cloud->head.bodies[0] = (BodyPose){SHAPE_SPHERE, 1, {0.02f, 0.02f, 0.02f}, {0}, {0, 0, 0, 1}};
    for (int i = 0; i < cloud->count; i++)
        cloud->alive[i] = glm_vec3_norm(cloud->positions[i]) > 0.02f + SPACING / 3;
    const LiquidMesh *mesh = build(cloud);
    float reach = 0;
    for (int i = 0; i < 3 * mesh->triangles.count; i++) {
        LiquidVertex vertex = mesh->vertices.items[mesh->triangles.items[i / 3].corners[i % 3]];
        if (glms_vec3_norm(vertex.position) < 0.02f) continue;
        assert_near(vertex.position.y, 0, 0.05 * SPACING);
        assert_near(hypotf(vertex.normal.x, vertex.normal.z), 0, glm_rad(1));
        reach = fmaxf(reach, fminf(vertex.position.x, vertex.position.z));
    }
    assert_true(reach >= HALF);
}

// A ball that moves by a fraction of the lattice takes its surface along.
static void the_surface_does_not_stick_to_the_lattice(void **state) {
    Cloud *cloud = *state;
    fill(cloud, BALL, 0.02f, INFINITY);
    Peel peel = {0};
    float first[WIDTH];
    for (int step = 0; step < 6; step++) {
        ViewBlock view = view_of(glms_vec3_adds(BALL, 0.17f * SPACING * (float)step), 0.4f, 5e-4f);
        peel_draw(&peel, build(cloud), &view, NO_WALLS, false);
        for (int x = WIDTH / 2 - 70; x < WIDTH / 2 + 70; x++) {
            float depth = 1 / peel.nearness[HEIGHT / 2 * peel.stride + x];
            if (!step) first[x] = depth;
            float facing = sqrtf(1 - glm_pow2(((float)x - WIDTH / 2.f) / 100));
            assert_near((depth - first[x]) * facing, 0, SPACING / 8);
        }
        for (int i = 0; i < 3 * cloud->count; i++)
            cloud->positions[i / 3][i % 3] += 0.17f * SPACING;
    }
    peel_destroy(&peel);
}

// Its particles come to lie four spacings apart.
static void a_falling_stream_in_single_file_is_unbroken(void **state) {
    Cloud *cloud = *state;
    for (int i = 0; (float)i * SPACING / 0.55f < 0.18f; i++) {
        float time = (float)i * SPACING / 0.55f;
        add(cloud, (vec3s){{0.0011f, 0.3f - time * (0.55f + 4.9f * time), 0}}, 0.55f + 9.8f * time);
    }
    const LiquidMesh *mesh = build(cloud);
    float top = cloud->positions[1][1], bottom = cloud->positions[cloud->count - 3][1];
    ViewBlock view = view_of((vec3s){{0, (top + bottom) / 2, 0}}, 2, (top - bottom) / 2 / HEIGHT);
    Peel peel = {0};
    peel_draw(&peel, mesh, &view, NO_WALLS, false);
    for (int y = 0; y < HEIGHT; y++) {
        int across = 0;
        for (int x = 0; x < WIDTH; x++) across += peel.nearness[y * peel.stride + x] > 0;
        assert_near(across * 2 * view.pixel_angle, SPACING, 0.4 * SPACING);
    }
    peel_destroy(&peel);
}

static void lone_particles_are_drops_unless_they_are_covered(void **state) {
    Cloud *cloud = *state;
    add(cloud, BALL, 3);
    add(cloud, (vec3s){{0, 400, 0}}, 0);
    add(cloud, GLMS_VEC3_ZERO, 0);
    cloud->covered[2] = true;
    const LiquidMesh *mesh = build(cloud);
    assert_int_equal(mesh->triangles.count, 0);
    assert_int_equal(mesh->drops.count, 2);
    assert_near(glms_vec3_distance(mesh->drops.items[0].center, BALL), 0, 1e-6);
    assert_near(mesh->drops.items[0].radius, 0.375 * SPACING, 0.126 * SPACING);
}

static const LooseSquare *middle_square(const Peel *peel, int layer) {
    for (int i = 0; i < peel->loose[layer].count; i++) {
        const LooseSquare *loose = &peel->loose[layer].items[i];
        if (loose->square.x == (WIDTH / 2 & -2) && loose->square.y == (HEIGHT / 2 & -2))
            return loose;
    }
    fail();
    return NULL;
}

// Every instruction set gives the same squares.
static void a_drop_before_a_ball_peels_into_two_layers(void **state) {
    Cloud *cloud = *state;
    fill(cloud, BALL, BALL_RADIUS, INFINITY);
    add(cloud, (vec3s){{BALL.x, BALL.y, 0.08f}}, 0);
    ViewBlock view = view_of(BALL, 0.5f, 1.4e-3f);
    Peel peels[2] = {0};
    Isa widest = isa_active();
    for (Isa isa = ISA_SCALAR; isa <= widest; isa++) {
        Peel *peel = &peels[isa > ISA_SCALAR];
        if (!isa_is_available(isa)) continue;
        assert_true(isa_select(isa, &(Error){0}));
        peel_draw(peel, build(cloud), &view, NO_WALLS, true);
        for (int i = 0; i < 2; i++) {
            assert_int_equal(peel->loose[i].count, peels->loose[i].count);
            assert_memory_equal(peel->loose[i].items, peels->loose[i].items,
                                peel->loose[i].count * sizeof(LooseSquare));
        }
    }
    const LooseSquare *far = middle_square(peels, 0), *near = middle_square(peels, 1);
    float drop = view.eye.z - 0.08f, radius = cloud->mesh.drops.items[0].radius;
    assert_int_equal(peels->deep.count, 0);
    assert_near(1 / far->square.entry.nearness[3], 0.5 - BALL_RADIUS, SPACING / 2);
    assert_near(1 / far->exit.nearness[3], 0.5 + BALL_RADIUS, SPACING / 2);
    assert_near(1 / near->square.entry.nearness[3], drop - radius, 1e-5);
    assert_near(1 / near->exit.nearness[3], drop + radius, 1e-5);
    assert_near(peel_normal(near->square.entry.normals[3]).z, 1, 1e-4);
    for (int i = 0; i < 2; i++) peel_destroy(&peels[i]);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_ball_of_particles_is_a_closed_sphere_of_their_volume),
        TEST(a_still_pool_is_flat_up_to_its_walls_and_a_floating_ball),
        TEST(the_surface_does_not_stick_to_the_lattice),
        TEST(a_falling_stream_in_single_file_is_unbroken),
        TEST(lone_particles_are_drops_unless_they_are_covered),
        TEST(a_drop_before_a_ball_peels_into_two_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
