// Scenes here are written with ' for ".
#include "support/unit.h"

#include "base/memory.h"
#include "scene/builder.h"
#include "scene/parts.h"
#include "scene/shipped.h"
#include "scene/start.h"
#include "scene/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BALL "'objects': {'ball': {'drop': {}}}"

typedef struct {
    const char *text;
    const char *sets[3], *onlys[4];
} Input;

static char *with_quotes(const char *text) {
    char *copy = memory_printf("%s", text);
    for (char *at = copy; (at = strchr(at, '\''));) *at = '"';
    return copy;
}

static Design *try_load(Input input, Error *error) {
    char *text = with_quotes(input.text);
    DesignRequest request = {"s.json", text, input.sets, 0, input.onlys, 0};
    while (input.sets[request.set_count]) request.set_count++;
    while (input.onlys[request.only_count]) request.only_count++;
    Design *design = design_load(&request, error);
    free(text);
    return design;
}

static Design *load(Input input) {
    Error error;
    Design *design = try_load(input, &error);
    if (design) return design;
    fail_msg("%s\n%s", input.text, error.message);
    abort();
}

static Resolved *resolve(Input input, int condition) {
    Design *design = load(input);
    Resolved *resolved = design_resolve(design, condition);
    design_destroy(design);
    return resolved;
}

static void assert_json(const cJSON *json, const char *expected) {
    char *text = json ? json_print_line(json) : memory_printf("absent");
    char *wanted = with_quotes(expected);
    assert_string_equal(text, wanted);
    free(text), free(wanted);
}

static void assert_same(Resolved *a, Resolved *b) {
    char *first = json_print(a->json), *second = json_print(b->json);
    assert_string_equal(first, second);
    assert_memory_equal(&a->scene, &b->scene, sizeof a->scene);
    free(first), free(second);
    resolved_destroy(a), resolved_destroy(b);
}

// clang-format off
static const struct { Input input; const char *start, *part; } faults[] = {
    {{"[]"}, "s.json:1:1: expected an object", ""},
    {{"{'liquid': {\n  'viscocity': 1}}"}, "s.json:2:3: liquid: unknown key", "did you mean 'viscosity'"},
    {{"{'viscosity': 1}"}, "s.json:1:2: unknown key", "did you mean liquid.viscosity"},
    {{"{'pool.depth': 1}"}, "s.json:1:2: unknown key", "nest"},
    {{"{'factor': {}}"}, "s.json:1:2: unknown key", "did you mean 'factors'"},
    {{"{'seed': 1, 'Seed': 1}"}, "s.json:1:13: the key 'Seed' is repeated", ""},
    {{"{'objects': {'a': {}, 'A': {}}}"}, "s.json:1:23: objects:", "repeated"},
    {{"{'objects': {'': {}}}"}, "s.json:1:14: objects:", "1 to 63 bytes"},
    {{"{'objects': [{}]}"}, "s.json:1:13: objects:", "named items"},
    {{"{'notes': {'seed': 2}}"}, "s.json:1:2:", "only text"},
    {{"{'duration': '10'}"}, "s.json:1:14: duration: expected a number", "quoted number"},
    {{"{'duration': '1,5'}"}, "s.json:1:14: duration:", "decimal comma"},
    {{"{'duration': [1, 2]}"}, "s.json:1:14: duration:", "factors"},
    {{"{'duration': 1e9}"}, "s.json:1:14: duration:", "to 7200 (s), found 1000000000"},
    {{"{'duration': 0.001}"}, "s.json:1:14: duration:", "less than a frame"},
    {{"{'duration': null}"}, "s.json:1:14: duration:", "found null"},
    {{"{'seed': 1.5}"}, "s.json:1:10: seed: expected a whole number", ""},
    {{"{'seed': 4294967297}"}, "s.json:1:10: seed: expected a whole number", ""},
    {{"{'pool': {'size': [0,4, 0,4]}}"}, "s.json:1:19: pool.size: expected 2 numbers", "decimal commas"},
    {{"{'room': {'sheet': 'true'}}"}, "s.json:1:20: room.sheet: expected true or false", "quotes"},
    {{"{'texture': {'color': [255, 0, 0]}}"}, "s.json:1:23: texture.color:", "from 0 to 1"},
    {{"{'texture': 'plian'}"}, "s.json:1:13: texture: unknown preset", "did you mean 'plain'"},
    {{"{'texture': 'none.json'}"}, "s.json:1:13: texture:", "none.json"},
    {{"{'texture': {'image': 'none.png'}}"}, "s.json:1:23: texture.image: cannot read none.png", ""},
    {{"{'texture': {'image': '.'}}"}, "s.json:1:23: texture.image:", "not a regular file"},
    {{"{'output': {'stereo': 'sidebyside'}}"}, "s.json:1:23: output.stereo:", "did you mean 'side_by_side'"},
    {{"{'dynamics': {'steps_per_second': 60}}"}, "s.json:1:35: dynamics.steps_per_second:", "nearest that works"},
    {{"{'camera': {'look_at': [0, 0.42, 0.42]}}"}, "s.json:1:12: camera.position:", "camera.look_at"},
    {{"{'objects': {'z': {}, 'a': {'drop': {'at': [5, 0]}}}}"}, "s.json:1:44: objects.a.drop.at:", ""},
    {{"{'output': {'size': [8192, 4096], 'supersample': 4}}"}, "s.json:1:21: output.size:", "the limit is 8 GB"},

    {{"{}", {"seed"}}, "--set seed: expected PATH=VALUE", ""},
    {{"{}", {"camera.fvo=1"}}, "--set camera.fvo=1: camera: unknown key", "did you mean 'fov'"},
    {{"{}", {"camera.fov=4,5"}}, "--set camera.fov=4,5: camera.fov:", "decimal comma"},
    {{"{}", {"pool.size=[1,"}}, "--set pool.size=[1,:", "closed"},
    {{"{}", {"pool.size.0=1"}}, "--set pool.size.0=1: pool.size:", "whole value"},
    {{"{}", {"output.size=[101,100]"}}, "--set output.size=[101,100]: output.size:", "even"},
    {{"{" BALL "}", {"objects.bal.radius=0.02"}}, "--set objects.bal.radius=0.02:", "did you mean 'ball'"},
    {{"{}", {"objects.ball=null"}}, "--set objects.ball=null: objects has no", ""},
    {{"{}", {"factors.seed=null"}}, "--set factors.seed=null:", "no such factor"},

    {{"{'factors': []}"}, "s.json:1:13: factors: expected an object", ""},
    {{"{'factors': {'seed': []}}"}, "s.json:1:14: factors.seed: expected a list", ""},
    {{"{'factors': {'seed': 2}}"}, "s.json:1:14: factors.seed: expected a list", ""},
    {{"{'factors': {'gravty': [1, 2]}}"}, "s.json:1:14: unknown key", "did you mean 'gravity'"},
    {{"{'factors': {'gravity': [1, -2]}}"}, "s.json:1:29: gravity: expected", ""},
    {{"{'factors': {'gravity': [1,62, 9,81]}}"}, "s.json:1:14: factors.gravity:", "decimal commas"},
    {{"{'factors': {'gravity': [1, 2, 1.0]}}"}, "s.json:1:32: factors.gravity:", "repeated"},
    {{"{'factors': {'dynamics': ['iwave', 'iWave']}}"}, "s.json:1:36:", "repeated"},
    {{"{'factors': {'gravity': [1, 2], 'Gravity': [3, 4]}}"}, "s.json:1:33:", "repeated"},
    {{"{'factors': {'g': {'a': 1}}}"}, "s.json:1:20: factors.g: expected a level", ""},
    {{"{'factors': {'g': {'a': {'factors': {}}}}}"}, "s.json:1:26: unknown key", ""},
    {{"{'factors': {'output.size': [[64, 64], [65, 64]]}}"}, "s.json:1:40: output.size:", "(in the condition output_size-65_64)"},
    {{"{'factors': {'g': {'a': {}}}}"}, "s.json:1:14: factors.g: this factor changes nothing", ""},
    {{"{'factors': {'g': {'a': {}, 'b': {'gravity': 9.81}}}}"}, "s.json:1:14: factors.g: this factor changes nothing", ""},
    {{"{'factors': {'g': {'a': {}, 'b': {'gravity': 1}, 'c': {}}}}"}, "s.json:1:50: factors.g:", "level a to c changes nothing"},
    {{"{'factors': {'duration': [1, 1.001]}}"}, "s.json:1:14:", "changes nothing"},
    {{"{'output': {'stereo': 'mono'}, 'factors': {'camera.ipd': [0.05, 0.07]}}"}, "s.json:1:44:", "changes nothing; camera.ipd is unused"},
    {{"{'texture': {'pattern': 'none'}, 'factors': {'texture': ['plain', 'fake_caustics']}}"}, "s.json:1:46:", "changes nothing; texture.preset is unused"},
    {{"{'factors': {'gravity': [1, 2], 'g': {'a': {}, 'b': {'gravity': 3}}}}"}, "s.json:1:65: gravity:", "'gravity' and 'g' both write"},
    {{"{'factors': {'texture': ['plain'], 'g': {'a': {'texture': 'plain'}}}}"}, "s.json:1:59: texture.preset:", "both write"},
    {{"{'factors': {'dynamics': ['iwave'], 'dynamics.solver': ['none']}}"}, "s.json:1:57: dynamics.solver:", "both write"},
    {{"{" BALL ", 'factors': {'objects.ball.drop': [null, {}], 'objects.ball.drop.first': [1, 2]}}"}, "s.json:1:", "objects.ball.drop: the factors"},
    {{"{'factors': {'gravity': [1, 2]}}", {"GRAVITY=3"}}, "--set GRAVITY=3: gravity: the factor", "--only"},
    {{"{'factors': {'dynamics': ['iwave', 'none']}}", {"dynamics.solver=none"}}, "--set dynamics.solver=none:", "writes this key too"},
    {{"{'factors': {'gravity': [1, 2]}}", .onlys = {"gravty=1"}}, "--only gravty=1:", "did you mean 'gravity'"},
    {{"{'factors': {'gravity': [1, 2]}}", .onlys = {"gravity=3"}}, "--only gravity=3:", "Choose from 1, 2"},
    {{"{'factors': {'gravity': [1, 2]}}", .onlys = {"gravity"}}, "--only gravity:", "FACTOR=LEVEL"},
    {{"{'factors': {'g': {'ab': {}, 'AB': {'gravity': 1}}}}", .onlys = {"g=Ab"}}, "--only g=Ab:", "more than one"},

    {{"{" BALL ", 'end_at': {}, 'overlays': {'a': {'from': 1}}}"}, "s.json:1:78: overlays.a.from:", "would never show"},
    {{"{" BALL ", 'labels': {'count': 3, 'every': 0.125, 'duration': 0.125}}"}, "s.json:1:69: labels.every:", "would overlap"},

    {{"{'format': 1, 'scene': {'viewports': {'a': {}, 'b': {}}}, 'second': {'scene': {}}}"}, "s.json:1:38: viewports:", "a pair has none"},
    {{"{'format': 2, 'clips': []}"}, "s.json:1:12:", "newer wavetank"},
    {{"{'format': 1}"}, "s.json:1:1:", "'scene'"},
    {{"{'format': 1, 'scene': {}, 'name': '../x'}"}, "s.json:1:36: name:", "plain file name"},
    {{"{'format': 1, 'scene': {}, 'unused': [1]}"}, "s.json:1:38: unused:", ""},
    {{"{'format': 1, 'scene': {}}", {"texture=fake_caustics"}}, "--set texture=fake_caustics:", "takes no preset"},
    {{"{'format': 1, 'scene': {}, 'levels': {'gravity': 1}}", {"gravity=2"}}, "--set gravity=2:", "is a factor"},
};
// clang-format on

static void errors_name_the_place_the_key_and_the_fix(void **state) {
    (void)state;
    for (int i = 0; i < COUNT_OF(faults); i++) {
        Error error = {"accepted"};
        char *start = with_quotes(faults[i].start), *part = with_quotes(faults[i].part);
        design_destroy(try_load(faults[i].input, &error));
        if (strncmp(error.message, start, strlen(start)) != 0 || !strstr(error.message, part))
            fail_msg("%s\nexpected: %s ... %s\ngot: %s", faults[i].input.text, start, part,
                     error.message);
        free(start), free(part);
    }
}

static void later_writes_win(void **state) {
    (void)state;
    // clang-format off
    static const struct { Input input; int condition; const char *path, *value; } cases[] = {
        {{"{}"}, 0, "objects", "{}"},
        {{"{'texture': 'fake_caustics'}"}, 0, "texture.pattern", "'caustics'"},
        {{"{'texture': {'pattern': 'none', 'preset': 'fake_caustics'}}"}, 0, "texture.pattern", "'none'"},
        {{"{'lighting': 'local'}", {"lighting=ambient"}}, 0, "lighting.lamps", "{}"},
        {{"{'lighting': 'local'}", {"lighting.preset=null"}}, 0, "lighting.lamps", "{}"},
        {{"{'lighting': {'ambient': 0.33}}", {"lighting=local"}}, 0, "lighting.ambient", "0.33"},
        {{"{'gravity': 1, 'factors': {'g': {'a': {}, 'b': {'gravity': 2}}}}"}, 0, "gravity", "1"},
        {{"{'gravity': 1, 'factors': {'g': {'a': {}, 'b': {'gravity': 2}}}}"}, 1, "gravity", "2"},
        {{"{'gravity': 1}", {"gravity=2", "gravity=.5"}}, 0, "gravity", "0.5"},
        {{"{'camera': {'fov': 30}}", {"camera={\"ipd\": 0.05}"}}, 0, "camera.fov", "30"},
        {{"{'pool': {'size': [0.5, 0.5]}}", {"pool.size=[0.3,0.3]"}}, 0, "pool.size", "[0.3, 0.3]"},
        {{"{}", {"room.brick=False", "notes=text"}}, 0, "room.brick", "false"},

        {{"{'dynamics': {'solver': 'none', 'preset': 'iwave'}}"}, 0, "dynamics.solver", "'none'"},
        {{"{'dynamics': {'solver': 'none'}}", {"dynamics=iwave"}}, 0, "dynamics.solver", "'iwave'"},
        {{"{'dynamics': {'solver': 'iwave'}, 'factors': {'dynamics': ['iwave', 'none']}}"}, 1, "dynamics.solver", "'none'"},
        {{"{'dynamics': {'solver': 'iwave'}, 'factors': {'dynamics.preset': ['iwave', 'none']}}"}, 1, "dynamics.solver", "'none'"},
        {{"{}", {"dynamics=iwave", "dynamics.solver=none"}}, 0, "dynamics.solver", "'none'"},
        {{"{'dynamics': 'iwave_published'}", {"dynamics=iwave"}}, 0, "dynamics.iwave.kernel", "'fitted'"},
        {{"{'dynamics': {'damping': 2}}", {"dynamics=wave_particles"}}, 0, "dynamics.damping", "2"},

        {{"{'match': ['contrast']}", {"match=none"}}, 0, "match.contrast", "null"},
        {{"{'match': ['contrast'], 'factors': {'match': ['none', 'luminance']}}"}, 1, "match", "{'luminance': 'first', 'contrast': null}"},

        {{"{" BALL "}", {"objects.ball=null"}}, 0, "objects", "{}"},
        {{"{" BALL "}", {"objects=null", "objects.rock={}"}}, 0, "objects.ball", "absent"},
        {{"{" BALL "}", {"objects.ball.drop=null"}}, 0, "objects.ball.drop", "null"},
        {{"{" BALL "}", {"objects.ball=null", "objects.ball={}"}}, 0, "objects.ball.drop", "null"},
        {{"{" BALL "}", {"objects.Ball.radius=0.02"}}, 0, "objects.ball.radius", "0.02"},
        {{"{'objects': {'a': {}}}", {"objects.a.drop.first=3"}}, 0, "objects.a.drop.first", "3"},
        {{"{}", {"objects.ball.radius=0.02"}}, 0, "objects.ball.radius", "0.02"},
        {{"{'lighting': {'lamps': null, 'preset': 'local'}}"}, 0, "lighting.lamps", "{}"},
        {{"{'lighting': {'lamps': {'a': {}}}, 'factors': {'lighting.lamps.a': [{}, null]}}"}, 1, "lighting.lamps", "{}"},

        {{"{'factors': {'gravity': [1, 2]}}", {"factors.gravity=[3,4]"}}, 1, "gravity", "4"},
        {{"{'factors': {'gravity': [1, 2]}}", {"gravity=5", "factors.gravity=null"}}, 0, "gravity", "5"},
        {{"{'factors': {'gravity': [1, 2]}}", {"factors={}"}}, 0, "gravity", "9.81"},
        {{"{'factors': {'gravity': [1,2,3, 4]}}"}, 3, "gravity", "4"},
    };
    // clang-format on
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Resolved *resolved = resolve(cases[i].input, cases[i].condition);
        print_message("%s %s\n", cases[i].input.text, cases[i].path);
        assert_json(json_at(resolved->json, cases[i].path), cases[i].value);
        resolved_destroy(resolved);
    }
}

static void other_spellings_give_the_same_bytes(void **state) {
    (void)state;
    // clang-format off
    static const char *const pairs[][2] = {
        {"{}", "{'notes': ['a', 'b'], '$schema': 's', 'objects': {'notes': 'c'}, 'factors': {'notes': 'd'}}"},
        {"{'dynamics': 'wave_particles', 'output': {'stereo': 'top_bottom'}}",
         "\xef\xbb\xbf{'OUTPUT': {'Stereo': 'Top Bottom'},\r\n'Dynamics': {'Preset': 'Wave-Particles'}}"},
        {"{'camera': {'look_at': [0, 0, 0]}, 'output': {'fps': 30}}", "{'camera': {'Look At': [-0.0, 0e5, 0]}, 'output': {'fps': 3.0e1}}"},
        {"{'objects': {'a': {'radius': 0.01}, 'b': {'drop': {'at': 'random'}}}}", "{'objects': {'b': {'drop': {'at': 'Random'}}, 'a': {'radius': 0.01}}}"},
        {"{'texture': {'color': '#FF0033'}}", "{'texture': {'color': [1, 0, 0.2]}}"},
        {"{'output': {'stereo': 'mono'}}", "{'output': {'stereo': 'mono'}, 'camera': {'ipd': 0.01}}"},
        {"{'dynamics': 'wave_particles'}", "{'dynamics': {'solver': 'wave_particles', 'iwave': {'kernel': 'published'}}}"},
    };
    // clang-format on
    for (int i = 0; i < COUNT_OF(pairs); i++)
        assert_same(resolve((Input){pairs[i][0]}, 0), resolve((Input){pairs[i][1]}, 0));
}

static void settings_reach_every_part(void **state) {
    (void)state;
    Resolved *resolved = resolve(
        (Input){"{'objects': {'z.1': {'color': '#80ff00'}, 'a': {'drop': {'at': [0.1, 0]}}}}",
                {"objects.z.1.radius=0.02"}},
        0);
    const Scene *scene = &resolved->scene;
    assert_true(scene->world.body_count == 2 && scene->look.body_count == 2);
    assert_string_equal(scene->world.bodies[1].name, "z.1");
    assert_string_equal(scene->look.bodies[1].name, "z.1");
    assert_true(scene->world.bodies[1].radius == 0.02 && !scene->world.bodies[1].dropped);
    assert_true(scene->world.bodies[0].dropped && !scene->world.bodies[0].drop.random);
    assert_near(scene->look.bodies[1].color[0], 0.21586, 1e-5); // sRGB code 128, in linear light
    resolved_destroy(resolved);
}

static void unused_keys_are_the_users_own(void **state) {
    (void)state;
    Design *design = load((Input){
        "{'dynamics': {'iwave': {'radius': 5}}, 'liquid': 'water',"
        " 'factors': {'dynamics': ['iwave', 'none'], 'lamp': {'off': {}, 'on': {'lighting': {"
        "'lamps': {'a': {}}}}}, 'lighting.lamps.a.brightness': [1, 2]}}"});
    static const char *const expected[] = {
        "['lighting.lamps.a.brightness']", "[]",
        "['dynamics.iwave.radius', 'lighting.lamps.a.brightness']", "['dynamics.iwave.radius']"};
    for (int i = 0; i < design->condition_count; i++) {
        Resolved *resolved = design_resolve(design, i);
        bool lit = design_level(design, i, 1);
        assert_json(resolved->unused, expected[i / 2]);
        assert_int_equal(resolved->scene.look.lighting.lamp_count, lit);
        assert_int_equal(design->conditions[i].same_as, lit ? i : i / 2 * 2);
        assert_int_equal(design->conditions[i].simulation, i / 4 * 4);
        resolved_destroy(resolved);
    }
    design_destroy(design);
}

static void only_adds_levels_and_narrows_factors(void **state) {
    (void)state;
    Design *design = load((Input){"{'factors': {'Camera.FOV': [30, 40.0, 50], 'a=b': {'Thin Film': "
                                  "{}, 'x=y': {'gravity': 2}}}}",
                                  .onlys = {"camera_fov=4e1", "camera.fov=50", "a=b=x=y"}});
    for (int i = 0; i < design->condition_count; i++)
        assert_int_equal(design->conditions[i].selected, i == 3 || i == 5);
    Resolved *resolved = design_resolve(design, 2);
    assert_json(resolved->levels, "{'camera.fov': 40, 'a=b': 'Thin Film'}");
    assert_string_equal(design->conditions[2].slug, "camera_fov-40_a_b-thin_film");
    resolved_destroy(resolved);
    design_destroy(design);
}

// 0.3 s is a hair less than three times 0.1 s.
static void a_word_may_come_on_with_a_release(void **state) {
    (void)state;
    Resolved *resolved =
        resolve((Input){"{'objects': {'ball': {'drop': {'first': 0, 'every': 0.1}}},"
                        " 'labels': {'first': 0.3, 'duration': 0.1}}"},
                0);
    assert_string_equal(resolved->scene.overlays.items[0].object, "ball");
    resolved_destroy(resolved);
}

static void a_condition_keeps_nothing_of_the_one_before(void **state) {
    (void)state;
    Design *design =
        load((Input){"{'dynamics': 'particle_volume', 'factors': {'g': {'full': {" BALL
                     ", 'containers': {'cup': {}},"
                     " 'overlays': {'a': {}}, 'labels': {'words': ['a', 'b']}}, 'bare': {}}},"
                     " 'viewports': {'a': {}, 'b': {'gravity': 5}}}"});
    Builder builder = builder_start(design, NULL);
    builder_rebuild(&builder, 0);
    builder_rebuild(&builder, 3);
    Scene *fresh = design_scene(design, 3);
    assert_true(fresh->world.gravity == 5 && !fresh->world.body_count);
    assert_memory_equal(builder.scene, fresh, sizeof *fresh);
    free(fresh);
    builder_release(&builder);
    design_destroy(design);
}

// Loading finds the ending without the waves, unless the ball feels them.
static void an_ending_falls_on_the_event_of_the_full_world(void **state) {
    (void)state;
    Design *design = load((Input){
        "{'duration': 1, 'pool': {'size': [0.1, 0.1], 'depth': 0.03}, 'dynamics': {'grid': [24, "
        "24]},"
        " 'objects': {'ball': {'density': 1300, 'drop': {'height': 0.03, 'first': 0, 'at': [0, "
        "0]}}},"
        " 'end_at': {'event': 'landing'}, 'factors': {'dynamics': ['pipes', 'wave_equation'],"
        " 'objects.ball.coupling': ['one_way', 'two_way']}}"});
    for (int i = 0; i < design->condition_count; i++) {
        Scene *scene = design_scene(design, i);
        World *world = scene_start_world(scene, &(Error){0});
        for (int frame = 1; frame < design->conditions[i].frames; frame++)
            assert_true(world_advance_frame(world, &(Error){0}));
        int count, landings = 0;
        const Event *events = world_events(world, &count);
        while (count--) landings += !strcmp(events[count].kind, "landing");
        assert_int_equal(landings, 1);
        world_destroy(world);
        free(scene);
    }
    design_destroy(design);
}

static void slugs_are_plain(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"Épaisseur", "Tre\xcc\x80s żółty", "epaisseur-tres_zolty"},
        {"../x", "../../y", "factor_x-y"},
        {"=1+1", "<script>", "factor_1_1-script"},
        {"stimulus", "-0.5", "factor_stimulus-m0.5"},
        {"Stimulus right", "a", "factor_stimulus_right-a"},
        {"frameN", "1e-06", "factor_framen-1em06"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char *text =
            memory_printf("{'factors': {'%s': {'%s': {'gravity': 1}}}}", cases[i][0], cases[i][1]);
        Design *design = load((Input){text});
        assert_string_equal(design->conditions[0].slug, cases[i][2]);
        design_destroy(design);
        free(text);
    }
}

static void limits_hold_exactly(void **state) {
    (void)state;
    for (int extra = 0; extra < 2; extra++) {
        Text lamps = {0}, levels = {0};
        text_add(&lamps, "{'lighting': {'lamps': {'notes': ''");
        for (int i = 0; i < MAX_LAMPS + extra; i++) text_add(&lamps, ", 'l%d': {}", i);
        text_add(&lamps, "}}}");
        text_add(&levels, "{'dynamics': 'none', 'factors': {'camera.fov': [1");
        for (int i = 1; i < MAX_CONDITIONS + extra; i++) text_add(&levels, ", 2.%04d1", i - 1);
        text_add(&levels, "]}}");
        char *texts[] = {lamps.letters, levels.letters};
        for (int i = 0; i < COUNT_OF(texts); i++) {
            Error error = {0};
            Design *design = try_load((Input){texts[i]}, &error);
            assert_int_equal(design == NULL, extra);
            assert_int_equal(strstr(error.message, "the limit is") != NULL, extra);
            design_destroy(design);
            free(texts[i]);
        }
    }
}

static void assert_round_trip(const Design *design, int condition) {
    Resolved *resolved = design_resolve(design, condition);
    char *text = json_print(resolved->json);
    Resolved *again = resolve((Input){text}, 0);
    assert_json(again->unused, "[]");
    assert_same(resolved, again);
    free(text);
}

static double uniform(unsigned *seed) {
    return rand_r(seed) / (double)RAND_MAX;
}

// Near the default, so that most scenes can work.
static cJSON *random_value(const Key *key, unsigned *seed) {
    const Setting *setting = key->setting;
    Value value = key->fallback;
    for (int i = 0; i < VALUE_CAPACITY; i++) {
        double *number = &value.numbers[i];
        *number = fmin(setting->max, fmax(setting->min, *number * (0.8 + 0.4 * uniform(seed))));
        if (setting->kind == SETTING_INTEGER) *number = fmax(setting->min, 4 * floor(*number / 4));
        if (setting->kind == SETTING_COLOR) *number = uniform(seed);
        if (setting->kind == SETTING_BOOL) *number = rand_r(seed) % 2;
    }
    int choices = 0;
    while (setting->choices && setting->choices[choices]) choices++;
    if (choices) value.numbers[0] = rand_r(seed) % choices + (setting->kind == SETTING_CHOICES);
    return value_json(setting, &value);
}

static cJSON *random_object(const Key *parent, unsigned *seed) {
    cJSON *object = cJSON_CreateObject();
    for (const Key *key = parent->members; key; key = key->next) {
        if (!strcmp(key->name, "matched")) continue; // it runs simulations, which tests/sim covers
        if (uniform(seed) < (key->is_optional ? 0.85 : 0.3)) continue; // many of those clash
        cJSON *json = key_is_leaf(key) ? random_value(key, seed) : random_object(key, seed);
        if (key_is_map(key)) {
            cJSON_AddItemToObject(cJSON_AddObjectToObject(object, key->name), "é \"1\"", json);
            continue;
        }
        cJSON_AddItemToObject(object, key->name, json);
    }
    return object;
}

static void complete_sections(cJSON *scene) {
    static const char *const needs[][3] = {{"pairs", "identical", "true"},
                                           {"pairs", "across", "\"any\""},
                                           {"blinding", "secret", "\"a long phrase\""},
                                           {"end_at", "event", "\"release\""},
                                           {"end_at", "count", "1"},
                                           {"landing", "within", "0.05"}};
    for (int i = 0; i < COUNT_OF(needs); i++) {
        cJSON *section = cJSON_GetObjectItem(scene, needs[i][0]);
        if (!section) continue;
        cJSON_DeleteItemFromObject(section, needs[i][1]);
        cJSON_AddItemToObject(section, needs[i][1], cJSON_Parse(needs[i][2]));
    }
    // A landing is sought after the whole stimulus has run.
    if (!cJSON_HasObjectItem(scene, "end_at")) cJSON_DeleteItemFromObject(scene, "landing");
    if (!cJSON_HasObjectItem(scene, "end_at")) return;
    cJSON_DeleteItemFromObject(scene, "objects");
    cJSON_AddItemToObject(scene, "objects", cJSON_Parse("{\"ball\": {\"drop\": {\"first\": 0}}}"));
}

// With so many settings, nearly every scene has some that clash.
static Design *load_without_refused_sections(cJSON *scene) {
    for (;;) {
        Error error = {0};
        char *text = json_print(scene), name[SETTING_NAME_SIZE] = "";
        Design *design = try_load((Input){text}, &error);
        free(text);
        sscanf(error.message, "%*s %63[a-z_]", name);
        if (design || !cJSON_HasObjectItem(scene, name)) return design;
        cJSON_DeleteItemFromObject(scene, name);
    }
}

static void random_scenes_round_trip(void **state) {
    (void)state;
    Key *keys = scene_keys();
    enum { ROUNDS = 80 };
    unsigned seed = 1;
    static const char *const rare[] = {"pairs", "blinding", "end_at"};
    int valid = 0, valid_with[COUNT_OF(rare)] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        cJSON *scene = random_object(keys, &seed);
        complete_sections(scene);
        Design *design = load_without_refused_sections(scene);
        if (design) assert_round_trip(design, 0);
        valid += design != NULL;
        for (int i = 0; design && i < COUNT_OF(rare); i++)
            valid_with[i] += cJSON_HasObjectItem(scene, rare[i]);
        design_destroy(design);
        cJSON_Delete(scene);
    }
    assert_in_range(valid, 50, ROUNDS);
    for (int i = 0; i < COUNT_OF(rare); i++) assert_in_range(valid_with[i], 1, ROUNDS);
    keys_destroy(keys);
}

static void shipped_scenes_and_presets_load_and_round_trip(void **state) {
    (void)state;
    for (Shipped scene = {0}; shipped_next_scene(&scene);) {
        Error error = {0};
        // Matching runs simulations, so it gets a coarse grid.
        const char *coarse[] = {"dynamics.grid=[48, 48]"};
        int set_count = strstr(scene.text, "matched\"") != NULL;
        Design *design =
            design_load(&(DesignRequest){scene.path, scene.text, coarse, set_count}, &error);
        assert_string_equal(error.message, "");
        // Loading a scene that ends at an event runs it, so some of its conditions will do.
        int stride = strstr(scene.text, "\"end_at\"") ? 13 : 1;
        for (int i = 0; design && i < design->condition_count; i += stride)
            assert_round_trip(design, i);
        design_destroy(design);
    }
    Key *keys = scene_keys();
    for (const Key *key = keys->members; key; key = key->next)
        for (Shipped preset = {0}; shipped_next_preset(key->name, &preset);) {
            char *set = memory_printf("%s=%s", key->name, preset.name);
            Design *design =
                load((Input){"{'pairs': {'layout': 'sequential', 'identical': true}}", {set}});
            assert_round_trip(design, 0);
            design_destroy(design);
            free(set);
        }
    keys_destroy(keys);
}

static void a_sidecar_is_its_one_condition(void **state) {
    (void)state;
    Design *design =
        load((Input){"{'format': 1, 'name': 'a-b_1f2e', 'levels': {'a': 'B', 'n': [1]},"
                     " 'scene': {'gravity': 2}, 'unused': ['seed'], 'later': {}}",
                     {"output.format=png"}});
    Resolved *resolved = design_resolve(design, 0);
    assert_true(design->from_sidecar && design->condition_count == 1);
    assert_string_equal(design->conditions[0].slug, "a-b_1f2e");
    assert_json(resolved->levels, "{'a': 'B', 'n': [1]}");
    assert_json(resolved->unused, "['seed']");
    assert_true(resolved->scene.world.gravity == 2 &&
                resolved->scene.encoding.format == FORMAT_PNG);
    resolved_destroy(resolved);
    design_destroy(design);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_name_the_place_the_key_and_the_fix),
        cmocka_unit_test(later_writes_win),
        cmocka_unit_test(other_spellings_give_the_same_bytes),
        cmocka_unit_test(settings_reach_every_part),
        cmocka_unit_test(unused_keys_are_the_users_own),
        cmocka_unit_test(only_adds_levels_and_narrows_factors),
        cmocka_unit_test(a_word_may_come_on_with_a_release),
        cmocka_unit_test(a_condition_keeps_nothing_of_the_one_before),
        cmocka_unit_test(an_ending_falls_on_the_event_of_the_full_world),
        cmocka_unit_test(slugs_are_plain),
        cmocka_unit_test(limits_hold_exactly),
        cmocka_unit_test(random_scenes_round_trip),
        cmocka_unit_test(shipped_scenes_and_presets_load_and_round_trip),
        cmocka_unit_test(a_sidecar_is_its_one_condition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
