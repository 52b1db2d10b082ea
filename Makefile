# BUILD is the folder for all that is built or fetched.
BUILD ?= build
out := $(abspath $(BUILD))

PREFIX ?= /usr/local
# Loaders look only in /etc, but an installation in the user's home must stay there.
VENDORS ?= $(if $(filter $(HOME)/%,$(PREFIX)),$(PREFIX))/etc/OpenCL/vendors

STRIP ?= strip
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2
warnings := -Wall -Wextra
linter_version := v2.15.0

build_packages := build-essential libvulkan-dev opencl-c-headers spirv-tools
run_packages := libvulkan1 mesa-vulkan-drivers ocl-icd-opencl-dev
test_packages := vulkan-validationlayers libtbb-dev pocl-opencl-icd python3 default-jdk-headless
app_packages := clinfo clpeak clblast-tests libvkfft-dev hashcat ffmpeg darktable python3-opencv \
	python3-pyopencl python-pyopencl-doc python3-pytest python3-mako python3-scipy

# With these named, `sudo make install` needs no Go once all is built. A folder changes when a file leaves it.
sources := go.mod go.sum $(shell find cmd icd sync memory vk translate spirv -name testdata -prune -o ! -name '*_test.go' -print)

.PHONY: build driver demo install uninstall test lint bench test-apps test-programs hosts test-race suites clean FORCE \
	build-packages run-packages test-packages app-packages

build: driver $(out)/clinker
driver: $(out)/libclinker.so $(out)/libclinker-core.so $(out)/vendors/clinker.icd

$(out)/libclinker.so: $(wildcard icd/gate/* icd/guest/*.h) | build-packages
	@mkdir -p $(@D)
	$(CC) -std=gnu11 $(CFLAGS) $(warnings) -fPIC -shared -fvisibility=hidden -pthread -Wl,-z,nodelete -Wl,-Bsymbolic \
		-o $@ $(filter %.c,$^) -ldl

$(out)/libclinker-core.so: $(sources) tools/build-core | build-packages
	tools/build-core $(out)
	@touch $@

$(out)/clinker: $(sources) | build-packages
	go build -ldflags='-extldflags=-Wl,--gc-sections' -o $@ ./cmd/clinker
	@touch $@

$(out)/vendors/clinker.icd: FORCE
	@mkdir -p $(@D)
	@echo $(out)/libclinker.so >$@

build-packages:
	@tools/install-packages $(build_packages)
run-packages: build-packages
	@tools/install-packages $(run_packages)
test-packages: run-packages
	@tools/install-packages $(test_packages)
app-packages: test-packages
	@tools/install-packages $(app_packages)

demo: build $(out)/demo
	$(out)/clinker run -- $(out)/demo

$(out)/demo: examples/demo.c | run-packages
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(warnings) -o $@ $< -lOpenCL

installed := libclinker.so libclinker-core.so clinker
library := $(PREFIX)/lib/clinker

install: $(installed:%=$(out)/%)
	install -d '$(DESTDIR)$(library)' '$(DESTDIR)$(PREFIX)/bin'
	install -s --strip-program=$(STRIP) $^ '$(DESTDIR)$(library)'
	ln -sfn ../lib/clinker/clinker '$(DESTDIR)$(PREFIX)/bin/clinker'
	echo '$(library)/libclinker.so' | install -D -m644 /dev/stdin '$(DESTDIR)$(VENDORS)/clinker.icd'

# The registration stays if it is that of another installation.
uninstall:
	! grep -sqxF '$(library)/libclinker.so' '$(DESTDIR)$(VENDORS)/clinker.icd' || rm '$(DESTDIR)$(VENDORS)/clinker.icd'
	rm -f '$(DESTDIR)$(PREFIX)/bin/clinker' $(installed:%='$(DESTDIR)$(library)/%')
	[ ! -d '$(DESTDIR)$(library)' ] || rmdir --ignore-fail-on-non-empty '$(DESTDIR)$(library)'

# Programs in C and C++ that the tests start.
hosts: $(patsubst tests/%,$(out)/%,$(basename $(wildcard tests/hosts/*.c tests/hosts/*.cpp)))

$(out)/hosts/%: tests/hosts/%.c $(wildcard tests/hosts/*.h) | test-packages
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -Wall -rdynamic $(host_flags) -o $@ $< -Wl,--as-needed -lOpenCL -lvulkan -lpthread -lm
$(out)/hosts/plugin: host_flags := -shared -fPIC

$(out)/hosts/%: tests/hosts/%.cpp $(wildcard tests/hosts/*.h) | test-packages
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) -Wall -o $@ $< -lOpenCL -ltbb

# The soak under Go's race detector, which works only where the core is a part of the program.
test-race: driver | test-packages
	go build -race -buildmode=c-archive -o $(out)/race/core.a ./cmd/core
	$(CC) $(CFLAGS) -DCORE_IS_LINKED -no-pie -rdynamic -Wl,-u,clinker_start -o $(out)/race/soak tests/hosts/soak.c $(out)/race/core.a -lOpenCL -lm
	for mask in "" unified; do \
		CLINKER_MASK=$$mask GORACE=halt_on_error=1 OCL_ICD_VENDORS=$(out)/vendors $(out)/race/soak 2 2 0 || exit; \
	done

$(out)/swiftshader: | test-packages
	tools/fetch-swiftshader $@.new && mv $@.new $@

test: build hosts $(out)/swiftshader
	tools/run-tests $(out)

app_programs := $(out)/apps/count-launches.so $(out)/apps/fft

$(out)/apps/count-launches.so: tests/apps/programs/count-launches.c | run-packages
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(warnings) -shared -fPIC -o $@ $<

$(out)/apps/fft: tests/apps/programs/fft.c tests/hosts/host.h | app-packages
	@mkdir -p $(@D)
	$(CC) -w -o $@ $< -lOpenCL -lm

# APPS selects tests by a regular expression.
test-apps: driver $(app_programs) | app-packages
	CLINKER_TEST_BUILD=$(out) go test -tags apps -count=1 -timeout=0 -v -run '$(APPS)' ./tests/apps

# The tests as programs that need no Go, for another machine.
test-programs: build hosts $(out)/floor $(out)/bench $(out)/suites $(app_programs)
	go test -c -tags apps -ldflags=-s -o $(out)/tests/ ./tests/...

# PEERS are more drivers, as NAME=LIBRARY or "NAME=COMMAND PREFIX". ROWS selects rows by a regular expression.
PEERS ?= PoCL=libpocl.so.2
ROUNDS ?= 1
bench: driver $(out)/bench | test-packages
	$(out)/bench -rows '$(ROWS)' -rounds $(ROUNDS) -plot $(out)/bench.svg Clinker=$(out)/libclinker.so $(PEERS)

$(out)/floor: $(wildcard tests/floor/*) | run-packages
	@mkdir -p $(@D)
	for shader in add chase; do spirv-as --target-env vulkan1.2 -o $(@D)/$$shader.spv tests/floor/$$shader.spvasm || exit; done
	$(CC) $(CFLAGS) -Wall -Wa,-I$(@D) -o $@ $(filter %.c,$^) -lvulkan

suites: $(out)/suites

$(out)/bench: $(out)/floor
$(out)/bench $(out)/suites: FORCE | run-packages
	go build -ldflags=-s -o $@ ./tests/$(@F)

linter := $(out)/golangci-lint-$(linter_version)/golangci-lint
$(linter):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(linter_version)

lint: $(linter) | run-packages
	@unformatted=$$(gofmt -l $$(go list -f '{{.Dir}}' ./...)); [ -z "$$unformatted" ] || { echo "Run gofmt on:" $$unformatted; exit 1; }
	go vet -tags apps ./...
	$(linter) run

include tools/package.mk

clean:
	rm -rf $(out)
