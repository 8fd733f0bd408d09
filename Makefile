# A thin front for CMake. Each target installs the Debian packages that it needs.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
TIMEOUT ?= 400
PEERS ?=
DEVICE ?= opencl
CASES ?= 1000000
FUZZ_SECONDS ?= 120
MAKEFLAGS += --no-print-directory

BUILD_PACKAGES = gcc libc6-dev cmake libcsv-dev libjansson-dev
TEST_PACKAGES = $(BUILD_PACKAGES) libcmocka-dev libmpfr-dev libgmp-dev python3-pytest python3-numpy \
	ccache g++ pocl-opencl-icd ocl-icd-libopencl1 opencl-c-headers
FRONT_END_PACKAGES = python3-dev gfortran libopenmpi-dev openmpi-bin python3-mpi4py python3-dask
CLANG_PACKAGES = $(TEST_PACKAGES) clang libomp-dev libclang-rt-dev
PACKAGING_PACKAGES = dpkg-dev file git mandoc pkgconf python3-dev python3-venv
TOOL_PACKAGES = $(PACKAGING_PACKAGES) oclgrind chromium gappa clang-format clang-tidy
NEON_PACKAGES = cmake gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user libgomp1:arm64 \
	libcmocka-dev:arm64 libmpfr-dev:arm64 libgmp-dev:arm64

# The other builds that CI tests: for each, its packages, CMake options, test environment and,
# if they are not those of `make test`, tests.
# Those that use devices come last, when the kernels that they share are already compiled.
# A CPU that has AVX-512 tests it better than SIMDe can.
VARIANTS = neon $(if $(shell grep -qs avx512vl /proc/cpuinfo && echo has),,simde) clang sanitize
UNSANITIZED = chromium|nvrtc|pocl|bare|functions-|own-|demo
clang_packages = $(CLANG_PACKAGES)
clang_options = -DCMAKE_C_COMPILER=clang -DSAMEBITS_PROGRAM=OFF
clang_environment = SAMEBITS_TEST_PERCENT=25 SAMEBITS_TEST_SEED=4
sanitize_packages = $(TEST_PACKAGES)
# Under UBSan, gcc warns that it cannot unroll some loops, and that warning has no switch.
sanitize_options = -DSAMEBITS_SANITIZE=ON -DSAMEBITS_WERROR=OFF
sanitize_tests = -LE 'long|opencl' -E '$(UNSANITIZED)|program-(process|tables|arrays)|molecular|scenarios|exp_and_sin-opencl'
sanitize_environment = SAMEBITS_SANITIZED=1 SAMEBITS_TEST_PERCENT=5 SAMEBITS_TEST_SEED=2
clang-sanitize_packages = $(CLANG_PACKAGES)
clang-sanitize_options = -DCMAKE_C_COMPILER=clang -DSAMEBITS_SANITIZE=ON -DCMAKE_EXE_LINKER_FLAGS=-no-pie
clang-sanitize_tests = -LE 'long|opencl' -E '$(UNSANITIZED)'
clang-sanitize_environment = $(sanitize_environment) \
	LSAN_OPTIONS=suppressions=$(CURDIR)/tests/support/leaks.supp:print_suppressions=0
threads_packages = $(TEST_PACKAGES)
threads_options = -DSAMEBITS_SANITIZE=thread -DSAMEBITS_WERROR=OFF -DSAMEBITS_PROGRAM=OFF
threads_tests = -R sharing
neon_packages = $(NEON_PACKAGES)
neon_options = -DCMAKE_TOOLCHAIN_FILE=tools/aarch64.cmake -DSAMEBITS_PROGRAM=OFF
neon_tests = -E 'demo|molecular|scenarios'
neon_environment = SAMEBITS_TEST_ISA=neon SAMEBITS_TEST_PERCENT=3
simde_packages = $(TEST_PACKAGES) libsimde-dev
simde_options = -DSAMEBITS_EMULATE_AVX512=ON -DSAMEBITS_PROGRAM=OFF \
	-DCMAKE_C_FLAGS_RELEASE='-O1 -Wno-maybe-uninitialized'
simde_tests = -LE matrix -E 'opencl|cuda|demo|kernel|language|compiler|many_reductions$$'
simde_environment = SAMEBITS_TEST_ISA=avx512 SAMEBITS_TEST_PERCENT=15

fuzz_options = -DCMAKE_C_COMPILER=clang -DCMAKE_C_FLAGS_RELEASE=-O1

bare_packages = $(BUILD_PACKAGES)
bare_options = -DSAMEBITS_TESTS_BARE=ON -DSAMEBITS_PROGRAM=OFF

TESTING = -DSAMEBITS_TESTS=ON -DSAMEBITS_WERROR=ON -DSAMEBITS_TEST_KERNELS=$(CURDIR)/build/kernels
FRONT_ENDS = -DSAMEBITS_PYTHON_MODULE=ON -DSAMEBITS_MPI=ON -DSAMEBITS_TESTS_LANGUAGES=ON
configure = cmake -S . -B $(1) --no-warn-unused-cli -DCMAKE_RULE_MESSAGES=OFF $(2) >/dev/null
compile = cmake --build $(1) -j $(JOBS)
ctest = ctest --test-dir $(1) -j $(JOBS) --output-on-failure --timeout $(TIMEOUT)

# The builds of tests/packages take their objects from that of `make test`, through ccache.
export CCACHE_DIR ?= $(CURDIR)/build/ccache
export CCACHE_BASEDIR ?= $(CURDIR)
export CCACHE_DEPEND = 1
export CCACHE_IGNOREOPTIONS = -Werror
export CCACHE_SLOPPINESS = include_file_mtime,include_file_ctime
CACHED = CMAKE_C_COMPILER_LAUNCHER=$$(command -v ccache)

.PHONY: all install deb dist packages demo build-tests test test-devices test-packages test-variants test-long \
	differential fuzz exhaustive digests constants proofs bench bench-audit bench-functions bench-kernels bench-python bench-device sweep lint clean
.NOTPARALLEL:

all:
	@tools/need $(BUILD_PACKAGES)
	@$(call configure,build)
	@$(call compile,build)

install: all
	@cmake --install build $(PREFIX:%=--prefix %)

deb: all
	@tools/need dpkg-dev file
	@cpack --config build/CPackConfig.cmake -B build/dist

# The wheel is built from the sdist.
dist: build/venv/ready
	@tools/need $(BUILD_PACKAGES) python3-dev
	@build/venv/bin/python -m build --outdir build/dist

# All that CI needs, in one run of apt.
packages:
	@tools/need $(sort $(foreach variant,$(VARIANTS) simde,$($(variant)_packages)) $(FRONT_END_PACKAGES) $(TOOL_PACKAGES))

demo: all
	@build/demo

build-tests:
	@tools/need $(TEST_PACKAGES) $(FRONT_END_PACKAGES)
	@$(call configure,build,$(TESTING) $(FRONT_ENDS) -DSAMEBITS_BENCH=ON -D$(CACHED))
	@$(call compile,build)

test: build-tests
	@$(call ctest,build) -LE matrix

# Without a CUDA toolkit, NVRTC comes from NVIDIA's wheel.
NVRTC_WHEEL = $(CURDIR)/build/nvrtc/nvidia/cu13
NVRTC_HOME = $(firstword $(wildcard $(CUDA_HOME) /usr/local/cuda) $(NVRTC_WHEEL))
$(NVRTC_WHEEL): | build/venv/bin/pip
	@build/venv/bin/pip install --quiet --target build/nvrtc 'nvidia-cuda-nvrtc==13.*'

test-devices: build-tests $(NVRTC_HOME)
	@tools/need oclgrind chromium
	@CUDA_HOME=$(NVRTC_HOME) $(call ctest,build) -L 'matrix$$'

test-packages: build-tests build/venv/ready
	@tools/need $(PACKAGING_PACKAGES)
	@$(CACHED) /usr/bin/python3 -B -m pytest -q -rs -p no:cacheprovider tests/packages

test-long: test $(NVRTC_HOME)
	@SAMEBITS_TEST_PERCENT=3000 SAMEBITS_TEST_SEED=3 $(call ctest,build) -LE matrix --timeout 7200
	@CUDA_HOME=$(NVRTC_HOME) $(call ctest,build) -L long --timeout 7200
	@LINT_STEPS=225000 $(MAKE) lint test-clang-sanitize test-simde test-threads fuzz

# CASES on the CPU, and a hundredth as many on each device, or fewer.
differential: build-tests
	@SAMEBITS_TEST_CASES=$(CASES) $(call ctest,build) -R '^differential' --timeout 86400

fuzz:
	@tools/need $(CLANG_PACKAGES)
	@$(call configure,build/fuzz,$(TESTING) -DSAMEBITS_FORTRAN=OFF -DSAMEBITS_PRECOMPILE=ON $(fuzz_options))
	@$(call compile,build/fuzz) --target fuzzers
	@/usr/bin/python3 -B tests/fuzz/run.py build/fuzz $(FUZZ_SECONDS) $(FUZZERS)

# Every float through each function of one operand: checked result by result, or by digest on DEVICE.
exhaustive: build-tests
	@build/exhaustive --verify
	@build/exhaustive --scalars

digests: build-tests
	@SAMEBITS_TEST_DEVICE=$(DEVICE) build/exhaustive

constants:
	@tools/need sollya
	@tools/make-constants

proofs:
	@tools/need gappa
	@for proof in tools/proofs/*.gappa; do echo $$proof; gappa $$proof || exit; done

test-variants: $(VARIANTS:%=test-%)

configure-clang: more_packages = $(FRONT_END_PACKAGES)
configure-clang: more_options = $(FRONT_ENDS) -DSAMEBITS_FORTRAN=ON -DSAMEBITS_PROGRAM=ON -DSAMEBITS_BENCH=ON
configure-%:
	@tools/need $($*_packages) $(more_packages)
	@$(call configure,build/lint/$*,$(TESTING) -DSAMEBITS_FORTRAN=OFF $($*_options) $(more_options))

test-%:
	@tools/need $($*_packages)
	@$(call configure,build/$*,$(TESTING) -DSAMEBITS_FORTRAN=OFF -DSAMEBITS_PRECOMPILE=ON $($*_options))
	@$(call compile,build/$*)
	@$($*_environment) $(call ctest,build/$*) $(or $($*_tests),-LE matrix)

bench:
	@tools/need $(BUILD_PACKAGES) libopenblas0
	@$(call configure,build,-DSAMEBITS_BENCH=ON)
	@$(call compile,build)
	@OPENBLAS_NUM_THREADS=1 build/samebits-bench $(BENCH_FLAGS) libopenblas.so.0 $(PEERS)

bench-audit:
	@tools/need $(BUILD_PACKAGES) libmpfr-dev
	@$(call configure,build,-DSAMEBITS_BENCH=ON)
	@$(call compile,build)
	@build/samebits-bench-audit build/samebits $(or $(BENCH_FLAGS),exp tan)

bench-functions:
	@tools/need $(BUILD_PACKAGES) libsleef3
	@$(call configure,build,-DSAMEBITS_BENCH=ON)
	@$(call compile,build)
	@build/samebits-bench-functions $(BENCH_FLAGS) libsleef.so.3 libmvec.so.1 $(PEERS)

bench-kernels:
	@tools/need $(BUILD_PACKAGES)
	@$(call configure,build,-DSAMEBITS_BENCH=ON)
	@$(call compile,build)
	@build/samebits-bench-kernels $(BENCH_FLAGS)

bench-python:
	@tools/need $(BUILD_PACKAGES) python3-dev python3-numpy
	@$(call configure,build,-DSAMEBITS_PYTHON_MODULE=ON)
	@$(call compile,build)
	@PYTHONPATH=build/python /usr/bin/python3 -B bench/python/main.py --library build/libsamebits.so $(BENCH_FLAGS)

bench-device:
	@tools/need $(BUILD_PACKAGES)
	@$(call configure,build,-DSAMEBITS_BENCH=ON)
	@$(call compile,build)
	@build/samebits-bench-device $(BENCH_FLAGS) $(DEVICE)

sweep:
	@tools/need $(BUILD_PACKAGES) python3-dev python3-numpy python3-matplotlib gfortran mawk pocl-opencl-icd ocl-icd-libopencl1
	@$(call configure,build,-DSAMEBITS_BENCH=ON -DSAMEBITS_PYTHON_MODULE=ON)
	@$(call compile,build) --target all samebits-sweep
	@build/samebits-sweep $(or $(BENCH_FLAGS),--interfaces host view kernel python fortran program device \
		--sizes 1 10 1000 100000 100000000 --device $(DEVICE) --csv build/sweep.csv --page docs/performance.md)

build/venv/bin/pip:
	@tools/need python3-venv
	@/usr/bin/python3 -m venv build/venv

build/venv/ready: tools/requirements.txt | build/venv/bin/pip
	@build/venv/bin/pip install --quiet --no-compile -r $<
	@touch $@

lint: configure-clang configure-neon configure-simde configure-bare build/venv/ready
	@tools/need git clang-format clang-tidy
	@tools/lint

clean:
	rm -rf build
