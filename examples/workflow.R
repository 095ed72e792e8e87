# From a MultiAssayExperiment to verdicts and a report: five assays of 92 adrenocortical tumours
# from The Cancer Genome Atlas, as shipped with the MultiAssayExperiment package.
#
#   Rscript examples/workflow.R [output folder] [sweeps a chain]

suppressPackageStartupMessages(library(MultiAssayExperiment))
library(omicsprior)

arguments <- commandArgs(trailingOnly = TRUE)
folder <- if (length(arguments) > 0) arguments[[1]] else "demo-output"
max_sweeps <- if (length(arguments) > 1) as.numeric(arguments[[2]])
dir.create(folder, showWarnings = FALSE, recursive = TRUE)

data(miniACC)
set.seed(1)
x <- sensitivity(
  miniACC, pathways_progeny(),
  n_factors = 3,
  views = c("RNASeq2GeneNorm", "RPPAArray", "miRNASeqGene"),
  transform = c(RNASeq2GeneNorm = "log1p"),
  max_sweeps = max_sweeps
)

found <- claims(x)
print(table(found$kind, found$verdict))
print(subset(found, kind %in% c("factor", "pathway"), c(statement, verdict, setting)))

# The scores are a column of colData. C1A and C1B are the tumours' two known expression subtypes.
print(round(cor(x$omicsprior, x$C1A.C1B == "C1A", use = "complete.obs"), 2))

plot_scores(x, factor = 1, by = "C1A.C1B", save = file.path(folder, "miniacc-scores.pdf"))
report(x, file.path(folder, "miniacc.html"), by = "C1A.C1B", title = "miniACC")
saveRDS(x, file.path(folder, "miniacc.rds"))
write_h5(x, file.path(folder, "miniacc.h5mu"), overwrite = TRUE)
