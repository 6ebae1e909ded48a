#include "cli/command.h"

#include "base/threads.h"
#include "cli/compare_report.h"
#include "compare/plot.h"

static double atol_option = NAN, rtol_option = NAN;
static const char *plot_path;

// clang-format off
static const Option own_options[] = {
    {"atol", OPTION_NUMBER, &atol_option, "X", .max = 1e30,
     .help = "Absolute tolerance: in metres for traces, in 8-bit codes for pictures."},
    {"rtol", OPTION_NUMBER, &rtol_option, "X", .max = 1e30,
     .help = "Relative tolerance, as a share of the value in B."},
    {"plot", OPTION_TEXT, &plot_path, "FILE.png",
     .help = "Draw both states, their difference and the error over time."},
    {0}};
// clang-format on

static Status run(const Options *options, Error *error) {
    if (!command_check_output("plot", plot_path, ".png", error)) return STATUS_TROUBLE;
    Tolerance tolerance = {(float)fmax(atol_option, 0), (float)fmax(rtol_option, 0)};
    CompareRequest request = {
        .paths = {options->arguments.items[0], options->arguments.items[1]},
        .tolerance = isnan(atol_option) && isnan(rtol_option) ? NULL : &tolerance,
        .jobs = options->jobs ? options->jobs : threads_available(),
    };
    Comparison *comparison = comparison_run(&request, error);
    if (!comparison) return STATUS_TROUBLE;
    if (options->json)
        compare_report_json(comparison);
    else
        compare_report_text(comparison, options->quiet);
    Status status = comparison->verdict == VERDICT_DIFFERENT ? STATUS_DIFFERENT : STATUS_DONE;
    if (plot_path && !comparison_plot(comparison, plot_path, error)) status = STATUS_TROUBLE;
    comparison_destroy(comparison);
    return status;
}

const Command command_compare = {
    .name = "compare",
    .arguments = "A B",
    .summary = "Compare two traces, two clips, or two folders of them",
    .details =
        "The verdict is identical or within tolerance (exit status 0), or different (1).\n"
        "As in NumPy, a value matches if |A - B| <= atol + rtol * |B|. With neither option,\n"
        "traces must be exact, and pictures of the same settings may drift as they do between\n"
        "versions of Mesa. A NaN, or anything that is missing, is a difference.",
    .min_arguments = 2,
    .max_arguments = 2,
    .takes = TAKES_JOBS | TAKES_JSON | TAKES_QUIET | TAKES_ISA,
    .options = own_options,
    .run = run,
};
