#include "support/unit.h"

#include "base/picture.h"

static int holds(Rect rect, int x, int y) {
    return !rect_is_empty(rect_intersection(rect, (Rect){x, y, 1, 1}));
}

static void the_parts_around_a_hole_hold_each_other_pixel_once(void **state) {
    (void)state;
    const Rect all = {2, 3, 6, 5},
               holes[] = {{0}, {4, 4, 2, 2}, {0, 5, 4, 9}, {9, 0, 2, 2}, {0, 0, 12, 12}};
    for (const Rect *hole = holes; hole < holes + sizeof holes / sizeof *holes; hole++) {
        Rect parts[4];
        rect_around(all, *hole, parts);
        for (int y = 0; y < 12; y++)
            for (int x = 0; x < 12; x++) {
                int count = 0;
                for (int i = 0; i < 4; i++) count += holds(parts[i], x, y);
                assert_int_equal(count, holds(all, x, y) && !holds(*hole, x, y));
            }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_parts_around_a_hole_hold_each_other_pixel_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
