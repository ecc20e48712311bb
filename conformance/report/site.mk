# `make docs` writes the site without results, and `make conformance` with them.
# `make vendors` does so for every library.
# `make coverage` writes lcov's pages, which the next site holds.
# `make check-site` opens the site in a browser.

.PHONY: docs coverage coverage-pages check-site vendors conformance run-conformance

AWESOME_CSS ?= /usr/share/doxygen-awesome-css
MATHJAX ?= /usr/share/javascript/mathjax
export AWESOME_CSS MATHJAX

SUITE ?= full
OWN_BACKENDS ?= simd opencl
THIRD_PARTY_BACKENDS ?= xnnpack onednn
ALL_THIRD_PARTY_BACKENDS := xnnpack onednn onednn:isa=avx2 qnnpack nnacl clblast acl-opencl acl-neon
# Its kernels are compiled anew for each shape.
export SMOKE_ONLY ?= acl-opencl
# These get error plots, and are timed against the first.
export MEASURED ?= simd xnnpack onednn

COVERAGE_PAGES := $(BUILD)/coverage-pages
COVERAGE_FLAGS := -Og -g --coverage -fprofile-update=prefer-atomic
COVERED := reference vectors $(addprefix conformance/,cli runner worker report)

# What `assay report` needs goes to $(BUILD)/share. It is `assay report` that names a missing part.
SHARE := $(BUILD)/share
SHARE_OWN := Doxyfile $(wildcard spec/assay/*.h docs/*.md docs/theme/* reference/*.[ch])
SHARE_AWESOME := $(wildcard $(addprefix $(AWESOME_CSS)/doxygen-awesome, \
	.css -sidebar-only.css -sidebar-only-darkmode-toggle.css -darkmode-toggle.js))
SHARE_MATHJAX := $(wildcard $(addprefix $(MATHJAX)/, MathJax.js \
	$(patsubst %,extensions/%.js,tex2jax MathEvents MathMenu MathZoom) \
	$(patsubst %,extensions/TeX/%.js,AMSmath AMSsymbols boldsymbol mathchoice) \
	jax/input/TeX/*.js jax/element/mml/jax.js jax/element/mml/optable/*.js \
	jax/output/SVG/*.js jax/output/SVG/autoload/*.js jax/output/SVG/fonts/TeX))
SHARE_SOURCES := $(strip $(SHARE_OWN) $(SHARE_AWESOME) $(SHARE_MATHJAX))

# Times do not show that a page was removed, or that a package with old files was installed.
ifneq ($(SHARE_SOURCES),$(shell cat $(SHARE)/sources 2>/dev/null))
.PHONY: $(SHARE)/sources
endif

# $(call share,FILES,FROM,TO) copies files, and puts TO in the place of the prefix FROM.
share = for file in $(patsubst $(2)%,%,$(1)); do to=$(SHARE)/$(3)$$file; \
	mkdir -p "$${to%/*}" && cp -RL "$(2)$$file" "$$to" || exit; done

all: $(if $(CROSS),,$(SHARE)/sources)
$(SHARE)/sources: $(SHARE_SOURCES) $(BUILD)/generated/clauses.json conformance/report/site.mk
	@rm -rf $(SHARE)
	@$(call share,$(SHARE_OWN),,)
	@$(call share,$(SHARE_AWESOME),$(AWESOME_CSS)/,awesome/)
	@$(call share,$(SHARE_MATHJAX),$(MATHJAX)/,html/mathjax/)
	@cp $(BUILD)/generated/clauses.json $(SHARE)
	@echo $(SHARE_SOURCES) >$@

docs: $(BUILD)/assay $(SHARE)/sources
	@$(BUILD)/assay report -o $(BUILD)/site $(if $(wildcard $(COVERAGE_PAGES)/index.html),--coverage $(COVERAGE_PAGES))

coverage:
	@$(call install_packages,lcov)
	@mkdir -p $(BUILD)/coverage && find $(BUILD)/coverage -name '*.gcda' -delete
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/coverage CFLAGS='$(COVERAGE_FLAGS)'
	@$(MAKE) --no-print-directory coverage-pages

# From the counts that the tests have left in $(BUILD)/coverage.
coverage-pages:
	@rm -rf $(COVERAGE_PAGES)
	@lcov --quiet --capture --no-external --base-directory . --output-file $(BUILD)/coverage/lcov.info \
		$(addprefix --directory $(BUILD)/coverage/objects/,$(COVERED))
	@lcov --quiet --remove $(BUILD)/coverage/lcov.info '*/tests/*' --output-file $(BUILD)/coverage/product.info
	@genhtml --quiet --title Assay --prefix '$(CURDIR)' --legend --output-directory $(COVERAGE_PAGES) \
		$(BUILD)/coverage/product.info
	@echo "The coverage pages are at $(COVERAGE_PAGES)/index.html"

check-site:
	@$(call install_packages,chromium chromium-driver python3-selenium)
	@conformance/tests/check_site.py $(BUILD)/site

# A second make, because the first has already looked for the libraries that set-up installs.
conformance: setup-conformance
	@$(MAKE) --no-print-directory -j$(JOBS) run-conformance

vendors: build-vendors
	@$(MAKE) --no-print-directory run-conformance THIRD_PARTY_BACKENDS='$(ALL_THIRD_PARTY_BACKENDS)'

run-conformance: all
	@conformance/report/conformance.sh $(BUILD) '$(SUITE)' '$(OWN_BACKENDS)' '$(THIRD_PARTY_BACKENDS)'
