#include "scene/figures.h"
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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_figure_is_a_closed_surface)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
