# Does the network's score predict people's ratings, beyond the candidate's frequency? Base R is enough.
#
#   ctn score ratings.csv --cue verb,object --candidate tool --role with --out scores.csv
#   Rscript regression.R scores.csv rating

arguments <- commandArgs(trailingOnly = TRUE)
if (length(arguments) != 2) stop("Usage: Rscript regression.R SCORES.csv RATING_COLUMN", call. = FALSE)

# Only an empty cell is missing: "NA" may be a word.
items <- read.csv(arguments[1], na.strings = "", check.names = FALSE, fileEncoding = "UTF-8-BOM")
if (!arguments[2] %in% names(items)) stop("The table has no column ", arguments[2], call. = FALSE)
items$outcome <- items[[arguments[2]]]

scored <- subset(items, !is.na(ctn) & !is.na(outcome))
cat(nrow(scored), "of", nrow(items), "items have a score and a rating.\n")

control <- lm(outcome ~ log(candidate_count), data = scored)
full <- update(control, . ~ . + ctn)
print(summary(full))
print(anova(control, full))
