# `make bench` times Assay beside its peers, whose binaries BENCHDNN and MATH_BRUTE_FORCE name.
# PARTS='benchdnn sweeps cores kernels width' picks among the tables.

.PHONY: bench

bench: all $(BUILD)/tests/plugins/mirror.so
	@python3 -B conformance/bench/main.py $(BUILD) --benchdnn '$(BENCHDNN)' \
		--math-brute-force '$(MATH_BRUTE_FORCE)' $(PARTS)
