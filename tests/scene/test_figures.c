#include "scene/figures.h"
#include "sim/bodies/form.h"
#include "sim/bodies/simplify.h"
#include "support/unit.h"

#include <stdlib.h>

// One piece without holes or pinches: each edge runs once each way, and V - E + F = 2.
static void every_figure_is_a_closed_surface(void **state) {
    (void)state;
    for (Figure figure = FIGURE_BEETLE; figure <= FIGURE_SHIP; figure++) {
        Shell *shell = figure_build(figure);
        size_t count = shell->vertex_count;
        uint8_t *runs = calloc(count, count);
        for (int pass = 0; pass < 2; pass++)
            for (int i = 0; i < 3 * shell->face_count; i++) {
                const int32_t *corners = shell_faces(shell)[i / 3].corners;
                size_t from = corners[i % 3], to = corners[(i + 1) % 3];
                if (pass)
                    assert_int_equal(runs[to * count + from], 1);
                else
                    runs[from * count + to]++;
            }
        assert_int_equal(shell->vertex_count - shell->face_count / 2, 2);
        assert_true(shell_mass_properties(shell).volume > 0);
        free(runs);
        free(shell);
    }
}

// `check` takes that for granted.
static void every_figure_can_be_simplified(void **state) {
    (void)state;
    for (Figure figure = FIGURE_BEETLE; figure <= FIGURE_LEAF; figure++) {
        Shell *shell = figure_build(figure);
        shell_fit(shell, 0.05);
        Shell *simple = shell_simplify(shell, MAX_FACETS, MAX_FACETS);
        assert_non_null(simple);
        free(simple);
        free(shell);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_figure_is_a_closed_surface),
                                       cmocka_unit_test(every_figure_can_be_simplified)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
