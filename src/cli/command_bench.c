#include "cli/command.h"

#include "base/memory.h"
#include "base/team.h"
#include "bench/baseline.h"
#include "bench/host.h"
#include "bench/plot.h"
#include "bench/sweep.h"
#include "cli/bench_profile.h"
#include "cli/bench_report.h"
#include "scene/manual.h"
#include "scene/shipped.h"
#include "study/batch.h"

#include <math.h>
#include <string.h>

static const double USUAL_SECONDS = 1;

static Words sweeps;
static const char *baseline_path, *csv_path, *plot_path;
static double seconds = NAN;
static bool render;
static ProfileOptions arm;

static void list_profiles(Names *names) {
    for (Shipped file = {0}; shipped_next_preset("profiles", &file);)
        names_add(names, memory_printf("%s", file.name));
}

// clang-format off
static const Option own_options[] = {
    {"sweep", OPTION_TEXTS, &sweeps, "PATH=A,B,...", .suggest = manual_list_assignments,
     .help = "Time each value of a setting, as a factor would. Repeatable."},
    {"render", OPTION_FLAG, &render,
     .help = "Also split a frame's time into simulation, drawing, conversion and encoding."},
    {"baseline", OPTION_TEXT, &baseline_path, "FILE",
     .help = "Exit with 1 if anything is slower than in this output of --json."},
    {"csv", OPTION_TEXT, &csv_path, "FILE.csv", .help = "Write the results as CSV; - for stdout."},
    {"plot", OPTION_TEXT, &plot_path, "FILE.png", .help = "Draw cost against size."},
    {"seconds", OPTION_NUMBER, &seconds, "S", .max = 3600,
     .help = "Repeat each measurement for this long; by default 1."},
    {"profile", OPTION_TEXT, &arm.name, "NAME", .suggest = list_profiles,
     .help = "Estimate the time on an ARM device, such as pixel2xl, quest3, pi5 or your FILE.json."},
    {"budget", OPTION_NUMBER, &arm.budget_ms, "MS", .min = 0.01, .max = 1000,
     .help = "With --profile, the solver's time in a frame; by default all of it."},
    {"max-instructions", OPTION_NUMBER, &arm.max_instructions, "N", .min = 1, .max = 1e15,
     .help = "With --profile, stop an emulated run here; for a PROGRAM, by default 2e9."},
    {"max-memory", OPTION_INTEGER, &arm.max_memory_mb, "MB", .min = 1, .max = 65536,
     .help = "With --profile, the emulated program's memory; by default 2048."},
    {0}};
// clang-format on

typedef struct {
    const Options *options;
    const Design *design;
} Owner;

static bool csv_is_stdout(void) {
    return csv_path && strcmp(csv_path, "-") == 0;
}

static bool check_options(const Options *options, Error *error) {
    if (options->gl != GL_BACKEND_ANY && !render && !options->quiet)
        fputs("--gl has no effect without --render\n", stderr);
    if (options->json && csv_is_stdout())
        return error_set(error,
                         "--json and --csv - would both go to stdout; name a file for --csv");
    return command_check_output("plot", plot_path, ".png", error) &&
           (csv_is_stdout() || command_check_output("csv", csv_path, ".csv", error));
}

// A sweep of the look alone would give one row, as if it had not been asked for.
static bool check_sweeps_matter(const Design *design, Error *error) {
    const char *idle = render ? NULL : sweep_of_look(design, sweeps.items, sweeps.count);
    return !idle ||
           error_set(error, "--sweep %s changes no simulation; add --render to time it", idle);
}

static bool time_stages(void *argument, int condition, BenchResult *result, Error *error) {
    const Owner *owner = argument;
    StageTimes times;
    if (!batch_time_stages(owner->design, condition, owner->options->gl, &times, error))
        return false;
    double frames = owner->design->conditions[condition].frames;
    result->stage_seconds[STAGE_SIMULATE] = times.simulation / frames;
    result->stage_seconds[STAGE_DRAW] = times.drawing / frames;
    result->stage_seconds[STAGE_CONVERT] = times.conversion / frames;
    result->stage_seconds[STAGE_ENCODE] = times.encoding / frames;
    result->stage_seconds[STAGE_MEASURE] = times.measuring / frames;
    return true;
}

static void announce(void *argument, const char *name, int index, int count, bool again) {
    const Owner *owner = argument;
    if (!owner->options->quiet)
        fprintf(stderr, "[%d/%d] %s%s\n", index + 1, count, name,
                again ? " was slower than the baseline; measuring again" : "");
}

static Status report(const Options *options, const Bench *bench, Error *error) {
    if (options->json)
        bench_report_json(bench);
    else if (!csv_is_stdout())
        bench_report_table(bench);
    if ((csv_path && !bench_report_csv(bench, csv_path, error)) ||
        (plot_path && !bench_plot(bench, plot_path, error)))
        return STATUS_TROUBLE;
    for (int i = 0; i < bench->count; i++)
        if (bench->results[i].baseline.slower) return STATUS_DIFFERENT;
    return STATUS_DONE;
}

static Status run_design(const Options *options, const Design *design, const BenchDevice *device,
                         Error *error) {
    cJSON *baseline = baseline_path ? baseline_read(baseline_path, device, error) : NULL;
    if (baseline_path && !baseline) return STATUS_TROUBLE;
    if (render) context_prepare();
    BenchRequest request = {
        design, device, baseline, render ? time_stages : NULL, announce, &(Owner){options, design}};
    Bench *bench = bench_run(&request, error);
    Status status = bench ? report(options, bench, error) : STATUS_TROUBLE;
    bench_destroy(bench);
    cJSON_Delete(baseline);
    return status;
}

static Status run_on(const Options *options, const BenchDevice *device, Error *error) {
    const char *path = options->arguments.count ? options->arguments.items[0] : NULL;
    DesignRequest request = command_design_request(options, path);
    Names left_out = {0};
    Design *design =
        sweep_load_design(&request, sweeps.items, sweeps.count, arm.name != NULL, &left_out, error);
    for (int i = 0; i < left_out.count && !options->quiet; i++)
        fprintf(stderr, "%s is slow to emulate; to time it, add --only dynamics=%s\n",
                left_out.items[i], left_out.items[i]);
    names_release(&left_out);
    if (!design) return STATUS_TROUBLE;
    if (!options->quiet) command_print_unused(design, stderr);
    Status status = check_sweeps_matter(design, error) ? run_design(options, design, device, error)
                                                       : STATUS_TROUBLE;
    design_destroy(design);
    return status;
}

static Status run_profile(const Options *options, Error *error) {
    const char *host_only = render            ? "--render"
                            : options->jobs   ? "--jobs"
                            : !isnan(seconds) ? "--seconds"
                                              : NULL;
    const char *solvers_only = sweeps.count    ? "--sweep"
                               : baseline_path ? "--baseline"
                               : csv_path      ? "--csv"
                               : plot_path     ? "--plot"
                                               : NULL;
    ArmDevice model;
    if (!bench_profile_prepare(&arm, options, host_only, solvers_only, &model, error))
        return STATUS_TROUBLE;
    if (options->program.count) return bench_profile_program(&model, options, error);
    BenchDevice device = bench_profile_device(&model);
    return run_on(options, &device, error);
}

static Status run(const Options *options, Error *error) {
    if (!check_options(options, error)) return STATUS_TROUBLE;
    if (bench_profile_is_wanted(&arm, options)) return run_profile(options, error);
    double patience = isnan(seconds) ? USUAL_SECONDS : seconds;
    BenchDevice host = host_device(&patience);
    Team *team = team_open(options->jobs, NULL);
    Status status = run_on(options, &host, error);
    team_close(team);
    return status;
}

const Command command_bench = {
    .name = "bench",
    .arguments = "[SCENE] [--profile NAME [-- PROGRAM [ARGS]]]",
    .summary = "Time every solver, or a scene's",
    .details =
        "Each distinct simulation is warmed up past its first impact, then timed on one core.\n"
        "Example: wavetank bench --sweep 'dynamics.grid=[64,64],[256,256]' --plot cost.png",
    .max_arguments = 1,
    .takes = TAKES_JOBS | TAKES_SET | TAKES_ONLY | TAKES_JSON | TAKES_QUIET | TAKES_GL | TAKES_ISA |
             TAKES_PROGRAM,
    .options = own_options,
    .run = run,
};
