# A thin front for CMake. docs/building.md describes the targets.
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
# A version of clang and LLVM; by default the newest that is installed.
LLVM ?=
CMAKE_FLAGS ?=
CTEST_FLAGS ?=
PYTEST_FLAGS ?=

configure = cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS) \
	$(if $(LLVM),-DHEDDLE_LLVM_CONFIG=$$(command -v llvm-config-$(LLVM))) \
	$(if $(wildcard $(BUILD)/CMakeCache.txt),,$(if $(shell command -v ninja),-G Ninja) -DBUILD_TESTING=OFF)
compile = cmake --build $(BUILD) --parallel $(JOBS)
test = ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error --timeout 900 $(CTEST_FLAGS)
setup = LLVM=$(LLVM) scripts/setup
again = $(MAKE) --no-print-directory

.PHONY: all setup demo test test-openacc test-aarch64 cross-compilers sanitize sanitize-threads sanitized fuzz bench bench-gpu lint install package clean
.PHONY: test-numba test-pycuda test-cuda-core
.NOTPARALLEL:

all:
	@command -v cmake >/dev/null || { echo "cmake is missing; 'make setup' installs what Heddle needs" >&2; exit 1; }
	@$(configure) $(SETTINGS)
	@scripts/install-cccl $(BUILD) || true
	@$(compile)

setup:
	@$(setup) build
	@scripts/install-cccl $(BUILD)

demo:
	@$(setup) build
	@$(again) all
	$(BUILD)/bin/heddle run examples/demo.cu -lpng -- $(BUILD)/demo.png

test:
	@$(setup) build test
	@$(again) all SETTINGS=-DBUILD_TESTING=ON
	$(test)

test-openacc:
	@$(setup) build test openacc
	@$(again) all SETTINGS=-DBUILD_TESTING=ON
	$(test) -R '^openacc'

test-aarch64:
	@$(setup) build aarch64
	@$(again) cross-compilers BUILD=$(BUILD)-aarch64
	JOBS=$(JOBS) scripts/test-aarch64 $(BUILD)-aarch64 $(CASES)

test-numba test-pycuda test-cuda-core:
	@$(setup) build python
	@$(again) all
	scripts/test-python $(BUILD) $(@:test-%=%) $(PYTEST_FLAGS)

cross-compilers:
	@$(configure) -DHEDDLE_CROSS=aarch64-linux-gnu
	@scripts/install-cccl $(BUILD) || true
	@$(compile) --target heddle heddle-kernelc libdevice

sanitize:
	@$(setup) build test
	@$(again) sanitized BUILD=$(BUILD)-sanitize SANITIZE=address,undefined TARGETS='toolkit unit-tests' TESTS='-L unit'
	scripts/test-sanitized $(BUILD)-sanitize

sanitize-threads:
	@$(setup) build test
	@$(again) sanitized BUILD=$(BUILD)-sanitize-threads SANITIZE=thread TARGETS='test_load test_work test_workers' \
		TESTS='-R "^test_(load|work|workers)$$$$"'

sanitized:
	@$(configure) -DBUILD_TESTING=ON -DHEDDLE_SANITIZE=$(SANITIZE) -DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_C_FLAGS_SANITIZE='-O1 -g1'
	@$(compile) --target $(TARGETS)
	$(test) $(TESTS)

fuzz:
	@$(setup) build test
	@$(again) all SETTINGS=-DBUILD_TESTING=ON
	@$(compile) --target fuzz

bench:
	@$(setup) build bench
	@$(again) all
	@$(compile) --target bench

bench-gpu:
	@$(setup) build
	@$(again) all
	@$(compile) --target bench-gpu

lint:
	@$(setup) build test lint
	@$(configure) -DBUILD_TESTING=ON
	scripts/lint $(BUILD)

install:
	@$(again) all SETTINGS='-DCMAKE_INSTALL_PREFIX="$(PREFIX)"'
	@scripts/install $(BUILD) "$(DESTDIR)$(PREFIX)"

package:
	@$(setup) build package
	@$(again) all SETTINGS=-DCMAKE_INSTALL_PREFIX=/usr
	@scripts/package $(BUILD)

clean:
	rm -rf $(BUILD) $(BUILD)-aarch64 $(BUILD)-sanitize $(BUILD)-sanitize-threads
