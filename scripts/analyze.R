#!/usr/bin/env Rscript
# Turns participants' answers into results tables. `wavetank trials` copies this file into each
# study, so it stands alone. Users' names are only ever values here, never part of a formula.

usage <- "Usage: analyze.R RESPONSES... [OPTIONS]

RESPONSES are CSV, JSON or Excel files, or folders of them, with a row for each answer.

  -o, --output DIR     Where the tables go; by default results/.
  --conditions FILE    The study's conditions.csv; by default the one above the responses.
  --response COLUMN    The column of answers, if it is not the usual one.
  --scale K            Points on the answer scale, if there is no `scale` column.
  --power N[,N...]     Also estimate each effect's power with N participants.
  --effect X           For --power: the effect to detect, in log odds; by default the one found.
  --spread X           For --power on trial lists that have no answers yet: the standard
                       deviation of an effect among participants; by default 0.5.
"
invisible(compiler::enableJIT(0)) # compiling takes longer than it saves
title <- "wavetank analysis"
confidence <- 0.95

fail <- function(...) stop(sprintf(...), call. = FALSE)

# Notes go to the end of the report, where a reader of the results will meet them.
notes <- new.env()
note <- function(...) notes$lines <- union(notes$lines, sprintf(...))

stack_rows <- function(tables) {
  tables <- Filter(length, unname(tables))
  if (length(tables)) do.call(rbind, c(tables, make.row.names = FALSE))
}

as_number <- function(text) suppressWarnings(as.numeric(sub(",", ".", text, fixed = TRUE)))

# ---- Reading files ------------------------------------------------------------------------------

read_lines <- function(path) {
  bytes <- readBin(path, "raw", file.size(path))
  is_utf16 <- paste(bytes[1:2], collapse = "") %in% c("fffe", "feff")
  text <- if (any(bytes == 0) && !is_utf16) NA else iconv(list(bytes), if (is_utf16) "UTF-16" else "UTF-8", "UTF-8")
  if (is.na(text)) fail("%s is not UTF-8 text; save it as CSV UTF-8", path)
  strsplit(sub("^\ufeff", "", text), "\r\n|\r|\n")[[1]]
}

# These three give a matrix of text, with any title and the row of names still in it.
read_delimited <- function(path) {
  lines <- read_lines(path)
  heading <- grep("\\b(left|stimulus)\\b.*[,;\t]|[,;\t].*\\b(left|stimulus)\\b", lines, ignore.case = TRUE)
  if (!length(heading)) return(matrix(gsub("\"", "", lines)))
  separators <- c(",", ";", "\t")
  counts <- vapply(separators, function(mark) sum(strsplit(lines[heading[1]], "")[[1]] == mark), 0)
  separator <- separators[which.max(counts)]
  if (sum(nchar(gsub("[^\"]", "", lines))) %% 2) fail("%s has a quotation mark that is never closed", path)
  width <- max(count.fields(textConnection(lines), separator, "\"", comment.char = ""), na.rm = TRUE)
  as.matrix(read.table(text = lines, sep = separator, quote = "\"", comment.char = "", fill = TRUE,
                       col.names = seq_len(width), colClasses = "character", na.strings = character(),
                       blank.lines.skip = FALSE))
}

read_workbook <- function(path) {
  sheets <- lapply(readxl::excel_sheets(path), function(sheet) {
    as.matrix(readxl::read_excel(path, sheet, range = readxl::cell_rows(c(1, NA)), col_names = FALSE,
                                 col_types = "text", .name_repair = "minimal"))
  })
  setNames(sheets, paste0(path, if (length(sheets) > 1) sprintf(" (%s)", readxl::excel_sheets(path))))
}

read_json_trials <- function(path) {
  trials <- tryCatch(jsonlite::parse_json(paste(read_lines(path), collapse = "\n")),
                     error = function(problem) fail("%s: %s", path, conditionMessage(problem)))
  if (!is.null(names(trials))) trials <- trials[["trials"]]
  columns <- unique(unlist(lapply(trials, names)))
  if (!length(columns)) return(matrix(""))
  cell <- function(trial, column) paste(unlist(trial[[column]]), collapse = ",")
  rbind(columns, do.call(cbind, lapply(columns, function(column) vapply(trials, cell, "", column))))
}

# The rows under the row of names, as text, with where each came from. NULL if there is no such row.
as_table <- function(cells, source) {
  if (!length(cells)) return(NULL)
  cells[is.na(cells)] <- ""
  cells[] <- sub("^'(?=[=+@-])", "", trimws(cells, whitespace = "[\\h\\v]"), perl = TRUE)
  as_names <- function(row) gsub("\\h+", "_", tolower(cells[row, ]), perl = TRUE)
  is_heading <- function(row) all(c("left", "right") %in% as_names(row)) || "stimulus" %in% as_names(row)
  heading <- Find(is_heading, seq_len(min(nrow(cells), 50)))
  if (is.null(heading)) return(NULL)
  rows <- seq_len(nrow(cells))[-seq_len(heading)]
  table <- setNames(as.data.frame(cells[rows, , drop = FALSE]), as_names(heading))
  if (sum(names(table) == "response") > 1) fail("%s has two columns named response", source)
  table <- table[nzchar(names(table)) & !duplicated(names(table))]
  table$.where <- sprintf("%s, row %d", rep(source, length(rows)), rows)
  table
}

read_tables <- function(path) {
  if (!file.exists(path)) fail("there is no file or folder %s", path)
  sheets <- if (grepl("\\.xls[xm]?$", path, ignore.case = TRUE)) {
    read_workbook(path)
  } else {
    reader <- if (grepl("\\.json$", path, ignore.case = TRUE)) read_json_trials else read_delimited
    setNames(list(reader(path)), path)
  }
  tables <- Filter(Negate(is.null), Map(as_table, sheets, names(sheets)))
  if (!length(tables)) fail("%s has no row that names the columns left and right, or stimulus", path)
  tables
}

list_files <- function(paths) {
  files <- unlist(lapply(paths, function(path) {
    if (!dir.exists(path)) return(path)
    found <- list.files(path, "^[^~].*\\.(csv|tsv|txt|json|xls[xm]?)$", ignore.case = TRUE)
    if (!length(found)) fail("%s holds no responses", path)
    file.path(sub("/+$", "", path), setdiff(found, "design.json"))
  }))
  files[!duplicated(normalizePath(files, mustWork = FALSE))]
}

# ---- Answers ------------------------------------------------------------------------------------

column_or <- function(table, name, otherwise) {
  if (name %in% names(table)) table[[name]] else rep_len(otherwise, nrow(table))
}

is_missing <- function(text) tolower(text) %in% c("", "na", "n/a", "#n/a", "nan", "none", "null", "--", "-", "[]")

# PsychoPy's Builder names the column after its component, as in key_resp.keys or slider.response.
response_column <- function(table, source, chosen) {
  if (!is.null(chosen)) {
    column <- gsub(" +", "_", tolower(chosen))
    return(if (column %in% names(table)) column else fail("%s has no column %s", source, chosen))
  }
  if ("response" %in% names(table)) return("response")
  columns <- grep("\\.(keys|response)(_raw)?$", names(table), value = TRUE)
  filled <- Filter(function(column) !all(is_missing(table[[column]])), columns)
  if (length(filled) > 1) fail("%s could have its answers in %s; choose with --response", source, toString(filled))
  c(filled, columns, NA)[1]
}

read_points <- function(table, text, scale) {
  text[is_missing(text)] <- NA
  bare <- sub("^num_", "", gsub("^\\{\"[^\"]*\":|[]['\"}]", "", text))
  points <- as_number(bare)
  is_arrow <- scale %in% 2 & tolower(bare) %in% c("left", "right")
  points[is_arrow] <- match(tolower(bare[is_arrow]), c("left", "right"))
  # These plugins of jsPsych count from 0.
  points <- points + grepl("button-response$|^survey-likert$", column_or(table, "trial_type", ""))
  bad <- which(!is.na(text) & (is.na(points) | points %% 1 != 0 | points < 1 | (!is.na(scale) & points > scale)))[1]
  if (!is.na(bad)) {
    fail("%s: the answer \"%s\" is not a whole number from 1 to %s", table$.where[bad], text[bad],
         if (is.na(scale[bad])) "the top of the scale" else scale[bad])
  }
  points
}

# How far the paddle was put from the landing place, in metres.
read_misses <- function(table, text) {
  misses <- abs(as_number(text) - as_number(table$landing_x))
  wrong <- which(!is.finite(misses) & !is_missing(text))[1]
  if (!is.na(wrong)) fail("%s needs a number in both response and landing_x", table$.where[wrong])
  misses
}

read_whole_numbers <- function(table, name, otherwise, least) {
  text <- column_or(table, name, "")
  numbers <- ifelse(nzchar(text), as_number(text), otherwise)
  bad <- which(nzchar(text) & (is.na(numbers) | numbers %% 1 != 0 | numbers < least))[1]
  if (!is.na(bad)) fail("%s: the %s \"%s\" is not a whole number from %d", table$.where[bad], name, text[bad], least)
  numbers
}

# 001, 1 and 1.0 are one participant: a spreadsheet turns one into another.
as_id <- function(text) sub("^0*([0-9]+?)([.,]0+)?$", "\\1", text, perl = TRUE)

# Typed labels that differ only in letter case or a closing stop take their commonest spelling.
respell_alike <- function(labels) {
  plain <- function(text) sub("[.!]$", "", tolower(text))
  spellings <- unique(labels)
  spellings <- spellings[order(-tabulate(match(labels, spellings)))]
  spellings[match(plain(labels), plain(spellings))]
}

# A mistyped label would pass for one more participant, or one more question.
note_rare_labels <- function(answers) {
  for (column in c("participant", "question")) {
    counts <- rowsum(answers$count, answers[[column]])[, 1]
    rare <- names(counts)[counts < max(counts) / 3]
    if (length(rare)) {
      note("These have few answers, so check for a mistyped label: %s %s.", column, toString(rare, width = 200))
    }
  }
}

# One table's trials. A single clip counts as `right`, with no `left`.
extract_answers <- function(table, source, options) {
  is_pair <- all(c("left", "right") %in% names(table))
  roles <- if (is_pair) c("left", "right") else "stimulus"
  for (role in roles) table[[role]] <- gsub("^\\[\"|\"\\]$", "", table[[role]]) # jsPsych's array
  filled <- rowSums(table[roles] != "" & table[roles] != "null")
  if (any(filled > 0 & filled < length(roles))) {
    fail("%s names only one of left and right", table$.where[filled == 1][1])
  }
  # Instructions leave rows with no clips, and files joined end to end leave rows of names.
  is_page <- !is_pair & grepl("^html-|^instructions$", column_or(table, "trial_type", "")) &
    !nzchar(column_or(table, "question", ""))
  table <- table[filled > 0 & tolower(table[[roles[1]]]) != roles[1] & !is_page, , drop = FALSE]
  if (!nrow(table)) return(note("%s has no trials.", source)[0])

  column <- response_column(table, source, options$response)
  scale <- read_whole_numbers(table, "scale", c(options$scale, NA)[1], 2)
  if (any(scale != options$scale)) fail("%s has a scale column, which differs from --scale", source)
  is_place <- "landing_x" %in% names(table)
  participant <- column_or(table, "participant", "")
  is_nameless <- is_missing(participant) | grepl("^#.*[!?]$", participant)
  if (any(is_nameless) && !all(is_nameless)) fail("%s names no participant", table$.where[is_nameless][1])
  answers <- data.frame(
    participant = as_id(ifelse(is_nameless, source, participant)),
    trial = as_id(column_or(table, "trial_number", "")), question = column_or(table, "question", "all"),
    left = if (is_pair) table$left else NA, right = table[[roles[length(roles)]]], scale = scale,
    response = if (is.na(column)) NA else if (is_place) read_misses(table, table[[column]]) else
      read_points(table, table[[column]], scale), is_place,
    count = read_whole_numbers(table, "count", 1, 0), zoom = as_number(column_or(table, "zoom", "")),
    dropped = as_number(column_or(table, "dropped_frames", "")), is_list = is.na(column), where = table$.where
  )
  if (any(answers$question == "")) fail("%s names no question", answers$where[answers$question == ""][1])
  described <- function(role) substring(grep(paste0("^", role, "_."), names(table), value = TRUE), nchar(role) + 2)
  factors <- Reduce(intersect, lapply(roles, described))
  clips <- lapply(roles, function(role) {
    setNames(table[c(role, ".where", sprintf("%s_%s", role, factors))], c(".clip", ".where", factors))
  })
  list(answers = answers, clips = stack_rows(clips))
}

# A download and the server's file can hold the same answer.
drop_copies <- function(answers) {
  trial <- do.call(paste, c(answers[c("participant", "trial", "question", "left", "right")], sep = "\r"))
  first <- match(trial, trial)
  is_copy <- nzchar(answers$trial) & duplicated(trial)
  clash <- which(is_copy & answers$response != answers$response[first])[1]
  if (!is.na(clash)) {
    fail("participant %s answered trial %s twice, differently: %s and %s. If they are two people, renumber one",
         answers$participant[clash], answers$trial[clash], answers$where[first[clash]], answers$where[clash])
  }
  if (any(is_copy)) note("Answers found twice and counted once: %d.", sum(is_copy))
  answers[!is_copy, ]
}

settle_scale <- function(answers) {
  scale <- unique(na.omit(answers$scale))
  highest <- max(answers$response, 0, na.rm = TRUE)
  if (length(scale) > 1 || any(highest > scale)) {
    fail("the answers to %s are on different scales; analyse them apart", answers$question[1])
  }
  if (length(scale)) return(scale)
  if (!highest %in% c(2, 5, 7, 9)) fail("say how many points the scale has, as in --scale 5")
  note("The scale was taken to have %d points, the highest answer; if it has more, give --scale.", highest)
  highest
}

# ---- The design ---------------------------------------------------------------------------------

find_conditions <- function(file) {
  folders <- Reduce(function(folder, up) dirname(folder), 1:3, normalizePath(file), accumulate = TRUE)[-1]
  Find(file.exists, file.path(folders, "conditions.csv"))
}

# A sidecar keeps the user's own names, where tables have slugs.
own_names <- function(levels, folder) {
  sidecars <- file.path(folder, paste0(sub("\\.mp4$", "", basename(rownames(levels))), ".json"))
  if (!all(file.exists(sidecars))) return(levels)
  own <- lapply(sidecars, function(path) jsonlite::parse_json(paste(read_lines(path), collapse = "\n"))$levels)
  if (any(lengths(own) != ncol(levels))) return(levels)
  as_text <- function(value) if (is.character(value)) value else jsonlite::toJSON(value, auto_unbox = TRUE, digits = NA)
  named <- do.call(rbind, lapply(own, function(values) vapply(values, function(v) as.character(as_text(v)), "")))
  count <- function(matrix) unname(apply(matrix, 2, function(column) length(unique(column))))
  if (!identical(count(named), count(levels))) return(levels)
  `rownames<-`(named, rownames(levels))
}

as_levels <- function(clips, levels) `rownames<-`(as.matrix(levels), clips)

levels_from_table <- function(path, shown, is_required) {
  table <- read_tables(path)[[1]]
  unknown <- setdiff(shown, table$stimulus)
  if (length(unknown) == length(shown) && !is_required) return(NULL) # it is another study's
  if (length(unknown)) fail("%s does not list the clip %s", path, unknown[1])
  table <- table[table$stimulus %in% shown, ]
  factors <- setdiff(names(table), c("stimulus", "stimulus_right", ".where"))
  if (length(factors)) own_names(as_levels(table$stimulus, table[factors]), dirname(path))
}

# Of the levels that a clip is given, the rarest is the likely slip.
refuse_stray_levels <- function(clips, where) {
  for (factor in names(clips)[-1]) {
    level <- clips[[factor]]
    clash <- which(level != level[match(clips$.clip, clips$.clip)])[1]
    if (is.na(clash)) next
    rows <- which(clips$.clip == clips$.clip[clash])
    first <- match(level[rows], level[rows])
    rows <- rows[order(-tabulate(first)[first])]
    odd <- rows[length(rows)]
    usual <- rows[level[rows] != level[odd]][1]
    fail("%s: the clip %s has the %s \"%s\", but \"%s\" in %s", where[odd], clips$.clip[odd], factor, level[odd],
         level[usual], where[usual])
  }
}

levels_from_answers <- function(tables) {
  factors <- setdiff(Reduce(intersect, lapply(tables, names)), ".where")
  clips <- stack_rows(lapply(tables, `[`, factors))
  if (length(factors) == 1) {
    note("No factors were found, so the clips themselves are compared; for factors, give --conditions.")
    names <- sort(unique(clips$.clip), method = "radix")
    return(as_levels(names, data.frame(clip = names)))
  }
  # A spreadsheet may have respelled a number in some of the files.
  for (factor in factors[-1]) {
    same <- ifelse(is.na(as_number(clips[[factor]])), clips[[factor]], as_number(clips[[factor]]))
    clips[[factor]] <- clips[[factor]][match(same, same)]
  }
  refuse_stray_levels(clips, unlist(lapply(tables, `[[`, ".where")))
  clips <- clips[!duplicated(clips$.clip), ]
  clips <- clips[do.call(order, c(unname(lapply(clips[-1], as_number)), unname(clips[-1]), method = "radix")), ]
  as_levels(clips$.clip, clips[-1])
}

# The answers, and a matrix of levels with a row for each clip and a column for each factor.
read_study <- function(paths, options) {
  files <- list_files(paths)
  tables <- do.call(c, lapply(files, read_tables))
  parts <- Filter(length, Map(extract_answers, tables, names(tables), list(options)))
  if (!length(parts)) fail("there are no trials in %s", toString(files))
  answers <- stack_rows(lapply(parts, `[[`, "answers"))
  answers[c("participant", "question")] <- lapply(answers[c("participant", "question")], respell_alike)
  is_plan <- all(is.na(answers$response)) && !is.null(options$power)
  if (!is_plan && any(answers$is_list)) {
    fail("%s has no column of answers; name it response, or give --response",
         sub(", row [0-9]+$", "", answers$where[answers$is_list][1]))
  }
  answers <- drop_copies(answers[order(is.na(answers$response)), ])
  note_rare_labels(answers)
  shown <- unique(na.omit(c(answers$left, answers$right)))
  conditions <- c(options$conditions, find_conditions(files[1]))[1]
  levels <- if (length(conditions)) levels_from_table(conditions, shown, !is.null(options$conditions))
  if (is.null(levels)) levels <- levels_from_answers(lapply(parts, `[[`, "clips"))
  if (anyDuplicated(levels)) {
    fail("the clip %s has the same levels as another; is its name mistyped, or a factor missing?",
         rownames(levels)[anyDuplicated(levels)])
  }
  answers$left <- match(answers$left, rownames(levels))
  answers$right <- match(answers$right, rownames(levels))
  list(answers = answers, levels = levels, is_plan = is_plan)
}

# A step goes from a factor's first level to a later one, or with `between_all` from any level.
# It lists the clips that differ in just that, as `from` and `to`.
level_steps <- function(levels, between_all = FALSE) {
  steps <- lapply(seq_len(ncol(levels)), function(factor) {
    names <- unique(levels[, factor])
    rest <- apply(levels[, -factor, drop = FALSE], 1, paste, collapse = "\r")
    ends <- expand.grid(to = seq_along(names), from = if (between_all) seq_along(names) else 1)
    ends <- ends[ends$from < ends$to, ]
    Map(function(first, level) {
      from <- which(levels[, factor] == first)
      to <- which(levels[, factor] == level)
      to <- to[match(rest[from], rest[to])]
      list(factor = colnames(levels)[factor], column = factor, name = paste(level, "vs", first), level = level,
           from = from[!is.na(to)], to = to[!is.na(to)])
    }, names[ends$from], names[ends$to], USE.NAMES = FALSE)
  })
  do.call(c, steps)
}

describe_clips <- function(levels, clips, without = 0) {
  apply(levels[clips, setdiff(seq_len(ncol(levels)), without), drop = FALSE], 1, paste, collapse = ", ")
}

# ---- The model ----------------------------------------------------------------------------------
# logit P(answer <= k) = threshold[k] - (score[right] - score[left]), with symmetric thresholds:
# Agresti's ordinal Bradley-Terry model. Ratings of single clips have no left, and free thresholds.

# Scores compare only within a group of clips that comparisons connect. NA for a clip not seen.
find_groups <- function(answers, count) {
  group <- ifelse(seq_len(count) %in% c(answers$left, answers$right), seq_len(count), NA)
  if (anyNA(answers$left)) return(0 * group + 1)
  pairs <- unique(answers[c("left", "right")])
  for (i in seq_len(nrow(pairs))) group[group %in% group[pairs$left[i]]] <- group[pairs$right[i]]
  match(group, unique(na.omit(group)))
}

# Counting each answer half as given and half as its mirror image gives the likelihood of clm's
# "symmetric2" thresholds. Unlike that, it holds for two points, and when a point goes unused.
with_mirror_images <- function(answers, scale) {
  if (anyNA(answers$left)) return(answers)
  answers$count <- answers$count / 2
  mirrored <- answers
  mirrored[c("left", "right", "response")] <- list(answers$right, answers$left, scale + 1 - answers$response)
  rbind(answers, mirrored)
}

predictors <- function(rows, free) {
  outer(rows$right, free, "==") - outer(ifelse(is.na(rows$left), 0, rows$left), free, "==")
}

# NULL if the likelihood has no maximum, as when everybody gives a pair the same answer.
fit_counts <- function(rows, free) {
  cell <- paste(rows$left, rows$right, rows$response)
  data <- list(weight = rowsum(rows$count, cell, reorder = FALSE)[, 1])
  rows <- rows[!duplicated(cell), ]
  data[c("answer", "x")] <- list(ordered(rows$response), predictors(rows, free))
  if (nlevels(data$answer) < 2) return(NULL)
  fit <- ordinal::clm(answer ~ x, data = data, weights = data$weight, convergence = "silent", gradTol = 1e-8)
  if (!is.null(fit$vcov) && isTRUE(all(diag(fit$vcov) > 0 & diag(fit$vcov) < 1e4))) fit
}

# One answer for each pair, spread evenly over the scale.
prior_answers <- function(rows, scale) {
  pairs <- rows[!duplicated(rows[c("left", "right")]), ]
  prior <- pairs[rep(seq_len(nrow(pairs)), each = scale), ]
  prior[c("response", "count")] <- list(rep(seq_len(scale), nrow(pairs)), 1 / scale / if (anyNA(rows$left)) 1 else 2)
  prior
}

# Each row's log-likelihood, and its gradient in the thresholds and scores.
row_likelihood <- function(fit, rows, free) {
  x <- predictors(rows, free)
  point <- match(rows$response, fit$y.levels)
  shift <- drop(x %*% fit$beta)
  upper <- c(fit$alpha, Inf)[point] - shift
  lower <- c(-Inf, fit$alpha)[point] - shift
  chance <- plogis(upper) - plogis(lower)
  cuts <- seq_along(fit$alpha)
  gradient <- cbind(outer(point, cuts, "==") * dlogis(upper) - outer(point - 1, cuts, "==") * dlogis(lower),
                    -x * (dlogis(upper) - dlogis(lower))) / chance
  list(value = rows$count * log(chance), gradient = rows$count * gradient)
}

# Scores, with two covariances: for independent answers, and a sandwich over participants.
fit_model <- function(answers, count, scale) {
  group <- find_groups(answers, count)
  free <- which(!is.na(group) & duplicated(group))
  people <- length(unique(answers$participant))
  model <- list(group = group, people = people, scores = numeric(count), is_shrunk = FALSE, log_likelihood = NA,
                independent = matrix(0, count, count), clustered = matrix(0, count, count),
                freedom = pmax(c(people - 1, sum(answers$count) - length(free)), 1))
  if (!length(free)) return(model)
  rows <- with_mirror_images(answers[c("participant", "left", "right", "response", "count")], scale)
  fit <- fit_counts(rows, free)
  model$is_shrunk <- is.null(fit)
  if (model$is_shrunk) fit <- fit_counts(rbind(rows, prior_answers(rows, scale)), free)
  likelihood <- row_likelihood(fit, rows, free)
  of_scores <- -seq_along(fit$alpha)
  influence <- base::scale(rowsum(likelihood$gradient, rows$participant), scale = FALSE) %*% fit$vcov
  model$scores[free] <- fit$beta
  model$independent[free, free] <- fit$vcov[of_scores, of_scores]
  model$clustered[free, free] <- crossprod(influence[, of_scores, drop = FALSE]) * people / max(people - 1, 1)
  model$log_likelihood <- sum(likelihood$value)
  model
}

# A weighted sum of scores. Few participants can agree by chance, so the interval is the wider of
# the two that the covariances give.
estimate <- function(model, weights) {
  if (is.null(weights)) return(c(estimate = NA, se = NA, lower = NA, upper = NA, p = NA, independent_se = NA))
  value <- sum(weights * model$scores)
  used <- which(weights != 0)
  errors <- vapply(model[c("clustered", "independent")], function(covariance) {
    sqrt(max(0, weights[used] %*% covariance[used, used] %*% weights[used]))
  }, 0)
  margin <- max(qt((1 + confidence) / 2, model$freedom) * errors)
  c(estimate = value, se = max(errors), lower = value - margin, upper = value + margin,
    p = max(2 * pt(-abs(value) / errors, model$freedom), 0, na.rm = TRUE), independent_se = errors[[2]])
}

# The mean of score[to] - score[from] over the steps that stay within a group.
step_weights <- function(model, step) {
  usable <- which(model$group[step$from] == model$group[step$to])
  count <- length(model$group)
  if (length(usable)) (tabulate(step$to[usable], count) - tabulate(step$from[usable], count)) / length(usable)
}

# How much larger the effect of one step is after the other, over the squares of clips that they span.
interaction_weights <- function(model, one, other) {
  after <- function(step, clips) step$to[match(clips, step$from)]
  corners <- cbind(one$from, one$to, after(other, one$from), after(other, one$to))
  group <- matrix(model$group[corners], ncol = 4)
  usable <- which(!is.na(rowSums(group)) & ((group[, 1] == group[, 2] & group[, 3] == group[, 4]) |
                                              (group[, 1] == group[, 3] & group[, 2] == group[, 4])))
  count <- function(columns) tabulate(corners[usable, columns], length(model$group))
  if (length(usable)) (count(c(1, 4)) - count(2:3)) / length(usable)
}

effects_table <- function(model, steps) {
  if (!length(steps)) return(NULL)
  terms <- lapply(steps, function(step) list(step$factor, step$name, "main", step_weights(model, step)))
  for (one in steps) {
    for (other in Filter(function(step) step$column > one$column, steps)) {
      terms[[length(terms) + 1]] <- list(paste(one$factor, "x", other$factor), paste(one$name, "x", other$name),
                                         "interaction", interaction_weights(model, one, other))
    }
  }
  text <- function(index) vapply(terms, `[[`, "", index)
  table <- data.frame(factor = text(1), contrast = text(2), kind = text(3),
                      t(vapply(terms, function(term) estimate(model, term[[4]]), numeric(6))))
  table$p_holm <- ave(table$p, table$kind, FUN = function(p) p.adjust(p, "holm"))
  table$note <- ifelse(is.na(table$estimate), "not estimable", if (model$is_shrunk) "shrunk" else "")
  table
}

scores_table <- function(model, levels) {
  seen <- which(!is.na(model$group))
  centred <- vapply(seen, function(clip) {
    members <- model$group %in% model$group[clip]
    estimate(model, (seq_along(members) == clip) - members / sum(members))[c("estimate", "se", "lower", "upper")]
  }, c(score = 0, se = 0, lower = 0, upper = 0))
  data.frame(clip = rownames(levels)[seen], levels = describe_clips(levels, seen), group = model$group[seen],
             t(centred))
}

# ---- Wilcoxon tests and histograms --------------------------------------------------------------

participant_means <- function(answers, values) {
  rowsum(values * answers$count, answers$participant)[, 1] / rowsum(answers$count, answers$participant)[, 1]
}

# For each participant who saw them, how far answers favour `to` over `from`, in points of the scale.
leanings <- function(answers, from, to, scale) {
  if (anyNA(answers$left)) {
    answers <- answers[answers$right %in% c(from, to), ]
    clip_means <- function(clips) {
      cells <- list(answers$participant, factor(answers$right, clips))
      tapply(answers$response * answers$count, cells, sum) / tapply(answers$count, cells, sum)
    }
    return(na.omit(rowMeans(clip_means(to) - clip_means(from), na.rm = TRUE)))
  }
  answers <- answers[answers$left %in% c(from, to), ]
  is_step <- function(first, second) (to[match(first, from)] == second) %in% TRUE
  direction <- is_step(answers$left, answers$right) - is_step(answers$right, answers$left)
  participant_means(answers[direction != 0, ], (direction * (answers$response - (scale + 1) / 2))[direction != 0])
}

signed_rank_test <- function(values) {
  values <- round(values, 10) # so that equal means tie
  test <- list(statistic = 0, p.value = 1)
  if (any(values != 0)) test <- suppressWarnings(wilcox.test(values))
  pair_means <- outer(values, values, "+") / 2
  c(n = length(values), median = median(values), pseudomedian = median(pair_means[upper.tri(pair_means, TRUE)]),
    v = unname(test$statistic), p = test$p.value)
}

# A test for each step over all its pairs, and one for each pair: two families for Holm's correction.
wilcoxon_table <- function(answers, levels, scale) {
  tests <- list()
  add <- function(family, factor, contrast, at, values) {
    if (length(values) < 2) return()
    tests[[length(tests) + 1]] <<- data.frame(family, factor, contrast, at, t(signed_rank_test(values)))
  }
  for (step in level_steps(levels, between_all = TRUE)) {
    add("overall", step$factor, step$name, "", leanings(answers, step$from, step$to, scale))
    for (i in seq_along(step$from)[ncol(levels) > 1]) {
      add("pair", step$factor, step$name, describe_clips(levels, step$from[i], step$column),
          leanings(answers, step$from[i], step$to[i], scale))
    }
  }
  if (!anyNA(answers$left)) {
    add("bias", "(side)", "right vs left", "", participant_means(answers, answers$response - (scale + 1) / 2))
  }
  table <- stack_rows(tests)
  if (length(table)) table$p_holm <- ave(table$p, table$family, FUN = function(p) p.adjust(p, "holm"))
  table
}

# Answers are turned so that 1 favours the design's earlier clip, on whichever side it was.
histogram_table <- function(answers, levels, scale) {
  turned <- (answers$left > answers$right) %in% TRUE
  answers[turned, c("left", "right", "response")] <-
    list(answers$right[turned], answers$left[turned], scale + 1 - answers$response[turned])
  answers <- answers[order(answers$left, answers$right), ]
  pair <- paste(answers$left, answers$right)
  counts <- rowsum(outer(answers$response, seq_len(scale), "==") * answers$count, pair, reorder = FALSE)
  pairs <- answers[!duplicated(pair), ]
  data.frame(first = rep(if (anyNA(pairs$left)) "" else describe_clips(levels, pairs$left), each = scale),
             second = rep(describe_clips(levels, pairs$right), each = scale),
             response = seq_len(scale), count = c(t(counts)))
}

draw_histograms <- function(table, path) {
  cairo_pdf(path, width = 11, height = 8, onefile = TRUE)
  on.exit(dev.off())
  for (question in split(table, factor(table$question, unique(table$question)))) {
    par(mfrow = c(3, 4), mar = c(2.5, 3, 4, 1), oma = c(0, 0, 2, 0), las = 1)
    for (pair in split(question, cumsum(question$response == 1))) {
      heading <- sprintf("%s\n%d: %s", paste("1:", pair$first[1]), nrow(pair), pair$second[1])
      barplot(pair$count, names.arg = pair$response, ylim = c(0, max(question$count)), border = NA,
              col = hcl.colors(nrow(pair), "Cividis"))
      heading <- if (nzchar(pair$first[1])) heading else pair$second[1]
      mtext(heading, line = 0.5, cex = 0.66 * min(1, par("pin")[1] / strwidth(heading, "inches")))
      if (all(par("mfg")[1:2] == 1)) mtext(pair$question[1], outer = TRUE, font = 2)
    }
  }
}

# ---- Power --------------------------------------------------------------------------------------

# The chance that the interval of estimate() leaves out zero, given its errors for this many people.
power_of <- function(effect, se, independent_se, people) {
  sampled <- se * sqrt(qchisq(ppoints(200), people - 1) / (people - 1))
  margin <- pmax(qt((1 + confidence) / 2, people - 1) * sampled, qnorm((1 + confidence) / 2) * independent_se)
  mean(pnorm(-margin, effect, se) + pnorm(margin, effect, se, lower.tail = FALSE))
}

# Errors shrink as the root of the number of participants.
power_table <- function(effects, people, planned, effect) {
  rows <- effects[rep(seq_len(nrow(effects)), each = length(planned)), ]
  table <- data.frame(rows[c("factor", "contrast", "kind")], effect = if (is.null(effect)) rows$estimate else effect,
                      participants = planned, row.names = NULL)
  shrink <- sqrt(people / table$participants)
  table$power <- mapply(power_of, table$effect, rows$se * shrink, rows$independent_se * shrink, table$participants)
  table$note <- rows$note
  table
}

# Answers from people for whom every step is worth `effect` on average, give or take `spread`, and
# who would use all points equally if the clips were alike.
simulate_answers <- function(trials, levels, steps, scale, people, effect, spread) {
  has_level <- vapply(steps, function(step) levels[, step$column] == step$level, logical(nrow(levels)))
  own_effects <- matrix(rnorm(length(steps) * people, effect, spread), length(steps))
  worths <- base::scale(has_level, scale = FALSE) %*% own_effects
  answers <- data.frame(participant = rep(seq_len(people), each = nrow(trials)), left = trials$left,
                        right = trials$right, count = 1)
  worth <- function(clips) ifelse(is.na(clips), 0, worths[cbind(clips, answers$participant)])
  felt <- worth(answers$right) - worth(answers$left) + rlogis(nrow(answers))
  answers$response <- ceiling(scale * plogis(felt))
  answers
}

plan_question <- function(trials, levels, steps, options) {
  set.seed(1)
  scale <- settle_scale(trials)
  trials <- trials[trials$participant == trials$participant[1], ]
  people <- max(100, min(3000, 5e6 %/% (nrow(trials) * nrow(levels))))
  spread <- c(options$spread, 0.5)[1]
  answers <- simulate_answers(trials, levels, steps, scale, people, options$effect, spread)
  effects <- effects_table(fit_model(answers, nrow(levels), scale), steps)
  power <- power_table(effects[effects$kind == "main", ], people, options$power, NULL)
  power$effect <- options$effect
  note("There are no answers, so power comes from simulated participants whose effects spread by %g.", spread)
  list(power = power)
}

# ---- The report ---------------------------------------------------------------------------------

# Each level's mean miss, as the mean of participants' own.
misses_table <- function(answers, levels) {
  stack_rows(lapply(colnames(levels), function(factor) {
    stack_rows(lapply(unique(levels[answers$right, factor]), function(level) {
      own <- answers[levels[answers$right, factor] == level, ]
      means <- participant_means(own, own$response)
      data.frame(factor, level, n = length(means), mean = mean(means), se = sd(means) / sqrt(length(means)))
    }))
  }))
}

analyse_places <- function(answers, levels, missing) {
  misses <- misses_table(answers, levels)
  list(fit = data.frame(participants = length(unique(answers$participant)), answers = sum(answers$count), missing,
                        scale = NA, log_likelihood = NA_real_, shrunk = FALSE),
       misses = if (length(misses)) misses[order(match(misses$factor, colnames(levels)), misses$level), ],
       wilcoxon = wilcoxon_table(answers, levels, NA))
}

analyse_question <- function(answers, levels, steps, options) {
  question <- answers$question[1]
  if (anyNA(answers$left) && !all(is.na(answers$left))) fail("%s has both pairs and single clips", question)
  missing <- sum(answers$count[is.na(answers$response)])
  if (missing) note("%s: missing answers, left out: %d.", question, missing)
  answers <- answers[!is.na(answers$response) & answers$count > 0, ]
  if (!nrow(answers)) return(NULL)
  if (any(answers$is_place)) return(analyse_places(answers, levels, missing))
  scale <- settle_scale(answers)
  model <- fit_model(answers, nrow(levels), scale)
  effects <- effects_table(model, steps)
  lost <- unique(effects$factor[is.na(effects$estimate) & effects$kind == "main"])
  if (length(lost)) note("%s: %s is not estimable, as no answers compare across it.", question, toString(lost))
  if (model$is_shrunk) {
    note(paste("%s: some answers are unanimous, so the plain estimates are infinite. Each pair or clip got one",
               "more answer, spread over the scale, which shrinks the estimates towards 0."), question)
  }
  if (model$people == 1) note("%s: there is one participant, so the intervals hold for that person alone.", question)
  if (!is.null(options$power) && model$people == 1) fail("--power needs two participants or more")
  list(fit = data.frame(participants = model$people, answers = sum(answers$count), missing, scale,
                        log_likelihood = model$log_likelihood, shrunk = model$is_shrunk),
       effects = effects[names(effects) != "independent_se"], scores = scores_table(model, levels),
       wilcoxon = wilcoxon_table(answers, levels, scale), histograms = histogram_table(answers, levels, scale),
       power = if (length(options$power) && length(steps)) {
         power_table(effects, model$people, options$power, options$effect)
       })
}

table_names <- c("fit", "effects", "scores", "wilcoxon", "histograms", "power", "misses")

analyse <- function(study, options) {
  if (any(study$answers$is_place) && length(options$power)) fail("--power is for answers on a scale, not a paddle")
  if (study$is_plan && is.null(options$effect)) fail("with no answers yet, --power needs an --effect to detect")
  if (!study$is_plan && !is.null(options$spread)) fail("--spread has no effect where there are answers")
  answers <- study$answers
  if (!study$is_plan && all(is.na(answers$response))) fail("every answer is missing")
  steps <- level_steps(study$levels)
  if (study$is_plan && !length(steps)) fail("there is only one clip, so there is no effect to detect")
  if (any(answers$zoom < 1, na.rm = TRUE)) {
    note("Clips were shrunk to fit the screen for participants %s.",
         toString(unique(answers$participant[which(answers$zoom < 1)]), width = 200))
  }
  if (any(answers$dropped > 0, na.rm = TRUE)) {
    note("The player dropped frames before %d of %d answers, at most %g in a trial.",
         sum(answers$dropped > 0, na.rm = TRUE), nrow(answers), max(answers$dropped, na.rm = TRUE))
  }
  results <- lapply(split(answers, factor(answers$question, unique(answers$question))),
                    if (study$is_plan) plan_question else analyse_question, study$levels, steps, options)
  tables <- sapply(table_names, simplify = FALSE, function(name) {
    stack_rows(Map(function(question, result) {
      if (length(result[[name]])) data.frame(question, result[[name]], row.names = NULL)
    }, names(results), results))
  })
  Filter(length, tables)
}

# Text must neither steer a terminal nor run in a spreadsheet.
printable <- function(text) gsub("[\\x01-\\x09\\x0b-\\x1f\\x7f]", " ", text, perl = TRUE)

write_table <- function(table, path) {
  is_text <- vapply(table, is.character, TRUE)
  table[is_text] <- lapply(table[is_text], function(text) sub("^(?=\\s*[=+@-])", "'", text, perl = TRUE))
  file <- file(path, "w")
  on.exit(close(file))
  cat("\ufeff", file = file) # or Excel misreads accents
  write.csv(table, file, row.names = FALSE)
}

format_table <- function(heading, table, columns) {
  if (!NROW(table)) return(NULL)
  shown <- lapply(columns, function(name) {
    values <- table[[name]]
    if (is.character(values)) return(format(c(name, gsub("\n", " ", values))))
    text <- if (name %in% c("p", "p_holm")) {
      ifelse(values < 1e-4, "<0.0001", sprintf("%.4f", values))
    } else {
      sprintf(if (all(values %% 1 == 0, na.rm = TRUE)) "%.0f" else "%.3f", round(values, 3) + 0)
    }
    format(c(name, ifelse(is.na(values), "", text)), justify = "right")
  })
  c("", heading, trimws(do.call(paste, c(shown, sep = "  ")), "right"))
}

format_report <- function(tables) {
  of_kind <- function(table, kind) table[table$kind %in% kind, ]
  effect_columns <- c("estimate", "lower", "upper", "p", "p_holm", "note")
  printable(c(
    title,
    format_table("Answers", tables$fit, c("question", "participants", "answers", "missing", "log_likelihood")),
    format_table("Effects in log odds, with 95% intervals. A positive one favours the level named first.",
                 of_kind(tables$effects, "main"), c("question", "factor", "contrast", effect_columns)),
    format_table("Interactions", head(of_kind(tables$effects, "interaction"), 40),
                 c("question", "contrast", effect_columns)),
    format_table("Mean distance of the paddle from the landing place, in metres", tables$misses,
                 c("question", "factor", "level", "n", "mean", "se")),
    format_table(paste("Wilcoxon signed-rank tests of participants' mean answers, in",
                       if (length(tables$misses)) "metres" else "points of the scale"),
                 tables$wilcoxon[tables$wilcoxon$family != "pair", ],
                 c("question", "factor", "contrast", "n", "median", "v", "p", "p_holm")),
    format_table("Power, at p < 0.05 before correction", of_kind(tables$power, "main"),
                 c("question", "factor", "contrast", "effect", "participants", "power", "note")),
    if (length(notes$lines)) c("", "Notes", notes$lines)
  ))
}

# Replaces only what an earlier run wrote, and leaves none of that behind.
write_results <- function(tables, report, folder) {
  paths <- file.path(folder, c("report.txt", "histograms.pdf", paste0(table_names, ".csv")))
  is_ours <- file.exists(paths[1]) && identical(readLines(paths[1], 1), title)
  if (!is_ours && any(file.exists(paths))) {
    fail("%s is in the way; choose another folder with -o", paths[file.exists(paths)][1])
  }
  if (!dir.exists(folder) && !dir.create(folder, FALSE, TRUE)) fail("cannot make the folder %s", folder)
  unlink(paths, expand = FALSE)
  writeLines(report, paths[1])
  for (name in names(tables)) write_table(tables[[name]], file.path(folder, paste0(name, ".csv")))
  if (length(tables$histograms)) draw_histograms(tables$histograms, gsub("%", "%%", paths[2], fixed = TRUE))
}

# ---- The command line ---------------------------------------------------------------------------

read_number <- function(text, name, least, is_whole) {
  if (is.null(text)) return(NULL)
  numbers <- as_number(if (name == "power") strsplit(text, ",")[[1]] else text)
  if (!length(numbers) || !all(is.finite(numbers) & numbers >= least & (!is_whole | numbers %% 1 == 0))) {
    fail("--%s needs a %snumber from %g, not \"%s\"", name, if (is_whole) "whole " else "", least, text)
  }
  numbers
}

read_arguments <- function(words) {
  options <- list()
  paths <- character()
  while (length(words)) {
    word <- sub("^-o$", "--output", words[1])
    words <- words[-1]
    if (!startsWith(word, "-")) {
      paths <- c(paths, word)
      next
    }
    name <- sub("^--([^=]*).*", "\\1", word)
    if (!name %in% c("output", "conditions", "response", "scale", "power", "effect", "spread")) {
      fail("unknown option %s; see --help", word)
    }
    if (grepl("=", word)) words <- c(sub("^[^=]*=", "", word), words)
    if (!length(words) || name %in% names(options)) fail("--%s needs one value", name)
    options[[name]] <- words[1]
    words <- words[-1]
  }
  options$scale <- read_number(options$scale, "scale", 2, TRUE)
  options$power <- read_number(options$power, "power", 2, TRUE)
  options$effect <- read_number(options$effect, "effect", 0, FALSE)
  options$spread <- read_number(options$spread, "spread", 0, FALSE)
  if (is.null(options$power) && length(c(options$effect, options$spread))) fail("--effect and --spread need --power")
  if (!length(paths)) fail("name the responses; see --help")
  c(options, list(paths = paths))
}

main <- function(words) {
  if (any(words %in% c("-h", "--help"))) return(cat(usage))
  if (!l10n_info()$`UTF-8`) Sys.setlocale("LC_CTYPE", "C.UTF-8")
  notes$lines <- NULL
  options <- read_arguments(words)
  tables <- analyse(read_study(options$paths, options), options)
  report <- format_report(tables)
  folder <- c(options$output, "results")[1]
  write_results(tables, report, folder)
  writeLines(report)
  message("\nThe tables in full are in ", folder)
}

if (sys.nframe() == 0) {
  tryCatch(invisible(main(commandArgs(trailingOnly = TRUE))), error = function(problem) {
    message("analyze.R: ", printable(conditionMessage(problem)))
    quit(status = 2)
  })
}
