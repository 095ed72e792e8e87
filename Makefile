CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda)
RUN = "$(CONDA)" run -p "$(CURDIR)/.conda" $(if $(filter conda,$(notdir $(CONDA))),--no-capture-output)
BIOCONDUCTOR = org.Hs.eg.db GO.db GSEABase progeny MultiAssayExperiment SingleCellExperiment \
	HSMMSingleCell

.PHONY: env demo test lint test-python test-r

env: .conda/r-package.done

demo: env
	$(RUN) python examples/demo.py demo-output

test: lint test-python test-r

lint: env
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy

test-python: env
	command -v chromium >/dev/null || scripts/apt-install.sh chromium
	OPENBLAS_NUM_THREADS=1 $(RUN) pytest -n 2 --dist loadgroup

test-r: env
	$(RUN) Rscript scripts/check-r.R

.conda/conda.done: environment.yml
	@test -n "$(CONDA)" || { echo "Install micromamba, mamba or conda first."; exit 1; }
	"$(CONDA)" env $(if $(wildcard .conda/conda-meta),update,create) -q -p "$(CURDIR)/.conda" -f $<
	touch $@

.conda/python.done: pyproject.toml .conda/conda.done
	$(RUN) python -m pip install -q -e ".[bioconductor,test]"
	touch $@

.conda/bioconductor.done: scripts/set-up-r.R .conda/conda.done
	-scripts/apt-install.sh $$(printf 'r-bioc-%s ' $(BIOCONDUCTOR) | tr A-Z a-z)
	$(RUN) Rscript $< $(BIOCONDUCTOR)
	touch $@

.conda/r-package.done: .conda/python.done .conda/bioconductor.done r/DESCRIPTION r/NAMESPACE \
		$(wildcard r/R/* r/man/*)
	$(RUN) R CMD INSTALL --library="$(CURDIR)/.conda/lib/R/library" r
	touch $@

export CONDA_ALWAYS_YES = true
export MAMBA_ALWAYS_YES = true
